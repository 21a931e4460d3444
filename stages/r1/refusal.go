package r1

import (
	"fmt"

	"github.com/nauxflow/nauxflow/canon"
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

func unknownForMarked(at *term, p *parameter, unknown *local) error {
	d := diag.New(unknownStatic, "this call passes %s a value that is not known yet, for %s, which is marked static",
		p.owner.original.ID.Place(), p.place()).At(at.place())
	if unknown.demoted != nil && unknown.demoted.parameter != nil {
		return d.Try("the value depends on %s, which takes too many values to keep known: remove the mark, "+
			"or mark that static too", unknown.demoted.parameter.place())
	}
	return d.Try("the value depends on the dynamic input: remove the mark, and R1 keeps it known where it can")
}

func notThatWrap(at *term) error {
	return diag.New(residualRejected, "the source unwraps a reference that is not such a wrap").At(at.place()).
		Try("ask for the reference's kind first")
}

func dynamicForMarked(p *parameter) error {
	return diag.New(unknownStatic, "%s is marked static, but the specialization gives it no value", p.place()).
		At(p.place()).Try("give it a value in `static`, or remove the mark")
}

func tooDeep(at *term, limit int) error {
	hint := "make the recursive call the last thing that its function does, with the result so far as a parameter"
	if limit < core.MaxCallDepthX2 {
		hint += "; or add the line `profile X2`, under which calls nest deeper"
	}
	return diag.New(frameBudgetExceeded, "calls nest more than %d deep here, which no run of the program can do either",
		limit).At(at.place()).Try("%s", hint)
}

func (s *specializer) overBudget(at *term) error {
	budget, caps := s.declaration.R0, canon.MaxDeclaredBudget()
	d := diag.New(stepBudgetExceeded, "specializing took more than %d steps", budget.Steps).
		InBudget("max_specialization_steps")
	raise := canon.RaiseOr("max_specialization_steps", budget.Steps+1, caps.Steps)
	if s.hasTooManyLets() {
		d = diag.New(nodeBudgetExceeded, "specializing made more than %d operations", s.mostLets()).
			InBudget("max_residual_nodes")
		raise = canon.RaiseOr("max_residual_nodes", budget.ResidualNodes+1, caps.ResidualNodes)
	}
	busiest := s.busiest(func(f *function) uint64 { return f.calls })
	return blame(d, busiest).At(at.place()).
		Try("if that loop is meant to end, %smake that parameter dynamic; otherwise check its exit condition", raise)
}

func (s *specializer) tooManyVariants() error {
	budget := s.declaration.Proof.Variants
	busiest := s.busiest(func(f *function) uint64 { return uint64(f.variants) })
	d := diag.New(variantBudgetExceeded, "specializing needs more than %d variants", budget).InBudget("max_variants")
	raise := canon.RaiseOr("max_variants", budget+1, canon.MaxProofBudget().Variants)
	return blame(d, busiest).At(busiest.original.ID.Place()).
		Try("%sremove that parameter's static mark if it can take endless values", raise)
}

func (s *specializer) busiest(count func(*function) uint64) *function {
	busiest := s.entryFunction
	for i := range s.functions {
		if f := &s.functions[i]; count(f) > count(busiest) {
			busiest = f
		}
	}
	return busiest
}

// blame adds to d the function that ran away, and its parameter that changed most. A
// marked parameter wins a tie, since the others follow from it.
func blame(d diag.Diagnostic, f *function) diag.Diagnostic {
	var worst *parameter
	for i := range f.params {
		p := &f.params[i]
		switch {
		case p.changes <= 1:
		case worst == nil, p.changes > worst.changes+1, p.leaf.marked && p.changes+1 >= worst.changes:
			worst = p
		}
	}
	name := f.original.ID.Place()
	switch {
	case worst != nil:
		last := value{known: worst.last}.describe(f.Params[worst.position].Type)
		d.Message += fmt.Sprintf(": in calls to %s, %s kept changing, and was last %s", name, worst.place(), last)
	case f.calls > 1:
		d.Message += ": " + name + " kept being called with the same known arguments"
	}
	return d
}
