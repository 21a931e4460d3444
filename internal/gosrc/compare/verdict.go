package compare

import (
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/trace"
)

// confirm decides whether unlike observations are a difference, and returns the work. A part is none if
// the original ever gives another value for it, as it may with a clock, a random seed or a map's order.
// Nor is it if the generated function mostly agrees: both may have a rare outcome by chance.
func (j *judge) confirm(inputs []*node, want, got observation) (cost int) {
	const fewestRounds, mostRounds, enoughWork = 20, 1000, 20_000_000
	var suspects []int
	for i := range want.parts {
		if want.parts[i] != got.parts[i] {
			suspects = append(suspects, i)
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
	misses, rounds := make([]int, len(want.parts)), 0
	for ; len(suspects) > 0 && rounds < mostRounds && (rounds < fewestRounds || cost < enoughWork); rounds++ {
		original, generated := again(Original), again(Generated)
		suspects = slices.DeleteFunc(suspects, func(i int) bool {
			return !original.finished || original.parts[i] != want.parts[i]
		})
		for _, i := range suspects {
			if !generated.finished || generated.parts[i] != want.parts[i] {
				misses[i]++
			}
		}
	}
	for _, i := range suspects {
		if misses[i] > rounds/4 {
			j.report.Difference = j.describeDifference(inputs, i, want.parts[i], got.parts[i])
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
	case j.request.GiveUp:
		j.report.CutShort = true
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
	j.report.Difference = fmt.Sprintf("on %s %v gives %.300s, and %v %s", j.show(input), 1-side, other.parts[0], side, how)
}
