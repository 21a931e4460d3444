package checker_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestResultsMustBeTheSameTerm(t *testing.T) {
	p := mainOf(t, `(x: I64, y: I64) -> I64`)
	p.want(proved, `1 +% 2`, `3`)
	p.want(proved, `let unused = x *% y; x +% 1`, `let one = 1; x +% one`)
	p.want(notEquivalent, `1`, `2`)
	p.want(notEquivalent, `x`, `y`)
	p.want(notEquivalent, `0`, `x`)
	p.want(notEquivalent, `x`, `0`)
	p.want(notEquivalent, `x +% 1`, `x +% 2`)
	p.want(notEquivalent, `x +% 1`, `x +| 1`)
	p.want(notEquivalent, `1 -% x`, `1 -% y`)
	p.want(notEquivalent, `x +% 1`, `1`)
	p.want(notEquivalent, `1 +% x`, `1`)

	p = mainOf(t, `(x: F64) -> F64`)
	p.want(proved, `nan`, `inf - inf`)
	p.want(notEquivalent, `-0.0`, `0.0`)
	p.want(notEquivalent, `x + -0.0`, `x + 0.0`)
}

func TestConstructorsAndFieldsMustBeTheSame(t *testing.T) {
	p := mainOf(t, `(x: I64, y: I64, s: S) -> (S, ())`, `type S = A(I64) | B(I64)`)
	p.want(proved, `let unused = B(y); (A(x), ())`, `(A(x), ())`)
	p.want(notEquivalent, `(A(x), ())`, `(B(x), ())`)
	p.want(notEquivalent, `(A(1), ())`, `(B(1), ())`)
	p.want(notEquivalent, `(A(x), ())`, `(A(y), ())`)
	p.want(notEquivalent, `(A(1), ())`, `(A(2), ())`)
	p.want(notEquivalent, `(A(x), ())`, `(s, ())`)

	q := ask(t, `fn main(k: (I64,)) -> (I64,) { k }`, canon.Tuple{canon.I64(1)})
	q.want(proved, `fn main() -> (I64,) { (1,) }`)
	q.want(notEquivalent, `fn main() -> (I64,) { (2,) }`)

	p = mainOf(t, `(x: I64, y: I64) -> I64`, `type S = A(I64) | B(I64)`)
	p.want(proved, `match B(x) { A(a) => 0, B(b) => b }`, `x`)
	p.want(proved, `match B(5) { A(a) => 0, B(b) => b }`, `5`)
	p.want(proved, `(x, y).1`, `y`)
	p.want(proved, `(1, 2).1`, `2`)
}

func TestKnownArraysMustBeAlike(t *testing.T) {
	const arrays = `const A: [I64] = [1, 2, 3]; const SAME: [I64] = [1, 2, 3]; const OTHER: [I64] = [1, 2, 4];
		const FRONT: [I64] = [1, 2]; const ONES: [I64] = [1, 1];`
	p := mainOf(t, `() -> [I64]`, arrays)
	p.want(proved, `A`, `SAME`)
	p.want(proved, `clip(take(A, 2))`, `FRONT`)
	p.want(notEquivalent, `A`, `OTHER`)
	p.want(notEquivalent, `take(A, 2)`, `take(A, 1)`)
	// These have the same elements, and differ only within their capacity.
	p.want(notEquivalent, `take(A, 2)`, `FRONT`)
	p.want(notEquivalent, `take(A, 2)`, `take(OTHER, 2)`)
	p.want(notEquivalent, `take(ONES, 1)`, `drop(ONES, 1)`)

	p = mainOf(t, `() -> Text`)
	p.want(proved, `take("abc", 2)`, `drop("xab", 1)`)
	p.want(notEquivalent, `take("abc", 2)`, `drop("abc", 1)`)
}

func TestTotalOperationsAreTheSameOnlyWithTheSameOperands(t *testing.T) {
	p := mainOf(t, `(s: Text, u: Text) -> Bool`)
	p.want(proved, `text_equal("a", "a")`, `true`)
	p.want(proved, `let unused = text_less(s, u); text_equal(s, "ab")`, `text_equal(s, take("abc", 2))`)
	p.want(notEquivalent, `text_equal(s, "a")`, `text_equal(s, "b")`)
	p.want(notEquivalent, `text_less(s, u)`, `text_less(u, s)`)
	p.want(notEquivalent, `text_less(s, u)`, `text_equal(s, u)`)

	p = mainOf(t, `(s: Text) -> I64`)
	p.want(notEquivalent, `utf8.DecodeRuneInString(s).0`, `utf8.DecodeRuneInString(s).1`)
	p.want(notEquivalent, `let n: I64 = foreign(1, 5); n`, `let n: I64 = foreign(2, 5); n`)
	p.want(notEquivalent, `let n: I64 = foreign(1, 5); n`, `0`)
	p.want(proved, `let n: I64 = foreign(1, 5); 0`, `0`)
	p.want(notEquivalent, `let n: I64 = foreign(1); 1`, `let p: (I64, I64) = foreign(1); p.0`)

	mainOf(t, `() -> ()`).want(proved, `let done: () = foreign(1); done`, `()`)
}

func TestOperationsThatMayRaiseMustBeTheSameAndInOrder(t *testing.T) {
	p := mainOf(t, `(x: I64, y: I64, a: [F64]) -> I64`)
	p.want(notEquivalent, `let n = x + 1; x`, `x`)
	p.want(notEquivalent, `x`, `let n = x + 1; x`)
	p.want(notEquivalent, `x + 1`, `x - 1`)
	p.want(notEquivalent, `x + 1`, `x + 2`)
	p.want(notEquivalent, `x + 1`, `let n = x + 1; x`)
	p.want(notEquivalent, `let n = x + 1; let f = a[x]; n`, `let f = a[x]; let n = x + 1; n`)
	p.want(notEquivalent, `let n = x + 1; let m = y + 1; n`, `let n = x + 1; let m = y + 1; m`)
	p.want(notEquivalent, `let n = wrapping_div(x, y); x`, `x`)
	p.want(notEquivalent, `wrapping_div(x, y)`, `unsigned_div(x, y)`)
	// A branch and a result are not the same event, though they are on the same term.
	mainOf(t, `(c: Bool) -> Bool`).want(notEquivalent, `if c { false } else { true }`, `c`)
	// The same operands make a buffer that keeps 256, or one that does not.
	p.want(notEquivalent, `let b: Buffer<I64> = make(x, 256); b[0]`, `let b: Buffer<Byte> = make(x, 256); b[0]`)
}

func TestForeignStepsAreNeverDroppedRepeatedOrMoved(t *testing.T) {
	const first, second = `let a: () = foreign_step(1, 5);`, `let b: () = foreign_step(2, 5);`
	p := mainOf(t, `() -> I64`, `type S = A(I64)`)
	p.want(notEquivalent, `let a: () = foreign_step(1, (5,)); 0`, `let a: () = foreign_step(1, A(5)); 0`)
	p.want(notEquivalent, first+`0`, `0`)
	p.want(notEquivalent, first+`0`, first+first+`0`)
	p.want(notEquivalent, first+second+`0`, second+first+`0`)
	p.want(notEquivalent, first+`raise(Panic)`, `raise(Panic)`)
}

func TestFaultsMustBeTheSame(t *testing.T) {
	p := mainOf(t, `(x: I64) -> I64`)
	p.want(proved, `1 / 0`, `raise(DivisionByZero)`)
	p.want(proved, `raise(Panic, 1)`, `raise(Panic, 2)`)
	p.want(notEquivalent, `1 / 0`, `0x7fffffffffffffff + 1`)
	p.want(notEquivalent, `1 / 0`, `0`)
	p.want(notEquivalent, `wrapping_div(1, 0)`, `0`)
	p.want(notEquivalent, `raise(Panic)`, `raise(Bounds)`)
	p.want(notEquivalent, `raise(Bail, 1)`, `raise(Bail, 2)`)
}

func TestBranchesMustBeTheSameInEveryArm(t *testing.T) {
	p := mainOf(t, `(c: Bool, d: Bool) -> I64`)
	p.want(proved, `if false { 1 } else { 2 }`, `2`)
	p.want(notEquivalent, `if c { 1 } else { 2 }`, `if d { 1 } else { 2 }`)
	p.want(notEquivalent, `if c { 1 } else { 2 }`, `if c { 0 } else { 2 }`)
	p.want(notEquivalent, `if c { 1 } else { 2 }`, `if c { 1 } else { 0 }`)
	p.want(notEquivalent, `if c { 1 } else { 2 }`, `1`)

	p = mainOf(t, `(s: S) -> I64`, `type S = A | B(I64, I64)`)
	p.want(notEquivalent, `match s { A => 0, B(x, y) => x }`, `match s { A => 0, B(x, y) => y }`)
}

// The evaluator reuses the slots of frames that have ended. An arm must not spoil those of the next.
func TestAnArmLeavesTheNextItsLocals(t *testing.T) {
	q := ask(t, `
		fn other(a: I64, b: I64) -> I64 { 0 }
		fn pick(c: Bool, x: I64) -> I64 { if c { 0 } else { x } }
		fn main(c: Bool, x: I64) -> I64 { let n = pick(c, x); let m = other(7, 7); other(8, 8) +% n }`)
	q.want(proved, `fn main(c: Bool, x: I64) -> I64 { if c { 0 } else { 0 +% x } }`)
	q.want(notEquivalent, `fn main(c: Bool, x: I64) -> I64 { if c { 0 } else { 8 } }`)

	q = ask(t, `
		fn second(a: I64, b: I64) -> I64 { b }
		fn main(c: Bool, x: I64) -> I64 { let n = second(0, 0); if c { second(7, 7) } else { x } }`)
	q.want(proved, `fn main(c: Bool, x: I64) -> I64 { if c { 7 } else { x } }`)
	q.want(notEquivalent, `fn main(c: Bool, x: I64) -> I64 { if c { 7 } else { 7 } }`)
}

const twoCallees = `fn f(x: I64) -> I64 { x +% 1 } fn g(x: I64) -> I64 { x +% 2 }`

func TestAPairedCallMustBeAnInstanceOfItsClaim(t *testing.T) {
	p := mainOf(t, `(x: I64, y: I64) -> I64`, twoCallees)
	p.want(notEquivalent, `f(x)`, `g(x)`)
	p.want(notEquivalent, `f(x)`, `f(y)`)
	p.want(notEquivalent, `let n = f(x); n`, `let n = f(x); x`)
	p.want(notEquivalent, `let n = f(x); let m = g(x); n`, `let n = f(x); let m = g(x); m`)
	p.want(notEquivalent, `let n = f(x); 0`, `f(x)`)
	p.want(proved, `let n = f(x); n`, `f(x)`)
	p.want(proved, `f(x)`, `x +% 1`)
}

func TestEveryClaimIsProved(t *testing.T) {
	p := template{t, `fn f(x: I64) -> I64 { $ } fn main(x: I64) -> I64 { f(x) }`}
	p.want(notEquivalent, `1`, `2`)
	p = template{t, `fn main(x: I64) -> I64 { f(x) } fn f(x: I64) -> I64 { $ }`}
	p.want(notEquivalent, `1`, `2`)
}

func TestAProgramEndsOnBothSidesOrOnNeither(t *testing.T) {
	p := mainOf(t, `(x: I64) -> I64`, `fn spin(x: I64) -> I64 { spin(x) }`)
	p.want(notEquivalent, `x +% 1`, `main(x)`)
	p.want(unknown, `let y = spin(x); x`, `x`)
	p.want(unknown, `0`, `spin(0)`, claim{of: "main", hints: []canon.Hint{canon.Run}})
}

func TestHintsChooseTheCallsToPairOrRun(t *testing.T) {
	hinted := func(hints ...canon.Hint) claim { return claim{of: "main", hints: hints} }
	p := mainOf(t, `(x: I64) -> I64`, twoCallees,
		`fn via(x: I64) -> I64 { f(x) } fn nested(x: I64) -> I64 { f(x) +% 1 }`)
	p.want(proved, `via(x)`, `f(x)`, hinted(1))
	p.want(notEquivalent, `via(x)`, `f(x)`, hinted(0))
	p.want(notEquivalent, `via(x)`, `f(x)`, hinted(2))
	p.want(proved, `let n = f(x); via(n)`, `let n = f(x); f(n)`, hinted(0, 1))
	p.want(proved, `let n = via(x); f(n)`, `let n = f(x); f(n)`, hinted(1, 0))
	p.want(proved, `let n = f(x); let m = via(n); m`, `let n = f(x); let m = f(n); m`, hinted(0, 1))

	// A call is run only if its arguments are known. Otherwise it pairs at once.
	p.want(proved, `2`, `via(1)`, hinted(canon.Run))
	p.want(notEquivalent, `2`, `via(1)`, hinted(0))
	p.want(notEquivalent, `3`, `via(1)`, hinted(canon.Run))
	p.want(proved, `f(x)`, `f(x)`, hinted(canon.Run))
	p.want(notEquivalent, `x +% 1`, `f(x)`, hinted(canon.Run))
	p.want(proved, `let n = nested(1); f(x)`, `let n = nested(1); f(x)`, hinted(0, 0))
	p.want(proved, `let n = nested(1); let m = f(1); m`, `let n = f(0); let m = nested(0); m`,
		hinted(canon.Run, canon.Run))
	p.want(proved, `let n = f(1); g(x)`, `let n = f(2); g(x)`, hinted(canon.Run, 1))
	p.want(proved, `let n = f(x); let m = nested(0); m`, `let n = f(x); via(1)`, hinted(0, canon.Run))
	p.want(proved, `let n = f(x); let m = nested(0); m`, `let n = f(x); let m = nested(0); m`, hinted(0, canon.Run))
}

func TestTheResidualMayNeedNoMoreStack(t *testing.T) {
	p := mainOf(t, `(n: I64) -> I64`, twoCallees)
	p.want(needsStack, `if n < 1 { 0 } else { main(n -% 1) }`, `if n < 1 { 0 } else { let r = main(n -% 1); r }`)
	run := claim{of: "main", hints: []canon.Hint{canon.Run}}
	p.want(needsStack, `2`, `let r = f(1); r`, run)
	p.want(proved, `let r = g(0); r`, `let r = f(1); r`, run)

	// A frame that the source takes only after an operation that may raise does not count, nor one before it.
	p.want(needsStack, `let m = n + 1; let r = f(1); r`, `let r = f(1); let m = n + 1; r`, run)
	p.want(needsStack, `let r = f(1); let m = n + 1; r`, `let m = n + 1; let r = f(1); r`, run)
}

func TestTheResidualMayNestCallsAsDeepAsTheSource(t *testing.T) {
	const inX2 = "profile X2\n"
	const nests, loops = `fn main(n: I64) -> I64 { main(n) +% 1 }`, `fn main(n: I64) -> I64 { main(n +% 1) }`
	ask(t, inX2+nests).want(needsStack, nests)
	ask(t, inX2+nests).want(proved, inX2+nests)
	ask(t, nests).want(proved, inX2+nests)
	ask(t, inX2+loops).want(proved, loops)
}

func TestRunningOutIsUnknown(t *testing.T) {
	const depth = `fn depth(n: I64) -> I64 { if n < 1 { 0 } else { depth(n - 1) + 1 } }`
	p := mainOf(t, `() -> I64`, depth)
	p.want(proved, `depth(256)`, `256`)
	p.want(unknown.saying("nested more than 256"), `depth(257)`, `257`)
	p.want(unknown.saying("nested more than 256"), `257`, `depth(257)`,
		claim{of: "main", hints: []canon.Hint{canon.Run}})
	p.want(unknown.saying("nested more than 256"), `depth(257)`, `depth(258)`,
		claim{of: "main", hints: []canon.Hint{canon.Run}})

	q := ask(t, `fn main(x: I64) -> I64 { x }`)
	w := q.witness(q.source, nil)
	used := testenv.Must(q.check(q.source.Program, w))(t)
	for q.steps = range used + 1 {
		_, err := q.check(q.source.Program, w)
		if unknown.is(err) != (q.steps < used) {
			t.Errorf("with %d of the %d steps needed: got %v", q.steps, used, err)
		}
	}
}

func TestOneClaimHoldsALimitedNumberOfTerms(t *testing.T) {
	testenv.SkipIfShort(t)
	q := ask(t, `fn main(x: I64) -> I64 { main(x +% 1) }`)
	q.steps = 100_000_000
	q.want(unknown.saying("operations on unknown values"), `fn main(x: I64) -> I64 { x }`)
}
