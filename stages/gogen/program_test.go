package gogen_test

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/stages/gogen"
)

func integers(numbers ...int64) []core.Value {
	values := make([]core.Value, len(numbers))
	for i, n := range numbers {
		values[i] = core.I64Value(n)
	}
	return values
}

// runMain compiles some files of a module with a main function, and returns what it prints.
func runMain(t *testing.T, files map[string][]byte, declarations, body string) string {
	t.Helper()
	testenv.SkipIfShort(t)
	dir := t.TempDir()
	for name, text := range files {
		testenv.Write(t, dir, name, text)
	}
	// Go initializes variables in the order of their files' names, unless one needs another.
	testenv.Write(t, dir, "a_main.go", "package main\nimport \"fmt\"\n"+declarations+"\nfunc main() {\n"+body+"\n}\n")
	return goRun(t, dir, "")
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// Each of these once gave Go that was wrong, or did not compile.
func TestCasesThatOnceFailed(t *testing.T) {
	t.Parallel()
	files, imports := map[string][]byte{}, ""
	for name, file := range map[string]string{
		"guarded": "guarded-read", "records": "same-shape-records",
		"debits": "name-like-an-import", "idle": "parameter-only-passed-on",
	} {
		text := string(testenv.Read(t, "testdata/cases", file+".nx"))
		source, job := compile(t, text), inproc.Compile(t, text)
		testenv.Check(t, job.Run("r1.specialize", "equiv.check"))
		files[name+"/x.go"] = emit(t, source)
		files[name+"R1/x.go"] = emit(t, gofile.Program{Core: job["residual"], Names: source.Names})
		imports += fmt.Sprintf("import %s \"test/%[1]s\"\nimport %[1]sR1 \"test/%[1]sR1\"\n", name)
	}
	const calls = `
		fmt.Println(guarded%[1]s.Run(nil))
		fmt.Println(guarded%[1]s.Run([]float64{0, 0, 1}))
		totals%[1]s, _ := records%[1]s.Run(records%[1]s.Entry{Debit: 100, Credit: 1})
		fmt.Println(totals%[1]s.Debit, totals%[1]s.Credit, totals%[1]s == records%[1]s.Totals{Debit: 100, Credit: 1})
		fmt.Println(debits%[1]s.Run(debits%[1]s.Debits{Total: 7}))
		fmt.Println(idle%[1]s.Run(3, 4))`
	got := runMain(t, files, imports, fmt.Sprintf(calls, "")+fmt.Sprintf(calls, "R1"))
	wantText(t, got, strings.Repeat("0 <nil>\n2 <nil>\n100 1 true\n7 <nil>\n0 <nil>\n", 2))
}

// testdata/caller.go.txt was written against the Go that the first release printed for api.nx.
func TestCallersOfEarlierGoStillWork(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testenv.Write(t, dir, "api/residual.go", emit(t, compile(t, string(testenv.Read(t, "testdata/api.nx")))))
	testenv.Write(t, dir, "main.go", testenv.Read(t, "testdata/caller.go.txt"))
	wantText(t, goRun(t, dir, ""), "{{1 true 2} {5 true} {1 0 {3 4} {}} {4 3}} <nil>\ntrue Overflow\n"+
		"Bounds DivisionByZero calls nest more than 256 deep\n")
}

func TestNestedRecordsOfOneShapeKeepTheirFields(t *testing.T) {
	t.Parallel()
	program := compile(t, `type A = { x: I64, y: I64 }
		type B = { y: I64, x: I64 }
		type Both = { a: A, b: B }
		type Either = First(A) | Second(B)
		fn main(both: Both, e: Either) -> (B, Either) {
			match e {
				First(a) => (both.b, Second(B { x: a.x, y: a.y })),
				Second(b) => (B { x: both.a.x, y: both.a.y }, First(A { x: b.x, y: b.y })),
			}
		}`)
	text := printFile(t, gofile.Request{Package: "main", Functions: single("Swap", program)})
	got := runMain(t, map[string][]byte{"gen.go": text}, "", `
		both := Both{A: A{X: 1, Y: 2}, B: B{X: 3, Y: 4}}
		r, _ := Swap(both, Either{Tag: EitherFirst, First0: A{X: 5, Y: 6}})
		fmt.Printf("%+v %v %+v\n", r.F0, r.F1.Tag == EitherSecond, r.F1.Second0)
		r, _ = Swap(both, Either{Tag: 99, Second0: B{X: 7, Y: 8}})
		fmt.Printf("%+v %v %+v\n", r.F0, r.F1.Tag == EitherFirst, r.F1.First0)`)
	wantText(t, got, "{Y:4 X:3} true {Y:6 X:5}\n{Y:2 X:1} true {X:7 Y:8}\n")
}

// ring is one loop through many functions, each of which may also jump far ahead.
func ring(count int) string {
	text := "fn main(n: I64, sum: I64) -> I64 { if n < 0 { s7(0 -% n, sum) } else { s0(n, sum) } }\n"
	for i := range count {
		text += fmt.Sprintf(`fn s%d(n: I64, sum: I64) -> I64 {
			if n < 1 { sum } else if (sum & 15) == 3 { s%d(n -%% 1, sum +%% n) }
			else { s%d(n -%% 1, sum *%% 3 +%% %[1]d) }
		}`+"\n", i, (i*31+5)%count, (i+1)%count)
	}
	return text
}

func TestLoopsTakeNoStackAndCallsNestToTheLimit(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	const steps = 1 << 30
	m := newModule(t)
	m.add("loop", alone, compile(t, `fn even(n: I64, sum: I64) -> I64 { if n < 1 { sum } else { odd(n - 1, sum + 1) } }
		fn odd(n: I64, sum: I64) -> I64 { even(n - 1, sum + 2) }
		fn main(n: I64) -> I64 { even(n, 0) }`), steps, integers(2_000_000))
	const deep = `fn main(n: I64) -> I64 { if n < 1 { 0 } else { main(n - 1) + 1 } }`
	m.add("deep", alone, compile(t, deep), steps, integers(256), integers(257))
	m.add("deeper", shared, compile(t, "profile X2\n"+deep), steps, integers(10_000), integers(10_001))

	large := compile(t, ring(1000))
	m.add("ring", shared, large, steps, integers(2_000_000, 1), integers(-5000, 2))
	m.check()
	for _, function := range strings.Split(string(emit(t, large)), "\nfunc ") {
		if lines := strings.Count(function, "\n"); lines > 5000 {
			t.Errorf("a Go function has %d lines", lines)
		}
	}
}

func TestRareShapesAgree(t *testing.T) {
	t.Parallel()
	m := newModule(t)
	texts := func(a, b string) []core.Value { return []core.Value{core.TextValue(a), core.TextValue(b)} }
	for _, how := range []mode{shared, embedded} {
		m.add("affixes", how, compile(t, `fn main(s: Text, t: Text) -> (Bool, Bool, Bool, (I64, I64)) {
			(strings.HasPrefix(s, t), strings.HasSuffix(s, t), strings.HasSuffix(s, "é"), utf8.DecodeRuneInString(s))
		}`), 100, texts("", ""), texts("abc", "ab"), texts("abé", "bé"), texts("é", "é"), texts("\x7f", "\x7f\x7f"),
			texts("\x80", ""), texts("\xc3", "a"))
		m.add("choice", how, compile(t, `fn main(a: Bool, b: Bool) -> F64 {
			if a { if b { 1.5 } else { inf } } else { 0.25 }
		}`), 100, bools(true, true), bools(true, false), bools(false, true))
		m.add("twice", how, compile(t, `fn step(a: I64, b: I64) -> I64 { if a < 1 { b } else { step(a - 1, b + b) } }
			fn main(n: I64) -> I64 { step(n, n) }`), 1000, integers(3))
		m.add("table", how, compile(t, `const T: [I64] = [1, 2, 3]; fn main(i: I64) -> ([I64], I64) { (T, T[i]) }`),
			100, integers(1), integers(1), integers(3))
	}
	m.check()
}

func bools(a, b bool) []core.Value { return []core.Value{core.BoolValue(a), core.BoolValue(b)} }

func TestAnImportIsRecordedOnlyWhereItIsPrinted(t *testing.T) {
	t.Parallel()
	emit(t, compile(t, `fn first(a: F64, b: F64) -> F64 { a } fn main(x: F64) -> F64 { first(x, inf) }`))
	text := emit(t, compile(t, `type Debits = { math: I64 } fn main(debits: Debits) -> I64 { debits.math }`))
	if imports := regexp.MustCompile(`(?s)import \(.*?\)`).Find(text); string(imports) != "import (\n\t\"errors\"\n)" {
		t.Errorf("it has %s", imports)
	}
}

// reader returns the program that reads a constant array.
func reader(array *core.Array, element *core.Type, get core.Primitive) gofile.Program {
	lets := []core.Let{
		{Local: 1, Type: core.ArrayOf(element, 0), Value: core.RValue{Kind: core.Constant, Array: array}},
		{Local: 2, Type: get.Result(), Value: core.RValue{
			Kind: core.Apply, Primitive: get, Args: []core.Operand{core.Read(1), core.Read(0)},
		}},
	}
	p := &core.Program{Functions: []*core.Function{{
		Params: []core.Param{{Type: core.I64}}, Result: get.Result(),
		Body: core.Block{Lets: lets, Exit: core.Exit{Args: []core.Operand{core.Read(2)}}},
	}}}
	core.Infer(p)
	return gofile.Program{Core: canon.EncodeProgram(p)}
}

func TestLargeTablesAreReadyBeforeTheUsersVariables(t *testing.T) {
	t.Parallel()
	const length = 5000
	floats, numbers := &core.Array{Element: core.KindF64}, &core.Array{Element: core.KindI64}
	octets := &core.Array{Element: core.KindByte}
	for i := range int64(length) {
		floats.F64 = append(floats.F64, float64(i)/4)
		numbers.I64 = append(numbers.I64, -i<<40)
		octets.Bytes = append(octets.Bytes, byte(i))
	}
	floats.F64[0] = math.Inf(-1)
	number := reader(numbers, core.I64, core.ArrayGetI64)
	sameTable := []gofile.Program{number, keyed("other", number)}
	text := printFile(t, gofile.Request{Package: "main", Functions: []gofile.Function{
		single("Float", reader(floats, core.F64, core.ArrayGetF64))[0],
		single("Octet", reader(octets, core.Byte, core.ArrayGetByte))[0],
		{Name: "Number", Keyed: true, Programs: sameTable},
	}})
	if count := strings.Count(string(text), "DecodeString"); count != 3 {
		t.Errorf("there are %d encoded tables", count)
	}
	withCRLF := []byte(strings.ReplaceAll(string(text), "\n", "\r\n"))
	got := runMain(t, map[string][]byte{"gen.go": withCRLF}, "var early, _ = Float(4999)", `
		number, _ := Number("other")
		fmt.Println(early)
		fmt.Println(Float(0))
		fmt.Println(Octet(4999))
		fmt.Println(number(3))
		fmt.Println(number(5000))`)
	wantText(t, got, "1249.75\n-Inf <nil>\n135 <nil>\n-3298534883328 <nil>\n0 Bounds\n")
}

func TestBuffersAreWrittenInPlaceAndNothingIsAllocated(t *testing.T) {
	t.Parallel()
	program := compile(t, `
		fn spin(n: I64, row: [F64], out: Buffer<F64>) -> () {
			if n < 1 { start(row, out) } else { spin(n - 1, row, out) }
		}
		fn start(row: [F64], out: Buffer<F64>) -> () { count(0, row, make(8, 0.5), out) }
		fn count(i: I64, row: [F64], seen: Buffer<F64>, out: Buffer<F64>) -> () {
			if i == len(row) { () } else {
				let total = seen[i & 1] + row[i];
				count(i + 1, row, set(seen, i & 1, total), set(out, i, total))
			}
		}
		fn main(row: [F64], out: Buffer<F64>) -> () { spin(3, row, out) }`)
	text := printFile(t, gofile.Request{Package: "main", Functions: single("Predict", program)})
	const declarations = "import \"testing\"\nvar _ func(row, out []float64) error = Predict"
	got := runMain(t, map[string][]byte{"gen.go": text}, declarations, `
		short := make([]float64, 3)
		fmt.Println(Predict([]float64{1, 2, 3, 4}, short), short)
		fmt.Println(testing.AllocsPerRun(10, func() { var row, out [4]float64; Predict(row[:], out[:]) }))`)
	wantText(t, got, "Bounds [1.5 2.5 4.5]\n0\n")
}

func TestTheCheckCanFail(t *testing.T) {
	t.Parallel()
	testenv.Check(t, gogen.Check("func f(x float64) float64 { return math.Abs(x) }", "math"))
	for _, wrong := range [][]string{
		{"func f(x int64) float64 { return math.Abs(x) }", "math"},
		{"func f(x float64) float64 { return math.Abs(x) }"},
		{"func f() {}", "math"},
		{"func f() { x := 1 }"},
		{"func f(a []byte) byte { return a[1<<31] }"},
		{"func f( {"},
	} {
		if gogen.Check(wrong[0], wrong[1:]...) == nil {
			t.Errorf("%q passes", wrong)
		}
	}
}
