package heaps

import (
	"math/rand/v2"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

var (
	// entryParams are those of an entry. It takes at least the first.
	entryParams = []*core.Type{core.I64, NodeType, viewType, NodeType}
	// otherParams are those of any other function.
	otherParams = []*core.Type{core.I64, core.I64, NodeType, NodeType, boxType, pointerTo(NumberCell), viewType}
)

// Faithful returns a random program that does the same however its questions are answered, as a source must.
// It ends on any input.
func Faithful(seed uint64) *core.Program { return generate(seed, true) }

// Fickle returns a random program whose results depend on the answers to its questions. So the proof of its
// residual fails if a specializer answers one otherwise than the checker does.
func Fickle(seed uint64) *core.Program { return generate(seed, false) }

type generator struct {
	Writer
	*rand.Rand
	state      *rand.PCG
	isFaithful bool
	// results has the result of each function.
	results []*core.Type
}

func generate(seed uint64, isFaithful bool) *core.Program {
	state := rand.NewPCG(seed, 3)
	g := &generator{Rand: rand.New(state), state: state, isFaithful: isFaithful}
	for range 2 + g.IntN(3) {
		g.results = append(g.results, []*core.Type{core.I64, core.I64, NodeType, boxType}[g.IntN(4)])
	}
	g.Define(entryParams[:1+g.IntN(len(entryParams))], g.results[0], func([]core.Operand) {
		for cell, t := range cellTypes { // so that each wrap has its glue
			g.Operate(boxType, core.OpWrap, Number(boxOf+cell), Number(-1), g.some(t))
		}
		g.body(0)
	})
	for _, result := range g.results[1:] {
		g.Define(otherParams, result, func([]core.Operand) { g.body(0) })
	}
	return g.Program()
}

func (g *generator) current() int { return len(g.functions) - 1 }

// some returns a value of a type: most often one that is in scope, and else a new one.
func (g *generator) some(t *core.Type) core.Operand {
	candidates := slices.DeleteFunc(slices.Clone(g.scope), func(p core.Param) bool { return !p.Type.Equal(t) })
	switch {
	case len(candidates) > 0 && (t == viewType || g.IntN(5) > 0):
		return core.Read(candidates[max(g.IntN(len(candidates)), g.IntN(len(candidates)))].Local)
	case t == core.I64:
		return Number(g.IntN(4))
	case t == viewType:
		return g.let(t, core.RValue{Kind: core.Constant, Array: constantView})
	case t.Equal(pointerTo(NumberCell)):
		return g.pointer(NumberCell)
	case g.IntN(8) == 0:
		return g.Operate(t, core.OpZero, Number(0))
	case t == NodeType:
		return g.Node()
	}
	cell, site := g.IntN(len(cellTypes)), Number([]int{-1, -1, -1, -1, -1, -1, -2, 1}[g.IntN(8)])
	return g.Operate(t, core.OpWrap, Number(boxOf+cell), site, g.some(cellTypes[cell]))
}

var constantView = &core.Array{Element: core.KindI64, I64: []int64{1, 2, 3}}

func (g *generator) row() core.Operand {
	return g.Operate(rowType, core.OpField, Number(rowField), g.some(NodeType), Number(rowLength))
}

// pointer makes a pointer to a cell of one of the cellTypes.
func (g *generator) pointer(cell int) core.Operand {
	if cell == NumberCell && g.IntN(3) == 0 {
		return g.Operate(pointerTo(cell), core.OpElement, Number(rowElement), g.row(), g.some(core.I64))
	}
	return g.field(g.some(NodeType), cell)
}

func (g *generator) somePointer(cell int) core.Operand {
	if cell == NumberCell && g.IntN(2) == 0 {
		return g.some(pointerTo(cell))
	}
	return g.pointer(cell)
}

func (g *generator) arguments() (args []core.Operand) {
	for _, t := range otherParams {
		args = append(args, g.some(t))
	}
	return args
}

func (g *generator) statement() {
	switch cell := g.IntN(4) % len(cellTypes); g.IntN(16) {
	case 0, 1, 2, 3, 4:
		g.Operate(core.Unit, core.OpStore, Number(storeCell+cell), g.somePointer(cell), g.some(cellTypes[cell]))
	case 5, 6, 7:
		g.Operate(cellTypes[cell], core.OpLoad, Number(loadCell+cell), g.somePointer(cell))
	case 8:
		g.Apply(core.I64And, g.Apply(core.I64AddWrapping, g.some(core.I64), g.some(core.I64)), Number(3))
	case 9:
		g.Apply(core.ArrayGetI64, g.some(viewType), Number(0))
	case 10:
		g.Operate(core.I64, core.OpForeign, Number(measureBox), g.some(boxType))
	case 11, 12:
		g.event()
	default:
		if later := len(g.results) - 1 - g.current(); later > 0 {
			callee := g.current() + 1 + g.IntN(later)
			g.Call(g.results[callee], core.FunctionID(callee), g.arguments()...)
		}
	}
}

func (g *generator) event() {
	switch g.IntN(6) {
	case 0:
		g.Operate(core.Unit, core.OpRequire, Number(requirement), g.Apply(core.I64CmpLt, g.some(core.I64), Number(3)))
	case 1:
		g.Operate(core.Unit, core.OpForeignEffect, Number(showBox), g.some(boxType), g.some(core.I64))
	case 2:
		g.Operate(core.Unit, core.OpForeignEffect, Number(showPointer), g.somePointer(NumberCell), g.some(core.I64))
	default:
		g.Operate(core.Unit, core.OpForeignEffect, Number(ShowNode), g.some(NodeType), g.some(core.I64))
	}
}

func (g *generator) condition() core.Operand {
	switch g.IntN(5) {
	case 0:
		return g.Operate(core.Bool, core.OpSame, Number(sameNode), g.some(NodeType), g.some(NodeType))
	case 1:
		return g.Operate(core.Bool, core.OpSame, Number(samePointer), g.somePointer(NumberCell), g.pointer(NumberCell))
	}
	return g.Apply(core.I64CmpLt, g.some(core.I64), g.some(core.I64))
}

// question asks one, and returns the answer with the two ways of doing one thing. Each way ends with one
// Let of the same type and value.
func (g *generator) question() (answer core.Operand, ifSo, ifNot func()) {
	switch g.IntN(4) {
	case 0:
		row, index := g.row(), g.some(core.I64)
		by := func(op *core.Operation, glue int) func() {
			return func() { g.Operate(pointerTo(NumberCell), op, Number(glue), row, index) }
		}
		answer = g.Operate(core.Bool, core.OpHolds, row, index)
		return answer, by(core.OpElement, rowElement), by(core.OpForeignStep, findElement)
	case 1:
		n := g.some(core.I64)
		ifSo = func() { g.Apply(core.I64Or, n, n) }
		return g.Operate(core.Bool, core.OpKnown, n), ifSo, func() { g.Apply(core.I64And, n, n) }
	case 2:
		from, to, advice := g.some(NodeType), g.some(NodeType), core.Literal(core.BoolValue(false))
		ifSo = func() { g.Operate(core.Unit, core.OpForeignEffect, Number(linkNodes), from, to) }
		answer = g.Operate(core.Bool, core.OpKeep, Number(g.current()), advice, from, to)
		return answer, ifSo, func() { g.Store(from, NextCell, to) }
	}
	box, cell := g.some(boxType), g.IntN(len(cellTypes))
	ifSo = func() {
		parts := g.Operate(core.TupleOf(core.I64, cellTypes[cell]), core.OpUnwrap, Number(boxOf+cell), box)
		g.let(cellTypes[cell], core.RValue{Kind: core.Project, Index: 1, Args: []core.Operand{parts}})
	}
	answer = g.Apply(core.I64CmpEq, g.Operate(core.I64, core.OpKind, box), Number(boxOf+cell))
	if g.isFaithful {
		g.scope = g.scope[:len(g.scope)-2] // so that nothing else reads the kind
	}
	return answer, ifSo, func() { g.Operate(cellTypes[cell], core.OpForeignStep, Number(unbox+cell), box) }
}

// eitherWay branches on a question. In a faithful program, both arms then go on with the same random choices.
func (g *generator) eitherWay(rest func()) {
	answer, ifSo, ifNot := g.question()
	inScope, state := len(g.scope), *g.state
	arm := func(way func()) func() {
		return func() {
			way()
			g.scope = append(g.scope[:inScope], g.scope[len(g.scope)-1])
			if g.isFaithful {
				*g.state = state
			}
			rest()
		}
	}
	g.Branch(answer, arm(ifSo), arm(ifNot))
}

const deepest = 3

func (g *generator) body(depth int) {
	for range g.IntN(7) {
		g.statement()
	}
	deeper, result := func() { g.body(depth + 1) }, g.results[g.current()]
	switch choice := g.IntN(8); {
	case depth < deepest && choice < 2:
		g.Branch(g.condition(), deeper, deeper)
	case depth < deepest && choice < 4:
		g.eitherWay(deeper)
	case depth < deepest && choice < 6: // a loop or a recursion, which only the host can end
		callee := 1 + g.IntN(len(g.results)-1)
		g.Branch(g.Operate(core.Bool, core.OpForeignEffect, Number(goesOn)), func() { g.endWithCall(callee) }, deeper)
	case g.IntN(30) == 0:
		g.block.Exit = core.Exit{Kind: core.Raise, Fault: core.Bail, Args: []core.Operand{Number(1)}}
	default:
		if g.isFaithful && g.current() > 0 && g.IntN(2) == 0 {
			g.showParameters()
		}
		g.Give(g.some(result))
	}
}

// showParameters lets the host see what a call has handed over.
func (g *generator) showParameters() {
	for _, param := range g.functions[g.current()].Params {
		if param.Type == NodeType {
			g.Operate(core.Unit, core.OpForeignEffect, Number(ShowNode), core.Read(param.Local), Number(0))
		}
	}
}

func (g *generator) endWithCall(callee int) {
	if g.results[callee] == g.results[g.current()] && g.IntN(3) > 0 {
		g.Jump(core.FunctionID(callee), g.arguments()...)
		return
	}
	g.Call(g.results[callee], core.FunctionID(callee), g.arguments()...)
	g.body(deepest)
}
