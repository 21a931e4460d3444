package gogen

import (
	"fmt"
	"math"

	"github.com/nauxflow/nauxflow/core"
)

// A choice is a tree of Ifs that has no Lets, and only returns float literals. Nothing in it can
// fail or do work, so it is printed as conditional moves, which a processor need not predict.
// Go makes those only of integers, so what is chosen is the float's bits.

func isChoice(exit *core.Exit) bool {
	if exit.Kind == core.Return {
		return !exit.Args[0].IsLocal() && exit.Args[0].Value().Kind() == core.KindF64
	}
	if exit.Kind != core.If {
		return false
	}
	then, otherwise := &exit.Arms[0].Body, &exit.Arms[1].Body
	return len(then.Lets) == 0 && len(otherwise.Lets) == 0 && isChoice(&then.Exit) && isChoice(&otherwise.Exit)
}

func (b *body) choice(locals frame, exit *core.Exit) []*atom {
	bits := b.chooseBits(locals, exit)
	return b.define(b.use("math")+".Float64frombits("+bits.use()+")", "float64")
}

func (b *body) chooseBits(locals frame, exit *core.Exit) *atom {
	if exit.Kind == core.Return {
		bits := math.Float64bits(exit.Args[0].Value().F64())
		return &atom{text: fmt.Sprintf("%#x", bits), goType: "uint64", constant: true}
	}
	then := b.chooseBits(locals, &exit.Arms[0].Body.Exit)
	// Nothing else reads the variable of a subtree, so it can become this tree's.
	chosen := b.variable(b.chooseBits(locals, &exit.Arms[1].Body.Exit))
	condition := b.operands(locals, exit.Args)[0].atoms[0]
	b.braces("if "+condition.use()+" ", func() { b.add(assignmentLine, []*atom{chosen}, then.use()) })
	return chosen
}
