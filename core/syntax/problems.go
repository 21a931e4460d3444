package syntax

import (
	"cmp"
	"iter"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// mostReported bounds the errors of a file, and its warnings.
const mostReported = 100

// problems collects the errors and warnings of one file.
type problems struct {
	file             *core.Names
	errors, warnings []problem
	// seen keeps an arm that is compiled once for each of its patterns from being reported as often.
	seen map[problemKey]bool
	// mistakes counts every time that one was met, reported or not.
	mistakes int
	// unparsed has the names in declarations that have a syntax error. It is no further mistake to use one.
	unparsed map[string]bool
	gaveUp   bool
}

type problem struct {
	diag.Diagnostic
	at span
}

type problemKey struct {
	code diag.Code
	at   span
}

func newProblems(file *core.Names) *problems {
	return &problems{file: file, seen: map[problemKey]bool{}, unparsed: map[string]bool{}}
}

// run does some work, up to its end or to a call of giveUp.
func (p *problems) run(work func()) {
	defer func() {
		if p.gaveUp {
			_ = recover()
		}
	}()
	work()
}

// giveUp reports an error after which nothing more can be found, such as a limit. It does not return.
func (p *problems) giveUp(at span, d diag.Diagnostic) {
	p.errors = append(p.errors, problem{d, at})
	p.gaveUp = true
	panic(d)
}

// report notes an error. The caller goes on.
func (p *problems) report(at span, d diag.Diagnostic) {
	p.mistakes++
	if !p.isNew(at, d.Code) {
		return
	}
	if len(p.errors) == mostReported {
		p.giveUp(at, diag.New(core.StructuralLimit, "there are more than %d errors", mostReported).
			Try("mend those above, and try again"))
	}
	p.errors = append(p.errors, problem{d, at})
}

func (p *problems) warn(at span, d diag.Diagnostic) {
	if len(p.warnings) < mostReported && p.isNew(at, d.Code) {
		p.warnings = append(p.warnings, problem{d, at})
	}
}

func (p *problems) isNew(at span, code diag.Code) bool {
	key := problemKey{code, at}
	wasSeen := p.seen[key]
	p.seen[key] = true
	return !wasSeen
}

func (p *problems) reportRepeated(what string, n name) {
	p.report(n.at, diag.New(duplicate, "there is already a %s named %s", what, n.text).Try("rename one of them"))
}

// reportUnknown reports a name that is not among the known ones, and suggests the nearest.
func (p *problems) reportUnknown(what string, n name, known ...iter.Seq[string]) {
	if p.unparsed[n.text] || p.seen[problemKey{unknownName, n.at}] {
		p.mistakes++
		return
	}
	var choices []string
	for _, names := range known {
		choices = slices.AppendSeq(choices, names)
	}
	p.report(n.at, diag.New(unknownName, "there is no %s named %.80s", what, n.text).
		Try("%s", diag.Suggest(n.text, choices)))
}

// requireDistinct reports each name, other than _, that repeats an earlier one.
func (p *problems) requireDistinct(what string, names []name) {
	seen := map[string]bool{}
	for _, n := range names {
		if seen[n.text] && n.text != wildcard {
			p.reportRepeated(what, n)
		}
		seen[n.text] = true
	}
}

// placed returns some problems with their lines and columns, in the order of the file.
func (p *problems) placed(some []problem) diag.List {
	slices.SortStableFunc(some, func(a, b problem) int { return cmp.Compare(a.at.Start, b.at.Start) })
	var list diag.List
	for _, one := range some {
		one.Place = p.file.Place(one.at)
		list = append(list, one.Diagnostic)
	}
	return list
}
