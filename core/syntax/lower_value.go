package syntax

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// value writes an expression and returns the operand that holds it. If want is
// known, the expression must have that type.
func (b *builder) value(e *expr, what string, want typ) value {
	c := b.compute(e, want)
	expect(e.at, what, c.typ, want)
	return b.hold(c)
}

// hold binds a computation to a local with no name, unless it is only an operand.
func (b *builder) hold(c computation) value {
	if c.Kind == core.Use {
		return c.args[0]
	}
	return b.bind(binder{name: name{at: c.at}}, c)
}

func using(v value) computation { return computation{args: []value{v}, typ: v.typ, at: v.at} }

// compute writes all of an expression but its last step, and returns that. want is
// only advice, for what does not show its own type.
func (b *builder) compute(e *expr, want typ) computation {
	switch e.kind {
	case literalExpr:
		return b.literal(e, want)
	case nameExpr:
		return b.named(e, want)
	case tupleExpr:
		return b.tuple(e, want)
	case recordExpr:
		return b.record(e)
	case fieldExpr:
		return b.field(e, want)
	case callExpr:
		return b.call(e, want)
	case operatorExpr:
		return b.apply(e, e.text, e.args)
	case blockExpr:
		entered := b.lets(e)
		defer b.leaveScope(entered)
		return b.compute(e.args[0], want)
	default:
		return b.lift(e, want)
	}
}

// literal gives an array the region that is wanted, and if it can, the element too.
func (c *compiler) literal(e *expr, want typ) computation {
	if e.value.IsScalar() {
		return using(value{core.Literal(e.value), typ{Type: e.value.ScalarType()}, e.at})
	}
	a := e.value.Array()
	t := core.ArrayOf(map[core.Kind]*core.Type{core.KindF64: core.F64, core.KindI64: core.I64}[a.Element], 0)
	if want.Type != nil && want.Kind() == core.KindArray {
		switch element := want.Element().Kind(); {
		case a.Element == element:
			t = want.Type
		case a.Len() == 0:
			a, t = &core.Array{Element: element}, want.Type
		case a.Element == core.KindI64 && element == core.KindByte:
			a, t = c.asBytes(e.at, a), want.Type
		}
	}
	return computation{RValue: core.RValue{Kind: core.Constant, Array: a}, typ: typ{Type: t}, at: e.at}
}

func (c *compiler) asBytes(at span, a *core.Array) *core.Array {
	if c.bytes[a] == nil {
		c.bytes[a] = &core.Array{Element: core.KindByte, Bytes: make([]byte, a.Len())}
		for i, n := range a.I64 {
			if c.bytes[a].Bytes[i] = byte(n); n < 0 || n > 255 {
				fail(at, diag.New(core.TypeMismatch, "%d does not fit in a Byte", n).Try("a Byte is from 0 to 255"))
			}
		}
	}
	return c.bytes[a]
}

// constant gives a declared constant. An array takes the region that is wanted.
func (c *compiler) constant(d *constDecl, want typ) computation {
	declared := c.types.resolve(d.typ)
	if declared.Type == nil || declared.Kind() == core.KindArray && want.Type != nil && want.Kind() == core.KindArray && want.Element() == declared.Element() {
		return c.literal(d.value, want)
	}
	literal := c.literal(d.value, declared)
	expect(d.value.at, "the constant", literal.typ, declared)
	return literal
}

func (b *builder) named(e *expr, want typ) computation {
	if locals := b.scope[e.text]; len(locals) > 0 {
		return using(b.read(locals[len(locals)-1], e.name))
	}
	if d := b.constants[e.text]; d != nil {
		c := b.constant(d, want)
		if c.at = e.at; c.Kind == core.Use {
			c.args[0].at = e.at
		}
		return c
	}
	if b.functions[e.text] != nil {
		fail(e.at, diag.New(core.TypeMismatch, "%s is a function, and functions are not values", e.text).Try("call it: %s(...)", e.text))
	}
	if b.types.owners[e.text] == nil {
		known := slices.AppendSeq(slices.AppendSeq(slices.Collect(maps.Keys(b.scope)), maps.Keys(b.constants)), maps.Keys(b.types.owners))
		failUnknown("local, constant or constructor", e.name, known)
	}
	return b.construct(e, e, nil, want)
}

func (b *builder) tuple(e *expr, want typ) computation {
	c := computation{RValue: core.RValue{Kind: core.Tuple}, at: e.at}
	types := make([]typ, len(e.args))
	for i, arg := range e.args {
		if want.Type != nil && want.Kind() == core.KindTuple && i < len(want.Fields()) {
			types[i] = want.field(i)
		}
		c.args = append(c.args, b.value(arg, "this field", types[i]))
		types[i] = c.args[i].typ
	}
	c.typ = tupleOf(e.at, types)
	return c
}

// record evaluates the fields in the order written.
func (b *builder) record(e *expr) computation {
	t := b.types.named(name{e.text, e.at})
	fields := t.fieldNames()
	if fields == nil {
		fail(e.at, diag.New(core.TypeMismatch, "%s is not a record", e.text).Try("declare a record like this: type Point = { x: F64, y: F64 }"))
	}
	distinct("field", e.more.fields)
	c := computation{core.RValue{Kind: core.Tuple}, make([]value, len(fields)), t, e.at}
	for i, field := range e.more.fields {
		position := i
		if i >= len(fields) || fields[i] != field.text {
			position = fieldPosition(t, field)
		}
		c.args[position] = b.value(e.args[i], "the field "+field.text, t.field(position))
	}
	if i := slices.IndexFunc(c.args, func(v value) bool { return v.typ.Type == nil }); i >= 0 {
		fail(e.at, diag.New(core.TypeMismatch, "this %s has no value for its field %s", t, fields[i]).Try("give every field"))
	}
	return c
}

func fieldPosition(t typ, field name) int {
	position, err := strconv.Atoi(field.text)
	if err != nil {
		if position = slices.Index(t.fieldNames(), field.text); position < 0 {
			failUnknown("field of "+t.String(), field, t.fieldNames())
		}
	}
	if position >= len(t.Fields()) {
		fail(field.at, diag.New(core.InvalidType, "%s has no field %d", t, position).Try("fields count from 0"))
	}
	return position
}

// isQualified reports whether e is Type.Constructor.
func (b *builder) isQualified(e *expr) bool {
	return e.kind == fieldExpr && e.args[0].kind == nameExpr && b.scope[e.args[0].text] == nil && b.types.decls[e.args[0].text] != nil
}

func (b *builder) field(e *expr, want typ) computation {
	if b.isQualified(e) {
		return b.construct(e, e, nil, want)
	}
	whole := b.value(e.args[0], "", typ{})
	if whole.typ.Kind() != core.KindTuple {
		fail(e.at, diag.New(core.TypeMismatch, "%s has no fields", whole.typ).Try("use match on a sum, and a[i] or len(a) on an array"))
	}
	position := fieldPosition(whole.typ, e.name)
	return computation{core.RValue{Kind: core.Project, Index: uint32(position)}, []value{whole}, whole.typ.field(position), e.at}
}

func (b *builder) call(e *expr, want typ) computation {
	callee, args := e.args[0], e.args[1:]
	switch s := b.functions[callee.text]; {
	case b.isQualified(callee):
	case callee.kind != nameExpr:
		fail(callee.at, diag.New(core.TypeMismatch, "only a function or a constructor can be called").Try("write f(x), not x.f()"))
	case s != nil:
		return computation{core.RValue{Kind: core.Call, Callee: s.id}, b.arguments(e.at, callee.text, args, s.params), s.result, e.at}
	case slices.Contains(builtins, callee.text):
		return b.apply(e, callee.text, args)
	case b.types.owners[callee.text] == nil:
		failUnknown("function or constructor", callee.name, slices.AppendSeq(slices.AppendSeq(slices.Clone(builtins), maps.Keys(b.functions)), maps.Keys(b.types.owners)))
	}
	return b.construct(e, callee, args, want)
}

func (b *builder) arguments(at span, callee string, args []*expr, params []typ) []value {
	if len(args) != len(params) {
		fail(at, diag.New(core.InvalidCall, "%s takes %d arguments, and this gives %d", callee, len(params), len(args)).Try("give one for each parameter"))
	}
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = b.value(arg, "this argument", params[i])
	}
	return values
}

func (b *builder) construct(e, constructor *expr, args []*expr, want typ) computation {
	owners := b.types.owners[constructor.text]
	if constructor.kind == fieldExpr {
		want, owners = b.types.named(constructor.args[0].name), nil
	}
	s := (*sum)(nil)
	if want.Type != nil {
		s = b.types.sums[want.Key()]
	}
	switch {
	case len(owners) == 1:
		s = owners[0]
	case s == nil && len(owners) > 1:
		fail(constructor.at, diag.New(duplicate, "several types have a constructor named %s", constructor.text).Try("write %s.%s", owners[0].decl.text, constructor.text))
	case s == nil:
		fail(constructor.at, diag.New(core.TypeMismatch, "%s is not a sum", want).Try("make a record like this: Point { x: 1.0, y: 2.0 }"))
	}
	number, ok := s.numbers[constructor.text]
	if !ok {
		failUnknown("constructor of "+s.decl.text, constructor.name, slices.Collect(maps.Keys(s.numbers)))
	}
	fields := make([]typ, len(s.Constructors()[number].Fields))
	for i := range fields {
		fields[i] = s.constructorField(number, i)
	}
	return computation{core.RValue{Kind: core.Construct, Sum: s.Type, Index: uint32(number)}, b.arguments(e.at, constructor.text, args, fields), s.typ, e.at}
}

// apply writes an operator or a built-in function.
func (b *builder) apply(e *expr, text string, args []*expr) computation {
	if len(args) != 1 && e.kind == callExpr {
		b.arguments(e.at, text, args, make([]typ, 1))
	}
	values := []value{b.value(args[0], "", typ{})}
	first := values[0].typ
	if text == "-" && len(args) == 1 && first.Type == core.I64 {
		zero := value{core.Literal(core.I64Value(0)), first, e.at}
		return computation{core.RValue{Kind: core.Apply, Primitive: core.I64SubChecked}, []value{zero, values[0]}, first, e.at}
	}
	takes := ""
	for _, op := range operations {
		params := op.primitive.Params()
		if op.text != text || len(params) != len(args) {
			continue
		}
		if takes = cmp.Or(takes, params[0].String()); params[0].Kind() != first.Kind() || first.Kind() == core.KindArray && params[0].Element() != first.Element() {
			continue
		}
		if len(args) == 2 {
			values = append(values, b.value(args[1], "this operand", typ{Type: params[1]}))
		}
		if op.swapped {
			slices.Reverse(values)
		}
		return computation{core.RValue{Kind: core.Apply, Primitive: op.primitive}, values, typ{Type: op.primitive.Result()}, e.at}
	}
	if text == "==" && first.Type == core.Bool {
		fail(e.at, diag.New(core.TypeMismatch, "`==` and `!=` compare only numbers").Try("for a == b on Bools, write: if a { b } else { !b }"))
	}
	fail(e.at, diag.New(core.TypeMismatch, "`%s` cannot take a value of type %s", text, first).Try("it takes, for instance, %s; docs/language.md lists the operators", takes))
	return computation{}
}
