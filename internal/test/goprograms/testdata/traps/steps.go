package subject

// The compiler evaluates some operands where they stand, and not after the statement's calls.

type narrowKey struct{ a, b int32 }

type viaPointer struct{ *stack }

func first(v any, _ int) any { return v }

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

func tryOperandWaitsForCondition(x, y int) int { return x + flag(y > 0 && raise(&x) > 20) }

func tryBoxedComparisonIsCopied(x int) (any, any) {
	return first(x > 5, raise(&x)), first(x+1, raise(&x))
}

func tryBoxedLiteralIsCopied(x int) (any, any, int) { return point{x, 1}, &point{x, 2}, raise(&x) }

func tryLiteralsWait(x int) (point, *point, []int, int) {
	return point{x, 1}, &point{x, 2}, []int{x}, raise(&x)
}

func tryEntriesOfMapAreSteps(x int) map[int]int { return map[int]int{1: x, 2: raise(&x), 3: x} }

func tryWideKeyIsCopied(x int) map[point]int {
	m := map[point]int{}
	m[point{x, 0}] = raise(&x)
	return m
}

func tryNarrowKeyIsCopied(x int32) map[narrowKey]int {
	m, key := map[narrowKey]int{}, narrowKey{a: x}
	m[key] = func() int { key.a++; return 1 }()
	return m
}

func tryKeyOfAppendIsCopied(x int) map[int][]int {
	m := map[int][]int{}
	m[x] = append(m[x], raise(&x))
	m[x] = []int{raise(&x)}
	return m
}

func tryBoundIsCopied(x int) (string, string) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	x &= 1
	return letters[x+1 : raise(&x)], letters[x:raise(&x)]
}

func tryAssertionIsAStep(x int) int {
	var number, pointer any = x, &point{x, 1}
	change := func() int { number, pointer = 1, &point{}; return 0 }
	return both(number.(int), pointer.(*point).x) + change()
}

func tryEmbeddedReceiverWaits(x int) int {
	v := &viaPointer{&stack{top: x}}
	return v.plus(func() int { v.stack = &stack{top: 7}; return 1 }())
}

func tryRangeValueDoesNotWait(x int) (sum int) {
	stacks := []stack{{top: x}, {top: 2}}
	for i, s := range stacks {
		sum += s.plus(stacks[i].next())
	}
	return sum
}

func tryLaterStatementDoesNotCount(x int) int {
	before := x
	return both(before, raise(&x))
}

func tryPanicsOfUpdate(s *stack, weights []int, i int) { s.top += weights[i] }

func tryPanicsOfAssignment(s *stack, weights []int, i int) { s.top = weights[i] }
