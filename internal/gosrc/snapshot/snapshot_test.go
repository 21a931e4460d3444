package snapshot_test

import (
	"fmt"
	"go/types"
	"path"
	"reflect"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/test/loadtest"
)

// A heapPrinter writes values as text. "@1+8" is an address, with objects numbered as they are first shown.
type heapPrinter struct {
	program *goinput.Program
	heap    *goinput.Heap
	objects map[int]int
	shown   map[goinput.Address]bool
}

func typeName(t types.Type) string {
	return types.TypeString(t, func(*types.Package) string { return "" })
}

func (p *heapPrinter) address(address goinput.Address) string {
	if _, ok := p.objects[address.Object]; !ok {
		p.objects[address.Object] = len(p.objects)
	}
	return fmt.Sprintf("@%d+%d", p.objects[address.Object], address.Offset)
}

func (p *heapPrinter) list(n int64, element func(int64) string) string {
	var parts []string
	for i := range n {
		if i < 3 || i >= n-3 {
			parts = append(parts, element(i))
		}
	}
	return "{" + strings.Join(parts, " ") + "}"
}

func (p *heapPrinter) value(v goinput.Value) string {
	switch t := v.Type.Underlying().(type) {
	case *types.Struct:
		return p.list(int64(t.NumFields()), func(i int64) string { return p.value(v.Field(int(i))) })
	case *types.Array:
		return p.list(t.Len(), func(i int64) string { return p.value(v.Index(i)) })
	case *types.Basic:
		switch {
		case t.Info()&types.IsString != 0:
			return fmt.Sprintf("%q", v.Text())
		case t.Info()&types.IsFloat != 0:
			return fmt.Sprint(v.Float())
		case t.Info()&types.IsBoolean != 0:
			return fmt.Sprint(v.Bool())
		case t.Info()&types.IsInteger != 0:
			return fmt.Sprint(v.Int())
		}
	}
	switch {
	case v.IsNil():
		return "nil"
	case v.Opaque() != "":
		return "<" + v.Opaque() + ">"
	}
	return p.reference(v)
}

func (p *heapPrinter) reference(v goinput.Value) string {
	switch v.Type.Underlying().(type) {
	case *types.Pointer:
		if p.shown[v.Elem().Address] {
			return p.address(v.Elem().Address)
		}
		p.shown[v.Elem().Address] = true
		return p.address(v.Elem().Address) + "=" + p.value(v.Elem())
	case *types.Slice:
		elements := p.list(v.Len(), func(i int64) string { return p.value(v.Index(i)) })
		_, run := v.Index(0).Run()
		return fmt.Sprintf("%s%s cap %d of %d", p.address(v.Index(0).Address), elements, v.Cap(), run)
	case *types.Map:
		return p.list(v.Len(), func(i int64) string {
			key, value := v.Entry(i)
			return p.value(key) + ":" + p.value(value)
		})
	case *types.Interface:
		return typeName(v.Elem().Type) + " " + p.value(v.Elem())
	}
	function := v.Function()
	text := function.Package + "." + function.Name
	if function.Receiver != 0 {
		text = typeName(p.heap.Type(function.Receiver)) + "." + function.Name
	}
	if function.Literal.File != "" {
		text = path.Base(function.Literal.File)
	}
	for _, capture := range function.Captured {
		value := p.value(p.heap.At(capture.Address, p.heap.Type(capture.Type)))
		text += fmt.Sprintf(" %s%s=%s", capture.Name, p.address(capture.Address), value)
	}
	return text
}

var heapCases = []struct {
	name string
	// want has a line for each element of a []any, or one for another value.
	want      []string
	variables string
}{
	{name: "scalars", want: []string{
		"int8 -3", "uint16 65535", "uint64 -1", "float32 1.5", "bool true", `string "é\x00"`, "nil", "struct{} {}",
	}},
	{name: "cycle", want: []string{"*node @0+0={1 2 @0+0}", "*int64 @0+8=2"}},
	{name: "overlap", want: []string{
		"[]int32 @0+8{3} cap 2 of 4", "[]int32 @0+0{1} cap 2 of 4", "*int32 @0+4=2", "[]int32 @0+4{2 3 4} cap 3 of 4",
		"[]int32 @1+0{} cap 0 of 1", "[]int nil",
	}},
	{name: "maps", want: []string{
		`map[int8]string {-1:"b" 1:"a"}`, "map[float64]struct{} {-2:{} -1:{} 0.5:{}}",
		`map[interface{}][20]int {int 3:{0 0 0 0 0 0} string "x":{0 0 0 0 0 7}}`,
		"map[*node]int <a map whose keys have no fixed order, such as pointers>",
		"map[[2]uint8]bool {{1 2}:false {2 1}:true}",
	}},
	{name: "large map", want: []string{"map[int]int {0:0 1:-1 2:-2 4997:-4997 4998:-4998 4999:-4999}"}},
	{name: "types", want: []string{
		`pair[string, []*Scaler] {"k" nil}`, "local {1}",
		"<a value of the type example.com/heap.twin, which cannot be told by its name>",
		"struct{p *int} {nil}", "[1]*node {@0+0={0 5 nil}}",
	}},
	{name: "functions", variables: "scale", want: []string{
		"func(string) string strings.ToUpper", "func() int64 node.get recv@0+0={0 7 nil}",
		"func(int64) *node.set recv@2+0=@1+0={0 8 nil}", "func(node) int64 node.get",
		"func(int) int applier.Apply recv@3+0=Scaler {}",
		"func() int <a function literal at heap.go:42, which is generic or has no source>",
	}},
	{name: "closures", want: []string{
		"func(int) int heap.go n@0+0=8", "func() int heap.go count@1+0=1",
		`func() int heap.go count@1+0=1 text@2+0="clo"`,
		"func(int) int heap.go copied@3+0={2 0 0 0 3}", "func() *wide heap.go addressed@4+0={0 0 0 0 4}",
		"func() wide heap.go v@5+0={0 6 0 0 0}", "func() wide heap.go later@6+0={0 0 9 0 0}",
	}},
	{name: "sentinel", variables: "ErrUnexpectedEOF", want: []string{`*errorString @0+0={"unexpected EOF"}`}},
	{name: "method", variables: "scale", want: []string{"Scaler {}"}},
	{name: "opaque", want: []string{
		"chan int <a channel>", "Pointer <an unsafe.Pointer>",
		"*int64 <memory that is used as two unrelated types>", "*float64 <memory that is used as two unrelated types>",
	}},
}

func heapSpecs() []loadtest.Spec {
	var specs []loadtest.Spec
	for _, c := range heapCases {
		statics := []goinput.Static{loadtest.Call("value", "build", c.name)}
		specs = append(specs, loadtest.Spec{Entry: "entry", Statics: statics})
	}
	return specs
}

func TestSnapshotRecordsEveryShape(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a Go program")
	}
	made := loadtest.Request(t, "testdata/heap", heapSpecs()...)
	request, err := goinput.DecodeRequest(made.Encode())
	if err != nil {
		t.Fatal(err)
	}
	program, err := goinput.Check(request)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range heapCases {
		t.Run(c.name, func(t *testing.T) {
			heap, err := program.Open(&request.Specializations[i].Instances[0].Snapshot)
			if err != nil {
				t.Fatal(err)
			}
			printer := &heapPrinter{program, heap, map[int]int{}, map[goinput.Address]bool{}}
			value := heap.Parameter(0, types.NewInterfaceType(nil, nil))
			if value.Opaque() != "" {
				t.Fatal(value.Opaque())
			}
			for j, want := range c.want {
				element := value
				if len(c.want) > 1 {
					element = value.Elem().Index(int64(j))
				}
				if got := printer.value(element); got != want {
					t.Errorf("element %d:\n got %s\nwant %s", j, got, want)
				}
			}
			wantVariables(t, printer, c.variables)
		})
	}
	if again := loadtest.Request(t, "testdata/heap", heapSpecs()...); !reflect.DeepEqual(again, made) {
		t.Error("a second run gave another request")
	}
}

// wantVariables checks which variables were recorded. The entry always reaches weights.
func wantVariables(t *testing.T, printer *heapPrinter, also string) {
	t.Helper()
	const lib = "example.com/heap/lib.v2"
	for name, owner := range map[string]string{"weights": lib, "scale": lib, "unused": lib, "ErrUnexpectedEOF": "io"} {
		variable := printer.program.Package(owner).Types.Scope().Lookup(name).(*types.Var)
		value, recorded := printer.heap.Variable(variable)
		if recorded != (name == "weights" || name == also) {
			t.Errorf("%s: recorded is %t", name, recorded)
		}
		if want := `{"":{0} "a":{1} "b":{-2}}`; name == "weights" && recorded && printer.value(value) != want {
			t.Errorf("weights is %s, want %s", printer.value(value), want)
		}
	}
}
