package r1_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// The generated programs work on nodes, each with a number, a next node, a box and an array of numbers.
var (
	nodeType, boxType, arrayType = core.ForeignOf(0), core.ForeignOf(1), core.ForeignOf(2)
	// cellTypes has the types that a node has a field of.
	cellTypes = []*core.Type{core.I64, nodeType, boxType}
	// Every function but the entry takes these.
	heapParams = []*core.Type{core.I64, core.I64, nodeType, nodeType, boxType}
)

func pointerToCell(i int) *core.Type { return core.ForeignOf(3 + uint32(i)) }

// The glue. Each of the last four is the first of a run, with one for each of the cellTypes.
const (
	newNode = iota
	arrayField
	arrayElement
	sameNode
	requirement
	effectOnNode
	measureBox
	fieldOfNode = 10
	loadCell    = 20
	storeCell   = 30
	boxOf       = 40
)

// A heapWriter writes a random program of profile X3. Its results depend on the answers to its questions, so
// the proof fails wherever R1 answers otherwise than the checker does.
type heapWriter struct {
	*rand.Rand
	program  *core.Program
	function *core.Function
	locals   core.Local
	block    *core.Block
	scope    []core.Param
}

func number(n int) core.Operand { return core.Literal(core.I64Value(int64(n))) }

func (w *heapWriter) bind(t *core.Type) core.Param {
	w.locals++
	w.scope = append(w.scope, core.Param{Local: w.locals - 1, Type: t})
	return w.scope[len(w.scope)-1]
}

func (w *heapWriter) let(t *core.Type, r core.RValue) core.Operand {
	local := w.bind(t).Local
	w.block.Lets = append(w.block.Lets, core.Let{Local: local, Type: t, Value: r})
	return core.Read(local)
}

func (w *heapWriter) operate(t *core.Type, op *core.Operation, args ...core.Operand) core.Operand {
	return w.let(t, core.RValue{Kind: core.Operate, Operation: op, Args: args})
}

func (w *heapWriter) apply(p core.Primitive, args ...core.Operand) core.Operand {
	return w.let(p.Result(), core.RValue{Kind: core.Apply, Primitive: p, Args: args})
}

// some returns a value of a type: most often one that is in scope, and else a new one.
func (w *heapWriter) some(t *core.Type) core.Operand {
	candidates := slices.DeleteFunc(slices.Clone(w.scope), func(p core.Param) bool { return p.Type != t })
	switch {
	case len(candidates) > 0 && w.IntN(5) > 0:
		return core.Read(candidates[w.IntN(len(candidates))].Local)
	case t == core.I64:
		return number(w.IntN(4))
	case w.IntN(6) == 0:
		return w.operate(t, core.OpZero, number(0))
	case t == nodeType:
		return w.operate(t, core.OpNew, number(newNode), number(1))
	}
	i := w.IntN(len(cellTypes))
	site := number([]int{-1, -1, -1, -1, -2, 1}[w.IntN(6)])
	return w.operate(t, core.OpWrap, number(boxOf+i), site, w.some(cellTypes[i]))
}

// pointer returns a pointer to a cell of one of the cellTypes.
func (w *heapWriter) pointer(i int) core.Operand {
	if cellTypes[i] == core.I64 && w.IntN(3) == 0 {
		array := w.operate(arrayType, core.OpField, number(arrayField), w.some(nodeType), number(3))
		return w.operate(pointerToCell(i), core.OpElement, number(arrayElement), array, w.some(core.I64))
	}
	return w.operate(pointerToCell(i), core.OpField, number(fieldOfNode+i), w.some(nodeType), number(0))
}

func (w *heapWriter) arguments() (args []core.Operand) {
	for _, t := range heapParams {
		args = append(args, w.some(t))
	}
	return args
}

// later returns a function that comes after the current one, or nil.
func (w *heapWriter) later() *core.Function {
	rest := w.program.Functions[w.function.ID+1:]
	if len(rest) == 0 {
		return nil
	}
	return rest[w.IntN(len(rest))]
}

func (w *heapWriter) statement() {
	switch i := w.IntN(len(cellTypes)); w.IntN(14) {
	case 0, 1, 2, 3:
		w.operate(core.Unit, core.OpStore, number(storeCell+i), w.pointer(i), w.some(cellTypes[i]))
	case 4, 5, 6:
		w.operate(cellTypes[i], core.OpLoad, number(loadCell+i), w.pointer(i))
	case 7:
		w.apply(core.I64And, w.apply(core.I64AddWrapping, w.some(core.I64), w.some(core.I64)), number(3))
	case 8:
		w.operate(core.I64, core.OpKind, w.some(cellTypes[1+i%2]))
	case 9:
		w.operate(core.I64, core.OpForeign, number(measureBox), w.some(boxType))
	case 10:
		if i == 0 {
			w.operate(core.Unit, core.OpForeignEffect, number(effectOnNode), w.some(nodeType))
		} else {
			isSmall := w.apply(core.I64CmpLt, w.some(core.I64), number(3))
			w.operate(core.Unit, core.OpRequire, number(requirement), isSmall)
		}
	default:
		if callee := w.later(); callee != nil {
			w.let(callee.Result, core.RValue{Kind: core.Call, Callee: callee.ID, Args: w.arguments()})
		}
	}
}

func (w *heapWriter) condition() core.Operand {
	switch w.IntN(9) {
	case 0:
		return w.operate(core.Bool, core.OpSame, number(sameNode), w.some(nodeType), w.some(nodeType))
	case 1:
		return w.operate(core.Bool, core.OpHolds, w.pointer(0), w.some(core.I64))
	case 2:
		return w.operate(core.Bool, core.OpKnown, w.some(core.I64))
	case 3:
		advice := core.Literal(core.BoolValue(false))
		return w.operate(core.Bool, core.OpKeep, number(int(w.function.ID)), advice, w.some(nodeType), w.some(boxType))
	}
	return w.apply(core.I64CmpLt, w.some(core.I64), w.some(core.I64))
}

func (w *heapWriter) branch(on core.Operand, arms ...func()) {
	exit, scope := &w.block.Exit, w.scope
	*exit = core.Exit{Kind: core.If, Args: []core.Operand{on}, Arms: make([]core.Arm, len(arms))}
	for i, write := range arms {
		w.block, w.scope = &exit.Arms[i].Body, slices.Clone(scope)
		write()
	}
}

func (w *heapWriter) body(depth int) {
	for range w.IntN(6) {
		w.statement()
	}
	deeper := func() { w.body(depth + 1) }
	switch choice := w.IntN(8); {
	case depth < 3 && choice < 3:
		w.branch(w.condition(), deeper, deeper)
	case depth < 3 && choice == 3:
		box, i := w.some(boxType), w.IntN(len(cellTypes))
		w.branch(w.apply(core.I64CmpEq, w.operate(core.I64, core.OpKind, box), number(boxOf+i)), func() {
			parts := w.operate(core.TupleOf(core.I64, cellTypes[i]), core.OpUnwrap, number(boxOf+i), box)
			w.let(cellTypes[i], core.RValue{Kind: core.Project, Index: 1, Args: []core.Operand{parts}})
			deeper()
		}, deeper)
	case depth < 3 && choice < 6: // a loop or a recursion, which only the host can end
		again := w.operate(core.I64, core.OpForeign, number(measureBox), w.operate(boxType, core.OpZero, number(0)))
		callee := w.program.Functions[1+w.IntN(len(w.program.Functions)-1)]
		w.branch(w.apply(core.I64CmpLt, again, w.some(core.I64)), func() { w.endWithCall(callee) }, deeper)
	case w.IntN(20) == 0:
		w.block.Exit = core.Exit{Kind: core.Raise, Fault: core.Bail, Args: []core.Operand{number(1)}}
	default:
		w.block.Exit = core.Exit{Kind: core.Return, Args: []core.Operand{w.some(w.function.Result)}}
	}
}

func (w *heapWriter) endWithCall(callee *core.Function) {
	args := w.arguments()
	if callee.Result == w.function.Result {
		w.block.Exit = core.Exit{Kind: core.TailCall, Callee: callee.ID, Args: args}
		return
	}
	w.let(callee.Result, core.RValue{Kind: core.Call, Callee: callee.ID, Args: args})
	w.body(3)
}

func heapProgram(seed uint64) *core.Program {
	w := &heapWriter{Rand: rand.New(rand.NewPCG(seed, 3)), program: &core.Program{}}
	for id := range 2 + w.IntN(3) {
		result := []*core.Type{core.I64, core.I64, core.I64, nodeType, boxType}[w.IntN(5)]
		w.program.Functions = append(w.program.Functions, &core.Function{ID: core.FunctionID(id), Result: result})
	}
	for _, f := range w.program.Functions {
		w.function, w.block, w.locals, w.scope = f, &f.Body, 0, nil
		params := heapParams
		if f.ID == 0 {
			params = params[:1+w.IntN(3)]
		}
		for _, t := range params {
			f.Params = append(f.Params, w.bind(t))
		}
		if f.ID == 0 { // so that each wrap has its glue
			for i, t := range cellTypes {
				w.operate(boxType, core.OpWrap, number(boxOf+i), number(-1), w.some(t))
			}
		}
		w.body(0)
	}
	core.Infer(w.program)
	return w.program
}

func heapJob(source *core.Program, static ...canon.Value) inproc.Job {
	return inproc.NewJob(canon.EncodeProgram(source), inproc.Declare(source, static...), canon.MaxB0Budget())
}

func TestGeneratedHeapProgramsAreProved(t *testing.T) {
	handsOver, keeps := 0, 0
	for seed := range uint64(400) {
		// With so few steps, the largest programs try each remedy for a budget that is used up.
		j := withDeclaration(t, heapJob(heapProgram(seed)), func(d *canon.Declaration) { d.R0.Steps = 60_000 })
		if err := j.Run("r1.specialize", "equiv.check"); err != nil {
			t.Errorf("seed %d: %v", seed, err)
			continue
		}
		witness := testenv.Must(canon.DecodeWitness(j["witness"]))(t)
		if slices.ContainsFunc(witness.Claims, func(c canon.Claim) bool { return len(c.Objects) > 0 }) {
			handsOver++
		}
		if len(witness.Kept) > 0 {
			keeps++
		}
	}
	if handsOver < 50 || keeps < 10 {
		t.Errorf("only %d residuals hand an object over, and %d keep a call", handsOver, keeps)
	}
}
