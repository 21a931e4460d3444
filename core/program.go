package core

import (
	"cmp"
	"slices"
)

// The structural limits. A body, an outermost type and the entry's call are each
// at depth 0.
const (
	MaxTerms     = 1_000_000
	MaxDepth     = 256 // of terms (in X1, of branches only), types and values
	MaxCallDepth = 256
)

// The limits of profile X2 that differ. Its encoding writes each type once, so there a
// type's [Type.Size] needs a limit of its own.
const (
	MaxTermsX2     = 10_000_000
	MaxCallDepthX2 = 10_000
	MaxTypeSizeX2  = 1 << 22
)

// A FunctionID names a function within a program.
type FunctionID uint32

// A Local names a value within a function. It is bound exactly once there.
type Local uint32

// A Program is a set of functions, in order of increasing id.
type Program struct {
	Entry     FunctionID
	Functions []*Function
	// Deep puts the program in profile X2, for the sake of its limits, even if it uses
	// nothing else of it. Every program that is decoded from X2's encoding has it set.
	Deep bool
}

// Index returns the position of a function in p.Functions, which must be in order.
func (p *Program) Index(id FunctionID) (int, bool) {
	return slices.BinarySearchFunc(p.Functions, id, func(f *Function, id FunctionID) int {
		return cmp.Compare(f.ID, id)
	})
}

// Function returns the function with this id, or nil.
func (p *Program) Function(id FunctionID) *Function {
	if i, ok := p.Index(id); ok {
		return p.Functions[i]
	}
	return nil
}

// A Function declares the regions of its arrays and the faults it may raise.
type Function struct {
	ID      FunctionID
	Regions []Region
	Params  []Param
	Effects []Fault
	Result  *Type
	Body    Block
}

// A Param is a function's parameter.
type Param struct {
	Local Local
	Type  *Type
}

// A Block is a term: a run of Lets, each the "next" of the one before, and the
// term that ends the run.
type Block struct {
	Lets []Let
	Exit Exit
}

// A Let binds the result of an rvalue.
type Let struct {
	Local Local
	Type  *Type
	Value RValue
}

// An RValueKind is the form of an rvalue.
type RValueKind uint8

// The rvalues, with the fields of [RValue] that each one uses.
const (
	Use       RValueKind = iota // Args[0]
	Tuple                       // Args
	Project                     // Args[0], Index
	Construct                   // Sum, Index, Args
	Apply                       // Primitive, Args
	Call                        // Callee, Args
	Constant                    // Array, in the region of the Let's type; needs X1
	Operate                     // Operation, Args; needs X2
)

// An RValue computes one value from operands.
type RValue struct {
	Kind      RValueKind
	Primitive Primitive
	Index     uint32
	Callee    FunctionID
	Sum       *Type
	Args      []Operand
	Array     *Array
	Operation *Operation
}

// Faults returns what a primitive or an operation may raise. It is empty for any other rvalue.
func (r *RValue) Faults() []Fault {
	switch r.Kind {
	case Apply:
		return r.Primitive.Faults()
	case Operate:
		return r.Operation.Faults()
	default:
		return nil
	}
}

// An ExitKind is the form of a term other than Let.
type ExitKind uint8

// The terms that end a block, with the fields of [Exit] that each one uses.
const (
	Return   ExitKind = iota // Args[0]
	If                       // Args[0]; Arms[0] is then, Arms[1] is else
	Case                     // Args[0], Arms
	TailCall                 // Callee, Args
	Raise                    // Fault; Args[0] is a literal I64 that numbers the place; needs X2
)

// An Exit ends a block.
type Exit struct {
	Kind   ExitKind
	Callee FunctionID
	Args   []Operand
	Arms   []Arm
	Fault  Fault
}

// An Arm is one branch of an If or a Case. An If's arms have only a Body.
type Arm struct {
	Constructor uint32
	Bindings    []Local
	Body        Block
}

// An Operand is a scalar literal or a local. Two are == exactly when they have
// the same bytes. The zero Operand is the literal unit.
type Operand struct {
	isLocal bool
	kind    Kind
	bits    uint64
}

// Literal returns the operand for v, which must be a scalar.
func Literal(v Value) Operand { return Operand{kind: v.kind, bits: v.bits} }

// Read returns the operand that reads a local.
func Read(l Local) Operand { return Operand{isLocal: true, bits: uint64(l)} }

// IsLocal reports whether o reads a local.
func (o Operand) IsLocal() bool { return o.isLocal }

// Local returns the local that o reads.
func (o Operand) Local() Local { return Local(o.bits) }

// Value returns the value of a literal.
func (o Operand) Value() Value { return Value{kind: o.kind, bits: o.bits} }
