package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// This file lowers defer statements such as `defer mu.Unlock()`, which cannot end a panic. The call is the real one,
// and waits on a stack that package glue describes. If a program has any, each Core function takes that stack.

// A deferMark stands for how many calls were waiting when a function was entered.
type deferMark struct{ ssa.Value }

func (deferMark) Type() types.Type { return intType }

// takeMark is the glue that gives it. A residual without this has no use for the stack.
const takeMark = "mark := a.Count\nreturn mark"

var deferredCalls = core.Read(1)

// canDefer reports whether a function has defer statements, and all are of that sort.
func (l *lowering) canDefer(function *ssa.Function) bool {
	callees, arePlain := idiom.PlainDefers(function)
	isBarred := func(callee *ssa.Function) bool { return !l.canKeep(callee) || l.writes.canFollow(callee) }
	return arePlain && len(callees) > 0 && !slices.ContainsFunc(callees, isBarred)
}

func (b *builder) lowerDefer(statement *ssa.Defer) {
	if !b.routine.defers || b.writer != nil {
		b.bail("a defer statement, other than a call by name with one pointer and no recover")
	}
	callee, with, args := statement.Call.StaticCallee(), "nil", value{deferredCalls}
	var operands []string
	for _, pointer := range statement.Call.Args {
		with, args = b.glue.FromCore("b", pointer.Type()), append(args, b.leafOf(pointer))
		operands = append(operands, code("v.(%s)", b.glue.Name(pointer.Type())))
	}
	call := b.realCallOf(callee).Expression(operands)
	b.effect(template("$push(a, func(v interface{}) { %s }, %s)", call, with), args...)
}

// deferredArgument returns the types of the stack, for a program that has one.
func (l *lowering) deferredArgument() []*core.Type {
	if !l.hasDefers {
		return nil
	}
	return l.glue.CoreTypes(glue.DeferredCalls)
}
