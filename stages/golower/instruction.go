package golower

import (
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

func (b *builder) lowerInstruction(instruction ssa.Instruction) {
	switch instruction := instruction.(type) {
	case ssa.Value:
		b.values[instruction] = b.compute(instruction)
	case *ssa.If:
		b.lowerIf(instruction)
	case *ssa.Jump:
		b.jump(instruction.Block(), instruction.Block().Succs[0])
	case *ssa.Return:
		b.lowerReturn(instruction)
	case *ssa.Store:
		b.lowerStore(instruction)
	case *ssa.MapUpdate:
		b.changeMap(b.valueOf(instruction.Map))
	case *ssa.Panic:
		b.lowerPanic(instruction)
	case *ssa.RunDefers:
		// There are none, since every defer statement bails.
	case *ssa.Defer:
		b.bail("a defer statement")
	case *ssa.Go:
		b.bail("a go statement")
	case *ssa.Send:
		b.bail("a use of a channel")
	default:
		b.bail("the instruction %s", instruction)
	}
}

// compute lowers an instruction that gives a value.
func (b *builder) compute(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.BinOp:
		return b.plain(b.binary(v))
	case *ssa.UnOp:
		return b.unary(v)
	case *ssa.Convert:
		return b.convert(b.valueOf(v.X), v.X.Type(), v.Type())
	case *ssa.ChangeType:
		return b.valueOf(v.X)
	case *ssa.Call:
		return b.lowerCall(v)
	case *ssa.Extract:
		return b.valueOf(v.Tuple).part(v.Index)

	case *ssa.Field:
		return b.valueOf(v.X).part(v.Field)
	case *ssa.Index:
		return b.lowerIndex(v)
	case *ssa.Alloc:
		return b.lowerAlloc(v)
	case *ssa.FieldAddr:
		return b.field(b.valueOf(v.X), pointee(v.X.Type()), v.Field)
	case *ssa.IndexAddr:
		return b.element(b.asSlice(v.X), elementOf(v.X.Type()), b.look(b.valueOf(v.Index)))

	case *ssa.MakeSlice:
		return b.lowerMakeSlice(v)
	case *ssa.Slice:
		return b.lowerSlice(v)
	case *ssa.SliceToArrayPointer:
		return b.sliceToArrayPointer(b.valueOf(v.X), pointee(v.Type()))
	case *ssa.Lookup:
		return b.lowerLookup(v)
	case *ssa.Range:
		return b.lowerRange(v)
	case *ssa.Next:
		return b.lowerNext(v)

	case *ssa.MakeInterface:
		return b.refer(boxKind{b.canonical(types.Default(v.X.Type()))}, b.valueOf(v.X))
	case *ssa.ChangeInterface:
		return b.valueOf(v.X)
	case *ssa.TypeAssert:
		return b.lowerTypeAssert(v)
	case *ssa.MakeClosure:
		return b.refer(closureKind{v.Fn.(*ssa.Function)}, b.valuesOf(v.Bindings)...)

	case *ssa.MakeMap:
		b.bail("making a map")
	case *ssa.MakeChan, *ssa.Select:
		b.bail("a use of a channel")
	}
	b.bail("the expression %s", v)
	return value{}
}

func (b *builder) unary(v *ssa.UnOp) value {
	b.panicIfRuntimeError(v.X)
	x := b.valueOf(v.X)
	switch v.Op {
	case token.MUL:
		return b.load(x, v.Type())
	case token.ARROW:
		b.bail("a use of a channel")
	case token.NOT:
		return b.plain(b.not(b.look(x)))
	}
	return b.plain(b.negate(v.Op, b.look(x), v.Type()))
}

func (b *builder) binary(v *ssa.BinOp) core.Operand {
	switch v.Op {
	case token.EQL:
		return b.lowerEqual(v.X, v.Y)
	case token.NEQ:
		return b.not(b.lowerEqual(v.X, v.Y))
	}
	x, y, t := b.look(b.valueOf(v.X)), b.look(b.valueOf(v.Y)), v.X.Type()
	if b.routine.guarded[v] {
		b.guard(v, y)
	}
	switch v.Op {
	case token.LSS:
		return b.ordered(x, y, t)
	case token.GTR:
		return b.ordered(y, x, t)
	case token.LEQ:
		return b.orderedOrEqual(x, y, t)
	case token.GEQ:
		return b.orderedOrEqual(y, x, t)
	case token.SHL, token.SHR:
		return b.shift(v.Op, x, y, v.Type(), v.Y.Type())
	}
	switch scalarType(t) {
	case core.Text:
		return b.operate(core.OpTextJoin, x, y)
	case core.F64:
		return b.floatArithmetic(v.Op, x, y, t)
	}
	return b.integerArithmetic(v.Op, x, y, t)
}

func (b *builder) valueOf(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.Const:
		return b.constant(v)
	case *ssa.Global:
		return b.variable(v.Object().(*types.Var))
	case *ssa.Function:
		return b.refer(closureKind{v})
	}
	known, ok := b.values[v]
	if !ok {
		panic("golower: a value is used where it is not defined: " + v.String())
	}
	return known
}

func (b *builder) valuesOf(list []ssa.Value) []value {
	values := make([]value, len(list))
	for i, v := range list {
		values[i] = b.valueOf(v)
	}
	return values
}

func (b *builder) constant(c *ssa.Const) value {
	t := c.Type()
	switch {
	case c.Value == nil || scalarType(t) == nil:
		return b.zero(t)
	case is(t, types.IsBoolean):
		return b.plain(truth(constant.BoolVal(c.Value)))
	case is(t, types.IsString):
		return b.plain(b.text(constant.StringVal(c.Value)))
	case isFloat32(t):
		rounded, _ := constant.Float32Val(constant.ToFloat(c.Value))
		return b.plain(float(float64(rounded)))
	case is(t, types.IsFloat):
		return b.plain(float(c.Float64()))
	case is(t, types.IsUnsigned):
		return b.plain(integer(int64(c.Uint64())))
	}
	return b.plain(integer(c.Int64()))
}
