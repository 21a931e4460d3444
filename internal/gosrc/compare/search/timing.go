package search

import (
	"reflect"
	"runtime"
	"slices"
	"time"
)

// As returns a value in its own type. It is for a [Subject]'s Loops.
func As[T any](value reflect.Value) T {
	typed, _ := value.Interface().(T)
	return typed
}

// Hide returns a function that the compiler cannot see through, so that it keeps a call whose results go unused.
//
//go:noinline
func Hide[F any](function F) F { return function }

// now reads the clock that times the functions. Where it can, that is the time that this thread has run for.
var now = func() time.Duration { return time.Since(programStart) }

var programStart = time.Now()

// A timer times the two sides on the samples.
type timer struct {
	*pair
	inputs []*node
	// writes says that calls change their arguments, which must then be built again for each turn.
	writes bool
	loops  [2]Loop
	// next is the sample that each side's next turn starts with.
	next [2]int
}

// time has the sides take turns, and reports the round whose ratio is the median.
func (p *pair) time() (report Report) {
	const rounds, turns = 9, 4
	t := &timer{pair: p}
	if mistake := t.prepare(); mistake != "" {
		return Report{Mistake: mistake}
	}
	p.progress(Progress{Task: "timing the samples"})
	runtime.GC()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	calls := t.callsIn(p.request.Time / (rounds * turns))
	spent := make([][2]time.Duration, rounds)
	for round := range spent {
		for turn := range 2 * turns {
			// The order is ABBA, so that neither side always follows the other.
			side := Side((turn + 1) / 2 % 2)
			spent[round][side] += max(t.turn(side, calls, nil), 1)
		}
	}
	ratio := func(round [2]time.Duration) float64 { return float64(round[Original]) / float64(round[Generated]) }
	slices.SortFunc(spent, func(a, b [2]time.Duration) int { return int(1e6 * (ratio(a) - ratio(b))) })
	for side, median := range spent[rounds/2] {
		var allocations uint64
		t.turn(Side(side), calls, &allocations)
		report.Costs[side] = Cost{float64(median) / float64(turns*calls), float64(allocations) / float64(calls)}
	}
	return report
}

// prepare finds the samples that do not panic, and builds their arguments.
func (t *timer) prepare() (mistake string) {
	const fewestRows, mostDescribed = 1024, 256
	samples, mistake := t.samples()
	if mistake != "" {
		return mistake
	}
	samples = samples[:min(len(samples), t.request.Samples)]
	t.progress(Progress{Task: "calling the samples"})
	for i, input := range samples {
		arguments := t.scene.Arguments(t.generated.Type(), input)
		isDescribed, before := i%(1+len(samples)/mostDescribed) == 0, ""
		if isDescribed {
			before = t.scene.Outcome(arguments, nil, nil)[1]
		}
		if _, panicked := t.call(Generated, arguments); panicked == nil {
			t.inputs = append(t.inputs, input)
		}
		t.writes = t.writes || isDescribed && t.scene.Outcome(arguments, nil, nil)[1] != before
	}
	if len(t.inputs) == 0 {
		return "every sample panics, so there is nothing to time"
	}
	t.inputs = slices.Repeat(t.inputs, 1+fewestRows/len(t.inputs))
	// The sides start far apart, so that neither warms the cache for the other.
	t.next[Generated] = len(t.inputs) / 2
	if !t.writes {
		t.loops = t.loopsOver(t.inputs)
	}
	return ""
}

// loopsOver builds the arguments of some samples. Equal samples share theirs, unless calls write to them.
func (t *timer) loopsOver(inputs []*node) [2]Loop {
	rows, built := make([][]reflect.Value, len(inputs)), map[uint64]int{}
	for i, input := range inputs {
		hash := hashOf(input)
		if earlier, ok := built[hash]; ok && !t.writes && isSame(inputs[earlier], input) {
			rows[i] = rows[earlier]
			continue
		}
		rows[i], built[hash] = t.scene.Arguments(t.generated.Type(), input), i
	}
	return t.Loops(t.staticValues(), t.generated.Interface(), rows)
}

// isSame tells apart nodes with the same hash, which does not see the values that are given.
func isSame(a, b *node) bool {
	for i := range a.Parts {
		if !isSame(&a.Parts[i], b.Part(i)) {
			return false
		}
	}
	return a.Given == b.Given
}

// callsIn warms both sides up, and returns how many calls of each take about some time together.
func (t *timer) callsIn(wanted time.Duration) int {
	for calls := 1; ; calls *= 2 {
		// Building arguments takes time too, though it is not counted against a side.
		start := now()
		t.turn(Original, calls, nil)
		t.turn(Generated, calls, nil)
		if spent := now() - start; spent >= wanted/2 {
			return max(1, int(float64(calls)*float64(wanted)/float64(spent)))
		}
	}
}

// turn makes some calls of one side, and returns the time that they took. It can count their allocations too.
func (t *timer) turn(side Side, calls int, allocations *uint64) (spent time.Duration) {
	for calls > 0 {
		from := t.next[side]
		count := min(calls, len(t.inputs)-from)
		t.next[side], calls = (from+count)%len(t.inputs), calls-count
		loop := t.loops[side]
		if t.writes {
			loop, from = t.loopsOver(t.inputs[from : from+count])[side], 0
		}
		var before, after runtime.MemStats
		if allocations != nil {
			runtime.ReadMemStats(&before)
		}
		start := now()
		loop(from, from+count)
		spent += now() - start
		if allocations != nil {
			runtime.ReadMemStats(&after)
			*allocations += after.Mallocs - before.Mallocs
		}
	}
	return spent
}
