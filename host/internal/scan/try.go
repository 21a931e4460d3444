package scan

import (
	"context"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/gosource"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/scan/steering"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// This file has candidates specialized, and judges what comes of it. To be admitted is not enough: a residual that
// still calls the interpreter is right, and no faster.

// A Trial does for each specialization of a file what a build would do, and writes nothing.
type Trial func(ctx context.Context, file *config.File) ([]*report.Replacement, error)

func (f *findings) try(ctx context.Context, chosen []*entry, trial Trial) error {
	if len(chosen) == 0 {
		return nil
	}
	var blocks []string
	taken := map[string]bool{}
	byName := map[string]*entry{}
	for _, e := range chosen {
		name := e.freeName(taken)
		byName[name] = e
		var frozen []string
		if declared := f.file.specOf(e.pkg.Dir, e.Entry); declared != nil {
			frozen = declared.Frozen
		}
		blocks = append(blocks, e.replaceBlock(name, frozen))
	}
	file, err := config.Parse(trialFile, strings.Join(blocks, "\n"), nil)
	if err != nil {
		return err
	}
	outcomes, err := trial(ctx, file)
	if err != nil {
		return err
	}
	for _, outcome := range outcomes {
		f.judge(byName[outcome.Name], outcome)
	}
	return nil
}

// trialFile names the text that is tried, which is in no file.
const trialFile = "(scan)"

func (f *findings) judge(e *entry, outcome *report.Replacement) {
	folded := f.takeUnfolded(e, outcome.Reach.Unfolded)
	e.Reasons = e.reasonsIn(outcome)
	if outcome.Status != report.Replaced {
		e.Status = Refused
		if outcome.Class == problem.Failed {
			e.Status = Failed
		} else if len(outcome.Diagnostics) > 0 && outcome.Diagnostics[0].Code == gosource.CodeNotSpecialized {
			e.Status = NoGain
		}
		return
	}

	j := &judgement{findings: f, entered: map[string][]int{}}
	for _, line := range outcome.Reach.Entered {
		j.entered[line.File] = append(j.entered[line.File], line.Line)
	}
	gained := j.gained(e, folded)
	for _, callee := range j.left {
		e.Reasons = append(e.Reasons, diag.New("StillCalled", "%s is not specialized, and stays a call", callee))
	}
	switch {
	case outcome.Measured != nil && outcome.Measured.Fallbacks > mostFallbacks:
		e.Status = NoGain
		e.Reasons = append(e.Reasons, diag.New("MostlyFallsBack", "%s of the calls that were compared fell back",
			percent(outcome.Measured.Fallbacks)))
	case outcome.SplitsLoop:
		e.Status = NoGain
		e.Reasons = append(e.Reasons, diag.New("TooLarge", "a loop of its new body is too large for one Go function, "+
			"and such code is often slower than the original"))
	case gained < f.leastWorth() || gained < leastPart*e.worth:
		e.Status = NoGain
	default:
		e.Status = Specializes
	}
	if f.stacks != nil {
		e.Specialized = &gained
	}
}

// takeUnfolded notes which of an entry's variables the user could freeze, and returns the readings that were folded.
func (f *findings) takeUnfolded(e *entry, unfolded []golowered.Unfolded) (folded []steering.Reading) {
	for _, reading := range e.constants {
		at := slices.IndexFunc(unfolded, func(u golowered.Unfolded) bool { return u.Name == reading.Root.String() })
		if at < 0 {
			folded = append(folded, reading)
			continue
		}
		// A build would fix at nothing a variable that comes from the environment, or that is only set later.
		canFreeze := !unfolded[at].Differs && f.analysis.IsInitialized(reading.Root.(*ssa.Global))
		if canFreeze && !isLazy(unfolded[at]) && !slices.Contains(e.freezable, unfolded[at]) {
			e.freezable = append(e.freezable, unfolded[at])
		}
	}
	return folded
}

// isLazy reports whether a variable comes from sync.OnceValue or the like. Its first use writes it, so it cannot be
// frozen.
func isLazy(variable golowered.Unfolded) bool {
	return strings.Contains(variable.Reason, "calls sync.Once")
}

// reasonsIn leaves out the variables that are read at run time but not interpreted, such as flags, which cost little.
func (e *entry) reasonsIn(outcome *report.Replacement) diag.List {
	reasons := diag.List{}
	for _, reason := range slices.Concat(outcome.Diagnostics, outcome.Warnings) {
		isAbout := func(r steering.Reading) bool { return strings.HasPrefix(reason.Message, r.Root.String()+" ") }
		if reason.Code == "NotFolded" && !slices.ContainsFunc(e.constants, isAbout) {
			continue
		}
		isItsVariable := func(u golowered.Unfolded) bool {
			return isLazy(u) && strings.HasPrefix(reason.Message, u.Name+" ")
		}
		if slices.ContainsFunc(outcome.Reach.Unfolded, isItsVariable) {
			reason.Message += "\na variable that is given its value at once could be folded"
			reason.Hint = ""
		}
		if reason.Place.File == trialFile {
			reason.Place = e.Place
		}
		reasons = append(reasons, reason)
	}
	return reasons
}

const (
	// mostFallbacks is high, since the comparison's inputs take a function's rare paths more often than real ones do.
	mostFallbacks = 0.9
	// leastPart is how much of what a function interprets must be specialized, for the rest not to hide the gain.
	leastPart = 0.1
)

// A judgement holds an entry's readings against the code that the specializer went into.
type judgement struct {
	*findings
	entered map[string][]int
	// passed has the [fullName] of each interpreter that was not entered, though its caller was. left has those of
	// them whose call is not dead code.
	passed, left []string
}

// gained returns how much of an entry's worth was specialized.
func (j *judgement) gained(e *entry, folded []steering.Reading) (worth float64) {
	for _, reading := range folded {
		worth += float64(j.branchesEntered(reading.Step))
	}
	if j.stacks == nil {
		return worth
	}
	worth = 0
	isPassed := func(function string) bool { return slices.Contains(j.passed, function) }
	for _, s := range e.stacks {
		if j.interprets(folded, s.functions[1:]) && !slices.ContainsFunc(s.functions[1:], isPassed) {
			worth += s.share
		}
	}
	return worth
}

func (j *judgement) branchesEntered(step *steering.Step) int {
	if !j.wasEntered(step.Function) {
		name := fullName(step.Function)
		j.passed = append(j.passed, name)
		isDead := step.Call.IsValid() && !j.cameTo(step.Call, step.Call)
		if !isDead && !slices.Contains(j.left, name) {
			j.left = append(j.left, name)
		}
		return 0
	}
	branches := step.Branches
	for _, next := range step.Next {
		branches += j.branchesEntered(next)
	}
	return branches
}

func (j *judgement) wasEntered(function *ssa.Function) bool {
	syntax := function.Syntax() // a wrapper has none, and no lines of its own
	return syntax == nil || j.cameTo(syntax.Pos(), syntax.End())
}

// cameTo reports whether the specializer came to any line from one position to another.
func (j *judgement) cameTo(from, to token.Pos) bool {
	files := j.survey.Program.Fset
	first, last := files.PositionFor(from, false), files.PositionFor(to, false)
	isWithin := func(line int) bool { return first.Line <= line && line <= last.Line }
	return slices.ContainsFunc(j.entered[first.Filename], isWithin)
}
