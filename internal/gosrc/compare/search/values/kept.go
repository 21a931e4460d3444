package values

import (
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Compare calls both functions of a kept test on an input, and says how they differ. What is not
// the same each time, as when the original reads a clock or counts its calls, is no difference.
func (s *Scene) Compare(original, generated interface{}, input string) error {
	node := Parse(input)
	s.Show = func(values ...reflect.Value) string { return s.outline(values, 0) }
	observe := func(function interface{}) string {
		arguments := s.Arguments(reflect.TypeOf(function), &node)
		results, panicked := Call(reflect.ValueOf(function), arguments)
		if _, ok := panicked.(runtime.Error); ok {
			panicked = "a run-time error"
		}
		if panicked != nil {
			results = []reflect.Value{reflect.ValueOf("panic"), reflect.ValueOf(&panicked).Elem()}
		}
		return fmt.Sprint("gives ", s.Show(results...), ", leaves ", s.Show(arguments...), " and calls ", s.calls)
	}
	// Two calls in a row show an original that alternates.
	isSteady := func(want string) bool { return observe(original)+observe(original) == want+want }
	want, got := observe(original), observe(generated)
	for range 200 {
		if got == want || !isSteady(want) {
			return nil
		}
		got = observe(generated)
	}
	return fmt.Errorf("on %s\nthe original %s\nthe generated function %s", input, want, got)
}

// outline is a short stand-in for [Scene.Describe]. It sees less: not what is shared, spare or very deep.
func (s *Scene) outline(values []reflect.Value, depth int) string {
	var texts []string
	for _, v := range values {
		var parts []reflect.Value
		switch kind := v.Kind(); {
		case kind == reflect.Interface && v.CanInterface() && !v.IsNil() && v.Elem().Type().Implements(errorType):
			texts = append(texts, s.outlineError(v.Interface().(error)))
			continue
		case kind <= reflect.Complex128 || kind == reflect.String:
			texts = append(texts, fmt.Sprintf("%#v", v))
			continue
		case kind == reflect.Pointer || kind == reflect.Interface:
			parts = append(parts, v.Elem())
		case kind == reflect.Struct && v.Type() != reflect.TypeFor[time.Location]():
			for i := range v.NumField() {
				parts = append(parts, v.Field(i))
			}
		case kind == reflect.Array || kind == reflect.Slice:
			for i := range v.Len() {
				parts = append(parts, v.Index(i))
			}
		case kind == reflect.Map && depth < 12:
			for _, key := range v.MapKeys() {
				texts = append(texts, s.outline([]reflect.Value{key, v.MapIndex(key)}, depth+1))
			}
			slices.Sort(texts[len(texts)-v.Len():])
		}
		if depth < 12 {
			texts = append(texts, s.outline(parts, depth+1))
		}
	}
	return "{" + strings.Join(texts, " ") + "}"
}

var errorType = reflect.TypeFor[error]()

func (s *Scene) outlineError(err error) string {
	for _, name := range slices.Sorted(maps.Keys(s.Sentinels)) {
		if reflect.ValueOf(err).Comparable() && err == s.Sentinels[name] { //nolint:errorlint // identity is what counts
			return name
		}
	}
	return fmt.Sprintf("%T %[1]q", err)
}

// Clone copies a slice that a sample passes, since the next sample may use its memory again.
func Clone[S ~[]E, E interface{}](slice S) S {
	if slice == nil || cap(slice) > len(slice)+4096 {
		return slices.Clone(slice)
	}
	return slices.Clone(slice[:cap(slice)])[:len(slice)]
}
