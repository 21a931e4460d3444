package core

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
)

// An Operation is one of those that profiles X2 and X3 add. Unlike a [Primitive] it is encoded
// by name, may take any number of operands, and may serve several types.
type Operation struct {
	name   string
	faults []Fault
	typing typing
	// apply is nil for an operation that only the host language can do.
	apply func(args []Value, result *Type) (Value, Fault)
	// scans says that the operation may read all the elements of its arrays.
	scans   bool
	library *LibraryFunction

	needsX3, namesGlue, isQuestion bool
}

// A typing returns the type of an operation's result, or nil if it cannot take such
// arguments. declared is the type of the Let that it stands in.
type typing func(args []*Type, declared *Type) *Type

var operationsByName = map[string]*Operation{}

func define(o Operation) *Operation {
	operationsByName[o.name] = &o
	return &o
}

// OperationNamed returns the operation with this name, or nil.
func OperationNamed(name string) *Operation { return operationsByName[name] }

// Operations returns every operation, in order of name.
func Operations() []*Operation {
	byName := func(a, b *Operation) int { return cmp.Compare(a.name, b.name) }
	return slices.SortedFunc(maps.Values(operationsByName), byName)
}

func (o *Operation) String() string { return o.name }

// Faults returns what o may raise, in canonical order. It is empty if o is total.
func (o *Operation) Faults() []Fault { return o.faults }

// Result returns the type that o gives for arguments of these types, or nil if it does
// not take them. declared is the type that is wanted, and may be nil. It decides only
// what a foreign operation gives, and whether a buffer that is made holds Byte or I64.
func (o *Operation) Result(args []*Type, declared *Type) *Type { return o.typing(args, declared) }

// IsForeign reports whether only the host language can do o.
func (o *Operation) IsForeign() bool { return o.apply == nil }

// Library returns the Go function that o stands for, or nil.
func (o *Operation) Library() *LibraryFunction { return o.library }

// Apply computes o, which must not be foreign, on arguments of the right types.
// [OpSet] changes its buffer in place.
func (o *Operation) Apply(args []Value, result *Type) (Value, Fault) { return o.apply(args, result) }

// Cost returns the steps that applying o takes, beyond those of its Let.
func (o *Operation) Cost(args []Value) uint64 {
	const elementsPerStep = 8
	elements := uint64(0)
	if o == OpMake && args[0].bits <= MaxBufferLength {
		elements = args[0].bits
	}
	for _, arg := range args {
		if o.scans && arg.kind == KindArray {
			elements += uint64(arg.Array().Len())
		}
	}
	return elements / elementsPerStep
}

// fixed is the typing of an operation that has one signature. An array may be in any region.
func fixed(result *Type, params ...*Type) typing {
	return func(args []*Type, _ *Type) *Type {
		if !slices.EqualFunc(args, params, equalButForRegion) {
			return nil
		}
		return result
	}
}

func equalButForRegion(t, u *Type) bool {
	if t.kind == KindArray && u.kind == KindArray {
		return t.Element().Equal(u.Element())
	}
	return t.Equal(u)
}

// total defines an operation that has one signature and never raises.
func total(name string, signature typing, apply func(args []Value) Value) *Operation {
	return define(Operation{
		name: name, typing: signature, scans: true,
		apply: func(args []Value, _ *Type) (Value, Fault) { return apply(args), NoFault },
	})
}

// division defines a quotient or a remainder, which raises only for a divisor of zero.
func division(name string, divide func(a, b Value) int64) *Operation {
	return define(Operation{
		name: name, typing: fixed(I64, I64, I64), faults: []Fault{DivisionByZero},
		apply: func(args []Value, _ *Type) (Value, Fault) {
			if args[1].bits == 0 {
				return Value{}, DivisionByZero
			}
			return I64Value(divide(args[0], args[1])), NoFault
		},
	})
}

// Go's / and % on int64, where the least value by -1 wraps, and on uint64.
var (
	OpWrappingDiv = division("wrapping_div", func(a, b Value) int64 { return a.I64() / b.I64() })
	OpWrappingRem = division("wrapping_rem", func(a, b Value) int64 { return a.I64() % b.I64() })
	OpUnsignedDiv = division("unsigned_div", func(a, b Value) int64 { return int64(a.bits / b.bits) })
	OpUnsignedRem = division("unsigned_rem", func(a, b Value) int64 { return int64(a.bits % b.bits) })
)

// Total operations on scalars, each as Go does it.
var (
	OpUnsignedLess = total("unsigned_less", fixed(Bool, I64, I64), func(args []Value) Value {
		return BoolValue(args[0].bits < args[1].bits)
	})
	OpUnsignedToF64 = total("unsigned_to_f64", fixed(F64, I64), func(args []Value) Value {
		return F64Value(float64(args[0].bits))
	})
	OpNot = total("not", fixed(Bool, Bool), func(args []Value) Value {
		return BoolValue(!args[0].Bool())
	})
	OpBoolEqual = total("bool_equal", fixed(Bool, Bool, Bool), func(args []Value) Value {
		return BoolValue(args[0].Bool() == args[1].Bool())
	})
	OpBoolToI64 = total("bool_to_i64", fixed(I64, Bool), func(args []Value) Value {
		return I64Value(int64(args[0].bits))
	})
	OpFloatMin = total("float_min", fixed(F64, F64, F64), func(args []Value) Value {
		return F64Value(min(args[0].F64(), args[1].F64()))
	})
	OpFloatMax = total("float_max", fixed(F64, F64, F64), func(args []Value) Value {
		return F64Value(max(args[0].F64(), args[1].F64()))
	})
)

// Go's ==, < and + on strings, and its conversions between a string and bytes. The
// bytes have no spare capacity.
var (
	OpTextEqual = total("text_equal", fixed(Bool, Text, Text), func(args []Value) Value {
		return BoolValue(bytes.Equal(args[0].Array().Bytes, args[1].Array().Bytes))
	})
	OpTextLess = total("text_less", fixed(Bool, Text, Text), func(args []Value) Value {
		return BoolValue(bytes.Compare(args[0].Array().Bytes, args[1].Array().Bytes) < 0)
	})
	OpTextJoin = total("text_join", fixed(Text, Text, Text), func(args []Value) Value {
		joined := slices.Concat(args[0].Array().Bytes, args[1].Array().Bytes)
		return ArrayValue(&Array{Element: KindChar, Bytes: joined})
	})
	OpTextOf = total("text_of", fixed(Text, ArrayOf(Byte, 0)), func(args []Value) Value {
		return ArrayValue(&Array{Element: KindChar, Bytes: args[0].Array().Bytes})
	})
	OpBytesOf = total("bytes_of", fixed(ArrayOf(Byte, 0), Text), func(args []Value) Value {
		return ArrayValue(&Array{Element: KindByte, Bytes: args[0].Array().Bytes})
	})
)

// The host language's own functions. The first operand is a literal that numbers the function.
var (
	// OpForeign is pure and total. Its arguments are scalars, arrays or foreign values.
	OpForeign = define(Operation{name: "foreign", typing: foreignTyping(isLeaf), namesGlue: true})
	// OpForeignStep may raise, and may read and write the host's memory, so it is never
	// dropped, repeated or reordered. It may read a buffer that is an operand, but not
	// keep or change it.
	OpForeignStep = define(Operation{
		name: "foreign_step", faults: []Fault{Bounds}, typing: foreignTyping(canLend), namesGlue: true,
	})
)

func isLeaf(t *Type) bool { return t.IsScalar() || t.kind == KindArray || t.kind == KindForeign }

func canLend(t *Type) bool { return !t.hasBuffer || t.kind == KindBuffer }

func foreignTyping(takes func(*Type) bool) typing {
	return func(args []*Type, declared *Type) *Type {
		if len(args) == 0 || args[0].kind != KindI64 || declared == nil || declared.hasBuffer {
			return nil
		}
		for _, arg := range args {
			if !takes(arg) {
				return nil
			}
		}
		return declared
	}
}
