package constancy

import (
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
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
	// Parameters has the positions of the entry's static parameters. A receiver is the first.
	Parameters []int
	// Promised has the variables whose memory only the user's word keeps constant, and Shown those that are
	// shown constant. Contents covers them both, and the parameters.
	Promised, Shown []*types.Var
	Contents        Contents
}

// Writes says where the original may write a static value.
type Writes struct {
	// At has each instruction that does so itself, or that hands code which is not followed the means to.
	At map[ssa.Instruction]bool
	// Callees has the functions that each instruction may call, as far as they can matter. Each chain of calls from
	// the entry to an instruction of At is in it, unless it passes through code that is not followed. Then the
	// instruction that hands that code the way there is in At itself.
	Callees map[ssa.Instruction][]*ssa.Function
	// Unknown says that there was too much code to follow, so that any instruction may write.
	Unknown bool
}

// FindWrites follows all that an entry may run.
func (p *Program) FindWrites(statics *Statics) Writes {
	writes := p.newWriteSearch(statics, mostInstructions).run()
	if writes.Unknown {
		// With no library entered, a call of one that is given static memory counts as a write, and no other does.
		writes = p.newWriteSearch(statics, 0).run()
	}
	return writes
}

// A writeSearch follows one entry.
type writeSearch struct {
	*analysis
	*Statics
	// static is all the memory that only the user's word keeps constant, and shown that of the constant variables.
	static, shown *object
	// sealed has, by type, what stands in for those references into it that do not let their holder write.
	sealed  typeutil.Map
	sealing map[types.Type]*object
	seals   map[*object]*seal
	// uses has, for each object that has escaped, an instruction that stands for the outside's calls of its code.
	uses map[*object]ssa.Instruction
}

func (p *Program) newWriteSearch(statics *Statics, mostEntered int) *writeSearch {
	w := &writeSearch{
		analysis: p.newAnalysis(), Statics: statics,
		sealing: map[types.Type]*object{}, seals: map[*object]*seal{}, uses: map[*object]ssa.Instruction{},
	}
	w.static, w.shown = w.newRegion(), w.newRegion()
	w.static.immutable, w.shown.immutable = true, true // so that one escape does not make the rest of it unknown
	w.static.region.contents, w.shown.region.contents = &statics.Contents, &statics.Contents
	w.mostEntered, w.variable, w.standIn, w.handOut = mostEntered, w.placeOf, w.sealedOrStatic, w.followOutside
	w.watched = func() []*object { return append(slices.Collect(maps.Keys(w.seals)), w.static) }

	// A package can write a promised variable by its name, and so can those that import it, by a call. Each package
	// comes after those that it imports.
	for _, checked := range p.source.Packages {
		isOwn := func(variable *types.Var) bool { return variable.Pkg() == checked.Types }
		isHome := func(pkg *types.Package) bool { return w.home[pkg] }
		w.home[checked.Types] = !p.isStandard(checked.Types) &&
			(slices.ContainsFunc(statics.Promised, isOwn) || slices.ContainsFunc(checked.Types.Imports(), isHome))
	}
	w.home[p.source.Target().Types] = true
	return w
}

func (w *writeSearch) placeOf(s *site, global *ssa.Global) *place {
	variable, _ := global.Object().(*types.Var)
	switch {
	case slices.Contains(w.Promised, variable):
		return w.static.root
	case slices.Contains(w.Shown, variable):
		return w.shown.root
	case s.isTrusted:
		return w.standard.root
	}
	return w.outside.root
}

func (w *writeSearch) run() Writes {
	var args []typed
	for i, param := range w.Entry.Params {
		memory := w.outside
		if slices.Contains(w.Parameters, i) {
			memory = w.static
		}
		args = append(args, typed{w.valueWith(param.Type(), memory.root), param.Type()})
	}
	w.from(w.later, w.Entry.Pos()).enter(call{function: w.Entry, args: args})
	w.solve()
	delete(w.callees, nil)

	writes := Writes{At: map[ssa.Instruction]bool{}, Callees: w.callees, Unknown: w.gaveUp()}
	if !writes.Unknown {
		w.markWrites(writes.At)
	}
	for _, use := range w.uses {
		delete(writes.At, use)
		delete(writes.Callees, use)
	}
	return writes
}

// markWrites marks what writes static memory, and what gives the outside a way to it or to code that is marked.
func (w *writeSearch) markWrites(marked map[ssa.Instruction]bool) {
	// The outside cannot look into a closure or a sealed value. It can only run their code.
	isOpaque := func(o *object) bool { return o.function != nil || w.seals[o] != nil }
	open := slices.DeleteFunc(slices.Clone(w.objects), isOpaque)
	dangers := []*object{w.static}
	for known := 0; known < len(dangers); {
		known = len(dangers)
		leading := leadingTo(slices.Clone(dangers), open)
		for _, e := range w.effects {
			isPublic := e.into.escape != nil || w.isShared(e.into)
			if w.isStatic(e.into) || isPublic && leading.isPointedToBy(e.stored) {
				marked[e.at] = true
			}
		}
		reaching := w.reaching(marked)
		for o, use := range w.uses {
			if reaching[use] && !slices.Contains(dangers, o) {
				dangers = append(dangers, o)
			}
		}
	}
}

// reaching returns some instructions, and the calls that may lead to them.
func (w *writeSearch) reaching(targets map[ssa.Instruction]bool) map[ssa.Instruction]bool {
	callers := map[*ssa.Function][]ssa.Instruction{}
	for call, callees := range w.callees {
		for _, callee := range callees {
			callers[callee] = append(callers[callee], call)
		}
	}
	reaching := map[ssa.Instruction]bool{}
	for pending := slices.Collect(maps.Keys(targets)); len(pending) > 0; pending = pending[1:] {
		reaching[pending[0]] = true
		if block := pending[0].Block(); block != nil {
			pending = append(pending, callers[block.Parent()]...)
			delete(callers, block.Parent())
		}
	}
	return reaching
}

// followOutside follows what the outside can do with an object: run its code, and use what it can see in it.
func (w *writeSearch) followOutside(o *object, how *Doubt) {
	s := w.from(w.later, how.Pos)
	switch {
	case o.function != nil:
		w.callAsOutside(o, o.function, o.root, nil)
	case o == w.shown && len(w.Promised) > 0:
		// Nothing writes this memory, but its code may write a promised variable.
		w.callAllCode(o, w.shown)
	case w.seals[o] != nil:
		w.callAllCode(o, w.static)
	default:
		s.each(o.holds, func(p *place) { s.escapeObject(p.object, how) })
		for _, method := range s.codeOf(o) {
			w.callAsOutside(o, method, nil, []typed{{w.valueAt(o.root, o.boxed), o.boxed}})
		}
	}
}

// callAllCode has the holder of a region call all its function values and methods. What they capture or receive is
// in some memory.
func (w *writeSearch) callAllCode(o, memory *object) {
	for _, f := range o.region.contents.Functions {
		var receiver []typed
		if f.IsBound {
			t := f.Function.Signature.Recv().Type()
			receiver = []typed{{w.valueWith(t, memory.root), t}}
		}
		w.callAsOutside(o, f.Function, memory.root, receiver)
	}
	for _, t := range o.region.contents.Types {
		for _, method := range w.from(w.later, token.NoPos).codeOf(&object{boxed: t}) {
			w.callAsOutside(o, method, nil, []typed{{w.valueWith(t, memory.root), t}})
		}
	}
}

// callAsOutside has the holder of an object call a function, with its own values after the first arguments.
func (w *writeSearch) callAsOutside(o *object, function *ssa.Function, closure *place, args []typed) {
	if w.uses[o] == nil {
		w.uses[o] = &ssa.Call{}
	}
	s := w.from(w.later, function.Pos())
	s.instruction = w.uses[o]
	for _, t := range partsOf(parametersOf(function.Signature))[len(args):] {
		args = append(args, typed{w.valueWith(t, w.outside.root), t})
	}
	c := call{function, closure, args, w.newValue(function.Signature.Results())}
	if len(function.FreeVars) > 0 && hasBody(function) {
		s.enter(c) // since to skip it would only hand it to the outside again
	} else {
		s.callFunction(c)
	}
	s.escape(c.results, "%s hands it to its callers", function.Name())
}
