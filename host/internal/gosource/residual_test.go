package gosource

import (
	"maps"
	"testing"

	"github.com/nauxflow/nauxflow/core"
)

// The inspection reads only the shape of a program, so these have no types.

func number(n int64) []core.Operand { return []core.Operand{core.Literal(core.I64Value(n))} }

// Every function has one parameter. A call passes that on, unless it is given another local.
const parameter, made, part core.Local = 0, 1, 2

// operate binds a local to what a function of the glue does with another.
func operate(bound core.Local, op *core.Operation, glue int64, operand core.Local) core.Let {
	args := append(number(glue), core.Read(operand))
	return core.Let{Local: bound, Value: core.RValue{Kind: core.Operate, Operation: op, Args: args}}
}

func callWith(id core.FunctionID, argument core.Local) core.Let {
	return core.Let{Value: core.RValue{Kind: core.Call, Callee: id, Args: []core.Operand{core.Read(argument)}}}
}

func call(id core.FunctionID) core.Let { return callWith(id, parameter) }

func returns(lets ...core.Let) core.Block { return core.Block{Lets: lets} }

func raises(fault core.Fault, site int64, lets ...core.Let) core.Block {
	return core.Block{Lets: lets, Exit: core.Exit{Kind: core.Raise, Fault: fault, Args: number(site)}}
}

func bails(site int64, lets ...core.Let) core.Block { return raises(core.Bail, site, lets...) }

func jumps(id core.FunctionID, lets ...core.Let) core.Block {
	return core.Block{Lets: lets, Exit: core.Exit{Kind: core.TailCall, Callee: id, Args: call(id).Value.Args}}
}

func either(a, b core.Block, lets ...core.Let) core.Block {
	return core.Block{Lets: lets, Exit: core.Exit{Kind: core.If, Arms: []core.Arm{{Body: a}, {Body: b}}}}
}

func TestInspect(t *testing.T) {
	const stored, kept, unused = 7, 8, 9
	write := operate(unused, core.OpStore, stored, parameter)
	effect, read := operate(unused, core.OpForeignEffect, kept, made), operate(unused, core.OpForeignStep, 1, parameter)
	allocate, writePart := operate(made, core.OpNew, 2, parameter), operate(unused, core.OpStore, stored, part)
	field := func(of core.Local) core.Let { return operate(part, core.OpField, 3, of) }
	writeLiteral := operate(unused, core.OpStore, stored, made)
	writeLiteral.Value.Args[1] = number(int64(made))[0]
	type bodies = []core.Block
	type sites = map[int64]int64
	for _, c := range []struct {
		name    string
		bodies  bodies
		returns bool
		bails   sites
	}{
		{"no bail", bodies{returns(write)}, true, nil},
		{"a panic is no bail", bodies{raises(core.Panic, 1, write)}, false, nil},
		{"a bail before a write", bodies{either(bails(1), returns(write))}, true, sites{1: none}},
		{"a bail after a read", bodies{either(bails(1), returns(), read)}, true, sites{1: none}},
		{"a bail after a write", bodies{either(returns(), bails(1), write)}, true, sites{1: stored}},
		{"a bail after a kept call", bodies{bails(1, allocate, effect)}, false, sites{1: kept}},
		{"two late bails", bodies{either(bails(1), bails(2), write)}, false, sites{1: stored, 2: stored}},
		{"one site, early and late", bodies{either(bails(1, write), bails(1))}, false, sites{1: stored}},
		{
			"two callers",
			bodies{either(jumps(1), jumps(2)), jumps(3), jumps(3, write), bails(4)}, false, sites{4: stored},
		},
		{"a callee writes", bodies{either(returns(), bails(1), call(1)), returns(write)}, true, sites{1: stored}},
		{"a callee bails", bodies{returns(write, call(1)), either(returns(), bails(2))}, true, sites{2: stored}},
		{"a callee does both", bodies{returns(call(1)), either(returns(), bails(2, write))}, true, sites{2: stored}},
		{"a callee's callee writes", bodies{bails(1, call(2)), returns(write), jumps(1)}, false, sites{1: stored}},
		{"a write and then a jump", bodies{bails(1, call(1)), jumps(2, write), returns()}, false, sites{1: stored}},
		{"a loop comes round", bodies{either(bails(3), either(returns(), jumps(0, write)))}, true, sites{3: stored}},
		{"every path bails", bodies{either(bails(2), returns(call(1))), bails(1)}, false, sites{1: none, 2: none}},
		{"only the loop goes on", bodies{either(bails(1), jumps(0))}, false, sites{1: none}},
		{"a loop with no effect ends", bodies{either(returns(), jumps(0))}, true, nil},
		{
			"a callee is called again after a write",
			bodies{returns(call(1), write, call(1)), either(returns(), bails(2))}, true, sites{2: stored},
		},
		{"a literal is no local", bodies{bails(1, allocate, writeLiteral)}, false, sites{1: stored}},
		{"a function that is not called", bodies{returns(), bails(1)}, true, nil},
		{"a store to new memory", bodies{bails(1, allocate, field(made), writePart)}, false, sites{1: none}},
		{"a store to the caller's field", bodies{bails(1, field(parameter), writePart)}, false, sites{1: stored}},
		{
			"a callee fills new memory",
			bodies{bails(1, allocate, callWith(1, made)), returns(write)}, false, sites{1: none},
		},
		{
			"a callee fills new memory and the caller's",
			bodies{bails(1, allocate, callWith(1, made), call(1)), returns(write)}, false, sites{1: stored},
		},
	} {
		program := &core.Program{}
		for i, body := range c.bodies {
			function := &core.Function{ID: core.FunctionID(i), Params: []core.Param{{Local: parameter}}, Body: body}
			program.Functions = append(program.Functions, function)
		}
		if got := inspect(program); got.returns != c.returns || !maps.Equal(got.bails, c.bails) {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}
