package reads

import "github.com/nauxflow/nauxflow/core"

// The last splits of a decision tree are those that a processor can least predict. If a
// few branches only choose among float constants, their Lets are moved above the first,
// and the printer then writes conditional moves.
const (
	// mostHoistedBranches was chosen by measurement: on a model of 1,000 trees, 3, 7 and 31 were all slower.
	mostHoistedBranches = 12
	mostHoistedLets     = 2 // for each branch: a read and a comparison
)

// A hoister moves Lets up to the end of a block.
type hoister struct {
	// isSafe reports whether a read is in range at that place.
	isSafe func(read *core.RValue) bool
}

// hoist reports whether b ends in such a choice, and if so moves the Lets.
func (h hoister) hoist(b *core.Block) bool {
	branches := 0
	if !h.choosesAConstant(&b.Exit, &branches) {
		return false
	}
	for inner := range b.Blocks() {
		if inner != b {
			b.Lets, inner.Lets = append(b.Lets, inner.Lets...), nil
		}
	}
	return true
}

// choosesAConstant adds the branches that it meets to a count.
func (h hoister) choosesAConstant(e *core.Exit, branches *int) bool {
	if e.Kind == core.Return {
		return !e.Args[0].IsLocal() && e.Args[0].Value().Kind() == core.KindF64
	}
	*branches++
	if e.Kind != core.If || *branches > mostHoistedBranches {
		return false
	}
	for i := range e.Arms {
		arm := &e.Arms[i].Body
		if !h.canMove(arm.Lets) || !h.choosesAConstant(&arm.Exit, branches) {
			return false
		}
	}
	return true
}

func (h hoister) canMove(lets []core.Let) bool {
	if len(lets) > mostHoistedLets {
		return false
	}
	for i := range lets {
		r := &lets[i].Value
		isTotalPrimitive := r.Kind == core.Apply && len(r.Faults()) == 0
		if !isTotalPrimitive && (r.Operation != core.OpPeek || !h.isSafe(r)) {
			return false
		}
	}
	return true
}
