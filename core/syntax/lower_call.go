package syntax

import (
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// declares reports whether the file has a function or a constructor of this name.
func (c *compiler) declares(text string) bool {
	return c.functions[text] != nil || c.types.owners[text] != nil || c.unparsed[text]
}

// isQualified reports whether e is Type.Constructor.
func (b *builder) isQualified(e *expr) bool {
	return isDotted(e) && b.lookUp(e.args[0].text) == nil && b.types.decls[e.args[0].text] != nil
}

// isDotted reports whether e is two names with a dot between.
func isDotted(e *expr) bool { return e.kind == fieldExpr && e.args[0].kind == nameExpr }

// call writes a call. A function of the file comes before all else of its name, and a constructor before the
// operations of X2, so that a program means what it did before there were any.
func (b *builder) call(e *expr, want typ) computation {
	callee, args := e.args[0], e.args[1:]
	switch {
	case b.isQualified(callee):
		return b.construct(e, callee, args, want)
	case isDotted(callee) && libraries[callee.args[0].text] != nil:
		return b.callLibrary(e, callee.args[0].text, callee.name, args)
	case callee.kind != nameExpr:
		b.reportUncallable(callee)
	case b.functions[callee.text] != nil:
		s := b.functions[callee.text]
		values := b.arguments(e.at, callee.text, args, s.params)
		return computation{core.RValue{Kind: core.Call, Callee: s.id}, values, s.result, e.at}
	case slices.Contains(primitiveFunctions, callee.text):
		if b.requireCount(e.at, callee.text, len(args), 1) {
			return b.apply(e, callee.text, args)
		}
	case b.types.owners[callee.text] != nil:
		return b.construct(e, callee, args, want)
	case operationUsage[callee.text] != "" && !b.declares(callee.text):
		return b.operate(e, core.OperationNamed(callee.text), args, want)
	default:
		b.reportUnknown("function or constructor", callee.name, maps.Keys(b.functions), maps.Keys(b.types.owners),
			slices.Values(primitiveFunctions), maps.Keys(operationUsage))
	}
	b.values(args)
	return mistaken(e.at)
}

func (b *builder) reportUncallable(callee *expr) {
	if isDotted(callee) && b.lookUp(callee.args[0].text) == nil && b.constants[callee.args[0].text] == nil {
		b.reportUnknown("type or library", callee.args[0].name, maps.Keys(b.types.decls), maps.Keys(libraries))
		return
	}
	b.report(callee.at, diag.New(core.TypeMismatch, "only a function or a constructor can be called").
		Try("write f(x), not x.f()"))
}

func (b *builder) requireCount(at span, callee string, given, needed int) bool {
	if given != needed {
		b.report(at, diag.New(core.InvalidCall, "%s takes %d arguments, and this gives %d", callee, needed, given).
			Try("give one for each parameter"))
	}
	return given == needed
}

func (b *builder) arguments(at span, callee string, args []*expr, params []typ) []value {
	if !b.requireCount(at, callee, len(args), len(params)) {
		return b.values(args)
	}
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = b.value(arg, "this argument", params[i])
	}
	return values
}

func (b *builder) construct(e, constructor *expr, args []*expr, want typ) computation {
	if s := b.sumOf(constructor, want); s != nil && s.isKnown() {
		if number, ok := s.numbers[constructor.text]; ok {
			values := b.arguments(e.at, constructor.text, args, s.constructorFields(number))
			r := core.RValue{Kind: core.Construct, Sum: s.Type, Index: uint32(number)}
			return computation{r, values, s.typ, e.at}
		}
		b.reportUnknown("constructor of "+s.decl.text, constructor.name, maps.Keys(s.numbers))
	}
	b.values(args)
	return mistaken(e.at)
}

// sumOf returns the sum that a constructor is meant to make, or nil after a mistake.
func (b *builder) sumOf(constructor *expr, want typ) *sum {
	owners := b.types.owners[constructor.text]
	if constructor.kind == fieldExpr {
		want, owners = b.types.named(constructor.args[0].name), nil
	}
	switch {
	case len(owners) == 1:
		return owners[0]
	case want.is(core.KindSum):
		return b.types.sums[want.Key()]
	case len(owners) > 1:
		b.report(constructor.at, diag.New(duplicate, "several types have a constructor named %s", constructor.text).
			Try("write %s.%s", owners[0].decl.text, constructor.text))
	case want.isKnown():
		b.report(constructor.at, diag.New(core.TypeMismatch, "%s is not a sum", want).
			Try("make a record like this: Point { x: 1.0, y: 2.0 }"))
	}
	return nil
}

// apply writes an operator, or one of the primitiveFunctions. The type of the first operand chooses its meaning.
func (b *builder) apply(e *expr, text string, args []*expr) computation {
	first := b.value(args[0], "", typ{})
	isTextOrBuffer := first.typ.is(core.KindBuffer) || first.typ.is(core.KindArray) && first.typ.Element() == core.Char
	switch {
	case text == "-" && len(args) == 1 && first.typ.Type == core.I64:
		return applying(core.I64SubChecked, e.at, integer(0, e.at), first)
	case text == "len" && isTextOrBuffer:
		return operating(core.OpLen, i64Type, e.at, first)
	case text == "[]" && isTextOrBuffer:
		return operating(core.OpGet, first.typ.element(), e.at, first, b.value(args[1], "this operand", i64Type))
	}
	op, ok := meaningOf(text, len(args), first.typ)
	if !ok {
		if first.typ.isKnown() {
			b.report(e.at, wrongOperand(text, len(args), first.typ))
		}
		b.values(args[1:])
		return mistaken(e.at)
	}
	values := []value{first}
	if len(args) == 2 {
		values = append(values, b.value(args[1], "this operand", typ{Type: op.primitive.Params()[1]}))
	}
	if op.swapped {
		slices.Reverse(values)
	}
	return applying(op.primitive, e.at, values...)
}

func wrongOperand(text string, count int, got typ) diag.Diagnostic {
	d := diag.New(core.TypeMismatch, "`%s` cannot take a value of type %s", text, got)
	switch {
	case text == "==" && got.Type == core.Bool:
		return diag.New(core.TypeMismatch, "`==` and `!=` compare only numbers").
			Try("for a == b on Bools, write: if a { b } else { !b }")
	case got.is(core.KindArray) && got.Element() == core.Char:
		return d.Try("Text has text_equal(a, b), text_less(a, b) and text_join(a, b)")
	}
	for _, op := range operators {
		if op.text == text && len(op.primitive.Params()) == count {
			return d.Try("it takes, for instance, %s; docs/language.md lists the operators", op.primitive.Params()[0])
		}
	}
	return d
}
