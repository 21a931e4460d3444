package traps

import (
	"errors"
	"fmt"
	"io"
	"math"

	"traps/lib"
)

func show(n int) string { return fmt.Sprint(n) }

type shape interface{ area() int }

type (
	square int
	box    struct{ point }
	solid  struct {
		shape
		height int
	}
)

func (s square) area() int { return int(s * s) }
func (p *point) area() int {
	if p == nil {
		return -1
	}
	return p.x * p.y
}
func (s solid) area() int { return s.height * s.shape.area() }

var shapes = []shape{
	square(2), &point{2, 3}, (*point)(nil), nil, &box{point{4, 5}}, solid{solid{square(3), 2}, 5}, (*square)(nil),
}

func trapStaticDispatch(i uint8) (bool, int) { return shapes[i%7] == nil, shapes[i%7].area() }

func trapTypedNil(which uint8) (bool, bool, any) {
	var p *point
	var s shape
	if which%2 == 0 {
		s = p
	}
	_, isShape := any(s).(shape)
	return s == nil, isShape, s
}

func classify(v any) int {
	switch v := v.(type) {
	case nil:
		return 0
	case int, int64:
		return 1
	case square:
		return 2 + int(v)
	case shape:
		return v.area()
	case string:
		return len(v)
	case []int:
		return v[0]
	}
	return -1
}

func choose(which uint8, n int) any {
	return [...]any{nil, n, int32(n), square(n), &point{n, 2}, "abc", []int{n}, 1.5, point{n, 1}, math.NaN()}[which%10]
}

func trapTypeSwitch(which uint8, n int) (int, int) {
	return classify(choose(which, n)), classify(shapes[which%6])
}

func trapAssertion(which uint8, n int) int { return choose(which%3, n).(int) }

func trapInterfaceEquality(a, b uint8, n int) bool { return choose(a, n%2) == choose(b, 1) }

func trapStaticInterfaceEquality(a, b uint8) (bool, bool) {
	return shapes[a%5] == shapes[b%5], shapes[a%5] == square(b%3)
}

type labelled struct {
	n     int
	_     int
	value any
	x     float64
}

func trapStructEquality(n int, which uint8, x float64) bool {
	return labelled{n: n % 2, value: choose(which, 1), x: x} == labelled{n: 1, value: choose(which, 1), x: x}
}

func trapBoxIsACopy(n int) (int, int) {
	p := point{1, 2}
	var byValue, byPointer any = p, &p
	p.x = n
	return byValue.(point).x, byPointer.(*point).x
}

type wrapped struct{ inner any }

func trapBoxInBox(n int) int {
	first := any(wrapped{newPoint(n)})
	if n > 5 {
		first = wrapped{first}
	}
	second := newPoint(2)
	if n < 0 {
		return second.x
	}
	p, _ := first.(wrapped).inner.(*point)
	return p.area() + second.x
}

func trapDynamicInterface(v any) (int, bool, bool, any) {
	n := -1
	switch v := v.(type) {
	case int:
		n = v
	case string:
		n = len(v)
	}
	return n, v == nil, v == "a", v
}

func trapInterfaceResult(which uint8, n int) any { return choose(which, n) }

type code int

func (code) Error() string { return "code" }

type positionError struct{ at int }

func (*positionError) Error() string { return "position" }

var (
	errFirst         = errors.New("the same text")
	errSecond        = errors.New("the same text")
	errPointer error = &positionError{1}
	failures         = []error{nil, errSecond, io.EOF, code(3), errPointer, errFirst}
)

func trapSentinels(i uint8, given error) (error, bool, bool) {
	err := failures[i%6]
	return err, err == errFirst, given == errSecond
}

func trapNewError(at int) error {
	if at < 0 {
		return nil
	}
	return &positionError{at}
}

func trapLibrarySentinels(n int) (int, error) { return lib.Square(n) }

func trapErrorsNew(n int) error {
	if n > 3 {
		return errors.New("fresh")
	}
	return nil
}

var errAlone = errors.New("a \"quoted\" error\n")

// Stands alone.
func trapOwnError(row []float64) error {
	switch len(row) {
	case 0:
		return io.EOF
	case 1:
		return errAlone
	}
	return nil
}

func trapHiddenField(stamp lib.Stamp) int {
	if stamp.Day > 3 {
		return stamp.Hidden()
	}
	return stamp.Day
}
