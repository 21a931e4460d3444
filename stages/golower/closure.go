package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	closuretext "github.com/nauxflow/nauxflow/internal/gosrc/closure"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file lowers function values. In SSA a closure holds pointers to its free variables, so it shares them with the
// function around it.

// A closure is the wrap of a value of one function. Its payload is the free variables.
type closure struct {
	*wrapping
	function *ssa.Function
	// signature is canonical.
	signature types.Type
	// isMethodValue is for a static one. It holds the function's receiver.
	isMethodValue bool
	hasRealForm   bool
	// isRecorded says that static memory has a value of it.
	isRecorded bool
}

// closureOf returns the closure for values of a function that have the type t.
func (l *lowering) closureOf(function *ssa.Function, t types.Type, isMethodValue bool) *closure {
	c := &closure{function: function, signature: l.Canonical(t.Underlying()), isMethodValue: isMethodValue}
	isIt := func(other *closure) bool { return other.function == function && other.signature == c.signature }
	if i := slices.IndexFunc(l.closures, isIt); i >= 0 {
		return l.closures[i]
	}
	var free []types.Type
	for _, variable := range function.FreeVars {
		free = append(free, variable.Type())
	}
	payload := l.glue.CoreTypes(free...)
	c.wrapping = l.wrappingFor(wrappingKey{code("closure %d", len(l.closures)), t}, t, payload, func() string {
		p := l.glue.NewPacker(1, 1+len(payload))
		var names []string
		for i, packed := range p.PackAll(free) {
			names = append(names, template("$free%d", i))
			p.Statements.WriteString(code("%s := %s\n_ = %[1]s\n", names[i], packed))
		}
		hidden := append([]string{glue.Parameter(0)}, l.glue.NewPacker(1, 1+len(payload)).Leaves...)
		text, isPossible := closuretext.Text(l.Program, l.glue.Namer, function, append(hidden, names...))
		readsMemory := slices.ContainsFunc(free, func(t types.Type) bool { return gotype.Holds(t, l.glue.IsLongArray) })
		c.hasRealForm = isPossible && !readsMemory && !l.writes.canFollow(function)
		if !c.hasRealForm {
			return ""
		}
		return p.Statements.String() + text
	})
	l.closures = append(l.closures, c)
	return c
}

func (b *builder) newClosure(function *ssa.Function, free value) operand {
	c, site := b.closureOf(function, function.Signature, false), buildable
	if !c.hasRealForm {
		site = integer(b.siteHere("handing out %s, a function that the generated file cannot make", b.NameOf(function)))
	}
	return b.wrap(c.wrapping, site, free...)
}

// callValue calls a function value of type t.
func (b *builder) callValue(function operand, t types.Type, args value) value {
	signature := b.Canonical(t.Underlying()).(*types.Signature)
	h := helper{name: "call", typ: signature, results: b.glue.CoreTypes(signature.Results()), isDispatch: true}
	h.body = func(b *builder, args value) value {
		number, target := b.caseOf(args[0], signature)
		b.when(b.same(number, integer(core.KindOfZero)), b.panicOnNil)
		b.when(b.same(number, integer(core.KindOfOther)), func() value {
			return b.callReal(signature, signature, "%s", args)
		})
		var numbers []int64
		var cases []*closure
		for _, c := range b.closures {
			if c.signature == signature {
				numbers, cases = append(numbers, c.number), append(cases, c)
			}
		}
		return b.search(number, numbers, func(i int) value {
			call := func(held value) value { return b.call(cases[i].function, slices.Concat(held, args[1:])) }
			if cases[i].isRecorded {
				b.whenStatic(b.examine(args[0]), signature, func(at cells) value {
					return call(b.heldBy(cases[i], at, target))
				})
			}
			if cases[i].isMethodValue {
				return b.raise(core.Panic, 0) // each of those is static
			}
			_, free := b.unwrap(cases[i].wrapping, args[0])
			return call(free)
		})
	}
	return b.help(h, append(value{function}, args...)...)
}

// heldBy gives what a static function value holds. target is from caseOf.
func (b *builder) heldBy(c *closure, at cells, target operand) (held value) {
	if c.isMethodValue {
		t := c.function.Signature.Recv().Type()
		return b.load(b.staticPointer(b.rowIn(target, at), t), t)
	}
	for i, free := range c.function.FreeVars {
		variable := b.rowIn(target, at)
		variable.column = b.targetOf(variable, integer(int64(i)))
		held = append(held, b.staticPointer(variable, gotype.Pointee(free.Type())))
	}
	return held
}
