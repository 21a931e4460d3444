package subject

import (
	"errors"
	"math/bits"
	"slices"
	"strconv"
)

// The run-time errors of an entry whose name starts with "tryPanics" must have the original's text.

type complaint struct {
	code int
	text string
}

func (c complaint) Error() string { return c.text }

var errGaveUp = errors.New("gave up")

// The write comes first, so no panic here can be left to the original.
func tryPanicsWithValues(out []int, n int, s string, v any) int {
	out[0] = n
	switch n {
	case 0:
		panic("plain")
	case 1:
		panic("bad " + s)
	case 2:
		panic(n + len(s))
	case 3:
		panic(celsius(len(s)))
	case 4:
		panic(complaint{n, s})
	case 5:
		panic(&complaint{n, s})
	case 6:
		panic(errors.New(s))
	case 7:
		panic(errGaveUp)
	case 8:
		panic(nil)
	case 9:
		panic(v)
	case 10:
		err := errGaveUp
		if s != "" {
			err = errors.New(s)
		}
		panic(err)
	}
	return n
}

func tryPanicWithAClosure(n int) int {
	if n > 3 {
		panic(func() int { return n })
	}
	return n
}

func tryPanicsOfTheLibrary(a, b, c uint64, list []int) (uint64, int) {
	quotient, _ := bits.Div64(a%3, b, c)
	return quotient, slices.Max(list[:len(list)&^1])
}

func tryPanicsOfABadBase(out []byte, n int) []byte {
	if n > 1 && n < 37 {
		return nil
	}
	return strconv.AppendInt(out, 1000, n&1)
}

var digits = []int{1, 2, 3, 4, 5}[:3]

func tryPanicsOutOfBounds(which uint8, low, high, most int) int {
	local, array := make([]point, 4, 6), [5]int{1, 2, 3}
	switch which % 10 {
	case 0:
		return local[low].x
	case 1:
		return len(local[low:high])
	case 2:
		return cap(local[low:high:most])
	case 3:
		return len(array[low:high])
	case 4:
		return cap(array[low:high:most])
	case 5:
		element := digits[low]
		return element + len(digits[high:most])
	case 6:
		return [3]int(digits[:low&3])[high]
	case 7:
		return len([]int(nil)[low:])
	case 8:
		return len("constant"[low:high])
	}
	return len(make([]point, low%9, high%9))
}

// The specializer knows that each of these fails.
func tryPanicsThatAreKnown(n int) int {
	text, zero := "abc", 0
	switch n {
	case 0:
		return digits[len(text)]
	case 1:
		return int(text[len(digits)+1])
	case 2:
		return len(text[len(digits)+2:])
	case 3:
		return len(text[:len(digits)+3])
	case 4:
		return len(text) / zero
	case 5:
		return 1 << (zero - 1)
	}
	return n
}

func tryPanicsOfInterfaces(n int, v any) int {
	var err error
	boxes := [...]any{nil, "text", complaint{}, []int{n}}
	switch n {
	case 0:
		return v.(int)
	case 1:
		return len(v.(error).(complaint).text[:0])
	case 2:
		return err.(complaint).code
	case 3:
		if err.(error) != nil {
			return 1
		}
	case 4:
		if method := err.Error; method != nil {
			return 2
		}
	case 5:
		if boxes[3] == boxes[3] {
			return 3
		}
	}
	return boxes[n&3].(complaint).code
}
