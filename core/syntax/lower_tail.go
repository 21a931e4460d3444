package syntax

import (
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// tail writes an expression whose value is the function's result.
func (b *builder) tail(e *expr) {
	switch e.kind {
	case blockExpr:
		entered := b.lets(e)
		b.tail(e.args[0])
		b.leaveScope(entered)
	case ifExpr:
		b.choose(e.at, e.args[0], e.args[1], e.args[2])
	case notExpr:
		truth := func(v bool) *expr { return &expr{name: e.name, value: core.BoolValue(v)} }
		b.choose(e.at, e.args[0], truth(false), truth(true))
	case matchExpr:
		b.match(e)
	default:
		c := b.compute(e, b.result)
		if expect(e.at, "the result", c.typ, b.result); b.result.Type == nil {
			b.result = c.typ
		}
		if c.Kind == core.Call {
			b.exit(core.Exit{Kind: core.TailCall, Callee: c.Callee}, e.at, c.args...)
		} else {
			b.exit(core.Exit{Kind: core.Return}, e.at, b.hold(c))
		}
	}
}

// lets writes a block's lets, and returns what to give leaveScope at its end.
func (b *builder) lets(block *expr) int {
	entered := len(b.entered)
	for _, s := range block.more.lets {
		declared := b.types.resolve(s.typ)
		c := b.compute(s.value, declared)
		if expect(s.value.at, "the value", c.typ, declared); declared.Type != nil {
			c.typ = declared
		}
		if !s.apart {
			b.bind(s.binders[0], c)
			continue
		}
		if c.typ.Kind() != core.KindTuple || len(c.typ.Fields()) != len(s.binders) {
			fail(s.at, diag.New(core.TypeMismatch, "this takes apart a tuple of %d, but the value has type %s", len(s.binders), c.typ).Try("give one name for each field"))
		}
		distinctBinders(s.binders)
		whole := b.hold(c)
		for i, to := range s.binders {
			if to.text != "_" {
				b.bind(to, computation{core.RValue{Kind: core.Project, Index: uint32(i)}, []value{whole}, whole.typ.field(i), to.at})
			}
		}
	}
	return entered
}

func distinctBinders(binders []binder) {
	names := make([]name, len(binders))
	for i, to := range binders {
		names[i] = to.name
	}
	distinct("local", names)
}

func (b *builder) choose(at span, condition, then, otherwise *expr) {
	for condition.kind == notExpr {
		condition, then, otherwise = condition.args[0], otherwise, then
	}
	on := b.value(condition, "the condition", typ{Type: core.Bool})
	b.branch(core.If, at, on, 2, func(i int, _ *core.Arm) { b.tail([]*expr{then, otherwise}[i]) })
}

// A choice is one pattern of a match, with its arm's body.
type choice struct {
	pattern
	body *expr
}

func (b *builder) match(e *expr) {
	on := b.value(e.args[0], "", typ{})
	var choices []choice
	for _, arm := range e.more.arms {
		for _, p := range arm.patterns {
			if len(choices) > 0 && choices[len(choices)-1].text == "_" {
				failUnreachable(p)
			}
			choices = append(choices, choice{p, arm.body})
		}
	}
	switch on.typ.Kind() {
	case core.KindSum:
		b.matchSum(e.at, on, choices)
	case core.KindI64:
		b.matchInteger(e.at, on, choices, map[int64]bool{})
	default:
		fail(on.at, diag.New(core.TypeMismatch, "match takes a sum or an I64, and this has type %s", on.typ).Try("use `if` for a Bool, and `let (a, b) =` for a tuple"))
	}
}

func failUnreachable(p pattern) {
	fail(p.at, diag.New(core.InvalidCase, "an earlier arm already covers this case").Try("remove one of the two"))
}

func (b *builder) matchSum(at span, on value, choices []choice) {
	s := b.types.sums[on.typ.Key()]
	constructors := on.typ.Constructors()
	chosen := make([]*choice, len(constructors))
	for i := range choices {
		c := &choices[i]
		number, ok := s.numbers[c.text]
		switch {
		case c.text == "_":
			if !slices.Contains(chosen, nil) {
				failUnreachable(c.pattern)
			}
			continue
		case !ok:
			failUnknown("constructor of "+s.decl.text, c.name, slices.Collect(maps.Keys(s.numbers)))
		case chosen[number] != nil:
			failUnreachable(c.pattern)
		case len(c.binders) != len(constructors[number].Fields):
			fail(c.at, diag.New(core.InvalidCase, "%s has %d fields, and this names %d", c.text, len(constructors[number].Fields), len(c.binders)).
				Try("give each field a name, or _"))
		}
		distinctBinders(c.binders)
		chosen[number] = c
	}
	var missing []string
	for i := range chosen {
		if last := len(choices) - 1; chosen[i] == nil && last >= 0 && choices[last].text == "_" {
			chosen[i] = &choices[last]
		} else if chosen[i] == nil {
			missing = append(missing, s.decl.constructors[i].text)
		}
	}
	if len(missing) > 0 {
		fail(at, diag.New(core.InvalidCase, "this match has no arm for %.200s", strings.Join(missing, ", ")).Try("add one, or end with `_ => ...`"))
	}
	b.branch(core.Case, at, on, len(chosen), func(i int, arm *core.Arm) {
		arm.Constructor = uint32(i)
		for j := range constructors[i].Fields {
			to := binder{name: chosen[i].name}
			if b.grow(at); to.text != "_" {
				to = chosen[i].binders[j]
			}
			arm.Bindings = append(arm.Bindings, b.newLocal(to, on.typ.constructorField(i, j)).operand.Local())
		}
		b.tail(chosen[i].body)
	})
}

// matchInteger compares with each pattern in turn.
func (b *builder) matchInteger(at span, on value, choices []choice, seen map[int64]bool) {
	if len(choices) == 0 {
		fail(at, diag.New(core.InvalidCase, "a match on an integer needs an arm for all other values").Try("end with `_ => ...`"))
	}
	c := choices[0]
	if c.text == "_" {
		b.tail(c.body)
		return
	}
	if c.integer == nil {
		if b.constants[c.text] == nil || len(c.binders) > 0 {
			failUnknown("constant", c.name, slices.Collect(maps.Keys(b.constants)))
		}
		c.integer = &expr{name: c.name, value: b.constants[c.text].value.value}
	}
	against := b.value(c.integer, "the pattern", on.typ)
	if seen[against.operand.Value().I64()] {
		failUnreachable(c.pattern)
	}
	seen[against.operand.Value().I64()], on.at = true, c.at
	equal := b.hold(computation{core.RValue{Kind: core.Apply, Primitive: core.I64CmpEq}, []value{on, against}, typ{Type: core.Bool}, c.at})
	b.branch(core.If, c.at, equal, 2, func(i int, _ *core.Arm) {
		if i == 0 {
			b.tail(c.body)
		} else {
			b.matchInteger(at, on, choices[1:], seen)
		}
	})
}
