// Package idiom recognizes the shapes of SSA that the lowering treats as a whole.
//
// It is trusted. It is right because each test looks at every use of the values that it speaks of, and says no to any
// use that it does not know. What it says no to is lowered in the general way.
package idiom

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

const (
	// SmallMap is the most entries that a small map is made with room for.
	SmallMap = 8
	// mostListed is the most elements that [CountListed] counts.
	mostListed = 16
)

// IsTextInPlace reports whether a call is the inner one of unsafe.String(unsafe.SliceData(s), n).
func IsTextInPlace(data *ssa.Call) bool {
	user := onlyUserOf(data)
	return IsBuiltin(data, "SliceData") && types.Identical(data.Type(), types.NewPointer(types.Typ[types.Byte])) &&
		IsBuiltin(user, "String") && user.Block() == data.Block()
}

// IsBuiltin reports whether an instruction calls a built-in function of some name.
func IsBuiltin(instruction ssa.Instruction, name string) bool {
	call, isCall := instruction.(*ssa.Call)
	if !isCall {
		return false
	}
	builtin, isBuiltin := call.Call.Value.(*ssa.Builtin)
	return isBuiltin && builtin.Name() == name
}

// IsOnlyAppended is for append(s, make([]T, n)...), in which Go allocates no second slice.
func IsOnlyAppended(made *ssa.MakeSlice) bool {
	code, users := made.Block().Instrs, *made.Referrers()
	call, isCall := code[slices.Index(code, ssa.Instruction(made))+1].(*ssa.Call)
	return isCall && len(users) == 1 && IsBuiltin(call, "append") && call.Call.Args[1] == made && made.Len == made.Cap
}

// CountListed returns how many elements a call lists, as in append(s, x, y), if they are few. It is 0 for any other.
func CountListed(more ssa.Value) int64 {
	if slice, ok := more.(*ssa.Slice); ok {
		if array, ok := slice.X.(*ssa.Alloc); ok && array.Comment == "varargs" {
			if count := gotype.Pointee(array.Type()).Underlying().(*types.Array).Len(); count <= mostListed {
				return count
			}
		}
	}
	return 0
}

// IsNumberReadAtOnce reports whether v is the address of a number in a slice or an array, which the next instruction
// loads and nothing else uses. The two are then lowered together, and v stands for the number.
func IsNumberReadAtOnce(v ssa.Value) bool {
	address, ok := v.(*ssa.IndexAddr)
	if !ok || len(*address.Referrers()) != 1 || !gotype.Is(gotype.Pointee(v.Type()), types.IsInteger|types.IsFloat) {
		return false
	}
	load, ok := (*address.Referrers())[0].(*ssa.UnOp)
	code := address.Block().Instrs
	return ok && code[slices.Index(code, ssa.Instruction(address))+1] == load
}

// IsWrittenOut tells x.(T) from the assertion by which SSA tests the receiver of a method value for nil.
func IsWrittenOut(v *ssa.TypeAssert) bool {
	if v.Parent().Syntax() == nil {
		return false
	}
	return slices.ContainsFunc(slices.Collect(ast.Preorder(v.Parent().Syntax())), func(node ast.Node) bool {
		assertion, ok := node.(*ast.TypeAssertExpr)
		return ok && assertion.Lparen == v.Pos()
	})
}

// IsPrivateMap reports whether v is a small map of numbers, bools or strings that its function makes, and then only
// sets, looks in and counts.
func IsPrivateMap(v ssa.Value) bool {
	made, isMade := v.(*ssa.MakeMap)
	if !isMade {
		return false
	}
	t := made.Type().Underlying().(*types.Map)
	size, isConstant := made.Reserve.(*ssa.Const)
	isSmall := made.Reserve == nil || isConstant && size.Uint64() <= SmallMap
	if !isSmall || !gotype.Is(t.Key(), types.IsInteger|types.IsString) || gotype.ScalarType(t.Elem()) == nil {
		return false
	}
	return !slices.ContainsFunc(*made.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.MapUpdate:
			return user.Map != made
		case *ssa.Lookup:
			return user.X != made
		}
		return !IsBuiltin(user, "len")
	})
}
