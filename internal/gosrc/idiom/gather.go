package idiom

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// IsGathered reports whether v is a value of a slice variable that starts as nil, grows by one element at a time, and
// is returned. Nothing else looks at its capacity, or at its elements.
func IsGathered(v ssa.Value) bool {
	const mostValues = 64
	values, isReturned := []ssa.Value{v}, false
	for i := 0; i < len(values); i++ {
		related, isAllowed := sourcesOfGathered(values[i])
		if !isAllowed || i == mostValues {
			return false
		}
		for _, user := range *values[i].Referrers() {
			switch user := user.(type) {
			case *ssa.Return:
				isReturned = true
			case *ssa.Phi:
				related = append(related, user)
			case *ssa.Call:
				if !IsBuiltin(user, "len") {
					related = append(related, user)
				}
			default:
				return false
			}
		}
		for _, other := range related {
			if _, isNil := other.(*ssa.Const); !isNil && !slices.Contains(values, other) {
				values = append(values, other)
			}
		}
	}
	return isReturned && areOneVariable(values)
}

// sourcesOfGathered lists the values that one of such a variable's comes from.
func sourcesOfGathered(v ssa.Value) (sources []ssa.Value, isAllowed bool) {
	switch v := v.(type) {
	case *ssa.Phi:
		return slices.Clone(v.Edges), true
	case *ssa.Call:
		if IsBuiltin(v, "append") && CountListed(v.Call.Args[1]) == 1 {
			return []ssa.Value{v.Call.Args[0]}, true
		}
	}
	return nil, false
}

// areOneVariable reports whether no value is used once another has been computed. Two that were could share an array.
func areOneVariable(values []ssa.Value) bool {
	for _, v := range values {
		walk := walkBack{values, v, map[*ssa.BasicBlock]bool{}}
		for _, user := range *v.Referrers() {
			if !walk.isLatestAt(user) {
				return false
			}
		}
	}
	return true
}

// A walkBack goes from the uses of one value to where it is computed, and looks for the others on the way.
type walkBack struct {
	values []ssa.Value
	used   ssa.Value
	seen   map[*ssa.BasicBlock]bool
}

func (w walkBack) isLatestAt(user ssa.Instruction) bool {
	block := user.Block()
	phi, isPhi := user.(*ssa.Phi)
	if !isPhi {
		return w.isLatestAfter(block, block.Instrs[:slices.Index(block.Instrs, user)])
	}
	for i, before := range block.Preds {
		if phi.Edges[i] == w.used && !w.isLatestAfter(before, before.Instrs) {
			return false
		}
	}
	return true
}

// isLatestAfter takes the first instructions of a block.
func (w walkBack) isLatestAfter(block *ssa.BasicBlock, code []ssa.Instruction) bool {
	for _, instruction := range slices.Backward(code) {
		if v, isValue := instruction.(ssa.Value); isValue && slices.Contains(w.values, v) {
			return v == w.used
		}
	}
	for _, before := range block.Preds {
		if !w.seen[before] {
			w.seen[before] = true
			if !w.isLatestAfter(before, before.Instrs) {
				return false
			}
		}
	}
	return true
}
