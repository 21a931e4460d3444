package constancy

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Contents lists what the interfaces and function values of some memory hold.
type Contents struct {
	Types     []types.Type
	Functions []FunctionValue
	// Unknown has the type of each interface or function value of which nothing is known.
	Unknown []types.Type
}

// A FunctionValue is the code of a value of a function type.
type FunctionValue struct {
	Type     types.Type
	Function *ssa.Function
	// IsBound says that it is a method value, which holds its receiver.
	IsBound bool
}

// isComplete reports whether all that an interface or a function value of some type can hold is listed.
func (c *Contents) isComplete(t types.Type) bool {
	// A value may have been converted since it was read, and one interface type to nearly any other.
	maySuit := func(unknown types.Type) bool {
		areInterfaces := types.IsInterface(unknown) && types.IsInterface(t)
		return areInterfaces || types.Identical(unknown.Underlying(), t.Underlying())
	}
	return c != nil && !slices.ContainsFunc(c.Unknown, maySuit)
}

// Statics describes the memory that a generated function takes never to change.
type Statics struct {
	Entry *ssa.Function
	// Parameters has the positions of the entry's static parameters.
	Parameters []int
	// Promised has the variables whose memory only the user's word keeps constant, and Shown those that are
	// shown constant. Contents covers them both, and the parameters.
	Promised, Shown []*types.Var
	Contents        Contents
}

// Writes says where the original may write a static value.
type Writes struct {
	// At has each instruction that does so itself, or that hands a static value to code which is not followed.
	At map[ssa.Instruction]bool
	// Callees has the functions that each instruction may call, as far as they can matter.
	Callees map[ssa.Instruction][]*ssa.Function
	// Unknown says that there was too much code to follow, so that any instruction may write.
	Unknown bool
}

// FindWrites follows all that an entry may run.
func (p *Program) FindWrites(statics *Statics) Writes {
	a := p.newAnalysis()
	static := a.newRegion()
	static.immutable = true // so that one escape does not make the rest of it unknown
	static.region.contents, a.constants.region.contents = &statics.Contents, &statics.Contents
	a.home[p.source.Target().Types] = true
	for _, variable := range statics.Promised {
		a.home[variable.Pkg()] = !p.isStandard(variable.Pkg())
	}
	a.watched = func() []*object { return []*object{static} }
	a.variable = func(s *site, global *ssa.Global) *place {
		variable, _ := global.Object().(*types.Var)
		switch {
		case slices.Contains(statics.Promised, variable):
			return static.root
		case slices.Contains(statics.Shown, variable):
			return a.constants.root
		case s.isTrusted:
			return a.standard.root
		}
		return a.outside.root
	}

	var args []typed
	for i, param := range statics.Entry.Params {
		memory := a.outside
		if slices.Contains(statics.Parameters, i) {
			memory = static
		}
		args = append(args, typed{a.valueWith(param.Type(), memory.root), param.Type()})
	}
	a.from(a.later, statics.Entry.Pos()).enter(call{function: statics.Entry, args: args})
	a.solve()

	writes := Writes{At: map[ssa.Instruction]bool{}, Callees: a.callees, Unknown: a.gaveUp()}
	leading := a.leadingTo([]*object{static})
	for _, e := range a.effects {
		isPublic := e.into.escape != nil || a.isShared(e.into)
		if e.into == static || isPublic && leading.isPointedToBy(e.stored) {
			writes.At[e.at] = true
		}
	}
	return writes
}
