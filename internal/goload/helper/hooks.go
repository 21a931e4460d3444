package helper

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// A describer is a static value that has something to tell whoever generates or reads the code.
type describer interface{ NauxflowDoc() string }

// A sampler is a static value that knows inputs worth comparing on. Each is a list
// of arguments for the generated function.
type sampler interface{ NauxflowInputs() [][]any }

// An oracle is a static value that has its own way to get the results. It is given
// the generated function, and fails if that is wrong.
type oracle interface{ NauxflowCheck(generated any) error }

// staticValues returns the static values in the order of their parameters.
func staticValues(statics map[int]reflect.Value) []any {
	var values []any
	for _, position := range slices.Sorted(maps.Keys(statics)) {
		values = append(values, statics[position].Interface())
	}
	return values
}

// docOf returns what the static values say of themselves.
func docOf(statics map[int]reflect.Value) (paragraphs []string) {
	for _, value := range staticValues(statics) {
		if describer, ok := value.(describer); ok {
			paragraphs = append(paragraphs, describer.NauxflowDoc())
		}
	}
	return paragraphs
}

func supplies(statics map[int]reflect.Value) bool {
	return slices.ContainsFunc(staticValues(statics), func(value any) bool {
		_, samples := value.(sampler)
		_, checks := value.(oracle)
		return samples || checks
	})
}

// rows returns the inputs that the static values supply.
func (c *comparison) rows() ([]func() []reflect.Value, error) {
	var rows []func() []reflect.Value
	for _, value := range staticValues(c.statics) {
		sampler, ok := value.(sampler)
		if !ok {
			continue
		}
		for i, row := range sampler.NauxflowInputs() {
			if !fits(row, c.generated.Type()) {
				return nil, fmt.Errorf("input %d of NauxflowInputs does not fit a %v", i, c.generated.Type())
			}
			rows = append(rows, func() []reflect.Value { return copyRow(row, c.generated.Type()) })
		}
	}
	return rows, nil
}

func fits(row []any, function reflect.Type) bool {
	if len(row) != function.NumIn() {
		return false
	}
	for i, argument := range row {
		if argument != nil && !reflect.TypeOf(argument).AssignableTo(function.In(i)) {
			return false
		}
	}
	return true
}

// copyRow copies the slices of a row, which is all that a generated function writes to.
func copyRow(row []any, function reflect.Type) []reflect.Value {
	arguments := make([]reflect.Value, len(row))
	for i, argument := range row {
		arguments[i] = reflect.New(function.In(i)).Elem()
		if argument == nil {
			continue
		}
		value := reflect.ValueOf(argument)
		if value.Kind() == reflect.Slice && !value.IsNil() {
			fresh := reflect.MakeSlice(value.Type(), value.Cap(), value.Cap())
			reflect.Copy(fresh, value.Slice(0, value.Cap()))
			value = fresh.Slice(0, value.Len())
		}
		arguments[i].Set(value)
	}
	return arguments
}

// consultOracles lets the static values check the generated function.
func (c *comparison) consultOracles() error {
	for _, value := range staticValues(c.statics) {
		if oracle, ok := value.(oracle); ok {
			if err := oracle.NauxflowCheck(c.generated.Interface()); err != nil {
				return fmt.Errorf("NauxflowCheck failed: %w", err)
			}
		}
	}
	return nil
}
