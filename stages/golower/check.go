package golower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// Core's own faults, and a load or a store through nil, are real panics. So where a panic must be thrown (throw.go),
// this file makes Go's checks before the instruction. A handler may put a run-time error into its result, so the glue
// commits just the same mistake, with operands of the same types.

// checkFirst reports whether the instruction can no longer panic at all. If it can, its Go is tried.
func (b *builder) checkFirst(instruction ssa.Instruction) (isSafe bool) {
	switch v := instruction.(type) {
	case *ssa.UnOp:
		b.panicIfRuntimeError(v.X)
		if v.Op == token.MUL {
			b.checkPointer(v.X)
		}
		return v.Op != token.ARROW
	case *ssa.Store:
		b.checkPointer(v.Addr)
	case *ssa.FieldAddr:
		b.checkPointer(v.X)
	case *ssa.IndexAddr:
		b.checkElement(v.X, v.Index)
	case *ssa.Index:
		b.checkElement(v.X, v.Index)
	case *ssa.Slice:
		b.checkBounds(v)
	case *ssa.BinOp:
		return b.checkOperands(v)
	case *ssa.Lookup:
		return isPlain(mapTypeOf(v.X).Key())
	case *ssa.Call:
		safe := []string{"len", "cap", "copy", "clear", "min", "max"}
		isIt := func(name string) bool { return idiom.IsBuiltin(v, name) }
		return slices.ContainsFunc(safe, isIt) || idiom.IsBuiltin(v, "append") && b.isSafeAppend(v)
	case *ssa.Alloc, *ssa.Field, *ssa.Extract, *ssa.Convert, *ssa.ChangeType, *ssa.ChangeInterface,
		*ssa.MakeInterface, *ssa.MakeClosure, *ssa.Range, *ssa.Next:
	default:
		return false
	}
	return true
}

// isSafeAppend is false if the length may overflow before the memory runs out, or may be negative.
func (b *builder) isSafeAppend(call *ssa.Call) bool {
	made, isMade := call.Call.Args[1].(*ssa.MakeSlice)
	return b.Sizes.Sizeof(gotype.ElementOf(call.Type())) > 0 && (!isMade || !idiom.IsOnlyAppended(made))
}

func (b *builder) checkPointer(pointer ssa.Value) {
	switch pointer.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.FreeVar: // none of these gives nil
	default:
		b.requireNotNil(b.leafOf(pointer), pointer.Type())
	}
}

func (b *builder) checkElement(whole, index ssa.Value) {
	if gotype.IsA[*types.Pointer](whole.Type()) {
		b.checkPointer(whole)
	}
	length := b.lowerMeasure("len", whole)
	mistake := code("_ = make([]struct{}, a)[%s]", typedAs(index, "b"))
	b.require(b.below(b.leafOf(index), length), mistake, length, b.leafOf(index))
}

// typedAs converts a parameter of the glue to the type of an index, which decides how a panic prints it.
func typedAs(index ssa.Value, parameter string) string {
	return code("%s(%s)", types.Default(index.Type()).Underlying(), parameter)
}

func (b *builder) checkBounds(v *ssa.Slice) {
	var whole string
	args := value{b.lowerMeasure("len", v.X), b.lowerMeasure("cap", v.X)}
	switch t := v.X.Type().Underlying().(type) {
	case *types.Pointer:
		b.checkPointer(v.X)
		whole = code("new([%d]struct{})", t.Elem().Underlying().(*types.Array).Len())
	case *types.Slice:
		whole = "make([]struct{}, a, b)"
	default:
		whole = "string(make([]byte, a))"
	}
	limit, areInOrder, written := args[1], integer(1), ""
	for i, bound := range []ssa.Value{v.Max, v.High, v.Low} {
		if i == 2 && v.High == nil {
			limit = args[0]
		}
		if bound != nil {
			areInOrder = b.apply(core.I64And, areInOrder, b.operate(core.OpBoolToI64, b.atMost(b.leafOf(bound), limit)))
			written = typedAs(bound, glue.Parameter(len(args))) + written
			limit, args = b.leafOf(bound), append(args, b.leafOf(bound))
		}
		if i == 1 || i == 0 && bound != nil {
			written = ":" + written
		}
	}
	b.require(b.same(areInOrder, integer(1)), code("_ = %s[%s]", whole, written), args...)
}

func (b *builder) checkOperands(v *ssa.BinOp) (isSafe bool) {
	switch v.Op {
	case token.QUO, token.REM:
		if gotype.Is(v.Type(), types.IsInteger) {
			b.require(b.not(b.same(b.leafOf(v.Y), integer(0))), "v := 0\n_ = v / v")
		}
	case token.SHL, token.SHR:
		return false // its check is its own
	case token.EQL, token.NEQ:
		return !gotype.Holds(v.X.Type(), types.IsInterface)
	default:
	}
	return true
}
