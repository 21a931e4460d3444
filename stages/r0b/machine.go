// Package r0b is R0's static evaluation: B1, which walks the entry alone, and B2,
// which also runs the calls that are cleared.
//
// It is trusted, as a part of r0d.validate. It is right because it runs only the nodes that the certificate clears,
// in the source's order and by the primitives of package core. So each fact that it records holds in every run with
// these static values.
//
// A call is cleared only if every node of its callee is, and of that one's callees.
// So only the entry's first frame can hold a hole, skip a node or halt (entry.go),
// and the frames above it run with no checks but the budgets (machine.go).
//
// The encoding of B2's evaluation puts the outcome before the trace, and the trace can
// take gigabytes. So B2 runs once to find the outcome, and again to stream the trace
// into a hash (trace.go).
package r0b

import (
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/stages/r0a"
)

// maxFrames bounds the depth of static calls. It includes the entry's frame.
const maxFrames = 256

// A function is a linked function with its nodes numbered.
type function struct {
	original *core.Function
	slots    int
	body     block
	paths    paths
}

// A block knows the number of its first node, and the blocks within it.
type block struct {
	*core.Block
	first int
	arms  []block
}

// number gives b and its arms their node numbers, from *next on.
func number(b *core.Block, next *int) block {
	numbered := block{Block: b, first: *next, arms: make([]block, len(b.Exit.Arms))}
	*next += (&core.Block{Lets: b.Lets, Exit: core.Exit{Args: b.Exit.Args}}).NodeCount()
	for i := range numbered.arms {
		numbered.arms[i] = number(&b.Exit.Arms[i].Body, next)
	}
	return numbered
}

// A frame is a place in a function, with the values of its locals.
type frame struct {
	function *function
	block    *block
	// let is the position in block.Lets, and node the number of that term.
	let, node int
	slots     []core.Value
}

type machine struct {
	functions     []function
	budget, steps uint64
	// trace is nil unless the evaluation is being hashed.
	trace *trace
	// frames[i] is the frame with i below it. The entry's first is not kept here.
	frames [maxFrames]frame
	args   []core.Value
}

func newMachine(a *r0a.Admitted) *machine {
	request, _ := a.Request()
	linked, _ := a.Linked()
	m := &machine{functions: make([]function, len(linked)), budget: request.Budget.Steps}
	for i := range linked {
		m.functions[i] = function{
			original: a.Source().Functions[i], slots: linked[i].Slots, body: number(&linked[i].Body, new(int)),
		}
	}
	return m
}

// execute counts a run of nodes, and traces it. It reports whether the budget allows that.
func (m *machine) execute(f *function, first, count int) bool {
	if m.budget-m.steps < uint64(count) {
		return false
	}
	m.steps += uint64(count)
	if m.trace != nil {
		m.trace.add(f, first, count)
	}
	return true
}

// outOfSteps blames the first node that the budget does not cover, in a run from first.
func (m *machine) outOfSteps(f *function, first int) error {
	return diag.New("StepBudgetExceeded", "the static part of the program takes more than %d steps", m.budget).
		At(f.original.PathOf(first + int(m.budget-m.steps)).String()).
		InBudget("max_specialization_steps").
		Try("if this loop is meant to end, raise max_specialization_steps; otherwise check its exit condition")
}

// enter makes the frame at a depth, from m.args.
func (m *machine) enter(callee core.FunctionID, depth int) *frame {
	f, top := &m.functions[callee], &m.frames[depth]
	if len(top.slots) < f.slots {
		top.slots = make([]core.Value, f.slots)
	}
	copy(top.slots, m.args)
	top.function, top.block, top.let, top.node = f, &f.body, 0, 0
	return top
}

// call runs a cleared call, whose arguments are in m.args, with base frames below it.
func (m *machine) call(callee core.FunctionID, base int) (core.Value, error) {
	depth := base
	top := m.enter(callee, depth)
	for {
		if top.let < len(top.block.Lets) {
			let := &top.block.Lets[top.let]
			count := 2 + len(let.Value.Args)
			if !m.execute(top.function, top.node, count) {
				return core.Value{}, m.outOfSteps(top.function, top.node)
			}
			if let.Value.Kind != core.Call {
				top.slots[let.Local], _ = let.Value.Evaluate(top.slots) // what may raise is never cleared
				top.let, top.node = top.let+1, top.node+count
				continue
			}
			depth++
			if depth == maxFrames {
				return core.Value{}, tooDeep(top)
			}
			top.let, top.node = top.let+1, top.node+count
			m.args = core.AppendOperands(m.args[:0], let.Value.Args, top.slots)
			top = m.enter(let.Value.Callee, depth)
			continue
		}
		exit := &top.block.Exit
		if !m.execute(top.function, top.node, 1+len(exit.Args)) {
			return core.Value{}, m.outOfSteps(top.function, top.node)
		}
		switch exit.Kind {
		case core.TailCall:
			m.args = core.AppendOperands(m.args[:0], exit.Args, top.slots)
			top = m.enter(exit.Callee, depth)
		case core.Return:
			result := exit.Args[0].In(top.slots)
			if depth == base {
				return result, nil
			}
			depth--
			top = &m.frames[depth]
			top.slots[top.block.Lets[top.let-1].Local] = result
		default:
			top.branch()
		}
	}
}

// branch takes the If or the Case that f is at, and returns which arm that was.
func (f *frame) branch() int {
	arm := f.block.Exit.Args[0].In(f.slots).Arm()
	f.block.Exit.Choose(f.slots)
	f.block = &f.block.arms[arm]
	f.let, f.node = 0, f.block.first
	return arm
}

func tooDeep(caller *frame) error {
	return diag.New("FrameBudgetExceeded", "static calls nest more than %d deep here", maxFrames).
		At(caller.function.original.PathOf(caller.node + 1).String()).
		Try("make the recursive call the last thing that its function does, with the result so far as a parameter; " +
			"an `if` or `match` whose value is used further counts as a call too")
}
