// Package reads is R1's last pass. It finds the reads at constant indexes that cannot
// fail, because an earlier read or a comparison with len has shown the array to be long
// enough, perhaps in a caller. It makes those unchecked, drops the unused ones, and
// moves some above the branches that they stand under.
//
// It is not trusted. It notes in the witness what each function assumes, and the checker
// rejects an unchecked read that is not proved to be in range.
package reads

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// Improve changes a residual whose functions are all reached from the entry, and its witness.
func Improve(p *core.Program, w *canon.Witness) { improve(p, w, (*walker).covers) }

// improve takes the test of whether a read may be hoisted to where the walker is.
func improve(p *core.Program, witness *canon.Witness, canHoist func(*walker, *core.RValue) bool) {
	buffers := make([]map[core.Local]bool, len(p.Functions))
	if p.NeedsX2() {
		for i, f := range p.Functions {
			buffers[i] = buffersOf(f)
		}
	}
	assumed := assumedLengths(p, buffers)
	anyUnchecked := false
	for i, f := range p.Functions {
		if uncheck(f, assumed[i], buffers[i]) {
			anyUnchecked = true
			dropUnusedReads(f)
		}
		w := &walker{}
		h := hoister{isSafe: func(read *core.RValue) bool { return canHoist(w, read) }}
		w.onBranch = func(b *core.Block) bool { return !h.hoist(b) }
		w.start(f, assumed[i])
		w.walk(&f.Body, buffers[i])
		addReminders(f, assumed[i])
	}
	if !anyUnchecked {
		return
	}
	for i := range p.Functions {
		for param, length := range assumed[i] {
			if length > 0 {
				least := canon.LeastLength{Parameter: uint32(param), Length: uint32(length)}
				witness.Claims[i].Lengths = append(witness.Claims[i].Lengths, least)
			}
		}
	}
}

// uncheck turns each read that cannot fail into a peek, and reports whether there was any.
func uncheck(f *core.Function, assumed []int64, buffers map[core.Local]bool) (found bool) {
	w := &walker{}
	w.onLet = func(let *core.Let) {
		if w.covers(&let.Value) {
			let.Value = core.RValue{Kind: core.Operate, Operation: core.OpPeek, Args: let.Value.Args}
			found = true
		}
	}
	w.start(f, assumed)
	w.walk(&f.Body, buffers)
	return found
}

func dropUnusedReads(f *core.Function) {
	used := map[core.Local]bool{}
	for n := range f.Nodes() {
		if n.Kind == core.OperandNode && n.Operand.IsLocal() {
			used[n.Operand.Local()] = true
		}
	}
	for b := range f.Body.Blocks() {
		b.Lets = slices.DeleteFunc(b.Lets, func(let core.Let) bool {
			return let.Value.Operation == core.OpPeek && !used[let.Local]
		})
	}
}

// addReminders starts f with an unused peek at the last element that it assumes and reads
// of each parameter. The Go compiler checks that one read, and then need not check the rest.
func addReminders(f *core.Function, assumed []int64) {
	var reminders []core.Let
	for i, param := range f.Params {
		if assumed[i] == 0 {
			continue
		}
		peeks, last, unusedLocal := 0, int64(0), core.Local(len(f.Params))
		for n := range f.Nodes() {
			unusedLocal = max(unusedLocal, lastBoundBy(n)+1)
			if n.Kind != core.RValueNode || n.Let.Value.Operation != core.OpPeek {
				continue
			}
			if array, index, _ := constantRead(&n.Let.Value); array == param.Local && index < assumed[i] {
				peeks, last = peeks+1, max(last, index)
			}
		}
		if peeks > 1 {
			args := []core.Operand{core.Read(param.Local), core.Literal(core.I64Value(last))}
			reminders = append(reminders, core.Let{
				Local: unusedLocal + core.Local(len(reminders)), Type: param.Type.ElementRead(),
				Value: core.RValue{Kind: core.Operate, Operation: core.OpPeek, Args: args},
			})
		}
	}
	if reminders != nil {
		f.Body.Lets = append(reminders, f.Body.Lets...)
	}
}

// lastBoundBy returns the greatest local that a node binds, or 0.
func lastBoundBy(n core.Node) core.Local {
	if n.Let != nil {
		return n.Let.Local
	}
	last := core.Local(0)
	if n.Kind == core.TermNode {
		for _, arm := range n.Exit.Arms {
			for _, binding := range arm.Bindings {
				last = max(last, binding)
			}
		}
	}
	return last
}
