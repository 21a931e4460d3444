package syntax

import (
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A choice is one pattern of a match, with its arm.
type choice struct {
	pattern
	// arm is the position of the arm, and bound has the names that any of its patterns binds.
	arm   int
	bound []string
	body  *expr
}

func (b *builder) match(e *expr) {
	on := b.value(e.args[0], "", typ{})
	choices := b.choicesOf(e.more.arms)
	var written []*choice
	switch {
	case on.typ.is(core.KindSum):
		written = b.matchSum(e.at, on, choices)
	case on.typ.is(core.KindI64):
		written = b.matchInteger(e.at, on, choices)
	case on.typ.isKnown():
		b.report(on.at, diag.New(core.TypeMismatch, "match takes a sum or an I64, and this has type %s", on.typ).
			Try("use `if` for a Bool, and `let (a, b) =` for a tuple"))
	}
	b.checkOtherArms(e.more.arms, written)
}

// choicesOf returns the patterns of some arms, up to the first wildcard.
func (b *builder) choicesOf(arms []matchArm) []*choice {
	var choices []*choice
	for i, arm := range arms {
		bound := namesBoundBy(arm)
		for _, p := range arm.patterns {
			if endsWithWildcard(choices) {
				b.reportUnreachable(p)
				continue
			}
			choices = append(choices, &choice{p, i, bound, arm.body})
		}
	}
	return choices
}

func endsWithWildcard(choices []*choice) bool {
	return len(choices) > 0 && choices[len(choices)-1].text == wildcard
}

func namesBoundBy(arm matchArm) []string {
	var names []string
	for _, p := range arm.patterns {
		for _, to := range p.binders {
			if to.text != wildcard {
				names = append(names, to.text)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkOtherArms looks for mistakes in the arms that a mistake has kept from being written.
func (b *builder) checkOtherArms(arms []matchArm, written []*choice) {
	isWritten := make([]bool, len(arms))
	for _, c := range written {
		isWritten[c.arm] = true
	}
	for i, arm := range arms {
		if isWritten[i] {
			continue
		}
		b.mistakes++
		entered := len(b.entered)
		for _, text := range namesBoundBy(arm) {
			b.newLocal(binder{name: name{text, arm.body.at}}, typ{})
		}
		b.tail(arm.body)
		b.leaveScope(entered)
	}
}

func (b *builder) reportUnreachable(p pattern) {
	b.report(p.at, diag.New(core.InvalidCase, "an earlier arm already covers this case").Try("remove one of the two"))
}

// matchSum writes a Case, and returns the choices that it wrote.
func (b *builder) matchSum(at span, on value, choices []*choice) (written []*choice) {
	chosen := b.chooseByConstructor(at, on.typ, choices)
	b.withRoom(at, on, func(b *builder, on value) {
		b.branch(core.Case, at, on, len(chosen), func(i int, arm *core.Arm) {
			if chosen[i] != nil {
				arm.Constructor = uint32(i)
				arm.Bindings = b.bindPattern(chosen[i], on.typ.constructorFields(i))
				b.tail(chosen[i].body)
				written = append(written, chosen[i])
			}
		})
	})
	return written
}

// chooseByConstructor returns the choice for each constructor of a sum. After a mistake some may be nil.
func (b *builder) chooseByConstructor(at span, t typ, choices []*choice) []*choice {
	s := b.types.sums[t.Key()]
	chosen := make([]*choice, len(t.Constructors()))
	allResolved := true
	for _, c := range choices {
		number, isConstructor := s.numbers[c.text]
		switch {
		case c.text == wildcard:
			b.giveRest(chosen, c)
		case c.integer != nil:
			allResolved = false
			b.report(c.at, diag.New(core.TypeMismatch, "this pattern is a number, and the value has type %s", t).
				Try("write one of its constructors, such as %s", s.decl.constructors[0].text))
		case !isConstructor:
			allResolved = false
			b.reportUnknown("constructor of "+s.decl.text, c.name, maps.Keys(s.numbers))
		case chosen[number] != nil:
			b.reportUnreachable(c.pattern)
		default:
			b.checkConstructorPattern(c.pattern, t, len(t.Constructors()[number].Fields))
			chosen[number] = c
		}
	}
	var missing []string
	for i, c := range chosen {
		if c == nil {
			missing = append(missing, s.decl.constructors[i].text)
		}
	}
	if len(missing) > 0 && allResolved {
		b.report(at, diag.New(core.InvalidCase, "this match has no arm for %.200s", strings.Join(missing, ", ")).
			Try("add one, or end with `_ => ...`"))
	}
	return chosen
}

// giveRest gives the wildcard every constructor that has no choice yet.
func (b *builder) giveRest(chosen []*choice, rest *choice) {
	if !slices.Contains(chosen, nil) {
		b.reportUnreachable(rest.pattern)
	}
	for i := range chosen {
		if chosen[i] == nil {
			chosen[i] = rest
		}
	}
}

// bindPattern puts in scope what a choice binds, and returns a local for each field of the constructor.
func (b *builder) bindPattern(c *choice, fields []typ) []core.Local {
	for _, text := range c.bound {
		b.grow(c.at)
		b.enterScope(text, &binding{owner: b, missingFrom: &c.pattern})
	}
	if c.text != wildcard && len(c.binders) != len(fields) { // which has been reported
		fields = make([]typ, len(c.binders))
	}
	var locals []core.Local
	for i, field := range fields {
		b.grow(c.at)
		to := binder{name: c.name}
		if c.text != wildcard {
			to = c.binders[i]
		}
		locals = append(locals, b.newLocal(to, field).operand.Local())
	}
	b.warnOfUnboundName(c)
	return locals
}
