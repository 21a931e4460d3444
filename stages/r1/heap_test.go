package r1_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/test/heaps"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A heapWriter writes functions that give a number.
type heapWriter struct{ heaps.Writer }

var number = heaps.Number

func (w *heapWriter) define(params []*core.Type, body func(args []core.Operand)) {
	w.Define(params, core.I64, body)
}

// call calls the function that follows the entry.
func (w *heapWriter) call(args ...core.Operand) core.Operand { return w.Call(core.I64, 1, args...) }

// countDown writes `if n < 1 { done() } else { more(n - 1) }`.
func (w *heapWriter) countDown(n core.Operand, done func(), more func(rest core.Operand)) {
	w.Branch(w.Apply(core.I64CmpLt, n, number(1)), done, func() { more(w.Apply(core.I64SubWrapping, n, number(1))) })
}

// provedOnHeap specializes and proves what has been written.
func (w *heapWriter) provedOnHeap(t *testing.T, static ...canon.Value) inproc.Job {
	t.Helper()
	j := heapJob(w.Program(), static...)
	if err := j.Run("r1.specialize", "equiv.check"); err != nil {
		t.Fatal(err)
	}
	return j
}

func newHeapWriter() *heapWriter { return &heapWriter{} }

func operates(op *core.Operation) func(core.Node) bool {
	return func(n core.Node) bool { return n.Kind == core.RValueNode && n.Let.Value.Operation == op }
}

func wantFewSteps(t *testing.T, j inproc.Job) {
	t.Helper()
	if steps := reportOf(t, j).Steps; steps > 500 {
		t.Errorf("specializing took %d steps", steps)
	}
}

var (
	oneNumber     = []*core.Type{core.I64}
	numberAndNode = []*core.Type{core.I64, heaps.NodeType}
)

func TestAnObjectIsBuiltOnlyOnThePathWhereItEscapes(t *testing.T) {
	w := newHeapWriter()
	w.define(oneNumber, func(args []core.Operand) { w.Jump(1, args[0], w.Node()) })
	w.define(numberAndNode, func(args []core.Operand) {
		n, sum := args[0], args[1]
		w.countDown(n, func() {
			w.Branch(w.Apply(core.I64CmpLt, n, number(0)), func() {
				w.Operate(core.Unit, core.OpForeignEffect, number(heaps.ShowNode), sum)
				w.Give(number(0))
			}, func() { w.Give(w.Load(sum, heaps.NumberCell)) })
		}, func(rest core.Operand) {
			w.Store(sum, heaps.NumberCell, w.Apply(core.I64AddWrapping, w.Load(sum, heaps.NumberCell), n))
			w.Jump(1, rest, sum)
		})
	})
	j := w.provedOnHeap(t)
	wantCount(t, j, "allocations", operates(core.OpNew), 1)
	wantCount(t, j, "stores", operates(core.OpStore), 1)
	wantCount(t, j, "loads", operates(core.OpLoad), 0)
}

func TestAListThatGrowsWithTheInputBecomesReal(t *testing.T) {
	w := newHeapWriter()
	w.define(oneNumber, func(args []core.Operand) {
		w.Jump(1, args[0], w.Operate(heaps.NodeType, core.OpZero, number(0)))
	})
	w.define(numberAndNode, func(args []core.Operand) {
		n, top := args[0], args[1]
		w.countDown(n, func() { w.Give(w.Load(top, heaps.NumberCell)) }, func(rest core.Operand) {
			pushed := w.Node()
			w.Store(pushed, heaps.NumberCell, n)
			w.Store(pushed, heaps.NextCell, top)
			w.Jump(1, rest, pushed)
		})
	})
	j := w.provedOnHeap(t)
	wantCount(t, j, "allocations", operates(core.OpNew), 1)
	wantFewSteps(t, j)
}

// recursionWithANode adds a depth to a node at each level of a recursion, if a second number is negative.
func recursionWithANode() *heapWriter {
	w := newHeapWriter()
	w.define([]*core.Type{core.I64, core.I64}, func(args []core.Operand) {
		sum := w.Node()
		w.call(args[0], args[1], sum)
		w.Give(w.Load(sum, heaps.NumberCell))
	})
	w.define([]*core.Type{core.I64, core.I64, heaps.NodeType}, func(args []core.Operand) {
		depth, x, sum := args[0], args[1], args[2]
		w.Branch(w.Apply(core.I64CmpLt, x, depth), func() { w.Give(x) }, func() {
			w.countDown(depth, func() { w.Give(x) }, func(rest core.Operand) {
				below := w.call(rest, x, sum)
				w.Store(sum, heaps.NumberCell, w.Apply(core.I64AddWrapping, w.Load(sum, heaps.NumberCell), below))
				w.Give(x)
			})
		})
	})
	return w
}

func TestARecursionIsInlinedForItsObjectsOnlyIfItsDepthIsStatic(t *testing.T) {
	wantCount(t, recursionWithANode().provedOnHeap(t, canon.I64(5)), "allocations", operates(core.OpNew), 0)

	dynamic := recursionWithANode().provedOnHeap(t)
	wantCount(t, dynamic, "allocations", operates(core.OpNew), 1)
	wantFewSteps(t, dynamic)
}

// offering calls a function with its first parameter and a literal. The host would do that in one effect.
func offering() *heapWriter {
	w := newHeapWriter()
	w.define([]*core.Type{core.I64, core.I64}, func(args []core.Operand) {
		w.Give(w.Apply(core.I64AddWrapping, w.call(args[0], args[1], number(64)), args[1]))
	})
	w.define([]*core.Type{core.I64, core.I64, core.I64}, func(args []core.Operand) {
		advice := core.Literal(core.BoolValue(false))
		w.Branch(w.Operate(core.Bool, core.OpKeep, number(0), advice, args[0], args[1], args[2]), func() {
			w.Give(w.Operate(core.I64, core.OpForeignEffect, number(heaps.ShowNode), args[0], args[1], args[2]))
		}, func() {
			w.Give(w.Apply(core.I64And, w.Apply(core.I64And, args[0], args[2]), args[1]))
		})
	})
	return w
}

func TestACallIsKeptUnlessSomethingStaticIsInIt(t *testing.T) {
	dynamic := offering().provedOnHeap(t)
	wantCount(t, dynamic, "kept calls", operates(core.OpForeignEffect), 1)
	if kept := testenv.Must(canon.DecodeWitness(dynamic["witness"]))(t).Kept; len(kept) != 1 {
		t.Errorf("the witness keeps %v", kept)
	}
	wantCount(t, offering().provedOnHeap(t, canon.I64(5)), "kept calls", operates(core.OpForeignEffect), 0)
}

// counting makes a loop whose counter goes up to a limit, unless the input stops it. The entry takes a table
// and the input. Each turn does something with the table and the counter, and adds what that gives to the input.
func counting(limit int, turn func(w *heapWriter, table, counter core.Operand) core.Operand) *heapWriter {
	w, table := newHeapWriter(), core.ArrayOf(core.I64, 0)
	w.define([]*core.Type{table, core.I64}, func(args []core.Operand) { w.Jump(1, args[0], args[1], number(0)) })
	w.define([]*core.Type{table, core.I64, core.I64}, func(args []core.Operand) {
		x, counter := args[1], args[2]
		w.Branch(w.Apply(core.I64CmpLt, x, number(0)), func() { w.Give(x) }, func() {
			w.Branch(w.Apply(core.I64CmpLt, counter, number(limit)), func() {
				sum := w.Apply(core.I64AddWrapping, x, turn(w, args[0], counter))
				w.Jump(1, args[0], sum, w.Apply(core.I64AddWrapping, counter, number(1)))
			}, func() { w.Give(x) })
		})
	})
	return w
}

func askForSize(w *heapWriter, _, counter core.Operand) core.Operand {
	return w.Operate(core.I64, core.OpBoolToI64, w.Operate(core.Bool, core.OpHolds, w.Node(), counter))
}

func tableOf(length int) canon.Value {
	return canon.FromCore(core.ArrayValue(&core.Array{Element: core.KindI64, I64: make([]int64, length)}),
		core.ArrayOf(core.I64, 0))
}

// loops reports whether a residual of counting has just the two comparisons of its source.
func loops(t *testing.T, j inproc.Job) bool {
	t.Helper()
	return count(j.Program(t, "residual"), applies(core.I64CmpLt)) == 2
}

func TestACounterIsFollowedAsFarAsItsUseIsWorth(t *testing.T) {
	readFirst := func(w *heapWriter, table, counter core.Operand) core.Operand {
		askForSize(w, table, counter)
		short := w.Operate(core.ArrayOf(core.I64, 0), core.OpTake, table, number(2))
		return w.Apply(core.ArrayGetI64, short, w.Apply(core.I64And, counter, number(1)))
	}
	readBoth := func(w *heapWriter, table, counter core.Operand) core.Operand {
		return w.Apply(core.I64AddWrapping, readFirst(w, table, counter), w.Apply(core.ArrayGetI64, table, counter))
	}
	for name, c := range map[string]struct {
		source *heapWriter
		loops  bool
	}{
		"a few sizes":                        {counting(5, askForSize), false},
		"many sizes":                         {counting(30, askForSize), true},
		"far past the end of a short array":  {counting(100, readFirst), true},
		"a size, a short and a longer array": {counting(100, readBoth), false},
	} {
		if got := loops(t, c.source.provedOnHeap(t, tableOf(100))); got != c.loops {
			t.Errorf("%s: whether the residual loops is %v", name, got)
		}
	}
}

func TestALoopWithNothingStaticIsSharedByItsCallers(t *testing.T) {
	w := newHeapWriter()
	w.define([]*core.Type{heaps.NodeType}, func(args []core.Operand) {
		w.Give(w.call(w.call(w.call(w.Load(args[0], heaps.NumberCell)))))
	})
	w.define(oneNumber, func(args []core.Operand) {
		w.countDown(args[0], func() { w.Give(args[0]) }, func(rest core.Operand) { w.Jump(1, rest) })
	})
	wantCount(t, w.provedOnHeap(t), "branches", isBranch, 1)
}

// bailingAfterAnEffect has an effect under a condition on its first parameter, and may then bail at two places.
func bailingAfterAnEffect() *heapWriter {
	w := newHeapWriter()
	w.define([]*core.Type{core.I64, core.I64}, func(args []core.Operand) {
		w.countDown(args[0], func() { w.Give(args[1]) }, func(core.Operand) {
			w.Operate(core.Unit, core.OpForeignEffect, number(heaps.ShowNode), w.Node())
			w.countDown(args[1], func() { w.Bail(1) }, func(rest core.Operand) {
				w.countDown(rest, func() { w.Bail(2) }, w.Give)
			})
		})
	})
	return w
}

func TestABailMovesBeforeAnEffectUnlessNothingWouldReturn(t *testing.T) {
	wantCount(t, bailingAfterAnEffect().provedOnHeap(t), "effects", operates(core.OpForeignEffect), 0)
	wantCount(t, bailingAfterAnEffect().provedOnHeap(t, canon.I64(1)), "effects", operates(core.OpForeignEffect), 1)
}
