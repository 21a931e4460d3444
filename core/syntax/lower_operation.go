package syntax

import (
	"maps"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// operationUsage has the operations that are called by their plain names, with how to call each. That is all
// but len, get and those of Go's library.
var operationUsage = map[string]string{
	"take":            "take(array, count), on a read-only array or Text",
	"drop":            "drop(array, count), on a read-only array or Text",
	"cap":             "cap(array), on a read-only array or Text",
	"clip":            "clip(array), on a read-only array or Text",
	"peek":            "peek(array, index), on a read-only array or Text",
	"make":            "make(length, fill)",
	"set":             "set(buffer, index, value), on a buffer that make gave",
	"wrapping_div":    "wrapping_div(I64, I64)",
	"wrapping_rem":    "wrapping_rem(I64, I64)",
	"unsigned_div":    "unsigned_div(I64, I64)",
	"unsigned_rem":    "unsigned_rem(I64, I64)",
	"unsigned_less":   "unsigned_less(I64, I64)",
	"unsigned_to_f64": "unsigned_to_f64(I64)",
	"not":             "not(Bool)",
	"bool_equal":      "bool_equal(Bool, Bool)",
	"bool_to_i64":     "bool_to_i64(Bool)",
	"float_min":       "float_min(F64, F64)",
	"float_max":       "float_max(F64, F64)",
	"text_equal":      "text_equal(Text, Text)",
	"text_less":       "text_less(Text, Text)",
	"text_join":       "text_join(Text, Text)",
	"text_of":         "text_of([Byte])",
	"bytes_of":        "bytes_of(Text)",
	"foreign":         "let x: T = foreign(number, arguments...), with no tuple, sum or buffer among the arguments",
	"foreign_step":    "let x: T = foreign_step(number, arguments...), where T holds no buffer",
	"foreign_effect":  "let x: T = foreign_effect(number, arguments...), with no tuple, sum or buffer among them",
	"zero":            "let r: Foreign<N> = zero(0)",
	"wrap":            "let r: Foreign<N> = wrap(number, site, payload...)",
	"new":             "let r: Foreign<N> = new(number, count)",
	"field":           "let r: Foreign<N> = field(number, reference, length)",
	"element":         "let r: Foreign<N> = element(number, reference, index)",
	"load":            "let x: T = load(number, reference), where T is no tuple, sum or buffer",
	"store":           "let done: () = store(number, reference, value)",
	"same":            "let b: Bool = same(number, reference, reference)",
	"require":         "let done: () = require(number, Bool, arguments...)",
	"kind":            "let n: I64 = kind(reference)",
	"unwrap":          "let parts: (I64, T...) = unwrap(number, reference)",
	"holds":           "let b: Bool = holds(reference, I64)",
	"known":           "let b: Bool = known(I64)",
	"keep":            "let b: Bool = keep(number, Bool, arguments...)",
}

// libraries has the operations that stand for functions of Go, by package and name.
var libraries = map[string]map[string]*core.Operation{}

func init() {
	for _, op := range core.Operations() {
		library, function, ok := strings.Cut(op.String(), ".")
		if !ok {
			continue
		}
		if libraries[library] == nil {
			libraries[library] = map[string]*core.Operation{}
		}
		libraries[library][function] = op
	}
}

var byteArrayType = typ{Type: core.ArrayOf(core.Byte, 0)}

func operating(op *core.Operation, gives typ, at span, args ...value) computation {
	return computation{core.RValue{Kind: core.Operate, Operation: op}, args, gives, at}
}

func (b *builder) callLibrary(e *expr, library string, function name, args []*expr) computation {
	op := libraries[library][function.text]
	if op == nil {
		b.reportUnknown("function of "+library, function, maps.Keys(libraries[library]))
		b.values(args)
		return mistaken(e.at)
	}
	return b.operate(e, op, args, typ{})
}

// operate writes an operation of X2. Core says which types it takes.
func (b *builder) operate(e *expr, op *core.Operation, args []*expr, want typ) computation {
	switch {
	case op == core.OpMake && len(args) == 2:
		return b.makeBuffer(e, args, want)
	case op == core.OpSet && len(args) == 3:
		return b.setElement(e, args)
	}
	values := make([]value, len(args))
	for i, arg := range args {
		switch {
		case op.NamesGlue() && i == 0:
			values[i] = b.literalNumber(arg, "the number of a foreign function")
		case takesBytesAt(op, i):
			values[i] = b.hold(b.compute(arg, byteArrayType))
		default:
			values[i] = b.value(arg, "", typ{})
		}
	}
	types := typesOf(values)
	if !allKnown(types) {
		return mistaken(e.at)
	}
	if op.IsForeign() && !want.isKnown() {
		b.report(e.at, diag.New(core.TypeMismatch, "nothing says which type this %s gives", op).
			Try("write %s", usageOf(op)))
		return mistaken(e.at)
	}
	gives := typ{Type: op.Result(coreTypesOf(types), want.Type)}
	if !gives.isKnown() {
		b.reportWrongArguments(e.at, op, types)
	}
	if op.IsForeign() {
		gives.shape = want.shape
	}
	return operating(op, gives, e.at, values...)
}

// takesBytesAt reports whether an array of numbers that is written at this position should be a [Byte].
func takesBytesAt(op *core.Operation, position int) bool {
	if library := op.Library(); library != nil {
		return position < len(library.Params) && library.Params[position] == "[]uint8"
	}
	return op == core.OpTextOf
}

func (b *builder) reportWrongArguments(at span, op *core.Operation, types []typ) {
	b.report(at, diag.New(core.TypeMismatch, "%s cannot take (%.200s)", op, listOf(types, typ.String)).
		Try("write %s", usageOf(op)))
}

func usageOf(op *core.Operation) string {
	if library := op.Library(); library != nil {
		return op.String() + "(" + strings.Join(library.Params, ", ") + "), with I64 for an integer, " +
			"F64 for float64, Text for string and [Byte] for []uint8"
	}
	return operationUsage[op.String()]
}

// makeBuffer writes make(length, fill). The buffer holds bytes only if that is wanted.
func (b *builder) makeBuffer(e *expr, args []*expr, want typ) computation {
	length := b.value(args[0], "the length", i64Type)
	if want.is(core.KindBuffer) {
		fill := b.value(args[1], "the fill", want.element())
		want.shape = shapeOf(b.expect(fill.at, "the fill", fill.typ, want.element()))
		return operating(core.OpMake, want, e.at, length, fill)
	}
	fill := b.value(args[1], "", typ{})
	return operating(core.OpMake, b.types.bufferOf(e.at, fill.typ), e.at, length, fill)
}

// setElement writes set(buffer, index, value).
func (b *builder) setElement(e *expr, args []*expr) computation {
	buffer := b.value(args[0], "", typ{})
	if !buffer.typ.is(core.KindBuffer) {
		types := append([]typ{buffer.typ}, typesOf(b.values(args[1:]))...)
		if allKnown(types) {
			b.reportWrongArguments(e.at, core.OpSet, types)
		}
		return mistaken(e.at)
	}
	index := b.value(args[1], "the index", i64Type)
	element := b.value(args[2], "the element", buffer.typ.element())
	// A record that is put among plain tuples keeps its field names.
	shape := shapeOf(b.expect(element.at, "the element", element.typ, buffer.typ.element()))
	return operating(core.OpSet, typ{buffer.typ.Type, shape}, e.at, buffer, index, element)
}

// literalNumber writes an integer that must be known as the program is compiled.
func (b *builder) literalNumber(e *expr, what string) value {
	v := b.value(e, what, i64Type)
	if v.operand.IsLocal() {
		b.report(e.at, diag.New(core.TypeMismatch, "%s cannot be computed", what).Try("write a number or a constant"))
	}
	return v
}
