package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
	"github.com/nauxflow/nauxflow/internal/gosrc/source"
)

// This file lowers defer statements. A deferred call is of one of two sorts.
//
// A real one, such as `defer mu.Unlock()`, cannot end a panic. It waits on a stack that package glue describes, so Go
// runs it whatever cuts the residual short. If a program has any, each Core function takes that stack.
//
// Any other is lowered, and all that is beneath it throws its panics (throw.go). A function of such code keeps a list
// of the calls of both sorts that it has deferred (recover.go).

// A deferMark stands for how many real calls were waiting when a function of direct code was entered.
type deferMark struct{ ssa.Value }

func (deferMark) Type() types.Type { return intType }

// takeMark is the glue that gives it. A residual without this has no use for the stack.
const takeMark = "mark := a.Count\nreturn mark"

var deferredCalls = core.Read(1)

// deferredArgument returns the types of the stack, for a program that has one.
func (l *lowering) deferredArgument() []*core.Type {
	if !l.hasDefers {
		return nil
	}
	return l.glue.CoreTypes(glue.DeferredCalls)
}

// isRealDefer reports whether a statement defers a real call. One that only moves values about is better lowered,
// since its arguments can then stay virtual. Only speed depends on that.
func (l *lowering) isRealDefer(statement *ssa.Defer) bool {
	callee := idiom.DeferredFunction(statement)
	switch {
	case callee == nil || idiom.Recovers(callee) || l.writes.canFollow(callee):
		return false
	case len(callee.FreeVars) == 0 && l.canKeep(callee):
		return idiom.TakesOnePointer(statement) || !l.canEnter(callee) || idiom.MakesCalls(callee)
	}
	isBare := callee.Signature.Params().Len()+callee.Signature.Results().Len() == 0 && callee.Signature.Recv() == nil
	return isBare && idiom.MakesCalls(callee) && l.closureOf(callee, callee.Signature, false).hasRealForm
}

// isLoweredDefer reports whether a statement defers a call that is lowered. A wrapper would hand the power to recover
// on to its method.
func (l *lowering) isLoweredDefer(statement *ssa.Defer) bool {
	callee := idiom.DeferredFunction(statement)
	return callee != nil && !l.isRealDefer(statement) && l.canEnter(callee) && !source.IsWrapper(callee)
}

func (l *lowering) needsDeferList(function *ssa.Function) bool {
	return slices.ContainsFunc(idiom.DefersOf(function), l.isLoweredDefer)
}

// valuesForDefers lists what any block of a routine may need for defer and recover.
func valuesForDefers(key routineKey) (values []ssa.Value) {
	if key.canRecover {
		values = append(values, panicCell{})
	}
	switch {
	case len(idiom.DefersOf(key.function)) == 0:
		return values
	case key.mode == direct:
		return append(values, deferMark{})
	}
	return slices.Concat(values, []ssa.Value{deferList{}}, idiom.ResultVariables(key.function))
}

// startDefers is for the start of a routine.
func (b *builder) startDefers() {
	switch {
	case len(idiom.DefersOf(b.routine.function)) == 0:
	case b.mode != direct:
		b.values[deferList{}] = b.zero(anyType)
	case slices.ContainsFunc(idiom.DefersOf(b.routine.function), b.isRealDefer):
		b.values[deferMark{}] = value{b.markOfStack()}
	default:
		b.values[deferMark{}] = value{integer(0)} // each of its defer statements bails
	}
}

func (b *builder) markOfStack() operand {
	b.meetsDefers = true
	if !b.hasDefers {
		return integer(0) // the program is lowered again
	}
	return b.callGlue(core.OpForeignStep, givesInteger, takeMark, value{deferredCalls})[0]
}

func (b *builder) lowerDefer(statement *ssa.Defer) {
	switch {
	case b.isLoweredDefer(statement):
		b.addToDeferList(statement, slices.Concat(b.valuesOf(idiom.ArgumentsOf(statement))...))
	case !b.isRealDefer(statement) || b.writer != nil:
		b.bail("a defer statement whose function is not known, or cannot be called from the generated file")
	case b.mode == exiting:
		b.bailOnExit()
	case b.mode == caught:
		b.addToDeferList(statement, value{b.markOfStack()})
		b.pushRealCall(statement)
	default:
		b.pushRealCall(statement)
	}
}

func (b *builder) pushRealCall(statement *ssa.Defer) {
	if !b.hasDefers {
		return
	}
	callee, args := idiom.DeferredFunction(statement), statement.Call.Args
	push := func(before, call, with string, operands value) {
		body := before + template("$push(a, func(v interface{}) { %s }, %s)", call, with)
		b.callGlue(core.OpForeignEffect, nil, body, slices.Concat(value{deferredCalls}, operands))
	}
	switch {
	case len(callee.FreeVars) > 0 || !b.canKeep(callee):
		push("", "v.(func())()", "b", b.valueOf(statement.Call.Value))
	case idiom.TakesOnePointer(statement): // which takes no closure, and so no allocation
		asserted := code("v.(%s)", b.glue.Name(args[0].Type()))
		push("", b.realCallOf(callee).Expression([]string{asserted}), b.glue.FromCore("b", args[0].Type()),
			b.valueOf(args[0]))
	default:
		call, operands := b.realCallOf(callee), slices.Concat(b.valuesOf(args)...)
		p := b.glue.NewPacker(1, 1+len(operands))
		expression := call.Expression(p.PackAll(call.Params))
		push(p.Statements.String(), expression, "nil", operands)
	}
}

func (b *builder) lowerRunDefers() {
	switch {
	case len(idiom.DefersOf(b.routine.function)) == 0:
	case b.mode != direct:
		b.runDeferList()
	case slices.ContainsFunc(idiom.DefersOf(b.routine.function), b.isRealDefer):
		b.runRealCalls(b.leafOf(deferMark{}))
	}
}

// runRealCalls runs those that wait above a mark.
func (b *builder) runRealCalls(mark operand) {
	switch body := template("$unwind(a, b)"); {
	case !b.hasDefers:
	case b.mode == caught:
		b.tryCall(nil, body, value{deferredCalls, mark})
	default:
		b.effect(body, deferredCalls, mark)
	}
}
