package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// awkwardLibrary compiles in a way that is not shown to be repeatable, and runs in a way that cannot be specialized.
const awkwardLibrary = `package lib

import ("os"; "strings")

type Program struct {
	source, password string
	words            []string
}

func Compile(source string) *Program {
	text, password, _ := strings.Cut(source+os.Getenv("LIB_PRELUDE"), "@")
	return &Program{source, password, strings.Fields(text)}
}

func (p *Program) Run(i int) string {
	word := make(chan string)
	go func() { word <- p.words[i&1] }()
	return <-word
}

func (p *Program) Word(i int) string { return p.words[i&1] }
`

const usesAwkwardLibrary = `package main

import ("fmt"; "os"; "example.com/lib")

func compile(source string) *lib.Program { return lib.Compile(source) }

func load(name string) (*lib.Program, error) {
	source, err := os.ReadFile(name)
	return lib.Compile(string(source)), err
}

func Runs(p *lib.Program, i int) string { return p.Run(i) }

func Loaded(p *lib.Program, i int) string { return p.Run(i) }

func Secret(p *lib.Program, i int) string { return p.Run(i) }

func Own(p *lib.Program, i int) string {
	go fmt.Print()
	return p.Word(i)
}

func main() { fmt.Println(FastRuns(0), FastRuns(1)) }
`

func newModuleWithLibrary(t *testing.T, library string) *project {
	p := newModule(t)
	p.write("go.mod", "module example.com/m\ngo 1.26\n"+
		"require example.com/lib v0.0.0\nreplace example.com/lib => ./lib\n")
	p.write("lib/go.mod", "module example.com/lib\ngo 1.26\n")
	p.write("lib/lib.go", library)
	return p
}

func TestALibraryThatCannotBeSpecializedIsCalled(t *testing.T) {
	p := newModuleWithLibrary(t, awkwardLibrary)
	p.write("main.go", usesAwkwardLibrary)
	p.write("source.txt", "left right")
	p.write("nauxflow.hcl", goBlock("Runs", `p = gocall("compile", "left right")`)+
		goBlock("Loaded", `p = gocall("load", "source.txt")`)+
		goBlock("Secret", `p = gocall("compile", "left right@hunter2")`)+
		goBlock("Own", `p = gocall("compile", "left right")`))
	p.generate(1).says(
		"warning[NotSpecialized]: Runs: every call goes to the original",
		"gained: nothing; FastRuns only calls Runs,",
		"error[NoOriginal]: Loaded:", "error[NoOriginal]: Secret:", "the field password", "error[OutsideSubset]: Own:",
	)
	if got := goCommand(t, p.dir, "run", "."); got != "left right\n" {
		t.Errorf("the program prints %q", got)
	}

	// The generated file holds nothing of the library, so it follows a change there and is not stale.
	p.edit("lib/lib.go", "word <- p.words[i&1]", "word <- p.words[1]")
	goCommand(t, p.dir, "test", ".")
	if got := goCommand(t, p.dir, "run", "."); got != "right right\n" {
		t.Errorf("after the change the program prints %q", got)
	}
}

func TestTheWritersOfALibrarysManyVariablesAreWatchedTogether(t *testing.T) {
	library, sum := "package lib\n", "0"
	for i := range 20 {
		library += fmt.Sprintf("var table%d = [2]int{%[1]d, 1}\n", i)
		sum += fmt.Sprintf(" + table%d[i&1]", i)
	}
	library += "func Sum(i int) int { return " + sum + " }\n"
	p := newModuleWithLibrary(t, library)
	p.write("m.go", "package m\nimport \"example.com/lib\"\nfunc Sums(i int) int { return lib.Sum(i) }\n")
	p.write("nauxflow.hcl", goBlock("Sums", ""))
	p.generate(0)
	goCommand(t, p.dir, "test", ".")

	p.write("lib/lib.go", library+"func Reset() { table7[0] = 0 }\n")
	printed, passed := p.goIn("", "test", ".")
	if passed || !strings.Contains(printed, "a variable of example.com/lib") {
		t.Errorf("with a new writer, the test prints:\n%s", printed)
	}
}

const usesStandardLibrary = `package main

import ("fmt"; "strings"; "testing"; "unicode")

func Builds(s string) string { return strings.Map(unicode.ToUpper, s) }

var labels = [2]string{"even", "odd"}

func Prints(m map[string]any, list []any) string { return labels[len(m)&1] + fmt.Sprint(m, list) }

func main() {
	count := func(f func(string) string) float64 { return testing.AllocsPerRun(10, func() { f("größe in m") }) }
	fmt.Println(FastBuilds("größe in m"), count(Builds), count(FastBuilds))
}
`

func TestABuilderStaysOffTheHeapAndAnyInputCanBePrinted(t *testing.T) {
	p := newModule(t)
	p.write("main.go", usesStandardLibrary)
	p.write("nauxflow.hcl", goBlock("Builds", "")+goBlock("Prints", ""))
	if r := p.generate(0); strings.Contains(r.stdout, "only calls") || strings.Contains(r.stdout, "skipped") {
		t.Errorf("it says:\n%s", r.stdout)
	}
	if got := goCommand(t, p.dir, "run", "."); got != "GRÖßE IN M 1 1\n" {
		t.Errorf("the program prints %q", got)
	}
}

const picksARule = `package main

import ("fmt"; "strings")

type rule interface{ holds(s string) bool }

type prefix struct{ text string }

func (p *prefix) holds(s string) bool { return strings.HasPrefix(s, p.text) }

func rules(texts string) (all []rule) {
	for _, text := range strings.Fields(texts) {
		all = append(all, &prefix{text})
	}
	return all
}

func Picks(all []rule, i *int, s string) bool { return all[*i].holds(s) }

func main() {
	defer func() { fmt.Println(recover() != nil) }()
	for i := range 4 {
		fmt.Print(FastPicks(&i, "beta"), " ")
	}
}
`

func TestACalleeThatRealMemoryPicksIsKnownOnEachPath(t *testing.T) {
	p := newModule(t)
	p.write("main.go", picksARule)
	p.write("nauxflow.hcl", goBlock("Picks", `all = gocall("rules", "alpha be gamma")`))
	if r := p.generate(0); strings.Contains(r.stdout, "only calls") || strings.Contains(r.stdout, "unknown index") {
		t.Errorf("it says:\n%s", r.stdout)
	}
	if got := goCommand(t, p.dir, "run", "."); got != "false true false true\n" {
		t.Errorf("the program prints %q", got)
	}
}
