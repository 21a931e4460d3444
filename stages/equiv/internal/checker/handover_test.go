package checker_test

import (
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// In these the residual's rest does the work of the source's f, with objects that the call hands over.

// allGlue is a function that nothing calls, so that a claim can name any of this glue.
const allGlue = `fn all(n: Node) -> Box {
	let a = @node(); let b = @twin(); let r = @row(1);
	do @set(@number(a), 1); do @setFloat(@spare(a), 1.0); do @link(@next(a), b);
	let m = @get(@at(@rowOf(a), 0)); let c = @crate(n); @box(n) }`

func askOfHeap(t *testing.T, source string) *question {
	t.Helper()
	return ask(t, source+allGlue+heapTypes)
}

func handing(args []pattern, objects ...object) claim {
	return claim{of: "rest", source: "f", args: args, objects: objects}
}

var theObject = patterns(objectAt(0))

const (
	readsNumber = `fn f(a: Node) -> I64 { @get(@number(a)) } `
	passesX     = heapTypes + `fn main(x: I64) -> I64 { rest(x) } fn rest(x: I64) -> I64 `
)

func TestACallHandsOverAnObjectAsTheClaimDescribesIt(t *testing.T) {
	calling := func(making string) *question {
		return askOfHeap(t, readsNumber+`fn main(x: I64) -> I64 { `+making+`; f(a) }`)
	}
	withX := handing(theObject, node(numberIs(param(0))))
	q := calling(`let a = @node(); do @set(@number(a), x)`)
	q.want(proved, passesX+`{ x }`, withX)
	q.want(notEquivalent, passesX+`{ 0 }`, withX)
	q.want(notEquivalent, passesX+`{ 5 }`, handing(theObject, node(numberIs(number(5)))))
	q.want(notEquivalent, passesX+`{ 0 }`, handing(theObject, node()))

	zero := handing(theObject, node())
	calling(`let a = @node(); do @set(@number(a), 0)`).want(proved, passesX+`{ 0 }`, zero)
	calling(`let a = @node()`).want(proved, passesX+`{ 0 }`, handing(theObject, node(numberIs(number(0)))))
	calling(`let a = @twin()`).want(notEquivalent, passesX+`{ 0 }`, zero)
	calling(`let a = @node()`).want(notEquivalent, passesX+`{ 0 }`, handing(theObject, object{newNode, 2, nil}))
	calling(`let a = @nil()`).want(notEquivalent, passesX+`{ 0 }`, zero)

	q = askOfHeap(t, `fn f(a: Node) -> I64 { 0 }
		fn main(x: I64) -> I64 { let a = @node(); do @setFloat(@number(a), 1.0); f(a) }`)
	q.want(notEquivalent, passesX+`{ 0 }`, handing(theObject, node(numberIs(anything))))
}

func TestAPartOfAnObjectIsNotHandedOverAsAWhole(t *testing.T) {
	const source = heapTypes + `fn f(r: Row) -> I64 { 0 }
		fn main(x: I64) -> I64 { let r = @row(2); f(@rowOf(@node())) }`
	ask(t, source).want(notEquivalent, passesX+`{ 0 }`, handing(theObject, object{newRow, 2, nil}))
}

func TestWhatAHandedOverObjectLeadsToIsMatchedToo(t *testing.T) {
	q := askOfHeap(t, `fn f(a: Node) -> I64 { @get(@number(@follow(@next(a)))) }
		fn main(x: I64) -> I64 { let a = @node(); let b = @node();
			do @link(@next(a), b); do @set(@number(b), x); f(a) }`)
	first := node(nextIs(objectAt(1)))
	q.want(proved, passesX+`{ x }`, handing(theObject, first, node(numberIs(param(0)))))
	q.want(notEquivalent, passesX+`{ 7 }`, handing(theObject, first, node(numberIs(number(7)))))
	q.want(notEquivalent, passesX+`{ 0 }`, handing(theObject, node(nextIs(objectAt(0)))))
}

const writesOneAndReadsTheOther = `fn f(a: Node, b: Node) -> I64 { do @set(@number(a), 1); @get(@number(b)) } `

func TestTheObjectsOfAClaimAreDistinct(t *testing.T) {
	one := askOfHeap(t, writesOneAndReadsTheOther+`fn main(x: I64) -> I64 { let a = @node(); f(a, a) }`)
	two := askOfHeap(t, writesOneAndReadsTheOther+`fn main(x: I64) -> I64 { f(@node(), @node()) }`)
	asOne := handing(patterns(objectAt(0), objectAt(0)), node())
	asTwo := handing(patterns(objectAt(0), objectAt(1)), node(), node())
	one.want(proved, passesX+`{ 1 }`, asOne)
	one.want(notEquivalent, passesX+`{ 0 }`, asTwo)
	two.want(proved, passesX+`{ 0 }`, asTwo)
	two.want(notEquivalent, passesX+`{ 1 }`, asOne)
}

func TestAnObjectIsNotBothHandedOverAndPublished(t *testing.T) {
	q := askOfHeap(t, writesOneAndReadsTheOther+`fn main() -> I64 { let a = @node(); f(a, a) }`)
	const main = heapTypes + `fn main() -> I64 { rest(@node()) } fn rest(n: Node) -> I64 `
	q.want(notEquivalent, main+`{ @get(@number(n)) }`, handing(patterns(objectAt(0), param(0)), node()))
	q.want(notEquivalent, main+`{ do @set(@number(n), 1); 0 }`, handing(patterns(param(0), objectAt(0)), node()))
	q.want(proved, main+`{ do @set(@number(n), 1); @get(@number(n)) }`, handing(patterns(param(0), param(0))))
}

func TestTheCallerCannotUseWhatItHasHandedOver(t *testing.T) {
	then := func(use string) *question {
		return askOfHeap(t, `fn f(a: Node) -> I64 { do @set(@number(a), 1); 0 }
			fn main(x: I64) -> I64 { let a = @node(); let n = f(a); `+use+` }`)
	}
	const start = "profile X2\n" + heapTypes + `fn rest() -> I64 { 0 } fn main(x: I64) -> I64 { let n = rest(); `
	handed := handing(theObject, node())
	then(`n`).want(proved, start+`n }`, handed)
	then(`@get(@number(a))`).want(notEquivalent, start+`0 }`, handed)
	then(`do @show(a); n`).want(notEquivalent, start+`do @show(@node()); n }`, handed)

	// The callee may have returned it.
	q := askOfHeap(t, `fn f(a: Node) -> Node { a } fn main() -> Bool { let a = @node(); @same(f(a), a) }`)
	q.want(notEquivalent, heapTypes+`fn rest() -> Node { @node() } fn main() -> Bool { let b = rest(); false }`, handed)
}

func TestACallerThatTheClaimTakesInSharesItsObjects(t *testing.T) {
	q := askOfHeap(t, `fn f(a: Node) -> I64 { do @set(@number(a), 1); 0 }
		fn main(x: I64) -> I64 { let a: Node = new(0, 1); let n = f(a); @get(@number(a)) }`)
	shared := handing(theObject, node())
	shared.callers = []caller{{"main", 0, patterns(anything, objectAt(0))}}
	q.want(proved, passesX+`{ 1 }`, shared)
	apart := handing(theObject, node(), node())
	apart.callers = []caller{{"main", 0, patterns(anything, objectAt(1))}}
	q.want(notEquivalent, passesX+`{ 0 }`, apart)
}

func TestAnObjectThatACallDoesNotReachStaysVirtual(t *testing.T) {
	q := askOfHeap(t, `fn f(a: Node) -> I64 { 0 }
		fn main(x: I64) -> I64 { let a = @node(); do @set(@number(a), x); let n = f(a); @get(@number(a)) }`)
	q.want(proved, "profile X2\n"+`fn rest() -> I64 { 0 } fn main(x: I64) -> I64 { let n = rest(); x }`,
		handing(patterns(anything)))
}

func TestAWildcardMayBeAnObjectOfTheClaim(t *testing.T) {
	const residual = heapTypes + `fn main() -> Bool { rest() } fn rest() -> Bool { false }`
	for _, other := range []string{`b.0`, `@alias(b.0)`, `@pure(b.0)`, `@pure(@pure(b.0))`} {
		q := askOfHeap(t, `fn f(a: Node, b: (Node, ())) -> Bool { @same(a, `+other+`) }
			fn main() -> Bool { let a = @node(); f(a, (a, ())) }`)
		q.want(notEquivalent, residual, handing(patterns(objectAt(0), anything), node()))
	}
}

func TestAPatternOfAReferenceSaysHowItIsMade(t *testing.T) {
	passing := func(box string) *question {
		return askOfHeap(t, `fn f(b: Box) -> I64 { @kind(b) } fn main(x: I64, n: Node, b: Box) -> I64 { f(`+box+`) }`)
	}
	const main = heapTypes + `fn main(x: I64, n: Node, b: Box) -> I64 { rest(n) } fn rest(n: Node) -> I64 `
	boxed := handing(patterns(made(boxOfNode, number(-1), param(0))))
	passing(`@box(n)`).want(proved, main+`{ 11 }`, boxed)
	for _, other := range []string{`@crate(n)`, `@box(@nil())`, `@boxAt(3, n)`, `b`} {
		passing(other).want(notEquivalent, main+`{ 11 }`, boxed)
	}
	passing(`{ let z: Box = zero(0); z }`).want(proved, main+`{ -1 }`, handing(patterns(nilPattern)))
	passing(`b`).want(notEquivalent, main+`{ -1 }`, handing(patterns(nilPattern)))

	q := askOfHeap(t, `fn f(c: Cell) -> I64 { @get(c) }
		fn main(x: I64) -> I64 { let r = @rowOf(@node()); do @set(@at(r, 1), x); f(@at(r, 1)) }`)
	second := cell{[]canon.PathStep{{Glue: rowField}, {Glue: rowElement, Index: 1}}, setNumber, param(0)}
	row := made(rowField, objectAt(0), number(2))
	q.want(proved, passesX+`{ x }`, handing(patterns(made(rowElement, row, number(1))), node(second)))
	q.want(notEquivalent, passesX+`{ 0 }`, handing(patterns(made(rowElement, row, number(0))), node(second)))
}

// A symbol is numbered too, and must not be taken for the wrap that has its number.
func TestASymbolIsNoWrap(t *testing.T) {
	const wraps = `type Box = Foreign<1> fn all() -> Box { let b: Box = wrap(1, -1); b } `
	q := ask(t, wraps+`fn f(b: Box) -> I64 { @kind(b) } fn main(b: Box) -> I64 { f(b) }`)
	q.want(notEquivalent, `fn main(b: Foreign<1>) -> I64 { rest() } fn rest() -> I64 { 1 }`,
		handing(patterns(made(1, anything))))
}

func TestAnObjectMustBeOneThatTheSourceCouldHave(t *testing.T) {
	q := askOfHeap(t, `fn f(x: I64) -> I64 { x } fn main(x: I64) -> I64 { f(x) }`)
	with := func(v verdict, o object) {
		t.Helper()
		q.want(v, passesX+`{ x }`, handing(patterns(param(0)), o))
	}
	at := func(steps ...canon.PathStep) object { return node(cell{steps, setNumber, number(1)}) }
	row, element := canon.PathStep{Glue: rowField}, func(i uint32) canon.PathStep {
		return canon.PathStep{Glue: rowElement, Index: i}
	}
	with(proved, at(row, element(1)))
	with(proved, object{newRow, core.MaxBufferLength, nil})
	for _, o := range []object{
		{numberField, 1, nil},
		{99, 1, nil},
		{newRow, core.MaxBufferLength + 1, nil},
		at(row, element(2)),
		at(row, element(2), row),
		at(element(0)),
		at(row),
		at(canon.PathStep{Glue: numberField, Index: 1}),
		at(canon.PathStep{Glue: 99}),
		node(cell{[]canon.PathStep{{Glue: numberField}}, getNumber, number(1)}),
		node(numberIs(number(1)), numberIs(number(2))),
		node(numberIs(nilPattern)),
	} {
		with(invalid.saying("not one that the source could have"), o)
	}

	full := object{newRow, 2000, nil}
	for i := range uint32(core.MaxCells + 1) {
		full.cells = append(full.cells, cell{[]canon.PathStep{element(i)}, setNumber, number(1)})
	}
	with(invalid, full)
}

func TestAPatternOfAReferenceHasItsType(t *testing.T) {
	q := askOfHeap(t, `fn f(b: Box, r: Row, n: Node, x: I64) -> I64 { 0 } fn main(x: I64) -> I64 { 0 }`)
	with := func(v verdict, position int, p pattern, objects ...object) {
		t.Helper()
		args := slices.Repeat(patterns(anything), 4)
		args[position] = p
		q.want(v, heapTypes+`fn main(x: I64) -> I64 { 0 } fn rest(x: I64) -> I64 { 0 }`, handing(args, objects...))
	}
	misfit := invalid.saying("does not fit")
	with(proved, 0, made(crateOfNode, number(3), nilPattern))
	with(proved, 1, made(rowField, nilPattern, number(2)))
	with(misfit, 1, made(crateOfNode, number(3), nilPattern))
	with(misfit, 0, made(crateOfNode, number(3), number(3)))
	with(misfit, 1, made(rowField, nilPattern, number(3)))
	with(misfit, 1, made(newRow, number(3)))
	with(misfit, 3, nilPattern)
	with(misfit, 2, objectAt(1), node())
	with(misfit, 1, objectAt(0), node())
	with(misfit, 0, objectAt(0), object{boxOfNode, 1, nil})
}

func TestAClaimNestsOnlySoDeep(t *testing.T) {
	const tooDeep = 10_001
	q := ask(t, heapTypes+`fn all(n: Node) -> Node { let a = @node(); let inner: Node = field(40, n, 0);
			let done: () = store(41, inner, 1); @alias(n) }
		fn f(n: Node) -> I64 { 0 } fn main() -> I64 { 0 }`)
	q.steps = 1_000_000
	const residual = `fn main() -> I64 { 0 } fn rest() -> I64 { 0 }`
	for depth, v := range map[int]verdict{tooDeep - 1: proved, tooDeep: invalid} {
		nested := nilPattern
		for range depth {
			nested = made(26, number(-1), nested)
		}
		q.want(v, residual, handing(patterns(nested)))
		path := slices.Repeat([]canon.PathStep{{Glue: 40}}, depth)
		q.want(v, residual, handing(theObject, node(cell{path, 41, number(1)})))
	}
}

func TestTheEntryIsHandedNoObject(t *testing.T) {
	const other = `fn other() -> I64 { 0 }`
	askOfHeap(t, `fn main(a: Node) -> I64 { @get(@number(a)) }`+other).want(invalid.saying("what was declared"),
		heapTypes+`fn main(a: Node) -> I64 { 0 }`+other, claim{of: "main", args: theObject, objects: []object{node()}})
}
