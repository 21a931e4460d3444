package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// This file runs the deferred calls of a function that is not direct code. They are a list, the latest first. Each link
// is a wrap with no real form, whose payload is the rest of the list, and then the arguments of a call that is lowered,
// or the mark of one that is real. What is no such wrap is the empty list.

// A deferList stands for that list.
type deferList struct{ ssa.Value }

func (deferList) Type() types.Type { return anyType }

// A panicCell stands for a pointer to what has been thrown. Only a function that is called as a deferred call has one.
type panicCell struct{ ssa.Value }

func (panicCell) Type() types.Type { return types.NewPointer(anyType) }

func (l *lowering) linksOf(statement *ssa.Defer) *wrapping {
	payload := l.glue.CoreTypes(anyType, intType)
	if l.isLoweredDefer(statement) {
		payload = payload[:1]
		for _, argument := range idiom.ArgumentsOf(statement) {
			payload = append(payload, l.glue.CoreTypes(types.Default(argument.Type()))...)
		}
	}
	return l.wrappingFor(wrappingKey{code("deferred %p", statement), anyType}, anyType, payload, noForm)
}

func (b *builder) addToDeferList(statement *ssa.Defer, held value) {
	site := integer(b.siteHere("a defer statement that may run any number of times"))
	b.values[deferList{}] = value{b.wrap(b.linksOf(statement), site, slices.Concat(b.valueOf(deferList{}), held)...)}
}

// hasDeferred reports whether this is a routine's own code, and may come after one of its defer statements.
func (b *builder) hasDeferred() bool {
	isLacking := func(v ssa.Value) bool {
		_, isThere := b.values[v]
		return !isThere
	}
	return !isLacking(deferList{}) && !slices.ContainsFunc(b.routine.everywhere, isLacking)
}

// runDeferList is for a function that returns.
func (b *builder) runDeferList() {
	thrown := b.runList(b.leafOf(deferList{}), b.zeroLeaf(anyType))
	b.values[deferList{}] = b.zero(anyType)
	if b.mode == caught {
		b.throwAgain(thrown)
	}
}

// unwind ends the path of a function that has thrown. If a deferred call recovers, the function returns what its
// result variables then hold.
func (b *builder) unwind(thrown operand) value {
	r := b.routine
	recovered := r.function.Recover
	inputs := r.flow.inputs[recovered.Index]
	h := helper{name: code("unwind %d", b.startOfRoutine(r.routineKey).ID), results: b.function.results}
	h.body = func(b *builder, args value) value {
		b.throwAgain(b.runList(args[0], args[1]))
		return b.jump(b.joinAt(r, recovered, inputs), args[2:])
	}
	b.writer, b.mode = nil, caught
	args := slices.Concat(b.valueOf(deferList{}), value{thrown}, slices.Concat(b.valuesOf(inputs)...))
	return b.jump(b.helperFor(h, args), args)
}

// runList runs a list of the routine's calls, given what has been thrown. It gives what is thrown after them. A call
// that throws replaces what was thrown before, and the other calls still run.
func (b *builder) runList(list, thrown operand) operand {
	r := b.routine
	h := helper{name: code("run deferred %d", b.startOfRoutine(r.routineKey).ID), results: b.glue.CoreTypes(anyType)}
	h.body = func(b *builder, args value) value {
		list, thrown := b.examine(args[0]), args[1]
		for _, statement := range idiom.DefersOf(r.function) {
			if !b.isLoweredDefer(statement) && !b.isRealDefer(statement) {
				continue
			}
			b.whenWrap(list, b.linksOf(statement), func(payload value) value {
				b.pos = statement.Pos()
				return b.again(payload[0], b.runLink(statement, payload[1:], thrown))
			})
		}
		return value{thrown}
	}
	b.writer = nil
	return b.help(h, list, thrown)[0]
}

// runLink runs one call, and gives what is thrown after it.
func (b *builder) runLink(statement *ssa.Defer, held value, thrown operand) operand {
	h := helper{name: code("run %p", statement), results: b.glue.CoreTypes(anyType)}
	h.body = func(b *builder, args value) value {
		held, thrown := args[1:], args[0]
		b.when(b.isWrap(b.examine(thrown), b.exits()), func() value {
			if b.isLoweredDefer(statement) { // Go itself runs a real one
				b.mode = exiting
				b.callDeferred(statement, held, b.zeroLeaf(anyType))
			}
			return value{thrown}
		})
		if b.isLoweredDefer(statement) {
			return value{b.callDeferred(statement, held, thrown)}
		}
		b.runRealCalls(held[0])
		return value{thrown}
	}
	args := append(value{thrown}, held...)
	f := b.helperFor(h, args)
	f.name = "deferred call"
	all := b.callAndCatch(f, args)
	if b.mode != caught {
		return all[0]
	}
	return b.help(helper{name: "latest thrown", results: h.results, body: func(b *builder, args value) value {
		b.giveIf(b.isAnyWrap(b.examine(args[1])), args[1])
		return args[:1]
	}}, all...)[0]
}

// callDeferred gives what has been thrown, unless the callee recovers.
func (b *builder) callDeferred(statement *ssa.Defer, args value, thrown operand) operand {
	callee := idiom.DeferredFunction(statement)
	if !idiom.Recovers(callee) {
		b.callCore(b.startOf(callee), args)
		return thrown
	}
	cell := b.allocate(anyType)
	b.directly(func() { b.store(cell, anyType, value{thrown}) })
	b.callCore(b.startOfRoutine(routineKey{callee, b.mode, true}), slices.Concat(args, value{cell}))
	b.directly(func() { thrown = b.load(cell, anyType)[0] })
	return thrown
}

// lowerRecover gives nil in a function that was not called as a deferred call. Whether the entry was is not known.
func (b *builder) lowerRecover() value {
	switch function := b.routine.function; {
	case idiom.IsLoopBody(function) || function == b.entry && !b.routine.canRecover:
		return b.bail("a call to recover in the entry itself, or in a range over a function")
	case !b.routine.canRecover:
		return b.zero(anyType)
	}
	var recovered value
	b.directly(func() {
		recovered = b.help(helper{name: "recover", results: []*core.Type{b.glue.Carrier(anyType)}, body: recoverIn},
			b.leafOf(panicCell{}))
	})
	return recovered
}

func recoverIn(b *builder, cell value) value {
	b.whenWrap(b.examine(b.load(cell[0], anyType)[0]), b.panics(), func(payload value) value {
		b.store(cell[0], anyType, b.zero(anyType))
		return payload
	})
	return b.zero(anyType)
}
