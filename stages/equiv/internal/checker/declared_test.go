package checker_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/stages/equiv/internal/checker"
)

const falseDeclaration = verdict(checker.FalseDeclaration)

func TestAWriteCannotBeRepeatedAsAPureCall(t *testing.T) {
	const writes = `let a: () = foreign_step(1, x); let b: () = foreign_step(2, x);`
	mainOf(t, `(x: I64) -> I64`).want(notEquivalent, writes+`0`, writes+`let c: () = foreign(1, x); 0`)
}

func TestCodeThatNeverRunsNamesOnlyWhatTheSourceDoes(t *testing.T) {
	p := mainOf(t, `(x: I64, h: Foreign<1>) -> I64`,
		`type S = A | B(Foreign<2>)`, `type T = C | D((I64, Buffer<Foreign<3>>))`)
	never := func(code string) string { return `if false { ` + code + ` } else { 0 }` }
	const step, pure = `let n: I64 = foreign_step(1, x); n`, `let n: I64 = foreign(1, x); n`
	for _, c := range [][2]string{
		{step, pure},
		{`let m = make(x, 0); ` + pure, step},
		{pure, `let n: I64 = foreign(2, x); n`},
		{pure, `let n: I64 = foreign(1, h); n`},
		{pure, `let n: I64 = foreign(1, 1.5); n`},
		{pure, `let n: I64 = foreign(1, x, x); n`},
		{pure, `let n: Bool = foreign(1, x); 0`},
		{`raise(Bail, 1)`, `raise(Bail, 99)`},
		{`raise(Bail, 1)`, `raise(Bail, -1)`},
		{`0`, `let s = A; 0`},
		{`0`, `let s = C; 0`},
	} {
		p.want(falseDeclaration, never(c[0]), never(c[1]))
	}
	p.want(proved, never(pure), never(`let n: I64 = foreign(1, 7); n`))
	p.want(proved, never(`raise(Panic, 1)`), never(`raise(Panic, 2)`))
}

func TestAFunctionThatIsNeverCalledNamesOnlyWhatTheSourceDoes(t *testing.T) {
	const main = `fn main(x: I64) -> I64 { x }`
	q := ask(t, main)
	asMain := claim{of: "spare", source: "main", args: patterns(param(0))}
	q.want(proved, main+`fn spare(x: I64, y: Bool) -> I64 { x }`, asMain)
	q.want(falseDeclaration, main+`fn spare(x: I64, h: Foreign<0>) -> I64 { x }`, asMain)
	q.want(falseDeclaration, main+`fn spare(x: I64) -> I64 { if true { x } else { raise(Bail, 3) } }`, asMain)

	q = ask(t, main+`fn spare() -> Foreign<1> { raise(Panic) }`)
	q.want(proved, main+`fn spare() -> Foreign<1> { raise(Panic) }`)
	q.want(proved, main+`fn other(x: I64, h: Foreign<1>) -> I64 { x }`,
		claim{of: "other", source: "main", args: patterns(param(0))})
}

func TestTheEntryDeclaresOnlyFaultsThatItHasARightTo(t *testing.T) {
	const plain = `fn main(x: I64) -> I64 { x }`
	declaring := func(q *question, v verdict, residual string, fault core.Fault) {
		t.Helper()
		unit := compile(t, residual)
		unit.Program.Function(unit.Program.Entry).Effects = []core.Fault{fault}
		if _, err := q.check(unit.Program, q.witness(unit, nil)); !v.is(err) {
			t.Errorf("got %v, want %s, for %s in\n%s", err, v, fault, residual)
		}
	}
	declaring(ask(t, plain), falseDeclaration, plain, core.Overflow)
	declaring(ask(t, `fn main(x: I64) -> I64 { if true { x } else { x + 1 } }`), proved, plain, core.Overflow)

	const out = `fn out() -> I64 { raise(Bail, 1) }`
	q := ask(t, out+`fn main(x: I64) -> I64 { if true { x } else { out() } }`)
	declaring(q, falseDeclaration, plain, core.Bail)
	declaring(q, falseDeclaration, out+plain, core.Bail)
	declaring(q, proved, out+`fn main(x: I64) -> I64 { if true { x } else { out() } }`, core.Bail)
}

func TestTheResidualAddsNoErrand(t *testing.T) {
	p := mainOf(t, `(x: I64, y: I64, s: Text, c: Bool) -> I64`)
	for _, c := range []struct{ errand, other string }{
		{`let n: I64 = foreign(1, x);`, `let m: I64 = foreign(1, y);`},
		{`let n: () = foreign(1, 5);`, `let m: () = foreign(1, 6);`},
		{`let n = text_join(s, s);`, `let m = text_join(s, "a");`},
		{`let n = make(4, x);`, `let m = make(16000000, x);`},
		{`let n = make(4, x);`, `let m = make(4, (x, x));`},
	} {
		inArms := func(then, otherwise string) string { return `if c { ` + then + ` 1 } else { ` + otherwise + ` 2 }` }
		p.want(notEquivalent, c.errand+`0`, c.other+`0`)
		p.want(notEquivalent, c.errand+`0`, c.errand+c.other+`0`)
		p.want(proved, c.errand+`0`, `0`)
		p.want(proved, c.errand+inArms("", ""), inArms(c.errand, c.errand))
		p.want(proved, c.errand+inArms(c.errand, ""), inArms("", c.errand))
		p.want(proved, inArms(c.errand, ""), inArms(c.errand, ""))
		p.want(notEquivalent, inArms(c.errand, ""), c.errand+inArms("", ""))
		p.want(notEquivalent, inArms(c.errand, ""), inArms(c.errand, c.errand))
		p.want(notEquivalent, `let z = x + 1;`+c.errand+`0`, c.errand+`let z = x + 1; 0`)
	}
	// Other total operations cannot harm.
	p.want(proved, `0`, `let n = text_less(s, s); 0`)
}

func TestAnErrandOfOneClaimDoesNotServeTheNext(t *testing.T) {
	const first = `fn first() -> I64 { let b = make(4, 0); 0 }`
	q := ask(t, first+`fn main() -> I64 { 0 }`)
	q.want(notEquivalent, first+`fn main() -> I64 { let b = make(4, 0); 0 }`)
	q = ask(t, `fn main() -> I64 { let b = make(4, 0); 0 } fn last() -> I64 { 0 }`)
	q.want(notEquivalent, `fn main() -> I64 { 0 } fn last() -> I64 { let b = make(4, 0); 0 }`)
}

func TestBuffersThatBothSidesMakeAreToldApart(t *testing.T) {
	p := mainOf(t, `(i: I64) -> I64`)
	for _, other := range []string{`let b: Buffer<I64> = make(5, 256);`, `let b: Buffer<Byte> = make(4, 256);`} {
		both := `let a: Buffer<I64> = make(4, 256);` + other
		p.want(notEquivalent, both+`a[i]`, both+`b[i]`)
	}
}

func TestTheResidualMayMakeABufferThatItsClaimDescribes(t *testing.T) {
	q := ask(t, `fn at(b: Buffer<I64>, i: I64) -> I64 { b[i] } fn main(i: I64) -> I64 { at(make(4, 7), i) }`)
	q.want(proved, `fn at(i: I64) -> I64 { let b = make(4, 7); b[i] } fn main(i: I64) -> I64 { at(i) }`,
		claim{of: "at", args: patterns(buffer(4, number(7), nil), param(0))})
}

func TestTheEntryKeepsItsTypesAndTheirNames(t *testing.T) {
	q := ask(t, `type S = A | B fn main(s: S, h: Foreign<1>) -> S { s }`)
	q.want(invalid, `type T = A | B fn main(s: T, h: Foreign<1>) -> T { s }`)
	q.want(invalid, `type S = B | A fn main(s: S, h: Foreign<1>) -> S { s }`)
	q.want(invalid, `type S = A | B fn main(s: S, h: Foreign<2>) -> S { s }`)
	q.want(invalid, `type S = A | B fn main(s: S, h: Foreign<1>) -> (S,) { (s,) }`)
}

func TestWhatIsNotUsedMayNotFaultOrSpin(t *testing.T) {
	p := mainOf(t, `(a: [I64], x: I64) -> I64`, `fn spin(x: I64) -> I64 { spin(x) }`)
	p.want(uncheckedRead, `0`, `let n = peek(a, 0); 0`)
	p.want(notEquivalent, `0`, `let n = spin(x); 0`)
	p.want(notEquivalent, `0`, `let n = make(x, 0); 0`)
}
