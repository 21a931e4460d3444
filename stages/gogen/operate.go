package gogen

import (
	"fmt"
	"math"
	"path"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// operationForms has the operations whose Go is the same for every type.
var operationForms = map[*core.Operation]form{
	core.OpWrappingDiv:   division("$0 / $1", zeroDivisor),
	core.OpWrappingRem:   division("$0 % $1", zeroDivisor),
	core.OpUnsignedDiv:   division("int64(uint64($0) / uint64($1))", zeroDivisor),
	core.OpUnsignedRem:   division("int64(uint64($0) % uint64($1))", zeroDivisor),
	core.OpUnsignedLess:  {value: "uint64($0) < uint64($1)", constants: naturals},
	core.OpUnsignedToF64: {value: "float64(uint64($0))"},
	core.OpNot:           {value: "!$0"},
	core.OpBoolEqual:     equal,
	core.OpBoolToI64:     {value: "int64(0)", fixes: []fix{{when: "$0", value: "int64(1)"}}},
	core.OpTextEqual:     equal,
	core.OpTextLess:      infix("$0 < $1"),
	core.OpTextJoin:      infix("$0 + $1"),
	core.OpTextOf:        {value: "string($0)"},
	core.OpBytesOf:       {value: "<slices>.Clip([]byte($0))"},
	core.OpLen:           length,
	core.OpDrop:          {guards: []guard{pastLength}, value: "$0[$1:]", constants: indexes},
}

// Go inlines next to nothing into a large function, so the library functions that are hottest
// and simplest have forms. A string constant among their operands is then compared in place.
var (
	hasPrefix  = core.OperationNamed("strings.HasPrefix")
	hasSuffix  = core.OperationNamed("strings.HasSuffix")
	decodeRune = core.OperationNamed("utf8.DecodeRuneInString")
)

func (b *body) operate(operation *core.Operation, args []value, result *core.Type) []*atom {
	switch {
	case operation == hasPrefix:
		starts := form{value: "len($0) >= len($1) && " + glance(args[1].atoms[0]) + "$0[:len($1)] == $1"}
		return b.apply(starts, atomsOf(args), "bool")
	case operation == hasSuffix:
		return b.apply(form{value: "len($0) >= len($1) && $0[len($0)-len($1):] == $1"}, atomsOf(args), "bool")
	case operation == core.OpTextEqual && glance(args[1].atoms[0]) != "":
		equal := form{value: "len($0) == len($1) && " + glance(args[1].atoms[0]) + "$0 == $1"}
		return b.apply(equal, atomsOf(args), "bool")
	case operation == decodeRune:
		return b.decodeRune(b.variable(args[0].atoms[0]), result)
	case operation.Library() != nil:
		return b.libraryCall(operation, atomsOf(args), result)
	case operation == core.OpZero:
		return b.zeros(result)
	case operation == core.OpRequire:
		b.require(args[0].atoms[0].number, args[1].atoms[0], atomsOf(args[2:]))
		return nil
	case operation.NamesGlue():
		return b.foreignCall(operation, args[0].atoms[0].number, atomsOf(args[1:]), result)
	case operation == core.OpMake:
		return b.makeBuffer(args[0].atoms[0], args[1], result)
	case operation == core.OpSet:
		return b.set(args[0], args[1].atoms[0], args[2])
	case operation == core.OpGet && len(b.goTypes(result)) != 1:
		return b.getFields(atomsOf(args), b.goTypes(result))
	}
	given := b.apply(b.formOf(operation, args[0].coreType), atomsOf(args), b.goTypes(result)[0])
	given[0].isNarrow = isSlicing(operation) && args[0].atoms[0].isNarrow
	if operation == core.OpDrop && !args[0].atoms[0].constant && !args[1].atoms[0].constant {
		given[0].dropped = atomsOf(args)
	}
	return given
}

// glance returns a test to make before the start of $0 is compared with a long constant, or "". Go compares with a
// short one in place, and calls a function for any other. Texts that are alike, such as paths, differ at their ends.
func glance(text *atom) string {
	const longestInPlace, word = 16, 8
	if len(text.bytes) <= longestInPlace {
		return ""
	}
	var end strings.Builder
	for _, c := range text.bytes[len(text.bytes)-word:] {
		fmt.Fprintf(&end, `\x%02x`, c) // so that no byte has a meaning in a form
	}
	return fmt.Sprintf(`$0[%d:%d] == "%s" && `, len(text.bytes)-word, len(text.bytes), &end)
}

// formOf returns the form of an operation, given the type of its first operand.
func (b *body) formOf(operation *core.Operation, first *core.Type) form {
	switch operation {
	case core.OpGet:
		return form{guards: []guard{pastLastElement}, value: readOf(first), constants: indexes}
	case core.OpPeek:
		return form{value: readOf(first), constants: indexes}
	case core.OpCap:
		if isText(first) {
			return length
		}
		return form{value: "int64(cap($0))"}
	case core.OpClip:
		if isText(first) {
			return form{value: "$0"}
		}
		return form{value: "$0[:len($0):len($0)]"}
	case core.OpTake:
		if isText(first) {
			return form{guards: []guard{pastLength}, value: "$0[:$1]", constants: indexes}
		}
		return form{guards: []guard{pastCapacity}, value: "$0[:$1]", constants: indexes}
	case core.OpFloatMin:
		return b.builtinOrLibrary("min", "<slices>.Min")
	case core.OpFloatMax:
		return b.builtinOrLibrary("max", "<slices>.Max")
	}
	f, known := operationForms[operation]
	if !known {
		panic("gogen: no form for the operation " + operation.String())
	}
	return f
}

func holdsBytes(array *core.Type) bool {
	return array.Element().Kind() == core.KindByte || array.Element().Kind() == core.KindChar
}

func readOf(array *core.Type) string {
	if holdsBytes(array) {
		return getByte.value
	}
	return getElement.value
}

// builtinOrLibrary serves the many packages that declare a min or a max of their own.
func (b *body) builtinOrLibrary(builtin, library string) form {
	if _, hidden := b.declared[builtin]; hidden {
		return form{value: library + "([]float64{$0, $1})"}
	}
	return infix(builtin + "($0, $1)")
}

// element tests an index, and returns the Go for that element of a buffer.
func (b *body) element(operands []*atom) string {
	operands = b.admit(getElement, operands)
	b.guards(getElement.guards, operands)
	return b.expand(getElement.value, operands)
}

// getFields reads an element that is a struct.
func (b *body) getFields(operands []*atom, goTypes []string) []*atom {
	element := b.define(b.element(operands), b.elementType(goTypes))[0]
	var fields []*atom
	for i, goType := range goTypes {
		fields = append(fields, b.define(fmt.Sprintf("%s.F%d", element.use(), i), goType)...)
	}
	return fields
}

// set writes in place. The verifier has checked that nothing reads the buffer as it was.
func (b *body) set(buffer value, index *atom, to value) []*atom {
	stored := b.stored(to, buffer.coreType)
	b.statement(b.element([]*atom{buffer.atoms[0], index}) + " = " + stored)
	return buffer.atoms
}

// stored returns a value as an element of a buffer.
func (b *body) stored(v value, buffer *core.Type) string {
	switch {
	case holdsBytes(buffer):
		return "byte(" + b.variable(v.atoms[0]).use() + ")"
	case len(v.atoms) == 1:
		return v.atoms[0].use()
	}
	return b.elementType(b.goTypes(v.coreType)) + "{" + commas(useAll(v.atoms)) + "}"
}

var tooLong = guard{when: fmt.Sprint("uint64($0) > ", core.MaxBufferLength), fault: core.Bounds}

func (b *body) makeBuffer(size *atom, fill value, t *core.Type) []*atom {
	if !size.isBetween(0, core.MaxBufferLength) {
		size = b.variable(size)
		b.guards([]guard{tooLong}, []*atom{size})
	}
	buffer := b.define("make("+b.atomType(t)+", "+size.use()+")", b.atomType(t))
	if !allZero(fill.atoms) {
		stored, name := b.stored(fill, t), buffer[0].use()
		b.braces("for i := range "+name+" ", func() { b.statement(name + "[i] = " + stored) })
	}
	return buffer
}

func allZero(atoms []*atom) bool {
	for _, a := range atoms {
		if !a.constant || a.text != zeroOf(a.goType) {
			return false
		}
	}
	return true
}

// libraryCall converts each integer to the function's own type, and back.
func (b *body) libraryCall(operation *core.Operation, args []*atom, result *core.Type) []*atom {
	library := operation.Library()
	texts := make([]string, len(args))
	for i, arg := range args {
		switch {
		case arg.goType != "int64" || arg.isBetween(0, math.MaxInt8): // which fits every integer type
			texts[i] = arg.use()
		default:
			texts[i] = library.Params[i] + "(" + b.variable(arg).use() + ")"
		}
	}
	name := strings.TrimPrefix(operation.String(), path.Base(library.ImportPath))
	results := b.define(b.use(library.ImportPath)+name+"("+commas(texts)+")", library.Results...)
	converted := make([]*atom, len(results))
	for i, goType := range b.goTypes(result) {
		converted[i] = results[i]
		if results[i].goType != goType {
			converted[i] = b.define(goType+"("+results[i].use()+")", goType)[0]
		}
	}
	return converted
}

// decodeRune calls the library for all but an ASCII character, which is its own byte. Of a text that is the rest
// of another, it reads from the other, so that Go works out where the rest starts only for the library.
func (b *body) decodeRune(text *atom, result *core.Type) []*atom {
	operands := []*atom{text}
	decoded := b.define("int64(0), int64(1)", "int64", "int64")
	var isThere, first string
	if text.dropped == nil {
		isThere, first = b.expand("len($0) > 0", operands), b.expand("$0[0]", operands)
	} else {
		isThere, first = b.expand("$1 < int64(len($0))", text.dropped), b.expand("$0[$1]", text.dropped)
		operands = []*atom{{text: b.expand("$0[$1:]", text.dropped), goType: "string"}}
	}
	b.statement("if " + isThere + " && " + first + " < 0x80 {")
	b.indented(func() { b.add(assignmentLine, decoded[:1], "int64("+first+")") })
	b.braces("} else ", func() { b.assign(decoded, b.libraryCall(decodeRune, operands, result)) })
	return decoded
}

func (b *body) foreignCall(operation *core.Operation, number int64, args []*atom, result *core.Type) []*atom {
	name := fmt.Sprint("foreign", uint64(number))
	if fixed := b.fixedCall(number, args); fixed != "" {
		name, args = fixed, nil
	}
	name = b.useGlue(glueUse{name, b.directive}, kindOf(operation))
	var parameters []string
	for _, arg := range args {
		parameters = append(parameters, arg.goType)
	}
	b.outline(name, "func "+name+signature(parameters, b.goTypes(result)))
	return b.define(name+"("+commas(useAll(args))+")", b.goTypes(result)...)
}

// fixedCall returns the function that the glue has for these very arguments, or "".
func (p *program) fixedCall(number int64, args []*atom) string {
	var literals []int64
	for _, arg := range args {
		if !arg.isBetween(math.MinInt64, math.MaxInt64) {
			return ""
		}
		literals = append(literals, arg.number)
	}
	name := gofile.FixedName(number, literals)
	if p.firstGlue.declared(name) == nil {
		return ""
	}
	return name
}

// require calls its glue only to panic. The panic that follows tells the compiler that the path ends.
func (b *body) require(number int64, condition *atom, args []*atom) {
	b.braces("if !"+condition.use()+" ", func() {
		b.foreignCall(core.OpRequire, number, args, core.Unit)
		b.raise(core.Panic)
	})
}

func (p *program) foreignType(t *core.Type) string {
	name := p.useGlue(glueUse{name: fmt.Sprint("type", t.Number())}, "type")
	p.outline(name, "type "+name+" struct{}")
	return name
}

func (p *program) useGlue(use glueUse, kind string) string {
	p.glueUses[use] = true
	return p.glueName(use, kind)
}
