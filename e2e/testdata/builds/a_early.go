package main

import (
	"fmt"
	"math"
	"time"
)

// Go does not order the initialization of variables by calls through an interface.
type caller interface{ call(which int) string }

type generated struct{}

func (generated) call(which int) string {
	switch which {
	case 0:
		return fmt.Sprint(Square(12))
	case 1:
		return fmt.Sprint(Edge(1))
	case 2:
		return Expires(4)
	case 4:
		return Spell(1)
	}
	_, err := Double(math.MaxInt64)
	return fmt.Sprint(err)
}

var (
	early         caller = generated{}
	earlySquare          = early.call(0)
	earlyEdge            = early.call(1)
	earlyFallBack        = early.call(2)
	earlyError           = early.call(3)
	earlySpell           = early.call(4)
)

func squares() []int64 {
	table := make([]int64, 300)
	for i := range table {
		table[i] = int64(i) * int64(i)
	}
	return table
}

func square(table []int64, i int) int64 { return table[i] }

func edges() []float64 { return []float64{1, math.Inf(1), 2} }

func edge(table []float64, i int) float64 { return table[i] }

// A time cannot be copied, so the data is decoded again.
type licence struct {
	Seats  int
	Until  time.Time
	Serial string
}

func expires(l licence, n int) string {
	if n < 0 {
		return "never"
	}
	go fmt.Print() // which falls back
	return fmt.Sprint(l.Seats+n, l.Until.Year())
}
