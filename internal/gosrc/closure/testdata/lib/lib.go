// Package lib is a dependency from before Go 1.22.
package lib

const hidden, Shown = 2.5, 4

var count int

type Pair struct{ Left, Right int }

type Secret struct{ Open, shut int }

func (p Pair) Sum(x int) int { return p.Left + p.Right + x }

func Double(x int) int { return 2 * x }

func CopiesConstants(n int) func(int) int {
	return func(x int) int { return int(hidden*2) + Shown + Pair{n, x}.Sum(1) + Secret{Open: 1}.Open }
}

func CopiesPlainLoop(n int) func(int) int {
	return func(x int) int {
		for i := 0; i < n; i++ {
			x += i
		}
		return x
	}
}

func RefusesSharedLoopVariable(n int) func(int) int {
	return func(x int) int {
		var first *int
		for i := 0; i < n; i++ {
			if first == nil {
				first = &i
			}
		}
		return *first
	}
}

func RefusesVariable(n int) func(int) int { return func(int) int { return count } }

func RefusesUnexportedMembers(n int) func(int) int {
	return func(int) int { return n + len(Secret{shut: 1}.text()) }
}

func (Secret) text() string { return "" }

func RefusesPositionalField(n int) func(int) int { return func(int) int { return Secret{1, 2}.Open } }

func RefusesWordThatTheImporterDeclares(n int) func(int) int {
	return func(x int) int { return cap(make([]int, x)) }
}

func RefusesUnexportedFunction(int) func(int) int { return half }

func half(x int) int { return x / 2 }
