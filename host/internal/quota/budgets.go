package quota

import "github.com/nauxflow/nauxflow/canon"

// Budgets are all that a specialization may use.
type Budgets struct {
	B0    canon.B0Budget
	R0    canon.R0Budget
	Proof canon.ProofBudget
}

// DefaultBudgets returns the budgets that hold unless the user sets others. Bundles
// state them, so changing one would make stored bundles differ from their declarations.
func DefaultBudgets() Budgets {
	b := Budgets{
		B0:    canon.MaxB0Budget(),
		R0:    canon.MaxR0Budget(),
		Proof: canon.ProofBudget{Variants: 300_000, ProofSteps: 100_000_000, TestInputs: 1000, TestSteps: 100_000},
	}
	b.R0.Steps, b.R0.ResidualBytes = 10_000_000, 256<<20
	return b
}

// GoBudgets returns the defaults for a Go source, whose lowering makes many small terms of each line.
func GoBudgets() Budgets {
	b := DefaultBudgets()
	b.R0 = canon.MaxDeclaredBudget()
	b.Proof.Variants, b.Proof.ProofSteps = 1_000_000, 1_000_000_000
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
		{"max_analysis_nodes", b.B0.Nodes},
		{"max_call_edges", b.B0.CallEdges},
		{"max_fixpoint_iterations", uint64(b.B0.Iterations)},
		{"max_static_value_nodes", b.R0.StaticValueNodes},
		{"max_static_array_elements", b.R0.StaticArrayElements},
		{"max_specialization_steps", b.R0.Steps},
		{"max_residual_nodes", b.R0.ResidualNodes},
		{"max_residual_bytes", b.R0.ResidualBytes},
		{"max_variants", b.Proof.Variants},
		{"max_proof_steps", b.Proof.ProofSteps},
		{"test_inputs", b.Proof.TestInputs},
		{"max_test_steps", b.Proof.TestSteps},
	}
}

// BudgetsOf is the reverse of [Budgets.List]. A count of iterations too large to
// encode becomes one that is still past the cap.
func BudgetsOf(l []Budget) Budgets {
	return Budgets{
		canon.B0Budget{Nodes: l[0].Value, CallEdges: l[1].Value, Iterations: uint32(min(l[2].Value, 1<<32-1))},
		canon.R0Budget{
			StaticValueNodes: l[3].Value, StaticArrayElements: l[4].Value, Steps: l[5].Value,
			ResidualNodes: l[6].Value, ResidualBytes: l[7].Value,
		},
		canon.ProofBudget{
			Variants: l[8].Value, ProofSteps: l[9].Value, TestInputs: l[10].Value, TestSteps: l[11].Value,
		},
	}
}
