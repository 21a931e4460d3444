package gogen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
)

func declaredBy(sources ...[]byte) gofile.Declared {
	declared := gofile.Declared{}
	for _, source := range sources {
		declared.Add(source)
	}
	return declared
}

func keyed(key string, program gofile.Program) gofile.Program {
	program.Key = key
	return program
}

func TestAnyKeyWorksAndKeysShareTypesAndErrors(t *testing.T) {
	t.Parallel()
	function := gofile.Function{Name: "Price", Keyed: true}
	for i, key := range []string{"", "A-b", "a b", "a/b", "é\n\"`\xff", "é"} {
		text := fmt.Sprintf("type Order = { units: I64 } fn main(order: Order) -> I64 { 60 / (order.units - %d) }", i)
		function.Programs = append(function.Programs, keyed(key, compile(t, text)))
	}
	text := printFile(t, gofile.Request{Package: "main", Functions: []gofile.Function{function}})
	got := runMain(t, map[string][]byte{"gen.go": text}, "", `
		for _, key := range PriceKeys {
			price, _ := Price(key)
			cents, err := price(Order{Units: 5})
			fmt.Printf("%q %d %v\n", key, cents, err == ErrDivisionByZero)
		}
		price, ok := Price("nobody")
		fmt.Println(price == nil, ok)`)
	wantText(t, got, `"" 12 false
"A-b" 15 false
"a b" 20 false
"a/b" 30 false
"é\n\"`+"`"+`\xff" 60 false
"é" 0 true
true false
`)
}

func TestKeysMustAgreeOnTheSignature(t *testing.T) {
	t.Parallel()
	programs := []gofile.Program{
		keyed("a", compile(t, "fn main(units: I64) -> I64 { units }")),
		keyed("b", compile(t, "fn main(years: I64) -> I64 { years }")),
	}
	functions := []gofile.Function{{Name: "F", Keyed: true, Programs: programs}}
	_, err := tryFile(t, gofile.Request{Package: "p", Functions: functions})
	inproc.WantRefusal(t, err, "KeysDiffer")
}

const usersFile = `package main

type Order struct{ Mine bool }

var errors, math, nxFirst_f1, ErrBounds = 1, 2, 3, 4

func min(a, b int) int { return a + b }
`

func TestFilesShareAPackageWithEachOtherAndWithTheUser(t *testing.T) {
	t.Parallel()
	const types = "type Order = { tag: I64 } type Size = Small | Large "
	first := compile(t, types+`fn main(o: Order, x: F64) -> (Size, F64) { (Large, float_min(x, sqrt(x))) }`)
	second := compile(t, types+`fn main(s: Size, n: I64) -> I64 { match s { Small => 0, Large => n + n } }`)
	third := compile(t, `type Size = Large | Small fn main(n: I64) -> Size { Large }`)
	files := map[string][]byte{"user.go": []byte(usersFile)}
	declared := declaredBy(files["user.go"])
	secondFile := append(single("Second", second), single("third", third)...)
	for _, functions := range [][]gofile.Function{single("First", first), secondFile} {
		text := printFile(t, gofile.Request{Package: "main", Functions: functions, Declared: declared})
		files[functions[0].Name+".go"] = text
		declared.Add(text)
	}
	got := runMain(t, files, "", `
		r, _ := First(FirstOrder{Tag: 1}, 9)
		_, err := Second(r.F0, 1<<62)
		var size ThirdSize
		size, _ = third(0)
		fmt.Println(r.F0.Tag == SizeLarge, r.F1, err == ErrOverflow, FirstErrBounds, size.Tag == ThirdSizeLarge)`)
	wantText(t, got, "true 3 true Bounds true\n")
	if !strings.Contains(string(files["Second.go"]), "[SizeLarge-1]") {
		t.Error("the second file would compile though the first changed its tags")
	}
}

func TestNamesThatCannotBeWorkedAroundAreRefused(t *testing.T) {
	t.Parallel()
	functions := single("Size", compile(t, "fn main(row: [F64]) -> I64 { len(row) }"))
	functions[0].Keyed = true
	for _, name := range []string{"Size", "SizeKeys", "len"} {
		request := gofile.Request{Package: "p", Functions: functions, Declared: gofile.Declared{name: ""}}
		_, err := tryFile(t, request)
		inproc.WantRefusal(t, err, "GoNameTaken")
	}
	printFile(t, gofile.Request{Package: "p", Functions: functions, Declared: gofile.Declared{"copy": ""}})
}

func TestMalformedRequestsAreRefused(t *testing.T) {
	t.Parallel()
	program := compile(t, "fn main() -> I64 { 1 }")
	for _, request := range []gofile.Request{
		{Package: "p; var x int", Functions: single("F", program)},
		{Package: "p", Functions: single("F() {}; func G", program)},
		{Package: "p", Functions: []gofile.Function{{Name: "F", Keyed: true}}},
		{Package: "p", Functions: []gofile.Function{{Name: "F", Programs: []gofile.Program{program, program}}}},
	} {
		_, err := tryFile(t, request)
		inproc.WantRefusal(t, err, "MalformedGoRequest")
	}
}

func TestTheDocCommentStaysAComment(t *testing.T) {
	t.Parallel()
	doc := "Package main scores.\r\n\ngo:build ignore\n+build ignore\n*/ \x00\ufeff\xff\rfunc init() { panic(1) }"
	functions := single("F", compile(t, "fn main() -> I64 { 1 }"))
	text := printFile(t, gofile.Request{Package: "main", Doc: doc, Functions: functions})
	wantText(t, runMain(t, map[string][]byte{"gen.go": text}, "", "fmt.Println(F())"), "1 <nil>\n")
	if !strings.Contains(string(text), "\n// Package main scores.\n") {
		t.Errorf("the doc is missing:\n%s", text)
	}
}

const glue = `package glue

import (
	nauxflow_strings "strings"
	nauxflow_os "os"
)

type nauxflow_type4 = map[string]int

func nauxflow_foreign1(m nauxflow_type4, key string) (int64, bool) { n, ok := m[key]; return int64(n), ok }

func nauxflow_foreign2() { nauxflow_os.Exit(1) }

func nauxflow_entry(counts map[string]int, strings string) int {
	result, nauxflow_failed := nauxflow_run(counts, nauxflow_strings.ToLower(strings))
	if nauxflow_failed {
		return nauxflow_original()
	}
	return int(result)
}

func nauxflow_original() int { return original }
`

func TestGlueJoinsAProgramToTheUsersTypes(t *testing.T) {
	t.Parallel()
	withGlue := func(otherwise string) gofile.Program {
		program := compile(t, `fn main(counts: Foreign<4>, key: Text) -> I64 {
			let found: (I64, Bool) = foreign(1, counts, key);
			if found.1 { 12 / found.0 } else { `+otherwise+` }
		}`)
		program.Glue = []byte(glue)
		return program
	}
	bails, total := withGlue("raise(Bail, 7)"), withGlue("0")
	both := gofile.Function{Name: "Count", Keyed: true}
	both.Programs = []gofile.Program{keyed("bails", bails), keyed("total", total)}
	text := printFile(t, gofile.Request{Package: "main", Functions: append(single("Alone", total), both)})
	got := runMain(t, map[string][]byte{"gen.go": text}, "const original = -1", `
		counts := map[string]int{"a": 4, "z": 0}
		for _, key := range CountKeys {
			count, _ := Count(key)
			fmt.Println(count(counts, "A"), count(counts, "b"))
		}
		defer func() { fmt.Println(recover()) }()
		Alone(counts, "z")`)
	wantText(t, got, "3 -1\n3 0\nruntime error: integer divide by zero\n")
	if strings.Count(string(text), "return original") != 1 || strings.Contains(string(text), `"os"`) {
		t.Errorf("glue that nothing reaches is kept:\n%s", text)
	}

	total.Glue = []byte(strings.ReplaceAll(glue, "foreign1", "foreign3"))
	if _, err := tryFile(t, gofile.Request{Package: "main", Functions: single("Alone", total)}); err == nil {
		t.Error("glue that lacks a foreign function passes")
	}
}
