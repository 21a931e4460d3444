package syntax_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestAStackMachine(t *testing.T) {
	run := runner(t, compile(t, string(testenv.Read(t, "testdata/machine.nx"))))
	if got := run(100); got != "10100" {
		t.Errorf("got %s", got)
	}
}

const buffers = `
type Pair = { a: Buffer<I64>, b: Buffer<I64>, n: I64 }
type Maybe = None | Some(Buffer<I64>)
fn pair() -> Pair { Pair { a: make(2, 1), b: make(2, 2), n: 3 } }
fn first(s: Buffer<I64>) -> I64 { s[0] }
fn put(s: Buffer<I64>, v: I64) -> Buffer<I64> { set(s, 0, v) }
fn both(s: Buffer<I64>, t: Buffer<I64>) -> I64 { s[0] + t[0] }
fn ofPair(p: Pair) -> I64 { both(p.a, p.b) }
fn sum(s: Buffer<I64>, i: I64, total: I64) -> I64 { if i == len(s) { total } else { sum(s, i + 1, total + s[i]) } }
fn swaps(s: Buffer<I64>, t: Buffer<I64>, n: I64) -> I64 { if n == 0 { s[0] } else { swaps(t, s, n - 1) } }
fn copy(from: Buffer<I64>, to: Buffer<I64>) -> Buffer<I64> { set(to, 0, from[0]) }
`

func TestABufferCanBeReadUntilItIsSet(t *testing.T) {
	requireResults(t, buffers+"\n", map[string]string{
		`let s = put(make(2, 1), 5); set(s, 1, s[0] + s[1])[1]`:                           "6",
		`let s = make(2, 1); put(s, s[0] + first(s))[0]`:                                  "2",
		`let s = make(2, 1); put(s, if s[0] == 1 && s[1] == 1 { 7 } else { s[0] })[0]`:    "7",
		`let s = make(2, 1); let s = if s[0] == 1 { put(s, 4) } else { s }; s[0]`:         "4",
		`let s = make(2, 1); let t = s; s[0] + t[0] + put(s, 5)[0]`:                       "7",
		`let s = make(2, 1); let t = copy(s, make(1, 0)); put(s, 5)[0] + t[0]`:            "6",
		`let p = pair(); p.a[0] + p.a[1] + ofPair(p) + p.n + p.b[0]`:                      "10",
		`let p = pair(); let a = put(p.a, 9); a[0] + if true { p.n + p.b[0] } else { 0 }`: "14",
		`let p = pair(); let a = if true { put(p.a, 9) } else { p.a }; a[0] + p.b[0]`:     "11",
		`let p = pair(); let n = if true { ofPair(p) } else { 0 }; put(p.a, n)[0]`:        "3",
		`let t = (pair(), 1); t.0.a[0] + (if true { t.0.b[0] } else { 0 }) + ofPair(t.0)`: "6",
		`match Some(make(1, 4)) { Some(s) => first(s) + s[0], None => 0 }`:                "8",

		// A branch may read a buffer by two of its names.
		`let p = pair(); let a = p.a; 1 + if true { a[0] + ofPair(p) } else { 0 }`:                     "5",
		`let p = pair(); let (_, b, n) = p; let q = p; n + if true { b[0] + q.b[0] + p.n } else { 0 }`: "10",

		// A loop over a buffer that is lent still takes no stack.
		`let s = make(20000, 1); sum(s, 0, 0) + s[0]`:             "20001",
		`let p = pair(); swaps(p.a, p.b, 20001) * 10 + ofPair(p)`: "23",
	})
}

func TestUseAfterSetIsReportedAtTheUse(t *testing.T) {
	requireErrors(t, buffers+"fn main(s: Buffer<I64>, p: Pair, c: Bool) -> I64 ", map[string]string{
		"{\n let t = set(s, 0, 1);\n »s[0] }": "UseAfterSet: `s` cannot be used here: its buffer was set on line 13",

		`{ let t = set(s, 0, 1); set(»s, 1, 1)[0] }`:                 "was set",
		`{ let t = s; let u = set(t, 0, 1); len(»s) }`:               "was set",
		`{ let t = put(s, 1); »s[0] }`:                               "passed to put, which sets or keeps it",
		`{ let t = set(s, 0, 1); 1 + if c { »s[0] } else { 0 } }`:    "was set",
		"{ let n = if c {\n set(s, 0, 1)[0]\n } else { 0 }; »s[0] }": "was set on line 13",
		`{ let t = if c { s } else { make(1, 0) }; »s[0] }`:          "a branch's value",
		`{ let t = set(p.a, 0, 1); p.b[0] + »p.a[0] }`:               "`p.a`",
		`{ let t = set(p.a, 0, 1); ofPair(»p) }`:                     "`p`",
		`{ let q = (s, 1); let t = set(q.0, 0, 1); »s[0] }`:          "was set",
		`{ both(s, »s) }`:                                           "two places",
		`{ let q = (p, »p.a); 0 }`:                                  "two places",
		`{ let m = Some(s); »s[0] }`:                                "constructor",
		`{ let m = Some(s); match m { _ => match »m { _ => 0 } } }`: "match",
		`{ let t = put(»s, set(s, 0, 1)[0]); 0 }`:                   "was set",
	})
}

func TestALentVersionKeepsItsStaticMarks(t *testing.T) {
	unit := compile(t, `fn at(s: Buffer<I64>, static i: I64) -> I64 { s[i] }
		fn main(s: Buffer<I64>) -> I64 { at(s, 0) + s[1] }`)
	var marked []string
	for _, mark := range unit.Marks {
		marked = append(marked, unit.Names.Function(mark.Function).Name)
	}
	if !slices.Equal(marked, []string{"at", "at_lent"}) {
		t.Errorf("the marks are on %v", marked)
	}
}

// The same text is run with buffers, and with tuples in their place, which are copied and so need no care.
func TestBuffersBehaveAsValues(t *testing.T) {
	const (
		shared = `type M = { a: B, b: B, n: I64 }
			fn read(s: B, i: I64) -> I64 { match i { 0 => s@0, 1 => s@1, _ => read(s, i - 2) } }
			fn readAll(m: M) -> I64 { read(m.a, 2) *% 3 +% m.b@1 +% m.n }
			fn copy(from: B, to: B) -> B { set(to, 0, from@1 +% 1) }
			fn flip(m: M) -> M { M { a: m.b, b: m.a, n: m.n } }`
		asBuffers = "type B = Buffer<I64>"
		asTuples  = `type B = (I64, I64)
			fn make(n: I64, v: I64) -> B { (v, v) }
			fn set(s: B, i: I64, v: I64) -> B { if i == 0 { (v, s.1) } else { (s.0, v) } }`
	)
	// @0 and @1 read an element.
	withBuffers, withTuples := strings.NewReplacer("@0", "[0]", "@1", "[1]"), strings.NewReplacer("@", ".")
	accepted := uint64(0)
	for seed := range *programs {
		g := bufferPrograms{rand.New(rand.NewPCG(seed, 0))}
		text := shared + `fn main(x: I64) -> I64 {
			let (s, t, m) = (make(2, x), make(2, 5), M { a: make(2, 6), b: make(2, 7), n: 8 });` + g.block("I", 3) + "}"
		_, err := syntax.Compile("a.nx", asBuffers+"\n"+withBuffers.Replace(text), "")
		for _, d := range diag.From(err) {
			if !strings.Contains(d.Message, "cannot be used here") {
				t.Fatalf("%v\nin: %s", d, text)
			}
		}
		if err != nil {
			continue
		}
		accepted++
		run := runner(t, compile(t, asBuffers+"\n"+withBuffers.Replace(text)))
		reference := runner(t, testenv.Must(syntax.Compile("a.nx", asTuples+withTuples.Replace(text), ""))(t))
		for x := range int64(4) {
			if run(x) != reference(x) {
				t.Fatalf("%d gives %s, want %s, in: %s", x, run(x), reference(x), text)
			}
		}
	}
	if accepted < *programs/5 {
		t.Errorf("only %d programs were accepted", accepted)
	}
}

// bufferPrograms writes expressions of three types: I64 (I), a buffer (B), and a record of two (M).
type bufferPrograms struct{ *rand.Rand }

var (
	plainForms = map[string][]string{
		"I": {"x", "m.n", "s@0", "t@1", "m.a@0", "read(s, 3)", "read(m.b, 0)", "readAll(m)"},
		"B": {"s", "t", "m.a", "m.b", "make(2, x)"},
		"M": {"m"},
	}
	// In these, <T> is an expression of a type.
	nestedForms = map[string][]string{
		"I": {"(<I> *% 3 +% <I>)", "<B>@0", "read(<B>, 1)", "readAll(<M>)", "(<M>).n"},
		"B": {"set(<B>, 0, <I>)", "set(<B>, 1, <I>)", "copy(<B>, <B>)", "(<M>).a", "(<I>, <B>).1"},
		"M": {"M { a: <B>, b: <B>, n: <I> }", "M { a: m.a, b: set(m.b, 1, <I>), n: 1 }", "flip(<M>)"},
	}
	bindings = []string{"let x = <I>;", "let s = set(s, 0, <I>);", "let t = <B>;", "let m = <M>;"}
)

func (g bufferPrograms) block(of string, depth int) string {
	text := ""
	for range g.IntN(3) {
		text += g.fill(bindings[g.IntN(len(bindings))], depth)
	}
	return text + g.expr(of, depth)
}

func (g bufferPrograms) expr(of string, depth int) string {
	choice := g.IntN(5)
	switch {
	case depth <= 0 || choice < 2:
		return plainForms[of][g.IntN(len(plainForms[of]))]
	case choice == 2:
		condition := g.expr("I", depth-1)
		return fmt.Sprintf("(if %s & 1 == 0 { %s } else { %s })", condition, g.block(of, depth-1), g.block(of, depth-1))
	default:
		return g.fill(nestedForms[of][g.IntN(len(nestedForms[of]))], depth)
	}
}

func (g bufferPrograms) fill(form string, depth int) string {
	before, rest, found := strings.Cut(form, "<")
	if !found {
		return form
	}
	of, after, _ := strings.Cut(rest, ">")
	return before + g.expr(of, depth-1) + g.fill(after, depth)
}
