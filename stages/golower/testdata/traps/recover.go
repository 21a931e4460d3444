package traps

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"traps/lib"
)

// describe puts the whole text of a panic into an error, so the comparison sees any word that differs.
func describe(err *error) {
	if thrown := recover(); thrown != nil {
		*err = fmt.Errorf("%T %[1]v", thrown)
	}
}

func trapRecoversFromIndexes(s []int, text string, array *[3]int, i int, u uint) (n int, err error) {
	defer describe(&err)
	n = 1
	n += s[i]
	n += int(text[u-1])
	return n + array[i-1] + [2]int{4, 5}[u%3], nil
}

func trapRecoversFromBounds(s []int, text string, array *[3]int, low, high int8, u uint) (n int, err error) {
	defer describe(&err)
	switch u % 7 {
	case 0:
		return len(s[low:high]), nil
	case 1:
		return len(s[low:]), nil
	case 2:
		return cap(s[low:high:2]), nil
	case 3:
		return len(text[low:high]), nil
	case 4:
		return len(text[:u-5]), nil
	case 5:
		return len(array[low:high]), nil
	}
	return len([]int{1, 2, 3}[:high]), nil
}

func trapRecoversFromArithmetic(a, b int8, u uint8) (n int, err error) {
	defer describe(&err)
	n = int(a / b)
	n += int(7 % u)
	return n << (a - 1), nil
}

func trapRecoversFromNil(j *Journal, m map[int]int, f func() int, i int) (n int, err error) {
	defer describe(&err)
	switch i % 5 {
	case 0:
		j.Steps = 4
	case 1:
		n = (*j).Steps
	case 2:
		m[i] = 2
	case 3:
		n = f()
	default:
		var stringer fmt.Stringer
		n = len(stringer.String())
	}
	return n, nil
}

func trapRecoversFromInterfaces(x, y any, i int8) (n int, err error) {
	defer describe(&err)
	if i%4 == 0 {
		x, y = []int{1}, []int{1}
	}
	if x == y {
		n++
	}
	n += map[any]int{1: 2}[x]
	n += len(make([]byte, i))
	return n + y.(int) + len([2]byte(make([]byte, i))), nil
}

func trapRecoverKeepsResults(s []int) (first int, second string) {
	defer func() { first += 100 }()
	defer func() { _ = recover() }()
	first, second = 1, "one"
	first, second = s[0], "two"
	return s[1], "three"
}

func trapRecoverGivesUnnamedResults(s []int) (int, error) {
	defer func() { _ = recover() }()
	defer func() { _ = s[1] }()
	return s[0] + 1, errors.ErrUnsupported
}

func trapPanicsWithNil(x any, n int) (what string) {
	defer func() { what = fmt.Sprintf("%T", recover()) }()
	if n%2 == 0 {
		panic(nil)
	}
	panic(x)
}

func trapLaterPanicReplaces(n int) (seen any) {
	defer func() { seen = recover() }()
	defer func() {
		if n%2 == 0 {
			panic("second")
		}
	}()
	if n%3 == 0 {
		panic("first")
	}
	return "none"
}

func trapPanicsAgain(n int) int {
	defer func() {
		if thrown := recover(); thrown != nil && n%2 == 0 {
			panic(fmt.Sprint("again ", thrown))
		}
	}()
	if n%3 == 0 {
		panic(n)
	}
	return n
}

func recoverFor() any { return recover() }

func trapOnlyTheDeferredCallRecovers(n int) (inner, outer, again any) {
	defer func() {
		inner = recoverFor()
		outer, again = recover(), recover()
	}()
	if n > 0 {
		panic(n)
	}
	return 1, 2, 3
}

func quietly(s []int) (ok bool) {
	defer func() { ok = recover() == nil }()
	return s[1] > 0
}

// A panic that begins and ends within a deferred call leaves the outer one going.
func trapRecoversWithinDeferredCall(s []int) (ok bool, outer any) {
	defer func() { outer = recover() }()
	defer func(s []int) { ok = quietly(s) }(s)
	panic(len(s))
}

func trapGoesOnAfterCalleeRecovers(s []int) (count int) {
	for i := range min(len(s), 5) {
		if quietly(s[i:]) {
			count++
		}
	}
	return count
}

func trapDeferTakesArgumentsAtOnce(n int) (digits int) {
	add := func(digit int) { digits = 10*digits + digit }
	for i := range 3 {
		defer add(i + n%4)
	}
	if n%2 == 0 {
		defer add(9)
	}
	n = 5
	return n
}

var guarded sync.Mutex

// The lock is given back before the handler looks at it.
//
// Nothing is frozen.
func trapUnlocksBeforeRecovering(j *Journal, s []int) (wasFree bool) {
	defer func() {
		if recover() != nil {
			wasFree = true
		}
	}()
	if !guarded.TryLock() {
		return false
	}
	defer guarded.Unlock()
	defer j.two()
	return s[0] > 0
}

func note(j *Journal, digit int) { j.Steps = 10*j.Steps + len(fmt.Sprint(digit)) }

func trapDefersRealCallWithArguments(j *Journal, n int, s []int) int {
	defer note(j, n)
	defer func() { note(j, n) }()
	n *= 100
	return s[0]
}

func trapRecoversFromRealCall(f func(int) int, n int) (result int, err error) {
	defer describe(&err)
	result = 7
	return f(n) + f(n+1), nil
}

// If f ended the goroutine, the count would have to go up.
//
// Bails: ended the goroutine
func trapDeferredWriteSurvivesGoexit(j *Journal, n int) int {
	if j == nil || n%2 == 0 {
		return 0
	}
	defer func() { j.Steps++ }()
	runtime.Gosched()
	return n
}

var program = []lib.Step{{Add: 2}, {Divide: true}, {Fail: "negative"}, {Add: 1}}

// The library panics with a type of its own, and the caller's function may too, by way of the library.
func trapLibraryRecovers(n int8, f func(int) int) (int, error) {
	return lib.Run(program, int(n), func(n int) int {
		if n == 3 {
			lib.Abort("from outside")
		}
		return f(n)
	})
}

func descend(text string) int {
	if text[0] == '(' {
		return 1 + descend(text[1:])
	}
	return 0
}

func trapRecoversFromRecursion(text string) (depth int, err error) {
	defer describe(&err)
	return descend(text), nil
}

// It has more checks in one block than Core's branches can nest.
func trapManyChecks(s []int) (n int, err error) {
	defer describe(&err)
	at := func(i int) int { return s[i/40] }
	n = s[0] + s[0] + s[0] + s[0] + s[0] + s[0] + s[0] + s[0] + s[0] + s[0] + s[0] + s[0] + s[0] + s[0] + s[0] + s[0]
	n += at(1) + at(2) + at(3) + at(4) + at(5) + at(6) + at(7) + at(8) + at(9) + at(10) + at(11) + at(12) + at(13)
	n += at(14) + at(15) + at(16) + at(17) + at(18) + at(19) + at(20) + at(21) + at(22) + at(23) + at(24) + at(25)
	n += at(26) + at(27) + at(28) + at(29) + at(30) + at(31) + at(32) + at(33) + at(34) + at(35) + at(36) + at(37)
	n += at(38) + at(39) + at(40) + at(41) + at(42) + at(43) + at(44) + at(45) + at(46) + at(47) + at(48) + at(49)
	n += at(50) + at(51) + at(52) + at(53) + at(54) + at(55) + at(56) + at(57) + at(58) + at(59) + at(60) + at(61)
	n += at(62) + at(63) + at(64) + at(65) + at(66) + at(67) + at(68) + at(69) + at(70) + at(71) + at(72) + at(73)
	n += at(74) + at(75) + at(76) + at(77) + at(78) + at(79) + at(80) + at(81) + at(82) + at(83) + at(84) + at(85)
	n += at(86) + at(87) + at(88) + at(89) + at(90) + at(91) + at(92) + at(93) + at(94) + at(95) + at(96) + at(97)
	return n, nil
}
