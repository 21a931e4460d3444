package r1

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/graph"
)

// This file knows the shapes of residual that are no faster than their source, for a reason other than their
// number of branches. weigh.go keeps a call in their place.

// isMostlyCalls reports whether many branches each wait for a call, as in a search among strings. The calls take as
// long as they did, and the processor has many more places to return to, so that pays only if much else is gone.
func isMostlyCalls(variants []*variant, total weight) bool {
	const decidedForEachCall = 5
	calls := 0
	for _, v := range variants {
		v.body.each(func(b *block) {
			if len(b.arms) > 0 && slices.ContainsFunc(b.lets, (*local).callsHost) {
				calls++
			}
		})
	}
	return calls > branchesOfAnyScan && 2*calls > total.branches && total.decided < decidedForEachCall*calls
}

// inPlace has the functions of the library that the printer writes out where they are used.
var inPlace = []string{"strings.HasPrefix", "strings.HasSuffix", "utf8.DecodeRuneInString"}

func (l *local) callsHost() bool {
	op := l.operation
	return l.live && op != nil && (op == core.OpTextLess || l.isForeignCall() ||
		op.Library() != nil && !slices.Contains(inPlace, op.String()))
}

// isForeignCall reports whether a local runs code of the host that may raise or use memory, as a kept call does.
func (l *local) isForeignCall() bool {
	return l.operation == core.OpForeignEffect || l.operation == core.OpForeignStep
}

// onlyPassesOn reports whether the residual just hands its arguments to calls that were kept, as its source does.
func (s *specializer) onlyPassesOn(total weight) bool {
	body, calls := &s.entry.body, false
	for _, l := range body.lets {
		switch {
		case l.isForeignCall():
			calls = true
		case l.live && l.operation != core.OpWrap && l.kind != core.Project && l.kind != core.Tuple && !l.isConstant():
			return false
		}
	}
	return calls && body.exit == core.Return && !s.hasDoneWork(total) && len(s.keptCalls()) > 0
}

// onlyUsesRealData reports whether a small residual decides next to nothing, and has the host read static data that
// is not in the tables, such as a map whose keys are arrays, or a slice that a kept call searches.
// All that it adds is to take the arguments apart and to find that data.
func (s *specializer) onlyUsesRealData(variants []*variant, total weight) bool {
	const mostBranches = 8
	isFixedWrap := func(o operand) bool {
		isLocal := func(o operand) bool { return o.local != nil }
		return isLocal(o) && o.local.operation == core.OpWrap && !slices.ContainsFunc(o.local.args, isLocal)
	}
	keepsCalls := len(s.keptCalls()) > 0
	readsIt := func(l *local) bool {
		isHostWork := l.live && l.operation == core.OpForeign || keepsCalls && l.isForeignCall()
		return isHostWork && slices.ContainsFunc(l.args, isFixedWrap)
	}
	return hasLet(variants, readsIt) && total.branches <= mostBranches && !s.hasDoneWork(total)
}

// onlyAddsOverhead reports whether a residual decides next to nothing, and uses something that the source says is slow.
func (s *specializer) onlyAddsOverhead(variants []*variant, total weight) bool {
	// An overhead is passed from variant to variant, and is known by its type.
	isOverhead := func(o operand) bool {
		hasItsType := func(v value) bool { return v.local != nil && v.local.typ == o.local.typ }
		return o.local != nil && slices.ContainsFunc(s.overheads, hasItsType)
	}
	usesOne := func(l *local) bool { return l.isEffect() && slices.ContainsFunc(l.args, isOverhead) }
	return hasLet(variants, usesOne) && !s.hasDoneWork(total)
}

func hasLet(variants []*variant, matches func(*local) bool) (found bool) {
	for _, v := range variants {
		v.body.each(func(b *block) { found = found || slices.ContainsFunc(b.lets, matches) })
	}
	return found
}

func (s *specializer) hasDoneWork(total weight) bool {
	const decidedByLoads = 8 // a load of a static reference decides whether it is nil
	return total.decided > decidedByLoads || s.hasFoldedLibrary
}

// hasLoopToCut reports whether a cycle of tail calls is too large for one Go function. The printer would cut it into
// parts, and each step from one to another costs more than an interpreter's dispatch.
func hasLoopToCut(variants []*variant) bool {
	const mostNodes = 20_000 // as in the printer
	numbers := map[*variant]int{}
	for i, v := range variants {
		numbers[v] = i
	}
	tailCallees, nodes := make([][]int, len(variants)), make([]int, len(variants))
	for i, v := range variants {
		v.body.each(func(b *block) {
			nodes[i] += b.nodeCount()
			if b.call != nil {
				tailCallees[i] = append(tailCallees[i], numbers[b.call.callee])
			}
		})
	}
	inLoop, members := map[int]int{}, map[int]int{}
	for i, loop := range graph.Components(tailCallees) {
		inLoop[loop] += nodes[i]
		members[loop]++
		if members[loop] > 1 && inLoop[loop] > mostNodes {
			return true
		}
	}
	return false
}

// nodeCount is about how many nodes of Core a block is written as, without its arms.
func (b *block) nodeCount() int {
	count := 2
	for _, l := range b.lets {
		if l.live {
			count += 2 + len(l.args) + l.call.nodeCount()
		}
	}
	if b.call != nil && len(b.call.callee.callers) > 1 { // or else it is written in place
		count += b.call.nodeCount()
	}
	return count
}

func (c *call) nodeCount() (count int) {
	if c != nil {
		for _, param := range c.callee.params {
			if param.live {
				count++
			}
		}
	}
	return count
}

// keepChases keeps the calls around each loop that follows static references where the input leads it, as the walk of
// a trie does. Each step reads several tables in turn, where the source follows one pointer. It reports whether it
// kept any.
func (s *specializer) keepChases(variants []*variant) (isKept bool) {
	k := keeper{map[frameOfVariant]bool{}}
	for _, v := range variants {
		for _, read := range v.lookups {
			if read.result.live && read.result.isRow && dependsOnItself(read.result) {
				isKept = k.keepInnermost(read.offers) || s.keepEntry() || isKept
			}
		}
	}
	return isKept
}

// dependsOnItself reports whether a local is computed from the value that it had in an earlier turn of a loop.
func dependsOnItself(start *local) bool {
	const mostToFollow = 2000
	seen, work := map[*local]bool{}, []*local{start}
	for i := 0; i < min(len(work), mostToFollow); i++ {
		sources := work[i].args
		if owner := work[i].owner; owner != nil {
			for _, c := range owner.callers {
				sources = append(sources, c.args[work[i].index])
			}
		}
		for _, source := range sources {
			if l := source.local; l != nil && !seen[l] {
				seen[l], work = true, append(work, l)
			}
		}
		if seen[start] {
			return true
		}
	}
	return false
}
