package core_test

import (
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// These build the small programs of the verifier's tests, which the compiler would refuse to.
// Parameters are the locals from 0 on.

var (
	unit   = core.Operand{}
	one    = core.Literal(core.I64Value(1))
	half   = core.Literal(core.F64Value(0.5))
	yes    = core.Literal(core.BoolValue(true))
	v0, v1 = core.Read(0), core.Read(1)
	v2, v3 = core.Read(2), core.Read(3)

	floats = core.ArrayOf(core.F64, 0)
	pair   = core.TupleOf(core.I64, core.F64)
	option = core.SumOf("Option", constructor("None"), constructor("Some", core.I64))
	buffer = core.BufferOf(core.I64)

	everyFault = []core.Fault{core.Overflow, core.Bounds, core.DivisionByZero, core.Panic, core.Bail}
)

func constructor(name string, fields ...*core.Type) core.Constructor {
	return core.Constructor{Name: name, Fields: fields}
}

// function gives unit, and declares region 0 and the faults of X1.
func function(body core.Block, params ...*core.Type) *core.Function {
	f := &core.Function{Regions: []core.Region{0}, Effects: everyFault[:3], Result: core.Unit, Body: body}
	for i, t := range params {
		f.Params = append(f.Params, core.Param{Local: core.Local(i), Type: t})
	}
	return f
}

// program numbers its functions from 0, and starts at the first.
func program(functions ...*core.Function) *core.Program {
	for i, f := range functions {
		f.ID = core.FunctionID(i)
	}
	return &core.Program{Functions: functions}
}

// single is a program of one function.
func single(body core.Block, params ...*core.Type) *core.Program {
	return program(function(body, params...))
}

// changed returns p after a change to it or to its first function.
func changed(p *core.Program, change func(*core.Program, *core.Function)) *core.Program {
	change(p, p.Functions[0])
	return p
}

func withEffects(p *core.Program, effects ...core.Fault) *core.Program {
	p.Functions[0].Effects = effects
	return p
}

// lets is a block that ends by returning unit.
func lets(all ...core.Let) core.Block { return before(returning(unit), all...) }

func before(b core.Block, all ...core.Let) core.Block {
	return core.Block{Lets: slices.Concat(all, b.Lets), Exit: b.Exit}
}

func let(local core.Local, t *core.Type, r core.RValue) core.Let {
	return core.Let{Local: local, Type: t, Value: r}
}

func ending(kind core.ExitKind, args ...core.Operand) core.Block {
	return core.Block{Exit: core.Exit{Kind: kind, Args: args}}
}

func returning(o core.Operand) core.Block { return ending(core.Return, o) }

func tailCall(callee core.FunctionID, args ...core.Operand) core.Block {
	return core.Block{Exit: core.Exit{Kind: core.TailCall, Callee: callee, Args: args}}
}

func raiseBounds(place core.Operand) core.Block {
	return core.Block{Exit: core.Exit{Kind: core.Raise, Fault: core.Bounds, Args: []core.Operand{place}}}
}

func branch(condition core.Operand, then, otherwise core.Block) core.Block {
	b := ending(core.If, condition)
	b.Exit.Arms = []core.Arm{{Body: then}, {Body: otherwise}}
	return b
}

func match(sum core.Operand, arms ...core.Arm) core.Block {
	b := ending(core.Case, sum)
	b.Exit.Arms = arms
	return b
}

func arm(constructor uint32, body core.Block, bindings ...core.Local) core.Arm {
	return core.Arm{Constructor: constructor, Bindings: bindings, Body: body}
}

func use(o core.Operand) core.RValue { return core.RValue{Kind: core.Use, Args: []core.Operand{o}} }

func tuple(fields ...core.Operand) core.RValue { return core.RValue{Kind: core.Tuple, Args: fields} }

func project(o core.Operand, index uint32) core.RValue {
	return core.RValue{Kind: core.Project, Index: index, Args: []core.Operand{o}}
}

func construct(sum *core.Type, index uint32, fields ...core.Operand) core.RValue {
	return core.RValue{Kind: core.Construct, Sum: sum, Index: index, Args: fields}
}

func apply(p core.Primitive, args ...core.Operand) core.RValue {
	return core.RValue{Kind: core.Apply, Primitive: p, Args: args}
}

func operate(o *core.Operation, args ...core.Operand) core.RValue {
	return core.RValue{Kind: core.Operate, Operation: o, Args: args}
}

func call(callee core.FunctionID, args ...core.Operand) core.RValue {
	return core.RValue{Kind: core.Call, Callee: callee, Args: args}
}

// wantFaults checks that the verifier reports exactly these codes, in order.
func wantFaults(t *testing.T, name string, p *core.Program, want ...diag.Code) {
	t.Helper()
	err := core.Verify(p)
	var got []diag.Code
	for _, d := range diag.From(err) {
		got = append(got, d.Code)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v\n%v", name, got, want, err)
	}
}
