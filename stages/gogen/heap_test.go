package gogen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
)

// heapGlue is for a table of four numbers. Each function is of the size that the lowering writes.
const heapGlue = `package glue

type nauxflow_type0 = []int32

type nauxflow_type1 = *int32

func nauxflow_foreign0(a int64) nauxflow_type0 { return make(nauxflow_type0, a) }

func nauxflow_foreign1(a nauxflow_type0, b int64) nauxflow_type1 { return &a[b] }

func nauxflow_foreign2(a nauxflow_type1) int64 { return int64(*a) }

func nauxflow_foreign3(a nauxflow_type1, b int64) { *a = int32(b) }

func nauxflow_foreign4(a, b int64) { _ = make([]struct{}, a)[b] }

func nauxflow_entry(n, i int64) int64 {
	result, _ := nauxflow_run(n, i)
	return result
}
`

// afterALoop makes the table after a loop, and passes it to a goto. Its $ is more work for the function that does.
const afterALoop = `
fn main(n: I64, i: I64) -> I64 { count(n, i) }
fn count(n: I64, i: I64) -> I64 { if n > 9 { count(n -% 1, i) } else { fill(n, i) } }
fn fill(n: I64, i: I64) -> I64 {
	let table: Foreign<0> = new(0, 4);
	let second: Foreign<1> = element(1, table, 1);
	$
	let stored: () = store(3, second, n);
	if n < 0 { read(table, 0) } else { read(table, i) }
}
fn read(table: Foreign<0>, i: I64) -> I64 {
	let inRange: () = require(4, unsigned_less(i, 4), 4, i);
	let cell: Foreign<1> = element(1, table, i);
	let value: I64 = load(2, cell);
	value
}`

// An object stays off the heap only if its glue is inlined, and Go inlines far less into a function of 5,000 nodes.
func TestAnObjectThatIsBuiltStaysOnTheStack(t *testing.T) {
	t.Parallel()
	var stores strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&stores, "let stored%d: () = store(3, second, %[1]d);\n", i)
	}
	with := func(name, work string) []gofile.Function {
		program := compile(t, strings.Replace(afterALoop, "$", work, 1))
		program.Glue = []byte(heapGlue)
		return single(name, program)
	}
	functions := append(with("Small", ""), with("Large", stores.String())...)
	text := printFile(t, gofile.Request{Package: "main", Functions: functions})
	const allocations = `package main

import "testing"

func allocations(f func(n, i int64) int64) float64 { return testing.AllocsPerRun(10, func() { f(20, 1) }) }
`
	got := runMain(t, map[string][]byte{"gen.go": text, "count.go": []byte(allocations)}, "", `
		fmt.Println(Small(20, 1), Small(20, 2), Large(20, 1), allocations(Small), allocations(Large))
		defer func() { fmt.Println(recover()) }()
		Small(0, 7)`)
	wantText(t, got, "9 0 9 0 0\nruntime error: index out of range [7] with length 4\n")
}

func TestASourceThatAsksQuestionsIsNotPrinted(t *testing.T) {
	t.Parallel()
	program := compile(t, "fn main(n: I64) -> Bool { let isKnown: Bool = known(n); isKnown }")
	_, err := tryFile(t, gofile.Request{Package: "p", Functions: single("F", program)})
	inproc.WantRefusal(t, err, "UnsupportedProfileFeature")
}

func TestTheGlueIsRefusedWhereThePackageHidesABuiltInThatItCalls(t *testing.T) {
	t.Parallel()
	for _, word := range strings.Fields("clear close complex copy delete imag max min print println real") {
		program := compile(t, "fn main() -> () { let done: () = foreign_effect(0); done }")
		request := func(statement string) gofile.Request {
			program.Glue = []byte(bareGlue + "func nauxflow_foreign0() { " + statement + " }")
			return gofile.Request{Package: "p", Functions: single("F", program), Declared: gofile.Declared{word: ""}}
		}
		_, err := tryFile(t, request(word+"()"))
		inproc.WantRefusal(t, err, "GoNameTaken")
		printFile(t, request(gofile.Users+word+"()"))
	}
}
