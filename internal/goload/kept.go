package goload

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"
	"unicode/utf8"

	"github.com/nauxflow/nauxflow/internal/goload/helper"
)

// keptFiles are the helper's files that a kept comparison holds a copy of.
var keptFiles = []string{"compare.go", "hooks.go", "inputs.go", "kept.go", "static.go"}

// TestFile returns a test file for the source package, which keeps the comparison of some
// jobs as a fuzz target and a benchmark for each. It imports only the standard library.
// header is its first line.
func (p *Package) TestFile(header string, jobs []*Job) ([]byte, error) {
	prefix := "nauxflow" + jobs[0].Func + "_"
	imports := map[string]bool{"testing": true}
	var library bytes.Buffer
	for _, name := range keptFiles {
		text, _ := helperFiles.ReadFile("helper/" + name)
		fset := token.NewFileSet()
		parsed, err := parser.ParseFile(fset, name, text, parser.ImportsOnly)
		if err != nil {
			return nil, err
		}
		for _, imported := range parsed.Imports {
			imports[strings.Trim(imported.Path.Value, `"`)] = true
		}
		library.Write(text[fset.Position(parsed.End()).Offset:])
	}
	var importLines strings.Builder
	for _, imported := range slices.Sorted(maps.Keys(imports)) {
		fmt.Fprintf(&importLines, "%s %q\n", path.Base(strings.TrimSuffix(imported, "/v2")), imported)
	}
	joined := fmt.Appendf(nil, "package %s\n\nimport (\n%s)\n%s", p.root.Name, &importLines, &library)
	renamed, err := withPrefix(prefix, joined)
	if err != nil {
		return nil, err
	}
	text := bytes.NewBufferString(header + "\n\n" + languageLine)
	text.Write(renamed)
	for _, job := range jobs {
		if err := p.writeTargets(text, prefix, job); err != nil {
			return nil, err
		}
	}
	return format.Source(text.Bytes())
}

// withPrefix renames all that a file declares or imports, so that it can join any package. It drops the comments.
func withPrefix(prefix string, text []byte) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	// With no importer the check fails, but it still resolves every name of the file's own.
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	checked, _ := (&types.Config{Error: func(error) {}}).Check("kept", fset, []*ast.File{file}, info)
	for node := range ast.Preorder(file) {
		identifier, ok := node.(*ast.Ident)
		if !ok {
			continue
		}
		// No variable of these files has the name of an import.
		object, imported := info.ObjectOf(identifier), checked.Scope().Child(0).Lookup(identifier.Name) != nil
		field, _ := object.(*types.Var)
		if imported || object != nil && object.Parent() == checked.Scope() || field != nil && field.Embedded() {
			identifier.Name = prefix + identifier.Name
		}
	}
	var renamed bytes.Buffer
	err = format.Node(&renamed, fset, file)
	return renamed.Bytes(), err
}

// targetsTemplate is one job's tests. P is the prefix. The benchmark calls each function
// directly, through a generic function that learns the types of its parameters.
const targetsTemplate = `
func {{.P}}keep{{.Func}}({{.P}}t {{.P}}testing.TB) *{{.P}}Kept {
	{{.P}}kept, {{.P}}err := {{.P}}Keep({{.P}}Job{
		Entry: {{.Entry}}, Generated: {{.Func}}, Keyed: {{.Keyed}},
		Constructors: {{.P}}Functions{ {{range .Constructors}}"{{.}}": {{.}}, {{end}} },
	}, {{.Instances}})
	if {{.P}}err != nil {
		{{.P}}t.Fatal({{.P}}err)
	}
	return {{.P}}kept
}

// Fuzz{{.Title}} compares {{.Func}} with {{.Entry}}.
func Fuzz{{.Title}}(f *{{.P}}testing.F) {
	kept := {{.P}}keep{{.Func}}(f)
	if err := kept.Check(); err != nil {
		f.Fatal(err)
	}
	for i, tape := range kept.Seeds() {
		f.Add(uint16(i), tape)
	}
	f.Fuzz(func(t *{{.P}}testing.T, key uint16, tape []byte) {
		if err := kept.Fuzz(key, tape); err != nil {
			t.Fatal(err)
		}
	})
}

{{range .Sides}}
func {{$.P}}bind{{$.Func}}{{.Name}}{{.Binder}}
{{end}}

// Benchmark{{.Title}} times {{.Func}} and {{.Entry}} on the same generated inputs.
func Benchmark{{.Title}}({{.P}}b *{{.P}}testing.B) {
	{{.P}}samples := {{.P}}keep{{.Func}}({{.P}}b).Samples()
	if len({{.P}}samples) == 0 {
		{{.P}}b.Skip("the original panics on every input that was tried")
	}
	{{if .Keyed}}{{.P}}first, _ := {{.Func}}({{.Func}}Keys[0]){{else}}{{.P}}first := {{.Func}}{{end}}
	{{range .Sides}}
	{{$.P}}b.Run("{{.Name}}", func({{$.P}}b *{{$.P}}testing.B) {
		{{$.P}}function := {{.Function}}
		var calls []func()
		for _, sample := range {{$.P}}samples {
			calls = append(calls, {{$.P}}bind{{$.Func}}{{.Name}}({{$.P}}function, sample.{{.Name}}))
		}
		for i := 0; {{$.P}}b.Loop(); i++ {
			calls[i%len(calls)]()
		}
	})
	{{end}}
}
`

// A side is one of the two functions of a benchmark.
type side struct{ Name, Function, Binder string }

func (p *Package) writeTargets(text *bytes.Buffer, prefix string, job *Job) error {
	const hintsKept = 64
	var instances []helper.KeptInstance
	for i, instance := range job.Instances {
		hints, err := p.hints(job, i, hintsKept)
		if err != nil {
			return err
		}
		// Tame is not taken from the run, since that may have depended on the machine's load.
		trial := helper.Trial{Hints: hints, Calls: fewestCalls}
		instances = append(instances, helper.KeptInstance{
			Key: instance.Key, Statics: job.helperStatics(instance), Trial: trial,
		})
	}
	encoded, err := json.Marshal(instances)
	if err != nil {
		return err
	}
	signature := job.entry.Signature()
	all, results := signature.Params().Len(), signature.Results().Len()
	dynamic := all - len(job.Instances[0].Statics)
	dynamicVariadic := signature.Variadic() && !job.isStatic(signature.Params().At(all-1).Name())
	first, size := utf8.DecodeRuneInString(job.Func)
	return template.Must(template.New("").Parse(targetsTemplate)).Execute(text, struct {
		P, Func, Title, Entry, Instances string
		Keyed                            bool
		Constructors                     []string
		Sides                            []side
	}{
		P: prefix, Func: job.Func, Title: string(unicode.ToUpper(first)) + job.Func[size:] + "Generated",
		Entry:     job.Entry,
		Instances: strconv.Quote(string(encoded)), Keyed: job.Keyed, Constructors: job.constructors(),
		Sides: []side{
			{"Original", job.Entry, binder(prefix, all, results, signature.Variadic())},
			{"Generated", prefix + "first", binder(prefix, dynamic, results, dynamicVariadic)},
		},
	})
}

// binder returns what follows the name of a function that binds another to its arguments.
func binder(prefix string, parameters, results int, variadic bool) string {
	var typeParameters, parameterTypes, resultTypes, arguments []string
	var body strings.Builder
	for i := range parameters {
		name, argument := fmt.Sprint("P", i), fmt.Sprint("p", i)
		parameterType, valueType := name, name
		if variadic && i == parameters-1 {
			parameterType, valueType, argument = "..."+name, "[]"+name, argument+"..."
		}
		typeParameters, parameterTypes = append(typeParameters, name), append(parameterTypes, parameterType)
		arguments = append(arguments, argument)
		fmt.Fprintf(&body, "p%d, _ := values[%[1]d].Interface().(%s)\n", i, valueType)
	}
	for i := range results {
		resultTypes = append(resultTypes, fmt.Sprint("R", i))
	}
	generic := ""
	if parameters+results > 0 {
		generic = "[" + strings.Join(append(typeParameters, resultTypes...), ", ") + " interface{}]"
	}
	return fmt.Sprintf("%s(f func(%s) (%s), values []%sreflect.Value) func() {\n%sreturn func() { f(%s) }\n}",
		generic, strings.Join(parameterTypes, ", "), strings.Join(resultTypes, ", "), prefix, &body,
		strings.Join(arguments, ", "))
}
