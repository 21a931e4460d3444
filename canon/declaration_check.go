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
		return diag.List{diag.New("ZeroBudget", "%s is zero", name).InBudget(name).Try(hint, name, limit)}
	case budget > limit:
		return diag.List{diag.New("BudgetHardCapExceeded", "%s is %d, above its hard cap", name, budget).
			InBudget(name).Try(hint, name, limit)}
	}
	return nil
}

// CheckSlots reports slots that do not fit the entry's parameters or the budget.
// A slot with neither field set is passed over.
func CheckSlots(slots []Slot, entry *core.Function, budget R0Budget) diag.List {
	var faults diag.List
	if len(slots) != len(entry.Params) {
		d := diag.New("EntrySlotArity", "there are %d slots for the entry's %d parameters",
			len(slots), len(entry.Params))
		faults = append(faults, d.At(entry.ID.Place()))
	}
	var nodes, elements uint64
	caps := MaxR0Budget()
	for i, slot := range slots[:min(len(slots), len(entry.Params))] {
		faults = append(faults, checkSlot(slot, entry.ID, entry.Params[i])...)
		if slot.Static != nil {
			n, e := Measure(slot.Static)
			nodes, elements = nodes+n, elements+e
		}
	}
	if nodes > budget.StaticValueNodes {
		raise := RaiseOr("max_static_value_nodes", nodes, caps.StaticValueNodes)
		d := diag.New("StaticValueBudgetExceeded", "the static values have %d nodes, and the budget is %d",
			nodes, budget.StaticValueNodes)
		faults = append(faults, d.InBudget("max_static_value_nodes").Try("%skeep bulk data in arrays", raise))
	}
	if elements > budget.StaticArrayElements {
		raise := RaiseOr("max_static_array_elements", elements, caps.StaticArrayElements)
		d := diag.New("StaticArrayBudgetExceeded", "the static arrays have %d elements, and the budget is %d",
			elements, budget.StaticArrayElements)
		faults = append(faults, d.InBudget("max_static_array_elements").Try("%smake an array dynamic", raise))
	}
	return faults
}

func checkSlot(slot Slot, entry core.FunctionID, param core.Param) diag.List {
	place, t := entry.LocalPlace(param.Local), param.Type
	var d diag.Diagnostic
	switch {
	case slot.Dynamic != nil && !slot.Dynamic.Equal(t):
		d = diag.New("DynamicTypeMismatch", "%s has type %s, but its slot has type %s", place, t, slot.Dynamic)
	case slot.Static != nil && (t.HasBuffer() || t.HasForeign()):
		d = diag.New("StaticValueTypeMismatch", "%s has type %s, which cannot be static", place, t).
			Try("leave it dynamic, or give it a read-only array type")
	case slot.Static != nil && !Fits(slot.Static, t):
		d = diag.New("StaticValueTypeMismatch", "the static value of %s does not have its type, %s", place, t).
			Try("give it a value of that type")
	default:
		return nil
	}
	return diag.List{d.At(place)}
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
		return diag.New("ResidualNodeBudgetExceeded",
			"the residual has %d nodes, and the budget is %d", nodes, b.ResidualNodes).
			InBudget("max_residual_nodes").
			Try(otherwise, RaiseOr("max_residual_nodes", nodes, caps.ResidualNodes))
	}
	if !ProgramFits(residual, b.ResidualBytes) {
		return diag.New("ResidualByteBudgetExceeded",
			"the residual takes more than its budget of %d bytes", b.ResidualBytes).
			InBudget("max_residual_bytes").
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
