package subject

// Go fixes the order of calls, but not that of the operands around them. Whichever the compiler
// takes, the generated function must too, or else fall back.

type stack struct {
	items []int
	top   int
}

func (s *stack) pop() int {
	last := s.items[len(s.items)-1]
	s.items = s.items[:len(s.items)-1]
	return last
}

func (s *stack) next() int     { s.top++; return s.top }
func (s stack) plus(n int) int { return s.top*100 + n }
func raise(p *int) int         { *p += 10; return *p }
func spoil(b []byte) byte      { b[0]++; return 1 }
func mark(out []int) int       { out[0] = 77; return 1 }
func both(a, b int) int        { return a*1000 + b }
func newStack(x int) *stack    { return &stack{items: append(make([]int, 0, 8), x, 2, 3)} }

func tryAppendOfPops(x int) []int {
	s := newStack(x)
	if x > 3 {
		s.items = append(s.items, s.pop()+s.pop())
	}
	return s.items
}

func tryLengthBeforePop(x int) int {
	s := newStack(x)
	if x > 3 {
		return len(s.items)*100 + s.pop()
	}
	return 0
}

func tryUpdateByPop(x int) []int {
	s := newStack(x)
	if x > 3 {
		s.items[len(s.items)-2] += s.pop()
	}
	return s.items
}

func tryUpdateOfMovingElement(x int) [4]int {
	s, array := stack{}, [4]int{1, 2, 3, 4}
	if x > 3 {
		array[s.top] += s.next()
	}
	return array
}

func tryUpdateOfWrittenElement(x int) (array [2]int) {
	array[x&1] -= raise(&array[0])
	return array
}

func tryReceiverBeforeArgument(x int) int {
	s := stack{top: x}
	if x > 3 {
		return s.plus(s.next())
	}
	return 0
}

func tryArgumentBeforeCall(x int) int {
	if x > 3 {
		return both(x, raise(&x))
	}
	return both(raise(&x), x)
}

func tryResultBeforeCall(x int) (int, int) {
	if x > 3 {
		return x, raise(&x)
	}
	return 0, 0
}

func tryDeclarationBeforeCall(x int) int {
	if x > 3 {
		var a, b = x, raise(&x)
		return both(a, b)
	}
	return 0
}

func tryFunctionBeforeArgument(x int) int {
	f := func(n int) int { return n }
	change := func() int {
		f = func(n int) int { return -n }
		return x
	}
	if x > 3 {
		return f(change())
	}
	return 0
}

func tryTargetBeforeCall(x int) (int, int) {
	a, b := 1, 2
	p := &a
	move := func() int { p = &b; return x }
	if x > 3 {
		*p = move()
	}
	return a, b
}

func tryTagBeforeCase(x int) int {
	switch x {
	case raise(&x):
		return 1
	case x - 10:
		return 2
	}
	return 3
}

func tryElementBeforeCopy(x int) int {
	s := []int{1, 2}
	if x > 3 {
		return s[0] + copy(s, []int{x})
	}
	return 0
}

func tryElementBeforeAppend(x int) int {
	s := []int{1, 2}
	if x > 3 {
		return s[1] + len(append(s[:1], x))
	}
	return 0
}

func tryConvertedBytesBeforeCall(s string) byte {
	b := []byte(s)
	if len(b) > 1 {
		return b[0] + spoil(b)
	}
	return 0
}

func tryStringBeforeCall(x byte) string {
	b := []byte{x, 'b'}
	if x > 3 {
		return string(b) + string(rune(spoil(b)))
	}
	return ""
}

func tryBoxBeforeCall(x int) (any, int) {
	if x > 3 {
		return x, raise(&x)
	}
	return nil, 0
}

func tryStructBeforeCall(x int) (int, int) {
	s := stack{top: x}
	if x > 3 {
		copied, n := s, s.next()
		return copied.top, n
	}
	return 0, 0
}

func tryComparisonBeforeCall(x int) bool {
	if x > 3 {
		return (x > 9 && x < 12) == (raise(&x) > 0)
	}
	return x == raise(&x)-10 || x > 5
}

func trySliceBeforeBound(x int) []int {
	s := newStack(x)
	if x > 3 {
		return s.items[s.pop()-3:]
	}
	return nil
}

func tryDivisionBeforeWrite(out []int, x int) int {
	if x > 3 {
		return 10/(x&1) + mark(out)
	}
	return 0
}

func tryShiftBeforeWrite(out []int, x int) int {
	if x < 3 {
		return 1<<x + mark(out)
	}
	return 0
}

func tryAssertionBeforeWrite(out []int, v any) int {
	if v != "" {
		return v.(int) + mark(out)
	}
	return 0
}

func tryIndexBeforeWrite(out []int, i int) { out[i] = mark(out) }

func tryStringIndexBeforeWrite(out []int, s string) int {
	if len(s) < 3 {
		return int(s[1]) + mark(out)
	}
	return 0
}

func tryFieldBeforeWrite(out []int, x int) {
	var s *stack
	if x > 3 {
		s = &stack{}
	}
	s.top = mark(out)
}

func tryLiteralBeforeWrite(out []int, x int) {
	var s *stack
	if x > 3 {
		s = &stack{}
	}
	*s = stack{top: mark(out)}
}

type marker interface{ mark(int) int }

func (s stack) mark(n int) int { return n }

// The compiler may check m before it calls mark, so the call is kept.
//
// Kept.
func tryNilInterfaceBeforeWrite(out []int, x int) int { return nilInterfaceBeforeWrite(out, x) }

func nilInterfaceBeforeWrite(out []int, x int) int {
	var m marker
	if x > 3 {
		m = stack{}
	}
	return m.mark(mark(out))
}

func tryNilFunctionBeforeWrite(out []int, x int) int {
	var f func(int, int) int
	if x > 3 {
		f = both
	}
	return f(1, mark(out))
}

func tryPanicInSecondTarget(out []int, i int) { out[0], out[i] = 5, 6 }

func tryPanicInSecondPointer(out []int, x int) {
	var s *stack
	if x > 3 {
		s = &stack{}
	}
	out[0], s.top = 6, 7
}

func tryPanicInNestedTarget(out []int, rows [][]int, i int) { out[0], rows[i][0] = 5, 6 }

func tryPanicInArrayTarget(out []int, grid *[2][2]int, i int) { out[0], grid[i][0] = 5, 6 }

func tryPanicInTargetAfterBranch(out []int, points []point, i int) (flag bool) {
	out[0], points[i].x, flag = 5, 6, i > 0 && i < 9
	return flag
}

func trySwapOfFields(points []point, i int) { points[0].x, points[i].y = points[i].y, points[0].x }

func tryDivisionInSecondValue(out []int, x int) { out[0], out[1] = 5, 10/(x&3) }

func tryShiftInSecondValue(out []int, x int) { out[0], out[1] = 5, 1<<x }

func tryDivisionInFirstValue(out []int, x int) { out[0], out[1] = 10/(x&3), x%7 }

func tryPanicInLiteral(p *point, s []int, i int) { *p = point{1, s[i]} }

func tryPanicInAppend(out, s []int, i int) []int { return append(out, 1, s[i]) }

func tryPanicInConversionOfResult(out []int, s []int) [5]int {
	out[0]++
	return [5]int(s)
}

func tryLiteralReadsItsTarget(x int) (point, [3]int) {
	p, array := point{x, 2}, [3]int{x, 2, 3}
	q := &p
	*q = point{y: q.x}
	array = [3]int{1: array[0], 0: array[2]}
	return p, array
}

func tryAssignmentThroughChangedPointer(x int) (point, point) {
	a, b := point{}, point{}
	p := &a
	p, p.x = &b, x
	return a, b
}

func tryRangeAssignsElements(x int) (int, [4]int) {
	i, array := 2, [4]int{}
	for i, array[i] = range []int{x, 5, 7} {
	}
	return i, array
}

func trySwappedResults(x int) (a, b int) {
	a, b = x, 2
	keep := func() int { return a + b }
	if keep() > 5 {
		return b, a
	}
	return
}
