package idiom

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file advises on calls of functions that format any operands. Only speed depends on it.

// Formats reports whether a function takes any number of operands of any type.
func Formats(function *ssa.Function) bool {
	params := function.Signature.Params()
	return function.Signature.Variadic() && gotype.IsEmptyInterface(gotype.ElementOf(params.At(params.Len()-1).Type()))
}

// IsWorthFormatting reports whether a call of such a function lists only numbers, bools and strings that have no
// methods, and is not on the way to a panic or an error.
func IsWorthFormatting(call *ssa.Call) bool {
	operands := call.Call.Args[len(call.Call.Args)-1]
	if CountListed(operands) == 0 || endsInFailure(call.Block()) {
		return false
	}
	array := operands.(*ssa.Slice).X
	return !slices.ContainsFunc(*array.Referrers(), func(user ssa.Instruction) bool {
		element, isElement := user.(*ssa.IndexAddr)
		if !isElement {
			return false
		}
		store, isStore := onlyUserOf(element).(*ssa.Store)
		if !isStore {
			return true
		}
		boxed, isBoxed := store.Val.(*ssa.MakeInterface)
		return !isBoxed || gotype.ScalarType(boxed.X.Type()) == nil || types.NewMethodSet(boxed.X.Type()).Len() > 0
	})
}

func endsInFailure(block *ssa.BasicBlock) bool {
	switch last := block.Instrs[len(block.Instrs)-1].(type) {
	case *ssa.Panic:
		return true
	case *ssa.Return:
		return slices.ContainsFunc(last.Results, func(result ssa.Value) bool {
			_, isNil := result.(*ssa.Const)
			return !isNil && result.Type() == types.Universe.Lookup("error").Type()
		})
	}
	return false
}
