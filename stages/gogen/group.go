package gogen

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/graph"
)

// The Go compiler's time is more than linear in a function's size. So a Go function takes in
// no more Core functions once it has maxGroupNodes, and a loop of more than maxLoopNodes is split.
// Where a function is placed decides only how a call of it is printed, and never what it does.
// Only tests change these.
var (
	maxGroupNodes = 5000
	maxLoopNodes  = 20_000
)

// A group is one Go function. It holds whole loops, which are cycles of tail calls, and also what
// only its own members tail-call. A tail call out of it is a Go call, but can never lead back,
// so a loop takes no stack. Core functions go by their position in the program.
type group struct {
	members []int
	// entries are the members that are called from outside it.
	entries []int
	nodes   int
	// hasCycle says that a goto in it can lead back.
	hasCycle bool
	// door is set if there is more than one entry, or if the group is a part of a split loop.
	door *door
	// part counts from 1 among the parts of a split loop, and is otherwise 0.
	part int
}

// A door is a Go function whose one argument is a struct, which says what member to start at and
// holds the arguments. For a split loop, the door calls one part after another, and a part
// goes on to another part by returning such a struct.
type door struct {
	// first is the member that the door is named for.
	first int
	parts []*group
	// fields has the names of the struct's fields, by their Go type, and fieldTypes their types, in order.
	fields     map[string][]string
	fieldTypes []string
}

// A placement has every function that the entry can reach.
type placement struct {
	// groups starts with the outer group: the Go function that the program is called by. It
	// tail-calls the entry, and has no entries of its own.
	groups  []*group
	groupOf []*group
	// callers has, for each function, one element for each call of it.
	callers [][]caller
	// recursive says that calls may nest without bound.
	recursive bool
}

type caller struct {
	// function is outer for the outer group's call.
	function int
	tail     bool
}

const outer = -1

func place(p *core.Program) *placement {
	count := len(p.Functions)
	placed := &placement{groups: []*group{{}}, groupOf: make([]*group, count), callers: make([][]caller, count)}
	reached := placed.findCallers(p)

	calls, tailCalls := make([][]int, count), make([][]int, count)
	for _, callee := range reached {
		for _, c := range placed.callers[callee] {
			if c.function == outer {
				continue
			}
			calls[c.function] = append(calls[c.function], callee)
			if c.tail {
				tailCalls[c.function] = append(tailCalls[c.function], callee)
			}
		}
	}
	cycleOf := graph.Components(calls)
	for _, callee := range reached {
		recurs := func(c caller) bool { return !c.tail && cycleOf[c.function] == cycleOf[callee] }
		placed.recursive = placed.recursive || slices.ContainsFunc(placed.callers[callee], recurs)
	}

	// A function in no cycle is a loop by itself. Each loop comes after those that tail-call it.
	loops, loopOf := make([][]int, count), graph.Components(tailCalls)
	for _, function := range reached {
		loops[loopOf[function]] = append(loops[loopOf[function]], function)
	}
	for _, loop := range loops {
		if len(loop) > 0 {
			placed.placeLoop(p, loop)
		}
	}
	for _, g := range placed.groups[1:] {
		placed.findEntries(g)
	}
	return placed
}

// findCallers returns the functions that the entry can reach. It goes depth first, so that a
// function tends to stand beside its caller.
func (placed *placement) findCallers(p *core.Program) (reached []int) {
	entry, _ := p.Index(p.Entry)
	placed.callers[entry] = []caller{{outer, true}}
	seen := make([]bool, len(p.Functions))
	for stack := []int{entry}; len(stack) > 0; {
		function := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if seen[function] {
			continue
		}
		seen[function] = true
		reached = append(reached, function)
		for node := range p.Functions[function].Nodes() {
			if id, _, calls := node.Callee(); calls {
				callee, _ := p.Index(id)
				placed.callers[callee] = append(placed.callers[callee], caller{function, node.Exit != nil})
				stack = append(stack, callee)
			}
		}
	}
	return reached
}

// placeLoop adds a loop to the group of its callers, or else to new groups.
func (placed *placement) placeLoop(p *core.Program, loop []int) {
	nodes, allocates := 0, false
	for _, member := range loop {
		nodes += p.Functions[member].Body.NodeCount()
		allocates = allocates || hasLet(p.Functions[member], isMaker)
	}
	if nodes > maxLoopNodes && len(loop) > 1 {
		placed.splitLoop(p, loop)
		return
	}
	// Go takes all that is below a cycle's label to be inside the cycle. What is made there and passed to a goto would
	// go on the heap, so its maker starts a group. Within a cycle, that would gain nothing.
	isCycle := len(loop) > 1 || slices.Contains(placed.callers[loop[0]], caller{loop[0], true})
	g := placed.onlyTailCaller(loop)
	if g == nil || allocates && g.hasCycle && !isCycle || g.nodes > 0 && g.nodes+nodes > maxGroupNodes {
		g = placed.newGroup()
	}
	g.hasCycle = g.hasCycle || isCycle
	for _, member := range loop {
		placed.add(p, g, member)
	}
}

// onlyTailCaller returns the one group that tail-calls a loop, if nothing else calls it.
func (placed *placement) onlyTailCaller(loop []int) (only *group) {
	for _, member := range loop {
		for _, c := range placed.callers[member] {
			g := placed.groupOfCaller(c)
			switch {
			case !c.tail || g != nil && only != nil && g != only:
				return nil
			case g != nil: // the loop's own members have no group yet
				only = g
			}
		}
	}
	return only
}

func (placed *placement) splitLoop(p *core.Program, loop []int) {
	shared := &door{first: loop[0]}
	var part *group
	for _, member := range loop {
		if part == nil || part.nodes >= maxGroupNodes {
			part = placed.newGroup()
			shared.parts = append(shared.parts, part)
			part.door, part.part, part.hasCycle = shared, len(shared.parts), true
		}
		placed.add(p, part, member)
	}
}

func (placed *placement) findEntries(g *group) {
	isOutside := func(c caller) bool { return !c.tail || placed.groupOfCaller(c) != g }
	for _, member := range g.members {
		if slices.ContainsFunc(placed.callers[member], isOutside) {
			g.entries = append(g.entries, member)
		}
	}
	if len(g.entries) > 1 && g.door == nil {
		g.door = &door{first: g.entries[0]}
	}
}

func (placed *placement) newGroup() *group {
	g := &group{}
	placed.groups = append(placed.groups, g)
	return g
}

func (placed *placement) add(p *core.Program, g *group, member int) {
	placed.groupOf[member] = g
	g.members = append(g.members, member)
	g.nodes += p.Functions[member].Body.NodeCount()
}

func (placed *placement) groupOfCaller(c caller) *group {
	if c.function == outer {
		return placed.groups[0]
	}
	return placed.groupOf[c.function]
}

func hasLet(f *core.Function, matches func(*core.Let) bool) bool {
	for block := range f.Body.Blocks() {
		for i := range block.Lets {
			if matches(&block.Lets[i]) {
				return true
			}
		}
	}
	return false
}

func isMaker(let *core.Let) bool {
	return let.Value.Operation == core.OpMake || let.Value.Operation == core.OpNew
}
