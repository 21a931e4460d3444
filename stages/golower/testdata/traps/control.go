package traps

import (
	"slices"
	"sync"
	"sync/atomic"
)

func counter(step int) func() int {
	count := 0
	return func() int { count += step; return count }
}

func trapClosuresShare(n int) (int, int, int) {
	a, b := counter(n), counter(2)
	a()
	x := 1
	double := func() { x *= 2 }
	x += n
	double()
	return a(), b(), x
}

func trapLoopVariables(n int) (sum int) {
	var later [3]func() int
	for i := 0; i < 3; i++ {
		later[i] = func() int { i += n; return i }
	}
	for _, f := range later {
		sum = sum*10 + f() + f()
	}
	return sum
}

func trapCaptureInLongLoop(s []int64) (count int) {
	for i := 0; i < len(s)*100; i++ {
		if slices.ContainsFunc(sorted, func(p int) bool { return p == i }) {
			count++
		}
	}
	return count
}

func trapRecursiveClosure(n uint8) int {
	var factorial func(int) int
	factorial = func(n int) int {
		if n == 0 {
			return 1
		}
		return n * factorial(n-1)
	}
	return factorial(int(n))
}

func trapMethodValues(n int) (int, int, int) {
	p := point{1, 2}
	copied, shared := p.moved, p.move
	p.x = n
	return copied(1).x, shared(1).x, point.moved(p, 1).x
}

func scaled(by int, next func(int) int) func(int) int {
	offsets := []int{by, -by}
	return func(x int) int { return next(x)*by + offsets[x&1] }
}

func negated(x int) int { return -x }

func (s square) plus(x int) int { return int(s) + x }

var stages = []func(int) int{scaled(2, scaled(3, negated)), negated, square(4).plus, nil}

func trapStaticClosures(i uint8, x int) (bool, int) { return stages[i%4] == nil, stages[i%4](x) }

func trapDynamicFunction(f func() int) int {
	if f == nil {
		return 0
	}
	return f()
}

func evens(limit int) func(func(int) bool) {
	return func(yield func(int) bool) {
		for i := 0; i < limit && yield(i); i += 2 {
		}
	}
}

func trapRangeOverFunction(n uint8) (sum int) {
	for even := range evens(int(n % 20)) {
		for _, p := range slices.Backward(sorted) {
			if even == 12 {
				return -sum
			}
			if p < even {
				break
			}
			sum += p
		}
	}
	return sum
}

func trapLabels(n uint8) (sum int) {
outer:
	for i := range n % 7 {
		for j := range 5 {
			switch {
			case j == int(i):
				continue outer
			case i == 5:
				break outer
			case j == 2:
				sum += 100
				fallthrough
			default:
				sum++
			}
			if sum > 250 {
				goto done
			}
		}
	}
	sum = -sum
done:
	return sum
}

func trapParallelAssignment(n uint8) (int, int, [3]int) {
	a, b := 1, 2
	for range n % 5 {
		a, b = b, a
	}
	i, array := 0, [3]int{}
	i, array[i] = 2, 9
	return a, b, array
}

func trapParameterNames(_ int, argument0, int64 int, trapParameterNames string) int {
	return argument0 - int64 + len(trapParameterNames)
}

func trapExplicitPanic(out []int, n int) int {
	out[0] = n
	if n%3 == 0 {
		panic("no")
	}
	return n
}

func trapRecover(s []int, i int) (v int) {
	if i == 0 {
		return 7
	}
	defer func() {
		if recover() != nil {
			v = -1
		}
	}()
	return s[i]
}

func trapChannel(n int) int {
	if n < 3 {
		return n
	}
	c := make(chan int, 1)
	c <- n
	return <-c
}

func increment(p *int) int { *p++; return *p }

func trapOperandOrder(x int) int {
	if x < 3 {
		return x
	}
	return x*10 + increment(&x)
}

func trapLiteralOrder(x int) int {
	if x < 3 {
		return x
	}
	return []int{x, increment(&x)}[0]
}

func trapIndexOrder(x int) (array [4]int) {
	if x &= 3; x < 2 {
		array[x] = increment(&x)
	}
	return array
}

func first(out []int) int { out[0] = 5; return 1 }

func trapPanicOrder(out []int, in []float64, n int) int {
	if n < 3 {
		return n
	}
	return int(in[1]) + first(out)
}

func overwrite(b []byte) byte { b[0] = 'x'; return 1 }

func trapOrderInConvertedBytes(s string) byte {
	if len(s) < 2 {
		return 0
	}
	b := []byte(s)
	return b[0] + overwrite(b)
}

func trapDefinedOrder(x int) (int, int, bool) {
	a := negated(x) + increment(&x) + increment(&x)
	x += increment(&x)
	b := x > 3 && increment(&x) > 5
	if y := x; increment(&x) > y {
		a++
	}
	return a, x, b
}

var (
	calls    int
	cache    = map[int]int{}
	hits     atomic.Int64
	lazy     []int
	lazyOnce sync.Once
	counts   = []int{0, 0}
	stateful = counter(1)
	guard    struct {
		sync.Mutex
		limit int
	}
)

// Refused: a write to a static value
func trapWritesVariable(n int) int { calls += n; return calls }

// Refused: a write to a static value
func trapWritesStaticSlice(n int) int { return increment(&counts[n&1]) }

// Refused: a write to a static value
func trapWritesStaticMap(n int) int { cache[n] = n; return len(cache) }

// Refused: a write to a static value
func trapAppendsToStatic(n int16) int { return len(append(window, n)) }

// Refused: a write to a static value
func trapStatefulClosure() int { return stateful() }

// Refused: a write to a static value
func trapWritesAfterCall(n int) int {
	if n > 3 {
		increment(&n)
		show(n)
		increment(&calls)
	}
	return calls
}

// Refused: a write to a static value
func trapWritesInDefer(n int) int {
	if n > 3 {
		defer func() { counts[0]++ }()
	}
	return counts[0]
}

// Nothing may be folded, so the original takes every call.
//
// Bails: cannot all be specialized
func trapWritesAtomically(n int) int {
	if n > 3 {
		hits.Add(1)
	}
	return n
}

// Refused: the original may write
func trapWritesOnce(n int) int {
	if n > 3 {
		lazyOnce.Do(func() { lazy = []int{1} })
	}
	return len(lazy)
}

func trapDeadWrite(n int) int {
	if len(counts) > 5 {
		calls++
	}
	return n + guard.limit
}
