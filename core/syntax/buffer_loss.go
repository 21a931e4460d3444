package syntax

import (
	"fmt"

	"github.com/nauxflow/nauxflow/core"
)

// A loss says where and how a buffer was used up, for the error if it is used again.
type loss struct {
	at span
	// how follows "it was", and hint says what to do instead.
	how, hint string
}

func lossBySet(at span) loss {
	return loss{at, "set", "set gives the buffer: write `let a = set(a, i, v);`, and read any old elements before that"}
}

func lossByConstructor(at span) loss {
	return loss{at, "put in a constructor", "take it out again with match"}
}

func lossByMatch(at span) loss {
	return loss{at, "taken apart by match", "have each arm give the buffer back, and use the match's result"}
}

func lossByReturn(at span) loss {
	return loss{at, "given as a branch's value", "use that value from here on"}
}

func lossByRepeat(at span) loss {
	return loss{at, "already given", "a buffer cannot be in two places: make a second one"}
}

// A variable is a local of a function.
type variable struct {
	function core.FunctionID
	local    core.Local
}

// lossAtCall returns how a call uses up the argument at a position, if it does.
func (l *lender) lossAtCall(function core.FunctionID, position int, at span) (loss, bool) {
	callee := l.drafts[function]
	if callee == nil {
		return loss{}, false
	}
	within, isLost := l.losses[variable{function, callee.function.Params[position].Local}]
	if !isLost || callee.isLifted {
		return within, isLost
	}
	how := fmt.Sprintf("passed to %s, which sets or keeps it,", callee.names.Name)
	return loss{at, how, fmt.Sprintf("have %s return the buffer, and use that from here on", callee.names.Name)}, true
}

// A flow leads from a variable to one that is made from it, or to the parameter that it is passed as.
type flow struct {
	from variable
	// isCall says that it is passed as the argument at this position, in the call at this place.
	isCall   bool
	position int
	at       span
}

// A lossFinder spreads each loss back along the flows that lead to it.
type lossFinder struct {
	*lender
	flowsTo map[variable][]flow
	// lost has the variables of lender.losses, in the order found.
	lost []variable
}

// findLosses notes each variable of which some path may use up some part.
func (l *lender) findLosses(drafts []*draft) {
	l.losses = map[variable]loss{}
	f := &lossFinder{lender: l, flowsTo: map[variable][]flow{}}
	for _, d := range drafts {
		if l.drafts[d.function.ID] != nil {
			f.function(d)
		}
	}
	for i := 0; i < len(f.lost); i++ {
		to := f.lost[i]
		for _, in := range f.flowsTo[to] {
			why := l.losses[to]
			if in.isCall {
				why, _ = l.lossAtCall(to.function, in.position, in.at)
			}
			f.lose(in.from, why)
		}
	}
}

func (f *lossFinder) lose(v variable, why loss) {
	if _, known := f.losses[v]; !known {
		f.losses[v] = why
		f.lost = append(f.lost, v)
	}
}

func (f *lossFinder) function(d *draft) {
	types := d.function.LocalTypes()
	number := -1
	var term span
	for n := range d.function.Nodes() {
		number++
		switch {
		case n.Kind == core.TermNode:
			term = d.names.Nodes[number]
		case n.Kind == core.OperandNode && n.Operand.IsLocal() && types[n.Operand.Local()].HasBuffer():
			f.use(variable{d.function.ID, n.Operand.Local()}, n, term)
		}
	}
}

// use notes what becomes of a variable that holds a buffer, at the operand n of the term at some place.
func (f *lossFinder) use(v variable, n core.Node, at span) {
	if n.Exit != nil {
		switch n.Exit.Kind {
		case core.TailCall:
			f.pass(v, n.Exit.Callee, int(n.Step.Index), at)
		case core.Case:
			f.lose(v, lossByMatch(at))
		default:
			f.lose(v, lossByReturn(at))
		}
		return
	}
	r := &n.Let.Value
	switch {
	case r.Kind == core.Call:
		f.pass(v, r.Callee, int(n.Step.Index), at)
	case r.Kind == core.Construct:
		f.lose(v, lossByConstructor(at))
	case r.Operation == core.OpSet:
		f.lose(v, lossBySet(at))
	case n.Let.Type.HasBuffer(): // another name for it, a field of it, or a tuple with it
		made := variable{v.function, n.Let.Local}
		f.flowsTo[made] = append(f.flowsTo[made], flow{from: v})
	}
}

func (f *lossFinder) pass(v variable, function core.FunctionID, position int, at span) {
	if callee := f.drafts[function]; callee != nil {
		param := variable{function, callee.function.Params[position].Local}
		f.flowsTo[param] = append(f.flowsTo[param], flow{from: v, isCall: true, position: position, at: at})
	}
}
