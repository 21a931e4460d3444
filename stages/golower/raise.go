package golower

import (
	"go/ast"
	"go/types"
	"go/version"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// This file ends a path with what is a panic in Go. Core's Raise carries no value, so a step
// of the glue panics first. Only Go can make a run-time error, so the step commits the same
// mistake as the original, on values that take up no memory.

// panicBy ends the path with Go statements that are certain to panic.
func (b *builder) panicBy(statements string, args ...core.Operand) {
	b.callGo(core.OpForeignStep, nil, statements, args)
	b.raise(core.Panic)
}

// panicUnless goes on if a condition holds. Otherwise it is [builder.panicBy].
func (b *builder) panicUnless(condition core.Operand, statements string, args ...core.Operand) {
	b.require(condition, func() { b.panicBy(statements, args...) })
}

func (b *builder) panicOnNil() { b.panicBy("var v *int64\n_ = *v") }

func (b *builder) checkIndex(index, length core.Operand) {
	b.require(b.below(index, length), func() { b.panicOnIndex(index, length) })
}

func (b *builder) panicOnIndex(index, length core.Operand) {
	b.panicBy("_ = make([]struct{}, a)[b]", length, index)
}

// lowerPanic needs no care for recover, since every defer statement bails.
func (b *builder) lowerPanic(instruction *ssa.Panic) {
	if !instruction.Pos().IsValid() {
		b.panicOnLateYield()
	}
	b.match(b.valueOf(instruction.X), func(one value) value {
		if _, isBox := one.kind().(boxKind); isBox && isPlainError(dynamicType(one)) {
			b.panicWithPlainError(b.unbox(one), dynamicType(one))
		}
		// No code of the function runs after this, so its local memory may be copied out.
		b.panicBy("panic(a)", b.toHost(one, anyType, siteSet{}))
		return value{}
	})
}

// panicWithPlainError has errors.New make again an error that it made for the function.
func (b *builder) panicWithPlainError(pointer value, t types.Type) {
	b.match(pointer, func(one value) value {
		if _, isLocal := one.kind().(localPointerKind); isLocal {
			text := b.look(b.load(one, pointee(t)).part(0))
			b.panicBy(code("panic(%s.New(a))", b.glue.Import("errors")), text)
		}
		b.panicBy("panic(a)", b.boxToHost(one, t, anyType, nil))
		return value{}
	})
}

// isPlainError reports whether a type is that of what errors.New gives.
func isPlainError(t types.Type) bool { return t.String() == "*errors.errorString" }

// panicOnLateYield is for the panics that SSA adds to a range over a function. Without
// recover, they mean that the function went on after its loop had ended.
func (b *builder) panicOnLateYield() {
	if version.Compare(b.Target().Types.GoVersion(), "go1.23") < 0 {
		b.bail("an iterator that goes on after its loop has ended, in a module for Go before 1.23")
	}
	b.panicBy("for range func(yield func() bool) { yield(); yield() } {\nbreak\n}")
}

// runtimeErrors has the variables through which the library panics with an error of the
// runtime's, and the arguments for which bits.Div64 gives that error.
var runtimeErrors = map[string]string{"math/bits.divideError": "0, 0, 0", "math/bits.overflowError": "1, 0, 1"}

// panicIfRuntimeError is for a load. Those variables are loaded only to panic with.
func (b *builder) panicIfRuntimeError(address ssa.Value) {
	global, isGlobal := address.(*ssa.Global)
	if isGlobal && runtimeErrors[global.String()] != "" {
		b.panicBy(code("%s.Div64(%s)", b.glue.Import("math/bits"), runtimeErrors[global.String()]))
	}
}

// panicOnAssertion is for an interface of one variant that is not of the asserted type. The
// error names three types. It names others if the generated file cannot name them all.
func (b *builder) panicOnAssertion(v *ssa.TypeAssert, one value) {
	from, dynamic := v.X.Type(), dynamicType(one)
	if types.Identical(from, v.AssertedType) && !isWrittenOut(v) {
		b.panicOnNil()
	}
	isPossible := types.AssertableTo(from.Underlying().(*types.Interface), v.AssertedType)
	if isPossible && b.glue.CanName(from) && b.glue.CanName(v.AssertedType) {
		fromName, asserted := b.glue.name(from), b.glue.name(v.AssertedType)
		switch {
		case one.kind() == hostInterfaceKind{}:
			b.panicBy(code("v, _ := a.(%s)\n_ = v.(%s)", fromName, asserted), one.parts[0].operand)
		case dynamic == nil:
			b.panicBy(code("var v %s\n_ = v.(%s)", fromName, asserted))
		case b.glue.CanName(dynamic) && types.AssignableTo(dynamic, from):
			b.panicBy(code("var v %s\n_ = %s(v).(%s)", b.glue.name(dynamic), fromName, asserted))
		}
	}
	b.panicBy("var v interface{} = struct{}{}\n_ = v.([0]struct{})")
}

// isWrittenOut tells x.(T) from the assertion by which SSA tests the receiver of a method value for nil.
func isWrittenOut(v *ssa.TypeAssert) bool {
	if v.Parent().Syntax() == nil {
		return false
	}
	for node := range ast.Preorder(v.Parent().Syntax()) {
		if assertion, ok := node.(*ast.TypeAssertExpr); ok && assertion.Lparen == v.Pos() {
			return true
		}
	}
	return false
}

// panicOnComparison is for two interfaces that hold a type which has no ==.
func (b *builder) panicOnComparison(t types.Type) {
	name := "[]struct{}"
	if b.glue.CanName(t) {
		name = b.glue.name(t)
	}
	b.panicBy(code("var v %s\nvar x, y interface{} = v, v\n_ = x == y", name))
}
