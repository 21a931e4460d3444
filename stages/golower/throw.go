package golower

import (
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// Beneath a deferred call that is lowered (defer.go), a panic cannot be left to Go: it would unwind the residual, and
// with it the objects that the deferred call may look at. So there a function gives one more result, which is what it
// has thrown, and each caller hands that on. It is one of two wraps that have no real form, or else nothing was thrown.
//
//	panicking  its payload is the value of the panic
//	exiting    the goroutine is ending, by runtime.Goexit
//
// No code can catch a Goexit, so nothing is ever really thrown for one, and the lowered calls are skipped. That is
// right if all that they would do is to write virtual objects. So the code has a path for it all the same, which no
// run takes, and on which anything else is a Bail. The specializer has to get rid of those like any others.

// A mode says what becomes of a panic.
type mode uint8

const (
	// direct code panics as Go does.
	direct mode = iota
	// caught code throws.
	caught
	// exiting code is a deferred call on the path of a Goexit. It bails.
	exiting
)

// allResultsOf lists the types of all that a Core function gives.
func (l *lowering) allResultsOf(f *function) []*core.Type {
	if f.mode != caught {
		return f.results
	}
	return slices.Concat(f.results, l.glue.CoreTypes(anyType))
}

func (l *lowering) panics() *wrapping {
	return l.wrappingFor(wrappingKey{"panicking", anyType}, anyType, l.glue.CoreTypes(anyType), noForm)
}

func (l *lowering) exits() *wrapping {
	return l.wrappingFor(wrappingKey{"exiting", anyType}, anyType, nil, noForm)
}

func (b *builder) siteOfThrow() operand {
	return integer(b.numberOf(site{reason: "a panic that would have to pass through a recursion to a deferred call"}))
}

// throwValue ends the path with a panic.
func (b *builder) throwValue(v operand) value {
	return b.throw(b.wrap(b.panics(), b.siteOfThrow(), v))
}

// throwAgain goes on unless a callee has thrown.
func (b *builder) throwAgain(thrown operand) {
	b.when(b.isAnyWrap(b.examine(thrown)), func() value { return b.throw(thrown) })
}

// throw ends the path. What is thrown goes to the function's own deferred calls, or else to its caller.
func (b *builder) throw(thrown operand) value {
	b.function.mayThrow = true
	switch {
	case b.function.mode != caught:
		b.whenWrap(b.examine(thrown), b.panics(), func(payload value) value { return b.panicWith(payload[0]) })
		return b.raise(core.Panic, 0) // no run takes the path of a Goexit
	case b.hasDeferred():
		return b.unwind(thrown)
	}
	var results value
	for _, t := range b.function.results {
		results = append(results, b.zeroOf(t))
	}
	return b.end(b.returning(append(results, thrown)))
}

// tryGo is callGo for caught code.
func (b *builder) tryGo(op *core.Operation, results []*core.Type, body string, args value) value {
	return b.try(op, results, body, args, func() {})
}

// tryCall is tryGo for a call of any code, which may also end the goroutine.
func (b *builder) tryCall(results []*core.Type, body string, args value) value {
	return b.try(core.OpForeignEffect, results, body, args, func() {
		b.when(b.pure(core.Bool, "return false // no call returns from a runtime.Goexit"), func() value {
			return b.throw(b.wrap(b.exits(), b.siteOfThrow()))
		})
	})
}

func (b *builder) try(op *core.Operation, results []*core.Type, body string, args value, ifFailed func()) value {
	var declarations strings.Builder
	var names, typeNames []string
	for i, t := range results {
		names, typeNames = append(names, code("given%d", i)), append(typeNames, b.glue.CarrierName(t))
		declarations.WriteString(code("var %s %s\n", names[i], typeNames[i]))
	}
	call := code("func() (%s) {\n%s\n}()", commas(typeNames), body)
	if len(results) > 0 {
		call = commas(names) + " = " + call
	}
	text := code(tryFormat, &declarations, call, commas(append(names, "failed", "thrown")))
	all := b.callGlue(op, slices.Concat(results, b.glue.CoreTypes(boolType, anyType)), text, args)
	b.when(all[len(results)], func() value {
		ifFailed()
		return b.throwValue(all[len(results)+1])
	})
	return all[:len(results):len(results)]
}

// tryFormat takes the declarations of the results, the statement that sets them, and all that is returned.
const tryFormat = `%sfailed, thrown := true, interface{}(nil)
func() {
	defer func() {
		if failed {
			thrown = recover()
		}
	}()
	%s
	failed = false
}()
return %s`

// recoverFrom runs Go statements that are certain to panic, and gives the value of that panic.
func (b *builder) recoverFrom(statements string, args value) operand {
	const format = "var thrown interface{}\nfunc() {\ndefer func() { thrown = recover() }()\n%s\n}()\nreturn thrown"
	return b.callGlue(core.OpForeignStep, b.glue.CoreTypes(anyType), code(format, statements), args)[0]
}

func (b *builder) bailOnExit() value {
	return b.bail("a deferred call that would have work to do if a call before it ended the goroutine")
}

// directly writes some code that cannot panic.
func (b *builder) directly(write func()) {
	before := b.mode
	b.mode = direct
	write()
	b.mode = before
}
