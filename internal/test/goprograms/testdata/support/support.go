package subject

import "errors"

type integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uint
}

type shape interface{ measure(x int) int }

// within returns an index below length, or 0 if there is none.
func within[T integer](n T, length int) int {
	if length == 0 {
		return 0
	}
	return int(uint(n) % uint(length))
}

// short keeps strings from doubling in each round of a loop.
func short(s string) string { return s[:min(len(s), 7)] }

func byteOf(s string, i int) byte {
	if s == "" {
		return 0
	}
	return s[within(i, len(s))]
}

func hashBool(h uint64, b bool) uint64 {
	if b {
		return h*31 + 1
	}
	return h * 31
}

// hashFloat tells the two zeros apart, but not one NaN from another.
func hashFloat(h uint64, x float64) uint64 {
	if x > -1e9 && x < 1e9 {
		h += uint64(int64(x * (1 << 32)))
	}
	return hashBool(h, 1/x < 0)
}

func hashString(h uint64, s string) uint64 {
	for i := range len(s) {
		h = h*31 + uint64(s[i])
	}
	return h + 1
}

var errPlanned = errors.New("planned")

type problem struct {
	code  int
	cause error
}

func (p *problem) Error() string { return "problem" }
func (p *problem) Unwrap() error { return p.cause }

func hashError(h uint64, err error) uint64 {
	if p, ok := err.(*problem); ok {
		h += uint64(p.code)
	}
	if err == nil || err == errPlanned {
		return hashBool(h, err == nil)
	}
	return h*31 + uint64(len(err.Error()))
}
