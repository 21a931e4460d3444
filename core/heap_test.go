package core_test

import (
	"math"
	"testing"

	"github.com/nauxflow/nauxflow/core"
)

var reference = core.ForeignOf(0)

func integer(n int64) core.Operand { return core.Literal(core.I64Value(n)) }

func TestOperationsOfTheHeapTakeOnlyTheirTypes(t *testing.T) {
	type types = []*core.Type
	i64 := core.I64
	for _, c := range []struct {
		operation *core.Operation
		args      types
		declared  *core.Type
		fits      bool
	}{
		{core.OpZero, types{i64}, reference, true},
		{core.OpZero, types{i64}, i64, false},
		{core.OpZero, types{i64}, nil, false},
		{core.OpZero, types{i64, i64}, reference, false},
		{core.OpWrap, types{i64, i64, floats, reference}, reference, true},
		{core.OpWrap, types{i64}, reference, false},
		{core.OpWrap, types{i64, reference}, reference, false},
		{core.OpWrap, types{i64, i64, pair}, reference, false},
		{core.OpLoad, types{i64, reference}, core.Text, true},
		{core.OpLoad, types{i64, reference}, pair, false},
		{core.OpStore, types{i64, reference, i64}, core.Unit, true},
		{core.OpStore, types{i64, reference}, core.Unit, false},
		{core.OpStore, types{i64, reference, i64}, i64, false},
		{core.OpStore, types{i64, reference, buffer}, core.Unit, false},
		{core.OpSame, types{i64, reference, reference}, core.Bool, true},
		{core.OpSame, types{i64, reference, reference}, i64, false},
		{core.OpForeignEffect, types{i64, reference}, pair, true},
		{core.OpForeignEffect, types{i64}, buffer, false},
		{core.OpKind, types{reference}, i64, true},
		{core.OpKind, types{reference}, core.Bool, false},
		{core.OpUnwrap, types{i64, reference}, pair, true},
		{core.OpUnwrap, types{i64, reference}, i64, false},
	} {
		if got := c.operation.Result(c.args, c.declared); (got != nil) != c.fits {
			t.Errorf("%s of %v, declared as %v: got %v", c.operation, c.args, c.declared, got)
		}
	}
}

func TestOperationsSayWhatTheyNeed(t *testing.T) {
	for op, want := range map[*core.Operation][3]bool{
		core.OpForeign: {false, true, false}, core.OpZero: {true, false, false},
		core.OpLoad: {true, true, false}, core.OpKeep: {true, false, true},
	} {
		if got := [3]bool{op.NeedsX3(), op.NamesGlue(), op.IsQuestion()}; got != want {
			t.Errorf("whether %s needs X3, names glue and is a question: got %v, want %v", op, got, want)
		}
	}
}

// onHeap is a program whose operations each give a t. It takes an integer v0, a reference v1 and a Bool v2.
func onHeap(t *core.Type, operations ...core.RValue) *core.Program {
	var all []core.Let
	for i, operation := range operations {
		all = append(all, let(core.Local(3+i), t, operation))
	}
	return single(lets(all...), core.I64, reference, core.Bool)
}

func TestVerifierRejectsBadLiteralsOfTheHeap(t *testing.T) {
	zero, most := integer(0), integer(math.MaxUint32)
	wantFaults(t, "good literals", onHeap(reference,
		operate(core.OpZero, zero), operate(core.OpNew, most, v0),
		operate(core.OpField, one, v1, integer(math.MaxInt64))))
	wantFaults(t, "good questions", onHeap(core.Bool, operate(core.OpKnown, v0), operate(core.OpKeep, one, yes)))
	for name, p := range map[string]*core.Program{
		"a zero of 1":          onHeap(reference, operate(core.OpZero, one)),
		"a zero of a local":    onHeap(reference, operate(core.OpZero, v0)),
		"a negative glue":      onHeap(reference, operate(core.OpNew, integer(-1), one)),
		"too large a glue":     onHeap(reference, operate(core.OpNew, integer(math.MaxUint32+1), one)),
		"a length in a local":  onHeap(reference, operate(core.OpField, one, v1, v0)),
		"a negative length":    onHeap(reference, operate(core.OpField, one, v1, integer(-1))),
		"an unwrap of a local": onHeap(pair, operate(core.OpUnwrap, v0, v1)),
		"a call in a local":    onHeap(core.Bool, operate(core.OpKeep, v0, yes)),
		"advice in a local":    onHeap(core.Bool, operate(core.OpKeep, one, v2)),
	} {
		wantFaults(t, name, p, core.InvalidCall)
	}
}

func TestVerifierGivesEachGlueOneUse(t *testing.T) {
	field, wrap := operate(core.OpField, one, v1, one), operate(core.OpWrap, one, one, half)
	wantFaults(t, "a zero, which names no glue",
		onHeap(reference, operate(core.OpZero, integer(0)), operate(core.OpNew, integer(0), one)))
	wantFaults(t, "one use", onHeap(reference, field, field))
	wantFaults(t, "any index",
		onHeap(reference, operate(core.OpElement, one, v1, one), operate(core.OpElement, one, v1, v0)))
	for name, p := range map[string]*core.Program{
		"two lengths":            onHeap(reference, field, operate(core.OpField, one, v1, integer(2))),
		"a field and an element": onHeap(reference, field, operate(core.OpElement, one, v1, one)),
		"a wrap and a call":      onHeap(reference, wrap, operate(core.OpForeign, one, one, half)),
	} {
		wantFaults(t, name, p, core.InvalidCall)
	}
	wantFaults(t, "a call and a step, before X3",
		onHeap(core.I64, operate(core.OpForeign, one), operate(core.OpForeignStep, one)))

	unwrapped := func(as *core.Type) *core.Program {
		return single(lets(let(0, reference, wrap), let(1, as, operate(core.OpUnwrap, one, v0))))
	}
	wantFaults(t, "what was wrapped", unwrapped(pair))
	wantFaults(t, "something else", unwrapped(core.TupleOf(core.I64, core.I64)), core.TypeMismatch)
}

func TestOperationsWithNoMeaningInCoreAreForeign(t *testing.T) {
	for operation, want := range map[*core.Operation]bool{
		core.OpLoad: true, core.OpKind: true, core.OpForeignStep: true, core.OpNot: false, core.OpTextJoin: false,
	} {
		if operation.IsForeign() != want {
			t.Errorf("%v: IsForeign is %t", operation, !want)
		}
	}
}
