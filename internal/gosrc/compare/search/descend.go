package search

import (
	"math"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// An operand that is computed from the input, as in 3*n+7 or a sum of prices, cannot be found in it. So the
// search nudges each number and byte of the input, sees how the operands move, and follows that slope.

// A goal is an outcome that a comparison has never had, and an input that reaches that comparison.
type goal struct {
	input *node
	site  int32
	want  trace.Outcome
}

// isWorthDescent reports whether a comparison of numbers has never been equal, or never on the wanted side.
func (s *search) isWorthDescent(site int32, want trace.Outcome) bool {
	switch want {
	case trace.JustBelow:
		return !s.hasSeen(site, want) && !s.hasSeen(site, trace.FarBelow)
	case trace.JustAbove:
		return !s.hasSeen(site, want) && !s.hasSeen(site, trace.FarAbove)
	}
	return want == trace.Equal && !s.hasSeen(site, want)
}

// seekGoal gives another chance to a comparison that an input reaches, since descent depends on where it starts.
func (s *search) seekGoal(input *node) {
	if !s.try(input).finished || len(s.stubborn) > 0 {
		return
	}
	for _, event := range trace.Recorded().Events {
		for _, want := range goals[trace.Integers] {
			key := mix(0, uint64(trace.SlotOf(event.Site, want)))
			if event.Kind <= trace.Floats && s.isWorthDescent(event.Site, want) && s.mayAttempt(key, true) {
				s.stubborn = append(s.stubborn, goal{input, event.Site, want})
				return
			}
		}
	}
}

// A knob is a number of an input, or a byte of one of its texts.
type knob struct{ at, offset int }

func (s *search) descend(g goal) {
	const mostKnobs, mostJumps = 96, 4
	if !s.isWorthDescent(g.site, g.want) {
		return
	}
	input := s.shapes.treeOf(g.input)
	gap, reached := s.gap(g, g.input)
	knobs := input.knobs()
	s.random.Shuffle(len(knobs), func(i, j int) { knobs[i], knobs[j] = knobs[j], knobs[i] })
	var moving []knob
	for _, k := range knobs[:min(len(knobs), mostKnobs)] {
		for jumps := range mostJumps {
			if !reached || s.isOver() || !s.isWorthDescent(g.site, g.want) {
				return
			}
			nudge := pick(s.random, 1.0, -1)
			nudged, ok := s.gap(g, input.turn(k, nudge))
			if !ok || nudged == gap {
				break
			}
			if jumps == 0 {
				moving = append(moving, k)
			}
			jumped := input.turn(k, nudge*gap/(gap-nudged))
			after, ok := s.gap(g, jumped)
			if !ok || math.Abs(after) >= math.Abs(gap) {
				break
			}
			input, gap = s.shapes.treeOf(jumped), after
		}
	}
	s.gamble(g, input, moving)
}

// gamble turns at random the knobs that move a comparison, if there are several. A hash has no slope to follow.
func (s *search) gamble(g goal, input tree, moving []knob) {
	const mostDraws = 200
	for draws := 0; draws < mostDraws && len(moving) > 1 && !s.isOver() && s.isWorthDescent(g.site, g.want); draws++ {
		once := s.shapes.treeOf(input.turn(pick(s.random, moving...), float64(s.random.IntN(33)-16)))
		s.try(once.turn(pick(s.random, moving...), float64(s.random.IntN(33)-16)))
	}
}

// gap makes a call, and returns how near its comparison came to a goal, if it got there.
func (s *search) gap(g goal, input *node) (nearest float64, reached bool) {
	if !s.try(input).finished {
		return 0, false
	}
	for _, event := range trace.Recorded().Events {
		if event.Site != g.site || event.Kind > trace.Floats {
			continue
		}
		gap := float64(int64(event.X - event.Y))
		if event.Kind == trace.Floats {
			gap = math.Float64frombits(event.X) - math.Float64frombits(event.Y)
		}
		gap -= float64(g.want) - float64(trace.Equal)
		if !math.IsNaN(gap) && !math.IsInf(gap, 0) && (!reached || math.Abs(gap) < math.Abs(nearest)) {
			nearest, reached = gap, true
		}
	}
	return nearest, reached
}

func (t tree) knobs() (knobs []knob) {
	for at, place := range t {
		switch place.shape.form {
		case integerForm, floatForm:
			knobs = append(knobs, knob{at: at})
		case textForm:
			for offset := range len(place.node.Text) {
				knobs = append(knobs, knob{at, offset})
			}
		}
	}
	return knobs
}

// turn returns the input with an amount added to one knob.
func (t tree) turn(k knob, amount float64) *node {
	// Go leaves open what a float becomes in an integer that it does not fit.
	const largest = 1 << 62
	amount = max(-largest, min(amount, largest))
	n, of := *t[k.at].node, t[k.at].shape
	switch {
	case math.IsNaN(amount):
	case of.form == floatForm:
		n.Bits = of.fit(math.Float64bits(math.Float64frombits(n.Bits) + amount))
	case of.form == integerForm:
		n.Bits = of.fit(n.Bits + uint64(int64(amount)))
	default:
		text := []byte(n.Text)
		text[k.offset] = byte(max(0, min(int64(text[k.offset])+int64(amount), 255)))
		n.Text = string(text)
	}
	return t.with(k.at, n)
}

func isNaN(bits uint64) bool { return math.IsNaN(math.Float64frombits(bits)) }
