package constancy

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// This file finds what a call may run, and decides whether to enter it.

const (
	// mostInstructions is the usual bound on the instructions that one analysis reads.
	mostInstructions = 1_000_000
	// Until it has read mostApart of them, each call that leaves the home packages has frames of its own. So what
	// one call of bytes.TrimSpace is given is not taken to come out of another.
	mostApart = 20_000
)

// A call is one function that an instruction may call.
type call struct {
	function *ssa.Function
	// closure is where its free variables are, if it has any.
	closure *place
	args    []typed
	// results has a part for each result.
	results value
}

// A waitingCall leaves the home packages. It is entered only if it turns out to be given something that is watched.
type waitingCall struct {
	at *site
	call
}

func (s *site) call(common *ssa.CallCommon, result typed) {
	var args []typed
	for _, arg := range common.Args {
		args = append(args, s.operand(arg))
	}
	if builtin, isBuiltin := common.Value.(*ssa.Builtin); isBuiltin {
		s.callBuiltin(builtin.Name(), common, args, result)
		return
	}
	results := result.value
	if common.Signature().Results().Len() == 1 {
		results = value{parts: []value{results}}
	}
	if common.IsInvoke() {
		s.invoke(s.operand(common.Value), common.Method, args, results)
	} else {
		s.callValue(s.operand(common.Value), args, results)
	}
}

func (s *site) callValue(function typed, args []typed, results value) {
	s.each(function.node, func(p *place) {
		if p.object.function != nil {
			s.callFunction(call{p.object.function, p, args, results})
			return
		}
		contents := p.object.region.contents
		if !contents.isComplete(function.typ) {
			s.callInRegion(p.object, "a function value", args, results)
			return
		}
		for _, candidate := range contents.Functions {
			given := args
			if receiver := candidate.Function.Signature.Recv(); candidate.IsBound {
				given = slices.Insert(slices.Clone(args), 0, typed{s.valueWith(receiver.Type(), p), receiver.Type()})
			}
			if types.Identical(candidate.Type.Underlying(), function.typ.Underlying()) {
				s.callFunction(call{candidate.Function, p, given, results})
			}
		}
	})
}

func (s *site) invoke(receiver typed, method *types.Func, args []typed, results value) {
	callMethod := func(held typed) {
		selection := s.ssa.MethodSets.MethodSet(held.typ).Lookup(method.Pkg(), method.Name())
		if selection != nil && types.Identical(selection.Type(), method.Type()) {
			s.callFunction(call{s.ssa.MethodValue(selection), nil, append([]typed{held}, args...), results})
		}
	}
	s.each(receiver.node, func(p *place) {
		if held := p.object.boxed; held != nil {
			callMethod(typed{s.valueAt(p, held), held})
			return
		}
		contents := p.object.region.contents
		if !contents.isComplete(receiver.typ) {
			s.callMethodInRegion(p.object, method, args, results)
			return
		}
		for _, held := range contents.Types {
			if types.AssignableTo(held, receiver.typ) {
				callMethod(typed{s.valueWith(held, p), held})
			}
		}
	})
}

// callMethodInRegion calls a method whose code is not known.
func (s *site) callMethodInRegion(o *object, method *types.Func, args []typed, results value) {
	if s.isWriterMethod(method) {
		args = s.readBytes(args)
	}
	s.callInRegion(o, method.Name(), args, results)
}

// callInRegion calls a function value or a method whose code is not known.
func (s *site) callInRegion(o *object, name string, args []typed, results value) {
	if o == s.standard || o.region.isOfLibrary {
		s.callLibraryObject(o, name, args, results)
		return
	}
	s.escape(s.pointerTo(o), "code that is not known may write it")
	s.callUnknown(name, args, results)
}

func (s *site) callFunction(c call) {
	if s.callLibrary(c) {
		return
	}
	if s.coversOtherBuilds && s.context == s.later && s.hasVariant(c.function) {
		for _, arg := range c.args {
			s.escape(arg.value, "it is given to %s, of which another build has its own version", c.function.Name())
		}
	}
	if slices.Contains(s.replaced, c.function) {
		s.context.callsGenerated = true
	}
	pkg := packageOf(c.function)
	isWrapper := c.function.Pkg == nil && c.function.Parent() == nil && c.function.Origin() == nil
	switch {
	case pkg == s.source.Target().Types && !hasBody(c.function):
		// This stands in for a generated function.
		s.context.callsGenerated = true
		s.skip(c)
	case (s.home[pkg] || isWrapper) && hasBody(c.function):
		s.enter(c)
	default:
		s.waiting = append(s.waiting, waitingCall{s, c})
	}
}

func (s *site) enter(c call) {
	key := frameKey{c.function, s.context, s.originOf(c.function)}
	if s.frames[key] == nil && s.entered > mostApart {
		key.origin = nil
	}
	called := s.frames[key]
	if called == nil {
		called = s.newFrame(c.function)
		called.origin = key.origin
		s.frames[key] = called
		s.readFrame(called, s.context)
	}
	if !slices.Contains(s.callees[s.instruction], c.function) {
		s.callees[s.instruction] = append(s.callees[s.instruction], c.function)
	}
	for i, param := range c.function.Params {
		s.flow(c.args[i].value, called.valueOf(s.analysis, param))
	}
	s.bind(called, c.closure)
	s.flow(called.results, c.results)
}

// originOf returns the call by which code of a home package leads from here to a function outside them, or nil.
func (s *site) originOf(function *ssa.Function) ssa.Instruction {
	switch {
	case s.frame == nil || s.home[packageOf(function)]:
		return nil
	case s.home[packageOf(s.frame.function)]:
		return s.instruction
	}
	return s.frame.origin
}

// bind gives a frame the free variables of a closure.
func (s *site) bind(called *frame, closure *place) {
	for i, free := range called.function.FreeVars {
		if closure.object.region != nil {
			s.addToAll(called.valueOf(s.analysis, free), closure)
		} else {
			s.flow(s.valueAt(closure.part(i), free.Type()), called.valueOf(s.analysis, free))
		}
	}
}

// skip leaves a call to the outside.
func (s *site) skip(c call) {
	name, args := c.function.String(), c.args
	if c.closure != nil && len(c.function.FreeVars) > 0 {
		args = append(slices.Clone(args), typed{s.pointerTo(c.closure.object), c.function.Signature})
	}
	if s.onlyReadsBytes(c.function) {
		args = s.readBytes(args)
	}
	if s.isTrusted && !hasBody(c.function) {
		// The deterministic packages call the runtime only for what does not show in their results.
		for _, arg := range args {
			s.through(arg, func(p *place) { s.noteRead(p.object) })
			s.escape(arg.value, "it is given to %s", name)
		}
		s.addToAll(c.results, s.standard.root)
		return
	}
	s.callUnknown(name, args, c.results)
}

// callUnknown calls the outside. With its results dropped, that can affect the caller only through memory that has
// escaped, or by a panic.
func (s *site) callUnknown(name string, args []typed, results value) {
	call := doubtAt(s.pos, "calls %s", name)
	call.Differs = readsProcess(name)
	if s.dropsResults && !s.context.isConstructor {
		s.context.mayPanic = cmp.Or(s.context.mayPanic, call)
	} else {
		s.context.varies = cmp.Or(s.context.varies, call)
	}
	how := doubtAt(s.pos, "it is given to %s, which may write it", name)
	how.Differs = call.Differs
	for _, arg := range args {
		s.escapeAs(arg.value, how)
	}
	s.addToAll(results, s.outside.root)
}

// solve runs until every call has been entered or left to the outside.
func (a *analysis) solve() {
	for a.settle(); len(a.waiting) > 0 && !a.gaveUp(); a.settle() {
		waiting, leading := a.waiting, leadingTo(a.watched(), a.objects)
		a.waiting = nil
		var unwanted []waitingCall
		for _, w := range waiting {
			switch {
			case !w.matters(leading):
				unwanted = append(unwanted, w)
			case hasBody(w.function) && a.entered < a.mostEntered:
				w.at.enter(w.call)
			default:
				w.at.skip(w.call)
			}
		}
		// What was just entered may yet give the others something that is watched.
		if len(unwanted) < len(waiting) {
			a.waiting = append(a.waiting, unwanted...)
			continue
		}
		for _, w := range unwanted {
			w.at.skip(w.call)
		}
	}
}

// matters reports whether a call is worth entering. The answer decides only how much is shown, not whether it is true.
func (w waitingCall) matters(leading objectSet) bool {
	isGiven := func(arg typed) bool { return leading.isPointedToBy(arg.value) }
	if w.at.context.varies == nil || slices.ContainsFunc(w.args, isGiven) {
		return true
	}
	if w.closure != nil && leading[w.closure.object] {
		return true
	}
	// A call that is left to the outside gives unknown results, which a watched object may then be handed to.
	pkg := packageOf(w.function)
	staysInLibrary := w.at.frame != nil && packageOf(w.at.frame.function) == pkg
	return len(w.results.nodes()) > 0 && (staysInLibrary || w.at.isDeterministic(pkg))
}
