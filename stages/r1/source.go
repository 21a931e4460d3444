package r1

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/graph"
)

// A function is a linked source function, with what the specializer learns of it.
type function struct {
	core.Linked
	original *core.Function
	params   []parameter
	body     *sourceBlock
	// blocks counts its blocks.
	blocks int
	// cycle is shared by the functions that can each lead to a call of the other.
	cycle *cycle
	// loops says that tail calls alone can lead back to it.
	loops bool
	inX3  bool
	// asksQuestions and onlyCalls describe its terms.
	asksQuestions, onlyCalls bool
	// isLarge says, in profile X3, that its tail calls lead to a loop, or through many functions.
	isLarge bool
	// callers counts the places that call it.
	callers int
	// marks are the parameters marked static.
	marks []*leaf

	// stack is the function with no callers waiting.
	stack *stack
	// firstSplit is the first leaf of an argument that had to be specialized for each value.
	firstSplit *leaf
	// sharesContext is set once it has had too many variants for its callers to have their own.
	sharesContext bool

	functionTally
	// spareSlots are frames that nothing reads any longer.
	spareSlots [][]value
}

// A functionTally is what has become of a function in one attempt.
type functionTally struct {
	// calls counts every call met, and unfolded those that were unfolded.
	calls, unfolded uint64
	variants        int
	// costlyToUndo says that some call ran long before it was undone.
	costlyToUndo bool
}

type cycle struct {
	// mayRecur says that the cycle has a call within it. In profile X3, recurs is set only once that is seen.
	mayRecur, recurs bool
	// isInterpreter says that some function of the cycle is specialized for each value of
	// an argument, so that paths should rejoin as early as they can.
	isInterpreter bool
}

// A parameter is one of a source function's.
type parameter struct {
	owner    *function
	position int
	leaf     *leaf
	// changes counts the calls that passed another known value than the last did.
	changes uint64
	last    core.Value
}

func (p *parameter) place() string {
	f := p.owner.original
	return f.ID.LocalPlace(f.Params[p.position].Local)
}

// A sourceBlock is a block of a function, with its terms: each Let, and then the exit.
type sourceBlock struct {
	*core.Block
	terms []term
	arms  []*sourceBlock
}

// A term is a Let or an exit of the source.
type term struct {
	function *function
	// node is its number in the function.
	node int
	// A Let has a site if it is a call, and argTypes if it is an operation, which may name glue.
	glue     *glue
	site     *callSite
	argTypes []*core.Type
	// callOperands are those of a call, in tail position or not.
	callOperands []core.Operand
	// noted has, for each of the two fates, the last evaluation that gave it to the term.
	noted [2]uint32
}

// operands returns those of a call, or none if t is nil.
func (t *term) operands() []core.Operand {
	if t == nil {
		return nil
	}
	return t.callOperands
}

func (t *term) place() string { return t.function.original.PathOf(t.node).String() }

// prepare links the source, and finds its cycles and its call sites.
func prepare(source *core.Program, marks []core.Mark) (functions []function, entry *function, err error) {
	linked, entryIndex := core.Link(source)
	functions = make([]function, len(linked))
	inX3, glues := source.NeedsX3(), gluesOf(source)
	for i := range functions {
		f := &functions[i]
		f.Linked, f.original, f.inX3 = linked[i], source.Functions[i], inX3
		f.stack = &stack{callee: f, result: f.Result}
		f.params = make([]parameter, len(f.Params))
		for j, param := range f.Params {
			f.params[j] = parameter{owner: f, position: j}
			f.params[j].leaf = &leaf{root: j, parameter: &f.params[j]}
			f.stack.types = append(f.stack.types, param.Type)
			f.stack.leaves = append(f.stack.leaves, f.params[j].leaf)
		}
	}
	findCycles(functions)
	for i := range functions {
		f := &functions[i]
		reader := blockReader{functions: functions, function: f, glues: glues}
		for number, n := range numberedNodes(&f.Function) {
			if n.Kind == core.TermNode {
				reader.termNumbers = append(reader.termNumbers, number)
			}
		}
		f.body = reader.read(&f.Body, slices.Clone(f.stack.types))
		computes := func(let core.Let) bool { return let.Value.Kind == core.Apply || let.Value.Kind == core.Operate }
		f.onlyCalls = f.Body.Exit.Kind == core.Return && !slices.ContainsFunc(f.Body.Lets, computes)
	}
	for _, mark := range marks {
		i, ok := source.Index(mark.Function)
		if !ok || int64(mark.Position) >= int64(len(functions[i].params)) {
			return nil, nil, diag.New(invalidMark, "parameter %d of function %d is marked static, and does not exist",
				mark.Position, mark.Function).In("declaration").Try("make the declaration again from this source")
		}
		f := &functions[i]
		if marked := f.params[mark.Position].leaf; !marked.marked {
			marked.marked, f.cycle.isInterpreter = true, true
			f.marks = append(f.marks, marked)
		}
	}
	return functions, &functions[entryIndex], nil
}

func numberedNodes(f *core.Function) func(yield func(int, core.Node) bool) {
	return func(yield func(int, core.Node) bool) {
		number := 0
		for n := range f.Nodes() {
			if !yield(number, n) {
				return
			}
			number++
		}
	}
}

func findCycles(functions []function) {
	callees, tailCallees := make([][]int, len(functions)), make([][]int, len(functions))
	for i := range functions {
		for n := range functions[i].Nodes() {
			if callee, _, ok := n.Callee(); ok {
				callees[i] = append(callees[i], int(callee))
				functions[callee].callers++
				if n.Exit != nil {
					tailCallees[i] = append(tailCallees[i], int(callee))
				}
			}
		}
	}
	cycles := make([]cycle, len(functions))
	components := graph.Components(callees)
	for i, component := range components {
		functions[i].cycle = &cycles[component]
		for _, callee := range callees[i] {
			if components[callee] == component {
				cycles[component].mayRecur, cycles[component].recurs = true, !functions[i].inX3
			}
		}
	}
	loops := graph.Components(tailCallees)
	for i, loop := range loops {
		functions[i].loops = slices.ContainsFunc(tailCallees[i], func(callee int) bool { return loops[callee] == loop })
	}
	for i := range functions {
		functions[i].isLarge = functions[i].inX3 && leadsFar(functions, tailCallees, i)
	}
}

// leadsFar reports whether tail calls lead from a function to a loop, or through many others.
func leadsFar(functions []function, tailCallees [][]int, start int) bool {
	const many = 12
	reached := []int{start}
	for i := 0; i < len(reached); i++ {
		if functions[reached[i]].loops || len(reached) > many {
			return true
		}
		for _, callee := range tailCallees[reached[i]] {
			if !slices.Contains(reached, callee) {
				reached = append(reached, callee)
			}
		}
	}
	return false
}

// A blockReader makes the sourceBlocks of one function, in node order.
type blockReader struct {
	functions []function
	function  *function
	glues     map[int64]*glue
	// termNumbers has the node numbers of the terms that are still to come.
	termNumbers []int
	sites       uint32
}

// read takes the type of each slot that is in scope at the block's start.
func (r *blockReader) read(b *core.Block, scope []*core.Type) *sourceBlock {
	r.function.blocks++
	block := &sourceBlock{Block: b, terms: make([]term, len(b.Lets)+1)}
	for i := range block.terms {
		block.terms[i] = term{function: r.function, node: r.termNumbers[i]}
	}
	r.termNumbers = r.termNumbers[len(block.terms):]

	for i := range b.Lets {
		switch let := &b.Lets[i]; let.Value.Kind {
		case core.Call:
			inCycle := r.functions[let.Value.Callee].cycle == r.function.cycle
			block.terms[i].callOperands = let.Value.Args
			block.terms[i].site = &callSite{
				function: r.function, block: block, let: i, number: r.sites, scope: scope,
				inCycle: inCycle, recursive: inCycle && !r.function.inX3,
			}
			r.sites++
		case core.Operate:
			block.terms[i].argTypes = typesOf(let.Value.Args, scope)
			r.function.asksQuestions = r.function.asksQuestions || let.Value.Operation.IsQuestion()
			if let.Value.Operation.NamesGlue() {
				block.terms[i].glue = r.glues[let.Value.Args[0].Value().I64()]
			}
		default:
		}
		scope = append(scope, b.Lets[i].Type)
	}
	if b.Exit.Kind == core.TailCall {
		block.terms[len(b.Lets)].callOperands = b.Exit.Args
	}
	for i := range b.Exit.Arms {
		var bindings []*core.Type
		if b.Exit.Kind == core.Case {
			bindings = scope[b.Exit.Args[0].Local()].FieldsOf(uint32(i))
		}
		block.arms = append(block.arms, r.read(&b.Exit.Arms[i].Body, slices.Concat(scope, bindings)))
	}
	return block
}

func typesOf(operands []core.Operand, scope []*core.Type) []*core.Type {
	types := make([]*core.Type, len(operands))
	for i, o := range operands {
		if o.IsLocal() {
			types[i] = scope[o.Local()]
		} else {
			types[i] = o.Value().ScalarType()
		}
	}
	return types
}

// staticSize counts the nodes and the elements of the static values, and the elements of
// the source's constants. How far R1 goes is scaled to it.
func staticSize(source *core.Program, slots []canon.Slot) int {
	size := 0
	for _, slot := range slots {
		if slot.Static != nil {
			nodes, elements := canon.Measure(slot.Static)
			size += int(nodes + elements)
		}
	}
	counted := map[*core.Array]bool{}
	for _, f := range source.Functions {
		for b := range f.Body.Blocks() {
			for i := range b.Lets {
				if array := b.Lets[i].Value.Array; array != nil && !counted[array] {
					counted[array] = true
					size += array.Len()
				}
			}
		}
	}
	return size
}
