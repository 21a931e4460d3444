package feasible

import (
	"go/token"
	"go/types"
	"maps"
	"math"
)

// An interval has the numbers from low to high. False is 0, and true is 1.
type interval struct{ low, high int64 }

var anything = interval{math.MinInt64, math.MaxInt64}

func truth(holds bool) interval {
	if holds {
		return interval{1, 1}
	}
	return interval{0, 0}
}

func (a interval) within(b interval) interval {
	return interval{max(a.low, b.low), min(a.high, b.high)}
}

// plus is anything if a sum may overflow.
func (a interval) plus(b interval) interval {
	overflows := func(x, y int64) bool { return (x+y < x) != (y < 0) }
	if overflows(a.low, b.low) || overflows(a.high, b.high) {
		return anything
	}
	return interval{a.low + b.low, a.high + b.high}
}

// facts are what holds at one place, in every call that gets there.
type facts struct {
	// values has the variables that were assigned since the last label.
	values map[*types.Var]*term
	// ranges has what the branches on the way have shown.
	ranges map[*term]interval
}

func newFacts() *facts {
	return &facts{values: map[*types.Var]*term{}, ranges: map[*term]interval{}}
}

func (f *facts) clone() *facts {
	return &facts{values: maps.Clone(f.values), ranges: maps.Clone(f.ranges)}
}

func (f *facts) rangeOf(t *term) interval {
	if shown, ok := f.ranges[t]; ok {
		return shown.within(f.rangeByOperands(t))
	}
	return f.rangeByOperands(t)
}

func (f *facts) rangeByOperands(t *term) interval {
	switch t.operator {
	case number:
		return interval{t.number, t.number}
	case length:
		return interval{0, math.MaxInt64}
	case sum:
		return f.rangeOf(t.operands[0]).plus(f.rangeOf(t.operands[1]))
	case not:
		if x := f.rangeOf(t.operands[0]); x == truth(true) || x == truth(false) {
			return truth(x == truth(false))
		}
	case less:
		if x, y := f.rangeOf(t.operands[0]), f.rangeOf(t.operands[1]); x.high < y.low || x.low >= y.high {
			return truth(x.high < y.low)
		}
	case equal:
		x, y := f.rangeOf(t.operands[0]), f.rangeOf(t.operands[1])
		if isSame := x == y && x.low == x.high; isSame || x.high < y.low || y.high < x.low {
			return truth(isSame)
		}
	}
	return anything
}

// assume adds that a condition holds, or that it does not.
func (f *facts) assume(condition *term, holds bool) {
	f.ranges[condition] = truth(holds)
	left, right := condition.operands[0], condition.operands[1]
	if condition.operator == not {
		f.assume(left, !holds)
	}
	if condition.operator != less && condition.operator != equal {
		return
	}
	x, y := f.rangeOf(left), f.rangeOf(right)
	switch {
	case condition.operator == equal && holds:
		f.ranges[left], f.ranges[right] = x.within(y), x.within(y)
	case condition.operator == less && holds:
		f.ranges[left] = x.within(interval{math.MinInt64, y.high - 1})
		f.ranges[right] = y.within(interval{x.low + 1, math.MaxInt64})
	case condition.operator == less:
		f.ranges[left] = x.within(interval{y.low, math.MaxInt64})
		f.ranges[right] = y.within(interval{math.MinInt64, x.high})
	}
}

func (f *facts) keepCommonRanges(other *facts) {
	maps.DeleteFunc(f.ranges, func(t *term, shown interval) bool {
		otherShown, ok := other.ranges[t]
		return !ok || otherShown != shown
	})
}

// lasting returns the facts that hold after a jump, in terms of the variables as they are then.
func (ts *terms) lasting(known *facts, label token.Pos) *facts {
	holders := map[*term]*types.Var{}
	for variable, value := range known.values {
		isFirst := holders[value] == nil || variable.Pos() < holders[value].Pos()
		if isFirst && value.operator != number && variable.Parent().Contains(label) {
			holders[value] = variable
		}
	}
	kept := newFacts()
	for t, shown := range known.ranges {
		if restated, ok := ts.restate(t, known, holders); ok {
			kept.ranges[restated] = shown
		}
	}
	return kept
}

// restate puts for each value in a term the variable that now holds it. It fails if the term needs one that is lost.
func (ts *terms) restate(t *term, known *facts, holders map[*term]*types.Var) (restated *term, ok bool) {
	if t == nil {
		return nil, true
	}
	if holder := holders[t]; holder != nil {
		return ts.unique(term{variable: holder}), true
	}
	if t.unknownAt != nil || known.values[t.variable] != nil {
		return nil, false
	}
	changed := *t
	for i, operand := range t.operands {
		changed.operands[i], ok = ts.restate(operand, known, holders)
		if !ok {
			return nil, false
		}
	}
	return ts.unique(changed), true
}
