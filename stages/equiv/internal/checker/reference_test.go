package checker_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
)

func TestReferencesAreEqualIfMadeAlike(t *testing.T) {
	p := heapOf(t, `(m: Node, n: Node) -> Box`)
	for _, other := range []string{`@box(n)`, `@crate(m)`, `@boxAt(-2, m)`} {
		p.want(notEquivalent.saying("the source returns"), `@box(m)`, other)
	}
	p.gives(`let unused = @box(n); @box(m)`, `@box(m)`, `@box(n)`)
	heapOf(t, `(n: Node) -> Cell`).needs(`@number(n)`, `@spare(n)`)
	heapOf(t, `(r: Row, i: I64) -> Cell`).needs(`@at(r, i)`, `@at(r, 0)`)
}

// The residual's glue really runs, and may panic or take memory where the source's was never called.
func TestTheResidualMakesOnlyWhatTheNextEventNeeds(t *testing.T) {
	p := heapOf(t, `(n: Node, r: Row) -> I64`)
	for _, made := range []string{`@node()`, `@number(n)`, `@at(r, 9)`, `@box(n)`} {
		source := `let unused = ` + made + `; 0`
		q := ask(t, p.with(source))
		q.want(proved, p.with(`0`))
		q.want(notEquivalent.saying("not needed"), p.with(source))
	}
	const early = `let a = @node(); do @tick(); do @show(a); 0`
	p.gives(early, `do @tick(); do @show(@node()); 0`, early)
	p.want(proved, `let c = @number(n); do @set(c, 1); do @tick(); @get(c)`,
		`do @set(@number(n), 1); do @tick(); @get(@number(n))`)
}

// A real store may narrow a number, and real objects of no size may share an address.
func TestTheResidualDoesNotLookAtWhatItIsBuilding(t *testing.T) {
	const a = `let a = @node(); do @set(@number(a), x); `
	heapOf(t, `(x: I64) -> (Node, I64)`).gives(a+`(a, @get(@number(a)))`, a+`(a, x)`, a+`(a, @get(@number(a)))`)
	const two = `let a = @node(); let b = @node(); `
	heapOf(t, `() -> (Node, Node, Bool)`).
		gives(two+`(a, b, @same(a, b))`, two+`(a, b, false)`, two+`(a, b, @same(a, b))`)
}

func TestAPlaceIsTheSameOnlyAsItself(t *testing.T) {
	p := heapOf(t, `(n: Node, i: I64) -> Bool`)
	const a = `let a = @node(); `
	p.gives(a+`@same(a, a)`, `true`, `false`)
	p.gives(a+`@sameCell(@number(a), @number(a))`, `true`, `false`)
	p.gives(a+`@sameCell(@number(a), @spare(a))`, `false`, `true`)
	for _, other := range []string{`@node()`, `n`, `@nil()`, `@pure(n)`, `@alias(n)`, `@numbered(i)`} {
		p.gives(a+`@same(a, `+other+`)`, `false`, `true`)
		p.gives(a+`@same(`+other+`, a)`, `false`, `true`)
	}
	p.gives(a+`let b = @node(); do @show(b); @same(a, b)`, `do @show(@node()); false`, `false`)
}

func TestWhatMayLeadToAPlaceIsComparedByTheHost(t *testing.T) {
	p := heapOf(t, `(m: Node, n: Node, i: I64) -> Bool`)
	p.needs(`@same(m, n)`, `true`, `false`)
	p.needs(`let a = @node(); @same(a, @alias(a))`, `true`, `false`)
	p.needs(`let a = @node(); @same(@pair(n, @alias(a)), a)`, `true`, `false`)
	p.needs(`let r = @row(2); @sameCell(@at(r, 0), @at(r, i))`, `true`, `false`)
}

func TestRequireIsAnEventUnlessItIsKnownToHold(t *testing.T) {
	p := heapOf(t, `(x: I64, xs: [I64]) -> I64`)
	p.gives(`do @require(true); x`, `x`, `0`)
	p.needs(`do @require(x < 0); x`, `x`, `do @require(x < 1); x`, `do @require(x < 0); 0`)
	p.needs(`do @require(false); x`, `x`, `raise(Panic)`)
	p.want(proved, `do @require(false); x`, `do @require(false); 0`)
	p.want(proved, `do @require(1 < len(xs)); xs[1]`, `do @require(1 < len(xs)); peek(xs, 1)`)
	p.want(uncheckedRead, `do @require(1 < len(xs)); xs[2]`, `do @require(1 < len(xs)); peek(xs, 2)`)
}

func TestAnArrayMayChangeAtAStoreAnEffectOrACall(t *testing.T) {
	const other = `fn other() -> () { @tick() }`
	p := heapOf(t, `(xs: [Byte], n: Node, s: Text) -> I64`, other)
	twice := func(read, between string) (again, once string) {
		start := `let first = ` + read + `; ` + between + `; `
		return start + read, start + `first`
	}
	const store = `do @set(@number(n), 1)`
	for _, read := range []string{`xs[0]`, `@sum(xs)`, `len(text_of(xs))`, `drop(xs, 1)[0]`, `clip(xs)[0]`} {
		for _, between := range []string{store, `do @tick()`, `let done = other()`} {
			again, once := twice(read, between)
			p.needs(again, once)
		}
	}
	for _, c := range [][2]string{
		{`xs[0]`, `do @step()`}, {`xs[0]`, `let m = @get(@number(n))`},
		{`s[0]`, store}, {`len(xs)`, store}, {`cap(xs)`, store}, {`len(clip(xs))`, store},
	} {
		again, once := twice(c[0], c[1])
		ask(t, p.with(again)).want(proved, p.with(once))
	}
}

func TestWhatIsNoArrayNeverChanges(t *testing.T) {
	heapOf(t, `(x: I64) -> I64`).want(proved, `let n = @sum(x); do @tick(); @sum(x)`, `let n = @sum(x); do @tick(); n`)
	// Before profile X3, nothing writes an array.
	mainOf(t, `(xs: [I64]) -> I64`, `fn other() -> () { () }`).
		want(proved, `let n = xs[0]; let done = other(); xs[0]`, `let n = xs[0]; let done = other(); n`)
}

func TestAStoreInOneArmChangesNoArrayInTheOther(t *testing.T) {
	const start = `let first = xs[0]; if c { do @tick(); 0 } else `
	heapOf(t, `(xs: [I64], c: Bool) -> I64`).want(proved, start+`{ xs[0] }`, start+`{ first }`)
}

func TestQuestionsAreAnsweredByWhatIsCertain(t *testing.T) {
	p := heapOf(t, `(n: Node, b: Box, x: I64) -> I64`)
	p.gives(`@kind(@nil())`, `-1`, `-2`)
	p.gives(`@kind(@crate(n))`, `12`, `11`)
	for _, other := range []string{`b`, `@node()`, `@number(n)`, `@pure(n)`} {
		p.gives(`@kind(`+other+`)`, `-2`, `3`)
	}
	p.gives(`@unbox(@boxAt(x, n)).0`, `x`, `-1`)
	for _, other := range []string{`b`, `@crate(n)`} {
		ask(t, p.with(`@unbox(`+other+`).0`)).want(notEquivalent.saying("not of such a wrap"), p.with(`-1`))
	}

	truth := heapOf(t, `(n: Node, x: I64) -> Bool`)
	truth.gives(`@holds(@node(), 1)`, `true`, `false`)
	truth.gives(`@holds(@node(), x)`, `false`, `true`)
	truth.gives(`@holds(n, 1)`, `false`, `true`)
	truth.gives(`@known(1)`, `true`, `false`)
	truth.gives(`@known(x)`, `false`, `true`)
}

func TestTheWitnessSaysWhichCallsAreKept(t *testing.T) {
	p := heapOf(t, `(n: Node, x: I64) -> Bool`)
	for args, want := range map[string]string{
		`5, false, 1, x`: `true`, `5, true, @nil(), x +% 1`: `true`, `5, false, @node(), n`: `true`,
		`6, false, 1, x`: `false`, `5, false, x, x`: `false`, `5, false, 1, @box(n)`: `false`,
	} {
		q := ask(t, p.with(`@keep(`+args+`)`))
		q.kept = []canon.KeptCall{{Call: 5, Opaque: 0b10}}
		q.want(proved, p.with(want))
	}
}

func TestAResidualAsksNothingAndBuildsOnlyWhatCanBeBuilt(t *testing.T) {
	p := heapOf(t, `(n: Node, x: I64) -> Box`)
	for _, body := range []string{
		`let k = @known(x); @box(n)`, `@boxAt(0, n)`, `@boxAt(x, n)`, `if false { @boxAt(0, n) } else { @box(n) }`,
	} {
		ask(t, p.with(body)).want(falseDeclaration.saying("only a source"), p.with(body))
	}
	p.gives(`let site = 0 -% 1; @boxAt(site, n)`, `@box(n)`, `@boxAt(-2, n)`)
}

func TestTheResidualCallsGlueOnlyAsTheSourceDoes(t *testing.T) {
	never := func(code string) string { return `if false { ` + code + `; 0 } else { 0 }` }
	p := heapOf(t, `(n: Node) -> I64`)
	p.want(falseDeclaration, never(`let r = @rowOf(n)`), never(`let r: Row = field(6, n, 3)`))
	p.want(falseDeclaration, never(`let r = @rowOf(n)`), never(`let r: Row = element(6, n, 2)`))
}

func TestOnlyAResidualOfTheHeapMayBailAnywhere(t *testing.T) {
	p := heapOf(t, `(n: Node, x: I64) -> I64`, `fn later(n: Node) -> I64 { let m = @pure(n); 0 }`)
	const source = `do @tick(); if x < 0 { later(n) } else { 1 }`
	p.want(proved, source, `raise(Bail, 7)`)
	p.want(proved, source, `do @tick(); if x < 0 { raise(Bail, 0) } else { 1 }`)
	p.want(falseDeclaration, source, `raise(Bail, -1)`)
	p.want(falseDeclaration, source, `if true { raise(Bail, 7) } else { let m: I64 = foreign(99); m }`)
	p.needs(source, `raise(Panic)`, `do @show(n); raise(Bail, 7)`, `let a = @node(); raise(Bail, 7)`,
		`let m = @pure(n); raise(Bail, 7)`)
	// The source is run on until it has done the residual's errands, and no further.
	p.want(proved, `let z = @nil(); later(n)`, `let m = @pure(n); raise(Bail, 7)`)
	ask(t, heapTypes+`fn main() -> Node { let a = @nil(); main() }`).
		want(proved, heapTypes+`fn main() -> Node { raise(Bail, 7) }`)

	mainOf(t, `(x: I64) -> I64`).needs(`if x < 0 { raise(Bail, 7) } else { 1 }`, `raise(Bail, 7)`)
}

func TestReferencesNestOnlySoDeep(t *testing.T) {
	const nest = `fn nest(n: Node, i: I64) -> I64 { if i < 1 { 0 } else { nest(@pair(@nil(), n), i -% 1) } }`
	p := heapOf(t, `(n: Node) -> I64`)
	for count, v := range map[string]verdict{"10000": proved, "10001": unknown.saying("nested more than")} {
		q := ask(t, nest+p.with(`nest(n, `+count+`)`))
		q.steps = 1_000_000
		q.want(v, p.with(`0`))
	}
}

// The wraps form a tree of 2^40 leaves.
func TestSharedWrapsCannotMakeTheProofRunOn(t *testing.T) {
	var doubled string
	for range 40 {
		doubled += `let n = @pair(n, n); `
	}
	p := heapOf(t, `(n: Node) -> (Node, Bool)`)
	ask(t, p.with(doubled+`(n, true)`)).want(unknown, p.with(doubled+`(n, true)`))
	ask(t, p.with(doubled+`(@nil(), @same(@node(), n))`)).want(unknown, p.with(`(@nil(), false)`))
}
