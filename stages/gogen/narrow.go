package gogen

import (
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file gives a table of integers the narrowest Go type that holds them all, so that more of it fits in the
// processor's caches. That is only for a table that is read and sliced and never handed on, where each read converts
// its element. Any other use of such a table would not compile.

// An integerType is one that a table may have.
type integerType struct {
	name        string
	size        int
	least, most int64
}

var integerTypes = []integerType{
	{"uint8", 1, 0, math.MaxUint8},
	{"int8", 1, math.MinInt8, math.MaxInt8},
	{"uint16", 2, 0, math.MaxUint16},
	{"int16", 2, math.MinInt16, math.MaxInt16},
	{"uint32", 4, 0, math.MaxUint32},
	{"int32", 4, math.MinInt32, math.MaxInt32},
	{"int64", 8, math.MinInt64, math.MaxInt64},
}

func narrowestFor(numbers []int64) integerType {
	var least, most int64
	for _, n := range numbers {
		least, most = min(least, n), max(most, n)
	}
	holdsAll := func(t integerType) bool { return t.least <= least && most <= t.most }
	return integerTypes[slices.IndexFunc(integerTypes, holdsAll)]
}

// narrowable returns the Lets of a program that are constant arrays of integers, and are never handed on.
func narrowable(p *core.Program) map[*core.Let]bool {
	found := map[*core.Let]bool{}
	for _, f := range p.Functions {
		// tableOf has the constant that each local is a part of, if any.
		tableOf := map[core.Operand]*core.Let{}
		handOn := func(operands []core.Operand) {
			for _, operand := range operands {
				delete(found, tableOf[operand])
			}
		}
		for block := range f.Body.Blocks() {
			for i := range block.Lets {
				let, table := &block.Lets[i], (*core.Let)(nil)
				switch r := &let.Value; {
				case r.Kind == core.Constant && r.Array.Element == core.KindI64:
					found[let], table = true, let
				case isSlicing(r.Operation):
					table = tableOf[r.Args[0]]
				case !isReading(r):
					handOn(r.Args)
				}
				tableOf[core.Read(let.Local)] = table
			}
			handOn(block.Exit.Args)
		}
	}
	return found
}

func isSlicing(operation *core.Operation) bool {
	return operation == core.OpDrop || operation == core.OpTake || operation == core.OpClip
}

func isReading(r *core.RValue) bool {
	if r.Kind == core.Apply {
		return r.Primitive == core.ArrayGetI64 || r.Primitive == core.ArrayLenI64
	}
	return slices.Contains([]*core.Operation{core.OpGet, core.OpPeek, core.OpLen, core.OpCap}, r.Operation)
}

// converting returns the form for some operands. If it reads from a narrow table, it converts the element.
func converting(f form, operands []*atom) form {
	if f.value == getElement.value && operands[0].isNarrow {
		f.value = getByte.value
	}
	return f
}
