package compare

import (
	"bytes"
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"
	"unicode/utf8"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// TestFile returns a test file for the source package, which keeps the comparison of some jobs as a fuzz
// target and a benchmark for each. The jobs must be among [Extras.Keep]. The file calls the function that
// gofile.OriginalName names for each, and so holds no static value. header is its first line.
func TestFile(p *load.Package, header string, jobs []*load.Job, results Results) ([]byte, error) {
	text := newGoText(p, "nauxflow"+jobs[0].Func+"_")
	var targets bytes.Buffer
	kinds := map[reflect.Kind]bool{}
	for _, job := range jobs {
		if err := targetsTemplate().Execute(&targets, text.keptJob(job, results[job], kinds)); err != nil {
			return nil, err
		}
	}
	imports, library, err := keptLibrary(text.prefix, targets.String(), kinds)
	if err != nil {
		return nil, err
	}
	return format.Source(fmt.Appendf(nil, "%s\n\n%spackage %s\n\nimport (\n%s\n)\n%s%s\n%s", header, load.LanguageLine,
		p.Root.Name, strings.Join(append(imports, text.imports()...), "\n"), &targets, &text.declarations, library))
}

// A keptJob is what the template needs for one job.
type keptJob struct {
	// P is the prefix of all that the file declares, and Title the end of the two targets' names.
	P, Func, Entry, Original, Title, Samples string
	Keyed                                    bool
	signatureText
	// Kept has an expression for what the benchmark keeps of each argument.
	Kept []string
	// Inputs, Held and Sentinels are the elements of map literals.
	Inputs, Held, Sentinels string
	HasFakes                bool
}

// keptJob also adds the kinds of value that the job's arguments may have.
func (g *goText) keptJob(job *load.Job, found *Comparison, kinds map[reflect.Kind]bool) keptJob {
	first, size := utf8.DecodeRuneInString(job.Func)
	kept := keptJob{
		P: g.prefix, Func: job.Func, Entry: job.Entry, Original: gofile.OriginalName(job.Func), Samples: job.Samples,
		Title: string(unicode.ToUpper(first)) + job.Func[size:] + "Generated", Keyed: job.Keyed,
		signatureText: g.signature(generatedSignature(job)), Sentinels: g.sentinels(job),
	}
	for i, t := range typesOf(generatedSignature(job).Params()) {
		kept.Kept = append(kept.Kept, kept.Names[i])
		if kindOf(t) == reflect.Slice {
			kept.Kept[i] = g.prefix + "Clone(" + kept.Names[i] + ")"
		}
	}
	var inputs strings.Builder
	for _, key := range slices.Sorted(maps.Keys(found.kept)) {
		fmt.Fprintf(&inputs, "%q: `\n%s`,\n", key, strings.Join(found.kept[key], "\n"))
	}
	kept.Inputs = inputs.String()

	arguments := g.argumentTypes(job)
	isUsed := func(name string) bool { return strings.Contains(kept.Inputs, "{"+strconv.QuoteToASCII(name)+" ") }
	kept.Held = g.heldTypes(arguments, "%q: "+g.prefix+"reflect.TypeFor[%s](),\n", isUsed)
	for _, t := range arguments.all.Keys() {
		kinds[kindOf(t)] = true
		kept.HasFakes = kept.HasFakes || kindOf(t) == reflect.Func || kindOf(t) == reflect.Chan
	}
	if len(g.fakes) > 0 {
		kinds[reflect.Pointer], kinds[reflect.Struct] = true, true
	}
	return kept
}

// kindOf returns the kind of a type's values, or for a number, the first kind of its family.
func kindOf(t types.Type) reflect.Kind {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		families := map[types.BasicInfo]reflect.Kind{
			types.IsBoolean: reflect.Bool, types.IsInteger: reflect.Int, types.IsString: reflect.String,
			types.IsInteger | types.IsUnsigned: reflect.Uint,
			types.IsFloat:                      reflect.Float32, types.IsComplex: reflect.Complex64,
		}
		return families[t.Info()]
	case *types.Array:
		return reflect.Array
	case *types.Slice:
		return reflect.Slice
	case *types.Struct:
		return reflect.Struct
	case *types.Pointer:
		return reflect.Pointer
	case *types.Map:
		return reflect.Map
	case *types.Signature:
		return reflect.Func
	case *types.Chan:
		return reflect.Chan
	}
	return reflect.Interface
}

// targetsTemplate gives one job's tests. Wherever it names something of the user's, its own names have the prefix.
func targetsTemplate() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).Parse(`
// Fuzz{{.Title}} compares {{.Func}} with {{.Entry}}.
func Fuzz{{.Title}}(f *{{.P}}testing.F) {
	keys := {{.P}}slices.Sorted({{.P}}maps.Keys({{.P}}inputs{{.Func}}))
	for i, key := range keys {
		for input := range {{.P}}strings.Lines({{.P}}inputs{{.Func}}[key]) {
			f.Add(uint16(i), []byte({{.P}}strings.TrimSpace(input)))
		}
	}
	f.Fuzz(func(t *{{.P}}testing.T, key uint16, input []byte) {
		scene, sides := {{.P}}prepare{{.Func}}(keys[int(key)%len(keys)])
		if err := scene.Compare(sides[0], sides[1], string(input)); err != nil {
			t.Fatal({{if .Keyed}}keys[int(key)%len(keys)], {{end}}err)
		}
	})
}

// Benchmark{{.Title}} times {{.Entry}} and {{.Func}}{{if .Samples}} on the calls that {{.Samples}} makes{{end}}.
func Benchmark{{.Title}}({{.P}}b *{{.P}}testing.B) {
	{{- if and .HasFakes (not .Samples)}}
	{{.P}}b.Skip("there is nothing to time without samples: set them in the specialization")
}
	{{- else}}
	{{.P}}key := {{if .Keyed}}{{.Func}}Keys[0]{{else}}""{{end}}
	{{if .Samples}}_{{else}}{{.P}}scene{{end}}, {{.P}}sides := {{.P}}prepare{{.Func}}({{.P}}key)
	type {{.P}}row struct { {{range $i, $name := .Names}}{{$name}} {{index $.Types $i}}; {{end}} }
	var {{.P}}rows []{{.P}}row
	{{.P}}add := func({{.Parameters}}) {
		defer func() { _ = recover() }()
		row := {{.P}}row{ {{join .Kept ", "}} }
		{{.P}}sides[0]({{join .Names ", "}}{{.Spread}})
		{{.P}}rows = append({{.P}}rows, row)
	}
	{{- if .Samples}}
	{{.Samples}}({{.P}}add)
	{{- else}}
	{{.P}}b.Log("these inputs were made to reach every branch; to time typical calls, set samples")
	for input := range {{.P}}strings.Lines({{.P}}inputs{{.Func}}[{{.P}}key]) {
		node, add := {{.P}}Parse(input), {{.P}}reflect.ValueOf({{.P}}add)
		{{.P}}Call(add, {{.P}}scene.Arguments(add.Type(), &node))
	}
	{{- end}}
	for side, name := range []string{"Original", "Generated"} {
		{{.P}}b.Run(name, func(b *{{.P}}testing.B) {
			if len({{.P}}rows) == 0 {
				b.Skip("every call panics")
			}
			b.ReportAllocs()
			for rows := {{.P}}rows; b.Loop(); rows = rows[1:] {
				if len(rows) == 0 {
					rows = {{.P}}rows
				}
				{{.P}}sides[side]({{range $i, $name := .Names}}{{if $i}}, {{end}}rows[0].{{$name}}{{end}}{{.Spread}})
			}
		})
	}
}
	{{- end}}

func {{.P}}prepare{{.Func}}({{.P}}key string) (*{{.P}}Scene, [2]func({{.Parameters}}) ({{.Results}})) {
	{{.P}}scene := &{{.P}}Scene{
		{{- if .Held}}
		Types: map[string]{{.P}}reflect.Type{
			{{.Held}} },
		{{- end}}
		{{- if .Sentinels}}
		Sentinels: map[string]error{
			{{.Sentinels}} },
		{{- end}}
	}
	{{- if .Keyed}}
	{{.P}}original, _ := {{.Original}}({{.P}}key)
	{{.P}}generated, _ := {{.Func}}({{.P}}key)
	return {{.P}}scene, [2]func({{.Parameters}}) ({{.Results}}){ {{.P}}original, {{.P}}generated}
	{{- else}}
	return {{.P}}scene, [2]func({{.Parameters}}) ({{.Results}}){ {{.Original}}, {{.Func}} }
	{{- end}}
}

// These are the inputs that the search found{{if .Keyed}}, by key{{end}}. Each line has the arguments of one call.
var {{.P}}inputs{{.Func}} = map[string]string{
	{{.Inputs}} }
`))
}
