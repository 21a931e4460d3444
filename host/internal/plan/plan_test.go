package plan

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
)

// Whatever could not be sent to another machine, or would mean something else there, must stay out.
func TestPlansAndResultsArePlainData(t *testing.T) {
	var check func(path string, typ reflect.Type)
	check = func(path string, typ reflect.Type) {
		switch typ.Kind() {
		case reflect.Func, reflect.Pointer, reflect.Chan, reflect.Interface:
			t.Errorf("%s is a %s", path, typ.Kind())
		case reflect.Map:
			check(path, typ.Key())
			check(path, typ.Elem())
		case reflect.Slice:
			check(path, typ.Elem())
		case reflect.Struct:
			for field := range typ.Fields() {
				if !field.IsExported() {
					t.Errorf("%s.%s would be lost", path, field.Name)
				}
				check(path+"."+field.Name, field.Type)
			}
		default:
		}
	}
	check("Plan", reflect.TypeFor[Plan]())
	check("Result", reflect.TypeFor[Result]())
}

func TestRefsResolveToDigests(t *testing.T) {
	input, file, output := canon.Hash{1}, canon.Hash{2}, canon.Hash{3}
	refs := map[string]Ref{
		"input": {Port: "source"}, "file": {Digest: file}, "output": {Step: "a", Port: "out"},
		"unknown": {Step: "b", Port: "out"},
	}
	p := &Plan{Inputs: map[string]canon.Hash{"source": input}, Steps: []Step{{Name: "a"}}, Publish: refs}
	result := &Result{Steps: []StepResult{{Outputs: map[string]canon.Hash{"out": output}}}}
	want := map[string]canon.Hash{"input": input, "file": file, "output": output, "unknown": {}}
	if got := p.Resolve(refs, result); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	if got := p.Digests(); !slices.Equal(got, []canon.Hash{input, file}) {
		t.Errorf("it starts from %v", got)
	}
}
