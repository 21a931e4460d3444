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

// The kinds. KindByte is only ever the element of an array; reading one gives
// an I64.
const (
	KindUnit Kind = iota
	KindBool
	KindI64
	KindF64
	KindTuple
	KindSum
	KindArray
	KindByte
)

// A Region names where an array lives. It is part of the array's type.
type Region uint32

// A Type is immutable, and knows its digest, depth and size, so comparing or
// measuring one takes constant time however much of it is shared.
type Type struct {
	kind         Kind
	extended     bool
	hasArray     bool
	region       Region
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
)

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

func seal(t *Type) *Type {
	t.size = 1
	b := binary.BigEndian.AppendUint32([]byte{byte(t.kind)}, uint32(t.region))
	include := func(name string, parts []*Type) {
		b = append(binary.BigEndian.AppendUint64(b, uint64(len(name))), name...)
		b = binary.BigEndian.AppendUint64(b, uint64(len(parts)))
		t.size = min(t.size+len(name), math.MaxInt32)
		for _, part := range parts {
			b = append(b, part.key[:]...)
			t.depth = max(t.depth, part.depth+1)
			t.size = min(t.size+part.size, math.MaxInt32)
			t.extended = t.extended || part.extended
			t.hasArray = t.hasArray || part.hasArray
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

// Element returns the element type of an array.
func (t *Type) Element() *Type { return t.fields[0] }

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

// HasArray reports whether t is an array or holds one.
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
	case KindArray:
		b.WriteByte('[')
		t.Element().describe(b)
		b.WriteByte(']')
		if t.region != 0 {
			fmt.Fprintf(b, "@%d", t.region)
		}
	default:
		b.WriteString([...]string{KindUnit: "Unit", KindBool: "Bool", KindI64: "I64", KindF64: "F64", KindByte: "Byte"}[t.kind])
	}
}
