package e2e

import (
	"strings"
	"testing"
)

const gathersSlices = `package main

import ("fmt"; "testing")

var steps = []int{3, 1, 4, 1, 5, 9, 2, 6}

type pair struct{ name string; n int }

func Pairs(n int) (found []pair) {
	for _, step := range steps {
		if step < n {
			found = append(found, pair{"step", step})
		}
	}
	return found
}

func Numbers(n int) (found []int32) {
	for i := range n % 100 {
		found = append(found, int32(i*steps[1]))
	}
	return found
}

func Bytes(n int) (found []byte) {
	for i := range n % 100 {
		found = append(found, byte(i*steps[0]))
	}
	return found
}

// Forks would give the same slice twice, if the first array had room.
func Forks(n int) (left, right []int) {
	var stem []int
	if n > 0 {
		stem = append(stem, steps[2])
	}
	return append(stem, n), append(stem, -n)
}

// Lags has two variables that take the same value.
func Lags(n int) (last, before []int) {
	for i := range n % 3 {
		before = last
		last = append(last, i+steps[2])
	}
	return last, append(before, -1)
}

func compare[T any](original, generated func(int) []T) {
	describe := func(f func(int) []T, n int) string {
		return fmt.Sprint(f(n), f(n) == nil, cap(f(n)), testing.AllocsPerRun(10, func() { f(n) }))
	}
	for n := range 70 {
		if got, want := describe(generated, n), describe(original, n); got != want {
			fmt.Println("got", got, "and not", want)
		}
	}
}

func main() {
	compare(Pairs, FastPairs)
	compare(Numbers, FastNumbers)
	compare(Bytes, FastBytes)
	fmt.Println(FastForks(1))
	fmt.Println(FastLags(2))
}
`

func TestAGatheredSliceHasTheOriginalsCapacityAndAllocations(t *testing.T) {
	p := newModule(t)
	p.write("main.go", gathersSlices)
	blocks := ""
	for _, entry := range []string{"Pairs", "Numbers", "Bytes", "Forks", "Lags"} {
		blocks += goBlock(entry, "")
	}
	p.write("nauxflow.hcl", blocks)
	if r := p.generate(0); strings.Contains(r.stdout, "only calls") {
		t.Errorf("it says:\n%s", r.stdout)
	}
	if got := goCommand(t, p.dir, "run", "."); got != "[4 1] [4 -1]\n[4 5] [4 -1]\n" {
		t.Errorf("the program prints:\n%s", got)
	}
}
