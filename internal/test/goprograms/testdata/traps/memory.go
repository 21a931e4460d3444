package subject

import (
	"bytes"
	"strings"
)

type point struct{ x, y int }

type message struct {
	Body   []byte
	Scores []float64
	Head   [2]byte
	Next   *message
}

func tryNewBytesSeenThroughTheCaller(m *message, s string) (byte, byte) {
	b := []byte(s + "x")
	m.Body = b
	seen := m.Body
	before := seen[0]
	b[0]++
	return before, seen[0]
}

func tryNewBytesSeenInALoop(m *message, s string, n uint8) (sum int, text string) {
	b := []byte(s + "x")
	m.Body = b
	seen := m.Body
	text = string(seen)
	for range n % 5 {
		sum = sum*7 + int(seen[0]) + bytes.IndexByte(seen, 'y')
		b[0]++
	}
	return sum, text + string(seen)
}

func tryOutputSeenThroughAField(out []float64, m message) float64 {
	before := m.Scores[1]
	out[0], out[1] = 7, 8
	return before - m.Scores[1]
}

func tryPointerIntoAnInput(p *float64, in []float64) float64 {
	before := in[0]
	*p = 9
	return before - in[0] - in[1]
}

func tryRowsOverlapAnInput(rows [][]byte, in []byte) (string, string) {
	before := string(in)
	rows[0][0]++
	return before, string(in)
}

func tryOutputSeenThroughAnInterface(out []byte, v any) byte {
	in, _ := v.([]byte)
	out[0], out[1] = 1, 2
	if len(in) == 0 {
		return 0
	}
	return in[0]
}

func tryOutputSeenThroughAMap(out []int64, m map[string][]int64) (sum int64) {
	in := m["a"]
	for i := range min(len(in), len(out)) {
		out[i] = 3
		sum += in[0]
	}
	return sum
}

func tryAppendOverInput(out, in []byte) ([]byte, byte) {
	out = append(out[:0], in[1], in[0])
	return append(out, in...), in[0]
}

func tryGrownSliceIsApart(s []int) ([]int, []int) {
	grown := append(s[:len(s):len(s)], 1)
	grown[0] = 99
	return s, append(s, 2)
}

func tryOutputOrLocal(out []int64, in []int64, useOut bool) int64 {
	target := make([]int64, 2)
	if useOut {
		target = out
	}
	target[in[0]&1] = in[1] + 1
	// With a constant index, Go 1.26.8 itself drops the write to out.
	return in[1] + target[in[0]&1]
}

func tryWritesEitherArgument(a, b []float64, first bool) float64 {
	if first {
		a, b = b, a
	}
	a[0] = b[0] + 1
	return b[0]
}

func tryStringIsACopy(b []byte) string { return string(b[1:]) }

func tryTrimmedStringIsACopy(b []byte) string { return strings.TrimSpace(string(b)) }

func tryBytesOfAConstantAreNew(x int) ([]byte, []int) {
	if x > 3 {
		return []byte("constant"), []int{1, 2, 3}
	}
	return []byte(""), make([]int, 2)
}

func tryBytesKeepTheirPlace(b []byte) ([]byte, []byte, []byte, []byte) {
	before, after, _ := bytes.Cut(b, []byte("/"))
	return before, after, bytes.TrimSpace(b), bytes.TrimLeft(b, "ab")
}

func tryConversionsAreApart(s string) (string, string) {
	a, b := []byte(s), []byte(s)
	a[0] = 'x'
	return string(a), string(b)
}

func tryConversionInALoop(s string) (sum int) {
	for i := range 3 {
		b := []byte(s)
		b[0] += byte(i)
		sum = sum*256 + int(b[0])
	}
	return sum
}

func tryPointerToAnElement(s []int64, i uint8) *int64 {
	if i > 5 {
		return nil
	}
	return &s[i]
}

func tryEmptyTail(s []byte) ([]byte, []byte) { return s[len(s):], s[cap(s):cap(s)] }

func tryRangeOverShrinkingSlice(x int) (sum int) {
	s := append(make([]int, 0, 9), x, 2, 3)
	for i, v := range s {
		s = append(s[:1], v+i, 8)
		sum = sum*10 + v
	}
	return sum + len(s)
}

func tryRangeOverCallersArray(p *[3]int) (copied, shared int) {
	for i, v := range *p {
		p[(i+1)%3]++
		copied += v
	}
	for i, v := range p {
		p[(i+1)%3]++
		shared += v
	}
	return copied, shared
}

func tryRangeOverNilArray(p *[3]int, x int) (sum int) {
	if x&1 == 0 {
		p = nil
	}
	for i := range *p {
		sum += i
	}
	for i, _ := range p {
		sum += i
	}
	if x > 5 {
		for _, v := range p {
			sum += v
		}
	}
	return sum + len(*p) + cap(p)
}

func tryRangeOverMissingRow(grid *[2][3]int, k int) (sum int) {
	for i := range grid[k] {
		sum += i
	}
	row := func() int { sum += 100; return k & 1 }
	for range grid[row()] {
		sum++
	}
	return sum
}

func tryRangeIgnoresItsVariable(n uint8, s string) (sum int) {
	for i := range n % 4 {
		i += 5
		sum += int(i)
	}
	for i := range s {
		s = ""
		i += 2
		sum += i
	}
	return sum
}

func tryNilOfNoSize(x int) int {
	var p *struct{}
	var q *[0]int
	switch x {
	case 1:
		_ = *p
	case 2:
		*p = struct{}{}
	case 3:
		_ = q[:]
	case 4:
		p = &*p
	case 5:
		*q = [0]int{}
	}
	return x
}

func tryCallersNilOfNoSize(p *struct{}, q *point, x int) int {
	if x > 6 {
		_ = *p
		_ = &q.x
	}
	return x
}

func trySlicesOfNoSize(n uint8) (int, int) {
	s := make([]struct{}, n%3, 5)
	s = append(s, struct{}{})
	_ = s[n%4]
	return len(s), copy(s, s[1:])
}

func tryOverlappingArrays(i, j uint8) [6]int {
	array := [6]int{1, 2, 3, 4, 5, 6}
	*(*[3]int)(array[i%4:]) = *(*[3]int)(array[j%4:])
	return array
}

func tryCallersOverlappingArrays(s []int, i, j uint8) { *(*[3]int)(s[i%2:]) = [3]int(s[j%2:]) }

func tryCopyBetweenRows(i, j uint8) [3][3]int {
	grid := [3][3]int{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}
	copy(grid[i%3][1:], grid[j%3][:])
	copy(grid[j%2:], grid[i%2:])
	return grid
}

func tryCopyFromArrayPointer(i uint8) [5]int {
	array := [5]int{1, 2, 3, 4, 5}
	copy(array[1:], (*[3]int)(array[i%3:])[:])
	return array
}

func tryPointersOfEachRound(x int) (int, bool) {
	var kept [3]*int
	for i := 0; i < 3; i++ {
		kept[i] = &i
	}
	*kept[0] += x
	return *kept[0]*100 + *kept[1]*10 + *kept[2], kept[0] == kept[1]
}

func tryVariableOfEachJump(x int) int {
	var earlier *int
	rounds := 0
again:
	var fresh int
	fresh += x + rounds
	if rounds++; rounds < 3 {
		earlier = &fresh
		goto again
	}
	return *earlier*100 + fresh
}

func tryPreviousRow(s string) int {
	previous := make([]int, 4)
	for i := range min(len(s), 20) {
		row := make([]int, 4)
		for j := 1; j < 4; j++ {
			row[j] = max(row[j-1], previous[j-1]+int(s[i])%j)
		}
		previous = row
	}
	return previous[3]
}

func fill(depth int, parent *[2]int) int {
	var own [2]int
	if depth > 0 {
		own[0] = fill(depth-1, &own)
		own[0] += fill(depth-1, parent)
	}
	parent[1] += depth + 1
	return own[0]*3 + own[1]
}

func tryFramesOfARecursion(n uint8) (int, [2]int) {
	var root [2]int
	total := fill(int(n%4), &root)
	return total, root
}

func depthOf(n int) int {
	if n == 0 {
		return 0
	}
	return depthOf(n-1)*3 + 1
}

// Kept.
func tryDeepRecursion(n uint16) int { return depthOf(int(n)) }

type celsius float64

type pixel struct{ x, y int }

func tryConvertedPointers(p *point, f *float64, x int) (point, bool) {
	local := point{x, 1}
	(*pixel)(&local).y += x
	(*pixel)(p).x++
	*(*celsius)(f) += 1
	return local, (*point)((*pixel)(p)) == p
}

func tryPointerToPointer(m *message, x int) *message {
	link := &m
	for range x & 3 {
		link = &(*link).Next
	}
	*link = nil
	return m
}

func tryResultsShareAVariable(x int) (*int, *point) {
	p := &point{x, 2}
	if x > 3 {
		return &p.y, p
	}
	return &p.x, nil
}

func tryResultIsACycle(x int) *message {
	m := &message{}
	if x > 3 {
		m.Next = m
	}
	return m
}

func tryResultHasSpareCapacity(x int) []int { return []int{1, 2, x, 4}[1:2] }

func tryLocalHandedToTheCaller(m *message, x byte) {
	local := []byte{x}
	if x > 3 {
		m.Body = local
	}
	local[0]++
}
