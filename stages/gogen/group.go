package gogen

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/graph"
)

// maxGroupNodes stops a Go function from growing when it need not: the Go compiler's
// time is more than linear in a function's size.
const maxGroupNodes = 5000

// A group is one Go function. It holds whole cycles of tail calls, so a loop takes no
// stack, and also what only its own members tail-call. A tail call out of it is a Go
// call, but can never lead back. Functions go by their position in the program.
type group struct {
	name    string
	members []int
	// entries are the members that are called from outside.
	entries  []int
	nodes    int
	fallible bool
	// exported says that the group is Run itself.
	exported bool
}

type layout struct {
	// groups has every function that the entry can reach, callers first if not recursive.
	groups  []*group
	groupOf []*group
	// jumpedTo says which functions need a label.
	jumpedTo []bool
	// recursive says that calls may nest without bound, so that their depth is counted.
	recursive bool
	*safety
}

type callGraph struct {
	all, tail [][]int
	// nested has each call that is not a tail call, as caller and callee.
	nested  [][2]int
	reached []int
}

func callGraphOf(p *core.Program, entry int) *callGraph {
	c := &callGraph{all: make([][]int, len(p.Functions)), tail: make([][]int, len(p.Functions)), reached: []int{entry}}
	seen := map[int]bool{entry: true}
	for i := 0; i < len(c.reached); i++ {
		caller := c.reached[i]
		for n := range p.Functions[caller].Nodes() {
			id, _, ok := n.Callee()
			if !ok {
				continue
			}
			callee, _ := p.Index(id)
			if c.all[caller] = append(c.all[caller], callee); n.Exit != nil {
				c.tail[caller] = append(c.tail[caller], callee)
			} else {
				c.nested = append(c.nested, [2]int{caller, callee})
			}
			if !seen[callee] {
				seen[callee], c.reached = true, append(c.reached, callee)
			}
		}
	}
	return c
}

func layOut(p *core.Program) layout {
	entry, _ := p.Index(p.Entry)
	calls := callGraphOf(p, entry)
	l := layout{groupOf: make([]*group, len(p.Functions)), jumpedTo: make([]bool, len(p.Functions))}
	cycle, loop := graph.Components(calls.all), graph.Components(calls.tail)
	called := map[int]bool{entry: true}
	for _, call := range calls.nested {
		called[call[1]], l.recursive = true, l.recursive || cycle[call[0]] == cycle[call[1]]
	}
	members := map[int]int{}
	for _, i := range calls.reached {
		members[cycle[i]]++
	}
	l.safety = findSafety(p, slices.SortedFunc(slices.Values(calls.reached), func(a, b int) int { return cycle[a] - cycle[b] }),
		func(i int) bool { return members[cycle[i]] > 1 || slices.Contains(calls.all[i], i) })
	// tailCallers has the groups that tail-call each function from outside its loop.
	tailCallers := make([][]*group, len(p.Functions))
	order := slices.SortedFunc(slices.Values(calls.reached), func(a, b int) int { return cmp.Or(loop[a]-loop[b], a-b) })
	for len(order) > 0 {
		count := 1
		for count < len(order) && loop[order[count]] == loop[order[0]] {
			count++
		}
		g := l.place(p, order[:count], called, tailCallers)
		for _, member := range order[:count] {
			for _, callee := range calls.tail[member] {
				if loop[callee] != loop[member] {
					tailCallers[callee] = append(tailCallers[callee], g)
				}
			}
		}
		order = order[count:]
	}
	for _, caller := range calls.reached {
		for _, callee := range calls.tail[caller] {
			l.jumpedTo[callee] = l.jumpedTo[callee] || l.groupOf[callee] == l.groupOf[caller]
		}
	}
	slices.SortFunc(l.groups, func(a, b *group) int {
		return cmp.Or(cycle[a.entries[0]]-cycle[b.entries[0]], a.entries[0]-b.entries[0])
	})
	return l
}

// place puts a loop into the group of its callers if they have only one, and
// otherwise into a new group.
func (l *layout) place(p *core.Program, loop []int, called map[int]bool, tailCallers [][]*group) *group {
	own := &group{}
	var callers []*group
	for _, member := range loop {
		if called[member] {
			callers = append(callers, own)
		}
		if callers = append(callers, tailCallers[member]...); called[member] || len(tailCallers[member]) > 0 {
			own.entries = append(own.entries, member)
		}
		own.nodes += p.Functions[member].Body.NodeCount()
	}
	g := own
	if callers = slices.Compact(callers); len(callers) == 1 && callers[0] != own && callers[0].nodes+own.nodes <= maxGroupNodes {
		g = callers[0]
		g.nodes += own.nodes
	} else {
		first := p.Functions[own.entries[0]]
		own.name, own.fallible = fmt.Sprintf("f%d", first.ID), l.recursive || l.raises[own.entries[0]]
		own.members = own.entries[:1:1]
		l.groups = append(l.groups, own)
	}
	for _, member := range loop {
		if l.groupOf[member] = g; member != g.members[0] {
			g.members = append(g.members, member)
		}
	}
	return g
}
