package golower

import (
	"go/types"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/golowered"
)

// This file turns the last draft into a program: the functions that the entry reaches,
// numbered from 0, each with locals numbered from 0, and the tables that describe them.

type assembler struct {
	*lowering
	order []*draftFunction
	ids   map[core.FunctionID]core.FunctionID

	// The rest is for the function being copied.
	locals map[core.Local]core.Local
	terms  []golowered.Position
}

func (l *lowering) assemble() (*core.Program, *golowered.Specialization) {
	a := &assembler{lowering: l, ids: map[core.FunctionID]core.FunctionID{}}
	program := &core.Program{Entry: a.function(0), Deep: true}
	lowered := &golowered.Specialization{}
	names := &core.Names{Title: l.wanted.Name}
	variables := map[string]*types.Var{}
	for i := 0; i < len(a.order); i++ {
		drafted := a.order[i]
		a.locals, a.terms = map[core.Local]core.Local{}, nil
		f := &core.Function{ID: core.FunctionID(i), Result: drafted.Result}
		for _, param := range drafted.Params {
			f.Params = append(f.Params, core.Param{Local: a.bind(param.Local), Type: param.Type})
		}
		f.Body = a.block(&drafted.Body)
		program.Functions = append(program.Functions, f)

		name := l.nameOfRoutine(drafted.routine)
		lowered.Functions = append(lowered.Functions, golowered.Function{Name: name, Terms: a.terms})
		names.Functions = append(names.Functions, core.FunctionNames{ID: f.ID, Name: name})
		for variable := range drafted.routine.variables {
			variables[fullName(variable)] = variable
		}
	}
	for i := range len(program.Functions[0].Params) - 1 {
		names.Dynamic = append(names.Dynamic, uint32(i+1))
	}
	lowered.Names = canon.EncodeNames(names)
	l.describeVariables(variables, lowered)
	for _, bail := range l.draft.bails {
		lowered.Sites = append(lowered.Sites, l.describeBail(bail))
	}
	for _, number := range slices.Sorted(maps.Keys(l.draft.writes)) {
		write := golowered.Write{Foreign: number, Position: l.position(l.draft.writes[number])}
		lowered.Writes = append(lowered.Writes, write)
	}
	return program, lowered
}

func (l *lowering) nameOfRoutine(r *routine) string {
	if r.function == nil {
		return l.wanted.Entry
	}
	return l.nameOf(r.function)
}

func (l *lowering) describeBail(bail *bailSite) golowered.Site {
	site := golowered.Site{Reason: bail.reason, Position: l.position(bail.pos), WritesStatic: bail.writesStatic}
	for r := bail.routine; r.caller != nil && r.caller.function != nil; r = r.caller {
		site.Calls = append(site.Calls, golowered.Call{Callee: l.nameOfRoutine(r), Position: l.position(r.calledAt)})
	}
	slices.Reverse(site.Calls)
	return site
}

// function returns the final id of a function of the draft, which will then be copied.
func (a *assembler) function(drafted core.FunctionID) core.FunctionID {
	if _, known := a.ids[drafted]; !known {
		a.ids[drafted] = core.FunctionID(len(a.order))
		a.order = append(a.order, a.draft.functions[drafted])
	}
	return a.ids[drafted]
}

func (a *assembler) bind(drafted core.Local) core.Local {
	a.locals[drafted] = core.Local(len(a.locals))
	return a.locals[drafted]
}

func (a *assembler) operands(drafted []core.Operand) []core.Operand {
	operands := slices.Clone(drafted)
	for i, operand := range operands {
		if !operand.IsLocal() {
			continue
		}
		local, isBound := a.locals[operand.Local()]
		if !isBound {
			panic("golower: a local is used outside its function")
		}
		operands[i] = core.Read(local)
	}
	return operands
}

func (a *assembler) block(drafted *core.Block) core.Block {
	block := core.Block{Exit: drafted.Exit}
	for _, let := range drafted.Lets {
		a.terms = append(a.terms, a.position(a.draft.locals[let.Local].pos))
		let.Value.Args = a.operands(let.Value.Args)
		if let.Value.Kind == core.Call {
			let.Value.Callee = a.function(let.Value.Callee)
		}
		let.Local = a.bind(let.Local)
		block.Lets = append(block.Lets, let)
	}
	a.terms = append(a.terms, a.position(a.draft.exits[drafted]))
	block.Exit.Args, block.Exit.Arms = a.operands(drafted.Exit.Args), nil
	if block.Exit.Kind == core.TailCall {
		block.Exit.Callee = a.function(block.Exit.Callee)
	}
	for i := range drafted.Exit.Arms {
		from := &drafted.Exit.Arms[i]
		arm := core.Arm{Constructor: from.Constructor}
		for _, binding := range from.Bindings {
			arm.Bindings = append(arm.Bindings, a.bind(binding))
		}
		arm.Body = a.block(&from.Body)
		block.Exit.Arms = append(block.Exit.Arms, arm)
	}
	return block
}
