package core

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
)

// A Kind is the outermost form of a type or a value.
type Kind uint8

// The kinds. KindByte and KindChar are only ever elements, and reading one gives an
// I64. Those from KindChar on are X2 only.
const (
	KindUnit Kind = iota
	KindBool
	KindI64
	KindF64
	KindTuple
	KindSum
	KindArray
	KindByte
	KindChar
	KindBuffer
	KindForeign
)

// A Region names where an array lives. It is part of the array's type.
type Region uint32

// A Type is immutable, and knows its digest, depth and size, so comparing or
// measuring one takes constant time however much of it is shared.
type Type struct {
	kind         Kind
	extended     bool
	needsX2      bool
	hasArray     bool
	hasBuffer    bool
	hasForeign   bool
	region       Region
	number       uint32
	depth        int
	size         int
	name         string
	fields       []*Type
	constructors []Constructor
	key          TypeKey
}

// A TypeKey is equal for two types exactly when they are.
type TypeKey [sha256.Size]byte

// A Constructor is one alternative of a sum.
type Constructor struct {
	Name   string
	Fields []*Type
}

// The types that have no parts.
var (
	Unit = seal(&Type{kind: KindUnit})
	Bool = seal(&Type{kind: KindBool})
	I64  = seal(&Type{kind: KindI64})
	F64  = seal(&Type{kind: KindF64})
	Byte = seal(&Type{kind: KindByte, extended: true})
	Char = seal(&Type{kind: KindChar, extended: true, needsX2: true})
)

// Text is a read-only array that is a string in Go. Its capacity is always its length.
var Text = ArrayOf(Char, 0)

// TupleOf returns a tuple type, which keeps the slice.
func TupleOf(fields ...*Type) *Type {
	return seal(&Type{kind: KindTuple, fields: fields})
}

// SumOf returns a sum type, which keeps the slice.
func SumOf(name string, constructors ...Constructor) *Type {
	return seal(&Type{kind: KindSum, name: name, constructors: constructors})
}

// ArrayOf returns a read-only array type.
func ArrayOf(element *Type, region Region) *Type {
	return seal(&Type{
		kind: KindArray, region: region, fields: []*Type{element},
		hasArray: true, extended: element.kind != KindF64,
	})
}

// BufferOf returns the type of an array that can be set. Its element is Byte, or any
// type that holds no buffer.
func BufferOf(element *Type) *Type {
	return seal(&Type{kind: KindBuffer, fields: []*Type{element}, hasBuffer: true, extended: true, needsX2: true})
}

// ForeignOf returns a type of the host language, whose values Core can only hand on.
func ForeignOf(number uint32) *Type {
	return seal(&Type{kind: KindForeign, number: number, hasForeign: true, extended: true, needsX2: true})
}

func seal(t *Type) *Type {
	t.size = 1
	b := binary.BigEndian.AppendUint32([]byte{byte(t.kind)}, uint32(t.region))
	b = binary.BigEndian.AppendUint32(b, t.number)
	include := func(name string, parts []*Type) {
		b = append(binary.BigEndian.AppendUint64(b, uint64(len(name))), name...)
		b = binary.BigEndian.AppendUint64(b, uint64(len(parts)))
		t.size = min(t.size+len(name), math.MaxInt32)
		for _, part := range parts {
			b = append(b, part.key[:]...)
			t.depth = max(t.depth, part.depth+1)
			t.size = min(t.size+part.size, math.MaxInt32)
			t.extended = t.extended || part.extended
			t.needsX2 = t.needsX2 || part.needsX2
			t.hasArray = t.hasArray || part.hasArray
			t.hasBuffer = t.hasBuffer || part.hasBuffer
			t.hasForeign = t.hasForeign || part.hasForeign
		}
	}
	include(t.name, t.fields)
	for _, c := range t.constructors {
		include(c.Name, c.Fields)
	}
	t.key = sha256.Sum256(b)
	return t
}

// Kind returns the outermost form of t.
func (t *Type) Kind() Kind { return t.kind }

// Fields returns the fields of a tuple. The caller must not change them.
func (t *Type) Fields() []*Type { return t.fields }

// FieldsOf returns the fields of a tuple, or of one of a sum's constructors, and
// otherwise nothing. The caller must not change them.
func (t *Type) FieldsOf(constructor uint32) []*Type {
	switch {
	case t.kind == KindTuple:
		return t.fields
	case int64(constructor) < int64(len(t.constructors)):
		return t.constructors[constructor].Fields
	}
	return nil
}

// Name returns the name of a sum.
func (t *Type) Name() string { return t.name }

// Constructors returns the alternatives of a sum. The caller must not change them.
func (t *Type) Constructors() []Constructor { return t.constructors }

// Element returns the element type of an array or a buffer.
func (t *Type) Element() *Type { return t.fields[0] }

// ElementRead returns the type that reading an array or a buffer gives.
func (t *Type) ElementRead() *Type {
	if kind := t.Element().kind; kind == KindByte || kind == KindChar {
		return I64
	}
	return t.Element()
}

// Number returns the number of a foreign type.
func (t *Type) Number() uint32 { return t.number }

// Region returns the region of an array.
func (t *Type) Region() Region { return t.region }

// Equal reports whether t and u have the same bytes. Names and regions count.
func (t *Type) Equal(u *Type) bool { return t == u || t.key == u.key }

// Key returns a map key for t.
func (t *Type) Key() TypeKey { return t.key }

// Depth returns how deep t nests: 0 for a type with no parts.
func (t *Type) Depth() int { return t.depth }

// Size returns how large t is when written out: one for each type in it, and one
// for each byte of a name. It saturates at 2^31-1.
func (t *Type) Size() int { return t.size }

// IsScalar reports whether a value of type t can be a literal.
func (t *Type) IsScalar() bool { return t.kind <= KindF64 }

// HasBuffer reports whether t is a buffer or holds one.
func (t *Type) HasBuffer() bool { return t.hasBuffer }

// HasForeign reports whether t is a foreign type or holds one.
func (t *Type) HasForeign() bool { return t.hasForeign }

// NeedsX2 reports whether t is outside profile X1.
func (t *Type) NeedsX2() bool { return t.needsX2 }

// HasArray reports whether t is a read-only array or holds one.
func (t *Type) HasArray() bool { return t.hasArray }

// NeedsX1 reports whether t is outside profile P1V0.
func (t *Type) NeedsX1() bool { return t.extended }

// String describes t for a message, and cuts a long type short.
func (t *Type) String() string {
	var b strings.Builder
	t.describe(&b)
	return b.String()
}

func (t *Type) describe(b *strings.Builder) {
	const longest = 80
	switch t.kind {
	case KindTuple:
		b.WriteByte('(')
		for i, field := range t.fields {
			if i > 0 {
				b.WriteString(", ")
			}
			if b.Len() > longest {
				b.WriteString("...")
				break
			}
			field.describe(b)
		}
		b.WriteByte(')')
	case KindSum:
		fmt.Fprintf(b, "%.*s", longest, t.name)
	case KindBuffer:
		b.WriteString("Buffer<")
		t.Element().describe(b)
		b.WriteByte('>')
	case KindForeign:
		fmt.Fprintf(b, "Foreign<%d>", t.number)
	case KindArray:
		if t.Element().kind == KindChar {
			b.WriteString("Text")
		} else {
			b.WriteByte('[')
			t.Element().describe(b)
			b.WriteByte(']')
		}
		if t.region != 0 {
			fmt.Fprintf(b, "@%d", t.region)
		}
	default:
		b.WriteString(kindNames[t.kind])
	}
}

var kindNames = [...]string{
	KindUnit: "Unit", KindBool: "Bool", KindI64: "I64", KindF64: "F64", KindByte: "Byte", KindChar: "Char",
}
