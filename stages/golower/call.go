package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// This file lowers calls. The variant of a function value names its code, so a call of one
// is a direct call for each variant. In SSA a closure holds pointers to its free
// variables, so it shares them with the function around it.

type (
	// closureKind's payload is the function's free variables.
	closureKind struct{ function *ssa.Function }
	// staticClosureKind's payload is that of a pointer to the closure, below which its free variables are.
	staticClosureKind struct {
		function *ssa.Function
		at       *staticPlace
	}
	// staticMethodKind is a method value. Its payload is that of a pointer to the receiver.
	staticMethodKind struct {
		method   *ssa.Function
		receiver *staticPlace
	}
)

func (closureKind) label() string       { return "Closure" }
func (staticClosureKind) label() string { return "StaticClosure" }
func (staticMethodKind) label() string  { return "StaticMethod" }

func (b *builder) lowerCall(v *ssa.Call) value {
	call := v.Common()
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return b.callBuiltin(builtin.Name(), call.Args)
	}
	var results value
	if call.IsInvoke() {
		results = b.invoke(b.valueOf(call.Value), call.Method.Pkg(), call.Method.Name(), b.valuesOf(call.Args))
	} else {
		results = b.callValue(b.valueOf(call.Value), b.valuesOf(call.Args))
	}
	if call.Signature().Results().Len() == 1 {
		return results.parts[0]
	}
	return results
}

func (b *builder) callValue(function value, args []value) value {
	return b.match(function, func(one value) value {
		switch kind := one.kind().(type) {
		case nilKind:
			b.panicOnNil()
		case closureKind:
			return b.call(kind.function, slices.Concat(one.parts, args))
		case staticClosureKind:
			var free []value
			for i, variable := range kind.function.FreeVars {
				place := b.statics.freeVariableAt(kind.at, i, variable)
				free = append(free, b.refer(staticPointerKind{place}, one.parts...))
			}
			return b.call(kind.function, slices.Concat(free, args))
		case staticMethodKind:
			receiver := b.loadStatic(kind.receiver, one.parts)
			return b.call(kind.method, append([]value{receiver}, args...))
		}
		b.bail("a call to a dynamic function value")
		return value{}
	})
}

// call calls a known function, and returns a record of its results.
func (b *builder) call(function *ssa.Function, args []value) value {
	if isFromBits(function) {
		return record(b.plain(b.floatOf(b.look(args[0]))))
	}
	if results, ok := b.callInPlace(function, args); ok {
		return results
	}
	if results, ok := b.callLibrary(function, args); ok {
		return results
	}
	if !hasBody(function) {
		b.bail("a call to %s", b.nameOf(function))
	}
	if isIndicator(function) {
		return record(b.plain(b.operate(core.OpBoolToI64, b.look(args[0]))))
	}
	b.checkOrderPastBails(function, args)
	return b.callRoutine(function, args)
}

func (b *builder) callBuiltin(name string, args []ssa.Value) value {
	if name == "ssa:deferstack" {
		return lost("a defer statement")
	}
	if len(args) == 0 {
		b.bail("a call to %s", name)
	}
	first, t := b.valueOf(args[0]), args[0].Type()
	_, isMap := t.Underlying().(*types.Map)
	_, isSlice := t.Underlying().(*types.Slice)
	switch {
	case name == "len" && isMap:
		return b.plain(b.sizeOfMap(first))
	case name == "len" && (isSlice || is(t, types.IsString)):
		return b.plain(b.lengthOfSequence(b.sequenceOf(args[0])))
	case name == "cap" && isSlice:
		return b.plain(b.capacity(first))
	case name == "append":
		return b.append(first, b.sequenceOf(args[1]), elementOf(t))
	case name == "copy":
		return b.plain(b.copy(first, b.sequenceOf(args[1]), elementOf(t)))
	case name == "clear" && isSlice:
		b.clear(first, elementOf(t))
		return record()
	case name == "clear" || name == "delete":
		b.changeMap(first)
	case name == "min" || name == "max":
		result := b.look(first)
		for _, arg := range args[1:] {
			result = b.extreme(name == "min", result, b.look(b.valueOf(arg)), t)
		}
		return b.plain(result)
	case name == "ssa:wrapnilchk":
		b.require(b.not(b.isNil(first)), b.panicOnNil)
		return first
	case types.Unsafe.Scope().Lookup(name) != nil:
		name = "unsafe." + name
	}
	b.bail("a call to %s", name)
	return value{}
}
