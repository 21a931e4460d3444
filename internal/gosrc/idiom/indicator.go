package idiom

import (
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// IsIndicator reports whether a function is Go's way to make a number of a bool, and nothing more:
//
//	func(b bool) int { if b { return 1 }; return 0 }
//
// Go's compiler gives that no branch, and code that is written to have none relies on it.
func IsIndicator(function *ssa.Function) bool {
	if len(function.Blocks) == 0 || len(function.Params) != 1 || len(function.FreeVars) != 0 {
		return false
	}
	entry := function.Blocks[0]
	branch, isBranch := entry.Instrs[0].(*ssa.If)
	return isBranch && branch.Cond == function.Params[0] &&
		onlyReturns(entry.Succs[0], 1) && onlyReturns(entry.Succs[1], 0)
}

// onlyReturns reports whether all that a block does is to return the integer n.
func onlyReturns(block *ssa.BasicBlock, n int64) bool {
	exit, isReturn := block.Instrs[0].(*ssa.Return)
	if !isReturn || len(exit.Results) != 1 {
		return false
	}
	result, isConstant := exit.Results[0].(*ssa.Const)
	return isConstant && gotype.Is(result.Type(), types.IsInteger) &&
		constant.Compare(result.Value, token.EQL, constant.MakeInt64(n))
}
