package goprograms

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

type kind int

const (
	integerKind kind = iota
	floatKind
	boolKind
	stringKind
	arrayKind
	structKind
	sliceKind
	pointerKind
	mapKind   // with string keys
	shapeKind // the interface that support.go declares
	anyKind   // holds only comparable values
	errorKind
	functionKind // func(int) int
)

const arrayLength = 4

// A goType is a type of a generated program. Two are the same if their names are.
type goType struct {
	name    string
	kind    kind
	element *goType
	fields  []field
	// least and most bound the constants of an integer type.
	least, most int64
}

type field struct {
	name string
	typ  *goType
}

func integerType(name string, least, most int64) *goType {
	return &goType{name: name, kind: integerKind, least: least, most: most}
}

var (
	intType      = integerType("int", math.MinInt64, math.MaxInt64)
	int64Type    = integerType("int64", math.MinInt64, math.MaxInt64)
	byteType     = integerType("uint8", 0, math.MaxUint8)
	runeType     = integerType("int32", math.MinInt32, math.MaxInt32)
	integerTypes = []*goType{
		integerType("int8", math.MinInt8, math.MaxInt8), integerType("int16", math.MinInt16, math.MaxInt16),
		runeType, int64Type, byteType, integerType("uint16", 0, math.MaxUint16),
		integerType("uint32", 0, math.MaxUint32), integerType("uint64", 0, math.MaxInt64),
		integerType("uint", 0, math.MaxInt64),
	}
	// parameterType is the type parameter of a generic function, which may be any integer type.
	parameterType = integerType("T", 0, math.MaxInt8)

	floatType    = &goType{name: "float64", kind: floatKind}
	float32Type  = &goType{name: "float32", kind: floatKind}
	boolType     = &goType{name: "bool", kind: boolKind}
	stringType   = &goType{name: "string", kind: stringKind}
	shapeType    = &goType{name: "shape", kind: shapeKind}
	anyType      = &goType{name: "any", kind: anyKind}
	errorType    = &goType{name: "error", kind: errorKind}
	functionType = &goType{name: "func(int) int", kind: functionKind}
)

func arrayOf(t *goType) *goType {
	return &goType{name: fmt.Sprintf("[%d]%s", arrayLength, t.name), kind: arrayKind, element: t}
}

func sliceOf(t *goType) *goType   { return &goType{name: "[]" + t.name, kind: sliceKind, element: t} }
func pointerTo(t *goType) *goType { return &goType{name: "*" + t.name, kind: pointerKind, element: t} }
func mapTo(t *goType) *goType {
	return &goType{name: "map[string]" + t.name, kind: mapKind, element: t}
}

func (t *goType) isScalar() bool { return t.kind <= stringKind }

// sharesMemory reports whether a copy of a value can be used to write to what the value leads to.
func (t *goType) sharesMemory() bool {
	if t.kind == arrayKind {
		return t.element.sharesMemory()
	}
	fieldShares := func(f field) bool { return f.typ.sharesMemory() }
	return t.kind == sliceKind || t.kind == pointerKind || slices.ContainsFunc(t.fields, fieldShares)
}

func (t *goType) declaration() string {
	var text strings.Builder
	for _, f := range t.fields {
		fmt.Fprintf(&text, "%s %s\n", f.name, f.typ.name)
	}
	return fmt.Sprintf("type %s struct {\n%s}\n", t.name, text.String())
}

var (
	floats = []string{"0.5", "1", "-1", "2.25", "-0.1", "3", "1e10", "-7.75", "255.5", "1e-7", "4294967296"}
	words  = []string{"", "a", "ab", "abc", "b/a", "é", "añb", "世界", "A z"}
)

// constant returns a constant of a scalar type, which is valid as Go and as JSON.
func (g *generator) constant(t *goType) string {
	switch t.kind {
	case floatKind:
		return pick(g, floats...)
	case boolKind:
		return pick(g, "true", "false")
	case stringKind:
		return strconv.Quote(pick(g, words...))
	}
	value := max(t.least, g.Int64N(12)-3)
	if g.oneIn(4) {
		value = pick(g, t.least, t.most, t.most-1, t.most/2+1, g.Int64N(t.most))
	}
	return strconv.FormatInt(value, 10)
}

// data returns a constant value of a type that JSON can hold, as Go or else as JSON.
func (g *generator) data(t *goType, asJSON bool) string {
	var parts []string
	switch t.kind {
	case arrayKind, sliceKind:
		length := arrayLength
		if t.kind == sliceKind {
			length = 1 + g.IntN(5)
		}
		for range length {
			parts = append(parts, g.data(t.element, asJSON))
		}
		if asJSON {
			return "[" + strings.Join(parts, ", ") + "]"
		}
	case mapKind:
		for _, i := range g.Perm(len(words))[:g.IntN(len(words))] {
			parts = append(parts, strconv.Quote(words[i])+": "+g.data(t.element, asJSON))
		}
	case structKind:
		for _, f := range t.fields {
			key := f.name
			if asJSON {
				key = strconv.Quote(key)
			}
			parts = append(parts, key+": "+g.data(f.typ, asJSON))
		}
	default:
		return g.constant(t)
	}
	if asJSON {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return t.name + "{" + strings.Join(parts, ", ") + "}"
}
