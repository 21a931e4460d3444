package gogen

import (
	"fmt"
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// The last splits of a decision tree are those that a processor can least predict. A
// few branches that only choose among float constants are therefore all evaluated, and
// the result is picked by conditional moves.

// mostPicked was chosen by measurement: see docs/performance.md.
const mostPicked = 12

// picks returns how many branches a block has, or more than most if it cannot be picked from.
func (b *body) picks(block *core.Block, most int) int {
	const mostLets = 2 // a read and a comparison
	if len(block.Lets) > mostLets || slices.ContainsFunc(block.Lets, func(let core.Let) bool { return let.Value.Kind != core.Apply }) {
		return most + 1
	}
	for i := range block.Lets {
		if b.hasEffect(&block.Lets[i]) {
			return most + 1
		}
	}
	return b.exitPicks(&block.Exit, most)
}

func (b *body) exitPicks(e *core.Exit, most int) int {
	switch {
	case e.Kind == core.Return && !e.Args[0].IsLocal() && e.Args[0].Value().Kind() == core.KindF64:
		return 0
	case e.Kind != core.If || most <= 0:
		return max(most, 0) + 1
	}
	count := 1 + b.picks(&e.Arms[0].Body, most-1)
	if count > most {
		return count
	}
	return count + b.picks(&e.Arms[1].Body, most-count)
}

// pick writes the Lets within an exit, and returns an expression for its result's bits.
func (b *body) pick(e *core.Exit) string {
	if e.Kind == core.Return {
		return fmt.Sprintf("%#x", math.Float64bits(e.Args[0].Value().F64()))
	}
	args := []string{b.operand(e.Args[0])}
	for i := range e.Arms {
		b.lets(&e.Arms[i].Body)
		args = append(args, b.pick(&e.Arms[i].Body.Exit))
	}
	return b.helper("pick", args...)
}
