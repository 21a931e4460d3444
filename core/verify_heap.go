package core

import "math"

// This file has what the verifier asks of an X3 program beyond the types of its operations.

// A glueRole is the one use that a program makes of a function of its host language.
type glueRole struct {
	operation *Operation
	// length is the literal of an [OpField].
	length int64
}

// heapOperation checks the literals of an operation whose operands have the right types.
func (v *verifier) heapOperation(r *RValue, args []*Type, result *Type) {
	op := r.Operation
	if !op.namesGlue && op != OpZero && op != OpUnwrap && op != OpKeep {
		return
	}
	number := r.Args[0].Value().I64()
	switch {
	case !isNaturalLiteral(r.Args[0], math.MaxUint32):
		v.fail(InvalidCall, "the first operand of %s is not a literal from 0 to %d", op, uint32(math.MaxUint32))
	case op == OpZero && number != 0:
		v.fail(InvalidCall, "the operand of zero is not 0")
	case op == OpKeep && r.Args[1].isLocal:
		v.fail(InvalidCall, "the advice of keep is not a literal")
	case op == OpField && !isNaturalLiteral(r.Args[2], math.MaxInt64):
		v.fail(InvalidCall, "the length of a field is not a literal, or is negative")
	case op == OpField:
		v.glueRole(number, glueRole{op, r.Args[2].Value().I64()})
	case op == OpUnwrap:
		v.payload(number, result)
	case op == OpWrap:
		v.payload(number, TupleOf(args[1:]...))
		v.glueRole(number, glueRole{operation: op})
	case op.namesGlue:
		v.glueRole(number, glueRole{operation: op})
	}
}

func isNaturalLiteral(o Operand, most uint64) bool { return !o.isLocal && o.bits <= most }

func (v *verifier) glueRole(number int64, role glueRole) {
	first, isUsed := v.glueRoles[number]
	switch {
	case !isUsed:
		v.glueRoles[number] = role
	case first.operation != role.operation:
		v.fail(InvalidCall, "foreign function %d serves both %s and %s", number, first.operation, role.operation)
	case first.length != role.length:
		v.fail(InvalidCall, "field %d has both %d and %d elements", number, first.length, role.length)
	}
}

func (v *verifier) payload(number int64, tuple *Type) {
	if first := v.payloads[number]; first != nil && !first.Equal(tuple) {
		v.fail(TypeMismatch, "wrap %d holds both %s and %s", number, first, tuple)
	}
	v.payloads[number] = tuple
}
