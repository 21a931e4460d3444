package golower

import (
	"go/types"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// This file lowers the caller's memory. Core holds a reference into it as a foreign
// value, and each use is one line of Go in the glue, which does just what the original
// does. Whatever reads or writes memory, or may panic, is a step, and the proof keeps
// steps in order. So it does not matter which of these references overlap.
//
// A view is not read in order, so it must not overlap what is written: see writeHost.

var anyType = types.Universe.Lookup("any").Type()

// viewableArrays has the element types for which a Go slice is a Core array.
var viewableArrays = map[types.BasicKind]*core.Type{
	types.Float64: floatArray, types.Int64: integerArray, types.Uint8: byteArray,
}

// The payload of each of these kinds is the Go value, which may be nil.
type (
	hostPointerKind struct {
		pointee types.Type
		origin  origin
	}
	hostSliceKind struct {
		of     types.Type
		origin origin
	}
	hostMapKind struct{ typ *types.Map }
	// An interface of any type is held as an any.
	hostInterfaceKind struct{}
	hostFunctionKind  struct{ typ types.Type }
)

func (hostPointerKind) label() string   { return "Host" }
func (hostSliceKind) label() string     { return "HostSlice" }
func (hostMapKind) label() string       { return "HostMap" }
func (hostInterfaceKind) label() string { return "HostInterface" }
func (hostFunctionKind) label() string  { return "HostFunction" }

// An intake takes a Go value apart into Core values.
type intake struct {
	// expressions give the Core values in Go, and types are theirs.
	expressions []string
	types       []*core.Type
	// build makes the value, from those Core values.
	build func(rest *[]core.Operand) value
}

// intakeOf returns how to take in a Go expression of type t. If that is a slice, it is of an origin.
func (b *builder) intakeOf(expression string, t types.Type, from origin) intake {
	single := func(expression string, carrier *core.Type, build func(core.Operand) value) intake {
		return intake{[]string{expression}, []*core.Type{carrier}, func(rest *[]core.Operand) value {
			operand := (*rest)[0]
			*rest = (*rest)[1:]
			return build(operand)
		}}
	}
	foreign := func(held types.Type, k kind) intake {
		if !b.glue.CanName(held) {
			return lostIntake(cannotName(held))
		}
		build := func(operand core.Operand) value { return b.refer(k, b.plain(operand)) }
		return single(expression, b.glue.foreignType(held), build)
	}
	if scalar := scalarType(t); scalar != nil {
		return single(conversion(b.glue.carrierName(scalar), t.String(), expression), scalar, b.plain)
	}
	switch t := b.canonical(t.Underlying()).(type) {
	case *types.Pointer:
		return foreign(t, hostPointerKind{b.canonical(t.Elem()), theCallers})
	case *types.Map:
		return foreign(t, hostMapKind{t})
	case *types.Interface:
		return foreign(anyType, hostInterfaceKind{})
	case *types.Signature:
		return foreign(t, hostFunctionKind{t})
	case *types.Slice:
		array := b.viewedAs(t.Elem(), from)
		if array == nil {
			return foreign(t, hostSliceKind{b.canonical(t.Elem()), from})
		}
		return single(expression, array, func(operand core.Operand) value {
			isNil := b.pure(core.Bool, "return a == nil", operand)
			return b.refer(viewKind{array, from, false}, b.plains(operand, isNil)...)
		})
	}
	return b.intakeOfParts(expression, t)
}

func lostIntake(v value) intake {
	return intake{build: func(*[]core.Operand) value { return v }}
}

func cannotName(t types.Type) value {
	return lost("a dynamic value of type %s, which the generated file cannot name", describe(t))
}

func (b *builder) mustName(t types.Type) {
	if !b.glue.CanName(t) {
		b.mustHold(cannotName(t))
	}
}

func hiddenField(field *types.Var) value {
	return lost("a use of the unexported field %s of a dynamic struct from another package", field.Name())
}

func (b *builder) intakeOfParts(expression string, t types.Type) intake {
	list, ok := partTypes(t)
	if !ok {
		return lostIntake(notHeld(t))
	}
	var whole intake
	var parts []intake
	for i, partType := range list {
		var part intake
		fields, isStruct := t.Underlying().(*types.Struct)
		switch {
		case !isStruct:
			part = b.intakeOf(code("%s[%d]", expression, i), partType, theCallers)
		case b.glue.CanSelect(fields.Field(i)):
			part = b.intakeOf(expression+"."+fields.Field(i).Name(), partType, theCallers)
		default:
			part = lostIntake(hiddenField(fields.Field(i)))
		}
		parts = append(parts, part)
		whole.expressions = append(whole.expressions, part.expressions...)
		whole.types = append(whole.types, part.types...)
	}
	whole.build = func(rest *[]core.Operand) value {
		return fromParts(t, func(i int, _ types.Type) value { return parts[i].build(rest) })
	}
	return whole
}

// viewedAs returns the array that a slice of the host's is, or nil if it is not a view.
func (b *builder) viewedAs(element types.Type, from origin) *core.Type {
	basic, ok := types.Unalias(element).(*types.Basic)
	if !ok || from == madeByGo {
		return nil
	}
	array := viewableArrays[basic.Kind()]
	if b.hostArrays[array] || b.notViewed[from] {
		return nil
	}
	return array
}

// fromHost is a step that runs a Go statement, and then gives a Go expression of type t.
func (b *builder) fromHost(t types.Type, from origin, statement, expression string, args ...core.Operand) value {
	in := b.intakeOf(expression, t, from)
	body := strings.TrimSpace(code("%s\nreturn %s", statement, strings.Join(in.expressions, ", ")))
	operands := b.callGo(core.OpForeignStep, in.types, body, args)
	return in.build(&operands)
}

// fromHostIfThere is a step that gives a value and a bool, by a Go expression that can give both.
func (b *builder) fromHostIfThere(t types.Type, expression string, args ...core.Operand) value {
	in := b.intakeOf("v", t, theCallers)
	body := code("v, ok := %s\nreturn %s", expression, strings.Join(append(in.expressions, "ok"), ", "))
	if len(in.expressions) == 0 {
		body = code("_, ok := %s\nreturn ok", expression)
	}
	operands := b.callGo(core.OpForeignStep, append(in.types, core.Bool), body, args)
	found := in.build(&operands)
	return record(found, b.plain(operands[0]))
}

// writeHost is a step that writes values of type t to memory of an origin.
//
// No view may overlap that memory. If it is a slice that the entry was given, the glue
// tests it against the entry's views, and calls the original if they overlap. Where there
// is no such test, no slice with elements like those written is a view.
func (b *builder) writeHost(to origin, t types.Type, body string, args ...core.Operand) {
	b.noteWrite(callersMemory)
	b.checkOrder(func(p *place) bool { return p == callersMemory })
	if to == madeByGo {
		b.callGo(core.OpForeignStep, nil, body, args)
		return
	}
	for _, kind := range []types.BasicKind{types.Float64, types.Int64, types.Uint8} {
		if !holds(t, func(part types.Type) bool { return isKind(part, kind) }) {
			continue
		}
		need(b.notViewed, theCallers)
		if to == theCallers || b.wanted.StandAlone {
			need(b.hostArrays, viewableArrays[kind])
		}
	}
	learn(b.lowering, b.written, to)
	// The comment keeps this function apart from one that does the same to new memory.
	body += " // The caller can see this write."
	number := b.glue.function(b.draft.typesOf(args), nil, body)
	if _, known := b.draft.writes[number]; !known {
		b.draft.writes[number] = b.pos
	}
	b.callGo(core.OpForeignStep, nil, body, args)
}

func (k hostPointerKind) field(b *builder, payload []value, _ types.Type, i int) value {
	field := k.pointee.Underlying().(*types.Struct).Field(i)
	switch {
	case !b.glue.CanSelect(field):
		b.mustHold(hiddenField(field))
	case !b.glue.CanName(field.Type()):
		b.mustHold(cannotName(field.Type()))
	}
	return b.hostPointer(field.Type(), k.origin, "return &a."+field.Name(), payload[0].operand)
}

func (b *builder) hostPointer(to types.Type, in origin, body string, args ...core.Operand) value {
	pointer := b.step(b.glue.foreignType(types.NewPointer(to)), body, args...)
	return b.refer(hostPointerKind{b.canonical(to), in}, b.plain(pointer))
}

func (k hostPointerKind) slice(b *builder, payload []value, t *types.Array) value {
	b.mustName(t.Elem())
	slice := b.step(b.glue.foreignType(types.NewSlice(t.Elem())), "return a[:]", payload[0].operand)
	return b.refer(hostSliceKind{b.canonical(t.Elem()), k.origin}, b.plain(slice))
}

// load takes in a whole struct or array at once, too.
func (k hostPointerKind) load(b *builder, payload []value, _ types.Type) value {
	b.noteRead(callersMemory)
	return b.fromHost(k.pointee, theCallers, "_ = *a", "(*a)", payload[0].operand)
}

func (k hostPointerKind) store(b *builder, payload []value, _ types.Type, v value) {
	if holds(k.pointee, isReference) {
		// What is stored may be written under its old name, and read back under the new one.
		need(b.notViewed, theCallers)
	}
	stored := b.toHost(v, k.pointee, nil)
	b.writeHost(k.origin, k.pointee, code("*a = %s(b)", b.glue.name(k.pointee)), payload[0].operand, stored)
}

func (hostSliceKind) length(b *builder, payload []value) core.Operand {
	return b.pure(core.I64, "return int64(len(a))", payload[0].operand)
}

func (k hostSliceKind) capacity(b *builder, payload []value) core.Operand {
	if k.origin == madeByGo {
		b.bailOnCapacity()
	}
	return b.pure(core.I64, "return int64(cap(a))", payload[0].operand)
}

func (k hostSliceKind) element(b *builder, payload []value, _ types.Type, index core.Operand) value {
	return b.hostPointer(k.of, k.origin, "return &a[b]", payload[0].operand, index)
}

func (k hostSliceKind) reslice(b *builder, payload []value, _ types.Type, at bounds) value {
	if k.origin == madeByGo {
		b.requireWithin(at, k.length(b, payload))
	}
	slice := payload[0].operand
	body, args := "return a[b:]", []core.Operand{slice, at.low}
	if at.hasHigh {
		body, args = "return a[b:c]", append(args, at.high)
	}
	if at.hasMax {
		body, args = "return a[b:c:d]", append(args, at.max)
	}
	return b.refer(k, b.plain(b.step(b.draft.typeOf(slice), body, args...)))
}

// grow makes a slice longer by count elements, in place if there is room, as append does.
func (k hostSliceKind) grow(b *builder, payload []value, count core.Operand) value {
	slice := payload[0].operand
	b.noteRead(callersMemory)
	body := code("if int(b) <= cap(a)-len(a) {\nreturn a[:len(a)+int(b)]\n}\nreturn append(a, make([]%s, b)...)",
		b.glue.name(k.of))
	return b.refer(k, b.plain(b.step(b.draft.typeOf(slice), body, slice, count)))
}
