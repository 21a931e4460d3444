package canon

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// Check returns a diag.List unless d is a proper question about a verified source:
// its budgets are within their caps, and its slots fit the entry and the budgets.
func (d *Declaration) Check(source *core.Program) error {
	caps := maxProofBudget()
	return slices.Concat(
		d.R0.Check(),
		checkBudget("max_variants", d.Proof.Variants, caps.Variants),
		checkBudget("max_proof_steps", d.Proof.ProofSteps, caps.ProofSteps),
		checkBudget("test_inputs", d.Proof.TestInputs, caps.TestInputs),
		checkBudget("max_test_steps", d.Proof.TestSteps, caps.TestSteps),
		CheckSlots(d.Slots, source.Function(source.Entry), d.R0),
	).In("declaration").Err()
}

// Check reports each budget that is zero or above its cap.
func (b R0Budget) Check() diag.List {
	caps := MaxR0Budget()
	return slices.Concat(
		checkBudget("max_static_value_nodes", b.StaticValueNodes, caps.StaticValueNodes),
		checkBudget("max_static_array_elements", b.StaticArrayElements, caps.StaticArrayElements),
		checkBudget("max_specialization_steps", b.Steps, caps.Steps),
		checkBudget("max_residual_nodes", b.ResidualNodes, caps.ResidualNodes),
		checkBudget("max_residual_bytes", b.ResidualBytes, caps.ResidualBytes),
	)
}

func checkBudget(name string, budget, limit uint64) diag.List {
	const hint = "set %s between 1 and %d"
	switch {
	case budget == 0:
		return diag.List{diag.New("ZeroBudget", "%s is zero", name).Try(hint, name, limit)}
	case budget > limit:
		return diag.List{diag.New("BudgetHardCapExceeded", "%s is %d, above its hard cap", name, budget).Try(hint, name, limit)}
	}
	return nil
}

// CheckSlots reports slots that do not fit the entry's parameters or the budget.
// A slot with neither field set is passed over.
func CheckSlots(slots []Slot, entry *core.Function, budget R0Budget) diag.List {
	var faults diag.List
	if len(slots) != len(entry.Params) {
		faults = append(faults, diag.New("EntrySlotArity", "there are %d slots for the entry's %d parameters", len(slots), len(entry.Params)).
			At(entry.ID.Place()))
	}
	var nodes, elements uint64
	for i, slot := range slots[:min(len(slots), len(entry.Params))] {
		param := entry.Params[i]
		place := entry.ID.LocalPlace(param.Local)
		switch {
		case slot.Dynamic != nil && !slot.Dynamic.Equal(param.Type):
			faults = append(faults, diag.New("DynamicTypeMismatch", "%s has type %s, but its slot has type %s", place, param.Type, slot.Dynamic).At(place))
		case slot.Static != nil && !Fits(slot.Static, param.Type):
			faults = append(faults, diag.New("StaticValueTypeMismatch", "the static value of %s does not have its type, %s", place, param.Type).
				At(place).Try("give it a value of that type"))
		}
		if slot.Static != nil {
			n, e := Measure(slot.Static)
			nodes, elements = nodes+n, elements+e
		}
	}
	if nodes > budget.StaticValueNodes {
		faults = append(faults, diag.New("StaticValueBudgetExceeded", "the static values have %d nodes, and the budget is %d", nodes, budget.StaticValueNodes).
			Try("raise max_static_value_nodes, or keep bulk data in arrays"))
	}
	if elements > budget.StaticArrayElements {
		faults = append(faults, diag.New("StaticArrayBudgetExceeded", "the static arrays have %d elements, and the budget is %d", elements, budget.StaticArrayElements).
			Try("raise max_static_array_elements, or make an array dynamic"))
	}
	return faults
}

// CheckResidual returns a diag.Diagnostic if a residual is larger than b allows.
func (b R0Budget) CheckResidual(residual *core.Program) error {
	if nodes := residual.NodeCount(); uint64(nodes) > b.ResidualNodes {
		return diag.New("ResidualNodeBudgetExceeded", "the residual has %d nodes, and the budget is %d", nodes, b.ResidualNodes).
			Try("raise max_residual_nodes, or make fewer parameters static")
	}
	if !ProgramFits(residual, b.ResidualBytes) {
		return diag.New("ResidualByteBudgetExceeded", "the residual takes more than its budget of %d bytes", b.ResidualBytes).
			Try("raise max_residual_bytes, or make fewer parameters static")
	}
	return nil
}

// DecodeDeclared reads and verifies a source, then reads a declaration and checks
// it against that source. Its diagnostics name the artifact at fault.
func DecodeDeclared(source, declaration []byte) (*core.Program, *Declaration, error) {
	p, err := DecodeVerified(source)
	if err != nil {
		return nil, nil, diag.From(err).In("source")
	}
	d, err := DecodeDeclaration(declaration)
	if err != nil {
		return nil, nil, diag.From(err).In("declaration")
	}
	if err := d.Check(p); err != nil {
		return nil, nil, err
	}
	return p, d, nil
}
