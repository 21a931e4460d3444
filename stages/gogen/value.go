package gogen

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// An atom is one Go variable or constant. A variable changes only on the way to a goto, after
// which nothing that was bound before is read. So any number of values may share an atom.
type atom struct {
	text, goType string
	constant     bool
	// number is the value of a constant int64, and bytes that of a constant string.
	number int64
	bytes  []byte
	// functionWide marks a variable that is in scope throughout its Go function.
	functionWide bool
	// read says that the Go reads this variable. If not it is printed as _, as Go demands.
	read bool
	// isNarrow marks a slice whose Core elements are I64, and whose Go elements may be narrower.
	isNarrow bool
	// dropped has the array and the index, both variables, if this is what remains of one from the other on.
	dropped []*atom
	// sums counts the wrapping additions and subtractions in the chain that ends here.
	sums int
}

// use returns the atom as an operand, where something else gives it a type.
func (a *atom) use() string {
	a.read = true
	return a.text
}

// useTyped returns the atom as an expression that has its type by itself.
func (a *atom) useTyped() string {
	if a.constant {
		return a.goType + "(" + a.text + ")"
	}
	return a.use()
}

// isBetween reports whether a is a constant integer from least to most.
func (a *atom) isBetween(least, most int64) bool {
	return a.constant && a.goType == "int64" && least <= a.number && a.number <= most
}

func useAll(atoms []*atom) []string {
	texts := make([]string, len(atoms))
	for i, a := range atoms {
		texts[i] = a.use()
	}
	return texts
}

func commas(texts []string) string { return strings.Join(texts, ", ") }

// A value is a Core value in Go.
type value struct {
	coreType *core.Type
	atoms    []*atom
}

func atomsOf(values []value) []*atom {
	var atoms []*atom
	for _, v := range values {
		atoms = append(atoms, v.atoms...)
	}
	return atoms
}

// A layout says what atoms a Core type has. A tuple has those of its fields. A sum has a tag,
// and then those of every field of every constructor, so that no value needs the heap.
type layout struct {
	goTypes []string
	// starts has, by constructor and field, the position of the field's first atom. A tuple is
	// as one constructor.
	starts [][]int
}

func (p *program) layoutOf(t *core.Type) *layout {
	if known := p.layouts[t.Key()]; known != nil {
		return known
	}
	l := &layout{}
	addFields := func(fields []*core.Type) {
		starts := make([]int, len(fields))
		for i, field := range fields {
			starts[i] = len(l.goTypes)
			l.goTypes = append(l.goTypes, p.goTypes(field)...)
		}
		l.starts = append(l.starts, starts)
	}
	switch t.Kind() {
	case core.KindUnit:
	case core.KindTuple:
		addFields(t.Fields())
	case core.KindSum:
		l.goTypes = []string{"int"}
		for _, constructor := range t.Constructors() {
			addFields(constructor.Fields)
		}
	default:
		l.goTypes = []string{p.atomType(t)}
	}
	p.layouts[t.Key()] = l
	return l
}

func (p *program) goTypes(t *core.Type) []string { return p.layoutOf(t).goTypes }

var scalarTypes = map[core.Kind]string{
	core.KindBool: "bool", core.KindI64: "int64", core.KindF64: "float64", core.KindByte: "byte",
}

// atomType returns the Go type of a Core type that is one atom.
func (p *program) atomType(t *core.Type) string {
	switch {
	case isText(t):
		return "string"
	case t.Kind() == core.KindArray || t.Kind() == core.KindBuffer:
		return "[]" + p.elementType(p.goTypes(t.Element()))
	case t.Kind() == core.KindForeign:
		return p.foreignType(t)
	}
	return scalarTypes[t.Kind()]
}

func isText(t *core.Type) bool {
	return t.Kind() == core.KindArray && t.Element().Kind() == core.KindChar
}

// elementType returns the one Go type that holds an element's atoms.
func (f *function) elementType(goTypes []string) string {
	if len(goTypes) == 1 {
		return goTypes[0]
	}
	var fields strings.Builder
	for i, goType := range goTypes {
		fmt.Fprintf(&fields, "F%d %s\n", i, goType)
	}
	if f.elements[fields.String()] == "" {
		name := fmt.Sprintf("%selement%d", f.prefix, len(f.elements))
		f.elements[fields.String()] = name
		fmt.Fprintf(&f.declarations, "\ntype %s = struct {\n%s}\n", name, &fields)
	}
	return f.elements[fields.String()]
}

// field returns one field of a tuple or a sum.
func (p *program) field(of value, constructor, index int) value {
	fieldType := of.coreType.FieldsOf(uint32(constructor))[index]
	start := p.layoutOf(of.coreType).starts[constructor][index]
	return value{fieldType, of.atoms[start : start+len(p.goTypes(fieldType))]}
}

// construct returns the atoms of a sum. The fields of the other constructors are zero.
func (p *program) construct(sum *core.Type, constructor uint32, fields []value) []*atom {
	atoms := p.zeros(sum)
	atoms[0] = &atom{text: fmt.Sprint(constructor), goType: "int", constant: true}
	for i, start := range p.layoutOf(sum).starts[constructor] {
		copy(atoms[start:], fields[i].atoms)
	}
	return atoms
}

func (p *program) zeros(t *core.Type) []*atom {
	var atoms []*atom
	for _, goType := range p.goTypes(t) {
		atoms = append(atoms, &atom{text: zeroOf(goType), goType: goType, constant: true})
	}
	return atoms
}

func zeroOf(goType string) string {
	switch {
	case goType == "bool":
		return "false"
	case goType == "int" || goType == "int64":
		return "0"
	case goType == "float64":
		return "0.0"
	case goType == "string":
		return `""`
	case strings.HasPrefix(goType, "[]"):
		return "nil"
	}
	return "[1]" + goType + "{}[0]" // of a foreign type, whatever it is
}

func (b *body) literal(v core.Value) value {
	if v.Kind() == core.KindUnit {
		return value{coreType: core.Unit}
	}
	text, goType := b.scalarText(v), scalarTypes[v.Kind()]
	if !isGoConstant(v) {
		return value{core.F64, b.define(text, goType)}
	}
	return value{v.ScalarType(), []*atom{{text: text, goType: goType, constant: true, number: v.I64()}}}
}

// isGoConstant is false of a NaN, an infinity and minus zero.
func isGoConstant(v core.Value) bool {
	x := v.F64()
	return v.Kind() != core.KindF64 || !math.IsNaN(x) && !math.IsInf(x, 0) && (x != 0 || !math.Signbit(x))
}

func (f *file) scalarText(v core.Value) string {
	switch v.Kind() {
	case core.KindBool:
		return strconv.FormatBool(v.Bool())
	case core.KindI64:
		return strconv.FormatInt(v.I64(), 10)
	}
	x := v.F64()
	if !isGoConstant(v) {
		return fmt.Sprintf("%s.Float64frombits(%#x)", f.use("math"), math.Float64bits(x))
	}
	text := strconv.FormatFloat(x, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}
