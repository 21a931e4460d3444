package harness

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
)

const (
	rounds    = 9
	turns     = 4 // of each side, in a round
	totalTime = time.Second
)

// Gain times original and generated in turns, cycling through inputs, and
// prints "gain NAME RATIO": the median, over nine rounds, of the original's
// time divided by the generated function's. Then it prints
// "allocations NAME ORIGINAL GENERATED". It asserts nothing.
//
// There should be too many inputs for a branch predictor to learn. The
// functions return a result only so that the compiler cannot drop the work.
func Gain[I, R any](name string, inputs []I, original, generated func(I) R) {
	runtime.GC()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	// The sides start far apart, so that neither warms the cache for the other.
	sides := [2]side[I, R]{
		{f: original, inputs: inputs},
		{f: generated, inputs: inputs, next: len(inputs) / 2},
	}

	// Warm up, and find how many calls fill a turn.
	const pair = totalTime / (rounds * turns)
	calls := 64
	for {
		spent := sides[0].run(calls) + sides[1].run(calls)
		if spent >= pair/2 {
			calls = max(1, int(float64(calls)*float64(pair)/float64(spent)))
			break
		}
		calls *= 2
	}

	ratios := make([]float64, rounds)
	for round := range ratios {
		var spent [2]time.Duration
		for turn := range turns {
			first := turn % 2
			spent[first] += sides[first].run(calls)
			spent[1-first] += sides[1-first].run(calls)
		}
		ratios[round] = float64(spent[0]) / float64(max(spent[1], 1))
	}
	slices.Sort(ratios)
	fmt.Printf("gain %s %.2f\n", name, ratios[rounds/2])
	fmt.Printf("allocations %s %.2f %.2f\n", name, sides[0].allocations(), sides[1].allocations())
}

// allocations returns the average of a call, over the first inputs.
func (s *side[I, R]) allocations() float64 {
	inputs := s.inputs[:min(len(s.inputs), 1000)]
	return testing.AllocsPerRun(3, func() {
		for _, in := range inputs {
			s.f(in)
		}
	}) / float64(len(inputs))
}

type side[I, R any] struct {
	f      func(I) R
	inputs []I
	next   int
}

//go:noinline
func (s *side[I, R]) run(calls int) time.Duration {
	f := s.f
	start := threadTime()
	for calls > 0 {
		batch := s.inputs[s.next:min(s.next+calls, len(s.inputs))]
		for _, in := range batch {
			f(in)
		}
		calls -= len(batch)
		s.next = (s.next + len(batch)) % len(s.inputs)
	}
	return threadTime() - start
}
