package search

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// A suspect is a line of one part of an observation, in which the two sides were unlike.
type suspect struct {
	part, line int
	// misses counts how often the generated function has been unlike the original again.
	misses int
}

func (s *suspect) in(o observation) string {
	if !o.finished {
		return "no end"
	}
	lines := strings.Split(o.parts[s.part], "\n")
	return lines[min(s.line, len(lines)-1)]
}

func (j *judge) differs(how string) { j.report.Difference = strings.ReplaceAll(how, "\n", " ") }

// confirm decides whether unlike observations are a difference, and returns the work. A part is none if
// the original ever gives another value for it, as it may with a clock, a random seed or a map's order.
// Nor is it if the generated function mostly agrees: both may have a rare outcome by chance.
func (j *judge) confirm(inputs []*node, want, got observation) (cost int) {
	const fewestRounds, mostRounds, enoughWork = 20, 1000, 20_000_000
	// Each result and each argument has a line of its own, and is judged apart from the others.
	var suspects []*suspect
	for part, text := range want.parts {
		for line := range 1 + strings.Count(text, "\n") {
			if s := (&suspect{part: part, line: line}); s.in(want) != s.in(got) {
				suspects = append(suspects, s)
			}
		}
	}
	// again first repeats the input that came before, in case a side carries something over from it.
	again := func(side Side) observation {
		if j.previous != nil {
			cost += j.observe(side, j.steps[side], j.previous).cost
		}
		o := j.observe(side, j.steps[side], inputs...)
		cost += o.cost
		return o
	}
	rounds := 0
	for ; len(suspects) > 0 && rounds < mostRounds && (rounds < fewestRounds || cost < enoughWork); rounds++ {
		original, generated := again(Original), again(Generated)
		suspects = slices.DeleteFunc(suspects, func(s *suspect) bool { return s.in(original) != s.in(want) })
		for _, s := range suspects {
			if s.in(generated) != s.in(want) {
				s.misses++
			}
		}
	}
	for _, s := range suspects {
		if s.misses > rounds/4 {
			j.differs(j.describeDifference(inputs, s.part, want.parts[s.part], got.parts[s.part]))
			return cost
		}
	}
	j.report.Varied++
	return cost
}

func (j *judge) describeDifference(inputs []*node, part int, want, got string) string {
	call, does, none := part/partsPerCall, "", "none"
	switch {
	case call >= len(inputs):
		does, none = "leaves "+j.state.variables[part-partsPerCall*len(inputs)].name+" as", "it was"
		call = len(inputs) - 1
	case part%partsPerCall == 0:
		does = "gives"
	case part%partsPerCall == 1:
		does, want, got = "leaves its arguments as", "("+want+")", "("+got+")"
	default:
		does = "calls, of the functions and methods in its arguments,"
	}
	for _, described := range []*string{&want, &got} {
		if *described == "" {
			*described = none
		}
	}
	return fmt.Sprintf("on %s the original %s %.600s, and the generated function %.600s",
		j.show(inputs[:call+1]...), does, want, got)
}

// settleHang judges an input on which a side was ended. If the other side finished, it gets many more steps.
func (j *judge) settleHang(input *node, sides [2]observation) result {
	skipped := result{cost: sides[Original].cost + sides[Generated].cost}
	slow := Original
	if sides[Original].finished {
		slow = Generated
	}
	other := sides[1-slow]
	// The original may take thousands of steps for each of the generated function's.
	const fewSteps = mostSteps / 20_000
	isFair := other.finished && (slow == Generated || other.steps <= fewSteps)
	if !isFair || sides[slow].ending == trace.Trapped {
		j.noteHang(input)
		j.report.Skipped++
		return skipped
	}
	patient := j.observe(slow, mostSteps, input)
	if !patient.finished {
		j.differsByEnding(input, slow, fmt.Sprintf("does not finish in %d steps", mostSteps), other)
		return skipped
	}
	j.steps[slow] = 2 * max(j.steps[slow], patient.steps)
	made := j.callBoth(input)
	made.cost += skipped.cost + patient.cost
	return made
}

// settleDeath judges an input on which one side has killed the program. If the other does too, the host will see.
func (j *judge) settleDeath(input *node, death Death) result {
	skipped := result{cost: callCost}
	switch {
	case death.Both:
		// The host counts it.
		return skipped
	case j.request.GiveUp:
		j.report.Untried = "too many calls ended the program"
	default:
		trace.Reset()
		if other := j.observe(1-death.Side, mostSteps, input); other.finished {
			j.differsByEnding(input, death.Side, death.How, other)
		}
	}
	j.report.Skipped++
	return skipped
}

func (j *judge) differsByEnding(input *node, side Side, how string, other observation) {
	j.differs(fmt.Sprintf("on %s %v gives %.300s, and %v %s", j.show(input), 1-side, other.parts[0], side, how))
}
