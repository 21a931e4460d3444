package gosource

import (
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/core"
)

// The inspection reads only the shape of a program, so these have no types.

func number(n int64) []core.Operand { return []core.Operand{core.Literal(core.I64Value(n))} }

func step(n int64) core.Let {
	return core.Let{Value: core.RValue{Kind: core.Operate, Operation: core.OpForeignStep, Args: number(n)}}
}

func call(id core.FunctionID) core.Let {
	return core.Let{Value: core.RValue{Kind: core.Call, Callee: id}}
}

func returns(lets ...core.Let) core.Block { return core.Block{Lets: lets} }

func raises(fault core.Fault, site int64, lets ...core.Let) core.Block {
	return core.Block{Lets: lets, Exit: core.Exit{Kind: core.Raise, Fault: fault, Args: number(site)}}
}

func bails(site int64, lets ...core.Let) core.Block { return raises(core.Bail, site, lets...) }

func jumps(id core.FunctionID, lets ...core.Let) core.Block {
	return core.Block{Lets: lets, Exit: core.Exit{Kind: core.TailCall, Callee: id}}
}

func either(a, b core.Block, lets ...core.Let) core.Block {
	return core.Block{Lets: lets, Exit: core.Exit{Kind: core.If, Arms: []core.Arm{{Body: a}, {Body: b}}}}
}

func TestInspect(t *testing.T) {
	const writing, reading = 7, 8
	write, total := step(writing), step(writing)
	total.Value.Operation = core.OpForeign
	for _, c := range []struct {
		name     string
		bodies   []core.Block
		returns  bool
		lateBail int64
		sites    []int64
	}{
		{"no bail", []core.Block{returns(write)}, true, none, nil},
		{"a panic is no bail", []core.Block{raises(core.Panic, 1, write)}, false, none, nil},
		{"a bail before a write", []core.Block{either(bails(1), returns(write))}, true, none, []int64{1}},
		{"a bail after a read", []core.Block{either(bails(1), returns(), step(reading))}, true, none, []int64{1}},
		{"a total function is no step", []core.Block{either(bails(1), returns(), total)}, true, none, []int64{1}},
		{
			"two callers", []core.Block{either(jumps(1), jumps(2)), jumps(3, write), jumps(3), bails(4)},
			false, 4, []int64{4},
		},
		{"two late bails", []core.Block{either(bails(1), bails(2), write)}, false, 1, []int64{1, 2}},
		{"a bail after a write", []core.Block{either(returns(), bails(1), write)}, true, 1, []int64{1}},
		{"a callee writes", []core.Block{either(returns(), bails(1), call(1)), returns(write)}, true, 1, []int64{1}},
		{"a callee bails", []core.Block{returns(write, call(1)), either(returns(), bails(2))}, true, 2, []int64{2}},
		{"a callee does both", []core.Block{returns(call(1)), either(returns(), bails(2, write))}, true, 2, []int64{2}},
		{"a callee's callee writes", []core.Block{bails(1, call(2)), returns(write), jumps(1)}, false, 1, []int64{1}},
		{"a write and then a jump", []core.Block{bails(1, call(1)), jumps(2, write), returns()}, false, 1, []int64{1}},
		{"a loop comes round", []core.Block{either(bails(3), either(returns(), jumps(0, write)))}, true, 3, []int64{3}},
		{"every path bails", []core.Block{either(bails(2), returns(call(1))), bails(1)}, false, none, []int64{1, 2}},
		{"only the loop goes on", []core.Block{either(bails(1), jumps(0))}, false, none, []int64{1}},
		{"a function that is not called", []core.Block{returns(), bails(1)}, true, none, nil},
	} {
		program := &core.Program{}
		for i, body := range c.bodies {
			program.Functions = append(program.Functions, &core.Function{ID: core.FunctionID(i), Body: body})
		}
		got, sites := inspect(program, map[int64]bool{writing: true})
		if got.returns != c.returns || got.lateBail != c.lateBail || !slices.Equal(sites, c.sites) {
			t.Errorf("%s: got %+v and the sites %v", c.name, got, sites)
		}
	}
}
