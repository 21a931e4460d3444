package values

import (
	"fmt"
	"reflect"
	"slices"
)

// Compare calls both functions of a kept test on an input, and says how they differ. What is not
// the same each time, as when the original reads a clock or counts its calls, is no difference.
func (s *Scene) Compare(original, generated interface{}, input string) error {
	node := Parse(input)
	observe := func(function interface{}) []string {
		arguments := s.Arguments(reflect.TypeOf(function), &node)
		results, panicked := Call(reflect.ValueOf(function), arguments)
		return s.Outcome(arguments, results, panicked)
	}
	want, got := observe(original), observe(generated)
	for range 200 {
		if slices.Equal(got, want) || !slices.Equal(observe(original), want) || !slices.Equal(observe(original), want) {
			return nil
		}
		got = observe(generated)
	}
	return fmt.Errorf("on %s\nthe original: %s\nthe generated function: %s", input, want, got)
}

// Clone copies a slice that a sample passes, since the next sample may use its memory again.
func Clone[S ~[]E, E interface{}](slice S) S {
	if slice == nil || cap(slice) > len(slice)+4096 {
		return slices.Clone(slice)
	}
	return slices.Clone(slice[:cap(slice)])[:len(slice)]
}
