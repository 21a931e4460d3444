package golower

import (
	"go/types"

	"github.com/nauxflow/nauxflow/core"
)

// A Go value is a list of Core values, one for each leaf of its type. Package glue says what those are.

var (
	anyType    = types.Universe.Lookup("any").Type()
	boolType   = types.Typ[types.Bool]
	byteType   = types.Typ[types.Uint8]
	intType    = types.Typ[types.Int]
	stringType = types.Typ[types.String]
	bytesType  = types.NewSlice(byteType)
)

// split returns a value for each of some types, from their leaves.
func (l *lowering) split(leaves value, list ...types.Type) []value {
	values := make([]value, len(list))
	for i, t := range list {
		count := len(l.glue.LeavesOf(t))
		values[i], leaves = leaves[:count:count], leaves[count:]
	}
	return values
}

// partOf returns one part of a value that has parts.
func (l *lowering) partOf(whole value, t types.Type, i int) value {
	parts, _ := l.glue.PartsOf(t)
	return l.split(whole, parts[:i+1]...)[i]
}

func (b *builder) zero(t types.Type) (zeros value) {
	for _, leaf := range b.glue.LeavesOf(t) {
		zeros = append(zeros, b.zeroLeaf(leaf))
	}
	return zeros
}

func (b *builder) zeroLeaf(t types.Type) operand {
	if array, isArray := t.Underlying().(*types.Array); isArray {
		return b.sliceOfArray(b.allocate(t), array)
	}
	return b.zeroOf(b.glue.Carrier(t))
}

func (b *builder) zeroOf(t *core.Type) operand {
	switch t {
	case core.Bool:
		return truth(false)
	case core.I64:
		return integer(0)
	case core.F64:
		return float(0)
	case core.Text:
		return b.text("")
	case byteArray:
		return b.operate(core.OpBytesOf, b.text(""))
	}
	return b.operateAs(t, core.OpZero, integer(0))
}
