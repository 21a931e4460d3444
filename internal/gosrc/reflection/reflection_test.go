package reflection_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gosrc/reflection"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// checked gives this folder's samples_test.go as go/types has it.
func checked(t *testing.T) *types.Scope {
	fset := token.NewFileSet()
	file := testenv.Must(parser.ParseFile(fset, "samples_test.go", nil, 0))(t)
	return testenv.Must((&types.Config{}).Check("samples", fset, []*ast.File{file}, nil))(t).Scope()
}

func TestAgreesWithReflect(t *testing.T) {
	reflected, described := reflect.TypeFor[samples](), checked(t).Lookup("samples").Type()
	for i, sample := range reflection.FieldsOf(described) {
		want := reflected.Field(i).Type
		if got := reflection.KindOf(sample.Type()); got != want.Kind() {
			t.Errorf("%s: the kind is %s, want %s", sample.Name(), got, want.Kind())
		}
		if got := reflection.MethodsOf(sample.Type()); len(got) != want.NumMethod() {
			t.Errorf("%s: the methods are %v, want %d", sample.Name(), got, want.NumMethod())
		}
		fields, areListed := reflection.NamedFields(sample.Type())
		if areListed == (sample.Name() == "Endless") {
			t.Errorf("%s: listed is %v", sample.Name(), areListed)
		}
		if want.Kind() != reflect.Struct || !areListed {
			continue
		}
		for _, name := range []string{"Own", "Shared", "Deep", "Twice", "Left", "Right", "Base", "hidden", "Absent"} {
			var got []int
			if at := slices.IndexFunc(fields, func(f reflection.Field) bool { return f.Name() == name }); at >= 0 {
				got = fields[at].Index
			}
			if field, _ := want.FieldByName(name); !slices.Equal(got, field.Index) {
				t.Errorf("%s.%s: the index is %v, want %v", sample.Name(), name, got, field.Index)
			}
		}
	}
}
