package glue

import (
	"go/token"
	"go/types"

	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// The calls that a residual defers go on a stack, which the generated function owns. A function runs its own part of
// that as it returns. If a panic or runtime.Goexit cuts the residual short, a real defer statement runs the rest.

// DeferredCalls is the type of the stack. Its first few calls take no allocation.
var DeferredCalls = func() types.Type {
	const call = "struct{ Run func(any); With any }"
	const stack = "*struct{ Count int64; First [4]" + call + "; Rest []" + call + " }"
	evaluated, err := types.Eval(token.NewFileSet(), nil, token.NoPos, stack)
	if err != nil {
		panic(err)
	}
	return evaluated.Type
}()

const deferFunctions = `func $push(stack %[1]s, run func(interface{}), with interface{}) {
	call := stack.First[0]
	call.Run, call.With = run, with
	if stack.Count < 4 {
		stack.First[stack.Count] = call
	} else {
		stack.Rest = append(stack.Rest[:stack.Count-4], call)
	}
	stack.Count++
}

func $unwind(stack %[1]s, mark int64) {
	if stack.Count <= mark {
		return
	}
	stack.Count--
	if stack.Count > mark {
		defer $unwind(stack, mark) // even if this call panics
	}
	call := stack.First[stack.Count%%4]
	if stack.Count >= 4 {
		call = stack.Rest[stack.Count-4]
	}
	call.Run(call.With)
}

`

// Deferring returns the declarations of $push and $unwind, and the statements that give $deferred its stack.
func (g *File) Deferring() (declarations, start string) {
	stack := g.Name(DeferredCalls.(*types.Pointer).Elem())
	start = spell.Template("$deferred = new(%s)\ndefer $unwind($deferred, 0)\n", stack)
	return spell.Template(deferFunctions, "*"+stack), start
}
