package golower

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// This file lowers control flow. A Go function becomes one Core function for its entry,
// and one for each block with several predecessors, which they reach by a tail call with
// the values that are still needed and the local memory that those can reach. Any other
// block continues its predecessor.

// deepestBlock is the nesting at which even a block with one predecessor starts a function.
const deepestBlock = 100

// A routine is what is known of one Go function, from all its calls together.
type routine struct {
	// function is nil for the code around the entry.
	function *ssa.Function
	// caller and calledAt are those of the first call that was met.
	caller   *routine
	calledAt token.Pos
	// calls lists the instructions that call it.
	calls []ssa.Instruction

	// entry takes the free variables and the parameters. Its sites are the callers', so
	// they are kept to the end.
	entry  *join
	joins  map[*ssa.BasicBlock]*join
	result slot
	// givesBack has the sites that are returned with the result.
	givesBack siteSet
	// pending has the joins that this pass has reached and not yet lowered.
	pending []*join

	// reads has the memory that each instruction reads, and writes all that the routine writes.
	reads  map[ssa.Instruction]map[*place]bool
	writes map[*place]bool
	// unordered has the instructions whose outcome depends on whether they precede a call.
	unordered map[ssa.Instruction]bool
	// guarded has the operators whose panic may come before or after a store.
	guarded map[*ssa.BinOp]bool
	// variables has the package-level variables that it uses.
	variables map[*types.Var]bool
}

// A join is a block that starts a Core function.
type join struct {
	block  *ssa.BasicBlock
	inputs []ssa.Value
	values slot
	sites  siteSet
}

func newRoutine(function *ssa.Function) *routine {
	r := &routine{
		function:  function,
		entry:     &join{sites: siteSet{}},
		joins:     map[*ssa.BasicBlock]*join{},
		givesBack: siteSet{},
		reads:     map[ssa.Instruction]map[*place]bool{},
		writes:    map[*place]bool{},
		unordered: map[ssa.Instruction]bool{},
		guarded:   map[*ssa.BinOp]bool{},
		variables: map[*types.Var]bool{},
	}
	if function == nil {
		return r
	}
	r.entry.block = function.Blocks[0]
	for _, free := range function.FreeVars {
		r.entry.inputs = append(r.entry.inputs, free)
	}
	for _, param := range function.Params {
		r.entry.inputs = append(r.entry.inputs, param)
	}
	return r
}

// outcome is the shape of what the routine's Core functions return.
func (r *routine) outcome() shape {
	return record(r.result.shape, shapeOfSites(r.givesBack.sorted()))
}

func (j *join) shape() shape { return record(j.values.shape, shapeOfSites(j.sites.sorted())) }

// arrive makes room at a join for values and sites, and returns its Core function.
func (b *builder) arrive(r *routine, j *join, values []value, sites siteSet) *draftFunction {
	b.widen(&j.values, record(values...))
	for s := range sites {
		learn(b.lowering, j.sites, s)
	}
	if b.draft.joins[j] == nil {
		b.draft.joins[j] = b.draft.newFunction(r)
		r.pending = append(r.pending, j)
	}
	return b.draft.joins[j]
}

// argumentsFor gives the arguments of a join's function. A site that the join takes and
// that is not among those given is out of reach there, so a blank one stands in.
func (b *builder) argumentsFor(j *join, values []value, given siteSet) []core.Operand {
	var states []value
	for _, s := range j.sites.sorted() {
		if given[s] {
			states = append(states, *b.memory[s])
		} else {
			states = append(states, b.blank(s))
		}
	}
	return append([]core.Operand{b.columns}, b.flatten(record(record(values...), record(states...)), j.shape())...)
}

// lowerPending lowers the joins of a routine that have been reached, and those that they reach.
func (l *lowering) lowerPending(r *routine) {
	for len(r.pending) > 0 {
		next := slices.MinFunc(r.pending, func(a, b *join) int { return cmp.Compare(a.block.Index, b.block.Index) })
		r.pending = slices.DeleteFunc(r.pending, func(j *join) bool { return j == next })
		l.lowerJoin(r, next)
	}
}

func (l *lowering) lowerJoin(r *routine, j *join) {
	f := l.draft.joins[j]
	f.Result = bundleType(typesOf(r.outcome()))
	b := &builder{
		lowering: l, routine: r, pos: r.function.Pos(),
		path:   path{block: &f.Body, memory: memory{}},
		values: map[ssa.Value]value{},
	}
	b.columns = b.addParams(f, columnsType)[0]
	given := rebuild(j.shape(), b.addParams(f, typesOf(j.shape())...))
	for i, input := range j.inputs {
		b.values[input] = given.parts[0].parts[i]
	}
	b.setStates(j.sites.sorted(), given.parts[1])
	b.attempt(func() { b.lowerBlock(j.block) })
}

// lowerBlock ends the path, as each block's last instruction does.
func (b *builder) lowerBlock(block *ssa.BasicBlock) {
	code := b.flowOf(b.routine.function).code[block.Index]
	hasPosition := func(instruction ssa.Instruction) bool { return instruction.Pos().IsValid() }
	if first := slices.IndexFunc(code, hasPosition); first >= 0 {
		b.pos = code[first].Pos()
	}
	for _, instruction := range code {
		b.at = instruction
		if hasPosition(instruction) {
			b.pos = instruction.Pos()
		}
		if b.routine.unordered[instruction] {
			b.bail("an operand that a call in the same statement affects, in an order that Go leaves open")
		}
		b.lowerInstruction(instruction)
	}
}

func (b *builder) lowerIf(instruction *ssa.If) {
	block := instruction.Block()
	condition := b.look(b.valueOf(instruction.Cond))
	pos := b.pos
	follow := func(successor *ssa.BasicBlock) func() value {
		return func() value {
			b.at, b.pos = instruction, pos
			defer func() { b.pos = pos }()
			b.jump(block, successor)
			return record()
		}
	}
	b.ifElse(condition, follow(block.Succs[0]), follow(block.Succs[1]))
}

func (b *builder) jump(from, to *ssa.BasicBlock) {
	flow := b.flowOf(b.routine.function)
	inputs := flow.inputs[to.Index]
	values := b.valuesOf(flow.passedTo(from, to))
	if len(to.Preds) == 1 && b.depth < deepestBlock {
		for i, input := range inputs {
			b.values[input] = values[i]
		}
		b.lowerBlock(to)
	}
	j := b.routine.joins[to]
	if j == nil {
		j = &join{block: to, inputs: inputs, sites: siteSet{}}
		b.routine.joins[to] = j
	}
	sites := b.memory.reachable(values, b.routine.entry.sites)
	f := b.arrive(b.routine, j, values, sites)
	b.end(core.Exit{Kind: core.TailCall, Callee: f.ID, Args: b.argumentsFor(j, values, sites)})
}

// lowerReturn gives back the sites that the routine made and that can still be reached,
// and those of its callers that it writes. A buffer has one owner, so it too goes back.
func (b *builder) lowerReturn(instruction *ssa.Return) {
	r := b.routine
	results := b.valuesOf(instruction.Results)
	b.widen(&r.result, record(results...))
	for s := range b.memory.reachable(results, r.entry.sites) {
		isWritten := slices.ContainsFunc(s.leaves, func(leaf *place) bool { return r.writes[leaf] })
		if !r.entry.sites[s] || isWritten || s.hasBuffer() {
			learn(b.lowering, r.givesBack, s)
		}
	}
	b.closeWithReturn(record(record(results...), b.statesOf(r.givesBack.sorted())), r.outcome())
	panic(pathEnded{})
}

// callRoutine calls a function that is written in Go, with its free variables and then
// its arguments. It returns a record of the results.
func (b *builder) callRoutine(function *ssa.Function, args []value) value {
	r := b.routines[function]
	if r == nil {
		r = newRoutine(function)
		r.caller, r.calledAt = b.routine, b.pos
		b.routines[function] = r
	}
	if b.at != nil && !slices.Contains(r.calls, b.at) {
		r.calls = append(r.calls, b.at)
	}

	given := b.memory.reachable(args, nil)
	inUse := b.sitesInUse()
	for s := range r.entry.sites {
		if s.pooled && inUse[s] {
			given[s] = true // the callee may add to the pool
		}
	}
	isFirstCall := b.draft.joins[r.entry] == nil
	f := b.arrive(r, r.entry, args, given)
	if isFirstCall {
		b.lowerPending(r)
	}
	if !r.result.reached && b.routine.function != nil && b.isStandard(function) && !b.isStandard(b.routine.function) {
		b.bail("a call to %s", b.nameOf(function)) // the user's line says more than one deep in the library
	}
	for written := range r.writes {
		if written == callersMemory || given[written.site] {
			b.noteWrite(written)
		}
	}
	b.checkOrder(func(p *place) bool { return r.writes[p] && (p == callersMemory || given[p.site]) })

	outcome := b.callFor(r.outcome(), f, b.argumentsFor(r.entry, args, given))
	if !r.result.reached {
		b.raise(core.Panic) // never run, since the callee does not return
	}
	for i, s := range r.givesBack.sorted() {
		isNew := !r.entry.sites[s]
		if isNew && inUse[s] {
			need(b.pooled, s.at)
			learn(b.lowering, r.entry.sites, s)
		}
		if isNew || given[s] || s.pooled {
			b.memory[s] = &outcome.parts[1].parts[i]
		}
	}
	return outcome.parts[0]
}

// sitesInUse returns the sites that can be reached once the current instruction is done,
// other than through its result.
func (b *builder) sitesInUse() siteSet {
	if len(b.memory) == 0 {
		return nil
	}
	var live []value
	for v := range maps.Keys(b.flowOf(b.routine.function).liveAcross(b.at)) {
		if isVariable(v) {
			live = append(live, b.values[v])
		}
	}
	return b.memory.reachable(live, b.routine.entry.sites)
}
