package bundle

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/exit"
)

// Budgets are all that a specialization may use.
type Budgets struct {
	B0    canon.B0Budget
	R0    canon.R0Budget
	Proof canon.ProofBudget
}

// DefaultBudgets returns the budgets that hold unless the user sets others. Bundles
// state them, so changing one would make stored bundles differ from their declarations.
func DefaultBudgets() Budgets {
	b := Budgets{canon.MaxB0Budget(), canon.MaxR0Budget(), canon.ProofBudget{Variants: 300_000, ProofSteps: 100_000_000, TestInputs: 1000, TestSteps: 100_000}}
	b.R0.Steps, b.R0.ResidualBytes = 10_000_000, 256<<20
	return b
}

// A Budget is one of them, by its name in HCL.
type Budget struct {
	Name  string
	Value uint64
}

// List returns each budget.
func (b Budgets) List() []Budget {
	return []Budget{
		{"max_analysis_nodes", b.B0.Nodes}, {"max_call_edges", b.B0.CallEdges}, {"max_fixpoint_iterations", uint64(b.B0.Iterations)},
		{"max_static_value_nodes", b.R0.StaticValueNodes}, {"max_static_array_elements", b.R0.StaticArrayElements},
		{"max_specialization_steps", b.R0.Steps}, {"max_residual_nodes", b.R0.ResidualNodes}, {"max_residual_bytes", b.R0.ResidualBytes},
		{"max_variants", b.Proof.Variants}, {"max_proof_steps", b.Proof.ProofSteps}, {"test_inputs", b.Proof.TestInputs}, {"max_test_steps", b.Proof.TestSteps},
	}
}

// BudgetsOf is the reverse of [Budgets.List]. A count of iterations too large to
// encode becomes one that is still past the cap.
func BudgetsOf(l []Budget) Budgets {
	return Budgets{
		canon.B0Budget{Nodes: l[0].Value, CallEdges: l[1].Value, Iterations: uint32(min(l[2].Value, 1<<32-1))},
		canon.R0Budget{StaticValueNodes: l[3].Value, StaticArrayElements: l[4].Value, Steps: l[5].Value, ResidualNodes: l[6].Value, ResidualBytes: l[7].Value},
		canon.ProofBudget{Variants: l[8].Value, ProofSteps: l[9].Value, TestInputs: l[10].Value, TestSteps: l[11].Value},
	}
}

// A Question is what was asked of a specializer.
type Question struct {
	Source  []byte
	Slots   []canon.Slot
	Budgets Budgets
}

// Question returns what files that v has admitted are the answer to. The budgets that
// they do not state are taken from rest.
func (v *Validator) Question(files Files, rest Budgets) (Question, error) {
	q := Question{Source: files[Source], Budgets: rest}
	if slices.Contains(v.Files, Declaration) {
		d, err := canon.DecodeDeclaration(files[Declaration])
		if err != nil {
			return q, err
		}
		q.Slots, q.Budgets.R0, q.Budgets.Proof = d.Slots, d.R0, d.Proof
		return q, nil
	}
	b0, err := canon.DecodeB0Request(files[B0Request])
	if err != nil {
		return q, err
	}
	r0, err := canon.DecodeR0Request(files[R0Request])
	if err != nil {
		return q, err
	}
	q.Slots, q.Budgets.B0, q.Budgets.R0 = r0.Slots, b0.Budget, r0.Budget
	return q, nil
}

// Answers returns a refusal unless files that v has admitted answer the declared
// question. A declared slot with neither field set matches any static value.
func (v *Validator) Answers(files Files, declared Question, params []core.Parameter) error {
	q, err := v.Question(files, declared.Budgets)
	if err != nil {
		return err
	}
	var faults diag.List
	differs := func(code diag.Code, format string, args ...any) {
		faults = append(faults, diag.New(code, "%s admitted an answer to another question: %s", v.Operation, fmt.Sprintf(format, args...)).
			Try("the bundle is stale or meant for something else, or a stage changed what was declared: do not deploy it, and run again with the stock stages"))
	}
	if !bytes.Equal(q.Source, declared.Source) {
		differs("SourceMismatch", "its source is %.12s, and the one declared is %.12s", canon.HashOf(q.Source), canon.HashOf(declared.Source))
		return exit.Refused.Wrap(faults)
	}
	for i, want := range declared.Slots {
		switch got := q.Slots[i]; {
		case (got.Dynamic == nil) != (want.Dynamic == nil):
			differs("StaticValueMismatch", "it has `%s` as %s, which is not as declared", params[i].Name, got.Time())
		case want.Static != nil && !SameSlots([]canon.Slot{got}, []canon.Slot{want}):
			differs("StaticValueMismatch", "its static value of `%s` is not the one declared", params[i].Name)
		}
	}
	want := declared.Budgets.List()
	for i, got := range q.Budgets.List() {
		if got != want[i] {
			differs("BudgetMismatch", "its %s is %d, and the one declared is %d", got.Name, got.Value, want[i].Value)
		}
	}
	return exit.Refused.Wrap(faults.Err())
}

// SameSlots reports whether two lists of slots have the same bytes.
func SameSlots(a, b []canon.Slot) bool {
	return bytes.Equal(canon.EncodeSlots(a), canon.EncodeSlots(b))
}
