package compare_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/snapshot"
	"github.com/nauxflow/nauxflow/internal/test/loadtest"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

var (
	faults    = flag.Int("faults", 16, "how many faults to plant in the generated Go of the workloads")
	faultSeed = flag.Uint64("fault-seed", 1, "the seed of those faults")
)

// A workload is one generated function of the shared Go workloads, as its pipeline file declares it.
type workload struct {
	folder, file, function, entry string
	// parameter is the static one. Its value is JSON, or what a constructor makes of a file, or is given by key.
	parameter, value, constructor string
	keys                          []string
}

var workloads = []workload{
	{"radix", "routes_gen.go", "Route", "route", "", "", "", nil},
	{"bpf", "http_gen.go", "MatchHTTP", "match", "vm", "http.txt", "load", nil},
	{"stackvm", "invoice_gen.go", "Invoice", "run", "p", "invoice.asm", "assemble", nil},
	{"pathmatch", "logs_gen.go", "MatchLog", "match", "pattern", `"logs/*/app-[0-9][0-9]-*.log"`, "", nil},
	{"doublestar", "logs_gen.go", "MatchLog", "match", "pattern", `"logs/**/app-[0-9][0-9]-*.log"`, "", nil},
	{"flags", "flags_gen.go", "ForTenant", "evaluate", "flag", "", "", []string{"acme", "globex", "initech"}},
	{"formula", "score_gen.go", "Score", "evaluate", "f", "score.txt", "parse", nil},
	{"leaves", "regression_gen.go", "Predict", "predict", "model", "../../lightgbm/regression/model.txt", "load", nil},
}

// job returns one that compares a function in a file of the workload's folder.
func (w workload) job(t *testing.T, folder, file, function string) *load.Job {
	read := func(name string) []byte { return testenv.Must(os.ReadFile(filepath.Join(folder, name)))(t) }
	spec := loadtest.Spec{Entry: w.entry, Func: function, File: filepath.Join(folder, file)}
	if w.constructor != "" {
		spec.Statics = []goinput.Static{loadtest.Call(w.parameter, w.constructor, string(read(w.value)))}
	} else if w.value != "" {
		spec.Statics = []goinput.Static{loadtest.JSON(w.parameter, w.value)}
	}
	job := loadtest.Jobs(spec)[0]
	if w.keys != nil {
		job.Keyed, job.Instances = true, nil
	}
	for _, key := range w.keys {
		var members map[string]json.RawMessage
		testenv.Check(t, json.Unmarshal(read("tenants/"+key+".json"), &members))
		static := loadtest.JSON(w.parameter, string(members[w.parameter]))
		job.Instances = append(job.Instances, goinput.Instance{Key: key, Statics: []goinput.Static{static}})
	}
	return job
}

// TestPlantedFaultsAreNoticed changes one token of a generated file at a time. Some changes alter nothing
// that can be seen, such as one in an arm that no input reaches. With -v it lists those that go unnoticed.
func TestPlantedFaultsAreNoticed(t *testing.T) {
	shared := testenv.Shared(t, "workloads")
	testenv.SkipIfShort(t)
	t.Parallel()
	root := t.TempDir()
	testenv.Check(t, os.CopyFS(filepath.Join(root, "go"), os.DirFS(filepath.Join(shared, "go"))))
	testenv.Check(t, os.Symlink(filepath.Join(shared, "lightgbm"), filepath.Join(root, "lightgbm")))
	// Each workload costs a run of generate, so a few faults go to a few of them.
	chosen := workloads[:min(len(workloads), max(1, *faults/8))]
	planted, noticed := 0, 0
	for _, w := range chosen {
		folder := filepath.Join(root, "go", w.folder)
		generate := exec.Command(filepath.Join(testenv.Bin(t), "nauxflow"), "generate", "nauxflow.hcl", "--no-cache")
		generate.Dir = folder
		if output, err := generate.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		planted, noticed = planted+*faults/len(chosen), noticed+w.plant(t, folder, *faults/len(chosen))
	}
	t.Logf("noticed %d of %d", noticed, planted)
	if noticed < planted*2/3 {
		t.Errorf("only %d of %d faults are noticed", noticed, planted)
	}
}

// plant builds some faulty copies of a function into one program, and returns how many of them are refused.
func (w workload) plant(t *testing.T, folder string, count int) (noticed int) {
	right := w.job(t, folder, w.file, w.function)
	source := parseGenerated(t, testenv.Must(os.ReadFile(right.File))(t))
	jobs, files := []*load.Job{right}, map[string][]byte{right.File: source.text}
	all := source.faults()
	rand.New(rand.NewPCG(*faultSeed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for i, fault := range all[:count] {
		suffix := fmt.Sprint("Fault", i)
		job := w.job(t, folder, strings.ToLower(suffix)+".go", w.function+suffix)
		jobs, files[job.File] = append(jobs, job), source.with(fault, suffix)
	}
	loaded := testenv.Must(load.Load(t.Context(), folder, jobs))(t)
	testenv.Check(t, snapshot.Take(t.Context(), loaded, loadtest.Runner(time.Minute)))
	results := testenv.Must(compare.Run(t.Context(), loaded, loadtest.Runner(time.Minute), files, compare.Extras{}))(t)
	testenv.Check(t, results[right].Err)
	t.Logf("%s: the search takes %d of %d arms", w.folder, results[right].ArmsTaken, results[right].Arms)
	for i, job := range jobs[1:] {
		switch err := results[job].Err; {
		case err == nil:
			t.Logf("%s: unnoticed on %d inputs: %s", w.folder, results[job].Inputs, source.describe(all[i]))
		case diag.From(err)[0].Code == "Differs":
			noticed++
		default:
			t.Errorf("%s: %s: %v", w.folder, source.describe(all[i]), err)
		}
	}
	return noticed
}

type generatedFile struct {
	text   []byte
	syntax *ast.File
	// functions are the declarations that can be copied.
	functions []*ast.FuncDecl
}

func parseGenerated(t *testing.T, text []byte) *generatedFile {
	g := &generatedFile{text: text, syntax: testenv.Must(parser.ParseFile(token.NewFileSet(), "", text, 0))(t)}
	for _, declaration := range g.syntax.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			g.functions = append(g.functions, function)
		}
	}
	return g
}

func (g *generatedFile) between(from, to token.Pos) string {
	return string(g.text[from-g.syntax.FileStart : to-g.syntax.FileStart])
}

// A fault puts another token in the place of one in a function.
type fault struct {
	function *ast.FuncDecl
	at       token.Pos
	old, new string
}

var wrongTokens = map[string]string{
	"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "&&": "||", "||": "&&",
	"+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "&": "|", "|": "&", "^": "|", "<<": ">>", ">>": "<<",
	"!": "", "true": "false", "false": "true",
}

// faults returns all that can be planted in the residual's functions. It leaves out the results that no
// caller takes, and assignments to the blank identifier, where a change would seldom be a fault.
func (g *generatedFile) faults() (all []fault) {
	isResidual := regexp.MustCompile(`_(run|f\d+)$`)
	taken := g.resultsTaken()
	for _, function := range g.functions {
		var visit func(node ast.Node) bool
		add := func(at token.Pos, old, wrong string) { all = append(all, fault{function, at, old, wrong}) }
		visit = func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.ArrayType:
				return false
			case *ast.IndexExpr:
				_, spellsZero := node.X.(*ast.CompositeLit) // as [1]T{}[0], which compiles with no other index
				return !spellsZero
			case *ast.AssignStmt:
				return g.between(node.Pos(), node.TokPos) != "_ "
			case *ast.ReturnStmt:
				for i, result := range node.Results {
					if taken[fmt.Sprint(function.Name.Name, " ", i)] || len(node.Results) == 1 {
						ast.Inspect(result, visit)
					}
				}
				return false
			case *ast.BinaryExpr:
				add(node.OpPos, node.Op.String(), wrongTokens[node.Op.String()])
			case *ast.UnaryExpr:
				if node.Op == token.NOT {
					add(node.OpPos, "!", "")
				}
			case *ast.Ident:
				if wrongTokens[node.Name] != "" {
					add(node.Pos(), node.Name, wrongTokens[node.Name])
				}
			case *ast.BasicLit:
				add(node.Pos(), node.Value, wrongLiteral(node))
			}
			return true
		}
		if isResidual.MatchString(function.Name.Name) {
			ast.Inspect(function.Body, visit)
		}
	}
	return all
}

// resultsTaken has "function i" for each result that some call assigns to a variable.
func (g *generatedFile) resultsTaken() map[string]bool {
	taken := map[string]bool{}
	for node := range ast.Preorder(g.syntax) {
		assignment, ok := node.(*ast.AssignStmt)
		if !ok {
			continue
		}
		call, ok := assignment.Rhs[0].(*ast.CallExpr)
		for i := 0; ok && i < len(assignment.Lhs); i++ {
			if target := assignment.Lhs[i]; g.between(target.Pos(), target.End()) != "_" {
				taken[fmt.Sprint(g.between(call.Pos(), call.Lparen), " ", i)] = true
			}
		}
	}
	return taken
}

func wrongLiteral(literal *ast.BasicLit) string {
	switch literal.Kind {
	case token.STRING:
		text, _ := strconv.Unquote(literal.Value)
		return strconv.Quote(text + "x")
	case token.FLOAT:
		return "(" + literal.Value + " + 0.001)"
	}
	if literal.Value == "0" {
		return "1"
	}
	return "(" + literal.Value + " - 1)"
}

// with returns a file that has a faulty copy of a function and a copy of each that leads to it, under new names.
func (g *generatedFile) with(planted fault, suffix string) []byte {
	copied := []*ast.FuncDecl{planted.function}
	var names []string
	for i := 0; i < len(copied); i++ {
		names = append(names, copied[i].Name.Name)
		mention := regexp.MustCompile(`\b` + names[i] + `\b`)
		for _, caller := range g.functions {
			if !slices.Contains(copied, caller) && mention.MatchString(g.between(caller.Body.Pos(), caller.End())) {
				copied = append(copied, caller)
			}
		}
	}
	body := g.between(planted.function.Pos(), planted.at) + planted.new +
		g.between(planted.at+token.Pos(len(planted.old)), planted.function.End())
	for _, caller := range copied[1:] {
		body += "\n" + g.between(caller.Pos(), caller.End())
	}
	body = regexp.MustCompile(`\b(`+strings.Join(names, "|")+`)\b`).ReplaceAllString(body, "${1}"+suffix)
	header := gofile.FileHeader + "\n\npackage " + g.syntax.Name.Name + "\n"
	for _, imported := range g.syntax.Imports {
		name := filepath.Base(strings.Trim(imported.Path.Value, `"`))
		if imported.Name != nil {
			name = imported.Name.Name
		}
		if regexp.MustCompile(`\b` + name + `\.[A-Z]`).MatchString(body) {
			header += "import " + name + " " + imported.Path.Value + "\n"
		}
	}
	return []byte(header + body + "\n")
}

func (g *generatedFile) describe(planted fault) string {
	before, after := g.between(g.syntax.FileStart, planted.at), g.between(planted.at, planted.function.End())
	rest, _, _ := strings.Cut(after[len(planted.old):], "\n")
	return fmt.Sprintf("line %d: %s«%s to %s»%s", 1+strings.Count(before, "\n"),
		strings.TrimLeft(before[strings.LastIndex(before, "\n")+1:], "\t"), planted.old, planted.new, rest)
}
