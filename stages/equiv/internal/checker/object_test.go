package checker_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/core"
)

// gives checks that a source is proved against the right residual, and not against a wrong one.
func (p template) gives(source, right, wrong string) {
	p.t.Helper()
	q := ask(p.t, p.with(source))
	q.want(proved, p.with(right))
	q.want(notEquivalent, p.with(wrong))
}

// needs checks that a source is proved against itself, and not against any of some residuals.
func (p template) needs(source string, wrong ...string) {
	p.t.Helper()
	for _, residual := range wrong {
		p.want(notEquivalent, source, residual)
	}
}

func TestAVirtualObjectHoldsWhatWasLastStored(t *testing.T) {
	p := heapOf(t, `(x: I64, y: I64) -> I64`)
	const a = `let a = @node(); do @set(@number(a), x); `
	p.gives(a+`@get(@number(a))`, `x`, `0`)
	p.gives(a+`do @set(@number(a), y); @get(@number(a))`, `y`, `x`)
	p.gives(a+`@get(@spare(a))`, `0`, `x`)
	p.gives(a+`@get(@number(@node()))`, `0`, `x`)
	p.gives(a+`let b = @node(); do @link(@next(b), a); do @set(@number(@follow(@next(b))), y); @get(@number(a))`,
		`y`, `x`)
	const row = `let r = @rowOf(@node()); do @set(@at(r, 1), x); `
	p.gives(row+`@get(@at(r, 1))`, `x`, `0`)
	p.gives(row+`@get(@at(r, 0))`, `0`, `x`)
}

func TestACellStartsAsZero(t *testing.T) {
	heapOf(t, `() -> F64`).gives(`@getFloat(@number(@node()))`, `0.0`, `-0.0`)
	heapOf(t, `() -> Bool`).gives(`@getBool(@number(@node()))`, `false`, `true`)
	heapOf(t, `() -> Text`).gives(`@getText(@number(@node()))`, `""`, `"a"`)
	heapOf(t, `(n: Node) -> Node`).gives(`@follow(@next(@node()))`, `@nil()`, `n`)
}

func TestWhatIsNoPlaceIsLeftToTheHost(t *testing.T) {
	p := heapOf(t, `(n: Node, i: I64) -> I64`)
	p.needs(`@get(@number(n))`, `0`)
	p.needs(`do @set(@number(n), 1); 0`, `0`)
	for _, index := range []string{"i", "-1", "2"} {
		p.needs(`@get(@at(@row(2), `+index+`))`, `0`)
		p.needs(`@get(@at(@rowOf(@node()), `+index+`))`, `0`)
	}
	for _, count := range []string{"i", "-1", fmt.Sprint(core.MaxBufferLength + 1)} {
		p.needs(`let r = @row(`+count+`); 0`, `0`)
	}
	p.gives(fmt.Sprintf(`let r = @row(%d); 0`, core.MaxBufferLength), `0`, `1`)
}

func TestACellHasOneTypeWhileItIsVirtual(t *testing.T) {
	const asFloat = `let a = @node(); do @setFloat(@number(a), 0.0); `
	p := heapOf(t, `() -> I64`)
	p.needs(asFloat+`let n = @get(@number(a)); 0`, `0`)
	p.needs(asFloat+`do @set(@number(a), 1); 0`, `0`)

	// To publish, the cells must be of one type, even if each has its zero.
	heapOf(t, `() -> Node`).needs(asFloat+`a`, `let a = @node(); do @set(@number(a), 0); a`)
}

func TestAnObjectWithTooManyCellsIsPublished(t *testing.T) {
	fill := func(count int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "let c: Cell = element(7, r, %d); let s: () = store(8, c, 1);\n", i)
		}
		return `let r = @row(2000);` + text.String() + `do @set(@at(r, 0), 2); @get(@at(r, 0))`
	}
	p := heapOf(t, `() -> I64`)
	ask(t, p.with(fill(core.MaxCells))).want(proved, p.with(`2`))
	ask(t, p.with(fill(core.MaxCells+1))).want(notEquivalent, p.with(`2`))
}

func TestWhatIsPublishedIsAlike(t *testing.T) {
	p := heapOf(t, `(x: I64, n: Node) -> Node`)
	const withX = `let a = @node(); do @set(@number(a), x); a`
	p.needs(withX,
		`@node()`, `n`, `@nil()`,
		`let a = @twin(); do @set(@number(a), x); a`,
		`let a = @node(); do @set(@number(a), 1); a`,
		`let a = @node(); do @set(@spare(a), x); a`,
		`let a = @node(); do @set(@number(a), x); do @set(@spare(a), x); a`)
	p.needs(`@node()`, withX)
	p.needs(`n`, `@node()`)
	p.needs(`let a = @node(); do @set(@at(@rowOf(a), 0), x); a`, `let a = @node(); do @set(@at(@rowOf(a), 1), x); a`)
	p.want(proved, `let a = @node(); do @set(@number(a), x); do @set(@number(a), 0); a`, `@node()`)
	heapOf(t, `() -> Row`).want(notEquivalent.saying("the source returns"), `@row(2)`, `@row(3)`)
}

func TestAllThatAnObjectLeadsToIsPublishedWithIt(t *testing.T) {
	chain := func(last string) string {
		return `let a = @node(); let b = @node(); let c = @node(); do @link(@next(a), b); do @link(@next(b), c); ` +
			last + `; a`
	}
	p := heapOf(t, `() -> Node`)
	p.needs(chain(`do @set(@number(c), 1)`), chain(`do @set(@number(c), 2)`))
	p.needs(chain(`do @link(@next(c), a)`), chain(`do @link(@next(c), b)`), chain(`do @link(@next(c), c)`))

	const shown = `let a = @node(); let b = @node(); do @link(@next(a), b); do @show(a); `
	heapOf(t, `() -> I64`).needs(shown+`@get(@number(b))`, shown+`0`)
	heapOf(t, `() -> I64`).gives(
		`let a = @node(); let b = @node(); do @link(@next(a), b); do @show(b); @get(@number(a))`,
		`do @show(@node()); 0`, `0`)
}

// One comparison of objects must leave nothing behind that would make the next one seem to be inside it.
func TestEachEventComparesItsObjects(t *testing.T) {
	second := func(n string) string { return `do @show(@node()); let a = @node(); do @set(@number(a), ` + n + `); a` }
	heapOf(t, `() -> Node`).needs(second("1"), second("2"))
}

func TestObjectsArePublishedOneToOne(t *testing.T) {
	const one, two = `let a = @node(); (a, a)`, `(@node(), @node())`
	p := heapOf(t, `() -> (Node, Node)`)
	p.needs(one, two)
	p.needs(two, one)
	const shown = `let a = @node(); do @show(a); let b = @node(); do @show(b); `
	p.needs(shown+`(a, b)`, shown+`(b, a)`, shown+`(a, @node())`)
}

func TestAPublishedObjectIsRealMemory(t *testing.T) {
	p := heapOf(t, `(x: I64) -> I64`)
	const shown = `let a = @node(); let c = @number(a); do @set(c, x); do @show(a); `
	p.needs(shown+`@get(c)`, `let a = @node(); do @set(@number(a), x); do @show(a); x`)
	p.needs(shown+`do @set(c, 1); 0`, `let a = @node(); do @set(@number(a), x); do @show(a); 0`)

	// A pure call can look at it too, and so can whoever gets a part of it or a wrap of it.
	heapOf(t, `() -> I64`).needs(`let a = @node(); let b = @pure(a); @get(@number(a))`, `let b = @pure(@node()); 0`)
	heapOf(t, `() -> I64`).needs(`let a = @node(); let b = @pure(@alias(a)); @get(@number(a))`, `0`)
	heapOf(t, `() -> Node`).gives(`let a = @node(); do @show(a); let b = @pure(a); let c = @pure(a); c`,
		`let a = @node(); do @show(a); @pure(a)`, `let a = @node(); do @show(a); a`)
}

func TestAnArmLeavesNothingBehindForTheNext(t *testing.T) {
	p := heapOf(t, `(c: Bool, d: Bool) -> I64`)
	const a = `let a = @node(); do @set(@number(a), 1); `
	p.gives(a+`if c { do @set(@number(a), 2); do @set(@number(a), 3); 0 } else { @get(@number(a)) }`,
		`if c { 0 } else { 1 }`, `if c { 0 } else { 3 }`)
	p.gives(a+`if c { do @set(@spare(a), 2); 0 } else { @get(@spare(a)) }`,
		`if c { 0 } else { 0 }`, `if c { 0 } else { 2 }`)
	p.gives(`let a = @node(); if c { do @show(a); 0 } else { @get(@number(a)) }`,
		`if c { do @show(@node()); 0 } else { 0 }`, `if c { 0 } else { 0 }`)
	p.gives(a+`if c { do @set(@number(a), 2); if d { do @set(@number(a), 3); 0 } else { @get(@number(a)) } }
		else { @get(@number(a)) }`,
		`if c { if d { 0 } else { 2 } } else { 1 }`, `if c { if d { 0 } else { 3 } } else { 1 }`)

	const linked = `let a = @node(); if c { do @set(@number(a), 2); 0 } else { do @show(a); 0 }`
	p.gives(linked, `if c { 0 } else { do @show(@node()); 0 }`, `if c { 0 } else { 0 }`)
}

func TestACellCountsOnceHoweverOftenItIsSet(t *testing.T) {
	const again = `fn again(a: Node, i: I64) -> I64 {
		if i < 1 { do @set(@spare(a), 7); @get(@spare(a)) } else { do @set(@number(a), i); again(a, i -% 1) } }`
	p := heapOf(t, `() -> I64`)
	ask(t, again+p.with(`again(@node(), 2000)`)).want(proved, p.with(`7`))
}

func TestALongListIsPublishedInLinearTime(t *testing.T) {
	const grow = `fn grow(next: Node, i: I64) -> Node {
		if i < 1 { next } else { let a = @node(); do @link(@next(a), next); grow(a, i -% 1) } }`
	source := heapOf(t, `() -> Node`, grow).with(`grow(@node(), 1000)`)
	built := strings.Repeat(`let b: Node = new(0, 1); let l: Link = field(5, b, 0); let s: () = store(10, l, a);
		let a = b;`, 1000)
	ask(t, source).want(proved, heapOf(t, `() -> Node`).with(`let a = @node(); `+built+` a`))
}
