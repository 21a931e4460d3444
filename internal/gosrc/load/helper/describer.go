package helper

import (
	"maps"
	"reflect"
	"slices"
)

// A describer is a static value that has something to tell whoever generates or reads the code.
type describer interface{ NauxflowDoc() string }

// docOf returns what the static values say of themselves, in the order of their parameters.
func docOf(statics map[int]reflect.Value) (paragraphs []string) {
	for _, position := range slices.Sorted(maps.Keys(statics)) {
		if describer, ok := statics[position].Interface().(describer); ok {
			paragraphs = append(paragraphs, describer.NauxflowDoc())
		}
	}
	return paragraphs
}
