package checker_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

func TestAWitnessHasOneClaimForEachFunctionAndOneHintForEachCall(t *testing.T) {
	q := ask(t, `fn f(x: I64) -> I64 { x } fn main(x: I64) -> I64 { f(x) }`)
	for part, change := range map[string]func(*canon.Witness){
		"1 claims for 2":   func(w *canon.Witness) { w.Claims = w.Claims[:1] },
		"3 claims for 2":   func(w *canon.Witness) { w.Claims = append(w.Claims, w.Claims[0]) },
		"must be for":      func(w *canon.Witness) { w.Claims[0].Residual = 1 },
		"does not exist":   func(w *canon.Witness) { w.Claims[0].Source = 2 },
		"0 hints for 1":    func(w *canon.Witness) { w.Claims[1].Hints = nil },
		"1 hints for 0":    func(w *canon.Witness) { w.Claims[0].Hints = []canon.Hint{0} },
		"does not fit the": func(w *canon.Witness) { w.Claims[0].Arguments = nil },
	} {
		w := q.witness(q.source, nil)
		change(w)
		if _, err := q.check(q.source.Program, w); !invalid.saying(part).is(err) {
			t.Errorf("got %v, want %q", err, part)
		}
	}
}

func TestTheEntrysClaimMustBeTheDeclaredQuestion(t *testing.T) {
	entry := func(args ...pattern) claim { return claim{of: "main", args: args} }
	q := ask(t, `fn other(k: I64, x: I64, y: I64) -> I64 { 0 } fn main(k: I64, x: I64, y: I64) -> I64 { k -% x }`,
		canon.I64(3))
	const head = `fn main(x: I64, y: I64) -> I64`
	q.want(proved, head+`{ 3 -% x }`)
	q.want(proved, head+`{ 3 -% x }`, entry(number(3), param(0), anything))
	q.want(invalid.saying("parameter 0"), head+`{ 4 -% x }`, entry(number(4), param(0), param(1)))
	q.want(invalid.saying("parameter 1"), head+`{ 3 -% y }`, entry(slot(0), param(1), param(0)))
	q.want(invalid.saying("parameter 1"), head+`{ 3 }`, entry(slot(0), number(0), param(1)))
	q.want(invalid.saying("not the source's entry"), head+`{ 0 }`, claim{of: "main", source: "other"})

	withoutY := entry(slot(0), param(0), anything)
	q.want(invalid.saying("exactly the dynamic"), `fn main(x: I64) -> I64 { 3 -% x }`, withoutY)
	q.want(invalid.saying("exactly the dynamic"), `fn main(x: I64, y: F64) -> I64 { 3 -% x }`, withoutY)
	q.want(invalid.saying("gives F64"), `fn main(x: I64, y: I64) -> F64 { 0.0 }`)

	// With a caller, the claim would be about twice the work.
	q = ask(t, `fn twice() -> I64 { main() *% 2 } fn main() -> I64 { 1 }`)
	q.want(invalid.saying("has callers"), `fn main() -> I64 { 2 }`,
		claim{of: "main", callers: []caller{{function: "twice"}}})
}

// The static values of the next two tests, and the start of their sources.
var (
	option = core.SumOf("O", core.Constructor{Name: "No"},
		core.Constructor{Name: "Yes", Fields: []*core.Type{core.I64}})
	statics = []canon.Value{
		canon.Tuple{canon.I64(5), canon.ArrayI64{1, 2, 3}},
		canon.Sum{Type: option, Constructor: 1, Fields: []canon.Value{canon.I64(6)}},
	}
)

// wantOfPattern calls a function with one argument, and claims of it that a pattern
// describes that. The residual function is passed the dynamic x.
func wantOfPattern(t *testing.T, v verdict, typ, argument string, p pattern) {
	t.Helper()
	q := ask(t, `type O = No | Yes(I64) type E = L(I64) | R(I64)
		fn f(argument: `+typ+`) -> I64 { 0 }
		fn main(pair: (I64, [I64]), o: O, x: I64, e: E, b: Buffer<I64>) -> I64 { f(`+argument+`) }`, statics...)
	q.want(v, `type E = L(I64) | R(I64)
		fn f(x: I64) -> I64 { 0 }
		fn main(x: I64, e: E, b: Buffer<I64>) -> I64 { f(x) }`, claim{of: "f", args: patterns(p)})
}

func TestAPatternMustExistAndHaveItsType(t *testing.T) {
	misfit := invalid.saying("does not fit")
	array := field(slot(0), 1)
	for _, c := range []struct {
		want          verdict
		typ, argument string
		pattern       pattern
	}{
		{invalid.saying("not static"), "I64", "x", slot(2)},
		{invalid.saying("not static"), "I64", "x", slot(5)},
		{invalid.saying("field that is not there"), "I64", "x", field(slot(0), 2)},
		{invalid.saying("field that is not there"), "I64", "x", field(slot(1), 1)},
		{invalid.saying("field that is not there"), "I64", "x", field(number(1), 0)},
		{invalid.saying("part of an array"), "[I64]", "pair.1", view(array, 2, 2)},
		{invalid.saying("part of an array"), "[I64]", "pair.1", view(number(1), 0, 0)},
		{misfit, "I64", "x", known(canon.F64(0))},
		{misfit, "I64", "x", slot(0)},
		{misfit, "I64", "x", array},
		{misfit, "I64", "x", view(array, 0, 1)},
		{misfit, "I64", "x", param(1)},
		{misfit, "F64", "0.0", param(0)},
		{misfit, "I64", "x", tuple()},
		{misfit, "[I64]", "pair.1", tuple(param(0))},
		{misfit, "(I64, I64)", "(x, x)", tuple(param(0))},
		{misfit, "(I64, F64)", "(x, 0.0)", tuple(param(0), param(0))},
		{misfit, "(I64,)", "(x,)", construct(0, param(0))},
		{misfit, "O", "No", construct(2)},
		{misfit, "O", "No", construct(0, param(0))},
		{misfit, "[I64]", "pair.1", buffer(1, number(0), nil)},
		{misfit, "Buffer<I64>", "b", buffer(3, known(canon.F64(0)), nil)},
	} {
		wantOfPattern(t, c.want, c.typ, c.argument, c.pattern)
	}
}

func TestAPatternMatchesOnlyWhatItDescribes(t *testing.T) {
	array, x := field(slot(0), 1), param(0)
	for _, c := range []struct {
		typ     string
		pattern pattern
		// The first argument matches, and no other does.
		arguments []string
	}{
		{"I64", number(1), []string{"1", "2", "x"}},
		{"I64", x, []string{"x", "1"}},
		{"I64", anything, []string{"x +% 1"}},
		{"I64", field(slot(1), 0), []string{"6", "5"}},
		{"O", slot(1), []string{"Yes(6)", "Yes(7)", "No"}},
		{"[I64]", view(array, 1, 1), []string{"take(drop(pair.1, 1), 1)", "drop(pair.1, 1)", "take(pair.1, 1)"}},
		{"[I64]", view(view(array, 1, 0), 1, 1), []string{"drop(pair.1, 2)"}},
		{"(I64, I64)", tuple(x, number(1)), []string{"(x, 1)", "(x, 2)", "(1, 1)"}},
		{"E", construct(1, x), []string{"R(x)", "L(x)", "R(1)"}},
		{"E", construct(1, anything), []string{"R(x)", "e"}},
		{"Buffer<I64>", buffer(3, number(7), map[uint32]pattern{1: x}), []string{
			"set(make(3, 7), 1, x)", "set(make(4, 7), 1, x)", "set(make(3, 8), 1, x)", "make(3, 7)",
			"set(set(make(3, 7), 1, x), 2, x)", "b",
		}},
	} {
		wantOfPattern(t, proved, c.typ, c.arguments[0], c.pattern)
		for _, argument := range c.arguments[1:] {
			wantOfPattern(t, notEquivalent, c.typ, argument, c.pattern)
		}
	}
}

func TestAnUnknownSumMatchesNoConstructor(t *testing.T) {
	// The checker numbers the unknown 1, which is also the number of B.
	const types = `type S = A | B `
	q := ask(t, types+`fn f(s: S) -> I64 { match s { A => 0, B => 1 } } fn main(s: S) -> I64 { f(s) }`)
	q.want(notEquivalent, types+`fn f() -> I64 { 1 } fn main(s: S) -> I64 { f() }`,
		claim{of: "f", args: patterns(construct(1))})
}

func TestAClaimIsProvedOfAllThatItDescribes(t *testing.T) {
	want := func(v verdict, params, sourceBody, residualBody string, args ...pattern) {
		t.Helper()
		const main = `fn main() -> I64 { 0 }`
		q := ask(t, `type E = L(I64) | R(I64)`+main+`fn f(`+params+`) -> I64 {`+sourceBody+`}`)
		q.want(v, main+`fn f(x: I64) -> I64 {`+residualBody+`}`, claim{of: "f", args: args})
	}
	want(proved, `a: I64, b: I64`, `b`, `x`, anything, param(0))
	want(notEquivalent, `a: I64`, `a`, `x`, anything)
	want(notEquivalent, `a: I64`, `a`, `0`, anything)
	want(proved, `p: (I64, I64)`, `p.0 -% p.1`, `x -% 1`, tuple(param(0), number(1)))
	want(proved, `e: E`, `match e { L(a) => 0, R(a) => a }`, `x`, construct(1, param(0)))
	want(proved, `b: Buffer<I64>`, `b[0] -% b[1] -% len(b)`, `7 -% x -% 3`,
		buffer(3, number(7), map[uint32]pattern{1: param(0)}))
}

func TestSharedPatternsCannotOutrunTheBudget(t *testing.T) {
	vast := core.I64
	w := &canon.Witness{Patterns: []canon.Pattern{{Kind: canon.AnyPattern}}}
	for i := range uint32(60) {
		vast = core.TupleOf(vast, vast)
		w.Patterns = append(w.Patterns, canon.Pattern{Kind: canon.TuplePattern, Parts: []uint32{i, i}})
	}
	q := ask(t, `fn f(x: I64) -> I64 { 0 } fn main() -> I64 { 0 }`)
	q.source.Program.Functions[0].Params[0].Type = vast
	w.Claims = []canon.Claim{{Residual: 0, Source: 0, Arguments: []uint32{60}}, {Residual: 1, Source: 1}}
	residual := compile(t, `fn f() -> I64 { 0 } fn main() -> I64 { 0 }`)
	if _, err := q.check(residual.Program, w); !unknown.is(err) {
		t.Errorf("got %v", err)
	}
}

func TestACallPairsOnlyWithACall(t *testing.T) {
	ask(t, increment+`fn main(x: I64) -> I64 { x }`).
		want(notEquivalent, `fn rest(x: I64) -> I64 { x +% 1 } fn main(x: I64) -> I64 { rest(x) }`, restOf())
}
