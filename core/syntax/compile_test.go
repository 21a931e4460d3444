package syntax_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/testgen"
)

const declarations = `
type Point = { x: I64, y: I64 }
type Shape = Dot | Line(I64) | Box(Point)
const SEVEN = 7;
const PRIMES: [I64] = [2, 3, 5];
fn fails() -> Bool { 1 / 0 == 0 }
`

func TestExpressions(t *testing.T) {
	for expression, want := range map[string]string{
		`1 + 2 * 3 - 4`: "3", `10 - 3 - 2`: "5", `1 << 2 + 1`: "8", `6 & 3 | 8 ^ 1`: "11", `-7 / 2`: "-3", `-8 >> 1`: "-4", `-1 >>> 62`: "3",
		`0xff + 1_000`: "1255", `-9223372036854775808`: "-9223372036854775808",
		`9223372036854775807 + 1`: "Overflow", `9223372036854775807 +% 1`: "-9223372036854775808", `9223372036854775807 +| 1`: "9223372036854775807",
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
	} {
		unit, err := syntax.Compile("a.nx", declarations+"fn main() -> I64 {"+expression+"}", "")
		if err != nil {
			t.Errorf("%s: %v", expression, err)
			continue
		}
		outcome := testenv.Must(testenv.Must(core.NewInterpreter(unit.Program))(t).Run(nil, 1000))(t)
		got := outcome.Value.String()
		if outcome.Fault != core.NoFault {
			got = outcome.Fault.String()
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", expression, got, want)
		}
	}
}

// In each text, » stands where the mistake must be reported.
func TestMistakesHaveTheirPlaceAndAHint(t *testing.T) {
	for text, want := range map[string]string{
		"fn main(units: I64) -> I64 {\n  »unit\n}":                    `did you mean "units"?`,
		`fn main() -> I64 { 1 + »1.0 }`:                               "TypeMismatch",
		`fn main() -> I64 { »9223372036854775808 }`:                   "I64",
		`fn main() -> F64 { »1e999 }`:                                 "F64",
		`fn main() -> Bool { »true == false }`:                        "if a { b } else { !b }",
		`fn main() -> »Int { 1 }`:                                     "UnknownName",
		`fn main() -> I64 { let a = 1» a }`:                           "SyntaxError",
		`type T = A | B fn main(t: T) -> I64 { »match t { A => 1 } }`: "B",
		`fn f(a: I64) -> I64 { a } fn main() -> I64 { »f(1, 2) }`:     "InvalidCall",
		`fn main() -> I64 { 1 } fn »main() -> I64 { 2 }`:              "DuplicateName",
		`type P = { x: I64, y: I64 } fn main() -> P { »P { x: 1 } }`:  "field y",
		"// é\nfn main() -> I64 { »\xff }":                            "UTF-8",
	} {
		before, after, _ := strings.Cut(text, "»")
		_, err := syntax.Compile("a.nx", before+after, "")
		if diag.From(err) == nil {
			t.Errorf("%s: got %v", text, err)
			continue
		}
		d := diag.From(err)[0]
		if at := diag.PlaceIn("a.nx", before+after, len(before)); d.Place != at || d.Hint == "" || !strings.Contains(d.Error()+d.Hint, want) {
			t.Errorf("%s: got %v (%s), want %q at %v", text, d, d.Hint, want, at)
		}
	}
}

func TestSmallTextsCannotBlowUp(t *testing.T) {
	doubling := "type T0 = (I64, I64)\n"
	for i := range 60 {
		doubling += fmt.Sprintf("type T%d = (T%d, T%[2]d)\n", i+1, i)
	}
	for name, text := range map[string]string{
		"brackets":         "fn main() -> I64 {" + strings.Repeat("(", 1e6),
		"negations":        "fn main(x: I64) -> I64 {" + strings.Repeat("- ", 1e6) + "x }",
		"a long sum":       "fn main(x: I64) -> I64 {" + strings.Repeat("x + ", 1e6) + "x }",
		"nested ifs":       "fn main(x: Bool) -> I64 {" + strings.Repeat("if x { 1 } else { ", 1e5),
		"a deep type":      "fn main(x: " + strings.Repeat("(", 1e5) + "I64" + strings.Repeat(",)", 1e5) + ") -> I64 { 0 }",
		"a doubled type":   doubling + "fn main(x: T60) -> I64 { 0 }",
		"a doubled value":  "fn main(a: I64) -> I64 {" + strings.Repeat("let a = (a, a);", 100) + "0 }",
		"a type in itself": "type L = Nil | Cons(I64, L) fn main(l: L) -> I64 { 0 }",
	} {
		if _, err := syntax.Compile("a.nx", text, ""); diag.From(err) == nil {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func printsBack(t *testing.T, p *core.Program, names *core.Names) {
	t.Helper()
	text := syntax.Print(p, names)
	if again, err := syntax.Compile("a.nx", text, ""); err != nil || !bytes.Equal(canon.EncodeProgram(again.Program), canon.EncodeProgram(p)) {
		t.Fatalf("this does not compile back (%v):\n%s", err, text)
	}
}

func TestGeneratedProgramsPrintBack(t *testing.T) {
	for seed := range uint64(1000) {
		for _, profile := range []testgen.Profile{testgen.X1, testgen.X2, testgen.Foreign} {
			printsBack(t, testgen.Generate(seed, profile).Program, nil)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, path := range testenv.Glob(f, testenv.Path("examples", "*", "*.nx")) {
		f.Add(string(testenv.Read(f, path)))
	}
	f.Add(declarations + `fn main#9(a#3: [F64]@2, s: Shape) -> (I64,) regions(2) raises(Bounds) { (match s { Dot => len(a), _ => PRIMES[0] },) }`)
	f.Fuzz(func(t *testing.T, text string) {
		unit, err := syntax.Compile("a.nx", text, "")
		if err != nil && diag.From(err) == nil {
			t.Fatal(err)
		}
		if err == nil && canon.ProgramFits(unit.Program, 1<<20) {
			testenv.Must(canon.DecodeVerified(canon.EncodeProgram(unit.Program)))(t)
			testenv.Must(canon.DecodeNames(canon.EncodeNames(unit.Names)))(t)
			printsBack(t, unit.Program, unit.Names)
		}
	})
}
