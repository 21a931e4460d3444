package traps

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

func trapOrderOfStrings(x, y string) ([6]bool, string, string) {
	return order(x, y), min(x, y), max(x, y) + "!"
}

func trapRangeString(s string) (sum int) {
	for i, r := range s + "\xffé\xe4\xb8" {
		if r == 'a' {
			continue
		}
		for j := range "añb" {
			sum = sum*31 + i*j + int(r)
		}
	}
	return sum
}

func trapDecodeRune(s string, i uint8) (rune, int, rune, int) {
	first, size := utf8.DecodeRuneInString(s)
	later, laterSize := utf8.DecodeRuneInString((s + "\x7f\x80é")[i%8:])
	return first, size, later, laterSize
}

func trapSliceString(s string, i, j int8) (string, string, byte) {
	return s[i%4:], s[:j%5][i%2 : j%3], s[i%3]
}

func trapStringHasNoCapacity(s string) string { return (s + "abc")[:1][:len(s)%3] }

func trapRuneToString(r int64) (string, string) { return string(rune(r)), string(byte(r)) }

func trapRunes(s string) (int, string) {
	runes := []rune(s)
	for i := range len(runes) / 2 {
		runes[i], runes[len(runes)-1-i] = runes[len(runes)-1-i], runes[i]
	}
	return len(runes), string(runes)
}

func trapStringOfLocalRunes(r rune) string { return string([]rune{'a', r, -1}) }

func trapBytesAreACopy(s string) (string, string, []byte) {
	b := []byte(s)
	before := string(b)
	b[0] = 'x'
	return s, before, b
}

// Go leaves the capacity open, but what is beyond the length is zero.
func trapCapacityOfConversion(s string, n uint8) (sum int) {
	b := []byte(s)
	for _, c := range b[:min(len(b)+int(n%4), cap(b))] {
		sum += int(c)
	}
	return sum
}

func trapStringOfLocalBytes(s string, c byte) (string, string) {
	var buffer [8]byte
	n := copy(buffer[1:], s)
	before := string(buffer[1 : n+1])
	buffer[1] = c
	return before, string(append(buffer[:2], "ab"...))
}

func trapStrings(s, t string) (int, bool, string, string, int) {
	head, _, _ := strings.Cut(s, "/")
	return strings.Index(s, t), strings.EqualFold(s, t), strings.ToUpper(head), strings.TrimFunc(t, unicode.IsDigit),
		strings.IndexFunc(s, unicode.IsUpper)
}

func trapSplit(s string, n int8) (string, string, []string) {
	parts := strings.Split(s, "/")
	return strings.Join([]string{parts[len(parts)-1], "x"}, "-"), strings.Repeat(s, int(n%3)), strings.Fields(s)
}

func trapBytes(b []byte) (bool, []byte, int, bool) {
	local := []byte{'a', 'b'}
	return bytes.HasPrefix(b, []byte("a")), bytes.TrimPrefix(b, local), bytes.IndexByte(b, '/'), bytes.Equal(b, nil)
}

func trapEncodeRune(r rune) (int, [4]byte) {
	var buffer [utf8.UTFMax]byte
	return utf8.EncodeRune(buffer[:], r), buffer
}

func trapUnicode(r rune) (bool, bool, rune) {
	return unicode.Is(unicode.Greek, r), unicode.IsSpace(r), unicode.ToUpper(r)
}

func trapSplitByAnySeparator(s, separator string) []string { return strings.Split(s, separator) }

func trapSplitIntoVeryManyParts(s string, n uint8) (int, string) {
	parts := strings.Split(strings.Repeat("a,,", 500+int(n%20))+s, ",")
	parts[0] = s
	return len(parts), parts[0] + parts[len(parts)-1]
}

func segments(s string) []string { return strings.Split(s, "a") }

func trapSplitTwiceInOnePlace(s, t string) string {
	first, second := segments(s), segments(t)
	return first[len(first)-1] + "|" + second[0]
}

func trapSplitInALoop(s string) (count int) {
	for _, line := range strings.Split(s, "a") {
		fields := strings.Split(line, "b")
		count = count*7 + len(fields) + len(fields[len(fields)-1])
	}
	return count
}

// A slice that unsafe makes shares the memory of its pointer.
//
// Nothing is frozen.
func trapUnsafeText(b []byte, s string, n uint8) (string, byte, []int, int) {
	own := []byte{'a', 'b', n}
	text := unsafe.String(unsafe.SliceData(own), 3)
	numbers := [3]int{1, 2, int(n)}
	rest := unsafe.Slice((*int)(unsafe.Add(unsafe.Pointer(&numbers[0]), unsafe.Sizeof(numbers[0]))), 2)
	rest[0]++
	last := byte(0)
	if s != "" {
		last = unsafe.Slice(unsafe.StringData(s), len(s))[len(s)-1]
	}
	return text + unsafe.String(unsafe.SliceData(b), len(b)), last, rest, numbers[1]
}
