package golower

import (
	"go/types"
	"go/version"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
)

// This file lowers panics. Only Go can make a run-time error, so the glue commits the same mistake as the
// original, on values that take up no memory.

// require goes on if a condition holds. Otherwise it runs Go statements that are certain to panic.
func (b *builder) require(condition operand, statements string, args ...operand) {
	if b.mode != direct {
		b.when(b.not(condition), func() value { return b.panicBy(statements, args...) })
		return
	}
	number := b.glue.Function(glue.Key{Operation: core.OpRequire, Text: statements}, b.typesOf(args), nil)
	b.operateAs(core.Unit, core.OpRequire, append(value{integer(number), condition}, args...)...)
}

// panicBy ends the path with Go statements that are certain to panic.
func (b *builder) panicBy(statements string, args ...operand) value {
	switch b.mode {
	case caught:
		return b.throwValue(b.recoverFrom(statements, args))
	case exiting:
		return b.bailOnExit()
	case direct:
	}
	b.require(truth(false), statements, args...)
	return b.raise(core.Panic, 0)
}

const (
	badPointer = "var v *int64\n_ = *v"
	// badIndex takes the length and the index.
	badIndex = "_ = make([]struct{}, a)[b]"
)

func (b *builder) panicOnNil() value { return b.panicBy(badPointer) }

func (b *builder) requireNotNil(reference operand, t types.Type) {
	b.require(b.not(b.isNil(reference, t)), badPointer)
}

func (b *builder) checkIndex(index, length operand) {
	b.require(b.below(index, length), badIndex, length, index)
}

func (b *builder) lowerPanic(instruction *ssa.Panic) value {
	if instruction.Pos().IsValid() {
		return b.panicWith(b.leafOf(instruction.X))
	}
	// SSA adds such a panic to a range over a function. It means that the function went on after its loop had ended,
	// or that it recovered from a panic of the loop's body.
	if version.Compare(b.Target().Types.GoVersion(), "go1.23") < 0 {
		return b.bail("an iterator that goes on after its loop has ended, in a module for Go before 1.23")
	}
	return b.panicBy("for range func(yield func() bool) { yield(); yield() } {\nbreak\n}")
}

// panicWith is the built-in function. Go decides what becomes of a value that may be nil.
func (b *builder) panicWith(thrown operand) value {
	if b.mode == caught {
		b.when(b.isAnyWrap(b.examine(thrown)), func() value { return b.throwValue(thrown) })
	}
	return b.panicBy("panic(a)", thrown)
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
