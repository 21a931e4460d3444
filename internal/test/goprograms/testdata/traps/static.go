package subject

import "math"

type shared struct {
	whole, part []float64
	array       [4]int32
	window      []int32
	inside      *int32
	first       *float64
	self        *shared
	boxed       any
	text        []byte
}

func newShared() *shared {
	s := &shared{whole: []float64{1, math.Copysign(0, -1), math.NaN(), 4}, array: [4]int32{-1, 2, 3, 4}}
	s.part, s.window, s.inside, s.first = s.whole[1:2], s.array[1:3], &s.array[2], &s.whole[1]
	s.self, s.boxed, s.text = s, s.array, []byte("ab\xff\x00")[:2:4]
	return s
}

// Static: newShared
func tryStaticSharing(s *shared, i uint8) (float64, int32, float64, bool, string, int32) {
	return s.part[:3][i%3], s.window[:3][i%4], *s.first, s.self.self == s, string(s.text[:i%5]), s.boxed.([4]int32)[i%4]
}

// Static: newShared
func tryStaticPointerIntoArray(s *shared, i uint8) bool {
	return i > 3 && (s.inside == &s.array[i%4] || s.inside == &s.window[1])
}

// Static: newShared
func tryStaticSliceAsResult(s *shared, i uint8) []float64 {
	if i > 3 {
		return s.part
	}
	return nil
}

// Static: newShared
func tryCopyOfStaticIsWritten(s *shared, i uint8) ([4]int32, int32) {
	copied := *s
	copied.array[i%4] = 9
	return copied.array, copied.window[0]
}

// Static: newShared
// Refused.
func tryWriteThroughCopyOfStatic(s *shared, i uint8) int32 {
	copied := *s
	copied.window[i%2]++
	return copied.window[0]
}

// Static: newShared
// Refused.
func tryCopyIntoStatic(s *shared, b []byte) int { return copy(s.text, b) }

// Static: newShared
// Refused.
func tryClearOfStatic(s *shared, x int) {
	if x == 12345 {
		clear(s.whole)
	}
}

// Static: newShared
func tryAppendToFullStatic(s *shared, x float64) float64 {
	if x > 3 {
		return append(s.whole, x)[4]
	}
	return 0
}

func newByValue() shared { return *newShared() }

// Static: newByValue
func tryStaticParameterIsACopy(s shared, i uint8) int32 {
	s.array[i%4]++
	return s.array[1] + s.window[0]
}

var (
	defaults   = []int{1, 2, 3}
	settings   = &point{1, 2}
	byName     = map[string]*point{"a": settings, "b": {3, 4}, "": nil}
	byZero     = map[float64]string{math.Copysign(0, -1): "zero", math.Inf(1): "all"}
	byLarge    = map[uint64]int8{math.MaxUint64: -1, 1 << 63: 2, 0: 3, 5: 4, 6: 5, 7: 6, 8: 7, 9: 8, 10: 9, 255: 10}
	byArray    = map[[2]int8]bool{{1, 2}: true, {2, 1}: false}
	byText     = map[string][2]float32{"\xff": {0.1, 1}, "\x00": {2}, "é": {}}
	afterInit  int
	narrow     = []uint32{math.MaxUint32, 1 << 31}
	wide       = [...]uint64{math.MaxUint64, 1 << 63}
	emptyRows  = [][]byte{nil, {}, make([]byte, 0, 2)}
	reassigned = func(x int) int { return x }
)

func init() {
	afterInit = len(byName)
	defaults[1] = 20
	reassigned = func(x int) int { return x + afterInit }
}

func tryValuesAfterInit(i uint8) (int, int) { return defaults[i%3], reassigned(int(i)) }

// The caller may write to them, so they are not folded.
func tryVariableAsResult(x int) ([]int, *int) {
	if x > 3 {
		return defaults[1:], &afterInit
	}
	return nil, nil
}

func newPoints() map[string]*point { return map[string]*point{"a": {1, 2}, "b": {3, 4}, "": nil} }

// Static: newPoints
func tryPointerFromAMap(points map[string]*point, key string) (*point, bool) {
	p, ok := points[key]
	return p, ok
}

func tryMissingKeys(key string, x float64, n uint64) (int, string, int8, bool, [2]float32) {
	_, ok := byArray[[2]int8{int8(n), 1}]
	y := 0
	if key != "A" {
		y = byName[key[:min(len(key), 1)]].y
	}
	return y, byZero[x], byLarge[n], ok, byText[key]
}

func tryOddKeys(key string, x float64, n uint64) (string, int8, [2]float32) {
	return byZero[x], byLarge[n], byText[key]
}

func tryUnsignedTables(i uint8) (uint32, uint64, float64, bool, int) {
	return narrow[i%2] >> 1, wide[i%2] / 3, float64(wide[i%2]), emptyRows[i%3] == nil, cap(emptyRows[i%3])
}

// Static: newPoints
// Refused.
func tryWriteThroughAMap(points map[string]*point, key string) {
	if p := points[key]; p != nil && len(key) > 5 {
		p.x++
	}
}

// Static: newPoints
// Refused.
func tryLocalOrStaticIsWritten(points map[string]*point, x int) int {
	p := &point{}
	if x == 12345 {
		p = points["a"]
	}
	p.x++
	return p.x
}

func tryStaticIsStoredForTheCaller(out []*point) { out[0] = settings }

func tryCallersMapKeys(floats map[float64]int, counts map[int]int, x float64, n int) (int, int) {
	return floats[x], counts[n]
}

func tryNilMapWrite(x int) int {
	var m map[int]int
	if x > 3 {
		m[x] = 1
	}
	delete(m, x)
	return m[x] + len(m)
}

const staleBits = 0x7ff0000000000002

type markers struct {
	one  float64
	list []float64
}

func newMarkers() markers {
	stale := math.Float64frombits(staleBits)
	return markers{stale, []float64{1, stale, math.Float64frombits(1<<63 | staleBits + 1)}}
}

// Static: newMarkers
func tryBitsOfNaNs(m markers, i uint8, bits uint64) [5]float64 {
	return [...]float64{m.one, m.list[i%3], math.Float64frombits(staleBits), math.Float64frombits(bits), math.NaN()}
}
