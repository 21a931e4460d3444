package traps

type point struct{ x, y int }

func (p *point) move(by int) *point { p.x += by; return p }
func (p point) moved(by int) point  { p.x += by; return p }
func (p *point) isNil() bool        { return p == nil }

func swap(a, b *int) { *a, *b = *b, *a+1 }

func trapAliasedArguments(x, y int) (int, int) {
	swap(&x, &y)
	swap(&x, &x)
	return x, y
}

func trapChosenPointer(which uint8, v int) (int, point, [2]int) {
	a, p, array := 1, point{2, 3}, [2]int{4, 5}
	var target *int
	switch which % 5 {
	case 0:
		target = &a
	case 1:
		target = &p.y
	case 2, 3:
		target = &array[which&1]
	}
	*target += v
	return a, p, array
}

func trapStructCopies(n int) (point, point, point) {
	a := point{1, 2}
	b := a
	c := a.move(n).moved(1)
	b.y = n
	a = point{a.y, a.x}
	return a, b, c
}

func bump(array [3]int, i uint8) [3]int { array[i%3]++; return array }

func trapArrayCopies(i uint8) ([3]int, [3]int, bool, int) {
	a := [3]int{1, 2, 3}
	b := bump(a, i)
	p := &a
	c := *p
	p[1] = 3
	return b, c, a == b, bump(b, i)[i%4]
}

var (
	origin   = point{7, 8}
	toOrigin = &origin
	toY      = &origin.y
	points   = []point{{1, 2}, {3, 4}}
	second   = &points[1]
	noPoint  *point
)

func total(p *point) int { return p.x + p.y }

func trapStaticOrLocalOrDynamic(dynamic *point, n int) (int, int, int) {
	local := point{n, 1}
	return total(&local), total(toOrigin), total(dynamic)
}

func trapPointerEquality(p, q *point, i uint8) [9]bool {
	var local [2]point
	var other point
	return [...]bool{
		toOrigin == &origin, toY == &origin.x, toY == &toOrigin.y, second == &points[i%2], noPoint == p,
		&local[i%2] == &local[0], &other == &local[0], &other == p, p == q,
	}
}

func trapStaticAgainstDynamic(p *point) bool { return p != nil && p == toOrigin }

func trapNilPointers(which uint8) (bool, int) {
	var array *[3]int
	switch which % 6 {
	case 0:
		return true, noPoint.y
	case 1:
		_ = &noPoint.y
	case 2:
		_ = *noPoint
	case 3:
		return false, len(array[:])
	case 4:
		for i := range array {
			which += uint8(i)
		}
	}
	return noPoint.isNil(), len(array) + int(which)
}

func newPoint(x int) *point { return &point{x: x} }

func trapConstructorTwice(x int) (int, int, bool) {
	a, b := newPoint(1), newPoint(2)
	a.move(x)
	return a.x, b.x, a == b
}

type link struct {
	n    int
	next *link
}

func trapListInLoop(n uint16) (sum int) {
	var head *link
	for i := range int(n % 700) {
		head = &link{i, head}
	}
	for ; head != nil; head = head.next {
		sum = sum*3 + head.n
	}
	return sum
}

func trapFreshEachRound(s []int64) (sum int64) {
	for _, v := range s {
		var scratch [4]int64
		scratch[v&3] += v
		sum += scratch[0] + int64(newPoint(1).move(2).x)
	}
	return sum
}

func lookUp(scope *link, depth int) int {
	inner := link{scope.n * 2, scope}
	if depth == 0 {
		return inner.n + inner.next.n + inner.next.next.n
	}
	found := lookUp(&inner, depth-1)
	scope.n++
	return found + inner.n
}

func trapScopes(n int) int { return lookUp(&link{n, nil}, 3) }

func fibonacci(n uint8) int {
	var parts [2]int
	if n < 2 {
		return int(n)
	}
	for i := range parts {
		parts[i] = fibonacci(n - 1 - uint8(i))
	}
	return parts[0] + parts[1]
}

func trapRecursionOwnsItsLocals(n uint8) int { return fibonacci(n % 10) }

func trapPointerResult(n int) (*point, *point) {
	if n < 0 {
		return nil, toOrigin
	}
	return newPoint(n), nil
}

var ring = func() *link {
	last := &link{n: 3}
	last.next = &link{1, &link{2, last}}
	return last
}()

func trapStaticCycle(steps uint8) (int, bool) {
	at := ring
	for range steps % 9 {
		at = at.next
	}
	return at.n, at == ring
}

type request struct {
	Body   []byte
	Tags   []string
	Origin *point
	Sizes  [3]uint16
	Inner  struct{ Weight float64 }
}

func trapDynamicStruct(r *request, copied request, i uint8) (byte, string, int, uint16, float64) {
	copied.Inner.Weight++
	return r.Body[0], copied.Tags[i%2], r.Origin.y, r.Sizes[i%4], copied.Inner.Weight + r.Inner.Weight
}

func trapWriteThroughPointer(r *request, body []byte) byte {
	r.Body[0]++
	*r.Origin = point{1, 2}
	return body[0] + r.Body[0]
}

func trapReadBackUnderAnotherName(r *request, s string) (byte, byte) {
	fresh := []byte(s + "a")
	r.Body = fresh
	body := r.Body
	before := body[0]
	fresh[0]++
	return before, body[0]
}

var table = func() (t [2000]uint16) {
	for i := range t {
		t[i] = uint16(i * i)
	}
	return t
}()

func trapLargeArrays(i, j uint16) (uint16, uint16) {
	var seen [2000]uint16
	seen[i%2000] = table[j%2001]
	before := seen[j%2000] + seen[i%2000]
	seen = [2000]uint16{}
	return before, seen[i%2000]
}

func trapLargeArrayCopy(i uint16) uint16 {
	if i < 5 {
		return i
	}
	copied := table
	copied[3]++
	return copied[i%2000]
}

type machine struct {
	stack []int64
	top   int
	steps int
}

func newMachine(size int) *machine { return &machine{stack: make([]int64, size)} }
func (m *machine) push(v int64)    { m.stack[m.top] = v; m.top++ }
func (m *machine) pop() int64      { m.top--; return m.stack[m.top] }

var (
	script     = "ii+d*i-"
	operations = map[byte]func(*machine){
		'+': func(m *machine) { m.push(m.pop() + m.pop()) },
		'-': func(m *machine) { m.push(m.pop() - m.pop()) },
		'*': (*machine).multiply,
		'd': func(m *machine) { m.push(m.stack[m.top-1]) },
	}
)

func (m *machine) multiply() { m.push(m.pop() * m.pop()) }

func trapMachine(input []int64) (int64, int) {
	m := newMachine(len(script))
	for i := range len(script) {
		if script[i] == 'i' {
			m.push(input[0])
			input = input[1:]
		} else {
			operations[script[i]](m)
		}
		m.steps++
	}
	result := m.pop()
	return result, m.steps
}
