package main

import "runtime"

var weights = []int{3, 5, 7}

func score(x int) (sum int) {
	if x == 13 {
		// A select is outside the subset, so this call falls back.
		select {
		case <-never:
		default:
			return -1
		}
	}
	for _, weight := range weights {
		sum += weight * bonus / x
	}
	return sum
}

var never chan int

type tally struct{ total int }

func (t *tally) Add(indexes ...int) {
	for _, i := range indexes {
		weight := weights[i]
		t.total += weight
	}
}

func depth(n uint8) int {
	if n == 0 {
		return weights[0]
	}
	return depth(n-1) + weights[n%3]
}

// init calls late before it has finished with the table.
var (
	filled = []int{1}
	early  int
)

func init() {
	early = late()
	filled[0] = 2
}

func late() int { return filled[0] }

var version = "none"

func label() string { return "v" + version }

func rescue(rescued *bool, really bool) {
	if really {
		*rescued = recover() != nil
	}
}

func separator(i int) int {
	if runtime.GOOS == "windows" {
		return weights[i] + '\\'
	}
	return weights[i] + '/'
}
