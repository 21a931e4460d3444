package checker_test

import (
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// In these the residual's rest does the work of the source's f, and of what waits for f.

const increment = `fn f(x: I64) -> I64 { x +% 1 } `

func restOf(callers ...caller) claim {
	return claim{of: "rest", source: "f", args: patterns(param(0)), callers: callers}
}

func TestACallerMustExistAndFit(t *testing.T) {
	q := ask(t, increment+`fn g() -> F64 { 0.0 }
		fn main(x: I64, y: I64) -> Bool { let n = f(x); let z = g(); n < y }`)
	const residual = `fn rest(x: I64, y: I64) -> Bool { x +% 1 < y } fn main(x: I64, y: I64) -> Bool { rest(x, y) }`
	locals := patterns(anything, param(1))
	q.want(proved, residual, restOf(caller{"main", 0, locals}))
	q.want(invalid.saying("does not exist"), residual, restOf(caller{"nothing", 0, locals}))
	q.want(invalid.saying("does not exist"), residual, restOf(caller{"main", 2, locals}))
	q.want(invalid.saying("does not wait for I64"), residual, restOf(caller{"main", 1, append(locals, anything)}))
	q.want(invalid.saying("does not fit the locals"), residual, restOf(caller{"main", 0, locals[:1]}))
	q.want(invalid.saying("gives Bool"), residual, restOf())

	const recursive = `fn main() -> I64 { let n = main(); n }`
	withCallers := func(count int) claim {
		return claim{of: "deep", source: "main", callers: slices.Repeat([]caller{{function: "main"}}, count)}
	}
	const deep = `fn deep() -> I64 { main() } fn main() -> I64 { main() }`
	ask(t, recursive).want(proved, deep, withCallers(core.MaxCallDepth))
	ask(t, recursive).want(invalid.saying("more callers"), deep, withCallers(core.MaxCallDepth+1))
}

func TestTheRestOfACallerIsProvedToo(t *testing.T) {
	q := ask(t, increment+`fn main(x: I64) -> I64 { f(x) *% 2 }`)
	waiting := restOf(caller{"main", 0, patterns(anything)})
	const main = `fn main(x: I64) -> I64 { rest(x) }`
	q.want(proved, main+`fn rest(x: I64) -> I64 { (x +% 1) *% 2 }`, waiting)
	q.want(notEquivalent, main+`fn rest(x: I64) -> I64 { x +% 1 }`, waiting)
	// Once the claim has done main's work, no frame of the source is left to match the residual's.
	q.want(needsStack, `fn main(x: I64) -> I64 { let n = rest(x); n } fn rest(x: I64) -> I64 { (x +% 1) *% 2 }`,
		waiting)
}

func TestCallersAreInnermostFirst(t *testing.T) {
	q := ask(t, increment+`fn g(x: I64) -> I64 { f(x) *% 2 } fn main(x: I64) -> I64 { g(x) -% 3 }`)
	g, main := caller{"g", 0, patterns(anything)}, caller{"main", 0, patterns(anything)}
	unfoldG := claim{of: "main", hints: []canon.Hint{1}}
	const start = `fn main(x: I64) -> I64 { rest(x) } fn rest(x: I64) -> I64 `
	q.want(proved, start+`{ (x +% 1) *% 2 -% 3 }`, unfoldG, restOf(g, main))
	q.want(notEquivalent, start+`{ ((x +% 1) -% 3) *% 2 }`, unfoldG, restOf(main, g))
	q.want(notEquivalent, start+`{ (x +% 1) *% 2 }`, unfoldG, restOf(g))
	q.want(proved, `fn main(x: I64) -> I64 { rest(x) -% 3 } fn rest(x: I64) -> I64 { (x +% 1) *% 2 }`, unfoldG,
		restOf(g))
}

func TestTheSourcesCallersMustBeThoseOfTheClaim(t *testing.T) {
	const main = `fn main(x: I64, k: I64) -> I64 { rest(x) } fn rest(x: I64) -> I64 `
	locals := patterns(anything, anything)

	// Nobody waits.
	q := ask(t, increment+`fn other(x: I64, k: I64) -> I64 { f(x) *% 2 } fn main(x: I64, k: I64) -> I64 { f(x) }`)
	q.want(notEquivalent, main+`{ (x +% 1) *% 2 }`, restOf(caller{"other", 0, locals}))

	// Another function waits, at a call in the same position.
	q = ask(t, increment+`fn other(x: I64, k: I64) -> I64 { f(x) *% 2 } fn main(x: I64, k: I64) -> I64 { f(x) *% 3 }`)
	q.want(notEquivalent, main+`{ (x +% 1) *% 2 }`, restOf(caller{"other", 0, locals}))

	// The same block waits, at an earlier call.
	q = ask(t, increment+`fn main(x: I64, k: I64) -> I64 { let n = f(x); let m = f(n); m }`)
	q.want(notEquivalent, main+`{ x +% 1 }`, restOf(caller{"main", 1, append(locals, anything)}))

	// A local has another value.
	q = ask(t, increment+`fn main(x: I64, k: I64) -> I64 { f(x) *% k }`)
	q.want(notEquivalent, main+`{ (x +% 1) *% 2 }`, restOf(caller{"main", 0, patterns(anything, number(2))}))
}

func TestACallerMayWaitWithinAnArm(t *testing.T) {
	const types = `type O = No | Yes(I64) `
	q := ask(t, types+increment+`fn main(o: O, c: Bool) -> I64 {
		match o { No => 0, Yes(y) => if c { 0 } else { f(y) *% y } } }`)
	q.want(proved, types+`fn rest(y: I64) -> I64 { (y +% 1) *% y }
		fn main(o: O, c: Bool) -> I64 { match o { No => 0, Yes(y) => if c { 0 } else { rest(y) } } }`,
		restOf(caller{"main", 0, patterns(anything, anything, param(0))}))

	q = ask(t, increment+`fn main() -> I64 { if true { f(1) *% 2 } else { 0 } }`)
	q.want(proved, `fn rest(x: I64) -> I64 { (x +% 1) *% 2 } fn main() -> I64 { rest(1) }`,
		restOf(caller{function: "main"}))
}
