package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/forests"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

var allModels = flag.Bool("allmodels", false, "generate Predict for every shared model and made-up shape")

// predict runs predict.hcl from the project's folder.
func (p *project) predict(code int, model, file string, flags ...string) result {
	p.Helper()
	args := []string{
		"generate", testenv.Path("examples", "lightgbm", "predict.hcl"), "--var", "model=" + model, "--var",
		"file=" + file,
	}
	return p.finish(code, p.withGo(append(args, flags...)...))
}

// predictCaller prints what the package in scores/ gives for each row of a file.
const predictCaller = `package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"example.com/m/scores"
)

func main() {
	text, _ := os.ReadFile(os.Args[1])
	classes, _ := strconv.Atoi(os.Args[2])
	var row []float64
	out := make([]float64, classes)
	for line := range strings.FieldsSeq(string(text)) {
		row = nil
		for word := range strings.SplitSeq(line, ",") {
			x, _ := strconv.ParseFloat(word, 64)
			row = append(row, x)
		}
		if err := scores.Predict(row, out); err != nil {
			panic(err)
		}
		fmt.Println(strings.ReplaceAll(strings.Trim(fmt.Sprint(out), "[]"), " ", ","))
	}
	if testing.AllocsPerRun(10, func() { scores.Predict(row, out) }) > 0 {
		panic("it allocates")
	}
	if scores.Predict(row[1:], out) == nil || scores.Predict(append(row, 0), out) == nil ||
		scores.Predict(row, out[1:]) == nil || scores.Predict(row, append(out, 0)) == nil {
		panic("it takes a wrong length")
	}
}
`

func (p *project) score(rows string, classes int) [][]float64 {
	p.write("main.go", predictCaller)
	return forests.Numbers(p, []byte(goCommand(p.T, p.dir, "run", ".", rows, fmt.Sprint(classes))))
}

func TestPredictGivesLightGBMsResults(t *testing.T) {
	t.Parallel()
	usual := []string{"categorical/predict.csv", "airline/raw.csv"}
	for _, folder := range forests.Folders(t) {
		for results, same := range map[string]func(a, b float64) bool{
			"raw.csv": forests.SameBits, "predict.csv": forests.Close,
		} {
			name := filepath.Base(folder) + "/" + results
			if !*allModels && !slices.Contains(usual, name) {
				continue
			}
			t.Run(name, func(t *testing.T) {
				p, want := newModule(t), forests.Numbers(t, testenv.Read(t, folder, results))
				p.predict(0, folder+"/model.txt", "scores/p.go", "--var", fmt.Sprint("raw=", results == "raw.csv"))
				got := p.score(folder+"/rows.csv", len(want[0]))
				if !slices.EqualFunc(got, want, func(a, b []float64) bool { return slices.EqualFunc(a, b, same) }) {
					t.Error("the results differ")
				}
			})
		}
	}
}

// Each run compares its result with the plain walk, so it is enough here that it succeeds.
func TestPredictTakesModelsOfEveryShape(t *testing.T) {
	t.Parallel()
	shapes := map[string]forests.Shape{
		"mixed": {Classes: 2, Rounds: 9, Features: 3, MostLeaves: 900, Thresholds: 99, SetWords: 3, Linear: true},
	}
	if *allModels {
		shapes["empty"] = forests.Shape{Classes: 1, Features: 1}
		shapes["leaves only"] = forests.Shape{Classes: 2, Rounds: 3, Features: 1, MostLeaves: 1}
		shapes["wide"] = forests.Shape{Classes: 1, Rounds: 500, Features: 3000, MostLeaves: 255, Thresholds: 255}
		shapes["many classes"] = forests.Shape{Classes: 1000, Rounds: 2, Features: 30, MostLeaves: 8, Thresholds: 20}
		shapes["many stumps"] = forests.Shape{Classes: 1, Rounds: 50_000, Features: 9, MostLeaves: 2, Thresholds: 99}
		shapes["huge trees"] = forests.Shape{Classes: 1, Rounds: 9, Features: 9, MostLeaves: 131_072, Thresholds: 999}
		shapes["huge sets"] = forests.Shape{
			Classes: 1, Rounds: 30, Features: 4, MostLeaves: 31, Thresholds: 9, SetWords: 10_000,
		}
		shapes["linear"] = forests.Shape{
			Classes: 1, Rounds: 1000, Features: 20, MostLeaves: 31, Thresholds: 255, Linear: true,
		}
	}
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			p := newModule(t)
			shape.FewestLeaves = 1
			p.write("model.txt", shape.Text(rand.New(rand.NewPCG(1, 2))))
			t.Log(p.predict(0, "model.txt", "scores/p.go").stdout)
			p.score(p.write("rows.csv", strings.Repeat("1,", shape.Features-1)+"1"), shape.Classes)
		})
	}
}

func TestPredictDescribesItsModelAndNeedsNoModule(t *testing.T) {
	p := newModule(t)
	testenv.Check(t, os.Remove(p.path("go.mod")))
	example := testenv.Example(t, "lightgbm/model.txt")
	p.write("my models/m.txt", example+`pandas_categorical:[["north", "south", "east", "west */"]]`)
	described := []string{"objective regression", "1 class", "0 area, 1 rooms, 2 district", `"south" = 1`}
	p.predict(0, "my models/m.txt", "new/prices/p.go").says(described...)
	doc, _, isNamed := strings.Cut(p.read("new/prices/p.go"), "\npackage prices\n")
	for _, part := range described {
		if !isNamed || !strings.Contains(strings.ReplaceAll(doc, "\n// ", " "), part) {
			t.Errorf("the comment of the package prices lacks %q:\n%.2000s", part, doc)
		}
	}

	p.write("cox.txt", strings.Replace(example, "=regression", "=cox", 1))
	p.predict(2, "cox.txt", "other/p.go").says(`cox.txt:7: the objective "cox" is not supported`)
	if _, err := os.Stat(p.path("other")); err == nil {
		t.Error("a refusal left a folder")
	}
}
