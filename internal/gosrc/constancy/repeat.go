package constancy

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// WhyNotRepeatable returns nil if a function, given the same data, makes the same value in every process and changes
// nothing else. Only the order in which it ranges over a map may differ.
// isFrozen says which variables the user vouches for.
func (p *Program) WhyNotRepeatable(function *ssa.Function, isFrozen func(*types.Var) bool) *Doubt {
	a := p.newAnalysis()
	whyNotConstant := func(variable *types.Var) *Doubt {
		if isFrozen(variable) {
			return nil
		}
		return p.WhyNotConstant(variable)
	}
	a.variable = func(s *site, global *ssa.Global) *place {
		return s.foreignVariable(global.Object().(*types.Var), whyNotConstant)
	}
	a.home[p.source.Target().Types] = true

	c := &context{mayRangeOverMaps: true}
	caller := a.from(c, function.Pos())
	var args []typed
	for _, param := range partsOf(parametersOf(function.Signature)) {
		args = append(args, typed{a.valueWith(param, caller.ownRegion().root), param})
	}
	caller.callFunction(call{function: function, args: args})
	a.solve()
	if a.gaveUp() {
		caller.vary("is not known, since %s", tooLarge)
	}
	for _, r := range c.reads {
		if c.varies == nil && r.of.escape != nil && !r.of.immutable {
			return doubtAt(r.at.pos, "reads memory that other code can reach")
		}
	}
	return c.varies
}

// parametersOf returns the parameters of a function, the receiver first.
func parametersOf(signature *types.Signature) *types.Tuple {
	var params []*types.Var
	if signature.Recv() != nil {
		params = append(params, signature.Recv())
	}
	return types.NewTuple(slices.AppendSeq(params, signature.Params().Variables())...)
}
