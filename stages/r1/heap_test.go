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

func (w *heapWriter) call(callee core.FunctionID, args ...core.Operand) core.Operand {
	return w.Call(core.I64, callee, args...)
}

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
		w.call(1, args[0], args[1], sum)
		w.Give(w.Load(sum, heaps.NumberCell))
	})
	w.define([]*core.Type{core.I64, core.I64, heaps.NodeType}, func(args []core.Operand) {
		depth, x, sum := args[0], args[1], args[2]
		w.Branch(w.Apply(core.I64CmpLt, x, depth), func() { w.Give(x) }, func() {
			w.countDown(depth, func() { w.Give(x) }, func(rest core.Operand) {
				below := w.call(1, rest, x, sum)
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
		w.Give(w.Apply(core.I64AddWrapping, w.call(1, args[0], args[1], number(64)), args[1]))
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
