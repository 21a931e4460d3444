package syntax_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const declarations = `
type Point = { x: I64, y: I64 }
type Shape = Dot | Line(I64) | Box(Point)
const SEVEN = 7;
const PRIMES: [I64] = [2, 3, 5];
fn fails() -> Bool { 1 / 0 == 0 }
`

func TestExpressions(t *testing.T) {
	requireResults(t, declarations, map[string]string{
		`1 + 2 * 3 - 4`: "3", `10 - 3 - 2`: "5", `1 << 2 + 1`: "8", `6 & 3 | 8 ^ 1`: "11",
		`-7 / 2`: "-3", `-8 >> 1`: "-4", `-1 >>> 62`: "3", `0xff + 1_000`: "1255",

		`-9223372036854775808`:     "-9223372036854775808",
		`9223372036854775807 + 1`:  "Overflow",
		`9223372036854775807 +% 1`: "-9223372036854775808",
		`9223372036854775807 +| 1`: "9223372036854775807",

		`to_i64(sqrt(abs(-16.0)) * 2.5)`: "10", `to_i64(to_f64(7) / 2.0 * 10.0)`: "35",

		`if 2 > 1 && !(1 >= 2) && 1 <= 1 && 1 != 2 { 1 } else { 0 }`:           "1",
		`if true || fails() { 1 } else { 0 }`:                                  "1",
		`if false && fails() { 1 } else if nan == nan { 2 } else { 3 }`:        "3",
		`1 + (if true { 2 } else { 3 }) + match 4 { 4 => 10, _ => 20 }`:        "13",
		`match 7 { 1 | 2 => 0, SEVEN => 1, _ => 2 }`:                           "1",
		`match Box(Point { y: 2, x: 1 }) { Box(p) => p.x * 10 + p.y, _ => 0 }`: "12",
		`match Shape.Dot { Dot => 1, Line(n) => n, Box(_) => 3 }`:              "1",
		`let (a, _, c) = (1, (), 3); let a = a + c; a`:                         "4",
		`let a = 1; let b = { let a = 2; a }; a * 10 + b`:                      "12",

		`(5, 6).1 + (7,).0`: "13", `PRIMES[2] + len(PRIMES)`: "8", `PRIMES[3]`: "Bounds", `PRIMES[3] + 1 / 0`: "Bounds",
	})
}

// The digests are of what the first release's compiler made.
func TestReleasedProgramsKeepTheirBytes(t *testing.T) {
	const start = "fn main(x: I64) -> I64 { "
	for want, text := range map[string]string{
		"76f936ab0de04d3a": string(testenv.Read(t, "testdata/released.nx")),
		"2fb6d314ed759a59": start + "match x {" + repeated(256, "%d => x,") + "_ => 0 } }",
		"cd29a5aee4505d3f": start + repeated(256, "if x != %d { 1 } else ") + "{ 0 } }",
		"27865a47c2b488d6": start + "if " + repeated(257, "x == %d || ") + "false { 1 } else { 0 } }",
	} {
		digest := sha256.Sum256(canon.EncodeProgram(compile(t, text).Program))
		if got := fmt.Sprintf("%x", digest[:8]); got != want {
			t.Errorf("%.60s... has the digest %s, want %s", text, got, want)
		}
	}
}

func TestLineEndsAndABOMChangeNothing(t *testing.T) {
	text := string(testenv.Read(t, "testdata/released.nx"))
	want := canon.EncodeProgram(compile(t, text).Program)
	for _, end := range []string{"\r\n", "\r", "\r\r\n", " \n\n"} {
		got := canon.EncodeProgram(compile(t, "\ufeff"+strings.ReplaceAll(text, "\n", end)).Program)
		if !bytes.Equal(got, want) {
			t.Errorf("lines that end with %q make another program", end)
		}
	}
}

// A branch whose value is used is a call, so this recursion takes two for each level.
func TestDepthOfCalls(t *testing.T) {
	const (
		throughBranch = "fn main(n: I64) -> I64 { let r = if n < 1 { 0 } else { main(n - 1) + 1 }; r }"
		direct        = "fn main(n: I64) -> I64 { if n < 1 { 0 } else { main(n - 1) + 1 } }"
	)
	for text, deepest := range map[string]int64{
		throughBranch: 127, direct: 256, "profile X2\n" + throughBranch: 4999, direct + " profile X2;": 10_000,
	} {
		run := runner(t, compile(t, text))
		if run(deepest) != fmt.Sprint(deepest) || !strings.Contains(run(deepest+1), "calls nest more than") {
			t.Errorf("%s gives %s for %d, and then %s", text, run(deepest), deepest, run(deepest+1))
		}
	}
}

func TestSmallTextsCannotBlowUp(t *testing.T) {
	doubling := "type T0 = (I64, I64)\n"
	for i := range 60 {
		doubling += fmt.Sprintf("type T%d = (T%d, T%[2]d)\n", i+1, i)
	}
	const start = "fn main(x: I64) -> I64 {"
	sumsInSums := strings.Repeat("(", 50) + "x" + strings.Repeat(strings.Repeat("+x", 1000)+")", 50)
	deepType := strings.Repeat("(", 1e5) + "I64" + strings.Repeat(",)", 1e5)
	for name, text := range map[string]string{
		"brackets":         start + strings.Repeat("(", 1e6),
		"negations":        start + strings.Repeat("- ", 1e6) + "x }",
		"a long sum":       start + strings.Repeat("x + ", 1e6) + "x }",
		"sums in sums":     start + sumsInSums + "}",
		"nested ifs":       start + strings.Repeat("if true { 1 } else { ", 1e5),
		"a deep type":      "fn main(x: " + deepType + ") -> I64 { 0 }",
		"a doubled type":   doubling + "fn main(x: T60) -> I64 { 0 }",
		"a doubled value":  start + strings.Repeat("let x = (x, x);", 100) + "0 }",
		"many mistakes":    start + repeated(1e4, "let a = b%d;") + "0 }",
		"a type in itself": "type L = Nil | Cons(I64, L) fn main(l: L) -> I64 { 0 }",
	} {
		_, err := syntax.Compile("a.nx", text, "")
		if count := len(diag.From(err)); count == 0 || count > 101 {
			t.Errorf("%s: got %d errors", name, count)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, pattern := range []string{testenv.Path("examples", "*", "*.nx"), "testdata/*.nx"} {
		for _, path := range testenv.Glob(f, pattern) {
			f.Add(string(testenv.Read(f, path)))
		}
	}
	f.Add(declarations + `fn main#9(a#3: [F64]@2, s: Shape) -> (I64,) regions(2) raises(Bounds) {
		(match s { Dot => len(a), _ => PRIMES[0] },) }`)
	f.Add(`fn main(t: Text@1, f: Foreign<2>) -> Bool { let x: Text = foreign(1, f); strings.HasPrefix(t, "\xff") }`)
	f.Fuzz(func(t *testing.T, text string) {
		unit, err := syntax.Compile("a.nx", text, "")
		if err != nil && diag.From(err) == nil {
			t.Fatal(err)
		}
		if err == nil && canon.ProgramFits(unit.Program, 1<<20) {
			testenv.Must(canon.DecodeVerified(canon.EncodeProgram(unit.Program)))(t)
			testenv.Must(canon.DecodeNames(canon.EncodeNames(unit.Names)))(t)
			requirePrintsBack(t, unit.Program, unit.Names)
		}
	})
}
