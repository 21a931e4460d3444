package golower

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// lowerInstruction lowers any but the last of a block.
func (b *builder) lowerInstruction(instruction ssa.Instruction) {
	if b.mode != direct && b.checkFirst(instruction) && b.mode == caught {
		b.directly(func() { b.lowerInstruction(instruction) })
		return
	}
	switch instruction := instruction.(type) {
	case ssa.Value:
		b.values[instruction] = b.compute(instruction)
	case *ssa.Store:
		b.lowerStore(instruction)
	case *ssa.MapUpdate:
		b.lowerMapUpdate(instruction)
	case *ssa.Send:
		b.doInGo(core.OpForeignEffect, "%s <- %s", nil, instruction.Chan, instruction.X)
	case *ssa.RunDefers:
		b.lowerRunDefers()
	case *ssa.Defer:
		b.lowerDefer(instruction)
	case *ssa.Go:
		b.bail("a go statement")
	default:
		b.bail("the instruction %s", instruction)
	}
}

// compute lowers an instruction that gives a value.
func (b *builder) compute(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.BinOp:
		return value{b.binary(v)}
	case *ssa.UnOp:
		return b.unary(v)
	case *ssa.Convert:
		return b.convert(b.leafOf(v.X), v.X.Type(), v.Type())
	case *ssa.ChangeType:
		return b.changeType(b.valueOf(v.X), v.X.Type(), v.Type())
	case *ssa.Call:
		return b.lowerCall(v)
	case *ssa.Extract:
		return b.partOf(b.valueOf(v.Tuple), typeOfValue(v.Tuple), v.Index)

	case *ssa.Field:
		if v.X.Type().Underlying().(*types.Struct).Field(v.Field).Name() == "_" {
			return b.zero(v.Type())
		}
		return b.partOf(b.valueOf(v.X), v.X.Type(), v.Field)
	case *ssa.Index:
		return b.lowerIndex(v)
	case *ssa.Alloc:
		if b.pools.HoldsWithBuffer(v) { // real, as those from the pool are, so that one copy of the code serves both
			name := b.glue.Name(b.carried(gotype.Pointee(v.Type())))
			return value{b.step(b.glue.Carrier(v.Type()), code("return new(%s)", name))}
		}
		if b.pools.HoldsScratch(v) {
			return value{b.allocateScratch(gotype.Pointee(v.Type()))}
		}
		return value{b.allocate(gotype.Pointee(v.Type()))}
	case *ssa.FieldAddr:
		return value{b.field(b.leafOf(v.X), gotype.Pointee(v.X.Type()), v.Field)}
	case *ssa.IndexAddr:
		return b.lowerIndexAddr(v)

	case *ssa.MakeSlice:
		if idiom.IsOnlyAppended(v) {
			return b.zero(v.Type()) // the append makes it
		}
		return value{b.makeSlice(gotype.ElementOf(v.Type()), b.leafOf(v.Len), b.leafOf(v.Cap))}
	case *ssa.Slice:
		return value{b.lowerSlice(v)}
	case *ssa.SliceToArrayPointer:
		return value{b.sliceToArrayPointer(b.leafOf(v.X), gotype.Pointee(v.Type()).Underlying().(*types.Array))}
	case *ssa.MakeMap:
		if idiom.IsPrivateMap(v) {
			return value{b.makePrivate(v)}
		}
		return b.makeInGo(v.Type(), v.Reserve)
	case *ssa.MakeChan:
		return b.makeInGo(v.Type(), v.Size)
	case *ssa.Lookup:
		return b.lowerLookup(v)
	case *ssa.Range:
		return b.lowerRange(v)
	case *ssa.Next:
		return b.lowerNext(v)

	case *ssa.MakeInterface:
		if b.isOwn(v.Parent()) {
			b.opened.Add(v.X.Type())
		}
		return value{b.fromAny(b.newBox(b.valueOf(v.X), types.Default(v.X.Type())), v.Type())}
	case *ssa.ChangeInterface:
		return b.changeType(b.valueOf(v.X), v.X.Type(), v.Type())
	case *ssa.TypeAssert:
		return b.lowerTypeAssert(v)
	case *ssa.MakeClosure:
		return value{b.newClosure(v.Fn.(*ssa.Function), slices.Concat(b.valuesOf(v.Bindings)...))}
	case *ssa.Select:
		return b.bail("a select statement")
	}
	return b.bail("the expression %s", v)
}

// makeInGo makes a map or a channel. The size may be missing.
func (b *builder) makeInGo(t types.Type, size ssa.Value) value {
	name := b.glue.Name(b.glue.CarriedAs(t))
	if size == nil {
		return value{b.step(b.glue.Carrier(t), code("return make(%s)", name))}
	}
	if c, isConstant := size.(*ssa.Const); isConstant && c.Int64() >= 0 {
		return value{b.step(b.glue.Carrier(t), code("return make(%s, %d)", name, c.Int64()))}
	}
	return value{b.step(b.glue.Carrier(t), code("return make(%s, a)", name), b.leafOf(size))}
}

func (b *builder) unary(v *ssa.UnOp) value {
	b.panicIfRuntimeError(v.X)
	switch {
	case v.Op == token.MUL && idiom.IsNumberReadAtOnce(v.X):
		return b.valueOf(v.X)
	case v.Op == token.MUL:
		return b.load(b.leafOf(v.X), v.Type())
	case v.Op == token.ARROW:
		return b.doInGo(core.OpForeignEffect, "<-%s", v.Type(), v.X)
	case v.Op == token.NOT:
		return value{b.not(b.leafOf(v.X))}
	case gotype.Is(v.Type(), types.IsComplex):
		return b.doInGo(core.OpForeign, "-%s", v.Type(), v.X)
	}
	return value{b.negate(v.Op, b.leafOf(v.X), v.Type())}
}

func (b *builder) binary(v *ssa.BinOp) operand {
	switch v.Op {
	case token.EQL:
		return b.lowerEqual(v.X, v.Y)
	case token.NEQ:
		return b.not(b.lowerEqual(v.X, v.Y))
	}
	x, y, t := b.leafOf(v.X), b.leafOf(v.Y), v.X.Type()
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
	switch gotype.ScalarType(t) {
	case core.Text:
		return b.operate(core.OpTextJoin, x, y)
	case core.F64:
		return b.floatArithmetic(v.Op, x, y, t)
	case core.I64:
		return b.integerArithmetic(v.Op, x, y, t)
	}
	return b.calculate("%s "+v.Op.String()+" %s", list(t, t), t, value{x}, value{y})[0] // they are complex
}

func (b *builder) valueOf(v ssa.Value) value {
	switch v := v.(type) {
	case *ssa.Const:
		return b.constant(v)
	case *ssa.Global:
		return value{b.variable(v.Object().(*types.Var))}
	case *ssa.Function:
		return value{b.newClosure(v, nil)}
	}
	known, ok := b.values[v]
	if !ok {
		panic("golower: a value is used where it is not defined: " + v.String())
	}
	return known
}

// leafOf is valueOf for a type that is one leaf.
func (b *builder) leafOf(v ssa.Value) operand { return b.valueOf(v)[0] }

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
	case c.Value == nil:
		return b.zero(t)
	case gotype.IsKind(t, types.UnsafePointer), gotype.IsKind(t, types.UntypedNil): // the second if compared with nil
		return b.bail("a conversion between unsafe.Pointer and uintptr")
	case gotype.Is(t, types.IsBoolean):
		return value{truth(constant.BoolVal(c.Value))}
	case gotype.Is(t, types.IsString):
		return value{b.text(constant.StringVal(c.Value))}
	case gotype.Is(t, types.IsFloat):
		return value{floatConstant(c.Value, gotype.IsFloat32(t))}
	case gotype.Is(t, types.IsComplex):
		isShort := gotype.IsKind(t, types.Complex64)
		body := code("return %s(complex(a, b))", b.glue.Name(b.glue.CarriedAs(t)))
		parts := value{floatConstant(constant.Real(c.Value), isShort), floatConstant(constant.Imag(c.Value), isShort)}
		return value{b.pure(b.glue.Carrier(t), body, parts...)}
	case gotype.Is(t, types.IsUnsigned):
		return value{integer(int64(c.Uint64()))}
	}
	return value{integer(c.Int64())}
}

// floatConstant rounds a constant once, to a float32 or a float64. A constant is never a negative zero.
func floatConstant(c constant.Value, isShort bool) operand {
	rounded, _ := constant.Float64Val(constant.ToFloat(c))
	if isShort {
		short, _ := constant.Float32Val(constant.ToFloat(c))
		rounded = float64(short)
	}
	if rounded == 0 {
		return float(0)
	}
	return float(rounded)
}
