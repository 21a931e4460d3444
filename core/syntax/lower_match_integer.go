package syntax

import (
	"maps"
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A numberedChoice is a pattern of a match on an integer, other than the wildcard.
type numberedChoice struct {
	*choice
	number int64
}

// matchInteger writes a match on an I64, and returns the choices that it wrote.
func (b *builder) matchInteger(at span, on value, choices []*choice) []*choice {
	mistakes := b.mistakes
	var numbered []numberedChoice
	seen := map[int64]bool{}
	for _, c := range choices {
		n, ok := b.numberOf(c.pattern)
		if !ok {
			continue
		}
		if seen[n] {
			b.reportUnreachable(c.pattern)
		}
		seen[n] = true
		numbered = append(numbered, numberedChoice{c, n})
	}
	if !endsWithWildcard(choices) && b.mistakes == mistakes {
		b.report(at, diag.New(core.InvalidCase, "a match on an integer needs an arm for all other values").
			Try("end with `_ => ...`"))
	}
	if b.mistakes > mistakes {
		return nil
	}
	rest := choices[len(choices)-1]
	if len(numbered) <= core.MaxDepth {
		b.compareInTurn(on, numbered, rest)
	} else {
		b.searchForArm(at, on, numbered, rest)
	}
	return choices
}

// numberOf returns the integer that a pattern stands for, unless it is the wildcard or a mistake.
func (b *builder) numberOf(p pattern) (int64, bool) {
	literal := p.integer
	switch {
	case p.text == wildcard:
		return 0, false
	case literal != nil:
	case b.constants[p.text] == nil && b.lookUp(p.text) != nil:
		b.report(p.at, diag.New(unknownName, "there is no constant named %.80s, and a local is not a pattern", p.text).
			Try("compare with it in an `if`, or write _ for all other values"))
		return 0, false
	case b.constants[p.text] == nil || len(p.binders) > 0:
		b.reportUnknown("constant", p.name, maps.Keys(b.constants))
		return 0, false
	default:
		literal = b.constants[p.text].value
		b.warnOfQualifier(p, i64Type)
		b.warnIfHidden(p, "constant")
	}
	b.expect(p.at, "the pattern", b.literal(literal, typ{}).typ, i64Type)
	return literal.value.I64(), literal.value.Kind() == core.KindI64
}

// compareInTurn writes a chain of tests for equality.
func (b *builder) compareInTurn(on value, numbered []numberedChoice, rest *choice) {
	if len(numbered) == 0 {
		b.tail(rest.body)
		return
	}
	first := numbered[0]
	on.at = first.at
	b.withRoom(first.at, on, func(b *builder, on value) {
		isEqual := b.hold(applying(core.I64CmpEq, first.at, on, integer(first.number, first.at)))
		b.branch(core.If, first.at, isEqual, 2, func(i int, _ *core.Arm) {
			if i == 0 {
				b.tail(first.body)
			} else {
				b.compareInTurn(on, numbered[1:], rest)
			}
		})
	})
}

// An interval is the integers from its start up to the next interval's, which all lead to one arm.
type interval struct {
	start int64
	arm   int
}

// searchForArm writes a match with too many patterns for a chain as two binary searches: from the value to the
// position of its arm, and from that to the arm. So each arm is written once, however many patterns it has.
func (b *builder) searchForArm(at span, on value, numbered []numberedChoice, rest *choice) {
	position := b.hold(b.lift(at, i64Type, func(inner *builder) {
		inner.search(at, inner.pass(on), intervalsOf(numbered, rest.arm), func(b *builder, arm int) {
			b.give(using(integer(int64(arm), at)), at)
		})
	}))
	bodies, positions := make([]*expr, rest.arm+1), make([]interval, rest.arm+1)
	for _, c := range numbered {
		bodies[c.arm] = c.body
	}
	bodies[rest.arm] = rest.body
	for i := range positions {
		positions[i] = interval{int64(i), i}
	}
	b.search(at, position, positions, func(b *builder, arm int) { b.tail(bodies[arm]) })
}

// intervalsOf divides all the integers among the arms, in increasing order.
func intervalsOf(numbered []numberedChoice, restArm int) []interval {
	armFrom := map[int64]int{math.MinInt64: restArm}
	for _, c := range numbered {
		if c.number < math.MaxInt64 {
			armFrom[c.number+1] = restArm
		}
	}
	for _, c := range numbered {
		armFrom[c.number] = c.arm
	}
	var intervals []interval
	for _, start := range slices.Sorted(maps.Keys(armFrom)) {
		intervals = append(intervals, interval{start, armFrom[start]})
	}
	return slices.CompactFunc(intervals, func(a, b interval) bool { return a.arm == b.arm })
}

// search writes a balanced tree of comparisons that finds the interval of a value.
func (b *builder) search(at span, on value, intervals []interval, writeArm func(b *builder, arm int)) {
	if len(intervals) == 1 {
		writeArm(b, intervals[0].arm)
		return
	}
	middle := len(intervals) / 2
	halves := [][]interval{intervals[:middle], intervals[middle:]}
	b.withRoom(at, on, func(b *builder, on value) {
		isBelow := b.hold(applying(core.I64CmpLt, at, on, integer(intervals[middle].start, at)))
		b.branch(core.If, at, isBelow, 2, func(i int, _ *core.Arm) { b.search(at, on, halves[i], writeArm) })
	})
}
