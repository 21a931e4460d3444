// Each function whose name starts with Copies or Refuses returns a function value, which captures only n, if anything.
package main

import (
	. "example.com/lib"
	other "example.com/lib"
)

type number int

func (n number) plus(x int) int { return int(n) + x }

func (n *number) add(x int) int { *n += number(x); return int(*n) }

var b, total, cap = 100, 10, 1

func twice[T ~int](x T) T { return x + x }

func CopiesFunction(int) func(int) int { return other.Double }

func CopiesInstance(int) func(int) int { return twice }

func CopiesMethodValue(n number) func(int) int { return n.add }

func CopiesMethodExpression(int) func(number) int { return number.negated }

func (n number) negated() int { return -int(n) }

func CopiesWrites(n int) func(int) int {
	return func(x int) (sum int) {
		defer func() { sum += n }()
		n++
		for n = range 3 {
		}
		return x
	}
}

func CopiesLocalConstantsAndAliases(n int) func(int) int {
	const third, letter, yes, text, typed, low = 1.0 / 3, 'a', 1 < 2, "\x00`\xff", number(3), -2
	const whole float32 = 7
	type list = []number
	return func(x int) int {
		const (
			first = iota + low
			second
		)
		_, isRune := any(letter).(rune)
		if isRune && yes {
			x += int(third*30) + len(text) + typed.plus(second) + int(whole/2*2) - low
		}
		return x + len(list{1, 2}) + len(list(nil))
	}
}

func CopiesShadows(n int) func(int) int {
	return func(a int) int {
		b, len := a+total, n
		{
			n, total := b, 2
			len += n * total
		}
		switch n := any(n).(type) {
		case int:
			len += n
		case string:
			return 0
		}
		return len + map[int]int{n: b}[n] + struct{ n int }{n: n}.n
	}
}

func CopiesLabelsAndImports(n int) func(int) int {
	return func(x int) int {
		var pointers []*int
	n:
		for i := 0; ; i++ {
			if pointers = append(pointers, &i); i == n {
				break n
			}
		}
		return *pointers[0] + Double(x) + other.Shown + struct{ Pair }{other.Pair{Left: 1}}.Sum(x)
	}
}

func CopiesGeneric(n int) func(int) int { return generic[number](n) }

func generic[T interface {
	~int
	plus(int) int
}](n int) func(int) int {
	return func(x int) int { return []T{T(n)}[0].plus(int(twice(T(x)))) }
}

func RefusesGenericConstant(n int) func(int) int { return wraps[uint8](n) }

func wraps[T ~uint8](n int) func(int) int { return func(int) int { return int(T(0) - 1) } }

func RefusesGenericCase(n int) func(int) int { return cases[int](n) }

func cases[T any](n int) func(int) int {
	return func(x int) int {
		switch any(x).(type) {
		case T, int:
			return 1
		}
		return 0
	}
}

func RefusesHiddenVariable(n int) func(int) int { return func(int) int { return n + b } }

func RefusesLocalType(n int) func(int) int {
	type local int
	return func(x int) int { return int(local(x)) }
}

func RefusesDeclaredType(n int) func(int) int {
	return func(x int) int {
		type local int
		return int(local(x))
	}
}

func RefusesLoopBody(each func(func(int) bool)) {
	for range each {
	}
}
