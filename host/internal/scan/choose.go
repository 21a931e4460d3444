package scan

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/scan/steering"
)

// This file decides which candidates are worth a trial.

const (
	// leastShare is the least part of a profile that a specialization must speed up.
	leastShare = 0.01
	// leastBranches takes its place where there is no profile. It is more than a plain search of a table has.
	leastBranches = 3
	// A caller is left to its callees if they interpret this many times as much as it does itself.
	calleesSuffice = 10
)

func (f *findings) leastWorth() float64 {
	if f.stacks == nil {
		return leastBranches
	}
	return leastShare
}

// rank puts the best candidates first. With no profile, what is likely to fold counts before the rest.
func (f *findings) rank() {
	promise := map[*entry]float64{}
	for _, e := range f.candidates {
		for _, reading := range e.constants {
			if f.stacks == nil && f.isPromising(reading) {
				promise[e] += float64(reading.Weight())
			}
		}
	}
	slices.SortStableFunc(f.candidates, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(promise[b], promise[a]), cmp.Compare(b.worth, a.worth))
	})
}

// isPromising is false for a variable that is assigned or exported, as registries and loggers are, and for one of a
// dependency's, which is seldom a large part of the call that reaches it.
func (f *findings) isPromising(reading steering.Reading) bool {
	variable, isVariable := reading.Root.(*ssa.Global)
	if !isVariable {
		return true
	}
	isOpen := token.IsExported(variable.Name()) && variable.Pkg.Pkg.Name() != "main"
	return !isOpen && !f.assigned[variable] && f.survey.IsOwn(variable.Pkg.Pkg.Path())
}

// choose returns the candidates to try, and tells the others why not.
func (f *findings) choose(most int) (chosen []*entry) {
	// Each package takes a build of its own. Only a profile shows that many of those are worth the wait.
	mostPackages, sources := most, map[string]bool{}
	if f.stacks == nil {
		mostPackages = (most + 2) / 3
	}
	for _, e := range f.candidates {
		e.Status = NotTried
		switch reason := f.whyNotWorthTrying(e); {
		case reason != nil:
			e.Reasons = diag.List{*reason}
		case len(chosen) == most || len(sources) == mostPackages && !sources[e.Source]:
			e.Reasons = diag.List{diag.New(codeOutranked, "others rank higher; raise --most, or name its package")}
		default:
			chosen, sources[e.Source] = append(chosen, e), true
		}
	}
	return chosen
}

const (
	codeTooSmall  diag.Code = "TooSmall"
	codeOutranked diag.Code = "Outranked"
)

func (f *findings) whyNotWorthTrying(e *entry) *diag.Diagnostic {
	switch {
	case e.worth < f.leastWorth() && f.stacks != nil:
		return new(diag.New(codeTooSmall, "it spends under %s of the profile interpreting", percent(leastShare)))
	case e.worth < f.leastWorth():
		return new(diag.New(codeTooSmall, "it interprets too little to be chosen without a profile"))
	case len(e.code.Params) == 0 && f.stacks == nil:
		return new(diag.New(codeTooSmall, "it has no parameters, and so is likely to run once"))
	}
	var names []string
	beneath := 0.0
	for _, callee := range f.candidatesBeneath(e) {
		if callee.worth > e.worth {
			names, beneath = append(names, callee.Entry), beneath+callee.worth
		}
	}
	if beneath >= calleesSuffice*e.worth {
		const mostNamed = 5
		return new(diag.New("LeftToCallees", "nearly all that it would gain is in %s",
			strings.Join(names[:min(len(names), mostNamed)], ", ")))
	}
	return nil
}

// candidatesBeneath lists those that an entry calls by name, directly or through other entries, best first.
func (f *findings) candidatesBeneath(caller *entry) []*entry {
	reached := map[*entry]bool{caller: true}
	for pending := []*entry{caller}; len(pending) > 0; pending = pending[1:] {
		for _, function := range f.analysis.Callees(pending[0].code) {
			if callee := f.entryOf[function]; callee != nil && !reached[callee] {
				reached[callee], pending = true, append(pending, callee)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(f.candidates), func(e *entry) bool { return !reached[e] || e == caller })
}
