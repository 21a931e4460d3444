// Package sample has one rule that its test misses, and one shortcut.
package sample

func isDigit(n int) bool {
	if n == 5 {
		return true
	}
	return n >= 0 && !(n > 9)
}

func rejected(numbers ...int) (count int) {
	reject := func() { count++ }
	for i := 0; i < len(numbers); i++ {
		if !isDigit(numbers[i]) {
			reject()
		}
	}
	return count
}
