package syntax

import (
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// tail writes an expression whose value is the function's result.
func (b *builder) tail(e *expr) {
	switch {
	case e.kind == blockExpr:
		entered := b.lets(e)
		b.tail(e.args[0])
		b.leaveScope(entered)
	case e.kind == ifExpr || e.kind == notExpr:
		b.choose(e)
	case e.kind == matchExpr:
		b.match(e)
	case b.isRaise(e):
		b.raise(e)
	default:
		b.give(b.compute(e, b.result.typ), e.at)
	}
}

// give ends the current block with a computation as the result.
func (b *builder) give(c computation, at span) {
	soFar := b.expect(at, "the result", c.typ, b.result.typ)
	if b.result.isInferred {
		b.result.typ = soFar
	}
	if c.Kind == core.Call {
		b.exit(core.Exit{Kind: core.TailCall, Callee: c.Callee}, at, c.args...)
	} else {
		b.exit(core.Exit{Kind: core.Return}, at, b.hold(c))
	}
}

// lets writes a block's lets, and returns what to give leaveScope at its end.
func (b *builder) lets(block *expr) int {
	entered := len(b.entered)
	for _, s := range block.more.lets {
		declared := b.types.resolve(s.typ)
		c := b.compute(s.value, declared)
		withBothNames := b.expect(s.value.at, "the value", c.typ, declared)
		switch {
		case s.apart && c.Kind == core.Use: // the fields keep the names that they have
			c.typ = withBothNames
		case s.typ != nil:
			c.typ = declared
		}
		if !c.typ.isKnown() {
			b.mistakes++ // the declared type has one
		}
		original := b.bindingOf(s.value)
		if s.apart {
			b.takeApart(s, c, original)
		} else {
			b.bind(s.binders[0], c)
			b.noteAlias(s.binders[0], original)
		}
	}
	return entered
}

// takeApart binds the fields of a tuple, whose binding is original if it has one.
func (b *builder) takeApart(s letStmt, c computation, original *binding) {
	b.requireDistinct("local", namesOf(s.binders))
	fits := c.typ.is(core.KindTuple) && len(c.typ.Fields()) == len(s.binders)
	if !fits && c.typ.isKnown() {
		d := diag.New(core.TypeMismatch, "this takes apart a tuple of %d, but the value has type %s",
			len(s.binders), c.typ)
		b.report(s.at, d.Try("give one name for each field"))
	}
	whole := b.hold(c)
	whole.typ = c.typ
	for i, to := range s.binders {
		switch {
		case !fits:
			b.bind(to, mistaken(to.at))
		case to.text != wildcard:
			b.bind(to, projecting(whole, i, to.at))
			if original.isSplit() && original.typ.Equal(c.typ.Type) {
				b.noteAlias(to, original.field(i))
			}
		}
	}
}

// A pendingArm is a block that choose has yet to write e into. With no e, it is the end of a continuation.
type pendingArm struct {
	builder *builder
	out     *core.Block
	depth   int
	e       *expr
}

// choose writes an if or a negation, and those that are its arms, in node order. It keeps a stack of its own, since
// a chain of `else if` may be of any length.
func (b *builder) choose(e *expr) {
	depth := b.depth
	pending := []pendingArm{{b, b.out, b.depth, e}}
	for len(pending) > 0 {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		current := next.builder
		if next.e == nil {
			current.endContinuation()
			continue
		}
		current.out, current.depth = next.out, next.depth
		if next.e.kind != ifExpr && next.e.kind != notExpr {
			current.tail(next.e)
			continue
		}
		if current.isFull() {
			current = current.startContinuation(next.e.at)
			pending = append(pending, pendingArm{builder: current})
		}
		condition, then, otherwise := partsOfIf(next.e)
		on := current.value(condition, "the condition", boolType)
		arms := make([]core.Arm, 2)
		current.exit(core.Exit{Kind: core.If, Arms: arms}, next.e.at, on)
		pending = append(pending,
			pendingArm{current, &arms[1].Body, current.depth + 1, otherwise},
			pendingArm{current, &arms[0].Body, current.depth + 1, then})
	}
	b.depth = depth
}

// partsOfIf takes an if or a negation apart. A negated condition swaps the arms.
func partsOfIf(e *expr) (condition, then, otherwise *expr) {
	condition = e.args[0]
	if e.kind == notExpr {
		then = &expr{name: e.name, kind: literalExpr, value: core.BoolValue(false)}
		otherwise = &expr{name: e.name, kind: literalExpr, value: core.BoolValue(true)}
	} else {
		then, otherwise = e.args[1], e.args[2]
	}
	for condition.kind == notExpr {
		condition, then, otherwise = condition.args[0], otherwise, then
	}
	return condition, then, otherwise
}

func (b *builder) isRaise(e *expr) bool {
	return e.kind == callExpr && e.args[0].kind == nameExpr && e.args[0].text == "raise" && !b.declares("raise")
}

// raise writes raise(Fault) or raise(Fault, site).
func (b *builder) raise(e *expr) {
	const usage = "write raise(Panic), with one of " + faultNames
	args := e.args[1:]
	if len(args) == 0 || len(args) > 2 || args[0].kind != nameExpr || faultNamed(args[0].text) == core.NoFault {
		b.report(e.at, diag.New(core.InvalidCall, "raise takes the name of a fault").Try(usage))
		return
	}
	site := integer(0, e.at)
	if len(args) == 2 {
		site = b.literalNumber(args[1], "the number of a fault's place")
	}
	b.exit(core.Exit{Kind: core.Raise, Fault: faultNamed(args[0].text)}, e.at, site)
}
