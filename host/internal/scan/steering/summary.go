package steering

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A summary says what one function does with each root.
type summary struct {
	// roots has the keys of uses, in the order of the code.
	roots   []ssa.Value
	uses    map[ssa.Value]*use
	results []origin
	callees []*ssa.Function
}

// A use is all that a function does with one root.
type use struct {
	// tests has an element for each branch that the root decides.
	tests []circumstance
	// methods names those that are called on the root through an interface, for their results.
	methods []string
	flows   []flow
	writes  bool
}

// A circumstance says which part of a root is used, and where.
type circumstance struct {
	isContent bool
	// repeats says that it is in a loop or a recursion.
	repeats bool
}

func (c circumstance) with(inner circumstance) circumstance {
	return circumstance{c.isContent || inner.isContent, c.repeats || inner.repeats}
}

// A flow hands a root to another function, as a parameter or a captured variable.
type flow struct {
	callee *ssa.Function
	as     ssa.Value
	at     token.Pos
	circumstance
	// hasOtherInput says that the callee is also given something that the root does not decide.
	hasOtherInput bool
}

func (a *Analysis) summaryOf(function *ssa.Function) *summary {
	if known := a.summaries[function]; known != nil {
		return known
	}
	s := &summary{uses: map[ssa.Value]*use{}}
	a.summaries[function] = s // a recursive call finds it empty
	r := reader{summary: s, origins: a.originsIn(function)}
	loops := blocksInLoops(function)
	for _, block := range function.Blocks {
		r.inLoop = loops[block]
		for _, instruction := range block.Instrs {
			r.read(instruction)
		}
	}
	return s
}

// A reader fills in a summary.
type reader struct {
	*summary
	origins
	inLoop bool
}

// useOf returns the use of a value's root. That of a value with no root is not kept.
func (r *reader) useOf(value ssa.Value) (*use, circumstance) {
	o := r.of(value)
	if o.root == nil {
		return &use{}, circumstance{}
	}
	if r.uses[o.root] == nil {
		r.uses[o.root], r.roots = &use{}, append(r.roots, o.root)
	}
	return r.uses[o.root], circumstance{isContent: o.isContent, repeats: r.inLoop}
}

func (r *reader) read(instruction ssa.Instruction) {
	switch instruction := instruction.(type) {
	case *ssa.If:
		u, at := r.useOf(instruction.Cond)
		u.tests = append(u.tests, at)
	case *ssa.Store:
		r.readWrite(instruction.Addr)
	case *ssa.MapUpdate:
		r.readWrite(instruction.Map)
	case *ssa.Call:
		r.readCall(instruction.Common())
	case *ssa.MakeClosure:
		r.readClosure(instruction)
	case *ssa.Return:
		if r.results == nil {
			r.results = make([]origin, len(instruction.Results))
		}
		for i, result := range instruction.Results {
			r.results[i] = r.results[i].join(r.of(result))
		}
	}
}

// readClosure takes a closure to be called where it is made. One for a sync.Once only finishes an initialization.
func (r *reader) readClosure(closure *ssa.MakeClosure) {
	isOnce := func(user ssa.Instruction) bool {
		call, isCall := user.(*ssa.Call)
		return isCall && calleeOf(call.Common()) != nil && calleeOf(call.Common()).String() == "(*sync.Once).Do"
	}
	if slices.ContainsFunc(*closure.Referrers(), isOnce) {
		return
	}
	literal := closure.Fn.(*ssa.Function)
	for i, binding := range closure.Bindings {
		u, at := r.useOf(binding)
		u.flows = append(u.flows, flow{literal, literal.FreeVars[i], token.NoPos, at, true})
	}
}

func (r *reader) readWrite(target ssa.Value) {
	if !isLocal(target) {
		u, _ := r.useOf(target)
		u.writes = true
	}
}

// isLocal reports whether an address is that of a local variable or of a part of one, such as a copy of a rule.
func isLocal(address ssa.Value) bool {
	switch address := address.(type) {
	case *ssa.Alloc, *ssa.FreeVar:
		return true
	case *ssa.FieldAddr:
		return isLocal(address.X)
	case *ssa.IndexAddr:
		return isLocal(address.X)
	}
	return false
}

func (r *reader) readCall(call *ssa.CallCommon) {
	if _, isBuiltin := call.Value.(*ssa.Builtin); isBuiltin {
		return
	}
	callee := calleeOf(call)
	if callee == nil {
		// To choose a function is to branch. A method with no input or no result is a getter or a logger.
		u, at := r.useOf(call.Value)
		if call.IsInvoke() && len(call.Args) > 0 && call.Signature().Results().Len() > 0 {
			u.methods = append(u.methods, call.Method.Name())
		} else {
			u.tests = append(u.tests, at)
		}
		return
	}
	if !hasBody(callee) {
		return
	}
	r.callees = append(r.callees, callee)
	for i, arg := range call.Args {
		isOtherInput := func(other ssa.Value) bool {
			o := r.of(other)
			return o.varies || isParameter(o.root) && o.root != r.of(arg).root
		}
		u, at := r.useOf(arg)
		hasOtherInput := slices.ContainsFunc(call.Args, isOtherInput)
		u.flows = append(u.flows, flow{callee, callee.Params[i], call.Pos(), at, hasOtherInput})
	}
}

// blocksInLoops finds the blocks that lie between a loop's head and a jump back to it.
func blocksInLoops(function *ssa.Function) map[*ssa.BasicBlock]bool {
	inLoop := map[*ssa.BasicBlock]bool{}
	for _, head := range function.Blocks {
		body := map[*ssa.BasicBlock]bool{head: true}
		pending := slices.DeleteFunc(slices.Clone(head.Preds), func(b *ssa.BasicBlock) bool {
			return !head.Dominates(b)
		})
		inLoop[head] = inLoop[head] || len(pending) > 0
		for ; len(pending) > 0; pending = pending[1:] {
			if block := pending[0]; !body[block] {
				body[block], inLoop[block] = true, true
				pending = append(pending, block.Preds...)
			}
		}
	}
	return inLoop
}
