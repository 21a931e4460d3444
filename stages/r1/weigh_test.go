package r1_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/test/heaps"
)

// scanning searches a table for the input, within an offer. It decides some branches for each element.
func scanning(offer, decided int) *heapWriter {
	w := newHeapWriter()
	params := []*core.Type{core.ArrayOf(core.I64, 0), core.I64, core.I64}
	w.define(params[:2], func(args []core.Operand) {
		advice := core.Literal(core.BoolValue(true))
		w.Branch(w.Operate(core.Bool, core.OpKeep, number(offer), advice, args[1]), func() {
			w.Give(w.Operate(core.I64, core.OpForeignEffect, number(heaps.ShowNode), args[1]))
		}, func() { w.Jump(1, args[0], args[1], number(0)) })
	})
	w.define(params, func(args []core.Operand) {
		table, x, i := args[0], args[1], args[2]
		var turn func(left int)
		turn = func(left int) {
			if left > 0 {
				isWithin := w.Apply(core.I64CmpLt, i, w.Apply(core.ArrayLenI64, table))
				w.Branch(isWithin, func() { turn(left - 1) }, func() { w.Give(number(-1)) })
				return
			}
			w.Branch(w.Apply(core.I64CmpEq, w.Apply(core.ArrayGetI64, table, i), x), func() { w.Give(i) }, func() {
				w.Jump(1, table, x, w.Apply(core.I64AddWrapping, i, number(1)))
			})
		}
		turn(decided)
	})
	return w
}

func TestAScanIsUnrolledOnlyWhileThatPays(t *testing.T) {
	const wholeEntry, someCall = 0, 1
	for _, c := range []struct{ offer, decided, length, kept int }{
		{wholeEntry, 1, 1000, 0},
		{wholeEntry, 1, 2000, 1},
		{wholeEntry, 3, 2000, 0},
		{wholeEntry, 6, 5000, 1},
		{wholeEntry, 3, 30_000, 1},
		{someCall, 1, 200, 0},
		{someCall, 1, 280, 0},
		{someCall, 1, 320, 1},
		{someCall, 2, 320, 0},
	} {
		j := scanning(c.offer, c.decided).provedOnHeap(t, tableOf(c.length))
		if got := count(j.Program(t, "residual"), operates(core.OpForeignEffect)); got != c.kept {
			t.Errorf("%+v: %d calls are kept", c, got)
		}
	}
}
