// Package heaps writes programs of profile X3 for tests, runs them on real memory, and forges residuals and
// witnesses of them. All the programs share one glue. They work on nodes, each with a number, a next node, a
// box and a row of numbers.
package heaps

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// The types of references. A view is the row of a node, as an array.
var (
	NodeType          = core.ForeignOf(0)
	boxType           = core.ForeignOf(1)
	rowType, viewType = core.ForeignOf(2), core.ArrayOf(core.I64, 0)
)

// The fields of a node that are cells.
const (
	NumberCell = iota
	NextCell
	boxCell
)

var cellTypes = []*core.Type{NumberCell: core.I64, NextCell: NodeType, boxCell: boxType}

func pointerTo(cell int) *core.Type { return core.ForeignOf(3 + uint32(cell)) }

const rowLength = 3

// The glue. Each from fieldOfNode on is the first of a run, with one for each of the cellTypes.
const (
	newNode = iota
	rowField
	rowElement
	// findElement is rowElement as a step.
	findElement
	sameNode
	samePointer
	requirement
	// ShowNode, showBox and showPointer are effects that look at all they can reach, and go on changing it.
	ShowNode
	showBox
	showPointer
	// linkNodes is an effect that makes its second node the next of its first.
	linkNodes
	measureBox
	// goesOn is an effect that gives a Bool, which is false from some time on.
	goesOn

	fieldOfNode = 20
	loadCell    = 30
	storeCell   = 40
	boxOf       = 50
	// unbox is a step that gives what is in a box, or zero if that is of another type.
	unbox = 60
)

// A Writer writes a program, Let by Let. Its zero is ready for use.
type Writer struct {
	functions []*core.Function
	locals    core.Local
	block     *core.Block
	scope     []core.Param
}

// Number returns a literal.
func Number(n int) core.Operand { return core.Literal(core.I64Value(int64(n))) }

// Program returns what has been written.
func (w *Writer) Program() *core.Program {
	p := &core.Program{Functions: w.functions}
	core.Infer(p)
	return p
}

// Define adds a function. They are numbered in order, from the entry.
func (w *Writer) Define(params []*core.Type, result *core.Type, body func(args []core.Operand)) {
	f := &core.Function{ID: core.FunctionID(len(w.functions)), Result: result}
	w.functions, w.block, w.locals, w.scope = append(w.functions, f), &f.Body, 0, nil
	var args []core.Operand
	for _, t := range params {
		param := w.bind(t)
		f.Params, args = append(f.Params, param), append(args, core.Read(param.Local))
	}
	body(args)
}

func (w *Writer) bind(t *core.Type) core.Param {
	w.locals++
	w.scope = append(w.scope, core.Param{Local: w.locals - 1, Type: t})
	return w.scope[len(w.scope)-1]
}

func (w *Writer) let(t *core.Type, r core.RValue) core.Operand {
	local := w.bind(t).Local
	w.block.Lets = append(w.block.Lets, core.Let{Local: local, Type: t, Value: r})
	return core.Read(local)
}

// Operate writes an operation that gives a t.
func (w *Writer) Operate(t *core.Type, op *core.Operation, args ...core.Operand) core.Operand {
	return w.let(t, core.RValue{Kind: core.Operate, Operation: op, Args: args})
}

// Apply writes a primitive.
func (w *Writer) Apply(p core.Primitive, args ...core.Operand) core.Operand {
	return w.let(p.Result(), core.RValue{Kind: core.Apply, Primitive: p, Args: args})
}

// Call writes a call that gives a t.
func (w *Writer) Call(t *core.Type, callee core.FunctionID, args ...core.Operand) core.Operand {
	return w.let(t, core.RValue{Kind: core.Call, Callee: callee, Args: args})
}

// Node allocates a node.
func (w *Writer) Node() core.Operand {
	return w.Operate(NodeType, core.OpNew, Number(newNode), Number(1))
}

func (w *Writer) field(node core.Operand, cell int) core.Operand {
	return w.Operate(pointerTo(cell), core.OpField, Number(fieldOfNode+cell), node, Number(0))
}

// Load reads a cell of a node.
func (w *Writer) Load(node core.Operand, cell int) core.Operand {
	return w.Operate(cellTypes[cell], core.OpLoad, Number(loadCell+cell), w.field(node, cell))
}

// Store sets a cell of a node.
func (w *Writer) Store(node core.Operand, cell int, to core.Operand) {
	w.Operate(core.Unit, core.OpStore, Number(storeCell+cell), w.field(node, cell), to)
}

// Give ends the block with a result.
func (w *Writer) Give(result core.Operand) {
	w.block.Exit = core.Exit{Kind: core.Return, Args: []core.Operand{result}}
}

// Bail ends the block by raising Bail.
func (w *Writer) Bail(place int) {
	w.block.Exit = core.Exit{Kind: core.Raise, Fault: core.Bail, Args: []core.Operand{Number(place)}}
}

// Jump ends the block with a tail call.
func (w *Writer) Jump(callee core.FunctionID, args ...core.Operand) {
	w.block.Exit = core.Exit{Kind: core.TailCall, Callee: callee, Args: args}
}

// Branch ends the block with an If.
func (w *Writer) Branch(on core.Operand, then, otherwise func()) {
	exit, scope := &w.block.Exit, w.scope
	*exit = core.Exit{Kind: core.If, Args: []core.Operand{on}, Arms: make([]core.Arm, 2)}
	for i, write := range []func(){then, otherwise} {
		w.block, w.scope = &exit.Arms[i].Body, slices.Clone(scope)
		write()
	}
}
