package syntax

import (
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A builder writes one Core function, in node order, so that it can note each
// node's span as it goes.
type builder struct {
	*compiler
	function *core.Function
	names    core.FunctionNames
	params   []core.LocalName
	result   typ
	localIDs ids
	// out is the block being written, within depth branches.
	out   *core.Block
	depth int
	// entered lists the names that this function has put in scope.
	entered []string

	// A lifted function has the builder that calls it, and takes the locals that it
	// reads from there as parameters.
	parent   *builder
	captured map[*binding]value
	args     []value
	// lifted counts the functions lifted out of a declared one.
	lifted int
}

// A value is an operand with its type and its place.
type value struct {
	operand core.Operand
	typ     typ
	at      span
}

type binding struct {
	owner *builder
	value
}

// A computation is an rvalue that is not yet bound.
type computation struct {
	core.RValue
	args []value
	typ  typ
	at   span
}

func (c *compiler) newBuilder(id core.FunctionID, n name, result typ) *builder {
	f := &core.Function{ID: id}
	return &builder{compiler: c, function: f, names: core.FunctionNames{ID: id, Name: n.text, Span: n.at}, result: result, out: &f.Body}
}

func (b *builder) finish() {
	b.function.Result, b.names.Result = b.result.Type, b.result.shape
	b.names.Locals = append(b.params, b.names.Locals...)
	b.unit.Program.Functions = append(b.unit.Program.Functions, b.function)
	b.unit.Names.Functions = append(b.unit.Names.Functions, b.names)
}

func (b *builder) addParam(to binder, t typ) value {
	local := core.Local(b.localIDs.take(to))
	b.function.Params = append(b.function.Params, core.Param{Local: local, Type: t.Type})
	b.params = append(b.params, core.LocalName{Local: local, Name: to.text, Span: to.at})
	b.names.Params = append(b.names.Params, t.shape)
	return value{core.Read(local), t, to.at}
}

// newLocal makes a local, and puts it in scope if it has a name.
func (b *builder) newLocal(to binder, t typ) value {
	local := core.Local(b.localIDs.take(to))
	v := value{core.Read(local), t, to.at}
	if to.text != "" && to.text != "_" {
		b.names.Locals = append(b.names.Locals, core.LocalName{Local: local, Name: to.text, Span: to.at})
		b.enterScope(to, v)
	}
	return v
}

func (b *builder) enterScope(to binder, v value) {
	b.scope[to.text], b.entered = append(b.scope[to.text], &binding{b, v}), append(b.entered, to.text)
}

// leaveScope keeps only the first count names that b entered.
func (b *builder) leaveScope(count int) {
	for _, text := range slices.Backward(b.entered[count:]) {
		if b.scope[text] = b.scope[text][:len(b.scope[text])-1]; len(b.scope[text]) == 0 {
			delete(b.scope, text)
		}
	}
	b.entered = b.entered[:count]
}

// read returns the value of a local, which a lifted function has to be passed.
func (b *builder) read(local *binding, n name) value {
	v, ok := local.value, local.owner == b
	if !ok {
		if v, ok = b.captured[local]; !ok {
			b.grow(n.at)
			b.args = append(b.args, b.parent.read(local, n))
			v = b.addParam(binder{name: name{n.text, local.at}}, local.typ)
			b.captured[local] = v
		}
	}
	v.at = n.at
	return v
}

// lift makes a function of a branching expression whose value is used, since Core
// branches only at the end of a function.
func (b *builder) lift(e *expr, want typ) computation {
	root := b
	for root.parent != nil {
		root = root.parent
	}
	root.lifted++
	id := core.FunctionID(b.functionIDs.take(binder{name: e.name}))
	inner := b.newBuilder(id, name{fmt.Sprintf("%s_branch%d", root.names.Name, root.lifted), e.at}, want)
	inner.parent, inner.captured = b, map[*binding]value{}
	inner.tail(e)
	inner.finish()
	return computation{core.RValue{Kind: core.Call, Callee: id}, inner.args, inner.result, e.at}
}

// grow counts one more part of the program. An arm with several patterns is written
// once for each, so a short text can make a long program.
func (b *builder) grow(at span) {
	if b.terms++; b.terms > 3*core.MaxTerms {
		fail(at, diag.New(core.StructuralLimit, "the program has more than %d nodes", 3*core.MaxTerms).
			Try("an arm is copied for each case that it covers: move its body into a function"))
	}
}

// nodes notes the spans of the next nodes, and returns the operands among them.
func (b *builder) nodes(args []value, spans ...span) []core.Operand {
	operands := make([]core.Operand, len(args))
	for i, arg := range args {
		operands[i], spans = arg.operand, append(spans, arg.at)
	}
	for _, at := range spans {
		b.grow(at)
	}
	b.names.Nodes = append(b.names.Nodes, spans...)
	return operands
}

// bind writes a Let.
func (b *builder) bind(to binder, c computation) value {
	c.Args = b.nodes(c.args, c.at, c.at)
	v := b.newLocal(to, c.typ)
	b.out.Lets = append(b.out.Lets, core.Let{Local: v.operand.Local(), Type: c.typ.Type, Value: c.RValue})
	return v
}

// exit ends the current block.
func (b *builder) exit(e core.Exit, at span, args ...value) {
	e.Args = b.nodes(args, at)
	b.out.Exit = e
}

// branch ends the current block with an If or a Case, and has arm write each arm.
func (b *builder) branch(kind core.ExitKind, at span, on value, count int, arm func(i int, a *core.Arm)) {
	if b.depth++; b.depth > core.MaxDepth {
		fail(at, diag.New(core.StructuralLimit, "branches nest more than %d deep here", core.MaxDepth).Try("move the inner ones into a function of their own"))
	}
	arms := make([]core.Arm, count)
	b.exit(core.Exit{Kind: kind, Arms: arms}, at, on)
	for i := range arms {
		entered := len(b.entered)
		b.out = &arms[i].Body
		arm(i, &arms[i])
		b.leaveScope(entered)
	}
	b.depth--
}
