// Package needs has entries that each depend on the build in one way, or in none.
package needs

import (
	"math"
	"os"
	"strconv"
	"strings"
	"syscall"
	"unicode"
)

func counts(s string) (n int64) {
	for i := 0; i < len(s); i++ {
		n += isAt(s, i)
	}
	return n
}

func isAt(s string, i int) int64 { return int64(s[i] & 1) }

func adds(x int) bool { return x+1 > x }

// promised is like adds.
//
//nauxflow:anyintsize
func promised(x int) bool { return x+1 > x }

func cuts(x uint32) bool { return int(x) < 0 }

func parses(s string) bool {
	_, err := strconv.Atoi(s)
	return err == nil
}

func greatest(x int) bool { return x == math.MaxInt }

func separator(c byte) bool { return c == os.PathSeparator }

func errno(e syscall.Errno) bool { return e == syscall.EAGAIN }

func sine(x float64) float64 { return math.Sin(x) }

func hidden(x float64) float64 { return min(x, 1) }

func letter(r rune) bool { return unicode.IsLetter(r) }

func spaces(s string) string { return strings.TrimSpace(s) }

func text(k, s string) bool { return k == s }

func lowered(s string) string { return strings.ToLower(s) }

func number(k, x int64) bool { return k == x }

func digits(s string) int64 {
	n := 0
	for i := range len(s) {
		n = n*10 + int(s[i]-'0')
	}
	return int64(n)
}

func hashed(s string) int64 {
	n := 0
	for i := range len(s) {
		n = n*31 + int(s[i])
	}
	return int64(n % 7)
}

func compared(s string) int64 {
	if len(s)<<30 > 0 {
		return 1
	}
	return 0
}

func switched(s string) int64 {
	switch len(s) << 31 {
	case 0:
		return 1
	}
	return 0
}

func bounded(s string) int64 {
	width := int(s[0] - '0')
	if width+width > len(s) {
		return 1
	}
	return int64(width)
}

var floats = map[string]float64{"1": 1, "1e3": 1e3, "1e300": 1e300}

func truncated(s string) int64 { return int64(floats[s]) }

func exponential(s string) int64 { return int64(math.Exp(floats[s])) }

func quoted(s string) string { return strconv.Quote(s) }

func checked(s string) int64 {
	if s == "" {
		panic(strconv.Quote(s))
	}
	return 1
}
