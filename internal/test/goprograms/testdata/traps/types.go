package subject

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

type (
	base   struct{ id int }
	middle struct{ *base }
	outer  struct {
		middle
		id int
	}
	named   interface{ name() int }
	renamer interface {
		named
		rename(int)
	}
)

func (b base) name() int     { return b.id }
func (b *base) rename(n int) { b.id = n }

func tryPromotedThroughNil(x int) (int, int) {
	o := outer{id: 1}
	if x > 2 {
		o.base = &base{2}
	}
	var r renamer = o
	if x == 1 {
		return 0, 0
	}
	r.rename(x)
	return o.name(), o.id
}

func tryMethodSets(x int) (found [4]bool) {
	for i, v := range []any{base{x}, &base{x}, middle{}, (*base)(nil)} {
		_, found[i] = v.(renamer)
	}
	return found
}

func tryBindingPanics(x int) int {
	var n named
	var p *base
	switch x {
	case 1:
		_ = n.name
	case 2:
		_ = p.name
	case 3:
		_ = p.rename
	case 4:
		n = p
		_ = n.name
	case 5:
		_ = middle{}.name
	case 6:
		_ = n.(any)
	}
	return x
}

func tryMethodExpressions(x int) (int, int, int) {
	b := &base{1}
	bound := named(b).name
	renamer.rename(b, x)
	return (*base).name(b), outer.name(outer{middle: middle{b}}), bound()
}

func firstLocal() any  { type local int; return local(1) }
func secondLocal() any { type local int; return local(1) }

func localOf[T any]() any { type local struct{ n int }; return local{} }

type alias = base

func tryTypesOfOneName(x int) [6]bool {
	return [...]bool{
		firstLocal() == secondLocal(), firstLocal() == firstLocal(), localOf[int]() == localOf[bool](),
		any(alias{x}) == any(base{1}), any(struct{ id int }{x}) == any(base{x}), any(byte(x)) == any(uint8(1)),
	}
}

func tryTagsMakeTypesDiffer(x int) bool {
	type tagged = struct {
		N int `json:"n"`
	}
	return any(tagged{x}) == any(struct{ N int }{x})
}

func tryUncomparableInside(x int) bool {
	type holder struct {
		n int
		v any
	}
	a, b := holder{x & 1, []int{}}, holder{0, []int{}}
	switch x & 6 {
	case 0:
		return a == b
	case 2:
		return [2]any{x & 1, both} == [2]any{0, both}
	case 4:
		return a.v == any(1)
	}
	return a.v != nil
}

func tryCallersInterfaces(a, b any) (bool, int) {
	switch a {
	case 1, "a":
		return false, 1
	case nil:
		return false, 2
	}
	return a == b, 0
}

func tryNaNInside(x float64) [5]bool {
	array, boxed := [1]float64{x}, any(x)
	p := &array
	return [...]bool{array == array, boxed == boxed, *p != *p, any(-x) == boxed, !(x < 1) == (x >= 1)}
}

func tryZeros(x float64) [9]float64 {
	zero := 0.0
	return [...]float64{x * 0, x * zero, -zero, x + -zero, zero - x, x * -1, x / 1, max(-zero, x), min(zero, x, -zero)}
}

func trySwitchOnFloat(x float64) int {
	switch x {
	case 0:
		return int(math.Copysign(1, x))
	case x:
		return 2
	}
	return 3
}

func tryEqualIsNotSame(x float64) float64 {
	if x == 0 {
		return 1 / x
	}
	return x
}

func tryFloat32Steps(x float32, n int64) (float32, float32, float32, bool) {
	sum := x
	for range 3 {
		sum += 0.1
	}
	return sum, float32(n), min(x, 0.3), float64(x) == 0.1 || x == 0.1
}

func tryUntypedShifts(n uint8) (int8, bool, int, int) {
	var narrow int8 = 1 << n >> 2
	return narrow, 1<<n == uint8(0), []int{1, 2, 3}[1<<n>>n], len(make([]int, 1.0<<(n%3)))
}

func tryRemainders(x int32, y uint8) [6]int64 {
	return [...]int64{int64(x / 4), int64(x % 4), int64(x / -1), int64(x % -8), int64(-y / 2), int64(x / math.MinInt32)}
}

func tryNarrowLoop(start uint8) (rounds int) {
	for i := int8(start); i > 0; i += 50 {
		rounds++
	}
	for i := start % 3; i < 200; i-- {
		rounds += 10
	}
	return rounds
}

func tryOverflowIsNotOrder(x int, y uint64) [5]bool {
	return [...]bool{x+1 > x, -x < 0 == (x > 0), x*2/2 == x, y-1 < y, int(y) >= 0}
}

func tryHugeIndexes(s []byte, i uint64, j int8) byte {
	if i < uint64(len(s)) {
		return s[i]
	}
	if int(j) < len(s) {
		return s[j]
	}
	if int(i)+1 < len(s) {
		return s[int(i)]
	}
	return s[uint8(j)>>6]
}

func half[T int | uint8 | float32](x T) T { return (x + 200) / 3 }

func kindOf[T any](x T) int {
	switch any(x).(type) {
	case T:
		return 1
	case nil:
		return 2
	}
	return 3
}

func convert[From, To int8 | uint32 | float64](x From) To { return To(x) }

func second[S string | []byte](s S) (byte, string) { return s[1], string(s[1:]) }

func tryInstances(x int8, s string) (int, uint8, float32, [2]int, uint32, float64, string) {
	_, fromString := second(s)
	_, fromBytes := second([]byte(s))
	return half(int(x)), half(uint8(x)), half(float32(x)), [2]int{kindOf(x), kindOf[error](nil)},
		convert[int8, uint32](x), convert[uint32, float64](uint32(x)), fromString + fromBytes
}

type ring[T any] struct {
	items [3]T
	next  int
}

func (r *ring[T]) put(v T) (old T) {
	old, r.items[r.next%3] = r.items[r.next%3], v
	r.next++
	return old
}

func tryGenericMethods(s []string) (last string, count int) {
	var words ring[string]
	var lengths ring[int]
	put := lengths.put
	for _, word := range s {
		last = words.put(word)
		count += put(len(word))
	}
	return last, count
}

func tryLibraryOrder(x, y float64) (int, float64, bool) {
	return cmp.Compare(x, y), slices.Max([]float64{x, y}), slices.Equal([]float64{x}, []float64{x})
}

var errOdd = errors.New("odd")

func check(x int) (int, error) {
	if x&1 == 1 {
		return 0, errOdd
	}
	return x / 2, nil
}

func tryShadowedError(x int) (n int, err error) {
	if n, err := check(x); err == nil {
		x = n
	}
	n, err = check(x)
	if x := x + 1; x > 4 {
		n, _ := check(x)
		_ = n
	}
	return
}

type failure struct{ code int }

func (*failure) Error() string { return "failure" }

func tryTypedNilError(x int) error {
	var f *failure
	if x > 3 {
		f = &failure{x}
	}
	return f
}

func tryErrorsIs(x int) bool {
	_, err := check(x)
	return errors.Is(err, errOdd)
}

func tryBreakInSwitch(s []int) (sum int) {
	for _, v := range s {
		switch {
		default:
			sum++
			fallthrough
		case v > 8:
			if v&1 == 0 {
				break
			}
			sum *= 2
		case v < 0:
			continue
		}
		sum += 3
	}
	return sum
}

func tryIteratorThatGoesOn(x int) (sum int) {
	careless := func(yield func(int) bool) {
		yield(1)
		yield(2)
	}
	for v := range careless {
		if sum += v; sum == x {
			break
		}
	}
	return sum
}

func tryDeferChangesResult(x int) (n int) {
	if x > 3 {
		defer func() { n *= 2 }()
	}
	return x
}

func guarded(x int) (n int) {
	defer func() {
		if recover() != nil {
			n = -1
		}
	}()
	return 10 / (x & 1)
}

func tryRecoverInCallee(x int) int {
	if x > 3 {
		return guarded(x)
	}
	return 10 / x
}

func tryDeferAfterWrite(out []int, x int) {
	out[0]++
	if x > 3 {
		out[1] = guarded(x)
	}
}

func tryRunesOfBadText(s string, n int64) (string, int, string, []rune) {
	return string([]rune(s)), len([]rune(s)), string(rune(n)) + string(rune(0xD800+n)), []rune(s + "\xc0\x80")
}
