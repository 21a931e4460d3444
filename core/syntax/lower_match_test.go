package syntax_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

const sums = `
type S = A(I64) | B(I64) | C
type T = C | D
type U = S
const K = 1;
fn main(s: S, x: I64) -> I64 `

func TestAnArmReadsOnlyWhatAllItsPatternsBind(t *testing.T) {
	requireErrors(t, sums, map[string]string{
		`{ match s { A(x) | »B(y) => x, C => 0 } }`:                         "must bind the same names",
		`{ match s { »A(_) | B(y) => y, C => 0 } }`:                         "does not bind y",
		`{ match s { A(x) | »_ => x } }`:                                    "does not bind x",
		`{ match s { A(K) | »C => 1 + if true { K } else { 0 }, _ => 0 } }`: "does not bind K",
		`{ match x { »x => 1, _ => 0 } }`:                                   "a local is not a pattern",
		`{ match s { »1 => 1, _ => 0 } }`:                                   "is a number",
		`{ match s { »A(a, b) => a + b, _ => 0 } }`:                         "has 1 fields",
	})
}

func TestMisleadingPatternsGetAWarning(t *testing.T) {
	requireWarnings(t, sums, map[string]string{
		`{ let K = 5; match x { »K => K, _ => 0 } }`:            "means the constant K, and not the local",
		`{ let C = s; match s { »C => 1, _ => 0 } }`:            "means the constructor C",
		`{ match s { »NoSuchType.C => 1, _ => 2 } }`:            "no type named NoSuchType",
		`{ match s { »T.C => 1, _ => 2 } }`:                     "has type S, and not T: this pattern means S.C",
		`{ match x { »S.K => 1, _ => 2 } }`:                     "is ignored",
		`{ match s { A(»K) => 1, _ => 2 } }`:                    "does not compare with the constant K",
		`{ match s { A(»D) => 1, _ => 2 } }`:                    "does not compare with the constructor D",
		`{ match s { A(y) | »B(_) => x, C => 0 } }`:             "does not bind y",
		`{ match s { A(x) | »C => { let x = 1; x }, _ => 0 } }`: "does not bind x",

		`{ match s { S.A(x) | U.B(x) => x, C => match x { K => 1, _ => 0 } } }`: "",
	})
}

func TestALongMatchIsNotNesting(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles thousands of branches")
	}
	const arms = 2000
	// Multiples of 3 have an arm each, in falling order, and the numbers after them share one.
	text := "fn main(x: I64, y: I64) -> I64 { 1 + match x { 9223372036854775807 | -9223372036854775808 => -2,"
	for i := arms - 1; i >= 0; i-- {
		text += fmt.Sprintf("%d => y + %d,\n", 3*i, i)
	}
	for i := range arms {
		text += fmt.Sprintf("%d | ", 3*i+1)
	}
	unit := compile(t, text+"-5 => -3, _ => -4 } }")
	run := runner(t, unit)
	want := map[int64]int64{math.MaxInt64: -1, math.MinInt64: -1, math.MaxInt64 - 1: -3, -5: -2, -1: -3, 3 * arms: -3}
	for i := range int64(arms) {
		want[3*i], want[3*i+1], want[3*i+2] = 101+i, -2, -3
	}
	for x, result := range want {
		if got := run(x, 100); got != fmt.Sprint(result) {
			t.Fatalf("%d gives %s, want %d", x, got, result)
		}
	}
	if nodes := unit.Program.NodeCount(); nodes > 50*arms {
		t.Errorf("%d arms take %d nodes", arms, nodes)
	}
}

func TestALongChainIsNotNesting(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles thousands of branches")
	}
	const links = 1000
	const matches = "match s { P(n) => match n { -1 => 0, _ => n }, Q => 0 }"
	const start = "type S = P(I64) | Q fn main(x: I64) -> I64 { let s = P(x); "
	for name, body := range map[string]string{
		"else if":           repeated(links, "if x == %[1]d { %[1]d } else ") + "{ -1 }",
		"as a value":        "0 + " + repeated(links, "if x == %[1]d { %[1]d } else ") + "{ -1 }",
		"negated":           repeated(links, "if !(x != %[1]d && x != %[1]d) { %[1]d } else ") + "{ -1 }",
		"matches in it":     repeated(links, "if x == %d {"+matches+"} else ") + "{ -1 }",
		"typed by its last": "let r = " + repeated(links, "if x == -2 - %d { raise(Panic) } else ") + "{ x }; r",
		"reading a buffer": "let b = make(1, x); let r = " + repeated(links, "if x == %d { b[0] } else ") + "{ -1 };" +
			"r + b[0] - x",
		"||": "if " + repeated(links, "x == %d || ") + "false { x } else { -1 }",
		"&&": "if " + repeated(links, "x != %d && ") + "true { -1 } else { x }",
	} {
		unit := compile(t, start+body+"}")
		run := runner(t, unit)
		for _, x := range []int64{-1, 0, 254, 255, 256, 257, 511, 512, links - 1} {
			if got := run(x); got != fmt.Sprint(x) {
				t.Errorf("%s: %d gives %s", name, x, got)
			}
		}
		if nodes := unit.Program.NodeCount(); nodes > 30*links {
			t.Errorf("%s: %d links take %d nodes", name, links, nodes)
		}
	}
}

func TestMatchesAroundTheLimitOfNesting(t *testing.T) {
	for _, arms := range []int{255, 256, 257} {
		for _, depth := range []int{0, 1, 250, 256, 300} {
			match := "match x {" + repeated(arms, "%[1]d => if x < 0 { 0 } else { %[1]d },") + "_ => -1 }"
			body := strings.Repeat("if true {", depth) + match + strings.Repeat("} else { 0 }", depth)
			run := runner(t, compile(t, "fn main(x: I64) -> I64 {"+body+"}"))
			for x := int64(-1); x < int64(arms); x++ {
				if got := run(x); got != fmt.Sprint(x) {
					t.Fatalf("%d arms at depth %d: %d gives %s", arms, depth, x, got)
				}
			}
		}
	}
}
