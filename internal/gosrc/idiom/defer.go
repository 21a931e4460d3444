package idiom

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/source"
)

// This file looks at defer statements, and at the functions that they call.

// DefersOf lists a function's defer statements.
func DefersOf(function *ssa.Function) (statements []*ssa.Defer) {
	if function.Recover == nil {
		return nil
	}
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			if statement, isDefer := instruction.(*ssa.Defer); isDefer {
				statements = append(statements, statement)
			}
		}
	}
	return statements
}

// DeferredFunction returns the function or the literal that a statement names. It is nil for any other callee, and in
// a range over a function, where the call waits for the function around the loop.
func DeferredFunction(statement *ssa.Defer) *ssa.Function {
	if statement.DeferStack != nil {
		return nil
	}
	return statement.Call.StaticCallee()
}

// ArgumentsOf lists the free variables of a deferred literal, and then the arguments of the call.
func ArgumentsOf(statement *ssa.Defer) []ssa.Value {
	if closure, isClosure := statement.Call.Value.(*ssa.MakeClosure); isClosure {
		return slices.Concat(closure.Bindings, statement.Call.Args)
	}
	return statement.Call.Args
}

// TakesOnePointer reports whether that is a deferred call's only argument.
func TakesOnePointer(statement *ssa.Defer) bool {
	args := statement.Call.Args
	return len(args) == 1 && gotype.IsA[*types.Pointer](args[0].Type())
}

// ResultVariables lists those that a function loads after a deferred call has recovered.
func ResultVariables(function *ssa.Function) (variables []ssa.Value) {
	for _, instruction := range function.Recover.Instrs {
		if load, isLoad := instruction.(*ssa.UnOp); isLoad {
			variables = append(variables, load.X)
		}
	}
	return variables
}

// Recovers reports whether a function may call recover. One whose source is lacking does not, if it is of package sync.
// A wrapper may, since Go lets its method recover for it.
func Recovers(function *ssa.Function) bool {
	if !source.HasBody(function) {
		return function.Pkg == nil || function.Pkg.Pkg.Path() != "sync" && function.Pkg.Pkg.Path() != "sync/atomic"
	}
	return source.IsWrapper(function) || hasInstruction(function, func(each ssa.Instruction) bool {
		call, isCall := each.(ssa.CallInstruction)
		return isCall && call.Common().Value.Name() == "recover"
	})
}

// MakesCalls reports whether a function calls any but the built-in ones.
func MakesCalls(function *ssa.Function) bool {
	return hasInstruction(function, func(each ssa.Instruction) bool {
		call, isCall := each.(ssa.CallInstruction)
		if !isCall {
			return false
		}
		_, isBuiltin := call.Common().Value.(*ssa.Builtin)
		return !isBuiltin
	})
}

// IsLoopBody reports whether SSA has made a function of the body of a range over a function.
func IsLoopBody(function *ssa.Function) bool { return function.Synthetic == "range-over-func yield" }

func hasInstruction(function *ssa.Function, test func(ssa.Instruction) bool) bool {
	return slices.ContainsFunc(function.Blocks, func(block *ssa.BasicBlock) bool {
		return slices.ContainsFunc(block.Instrs, test)
	})
}
