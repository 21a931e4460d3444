package syntax

import (
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// In Core a buffer has one owner: naming it again, putting it in a tuple or passing it to a function all use it up.
// The text is freer. There a buffer is used up only when it is set or kept, and until then it may be read through any
// of its names, and lent to functions that only read it. The files buffer*.go bridge the two:
//
//   - buffer_loss.go finds the parameters that a function sets or keeps. The others can be lent.
//   - buffer_custody.go follows each buffer along a path, and takes tuples apart and rebuilds them as it is needed.
//   - buffer_thread.go rewrites a function with those. Where an argument is used after a call, it calls a version of
//     the callee that gives a tuple: the result, and then the arguments that were lent.
//
// A function that already keeps to Core's rule comes out as it went in, so printed programs compile back.

// A lender makes the versions of a program's functions.
type lender struct {
	*compiler
	drafts map[core.FunctionID]*draft
	losses map[variable]loss
	// ids has the id of each version asked for, and queue the versions in that order.
	ids   map[versionKey]core.FunctionID
	queue []version
	// hasVersion has the drafts whose own id a version has taken.
	hasVersion map[*draft]bool
	// reportedLosses has the places of those whose buffer was used afterwards.
	reportedLosses map[span]bool
	// written counts the nodes of all versions.
	written int
}

// A version of a function hands back the parameters at some positions.
type version struct {
	*draft
	id   core.FunctionID
	lent []int
}

type versionKey struct {
	of   core.FunctionID
	lent string
}

// threadBuffers returns the program's functions, in which each buffer has one owner at a time.
func (c *compiler) threadBuffers(drafts []*draft) []*draft {
	l := &lender{
		compiler: c, drafts: map[core.FunctionID]*draft{},
		ids: map[versionKey]core.FunctionID{}, hasVersion: map[*draft]bool{}, reportedLosses: map[span]bool{},
	}
	var finished []*draft
	for _, d := range drafts {
		switch {
		case d.isBroken:
		case d.usesBuffers:
			l.drafts[d.function.ID] = d
		default:
			finished = append(finished, d)
		}
	}
	l.findLosses(drafts)
	for _, d := range drafts {
		// A lifted function that takes a buffer is made only in the versions that are called.
		takesBuffer := slices.ContainsFunc(d.function.Params, func(p core.Param) bool {
			return p.Type != nil && p.Type.HasBuffer()
		})
		if !d.isLifted || !takesBuffer {
			l.versionOf(d.function.ID, nil)
		}
	}
	for i := 0; i < len(l.queue); i++ {
		finished = append(finished, l.write(l.queue[i]))
	}
	return finished
}

// versionOf returns the id of the version of a function that hands back the parameters at these positions.
func (l *lender) versionOf(function core.FunctionID, lent []int) core.FunctionID {
	d := l.drafts[function]
	if d == nil { // it has no buffer, or has a mistake
		return function
	}
	key := versionKey{function, fmt.Sprint(lent)}
	if id, ok := l.ids[key]; ok {
		return id
	}
	id := function
	if l.hasVersion[d] {
		id = core.FunctionID(l.takeID(&l.functionIDs, binder{name: name{at: d.names.Span}}))
	}
	l.hasVersion[d], l.ids[key] = true, id
	l.queue = append(l.queue, version{d, id, lent})
	return id
}

// write goes through a function twice. The rehearsal lends all that can be lent, to learn which loans are needed.
func (l *lender) write(v version) *draft {
	needed := map[loan]bool{}
	rehearsal := l.newThreader(v, needed)
	rehearsal.isRehearsal = true
	rehearsal.block(&v.function.Body, &core.Block{})

	t := l.newThreader(v, needed)
	function, made := *v.function, *v.draft
	function.ID, function.Result, function.Body = v.id, t.result, core.Block{}
	t.block(&v.function.Body, &function.Body)
	made.function, made.names.ID, made.names.Nodes = &function, v.id, t.spans
	if len(v.lent) > 0 {
		made.names.Result = nil
	}
	if v.id != v.function.ID {
		made.names.Name += "_lent"
	}
	return &made
}
