package r1_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// define adds a function that gives a number. Functions are numbered in order, from the entry.
func (w *heapWriter) define(params []*core.Type, body func(args []core.Operand)) {
	f := &core.Function{ID: core.FunctionID(len(w.program.Functions)), Result: core.I64}
	w.program.Functions = append(w.program.Functions, f)
	w.function, w.block, w.locals, w.scope = f, &f.Body, 0, nil
	var args []core.Operand
	for _, t := range params {
		param := w.bind(t)
		f.Params, args = append(f.Params, param), append(args, core.Read(param.Local))
	}
	body(args)
}

func (w *heapWriter) call(callee core.FunctionID, args ...core.Operand) core.Operand {
	return w.let(core.I64, core.RValue{Kind: core.Call, Callee: callee, Args: args})
}

func (w *heapWriter) jump(callee core.FunctionID, args ...core.Operand) {
	w.block.Exit = core.Exit{Kind: core.TailCall, Callee: callee, Args: args}
}

func (w *heapWriter) give(result core.Operand) {
	w.block.Exit = core.Exit{Kind: core.Return, Args: []core.Operand{result}}
}

// The positions of a node's number and of its next node, among the cellTypes.
const numberCell, nextCell = 0, 1

func (w *heapWriter) node() core.Operand {
	return w.operate(nodeType, core.OpNew, number(newNode), number(1))
}

func (w *heapWriter) cell(node core.Operand, i int) core.Operand {
	return w.operate(pointerToCell(i), core.OpField, number(fieldOfNode+i), node, number(0))
}

func (w *heapWriter) load(node core.Operand, i int) core.Operand {
	return w.operate(cellTypes[i], core.OpLoad, number(loadCell+i), w.cell(node, i))
}

func (w *heapWriter) store(node core.Operand, i int, v core.Operand) {
	w.operate(core.Unit, core.OpStore, number(storeCell+i), w.cell(node, i), v)
}

// countDown writes `if n < 1 { done() } else { more(n - 1) }`.
func (w *heapWriter) countDown(n core.Operand, done func(), more func(rest core.Operand)) {
	w.branch(w.apply(core.I64CmpLt, n, number(1)), done, func() { more(w.apply(core.I64SubWrapping, n, number(1))) })
}

// provedOnHeap specializes and proves what has been written.
func (w *heapWriter) provedOnHeap(t *testing.T, static ...canon.Value) inproc.Job {
	t.Helper()
	core.Infer(w.program)
	j := heapJob(w.program, static...)
	if err := j.Run("r1.specialize", "equiv.check"); err != nil {
		t.Fatal(err)
	}
	return j
}

func newHeapWriter() *heapWriter { return &heapWriter{program: &core.Program{}} }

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
	numberAndNode = []*core.Type{core.I64, nodeType}
)

func TestAnObjectIsBuiltOnlyOnThePathWhereItEscapes(t *testing.T) {
	w := newHeapWriter()
	w.define(oneNumber, func(args []core.Operand) { w.jump(1, args[0], w.node()) })
	w.define(numberAndNode, func(args []core.Operand) {
		n, sum := args[0], args[1]
		w.countDown(n, func() {
			w.branch(w.apply(core.I64CmpLt, n, number(0)), func() {
				w.operate(core.Unit, core.OpForeignEffect, number(effectOnNode), sum)
				w.give(number(0))
			}, func() { w.give(w.load(sum, numberCell)) })
		}, func(rest core.Operand) {
			w.store(sum, numberCell, w.apply(core.I64AddWrapping, w.load(sum, numberCell), n))
			w.jump(1, rest, sum)
		})
	})
	j := w.provedOnHeap(t)
	wantCount(t, j, "allocations", operates(core.OpNew), 1)
	wantCount(t, j, "stores", operates(core.OpStore), 1)
	wantCount(t, j, "loads", operates(core.OpLoad), 0)
}

func TestAListThatGrowsWithTheInputBecomesReal(t *testing.T) {
	w := newHeapWriter()
	w.define(oneNumber, func(args []core.Operand) { w.jump(1, args[0], w.operate(nodeType, core.OpZero, number(0))) })
	w.define(numberAndNode, func(args []core.Operand) {
		n, top := args[0], args[1]
		w.countDown(n, func() { w.give(w.load(top, numberCell)) }, func(rest core.Operand) {
			pushed := w.node()
			w.store(pushed, numberCell, n)
			w.store(pushed, nextCell, top)
			w.jump(1, rest, pushed)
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
		sum := w.node()
		w.call(1, args[0], args[1], sum)
		w.give(w.load(sum, numberCell))
	})
	w.define([]*core.Type{core.I64, core.I64, nodeType}, func(args []core.Operand) {
		depth, x, sum := args[0], args[1], args[2]
		w.branch(w.apply(core.I64CmpLt, x, depth), func() { w.give(x) }, func() {
			w.countDown(depth, func() { w.give(x) }, func(rest core.Operand) {
				below := w.call(1, rest, x, sum)
				w.store(sum, numberCell, w.apply(core.I64AddWrapping, w.load(sum, numberCell), below))
				w.give(x)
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
		w.give(w.apply(core.I64AddWrapping, w.call(1, args[0], args[1], number(64)), args[1]))
	})
	w.define([]*core.Type{core.I64, core.I64, core.I64}, func(args []core.Operand) {
		advice := core.Literal(core.BoolValue(false))
		w.branch(w.operate(core.Bool, core.OpKeep, number(0), advice, args[0], args[1], args[2]), func() {
			w.give(w.operate(core.I64, core.OpForeignEffect, number(effectOnNode), args[0], args[1], args[2]))
		}, func() {
			w.give(w.apply(core.I64And, w.apply(core.I64And, args[0], args[2]), args[1]))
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
