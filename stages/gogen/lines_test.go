package gogen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const placedGlue = `package glue

func nauxflow_foreign0(a int64) int64 {
	return 100 / a
}

func nauxflow_entry(a, b, c int64) int64 {
	result, _ := nauxflow_run(a, b, c)
	return result
}
`

const threeDivisions = `fn main(a: I64, b: I64, c: I64) -> I64 {
	let x: I64 = foreign_step(0, a);
	let y: I64 = foreign_step(0, b);
	let z: I64 = foreign_step(0, c);
	z
}`

const whereItPanics = `package main

import (
	"fmt"
	"runtime"
	"strings"
)

func where(call func()) {
	defer func() {
		recover()
		for skip := 1; ; skip++ {
			pc, file, line, _ := runtime.Caller(skip)
			if !strings.HasPrefix(runtime.FuncForPC(pc).Name(), "runtime.") {
				fmt.Printf("%s:%d\n", file, line)
				return
			}
		}
	}()
	call()
}
`

func TestEachTermIsAtItsLineWhateverTheLinesHold(t *testing.T) {
	t.Parallel()
	const noSuchLine = 9
	program := compile(t, threeDivisions)
	program.Glue = []byte(placedGlue)
	locals := make([]uint32, 100)
	for i, let := range testenv.Must(canon.DecodeProgram(program.Core))(t).Functions[0].Body.Lets {
		locals[let.Local] = []uint32{1, 2, noSuchLine}[i]
	}
	program.Lines = gofile.Lines{
		Start:     gofile.Line{File: "gen.go", Number: 1},
		All:       []gofile.Line{{File: "m/a.go", Number: 7}, {File: "m/b\nfunc init() { panic(0) }\n.go", Number: 7}},
		Functions: []gofile.TermLines{{Locals: locals}},
	}
	text := printFile(t, gofile.Request{Package: "main", Functions: single("F", program)})
	got := runMain(t, map[string][]byte{"gen.go": text, "where.go": []byte(whereItPanics)}, "", `
		where(func() { F(0, 1, 1) })
		where(func() { F(1, 0, 1) })
		where(func() { F(1, 1, 0) })
		fmt.Println(F(1, 1, 4))`)
	const second = "m/b?func init() { panic(0) }?.go:7"
	wantText(t, got, "m/a.go:7\n"+second+"\n"+second+"\n25\n")
	if !strings.Contains(string(text), second+":1000\n") {
		t.Errorf("two files share a line and a column:\n%s", text)
	}
}

func TestOneMoreTestLeavesTheOtherLines(t *testing.T) {
	t.Parallel()
	printed := func(limits ...int) []string {
		var source strings.Builder
		source.WriteString("fn main(x: I64) -> I64 { f0(x) }\n")
		for i, limit := range limits {
			const test = "fn f%d(x: I64) -> I64 { if x *%% %d < 5 { f%d(x +%% 1) } else { f%[3]d(x -%% 1) } }\n"
			fmt.Fprintf(&source, test, i, limit, i+1)
		}
		fmt.Fprintf(&source, "fn f%d(x: I64) -> I64 { x }\n", len(limits))
		return strings.Split(string(emit(t, compile(t, source.String()))), "\n")
	}
	before, after := printed(11, 12, 13, 14, 15, 16, 17, 18), printed(11, 12, 13, 14, 15, 99, 16, 17, 18)
	left := map[string]int{}
	for _, line := range after {
		left[line]++
	}
	var changed []string
	for _, line := range before {
		left[line]--
		if left[line] < 0 {
			changed = append(changed, line)
		}
	}
	// Only the program's identity changes.
	if len(changed) != 1 {
		t.Errorf("of %d lines, these change: %q", len(before), changed)
	}
}
