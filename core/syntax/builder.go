package syntax

import (
	"fmt"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A builder writes one Core function, in node order, so that it can note each node's span as it goes.
type builder struct {
	*compiler
	*draft
	paramNames []core.LocalName
	result     *result
	localIDs   ids
	// out is the block being written, within depth branches.
	out   *core.Block
	depth int
	// entered lists the names that this function has put in scope.
	entered []string

	// A lifted function has the builder that calls it. It takes the locals that it reads from there as parameters,
	// for which the call passes args.
	parent   *builder
	captured map[*binding]value
	args     []value
	// declared is the builder of the function in the text, and branches counts the functions lifted out of that.
	declared *builder
	branches int
}

// A result is what a function gives. The functions that continue it share it.
type result struct {
	typ
	// isInferred says that the arms decide the type.
	isInferred bool
	givenBy    []*builder
}

// A value is an operand with its type and its place.
type value struct {
	operand core.Operand
	typ     typ
	at      span
}

// A computation is an rvalue that is not yet bound.
type computation struct {
	core.RValue
	args []value
	typ  typ
	at   span
}

func using(v value) computation { return computation{args: []value{v}, typ: v.typ, at: v.at} }

// mistaken stands for an expression whose mistake has been reported.
func mistaken(at span) computation { return using(value{at: at}) }

func integer(n int64, at span) value { return value{core.Literal(core.I64Value(n)), i64Type, at} }

func applying(p core.Primitive, at span, args ...value) computation {
	return computation{core.RValue{Kind: core.Apply, Primitive: p}, args, typ{Type: p.Result()}, at}
}

func projecting(whole value, field int, at span) computation {
	r := core.RValue{Kind: core.Project, Index: uint32(field)}
	return computation{r, []value{whole}, whole.typ.field(field), at}
}

func (c *compiler) newBuilder(id core.FunctionID, n name, gives *result) *builder {
	d := &draft{function: &core.Function{ID: id}, names: core.FunctionNames{ID: id, Name: n.text, Span: n.at}}
	c.drafts = append(c.drafts, d)
	b := &builder{compiler: c, draft: d, result: gives, out: &d.function.Body}
	b.declared = b
	gives.givenBy = append(gives.givenBy, b)
	return b
}

// finish completes b's function, and those that continue it.
func (b *builder) finish() {
	for _, part := range b.result.givenBy {
		part.function.Result, part.names.Result = b.result.Type, b.result.shape
		part.names.Locals = append(part.paramNames, part.names.Locals...)
	}
}

// startLifted starts a function that b will call, and that can read b's locals.
func (b *builder) startLifted(at span, gives *result) *builder {
	b.declared.branches++
	n := name{fmt.Sprintf("%s_branch%d", b.declared.names.Name, b.declared.branches), at}
	inner := b.newBuilder(core.FunctionID(b.takeID(&b.functionIDs, binder{name: n})), n, gives)
	inner.isLifted = true
	inner.parent, inner.declared, inner.captured = b, b.declared, map[*binding]value{}
	return inner
}

// lift makes a function of something that branches and whose value is used, since Core branches only at the end of a
// function. It returns the call.
func (b *builder) lift(at span, want typ, write func(inner *builder)) computation {
	mistakes := b.mistakes
	inner := b.startLifted(at, &result{typ: want, isInferred: !want.isKnown()})
	write(inner)
	if !inner.result.isKnown() && b.mistakes == mistakes { // every arm raises a fault
		inner.result.Type = core.Unit
	}
	inner.finish()
	return computation{core.RValue{Kind: core.Call, Callee: inner.function.ID}, inner.args, inner.result.typ, at}
}

// isFull reports whether Core allows no further branch within the current block.
func (b *builder) isFull() bool { return b.depth == core.MaxDepth }

// startContinuation starts a function that does the rest of a full block. A tail call leads to it, so it costs no
// stack. Nothing more may be written to b before the new builder's endContinuation.
func (b *builder) startContinuation(at span) *builder { return b.startLifted(at, b.result) }

func (b *builder) endContinuation() {
	b.parent.exit(core.Exit{Kind: core.TailCall, Callee: b.function.ID}, b.names.Span, b.args...)
}

// withRoom has write branch on a value, in a continuation if b is full.
func (b *builder) withRoom(at span, on value, write func(b *builder, on value)) {
	if !b.isFull() {
		write(b, on)
		return
	}
	inner := b.startContinuation(at)
	write(inner, inner.pass(on))
	inner.endContinuation()
}

// takeLocal makes a local with no name.
func (b *builder) takeLocal(to binder, t typ) value {
	b.usesBuffers = b.usesBuffers || t.holdsBuffer()
	return value{core.Read(core.Local(b.takeID(&b.localIDs, to))), t, to.at}
}

func (b *builder) addParam(to binder, t typ) value {
	v := b.takeLocal(to, t)
	b.function.Params = append(b.function.Params, core.Param{Local: v.operand.Local(), Type: t.Type})
	b.paramNames = append(b.paramNames, core.LocalName{Local: v.operand.Local(), Name: to.text, Span: to.at})
	b.names.Params = append(b.names.Params, t.shape)
	if !t.isKnown() {
		b.mistakes++
	}
	return v
}

// newLocal makes a local, and puts it in scope if it has a name.
func (b *builder) newLocal(to binder, t typ) value {
	v := b.takeLocal(to, t)
	if to.text != "" && to.text != wildcard {
		b.names.Locals = append(b.names.Locals, core.LocalName{Local: v.operand.Local(), Name: to.text, Span: to.at})
		b.enterScope(to.text, &binding{owner: b, value: v})
	}
	return v
}

// grow counts one more part of the program. An arm with several patterns is written once for each, so a short text
// can make a long program.
func (c *compiler) grow(at span) {
	c.nodes++
	if c.nodes > maxNodes {
		c.giveUp(at, diag.New(core.StructuralLimit, "the program has more than %d nodes", maxNodes).
			Try("an arm is copied for each case that it covers: move its body into a function"))
	}
}

// noteNodes notes the spans of the next nodes and then of their operands, which it returns.
func (b *builder) noteNodes(args []value, spans ...span) []core.Operand {
	operands := make([]core.Operand, len(args))
	for i, arg := range args {
		operands[i] = arg.operand
		spans = append(spans, arg.at)
	}
	for _, at := range spans {
		b.grow(at)
	}
	b.names.Nodes = append(b.names.Nodes, spans...)
	return operands
}

// bind writes a Let.
func (b *builder) bind(to binder, c computation) value {
	c.Args = b.noteNodes(c.args, c.at, c.at)
	v := b.newLocal(to, c.typ)
	b.out.Lets = append(b.out.Lets, core.Let{Local: v.operand.Local(), Type: c.typ.Type, Value: c.RValue})
	return v
}

// hold binds a computation to a local with no name, unless it is only an operand.
func (b *builder) hold(c computation) value {
	if c.Kind == core.Use {
		return c.args[0]
	}
	return b.bind(binder{name: name{at: c.at}}, c)
}

// exit ends the current block.
func (b *builder) exit(e core.Exit, at span, args ...value) {
	e.Args = b.noteNodes(args, at)
	b.out.Exit = e
}

// branch ends the current block, which must not be full, with an If or a Case. writeArm writes each arm.
func (b *builder) branch(kind core.ExitKind, at span, on value, count int, writeArm func(i int, arm *core.Arm)) {
	arms := make([]core.Arm, count)
	b.exit(core.Exit{Kind: kind, Arms: arms}, at, on)
	b.depth++
	for i := range arms {
		entered := len(b.entered)
		b.out = &arms[i].Body
		writeArm(i, &arms[i])
		b.leaveScope(entered)
	}
	b.depth--
}
