package gosource

import (
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file reads off a residual whether its fall-backs are safe. The checker lets a residual bail anywhere, so this
// alone keeps the original from repeating an effect.

// none is the number of no glue function.
const none = -1

// A conduct is what a residual may do, on any path.
type conduct struct {
	returns bool
	// bails has each site that it may raise, with the glue function of an effect that may come first, or none.
	bails map[int64]int64
}

func (c conduct) sites() []int64 { return slices.Sorted(maps.Keys(c.bails)) }

// A summary is what is known so far of one function. It only grows.
type summary struct {
	returns bool
	// before is an effect that may come before the function is called, and during one of its own before it returns.
	before, during int64
	// shared has the parameters that may refer to memory that the call of the entry did not allocate.
	shared  map[core.Local]bool
	callers map[core.FunctionID]bool
}

type inspection struct {
	program   *core.Program
	summaries map[core.FunctionID]*summary
	bails     map[int64]int64
	pending   []core.FunctionID
	isPending map[core.FunctionID]bool
}

func inspect(program *core.Program) conduct {
	in := &inspection{
		program: program, summaries: map[core.FunctionID]*summary{}, bails: map[int64]int64{},
		isPending: map[core.FunctionID]bool{},
	}
	entry := in.summaryOf(program.Entry)
	for _, param := range program.Function(program.Entry).Params {
		entry.shared[param.Local] = true
	}
	for len(in.pending) > 0 {
		function := program.Function(in.pending[0])
		in.pending, in.isPending[function.ID] = in.pending[1:], false
		v := &visit{inspection: in, id: function.ID, summary: in.summaries[function.ID], own: map[core.Local]bool{}}
		for _, param := range function.Params {
			v.own[param.Local] = !v.shared[param.Local]
		}
		v.block(&function.Body, none)
	}
	return conduct{entry.returns, in.bails}
}

func (in *inspection) summaryOf(id core.FunctionID) *summary {
	if in.summaries[id] == nil {
		in.summaries[id] = &summary{
			before: none, during: none, shared: map[core.Local]bool{}, callers: map[core.FunctionID]bool{},
		}
		in.revisit(id)
	}
	return in.summaries[id]
}

func (in *inspection) revisit(id core.FunctionID) {
	if !in.isPending[id] {
		in.pending, in.isPending[id] = append(in.pending, id), true
	}
}

// A visit is one walk through a function.
type visit struct {
	*inspection
	*summary
	id core.FunctionID
	// own has the locals that refer to memory which this call of the entry allocated. The caller can reach that only
	// after some other effect, so a store to it is none.
	own map[core.Local]bool
}

func (v *visit) isOwn(operand core.Operand) bool { return operand.IsLocal() && v.own[operand.Local()] }

// block takes an effect that the function may have had by the block's start.
func (v *visit) block(block *core.Block, effect int64) {
	for i := range block.Lets {
		let := &block.Lets[i]
		if let.Value.Kind != core.Call {
			effect = firstOf(effect, v.effectOf(let))
			continue
		}
		callee := v.call(let.Value.Callee, let.Value.Args, effect)
		if !callee.returns {
			return
		}
		effect = firstOf(effect, callee.during)
	}
	switch exit := &block.Exit; exit.Kind {
	case core.Return:
		v.addReturn(effect)
	case core.TailCall:
		if callee := v.call(exit.Callee, exit.Args, effect); callee.returns {
			v.addReturn(firstOf(effect, callee.during))
		}
	case core.Raise:
		site := exit.Args[0].Value().I64()
		if earlier, isKnown := v.bails[site]; exit.Fault == core.Bail && (!isKnown || earlier == none) {
			v.bails[site] = firstOf(v.before, effect)
		}
	case core.If, core.Case:
		for i := range exit.Arms {
			v.block(&exit.Arms[i].Body, effect)
		}
	}
}

// effectOf returns the glue function of a Let whose work the caller may see, or none.
func (v *visit) effectOf(let *core.Let) int64 {
	switch args := let.Value.Args; let.Value.Operation {
	case core.OpNew, core.OpZero:
		v.own[let.Local] = true
	case core.OpField, core.OpElement:
		v.own[let.Local] = v.isOwn(args[1])
	case core.OpStore:
		if !v.isOwn(args[1]) {
			return args[0].Value().I64()
		}
	case core.OpForeignEffect:
		return args[0].Value().I64()
	}
	return none
}

// call tells a callee how it is called, and returns what is known of it so far.
func (v *visit) call(id core.FunctionID, args []core.Operand, effect int64) *summary {
	callee := v.summaryOf(id)
	callee.callers[v.id] = true
	effect = firstOf(v.before, effect)
	if callee.before == none && effect != none {
		callee.before = effect
		v.revisit(id)
	}
	for i, param := range v.program.Function(id).Params {
		if !v.isOwn(args[i]) && !callee.shared[param.Local] {
			callee.shared[param.Local] = true
			v.revisit(id)
		}
	}
	return callee
}

func (v *visit) addReturn(effect int64) {
	if v.returns && (v.during != none || effect == none) {
		return
	}
	v.returns, v.during = true, effect
	for _, caller := range slices.Sorted(maps.Keys(v.callers)) {
		v.revisit(caller)
	}
}

func firstOf(a, b int64) int64 {
	if a == none {
		return b
	}
	return a
}
