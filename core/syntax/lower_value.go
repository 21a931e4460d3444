package syntax

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// value writes an expression and returns the operand that holds it. If want is known, the expression must have that
// type. what describes it in the error.
func (b *builder) value(e *expr, what string, want typ) value {
	c := b.compute(e, want)
	mistakes := b.mistakes
	b.expect(e.at, what, c.typ, want)
	v := b.hold(c)
	if b.mistakes > mistakes {
		v.typ = want // which spares what holds the value the same error
	}
	return v
}

// values writes expressions of any types.
func (b *builder) values(exprs []*expr) []value {
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = b.value(e, "", typ{})
	}
	return values
}

func typesOf(values []value) []typ {
	types := make([]typ, len(values))
	for i, v := range values {
		types[i] = v.typ
	}
	return types
}

// compute writes all of an expression but its last step, and returns that. want is only advice, for what does not
// show its own type.
func (b *builder) compute(e *expr, want typ) computation {
	// The parser's count misses some of the depth: it reads the left operand before it knows of the operator.
	const deepest = 10 * maxNesting
	b.nesting++
	if b.nesting > deepest {
		b.giveUp(e.at, nestsTooDeep())
	}
	c := b.computeByKind(e, want)
	b.nesting--
	if !c.typ.isKnown() {
		b.mistakes++
	}
	return c
}

func (b *builder) computeByKind(e *expr, want typ) computation {
	switch {
	case e.kind == literalExpr:
		return b.literal(e, want)
	case e.kind == nameExpr:
		return b.named(e, want)
	case e.kind == tupleExpr:
		return b.tuple(e, want)
	case e.kind == recordExpr:
		return b.record(e)
	case e.kind == fieldExpr:
		return b.field(e, want)
	case e.kind == callExpr && !b.isRaise(e):
		return b.call(e, want)
	case e.kind == operatorExpr:
		return b.apply(e, e.text, e.args)
	case e.kind == blockExpr:
		entered := b.lets(e)
		c := b.compute(e.args[0], want)
		b.leaveScope(entered)
		return c
	default:
		return b.lift(e.at, want, func(inner *builder) { inner.tail(e) })
	}
}

// literal gives an array the region that is wanted, and if it can, the element too.
func (c *compiler) literal(e *expr, want typ) computation {
	if e.value.IsScalar() {
		return using(value{core.Literal(e.value), typ{Type: e.value.ScalarType()}, e.at})
	}
	a := e.value.Array()
	t := literalArrayTypes[a.Element]
	if want.is(core.KindArray) {
		element := want.Element().Kind()
		switch {
		case a.Element == element:
			t = want.Type
		case a.Element == core.KindChar || element == core.KindChar: // Text is written only as a string
		case a.Len() == 0:
			a, t = &core.Array{Element: element}, want.Type
		case a.Element == core.KindI64 && element == core.KindByte:
			a, t = c.asBytes(e.at, a), want.Type
		}
	}
	return computation{RValue: core.RValue{Kind: core.Constant, Array: a}, typ: typ{Type: t}, at: e.at}
}

var literalArrayTypes = map[core.Kind]*core.Type{
	core.KindF64: core.ArrayOf(core.F64, 0), core.KindI64: core.ArrayOf(core.I64, 0), core.KindChar: core.Text,
}

func (c *compiler) asBytes(at span, a *core.Array) *core.Array {
	if c.bytes[a] != nil {
		return c.bytes[a]
	}
	bytes := make([]byte, a.Len())
	for i, n := range a.I64 {
		if n < 0 || n > 255 {
			c.report(at, diag.New(core.TypeMismatch, "%d does not fit in a Byte", n).Try("a Byte is from 0 to 255"))
			break
		}
		bytes[i] = byte(n)
	}
	c.bytes[a] = &core.Array{Element: core.KindByte, Bytes: bytes}
	return c.bytes[a]
}

// constant gives a declared constant. An array takes the region that is wanted.
func (c *compiler) constant(d *constDecl, want typ) computation {
	declared := c.types.resolve(d.typ)
	areArrays := declared.is(core.KindArray) && want.is(core.KindArray)
	if areArrays && want.Element() == declared.Element() || d.typ == nil {
		declared = want
	}
	mistakes := c.mistakes
	literal := c.literal(d.value, declared)
	if d.typ != nil {
		c.expect(d.value.at, "the constant", literal.typ, declared)
	}
	if c.mistakes > mistakes || d.typ != nil && !declared.isKnown() {
		return mistaken(d.value.at)
	}
	return literal
}

func (b *builder) named(e *expr, want typ) computation {
	if local := b.lookUp(e.text); local != nil {
		return using(b.read(local, e.name))
	}
	switch {
	case b.constants[e.text] != nil:
		c := b.constant(b.constants[e.text], want)
		c.at = e.at
		if c.Kind == core.Use {
			c.args[0].at = e.at
		}
		return c
	case b.functions[e.text] != nil:
		b.report(e.at, diag.New(core.TypeMismatch, "%s is a function, and functions are not values", e.text).
			Try("call it: %s(...)", e.text))
	case b.types.owners[e.text] != nil:
		return b.construct(e, e, nil, want)
	default:
		b.reportUnknown("local, constant or constructor", e.name,
			maps.Keys(b.scope), maps.Keys(b.constants), maps.Keys(b.types.owners))
	}
	return mistaken(e.at)
}

func (b *builder) tuple(e *expr, want typ) computation {
	args := make([]value, len(e.args))
	for i, arg := range e.args {
		var field typ
		if want.is(core.KindTuple) && i < len(want.Fields()) {
			field = want.field(i)
		}
		args[i] = b.value(arg, "this field", field)
	}
	return computation{core.RValue{Kind: core.Tuple}, args, b.types.tupleOf(e.at, typesOf(args)), e.at}
}

// record evaluates the fields in the order written.
func (b *builder) record(e *expr) computation {
	t := b.types.named(name{e.text, e.at})
	fields := t.fieldNames()
	if fields == nil {
		if t.isKnown() {
			b.report(e.at, diag.New(core.TypeMismatch, "%s is not a record", e.text).
				Try("declare a record like this: type Point = { x: F64, y: F64 }"))
		}
		b.values(e.args)
		return mistaken(e.at)
	}
	b.requireDistinct("field", e.more.fields)
	args, isGiven := make([]value, len(fields)), make([]bool, len(fields))
	allResolved := true
	for i, field := range e.more.fields {
		position, ok := i, true
		if i >= len(fields) || fields[i] != field.text {
			position, ok = b.fieldPosition(t, field)
		}
		if !ok {
			allResolved = false
			b.value(e.args[i], "", typ{})
			continue
		}
		args[position] = b.value(e.args[i], "the field "+field.text, t.field(position))
		isGiven[position] = true
	}
	var missing []string
	for i, field := range fields {
		if !isGiven[i] {
			missing = append(missing, field)
		}
	}
	if len(missing) > 0 && allResolved {
		list := strings.Join(missing, ", nor for ")
		d := diag.New(core.TypeMismatch, "this %s has no value for its field %.200s", t, list)
		b.report(e.at, d.Try("give every field"))
	}
	return computation{core.RValue{Kind: core.Tuple}, args, t, e.at}
}

// fieldPosition finds a field of a tuple by its name or number, or reports that there is none.
func (c *compiler) fieldPosition(t typ, field name) (int, bool) {
	position, err := strconv.Atoi(field.text)
	if err != nil {
		position = slices.Index(t.fieldNames(), field.text)
	}
	switch {
	case position < 0:
		c.reportUnknown("field of "+t.String(), field, slices.Values(t.fieldNames()))
	case position >= len(t.Fields()):
		c.report(field.at, diag.New(core.InvalidType, "%s has no field %d", t, position).Try("fields count from 0"))
	default:
		return position, true
	}
	return 0, false
}

func (b *builder) field(e *expr, want typ) computation {
	if b.isQualified(e) {
		return b.construct(e, e, nil, want)
	}
	if part := b.bindingOf(e); part != nil && part.owner != b {
		return using(b.read(part, e.name))
	}
	whole := b.value(e.args[0], "", typ{})
	if whole.typ.is(core.KindTuple) {
		if position, ok := b.fieldPosition(whole.typ, e.name); ok {
			return projecting(whole, position, e.at)
		}
	} else if whole.typ.isKnown() {
		b.report(e.at, diag.New(core.TypeMismatch, "%s has no fields", whole.typ).
			Try("use match on a sum, and a[i] or len(a) on an array"))
	}
	return mistaken(e.at)
}
