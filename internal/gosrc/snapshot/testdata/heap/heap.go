// Package heap makes values of every shape that a snapshot records.
package heap

import (
	"io"
	"math"
	"strings"
	"unsafe"

	lib "example.com/heap/lib.v2"
)

type applier interface{ Apply(int) int }

func entry(value any, x int) int {
	if a, ok := value.(applier); ok {
		return a.Apply(x)
	}
	return lib.Weight("a")
}

type node struct {
	tag  int8
	n    int64
	next *node
}

func (n node) get() int64   { return n.n }
func (n *node) set(x int64) { n.n = x }

type pair[K comparable, V any] struct {
	key   K
	value V
}

type wide struct{ a, b, c, d, e int }

type twin int

func adder(n int) func(int) int { return func(x int) int { return x + n } }

func identity[T any](x T) func() T { return func() T { return x } }

func build(name string) any {
	switch name {
	case "scalars":
		return []any{int8(-3), uint16(65535), uint64(math.MaxUint64), float32(1.5), true, "é\x00", nil, struct{}{}}
	case "cycle":
		n := &node{tag: 1, n: 2}
		n.next = n
		return []any{n, &n.n}
	case "overlap":
		all := []int32{1, 2, 3, 4}
		return []any{all[2:3], all[:1:2], &all[1], all[1:], all[:0:0], []int(nil)}
	case "maps":
		return []any{
			map[int8]string{1: "a", -1: "b"}, map[float64]struct{}{-2: {}, 0.5: {}, -1: {}},
			map[any][20]int{"x": {19: 7}, 3: {}}, map[*node]int{{}: 1}, map[[2]uint8]bool{{2, 1}: true, {1, 2}: false},
		}
	case "large map":
		m := map[int]int{}
		for i := range 5000 {
			m[i] = -i
		}
		return m
	case "types":
		type local struct{ x int }
		type twin int
		return []any{pair[string, []*lib.Scaler]{key: "k"}, local{1}, twin(1), struct{ p *int }{}, [1]*node{{n: 5}}}
	case "functions":
		n := node{n: 7}
		return []any{strings.ToUpper, n.get, (&node{n: 8}).set, node.get, applier(lib.Scaler{}).Apply, identity(1)}
	case "closures":
		count, copied, addressed, text := 1, wide{a: 2, e: 3}, wide{e: 4}, name[:3]
		var switched func() wide
		switch v := any(wide{b: 6}).(type) {
		case wide:
			switched = func() wide { return v }
		}
		var later wide
		reassigned := func() wide { return later }
		later.c = 9
		return []any{
			adder(len(name)),
			func() int { count++; return count },
			func() int { return count + len(text) },
			func(i int) int { return copied.a + copied.e + i },
			func() *wide { return &addressed },
			switched, reassigned,
		}
	case "sentinel":
		return io.ErrUnexpectedEOF
	case "method":
		return lib.Scaler{}
	case "opaque":
		x := new(int64)
		return []any{make(chan int), unsafe.Pointer(new(int)), x, (*float64)(unsafe.Pointer(x))}
	case "huge":
		return make([]byte, 65<<20)
	}
	panic("no such value")
}

var _ = twin(0)
