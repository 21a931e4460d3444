package goload

import (
	"context"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/goload/helper"
)

// A Comparison is how a job's generated function fared against its original.
type Comparison struct {
	// Err says why the function must not be written.
	Err error
	// Calls and Outcomes count the inputs and the different results, over all keys.
	Calls, Outcomes int
	// Tame says that only small numbers were tried, because the original did not survive large ones.
	Tame bool
	// Untried, if set, says what the original did even on small numbers, so that no more was compared.
	Untried string
}

// The comparison of a job makes about callsPerJob calls, shared among its keys.
const (
	callsPerJob = 100_000
	fewestCalls = 200
	mostCalls   = 5000
	// exploreTime is when no more inputs are made for a key, and stuckTime when the original counts as hung.
	exploreTime = 500 * time.Millisecond
	stuckTime   = 4 * time.Second
)

// Compare builds the package with some generated files, given by their paths, and compares
// the functions in them with their originals. It sets the Comparison of those jobs.
func (p *Package) Compare(ctx context.Context, runner Runner, generated map[string][]byte) error {
	scratch, err := os.MkdirTemp(runner.Scratch, "nauxflow-go-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	generated = maps.Clone(generated)
	program, err := p.buildComparison(ctx, scratch, generated)
	if err != nil || program == "" {
		return err
	}
	c := &comparer{source: p, start: func() (*session, error) { return p.start(ctx, runner, program, scratch) }}
	defer c.stop()
	for number, job := range p.Jobs {
		if generated[job.File] == nil || job.Err != nil {
			continue
		}
		if err := c.compareJob(number, job); err != nil {
			return err
		}
	}
	return nil
}

// buildComparison builds the helper program. A generated file that does not compile fails its
// own jobs and is dropped from the map. With none left, there is no program.
func (p *Package) buildComparison(ctx context.Context, scratch string, generated map[string][]byte) (string, error) {
	for len(generated) > 0 {
		overlay, placed, err := p.comparisonOverlay(generated)
		if err != nil {
			return "", err
		}
		program, _, err := p.build(ctx, scratch, overlay, p.comparisonFlags()...)
		faults := diag.From(err)
		at := slices.IndexFunc(faults, func(fault diag.Diagnostic) bool { return placed[fault.Place.File] != "" })
		if at < 0 {
			return program, err
		}
		file, message := placed[faults[at].Place.File], faults[at].Message
		delete(generated, file)
		for _, job := range p.Jobs {
			if job.File == file {
				job.Comparison.Err = diag.New("GeneratedGo", "the generated code does not compile: %s", message).
					Try("if the package redeclares that name or go.mod has an old Go, change that; " +
						"otherwise this is a fault of nauxflow")
			}
		}
	}
	return "", nil
}

// comparisonFlags leave out debugging information, which is slow to make for large generated files.
// They also keep the compiler from fusing x*y + z in the original. Go may or may not do that,
// and the generated function never does, so it is no difference worth refusing.
func (p *Package) comparisonFlags() []string {
	flags, unfused := []string{"-ldflags=-s -w"}, ""
	if p.toolchain.GOHOSTARCH != "amd64" || p.toolchain.GOAMD64 >= "v3" {
		unfused = " -d=fmahash=qn"
		for _, source := range p.sources {
			if !source.Standard {
				flags = append(flags, "-gcflags="+source.Path+"="+strings.TrimSpace(unfused))
			}
		}
	}
	for _, pattern := range []string{p.root.PkgPath, p.helperPath() + "/nauxflowAlone..."} {
		flags = append(flags, "-gcflags="+pattern+"=-dwarf=false"+unfused)
	}
	return flags
}

// comparisonOverlay also returns which generated file each path of the overlay stands for.
func (p *Package) comparisonOverlay(generated map[string][]byte) (map[string][]byte, map[string]string, error) {
	h := hook{generated: map[*Job]string{}}
	added, placed := map[string][]byte{}, map[string]string{}
	for number, job := range p.Jobs {
		text := generated[job.File]
		if text == nil || job.Err != nil {
			continue
		}
		path := filepath.Join(p.folder, filepath.Base(job.File))
		h.generated[job] = job.Func
		if job.StandAlone {
			// A file that stands alone is built as a package of its own.
			name := fmt.Sprint("nauxflowAlone", number)
			path = filepath.Join(p.folder, helperFolder, name, "generated.go")
			text = fmt.Appendf(inPackage(name, text), "\nvar NauxflowGenerated = %s\n", job.Func)
			h.imports = append(h.imports, fmt.Sprintf("%q", p.helperPath()+"/"+name))
			h.generated[job] = name + ".NauxflowGenerated"
		}
		added[path], placed[path] = text, job.File
	}
	p.addSentinels(&h)
	overlay, err := p.overlay(h)
	if err == nil {
		maps.Copy(overlay, added)
	}
	return overlay, placed, err
}

// inPackage returns a file with another package clause, and nothing before that.
func inPackage(name string, text []byte) []byte {
	fset := token.NewFileSet()
	parsed, err := parser.ParseFile(fset, "", text, parser.PackageClauseOnly)
	if err != nil {
		return slices.Clone(text) // the compiler reports it
	}
	return slices.Concat([]byte(languageLine+"package "+name), text[fset.Position(parsed.Name.End()).Offset:])
}

// addSentinels names the error variables that any entry reaches.
func (p *Package) addSentinels(h *hook) {
	for _, variable := range p.errorVariables() {
		reaches := func(job *Job) bool { return job.reach != nil && job.reach.isVariable[variable] }
		switch {
		case !slices.ContainsFunc(p.Jobs, reaches):
		case variable.Pkg() == p.Program.Target().Types:
			h.sentinels = append(h.sentinels, variable.Name())
		default:
			name := fmt.Sprint("nauxflowErrors", len(h.sentinels))
			h.imports = append(h.imports, fmt.Sprintf("%s %q", name, variable.Pkg().Path()))
			h.sentinels = append(h.sentinels, name+"."+variable.Name())
		}
	}
}

// A comparer runs the helper program, and starts it again if it dies.
type comparer struct {
	source  *Package
	start   func() (*session, error)
	running *session
}

func (c *comparer) stop() {
	if c.running != nil {
		c.running.close()
		c.running = nil
	}
}

func (c *comparer) compareJob(number int, job *Job) error {
	result := &job.Comparison
	for i := 0; i < len(job.Instances) && result.Err == nil && result.Untried == ""; {
		if c.running == nil {
			running, err := c.start()
			if err != nil {
				return c.source.initError(err)
			}
			c.running = running
		}
		again, err := c.compareInstance(number, job, i)
		if isDeath(err) {
			c.stop()
		} else if err != nil {
			return err
		}
		if !again {
			i++
		}
	}
	return nil
}

// compareInstance adds to the job's Comparison. It says whether the instance should be tried again.
func (c *comparer) compareInstance(number int, job *Job, i int) (again bool, err error) {
	result, session := &job.Comparison, c.running
	question := helper.Question{Operation: helper.Make, Job: number, Key: job.Instances[i].Key}
	made, _, err := session.ask(question, session.patience)
	if err != nil || made.Error != "" {
		result.Err = diag.New("GoStatic", "making the static values a second time: %s", complaint(made, err))
		return false, err
	}

	question.Operation = helper.Explore
	question.Trial = &helper.Trial{
		Calls: min(max(callsPerJob/len(job.Instances), fewestCalls), mostCalls), Time: exploreTime,
		Tame: result.Tame, StandAlone: job.StandAlone,
	}
	if question.Trial.Hints, err = c.source.hints(job, i, mostHints); err != nil {
		return false, err
	}
	patience := min(stuckTime, session.patience)
	if made.Supplies {
		patience = session.patience
	}
	explored, _, err := session.ask(question, patience)
	switch {
	case isDeath(err) && !result.Tame:
		result.Tame = true
		return true, err
	case isDeath(err) && !made.Supplies:
		result.Untried = err.Error()
		return false, err
	case err != nil || explored.Error != "":
		result.Err = diag.New("GoStatic", "running the original: %s", complaint(explored, err))
		return false, err
	}

	compared, _, err := session.ask(helper.Question{Operation: helper.Compare}, session.patience)
	if err != nil || compared.Error != "" {
		name := job.Func
		if job.Keyed {
			name = fmt.Sprintf("%s(%q)", job.Func, question.Key)
		}
		result.Err = diag.New("Differs", "%s differs from %s: %s", name, job.Entry, complaint(compared, err)).
			Try("the static values must come out the same each time that they are made, and nothing may change " +
				"them or the package-level variables; if that holds, this is a fault of nauxflow")
		return false, err
	}
	result.Calls += explored.Count
	result.Outcomes += explored.Outcomes
	return false, nil
}

func complaint(answer helper.Answer, err error) string {
	if err != nil {
		return "it " + err.Error()
	}
	return answer.Error
}
