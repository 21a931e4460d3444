package gogen

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file keeps out of a generated file the constants that nothing depends on. Go code loads and
// returns whole structs, of which it may use one field. The proof keeps every read that may fail
// and every result, so the residual still has the other fields, which may be secrets.
//
// A part of a value is needed if the entry returns it, a branch, a foreign step or an operation of
// the heap looks at it, it decides whether an operation fails, or a needed part is computed from it.
// Each constant that is not needed becomes zero. That changes only parts that are not needed.

// A part is a scalar, the tag of a sum, or the length or the elements of an array. A buffer has
// the parts of one element, which stand for all.
//
// So some constants stay that no call can read. Two unknown indexes below a known key, as in
// m["a"][i].tags[j], keep the tags of the other keys too. The values of a recursive type, or in nested
// interfaces, are kept together within one variable. The length of a string that is loaded and not used
// stays, and so does the start of a slice that is cut twice.
type part struct {
	needed bool
	// sources are the parts that it is computed from.
	sources []*part
}

// The two parts of an array.
const (
	lengthPart = iota
	elementsPart
)

type demand struct {
	program *core.Program
	widths  map[core.TypeKey]int
	// params and results are those of each function.
	params  map[core.FunctionID][]parted
	results map[core.FunctionID][]*part
	// observed has the parts that are needed in their own right.
	observed []*part
	// blanks are run at the end. Each makes a constant zero, if it is not needed.
	blanks []func()
}

// A parted is a value as its parts.
type parted struct {
	typ   *core.Type
	parts []*part
}

// blankUnread changes a verified program in place.
func blankUnread(program *core.Program) {
	d := &demand{
		program: program, widths: map[core.TypeKey]int{},
		params: map[core.FunctionID][]parted{}, results: map[core.FunctionID][]*part{},
	}
	for _, f := range program.Functions {
		d.results[f.ID] = d.fresh(f.Result).parts
		for _, param := range f.Params {
			d.params[f.ID] = append(d.params[f.ID], d.fresh(param.Type))
		}
	}
	for _, f := range program.Functions {
		locals := map[core.Local]parted{}
		for i, param := range f.Params {
			locals[param.Local] = d.params[f.ID][i]
		}
		d.block(f, locals, &f.Body)
	}
	work := slices.Concat(d.observed, d.results[program.Entry])
	for len(work) > 0 {
		next := work[len(work)-1]
		work = work[:len(work)-1]
		if !next.needed {
			next.needed, work = true, append(work, next.sources...)
		}
	}
	for _, blank := range d.blanks {
		blank()
	}
}

// width counts the parts of a type.
func (d *demand) width(t *core.Type) int {
	switch t.Kind() {
	case core.KindUnit:
		return 0
	case core.KindArray:
		return 2
	case core.KindBuffer:
		return d.width(t.ElementRead())
	case core.KindTuple:
		return d.widthOfAll(t.Fields())
	case core.KindSum:
		if d.widths[t.Key()] == 0 {
			d.widths[t.Key()] = d.start(t, uint32(len(t.Constructors())))
		}
		return d.widths[t.Key()]
	default:
		return 1
	}
}

func (d *demand) widthOfAll(list []*core.Type) (width int) {
	for _, t := range list {
		width += d.width(t)
	}
	return width
}

// start returns where the fields of a constructor are in a sum, whose first part is the tag.
func (d *demand) start(sum *core.Type, constructor uint32) int {
	start := 1
	for earlier := range constructor {
		start += d.widthOfAll(sum.FieldsOf(earlier))
	}
	return start
}

func (d *demand) fresh(t *core.Type) parted {
	parts := make([]*part, d.width(t))
	for i := range parts {
		parts[i] = &part{}
	}
	return parted{t, parts}
}

// fields takes apart a tuple, or a sum of one constructor.
func (d *demand) fields(whole parted, constructor uint32) (fields []parted) {
	rest := whole.parts
	if whole.typ.Kind() == core.KindSum {
		rest = rest[d.start(whole.typ, constructor):]
	}
	for _, t := range whole.typ.FieldsOf(constructor) {
		fields, rest = append(fields, parted{t, rest[:d.width(t)]}), rest[d.width(t):]
	}
	return fields
}

// flow notes that some parts are given the values of others, one for one.
func flow(to, from []*part) {
	for i := range to {
		to[i].sources = append(to[i].sources, from[i])
	}
}

func (d *demand) observe(values ...parted) {
	for _, v := range values {
		d.observed = append(d.observed, v.parts...)
	}
}

func (d *demand) operands(locals map[core.Local]parted, args []core.Operand) []parted {
	values := make([]parted, len(args))
	for i, arg := range args {
		if arg.IsLocal() {
			values[i] = locals[arg.Local()]
			continue
		}
		values[i] = d.fresh(arg.Value().ScalarType())
		if zero, isNumber := zeroNumbers[arg.Value().Kind()]; isNumber {
			d.blanks = append(d.blanks, func() {
				if !values[i].parts[0].needed {
					args[i] = core.Literal(zero)
				}
			})
		}
	}
	return values
}

var zeroNumbers = map[core.Kind]core.Value{
	core.KindBool: core.BoolValue(false), core.KindI64: core.I64Value(0), core.KindF64: core.F64Value(0),
}

func (d *demand) call(callee core.FunctionID, args []parted) (result []*part) {
	for i, param := range d.params[callee] {
		flow(param.parts, args[i].parts)
	}
	return d.results[callee]
}

func (d *demand) block(f *core.Function, locals map[core.Local]parted, block *core.Block) {
	for i := range block.Lets {
		let := &block.Lets[i]
		locals[let.Local] = d.let(let, d.operands(locals, let.Value.Args))
	}
	exit := &block.Exit
	args := d.operands(locals, exit.Args)
	switch exit.Kind {
	case core.Return:
		flow(d.results[f.ID], args[0].parts)
	case core.TailCall:
		flow(d.results[f.ID], d.call(exit.Callee, args))
	default:
		d.observed = append(d.observed, args[0].parts[0]) // a Bool, a tag, or the place of a Raise
	}
	for i := range exit.Arms {
		arm := &exit.Arms[i]
		if exit.Kind == core.Case {
			for j, field := range d.fields(args[0], arm.Constructor) {
				locals[arm.Bindings[j]] = field
			}
		}
		d.block(f, locals, &arm.Body)
	}
}

func (d *demand) let(let *core.Let, args []parted) parted {
	switch r := &let.Value; r.Kind {
	case core.Use:
		return args[0]
	case core.Project:
		return d.fields(args[0], 0)[r.Index]
	case core.Call:
		return parted{let.Type, d.call(r.Callee, args)}
	case core.Tuple, core.Construct:
		result := d.fresh(let.Type)
		for i, field := range d.fields(result, r.Index) {
			flow(field.parts, args[i].parts)
		}
		return result
	case core.Constant:
		result := d.fresh(let.Type)
		d.blanks = append(d.blanks, func() { r.Array = blankArray(r.Array, result.parts) })
		return result
	default:
		return d.operation(r, d.fresh(let.Type), args)
	}
}

var (
	readPrimitives   = []core.Primitive{core.ArrayGetF64, core.ArrayGetI64, core.ArrayGetByte}
	lengthPrimitives = []core.Primitive{core.ArrayLenF64, core.ArrayLenI64, core.ArrayLenByte}
)

// operation is for a primitive too.
func (d *demand) operation(r *core.RValue, result parted, args []parted) parted {
	is := func(primitives []core.Primitive, operations ...*core.Operation) bool {
		return r.Kind == core.Apply && slices.Contains(primitives, r.Primitive) ||
			r.Kind == core.Operate && slices.Contains(operations, r.Operation)
	}
	first, onArray := args[0].parts, args[0].typ.Kind() == core.KindArray
	switch {
	case onArray && is(readPrimitives, core.OpGet, core.OpPeek):
		d.observed = append(d.observed, first[lengthPart], args[1].parts[0])
		flow(result.parts, first[elementsPart:])
	case is(nil, core.OpTake, core.OpDrop):
		d.observed = append(d.observed, first[lengthPart], args[1].parts[0])
		flow(result.parts, first)
	case is(nil, core.OpClip):
		flow(result.parts, first)
	case onArray && is(lengthPrimitives, core.OpLen, core.OpCap):
		flow(result.parts, first[lengthPart:])
	case is(nil, core.OpMake):
		d.observe(args[0])
		flow(result.parts, args[1].parts)
	case is(nil, core.OpGet):
		d.observe(args[1])
		flow(result.parts, first)
	case is(nil, core.OpSet):
		d.observe(args[1])
		flow(result.parts, first)
		flow(result.parts, args[2].parts)
	case len(r.Faults()) > 0, r.Kind == core.Operate && r.Operation.NeedsX3():
		d.observe(args...)
	default:
		all := &part{}
		for _, arg := range args {
			all.sources = append(all.sources, arg.parts...)
		}
		for _, computed := range result.parts {
			computed.sources = append(computed.sources, all)
		}
		if r.Kind == core.Operate && r.Operation.IsForeign() {
			d.observe(args[0]) // the number of the function
		}
	}
	return result
}

// blankArray returns as little of an array as is needed.
func blankArray(array *core.Array, parts []*part) *core.Array {
	if parts[elementsPart].needed {
		return array
	}
	blank := &core.Array{Element: array.Element}
	if parts[lengthPart].needed {
		blank.F64, blank.I64 = make([]float64, len(array.F64)), make([]int64, len(array.I64))
		blank.Bytes = make([]byte, len(array.Bytes))
	}
	return blank
}
