package r1

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// maxKept bounds the specializer's memory: the Lets that it makes, needed or not, and
// the known aggregates that it numbers. No program has more terms.
const maxKept = core.MaxTerms

type specializer struct {
	functions   []function
	entry       *variant
	budget      canon.R0Budget
	maxVariants uint64
	steps       uint64

	// variants and branches are by key. branches has the calls that were undone.
	variants map[string]*variant
	branches map[string]bool
	// The tables behind specializer.number and specializer.constant.
	numbers   map[core.Value]uint64
	contents  map[string]uint64
	arrays    map[*core.Array]uint64
	constants map[*core.Array]core.Value

	// The variant being made, and the block of it.
	current *variant
	out     *block
	progress

	stack   []value
	top     int
	args    []value
	scratch []byte
}

// progress is what undoing a call puts back.
type progress struct {
	kept int
	// unfolded counts the source calls unfolded on this path, since the last
	// residual call or else the start of the variant.
	unfolded uint64
}

type result struct {
	residual *core.Program
	witness  *canon.Witness
	report   *canon.R1Report
}

// specialize takes a verified source and a declaration that was checked against it.
func specialize(source *core.Program, d *canon.Declaration) (*result, error) {
	functions, entry, err := prepare(source, d.Marks)
	if err != nil {
		return nil, err
	}
	s := &specializer{
		functions: functions, budget: d.R0, maxVariants: d.Proof.Variants,
		variants: map[string]*variant{}, branches: map[string]bool{},
		numbers: map[core.Value]uint64{}, contents: map[string]uint64{},
		arrays: map[*core.Array]uint64{}, constants: map[*core.Array]core.Value{},
	}
	if err := s.declare(entry, d.Slots); err != nil {
		return nil, err
	}
	variants, err := s.specializeAll()
	if err != nil {
		return nil, err
	}
	if s.steps > s.budget.Steps {
		return nil, s.overBudget(site{function: entry})
	}
	markLive(variants)
	residual, witness := emit(s.entry, d.Slots)
	if err := d.R0.CheckResidual(residual); err != nil {
		return nil, err
	}
	core.Infer(residual)
	if err := core.Verify(residual); err != nil {
		return nil, diag.New(residualRejected, "the residual is not a valid program: %s", diag.From(err)[0].Message).
			Try("make fewer parameters static")
	}
	return &result{residual, witness, s.report()}, nil
}

// declare makes the variant that is the residual's entry. It is like no other, and
// is never called: its parameters are the dynamic slots just as they were declared.
func (s *specializer) declare(f *function, slots []canon.Slot) error {
	s.entry = &variant{function: f}
	s.out = &s.entry.body
	for i, slot := range slots {
		switch {
		case slot.Static != nil:
			s.entry.args = append(s.entry.args, value{known: canon.ToCore(slot.Static)})
		case f.params[i].marked:
			return dynamicForMarked(&f.params[i])
		default:
			s.entry.args = append(s.entry.args, s.split(s.entry.addParameter(slot.Dynamic, nil)))
		}
	}
	return nil
}
