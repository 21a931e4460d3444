package golower

import (
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file lets the lowering of one instruction branch and loop. In Core a branch ends
// its block, so a branch whose arms come together again becomes a function. Its parameters
// are the locals that it uses, and it returns its result with the memory that it touched.

// deepestBranch keeps the nesting of branches well within Core's limit.
const deepestBranch = 180

// An arm is the end of one side of a branch, and the value that it gives.
type arm struct {
	path
	result value
}

// ifElse gives the value of one of two pieces of code.
func (b *builder) ifElse(condition core.Operand, then, otherwise func() value) value {
	switch condition {
	case truth(true):
		return then()
	case truth(false):
		return otherwise()
	}
	exit := core.Exit{Kind: core.If, Args: []core.Operand{condition}, Arms: make([]core.Arm, 2)}
	return b.branch(exit, func(i int) value {
		if i == 0 {
			return then()
		}
		return otherwise()
	})
}

// and is Go's &&.
func (b *builder) and(first core.Operand, second func() core.Operand) core.Operand {
	return b.ifElse(first,
		func() value { return b.plain(second()) },
		func() value { return b.plain(truth(false)) }).operand
}

// require goes on if a condition holds. Otherwise it calls fail, which ends the path.
func (b *builder) require(condition core.Operand, fail func()) {
	b.ifElse(condition, func() value { return record() }, func() value {
		fail()
		return record()
	})
}

// matchAny lowers code once for each variant of a reference.
func (b *builder) matchAny(reference value, lower func(one value) value) value {
	b.mustHold(reference)
	if len(reference.variants) == 1 {
		return lower(reference)
	}
	arms := make([]core.Arm, len(reference.variants))
	return b.branch(core.Exit{Kind: core.Case, Args: []core.Operand{reference.operand}, Arms: arms}, func(i int) value {
		one := shape{form: referenceForm, variants: reference.variants[i : i+1]}
		var payload []core.Operand
		for _, t := range typesOf(one) {
			local := b.newLocal(t)
			arms[i].Bindings = append(arms[i].Bindings, local)
			payload = append(payload, core.Read(local))
		}
		arms[i].Constructor = uint32(i)
		return lower(rebuild(one, payload))
	})
}

// match is [builder.matchAny] for code that looks into the reference, so that an opaque one bails.
func (b *builder) match(reference value, lower func(one value) value) value {
	return b.matchAny(reference, func(one value) value {
		if opaque, ok := one.kind().(opaqueKind); ok {
			b.bail("%s", opaque.reason)
		}
		return lower(one)
	})
}

// search lowers code once for each of some ascending numbers, of which n must be one.
func (b *builder) search(n core.Operand, numbers []int64, lower func(i int) value) value {
	var between func(from, to int) value
	between = func(from, to int) value {
		if to-from == 1 {
			return lower(from)
		}
		middle := (from + to) / 2
		return b.ifElse(b.less(n, integer(numbers[middle])),
			func() value { return between(from, middle) },
			func() value { return between(middle, to) })
	}
	return between(0, len(numbers))
}

// upTo lists the numbers from 0 up to a limit.
func upTo(limit int) []int64 {
	numbers := make([]int64, limit)
	for i := range numbers {
		numbers[i] = int64(i)
	}
	return numbers
}

// enterArm moves to an arm of an exit of the path from.
func (b *builder) enterArm(from path, arm *core.Arm) {
	b.path = path{block: &arm.Body, depth: from.depth + 1, memory: maps.Clone(from.memory)}
}

func (b *builder) branch(exit core.Exit, lowerArm func(i int) value) value {
	start, firstOwn := b.path, core.Local(len(b.draft.locals))
	var open []arm
	for i := range exit.Arms {
		b.enterArm(start, &exit.Arms[i])
		b.attempt(func() {
			result := lowerArm(i)
			open = append(open, arm{b.path, result})
		})
	}
	b.path = start
	switch {
	case len(open) == 0:
		b.end(exit)
	case len(open) == 1 && open[0].depth < deepestBranch:
		b.close(exit)
		b.path = open[0].path
		return open[0].result
	}

	f := b.draft.newFunction(b.routine)
	b.block = &f.Body
	b.close(exit)
	touched := start.memory.withBufferAmong(freeLocals(&f.Body, firstOwn))
	var result slot
	for _, end := range open {
		result.add(end.result)
		for s, state := range end.memory {
			if state != start.memory[s] {
				touched[s] = true
			}
		}
	}
	sites := touched.sorted()
	given := record(result.shape, shapeOfSites(sites))
	f.Result = bundleType(typesOf(given))
	for _, end := range open {
		b.path = end.path
		b.closeWithReturn(record(end.result, b.statesOf(sites)), given)
	}

	b.path = start
	outcome := b.callFor(given, f, b.capture(f, firstOwn))
	b.setStates(sites, outcome.parts[1])
	return outcome.parts[0]
}

// while is a loop over some integers, which it returns as they are at the end. Of local
// memory, its code may change only buffers.
func (b *builder) while(
	initial []core.Operand,
	condition func(state []core.Operand) core.Operand,
	step func(state []core.Operand) []core.Operand,
) []core.Operand {
	start, firstOwn := b.path, core.Local(len(b.draft.locals))
	f := b.draft.newFunction(b.routine)
	state := b.addParams(f, b.draft.typesOf(initial)...)
	b.path = path{block: &f.Body, memory: maps.Clone(start.memory)}

	arms := make([]core.Arm, 2)
	var tested path
	var next []core.Operand
	canLeave := b.attempt(func() {
		b.close(core.Exit{Kind: core.If, Args: []core.Operand{condition(state)}, Arms: arms})
		tested = b.path
	})
	canRepeat := canLeave && b.attempt(func() {
		b.enterArm(tested, &arms[0])
		next = step(state)
	})
	stepped := b.path

	sites := start.memory.withBufferAmong(freeLocals(&f.Body, firstOwn)).sorted()
	given := record(record(b.plains(state...)...), shapeOfSites(sites))
	f.Result = bundleType(typesOf(given))
	if canLeave {
		b.enterArm(tested, &arms[1])
		b.closeWithReturn(record(given.parts[0], b.statesOf(sites)), given)
	}
	if canRepeat {
		// The call's arguments are completed below, once it is known what the loop captures.
		b.path = stepped
		b.close(core.Exit{Kind: core.TailCall, Callee: f.ID, Args: next})
	}
	captured := b.capture(f, firstOwn)
	if canRepeat {
		stepped.block.Exit.Args = slices.Concat(next, start.memory.buffersNow(captured, stepped.memory))
	}

	b.path = start
	outcome := b.callFor(given, f, slices.Concat(initial, captured))
	b.setStates(sites, outcome.parts[1])
	return b.flatten(outcome.parts[0], given.parts[0])
}

// repeat runs code for each integer from 0 up to count.
func (b *builder) repeat(count core.Operand, body func(i core.Operand)) {
	b.while([]core.Operand{integer(0)},
		func(state []core.Operand) core.Operand { return b.less(state[0], count) },
		func(state []core.Operand) []core.Operand {
			body(state[0])
			return []core.Operand{b.add(state[0], integer(1))}
		})
}

// capture makes a parameter of each local that f uses from outside, and returns them.
func (b *builder) capture(f *draftFunction, firstOwn core.Local) []core.Operand {
	free := freeLocals(&f.Body, firstOwn)
	for _, operand := range free {
		f.Params = append(f.Params, core.Param{Local: operand.Local(), Type: b.draft.typeOf(operand)})
	}
	return free
}

// freeLocals lists the locals that a block uses and that were made before firstOwn.
func freeLocals(body *core.Block, firstOwn core.Local) []core.Operand {
	var free []core.Operand
	seen := map[core.Operand]bool{}
	note := func(operands []core.Operand) {
		for _, operand := range operands {
			if operand.IsLocal() && operand.Local() < firstOwn && !seen[operand] {
				seen[operand] = true
				free = append(free, operand)
			}
		}
	}
	for block := range body.Blocks() {
		for i := range block.Lets {
			note(block.Lets[i].Value.Args)
		}
		note(block.Exit.Args)
	}
	return free
}
