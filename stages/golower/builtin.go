package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

func (b *builder) callBuiltin(name string, call *ssa.Call) value {
	args := call.Call.Args
	inGo := func(operation *core.Operation, spelled string) value {
		format := code("%s(%s)", spelled, commas(slices.Repeat([]string{"%s"}, len(args))))
		return b.doInGo(operation, format, call.Type(), args...)
	}
	switch name {
	case "len", "cap":
		if gotype.IsA[*types.Chan](args[0].Type()) {
			return inGo(core.OpForeignStep, name)
		}
		return value{b.lowerMeasure(name, args[0])}
	case "append":
		return value{b.lowerAppend(call)}
	case "copy":
		return value{b.copy(b.leafOf(args[0]), b.sequenceOf(args[1]), gotype.ElementOf(args[0].Type()))}
	case "delete":
		return b.changeMap("delete(%s, %s)", args...)
	case "clear":
		if gotype.IsA[*types.Map](args[0].Type()) {
			return b.changeMap("clear(%s)", args...)
		}
		b.clear(b.leafOf(args[0]), gotype.ElementOf(args[0].Type()))
		return nil
	case "min", "max":
		result := b.leafOf(args[0])
		for _, arg := range args[1:] {
			result = b.extreme(name == "min", result, b.leafOf(arg), call.Type())
		}
		return value{result}
	case "real", "imag", "complex":
		return inGo(core.OpForeign, name)
	case "print", "println", "close":
		return inGo(core.OpForeignEffect, name)
	case "ssa:wrapnilchk":
		b.requireNotNil(b.leafOf(args[0]), args[0].Type())
		return b.valueOf(args[0])
	case "ssa:deferstack":
		return b.bail("a defer statement in a range over a function")
	case "recover":
		return b.lowerRecover()
	case "SliceData", "String", "StringData", "Slice", "Add":
		if data, isCall := args[0].(*ssa.Call); isCall && name == "String" && idiom.IsTextInPlace(data) {
			return value{b.textInPlace(b.leafOf(data.Call.Args[0]), b.leafOf(args[1]), b.IsStandard(call.Parent()))}
		}
		if idiom.IsTextInPlace(call) {
			return b.zero(call.Type()) // the String that follows does not use it
		}
		return inGo(core.OpForeignStep, b.glue.Import("unsafe")+"."+name)
	}
	if types.Unsafe.Scope().Lookup(name) != nil {
		name = "unsafe." + name
	}
	return b.bail("a call to %s", name)
}

// lowerMeasure is len or cap.
func (b *builder) lowerMeasure(name string, v ssa.Value) operand {
	switch t := v.Type().Underlying().(type) {
	case *types.Slice:
		return b.measure(name, b.leafOf(v), t.Elem())
	case *types.Map:
		if idiom.IsPrivateMap(v) {
			return b.sizeOfPrivate(b.leafOf(v))
		}
		return b.sizeOfMap(b.leafOf(v), t)
	case *types.Array:
		return integer(t.Len())
	case *types.Pointer:
		return integer(t.Elem().Underlying().(*types.Array).Len())
	}
	return b.lengthOfArray(b.leafOf(v))
}
