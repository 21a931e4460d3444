// Package subject is in a module from before each round of a loop had its own variables.
package subject

import "math"

func tryOneVariableForAllRounds(x int) (sum int) {
	var later [3]func() int
	var kept [3]*int
	for i := 0; i < 3; i++ {
		later[i] = func() int { return i * x }
	}
	for i, v := range [3]int{x, 2, 3} {
		kept[i] = &v
	}
	for i, f := range later {
		sum = sum*10 + f() + *kept[i]
	}
	return sum
}

func tryOldLanguage(out, in []float64, n uint8) float64 {
	var scratch [8]float64
	for i := range scratch {
		scratch[i] = 1
	}
	scratch[n%8] = math.Max(in[0], 2)
	copy(out, scratch[:n%4])
	return math.Min(scratch[1], in[1])
}
