package e2e

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A program calls generated packages on batches, as `nauxflow eval` does their bundles.
type program struct {
	*project
	imports, calls string
	want           []string
}

const batchRunner = `
func each(path string, run func(args []json.RawMessage) (any, error)) {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		var args []json.RawMessage
		json.Unmarshal([]byte(line), &args)
		result, err := run(args)
		if err != nil { panic(err) }
		fmt.Println(result)
	}
}
func list[T byte | float64](raw json.RawMessage) (all []T) {
	isPunctuation := func(r rune) bool { return strings.ContainsRune("[], \"", r) }
	for word := range strings.FieldsFuncSeq(string(raw), isPunctuation) {
		x, _ := strconv.ParseFloat(word, 64)
		all = append(all, T(x))
	}
	return all
}
`

// add evaluates a bundle on a batch, and has the Go do the same later. It returns the results.
func (g *program) add(bundle, batch, arguments string) []string {
	alias := fmt.Sprint("p", strings.Count(g.imports, "\n"))
	g.imports += fmt.Sprintf("import %s \"test/%s/go\"\n", alias, bundle)
	g.calls += fmt.Sprintf("each(%q, func(args []json.RawMessage) (any, error) { return %s.Run(%s) })\n",
		batch, alias, arguments)
	results := strings.Fields(g.run(0, "eval", bundle, "--batch", batch).stdout)
	g.want = append(g.want, results...)
	return results
}

func (g *program) check() {
	g.write("go.mod", "module test\n\ngo 1.26\n")
	const head = "package main\nimport (\"encoding/json\"; \"fmt\"; \"os\"; \"strconv\"; \"strings\")\n"
	g.write("main.go", head+g.imports+batchRunner+"func main() {\n"+g.calls+"}\n")
	if got := strings.Fields(goCommand(g.T, g.dir, "run", ".")); !slices.EqualFunc(got, g.want, sameNumber) {
		g.Error("the compiled Go gives other results")
	}
	g.Logf("%d results", len(g.want))
}

func sameNumber(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return errA == nil && errB == nil && math.Float64bits(x) == math.Float64bits(y)
}

// primitives counts those of a bundle's residual, and under "table" its array constants.
func (p *project) primitives(bundle string) (counts map[string]int, nodes int) {
	residual, counts := testenv.Must(canon.DecodeProgram([]byte(p.read(bundle+"/residual.core"))))(p), map[string]int{}
	for _, f := range residual.Functions {
		for n := range f.Nodes() {
			switch {
			case n.Kind == core.RValueNode && n.Let.Value.Kind == core.Constant:
				counts["table"]++
			case n.Kind == core.RValueNode && n.Let.Value.Kind == core.Apply:
				counts[n.Let.Value.Primitive.String()]++
			}
		}
	}
	return counts, residual.NodeCount()
}

func TestLightGBMModelsGiveLightGBMsScores(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	dirs := testenv.Glob(t, testenv.Shared(t, "workloads", "lightgbm"), "*")
	g := &program{project: newProject(t)}
	for _, dir := range dirs {
		name, batch := filepath.Base(dir), ""
		for row := range strings.FieldsSeq(string(testenv.Read(t, dir, "rows.csv"))) {
			batch += `[["` + strings.ReplaceAll(row, ",", `","`) + "\"]]\n"
		}
		g.write(name+".jsonl", batch)
		scores := strings.Fields(string(testenv.Read(t, dir, "raw.csv")))
		for class := range strings.Count(scores[0], ",") + 1 {
			out := fmt.Sprint(name, class)
			r, peak := g.measure(0, "run", testenv.Path("examples", "lightgbm", "pipeline.hcl"), "--out", out, "--var",
				"model="+dir+"/model.txt", "--var", fmt.Sprint("class=", class))
			r.says("admitted by equiv.check")
			if peak > 1000 {
				t.Errorf("%s took %d MB", out, peak)
			}
			results := g.add(out+"/model", name+".jsonl", "list[float64](args[0])")
			isScore := func(got, row string) bool { return sameNumber(got, strings.Split(row, ",")[class]) }
			if !slices.EqualFunc(results, scores, isScore) {
				t.Errorf("%s gives other scores", out)
			}
			if counts, nodes := g.primitives(out + "/model"); name == "regression" || name == "large" {
				splits := 30 * strings.Count(string(testenv.Read(t, dir, "model.txt")), "\nnum_leaves=31")
				if counts["table"] > 0 || counts["F64CmpLt"]+counts["F64CmpLe"] != splits || nodes > 13*splits {
					t.Errorf("for %d splits, %s has %d nodes and %v", splits, out, nodes, counts)
				}
			}
		}
	}
	g.check()
}

func TestFiltersAcceptWhatTcpdumpDoes(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	dir, g, batch := testenv.Shared(t, "workloads", "bpf"), &program{project: newProject(t)}, ""
	for rest := testenv.Read(t, dir, "packets.pcap")[24:]; len(rest) > 0; {
		end := 16 + binary.LittleEndian.Uint32(rest[8:])
		batch += fmt.Sprintf("[%s,%d]\n", strings.ReplaceAll(fmt.Sprintf("%d", rest[16:end]), " ", ","),
			binary.LittleEndian.Uint32(rest[12:]))
		rest = rest[end:]
	}
	g.write("packets.jsonl", batch)
	for i, line := range slices.Collect(strings.Lines(string(testenv.Read(t, dir, "filters.jsonl")))) {
		var f struct {
			Filter  string
			Program [][4]uint32
			Matches []int
		}
		if err := json.Unmarshal([]byte(line), &f); err != nil {
			t.Fatal(err)
		}
		text, out, equalities := fmt.Sprintln(len(f.Program)), fmt.Sprint("filter", i), 0
		for _, in := range f.Program {
			text += fmt.Sprintln(in[0], in[1], in[2], in[3])
			if slices.Contains([]uint32{0x15, 0x1d, 0x3c, 0x9c}, in[0]) {
				equalities++
			}
		}
		g.run(0, "run", testenv.Path("examples", "bpf", "pipeline.hcl"), "--out", out, "--var",
			"program="+filepath.Base(g.write("filter.txt", text))).says("admitted by equiv.check")
		var matches []int
		const arguments = "list[byte](args[0]), int64(list[float64](args[1])[0])"
		for packet, result := range g.add(out+"/filter", "packets.jsonl", arguments) {
			if result != "0" {
				matches = append(matches, packet)
			}
		}
		// Dispatch on an opcode would read a table, or compare more than the filter does.
		counts, nodes := g.primitives(out + "/filter")
		dispatches := counts["table"] > 0 || counts["I64CmpEq"] > equalities
		if !slices.Equal(matches, f.Matches) || dispatches || nodes > 40*len(f.Program) {
			t.Errorf("%s matches %d packets of %d, with %d nodes for %d instructions, and %v",
				f.Filter, len(matches), len(f.Matches), nodes, len(f.Program), counts)
		}
	}
	g.check()
}
