package constancy

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A Making describes how a function makes a static value from data.
type Making struct {
	// NotRepeatable is nil if it makes the same value in every process, and changes nothing else. Only the order in
	// which it ranges over a map may differ.
	NotRepeatable *Doubt
	// Variables lists the source package's variables that it uses.
	Variables []*types.Var
}

// FollowConstructor follows all that a function may run. isFrozen says which variables the user vouches for.
func (p *Program) FollowConstructor(function *ssa.Function, isFrozen func(*types.Var) bool) (making Making) {
	a := p.newAnalysis()
	whyNotConstant := func(variable *types.Var) *Doubt {
		if isFrozen(variable) {
			return nil
		}
		return p.WhyNotConstant(variable)
	}
	a.variable = func(s *site, global *ssa.Global) *place {
		variable := global.Object().(*types.Var)
		if a.home[variable.Pkg()] && !slices.Contains(making.Variables, variable) {
			making.Variables = append(making.Variables, variable)
		}
		return s.foreignVariable(variable, whyNotConstant)
	}
	a.home[p.source.Target().Types] = true

	c := &context{isConstructor: true}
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
		if r.of.escape != nil && !r.of.immutable {
			r.at.vary("reads memory that other code can reach")
		}
	}
	making.NotRepeatable = c.varies
	return making
}

// parametersOf returns the parameters of a function, the receiver first.
func parametersOf(signature *types.Signature) *types.Tuple {
	var params []*types.Var
	if signature.Recv() != nil {
		params = append(params, signature.Recv())
	}
	return types.NewTuple(slices.AppendSeq(params, signature.Params().Variables())...)
}
