package scan

import (
	"cmp"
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

// rank puts the best candidates first. With no profile, those whose variables are plainly assigned come last: most are
// registries and loggers.
func (f *findings) rank() {
	isDoubtful := func(e *entry) int {
		isSteady := func(reading steering.Reading) bool {
			variable, _ := reading.Root.(*ssa.Global)
			return !f.assigned[variable]
		}
		if f.stacks != nil || slices.ContainsFunc(e.constants, isSteady) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(f.candidates, func(a, b *entry) int {
		return cmp.Or(isDoubtful(a)-isDoubtful(b), cmp.Compare(b.worth, a.worth))
	})
}

// choose returns the candidates to try, and tells the others why not.
func (f *findings) choose(most int) (chosen []*entry) {
	for _, e := range f.candidates {
		e.Status = NotTried
		switch reason := f.whyNotWorthTrying(e); {
		case reason != nil:
			e.Reasons = diag.List{*reason}
		case len(chosen) == most:
			e.Reasons = diag.List{diag.New(codeOutranked, "others rank higher").Try("raise --most")}
		default:
			chosen = append(chosen, e)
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
