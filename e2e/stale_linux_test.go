package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const watchedSource = `package app

import (
	_ "embed"
	"flag"
	"os"
	"sort"

	"example.com/dep"
	"example.com/m/lib"
)

const (
	low = iota
	high
	unusedLevel
)

var (
	weights = []int{3, 5, 7}
	bonus   = 2
	unused  = "x"
)

//go:embed letters.txt
var letters string

type inner struct{}

func (inner) Step() int { return 1 }

type rule struct {
	inner
	Limit int
}

type doubler interface{ Double() int }

func load(text string, raw []byte) (rule, error) {
	extra, err := os.ReadFile("opened.txt")
	return rule{Limit: len(text) + len(raw) + len(extra)}, err
}

func score(r rule, k int, x uint8) int {
	if d, ok := any(r).(doubler); ok {
		return d.Double()
	}
	at := sort.Search(3, func(i int) bool { return weights[i] > int(x) })
	return min(at, high) + r.Step() + r.Limit*bonus + k + int(letters[x%2]) + lib.Twice(int(x)) + dep.Offset() +
		routes[x%2].n + len(words[x%2]) + *limit + last
}

type route struct{ n int }

func (r *route) show() int { return r.n }

var (
	routes = []*route{{1}, {2}}
	words  = []string{"a", "b"}
	limit  = flag.Int("limit", 3, "the most")
	last   = lastOf()
)

func lastOf() int {
	var first *int
	for i := 0; i < 2; i++ {
		if first == nil {
			first = &i
		}
	}
	return *first
}

func total(list []int) int { return list[0] }

func get() []int { return weights }

func each(visit func(*route)) { visit(routes[0]) }

func Report() (sum int) {
	for _, r := range routes {
		sum += r.n
	}
	return sum
}

func Show() { each(func(r *route) { println(r.n) }) }

func Summary() int { return total(weights) + get()[0] + routes[0].show() + lib.First(weights) }

func other() int { return 0 }
`

const watchedPipeline = `variable "k" {
  default     = 1
  description = "added"
}
variable "j" { default = 1 }
variable "token" {
  default   = "hunter2"
  sensitive = true
}
locals {
  text   = "${file("text.txt")}${join("", fileset("parts", "*.txt"))} }"
  pin    = file("pin.txt")
  secret = length(sensitive(local.pin)) + length(sensitive("swordfish")) + length(var.token)
  spare  = <<-END
    specialization "score" {
  END
}
specialization "score" {
  source = "."
  entry  = "score"
  static = {
    r = gocall("load", local.text, rawfile("raw.bin"))
    k = var.k + var.j + length(file("ignored.txt")) + (fileexists("later/on") ? 1 : 0)
  }
  go {
    file = "score_gen.go"
    func = "Score"
  }
}
specialization "alone" {
  source = "../lib"
  entry  = "scale"
  static = { by = local.secret }
  go {
    file = "../alone/scale_gen.go"
    func = "Scale"
  }
}
specialization "add" {
  source      = "add.nx"
  static_file = "add.json"
  go {
    file = "add_gen.go"
    func = "Add"
  }
}
`

var watchedFiles = map[string]string{
	"go.mod": "module example.com/m\n\ngo 1.24\n\n" +
		"require (\n\texample.com/dep v1.0.0\n\texample.com/idle v1.0.0\n)\n\n" +
		"replace example.com/dep => ./dep\n\nreplace example.com/idle => ./idle\n",
	".gitignore": "ignored.txt\n",
	"dep/go.mod": "module example.com/dep\n\ngo 1.24\n",
	"dep/dep.go": "package dep\n\nvar sizes = []int{10}\n\nfunc Offset() int { return sizes[0] }\n\n" +
		"func Idle() int { return 20 + first(sizes) }\n\nfunc first(list []int) int { return list[0] }\n",
	"idle/go.mod": "module example.com/idle\n\ngo 1.24\n",
	"lib/lib.go": "package lib\n\nfunc Twice(x int) int { return 2 * x }\n\n" +
		"func scale(by, x int) int { return by * x }\n\nfunc First(list []int) int { return list[0] }\n",

	"app/app.go": watchedSource, "app/nauxflow.hcl": watchedPipeline, "app/vars.hcl": "j = 2\n",
	"app/letters.txt": "ab", "app/opened.txt": "o", "app/text.txt": "t\n", "app/raw.bin": "r", "app/parts/a.txt": "",
	"app/pin.txt": "1234", "app/ignored.txt": "i",
	"app/add.nx":   "fn main(a: I64, b: I64) -> I64 { a +% b }\n",
	"app/add.json": `{"a": 1}`,
	// These are the names of packages that the tests import, so those need other names here.
	"app/own_test.go": "package app_test\n\nvar token, parser, strings int\n",
}

// An edit replaces text in a file. With no old text it appends, and with no text at all it removes the file.
type edit struct{ file, old, replacement string }

// editsThatCount has each edit by what the failure must name.
var editsThatCount = map[string][]edit{
	"func score": {
		{"app/app.go", "+ k +", "- k +"},
		{"app/app.go", `"example.com/m/lib"`, `lib "example.com/m/other"`},
		{"app/more.go", "", "package app\n\nfunc min(a, b int) int { return a }\n"},
		{"app/app.go", "package app", "//go:build linux\n\npackage app"},
		{"app/app.go", "func score(", "//nauxflow:anyintsize\nfunc score("},
	},
	"func load":      {{"app/app.go", "len(raw)", "cap(raw)"}},
	"const high":     {{"app/app.go", "\thigh\n", "\tmiddle\n\thigh\n"}, {"app/app.go", "= iota", "= iota + 1"}},
	"var weights":    {{"app/app.go", "{3, 5, 7}", "{3, 5, 8}"}},
	"var letters":    {{"app/app.go", "embed letters.txt", "embed text.txt"}},
	"type rule":      {{"app/app.go", "Limit int", "Limit int8"}},
	"func lib.Twice": {{"lib/lib.go", "2 * x", "3 * x"}},
	"func scale":     {{"lib/lib.go", "by * x", "by + x"}},
	"the methods of a type": {
		{"app/app.go", "", "func (rule) Double() int { return 0 }\n"},
		{"app/app.go", "", "func (rule) Step() int { return 0 }\n"},
		{"app/app.go", "", "func (*rule) UnmarshalJSON([]byte) error { return nil }\n"},
	},
	"code that may set var bonus": {
		{"app/app.go", "return 0", "bonus++; return 0"},
		{"app/app.go", "", "var pointer = &bonus\n"},
		{"app/more_windows.go", "", "package app\n\nfunc init() { println(bonus) }\n"},
	},
	"code that may set var weights": {
		{"app/app.go", "return 0", "weights[1] = 0; return 0"},
		{"app/app.go", "return 0", "sort.Ints(weights[1:]); return 0"},
		{"app/app.go", "return 0", "alias := weights; alias[0] = 1; return 0"},
		{"app/app.go", "return list[0]", "list[0]++; return 1"},
		{"lib/lib.go", "return list[0]", "list[0]++; return 1"},
		{"app/app.go", "return 0", "get()[1] = 2; return 0"},
		{"app/app.go", "return 0", "h := struct{ w []int }{w: get()}; h.w[0] = 1; return 0"},
	},
	"code that may set var routes": {
		{"app/app.go", "return r.n", "r.n++; return r.n"},
		{"app/app.go", "sum += r.n", "r.n = sum"},
		{"app/app.go", "println(r.n)", "r.n = 0"},
	},
	"code that may set var dep.sizes": {{"dep/dep.go", "return list[0]", "clear(list); return 1"}},
	"the type of var limit":           {{"app/app.go", "flag.Int(", "flag.Uint("}},
	"the go line":                     {{"go.mod", "go 1.24", "go 1.21"}},
	"used of example.com/dep":         {{"dep/dep.go", "10", "11"}},
	"version of example.com/dep":      {{"go.mod", "dep v1.0.0", "dep v1.0.1"}},
	"letters.txt":                     {{"app/letters.txt", "", "c"}},
	"opened.txt":                      {{"app/opened.txt", "", "c"}},
	"text.txt":                        {{"app/text.txt", "", "c"}},
	"raw.bin":                         {{"app/raw.bin", "", "\r"}},
	"which files match parts":         {{"app/parts/b.txt", "", "b"}, {"app/parts/a.txt", "", ""}},
	"whether later/on exists":         {{"app/later/on", "", "1"}},
	"specialization score":            {{"app/nauxflow.hcl", "var.k +", "var.k *"}},
	"local.text":                      {{"app/nauxflow.hcl", `} }"`, `}  }"`}},
	"default of var.k":                {{"app/nauxflow.hcl", "default     = 1", "default     = 2"}},
	"j in vars.hcl":                   {{"app/vars.hcl", "2", "3"}},
	"k in vars.hcl":                   {{"app/vars.hcl", "", "k = 5\n"}},
	"add.nx":                          {{"app/add.nx", "+%", "-%"}},
	"add.json":                        {{"app/add.json", "1", "2"}},
}

var editsThatDoNotCount = [][]edit{
	{{"app/app.go", "func score(r", "// A comment.\nfunc score(\nr"}, {"app/app.go", "uint8) int", "uint8,\n) int"}},
	{{"app/app.go", "\n", "\r\n"}, {"app/nauxflow.hcl", "\n", "\r\n"}, {"app/text.txt", "\n", "\r\n"}},
	{{"app/app.go", "\tbonus   = 2\n", ""}, {"app/more.go", "", "package app\n\nvar bonus = 2\n"}},
	{{"app/app.go", `unused  = "x"`, "unused = 1\nmore = 2"}, {"app/app.go", "unusedLevel", "another\nfinal"}},
	{{"app/app.go", "return 0", "for _, w := range weights { print(w) }; return len(weights) + weights[0] + bonus"}},
	{{"app/app.go", "return 0", "bonus := 1; bonus++; return score(rule{}, bonus, 2)"}},
	{{"app/app.go", "", "func (rule) String() string { return letters }\n\nfunc init() { println() }\n"}},
	{{"app/app.go", `"os"`, "\"fmt\"\n\"os\""}, {"dep/dep.go", "20", "21"}, {"lib/lib.go", "", "func New() {}\n"}},
	{{"go.mod", "idle v1.0.0", "idle v1.2.0"}, {"go.mod", "dep v1.0.0", "dep v1.0.0 // indirect"}},
	{{"app/nauxflow.hcl", "  entry  = ", "  # A comment {\n  entry = "}, {"app/nauxflow.hcl", "added", "summed"}},
	{{"app/nauxflow.hcl", "<<-END\n", "<<-END\n more\n"}, {"app/nauxflow.hcl", "", "specialization \"more\" {}\n"}},
	{{"app/app.go", `3, "the most"`, `4, "the " + "limit"`}, {"go.mod", "go 1.24", "go 1.24.1"}},
	{
		{"app/app.go", "sum += r.n", "sum += 2 * r.n"},
		{"app/app.go", "return list[0]", "return list[1] + len(list)"},
		{"app/app.go", "return 0", "for _, r := range routes { print(r.n + r.show()) }; return total(get()[1:])"},
		{"app/more.go", "", "package app\nimport \"slices\"\nfunc Has() bool { return slices.Contains(words, \"\") }"},
	},
	{{"app/parts/b.json", "", "b"}, {"app/vars.hcl", "", "spare = 1\n"}},
	{{"app/add.nx", "{ a", "{\n// A comment.\na"}, {"app/add.json", " ", "\n\t"}},
	// If the test noticed any of these, it would hold something that a guess could be checked against.
	{{"app/pin.txt", "1234", "4321"}, {"app/ignored.txt", "i", "j"}, {"app/vars.hcl", "", "token = \"new\"\n"}},
	{{"app/nauxflow.hcl", "hunter2", "hunter3"}, {"app/nauxflow.hcl", "swordfish", "sawfish"}},
	{{"app/ignored.txt", "", ""}},
}

// afterEdits runs the compiled tests in an edited copy of the module. It returns what they print.
func (p *project) afterEdits(programs string, edits ...edit) string {
	p.Helper()
	module := p.TempDir()
	testenv.Check(p.T, os.CopyFS(module, os.DirFS(p.dir)))
	for _, e := range edits {
		path := filepath.Join(module, e.file)
		before, _ := os.ReadFile(path)
		after := string(before) + e.replacement
		if e.old != "" {
			after = strings.ReplaceAll(string(before), e.old, e.replacement)
		}
		if e.old == "" && e.replacement == "" {
			testenv.Check(p.T, os.Remove(path))
			continue
		}
		if after == string(before) {
			p.Fatalf("%q changes nothing", e)
		}
		testenv.Check(p.T, os.MkdirAll(filepath.Dir(path), 0o777))
		testenv.Check(p.T, os.WriteFile(path, []byte(after), 0o666))
	}
	var printed []byte
	for _, name := range []string{"app", "alone"} {
		test := exec.Command(filepath.Join(programs, name+".test"), "-test.v")
		test.Dir = filepath.Join(module, name)
		output, _ := test.CombinedOutput()
		printed = append(printed, output...)
	}
	return string(printed)
}

func TestAStaleFileFailsItsTest(t *testing.T) {
	p := newModule(t)
	for name, content := range watchedFiles {
		p.write(name, content)
	}
	p.finish(0, p.withGo("generate", "app/nauxflow.hcl", "--var-file", "app/vars.hcl"))
	goCommand(t, p.dir, "vet", "./app", "./alone")
	programs := t.TempDir()
	goCommand(t, p.dir, "test", "-c", "-o", programs, "./app", "./alone")

	for _, edits := range append(editsThatDoNotCount, nil) {
		if printed := p.afterEdits(programs, edits...); strings.Count(printed, "--- PASS") != 3 {
			t.Errorf("after %q:\n%s", edits, printed)
		}
	}
	for named, edits := range editsThatCount {
		for _, e := range edits {
			printed := p.afterEdits(programs, e)
			if !strings.Contains(printed, "--- FAIL") || !strings.Contains(printed, named) {
				t.Errorf("after %q, no failure names %s:\n%s", e, named, printed)
			}
		}
	}
	printed := p.afterEdits(programs, edit{"app/text.txt", "", ""}, edit{"lib/lib.go", "", ""})
	if strings.Count(printed, "--- SKIP") != 2 || !strings.Contains(printed, "not here to check: text.txt") {
		t.Errorf("with sources missing:\n%s", printed)
	}
	if !strings.Contains(p.read("app/score_gen_test.go"), "copied from Go's sort") {
		t.Error("the test does not watch sort.Search")
	}

	small := p.read("app/add_gen_test.go")
	if strings.Contains(small, "go/parser") || strings.Contains(small, "exec.") {
		t.Errorf("a test has code that it does not need:\n%s", small)
	}

	// Another checkout, named in another way, gives the same bytes.
	moved := t.TempDir()
	testenv.Check(t, os.CopyFS(moved, os.DirFS(p.dir)))
	check := p.withGo("generate", "--check", filepath.Join(moved, "app/nauxflow.hcl"), "--var-file", "vars.hcl")
	check.Dir = filepath.Join(moved, "app")
	p.finish(0, check)
}
