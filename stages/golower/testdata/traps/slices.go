package traps

import (
	"encoding/binary"
	"slices"
	"sort"
)

func trapResliceToCapacity(s []int64, i, j uint8) (int, int, []int64) {
	t := s[i%3 : j%8]
	return len(t), cap(t), t[:cap(t)]
}

func trapThreeIndexes(s []float64, i, j, k int8) (int, int, []float64) {
	t := s[i%2 : j%4 : k%6]
	return len(t), cap(t), t[:min(len(t)+1, 3)]
}

func trapHostReslice(s []int32, i, j, k int8) (int, int, []int32) {
	t := s[i%2 : j%4 : k%6]
	return len(t), cap(t), t[:len(t)+int(k&1)][i&1:]
}

func trapLocalReslice(i, j, k int8) (int, int, int) {
	array := [5]int{1, 2, 3, 4, 5}
	t := array[i%3 : j%6 : k%7]
	return len(t), cap(t), t[:2][1]
}

var (
	backing     = []int16{10, -20, 30, 40, 50, 60}
	window      = backing[1:3:5]
	pairBacking = []pair{{1, "a"}, {2, "b"}, {3, "c"}, {4, "d"}}
	pairWindow  = pairBacking[1:2:3]
	nothing     []int
	empty       = []int{}
	switches    = []bool{true, false, true}
)

type pair struct {
	n int
	s string
}

func trapStaticCapacity(n uint8) (int, int16, bool) {
	t := window[:n%6]
	return cap(t[1:]), t[len(t)-1], switches[n%4]
}

func trapStaticStructCapacity(n uint8) (int, string) {
	t := pairWindow[:n%4]
	return cap(t[1:]), t[len(t)-1].s
}

func trapNilSlices(s []byte, t []string, n uint8) [8]bool {
	var local []int
	return [...]bool{
		s == nil, s[:0] == nil, t[:0:0] == nil, nothing == nil, empty == nil, local[:n%2] == nil,
		append(local, nothing...) == nil, make([]int, 0) == nil,
	}
}

func trapNilResult(s []byte, keep bool) ([]byte, []int) {
	if keep {
		return s[:0], []int{}
	}
	return nil, nil
}

func trapUnusedIndex(s []float64, t []string, i int) int {
	_ = s[i%4]
	_ = &t[i%3]
	return i
}

func trapAppendShares(x int) (int, int, int, int) {
	base := make([]int, 1, 4)
	a := append(base, x)
	b := append(base, x+1, 7)
	return a[1], b[1], a[:3][2], len(base)
}

func trapAppendGrows(n uint8) (int, int) {
	s := make([]int, 0, 3)
	first := s[:1]
	for i := range int(n % 6) {
		s = append(s, i)
	}
	if len(s) > 0 {
		s[0] = 9
	}
	return len(s), first[0]
}

func trapAppendToCallers(out []byte, s string) []byte {
	out = append(out, '<')
	return append(append(out, s...), '>')
}

func trapDeleteInPlace(s []int, i uint8) []int { return append(s[:i%3], s[i%3+1:]...) }

func trapCopyOverlaps(from, to, n uint8) ([6]int, int) {
	array := [6]int{1, 2, 3, 4, 5, 6}
	copied := copy(array[to%6:], array[from%6:][:n%4])
	return array, copied
}

func trapCopyBetweenKinds(out []int16, in []int16) (int, int, int, [4]int16) {
	var local [4]int16
	a := copy(local[1:], in)
	b := copy(out, window)
	c := copy(out[min(1, len(out)):], out)
	return a, b, c, local
}

func trapClear(out []string, n uint8) [4]pair {
	local := [4]pair{{1, "a"}, {2, "b"}, {3, "c"}, {4, "d"}}
	clear(local[n%4:])
	clear(out[n%2:])
	return local
}

func trapPanicAfterWrites(out, in []float64) {
	for i := range 4 {
		out[i] = 1
		out[i] += in[i]
	}
}

func trapOverlap(buffer, in []int64) int64 {
	buffer[0] = in[0] + 1
	return in[0]
}

// Stands alone.
func trapOverlapAlone(out, in []float64) float64 {
	for i := range min(len(in), len(out)) {
		out[i] = in[len(in)-1-i]
	}
	return in[0]
}

func trapCallAfterWrite(out []int, n int) string {
	out[0]++
	if n > 0 {
		return show(n)
	}
	return ""
}

func trapMake(n, m int8) (int, int, []int32) {
	s := make([]int32, n%5, m%7)
	for i := range s {
		s[i] = int32(i)
	}
	return len(s), cap(s), s
}

func trapResultsAlias(both bool) ([]int, []int) {
	s := []int{1, 2}
	if both {
		return s, s[1:]
	}
	return s, nil
}

func trapSliceToArray(b []byte, n uint8) ([2]byte, uint32, [3]int) {
	local := [3]int{1, 2, 3}
	pointer := (*[2]int)(local[n%3:])
	pointer[1] = 9
	return [2]byte(b), binary.LittleEndian.Uint32(b), local
}

func trapRangeSeesWrites(x int) (fromSlice, fromArray int) {
	array := [3]int{1, 2, 3}
	for i, v := range array {
		array[(i+1)%3] = x
		fromArray += v
	}
	array = [3]int{1, 2, 3}
	for i, v := range array[:] {
		array[(i+1)%3] = x
		fromSlice += v
	}
	return fromSlice, fromArray
}

func trapGrid(i, j uint8, x int) ([3][2]int, int) {
	var grid [3][2]int
	rows := [][]int{grid[0][:], grid[2][:1]}
	grid[i%3][j%3] = x
	row := grid[i%3]
	row[0]++
	rows[j%2][0] += 5
	return grid, row[0]
}

var sorted = []int{2, 3, 5, 7, 11, 13, 17}

func trapSearch(x int) (int, bool, int, int) {
	i, found := slices.BinarySearch(sorted, x)
	return i, found, sort.SearchInts(sorted, x), slices.Index(sorted, x)
}

func sum(values ...int) (total int) {
	if values == nil {
		return -1
	}
	for _, v := range values {
		total += v
	}
	values[0] = 0
	return total
}

func trapVariadic(x int, rest ...int) (int, int, int) { return sum(), sum(x, 2), sum(rest...) }
