package search

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// compareWithNilErrors goes on from a finished search, with the errors that are read at run time set to nil. No
// argument can reach the code for that. It adds only arms and a difference to what the judge has found.
func (j *judge) compareWithNilErrors(finished *search) {
	// A death is noted by its input alone, so one in this state would be blamed on the usual state too.
	if len(j.ReadErrors) == 0 || j.request.Careful || j.isOver() {
		return
	}
	putBack := setAside(j.ReadErrors)
	defer putBack()
	for _, pointer := range j.ReadErrors {
		reflect.ValueOf(pointer).Elem().SetZero()
	}
	other := newJudge(j.pair, &Report{})
	other.deadline, other.steps, other.taken = j.deadline, j.steps, slices.Clone(j.taken)
	s := newSearch(other, other.callBothIfConfined)
	s.limit /= 4
	s.words.addAll(finished.words)
	for _, input := range finished.inputs() {
		s.try(input)
	}
	if !slices.Equal(other.taken, j.taken) {
		s.run()
	}
	j.taken = other.taken
	if other.report.Difference != "" {
		names := slices.Sorted(maps.Keys(j.ReadErrors))
		j.differs("with " + strings.Join(names, " and ") + " set to nil, " + other.report.Difference)
	}
}

// callBothIfConfined compares the two sides only on an input for which the generated function keeps to its own file.
// Other code might do harm if an error that it relies on were nil.
func (j *judge) callBothIfConfined(input *node) result {
	trace.Reset()
	alone := j.run(Generated, input, trace.Call{Steps: j.steps[Generated], Confined: true})
	j.state.restore(j.scene)
	if alone.Ending != trace.NotEnded {
		return result{cost: callCost + alone.Steps}
	}
	return j.callBoth(input)
}
