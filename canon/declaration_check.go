package canon

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// Check returns a diag.List unless d is a proper question about a verified source:
// its budgets are within their caps, and its slots fit the entry and the budgets.
func (d *Declaration) Check(source *core.Program) error {
	caps := MaxProofBudget()
	return slices.Concat(
		d.R0.checkAgainst(MaxDeclaredBudget()),
		checkBudget("max_variants", d.Proof.Variants, caps.Variants),
		checkBudget("max_proof_steps", d.Proof.ProofSteps, caps.ProofSteps),
		checkBudget("test_inputs", d.Proof.TestInputs, caps.TestInputs),
		checkBudget("max_test_steps", d.Proof.TestSteps, caps.TestSteps),
		CheckSlots(d.Slots, source.Function(source.Entry), d.R0),
	).In("declaration").Err()
}

// Check reports each budget that is zero or above R0's cap.
func (b R0Budget) Check() diag.List { return b.checkAgainst(MaxR0Budget()) }

func (b R0Budget) checkAgainst(caps R0Budget) diag.List {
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
	caps := MaxR0Budget()
	for i, slot := range slots[:min(len(slots), len(entry.Params))] {
		param := entry.Params[i]
		place := entry.ID.LocalPlace(param.Local)
		switch {
		case slot.Dynamic != nil && !slot.Dynamic.Equal(param.Type):
			faults = append(faults, diag.New("DynamicTypeMismatch", "%s has type %s, but its slot has type %s", place, param.Type, slot.Dynamic).At(place))
		case slot.Static != nil && (param.Type.HasBuffer() || param.Type.HasForeign()):
			faults = append(faults, diag.New("StaticValueTypeMismatch", "%s has type %s, which cannot be static", place, param.Type).
				At(place).Try("leave it dynamic, or give it a read-only array type"))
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
			Try("%skeep bulk data in arrays", RaiseOr("max_static_value_nodes", nodes, caps.StaticValueNodes)))
	}
	if elements > budget.StaticArrayElements {
		faults = append(faults, diag.New("StaticArrayBudgetExceeded", "the static arrays have %d elements, and the budget is %d", elements, budget.StaticArrayElements).
			Try("%smake an array dynamic", RaiseOr("max_static_array_elements", elements, caps.StaticArrayElements)))
	}
	return faults
}

// RaiseOr opens a hint with "raise NAME, or " if a budget could be raised to what is
// needed, and is empty if that is past its cap.
func RaiseOr(name string, needed, limit uint64) string {
	if needed > limit {
		return ""
	}
	return "raise " + name + ", or "
}

// CheckResidual returns a diag.Diagnostic if a residual is larger than b allows.
func (b R0Budget) CheckResidual(residual *core.Program) error {
	const otherwise = "%smake fewer parameters static"
	caps := MaxDeclaredBudget()
	if nodes := uint64(residual.NodeCount()); nodes > b.ResidualNodes {
		return diag.New("ResidualNodeBudgetExceeded", "the residual has %d nodes, and the budget is %d", nodes, b.ResidualNodes).
			Try(otherwise, RaiseOr("max_residual_nodes", nodes, caps.ResidualNodes))
	}
	if !ProgramFits(residual, b.ResidualBytes) {
		return diag.New("ResidualByteBudgetExceeded", "the residual takes more than its budget of %d bytes", b.ResidualBytes).
			Try(otherwise, RaiseOr("max_residual_bytes", b.ResidualBytes+1, caps.ResidualBytes))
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
