package r1

import (
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

const (
	invalidMark           diag.Code = "InvalidMark"
	unknownStatic         diag.Code = "UnknownStaticArgument"
	stepBudgetExceeded    diag.Code = "StepBudgetExceeded"
	variantBudgetExceeded diag.Code = "VariantBudgetExceeded"
	frameBudgetExceeded   diag.Code = "FrameBudgetExceeded"
	nodeBudgetExceeded    diag.Code = "ResidualNodeBudgetExceeded"
	residualRejected      diag.Code = "ResidualRejected"
)

func unknownForMarked(at site, p *parameter, unknown *local) error {
	d := diag.New(unknownStatic, "this call passes %s a value that is not known yet, for %s, which is marked static",
		p.owner.original.ID.Place(), p.place()).At(at.place())
	if w := unknown.widened; w != nil {
		return d.Try("the value depends on %s, which was made unknown because it changes as %s recurses: mark that static too",
			w.place(), w.owner.original.ID.Place())
	}
	return d.Try("branch first, so that each call has a known argument: `if c { step(a) } else { step(b) }`, not `step(if c { a } else { b })`; or remove the mark")
}

func dynamicForMarked(p *parameter) error {
	return diag.New(unknownStatic, "%s is marked static, but the specialization gives it no value", p.place()).
		At(p.place()).Try("give it a value in `static`, or remove the mark")
}

func tooDeep(at site) error {
	return diag.New(frameBudgetExceeded, "calls nest more than %d deep here, which no run of the program can do either", core.MaxCallDepth).
		At(at.place()).Try("make the recursive call the last thing that its function does, with the result so far as a parameter")
}

func (s *specializer) overBudget(at site) error {
	d := diag.New(stepBudgetExceeded, "specializing took more than %d steps", s.budget.Steps)
	remedy := "raise max_specialization_steps"
	if s.kept > maxKept {
		d = diag.New(nodeBudgetExceeded, "specializing made more than %d operations and values", maxKept)
		remedy = "make that parameter dynamic"
	}
	busiest := s.busiest(func(f *function) uint64 { return f.calls })
	return blame(d, busiest, func(*parameter) bool { return true }).At(at.place()).
		Try("if that loop is meant to end, %s; otherwise check its exit condition", remedy)
}

func (s *specializer) tooManyVariants() error {
	counts := map[*function]uint64{}
	for _, v := range s.variants {
		counts[v.function]++
	}
	busiest := s.busiest(func(f *function) uint64 { return counts[f] })
	d := diag.New(variantBudgetExceeded, "specializing needs more than %d variants", s.maxVariants)
	return blame(d, busiest, func(p *parameter) bool { return p.widenedBy == nil }).At(busiest.original.ID.Place()).
		Try("if that parameter can take endless values, remove its static mark; otherwise raise max_variants")
}

func (s *specializer) busiest(count func(*function) uint64) *function {
	busiest := s.entry.function
	for i := range s.functions {
		if f := &s.functions[i]; count(f) > count(busiest) {
			busiest = f
		}
	}
	return busiest
}

// blame adds to d the function that ran away, and the suspect that changed most. A
// marked parameter wins a tie, since the others follow from it.
func blame(d diag.Diagnostic, f *function, suspect func(*parameter) bool) diag.Diagnostic {
	var worst *parameter
	for i := range f.params {
		p := &f.params[i]
		if suspect(p) && p.changes > 1 && (worst == nil || p.changes > worst.changes+1 || p.marked && p.changes+1 >= worst.changes) {
			worst = p
		}
	}
	switch name := f.original.ID.Place(); {
	case worst != nil:
		d.Message += ": in calls to " + name + ", " + worst.place() + " kept changing, and was last " +
			value{known: worst.last}.describe(f.Params[worst.position].Type)
	case f.calls > 1:
		d.Message += ": " + name + " kept being called with the same known arguments"
	}
	return d
}
