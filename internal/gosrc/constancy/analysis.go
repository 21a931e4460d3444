package constancy

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// An analysis is one run of the pointer analysis. The question that it is to answer sets the first group of fields.
type analysis struct {
	graph
	// home has the packages whose functions are always entered.
	home map[*types.Package]bool
	// variable returns the place of a package-level variable that an instruction mentions.
	variable func(*site, *ssa.Global) *place
	// watched lists the objects whose fate is asked. A call that is given none of them need not be entered.
	watched func() []*object
	// coversOtherBuilds says that the answer must also hold where a function has another body. A generated file is
	// only for the builds that have the code which it was made from, but that leaves out code that could merely write.
	coversOtherBuilds bool
	// handOut, if set, follows what the outside can do with an object that has escaped.
	handOut func(*object, *Doubt)
	// mostEntered bounds the instructions that are read. Past it, no call that leaves the home packages is entered.
	mostEntered int

	// later is the context of all code that does not belong to one step of initialization.
	later *context
	// outside is all the memory that is not followed.
	outside *object
	// standard is the standard library's own tables, and constants the constant variables of any other package.
	standard, constants *object
	// panics has the values that are thrown.
	panics value

	frames   map[frameKey]*frame
	literals map[*ssa.Function]*object
	waiting  []waitingCall
	// entered counts the instructions that have been read.
	entered int
	// effects has each instruction that writes memory or hands a reference to the outside.
	effects []effect
	callees map[ssa.Instruction][]*ssa.Function
	// loaded has each place that any code loads, and wholeReads each object that it reads in some other way.
	loaded     map[*place]bool
	wholeReads objectSet
	// unordered has the fields that are set to what may depend on the order of a map.
	unordered []unorderedField
}

// A context is one step of a package's initialization, one call of a constructor, or all the rest. A function is
// analysed anew in each, so what one of them makes is not taken for what another does.
type context struct {
	// first and last say when a step starts and ends, as positions in the package's initializer.
	first, last int
	// varies says why the context may compute something else in another process. It is nil if it cannot.
	varies *Doubt
	// isConstructor says that the order of a map's entries is no reason, and that any call of the outside is.
	isConstructor bool
	// mayPanic is a call of the outside whose results are not used. It matters only if the context recovers.
	mayPanic *Doubt
	recovers bool
	// dying is the context of its code that ends the process, and on which no later value thus depends.
	dying *context
	// aside is the context of its calls that depend on the order of a map, and only fill a field.
	aside *context
	// isAside says that it is such a context. What it loads can show only in what varies anyway.
	isAside bool
	// inverted has the loops that give the same in any order only if the elements of their maps differ.
	inverted []*site
	// handsOutCode says that the outside may call code of the home package from this step on.
	handsOutCode bool
	// callsGenerated says that the context calls a generated function.
	callsGenerated bool
	// hasEnded says that all of it has run, so that it reads nothing that is stored from now on.
	hasEnded bool

	reads  []read
	isRead objectSet
}

type read struct {
	of *object
	at *site
}

// An effect is a store of a value into an object. A value that escapes is stored into the outside.
type effect struct {
	at     ssa.Instruction
	into   *object
	stored value
}

type frameKey struct {
	function *ssa.Function
	// context is nil for the calls from outside.
	context *context
	// origin, if set, is the call by which code of a home package led to it.
	origin ssa.Instruction
}

// A frame is a function in one context.
type frame struct {
	function *ssa.Function
	values   map[ssa.Value]value
	results  value
	// calledFrom is where code of a home package first led to it, if it is not such code itself.
	calledFrom token.Pos
	origin     ssa.Instruction
	// handsOutResults says that they have been given to the outside.
	handsOutResults bool
}

// A site is an instruction in one context. It has no frame and no instruction if it stands for the outside.
type site struct {
	*analysis
	context     *context
	frame       *frame
	instruction ssa.Instruction
	// pos is the place to show in a message.
	pos token.Pos
	// isTrusted says that it is in a package whose results depend only on its arguments.
	isTrusted bool
	// dropsResults says that it is a call whose results nothing uses.
	dropsResults bool
	// made is the region that a library call here gives.
	made *object
}

func (p *Program) newAnalysis() *analysis {
	a := &analysis{
		graph: graph{Program: p}, home: map[*types.Package]bool{},
		later:  &context{varies: &Doubt{}},
		panics: value{node: &node{}},
		frames: map[frameKey]*frame{}, literals: map[*ssa.Function]*object{},
		callees: map[ssa.Instruction][]*ssa.Function{},
		watched: func() []*object { return nil }, mostEntered: mostInstructions,
		wholeReads: objectSet{}, loaded: map[*place]bool{},
	}
	a.outside, a.standard, a.constants = a.newRegion(), a.newRegion(), a.newRegion()
	a.outside.escape = &Doubt{Reason: "it holds memory that other code made"}
	a.standard.immutable, a.constants.immutable = true, true
	return a
}

// from returns a site for what the outside does in a context.
func (a *analysis) from(c *context, pos token.Pos) *site {
	return &site{analysis: a, context: c, pos: pos}
}

// isShared reports whether an object is memory of other packages, into which stores are not followed.
func (a *analysis) isShared(o *object) bool {
	return o == a.outside || o == a.standard || o == a.constants
}

// vary notes that the context may compute something else in another process.
func (s *site) vary(format string, args ...any) {
	if s.context.varies == nil {
		s.context.varies = doubtAt(s.pos, format, args...)
	}
}

// noteRead notes that any part of an object may be read.
func (s *site) noteRead(o *object) {
	s.wholeReads[o] = true
	s.dependOn(o)
}

func (s *site) dependOn(o *object) {
	if s.context.varies != nil || s.context.isRead[o] {
		return
	}
	if s.context.isRead == nil {
		s.context.isRead = objectSet{}
	}
	s.context.isRead[o], s.context.reads = true, append(s.context.reads, read{o, s})
}

func (s *site) noteWrite(o *object, stored value) {
	s.effects = append(s.effects, effect{s.instruction, o, stored})
	isOwn := func(w write) bool { return w.by == s.context }
	if !o.immutable && !slices.ContainsFunc(o.writes, isOwn) {
		o.writes = append(o.writes, write{s.context, s})
	}
}

// allocate returns a new object.
func (s *site) allocate() *object {
	made := s.newObject()
	made.madeBy, made.writes = s.instruction, []write{{s.context, s}}
	return made
}

// through calls a function for each place that a pointer, slice, map or channel refers to.
func (s *site) through(reference typed, use func(*place)) {
	if target := targetOf(reference.typ); target != nil {
		s.each(reference.node, func(p *place) { use(p.as(target)) })
	}
}

func (s *site) load(from *place, into typed) {
	s.loaded[from] = s.loaded[from] || !s.context.isAside
	s.dependOn(from.object)
	loaded := into.nodes()
	for i, stored := range s.valueAt(from, into.typ).nodes() {
		s.each(stored, func(p *place) {
			if !s.context.hasEnded {
				s.add(loaded[i], p)
			}
		})
	}
}

func (s *site) store(stored typed, into *place) {
	s.noteWrite(into.object, stored.value)
	if s.isShared(into.object) {
		s.escape(stored.value, "it is stored in memory that other code can reach")
	} else {
		s.flow(stored.value, s.valueAt(into, stored.typ))
	}
}

// escape hands a value to the outside. The reason continues a sentence about a variable that the value leads to.
func (s *site) escape(v value, format string, args ...any) {
	s.escapeAs(v, doubtAt(s.pos, format, args...))
}

func (s *site) escapeAs(v value, how *Doubt) {
	nodes := v.nodes()
	if len(nodes) == 0 {
		return
	}
	s.effects = append(s.effects, effect{s.instruction, s.outside, v})
	for _, n := range nodes {
		s.each(n, func(p *place) { s.escapeObject(p.object, how) })
	}
}

func (s *site) escapeObject(o *object, how *Doubt) {
	if o.escape != nil || s.isShared(o) {
		return
	}
	o.escape = how
	if !o.immutable {
		s.add(o.filling, s.outside.root)
	}
	if s.handOut != nil {
		s.handOut(o, how)
		return
	}
	// The outside cannot look into a closure. It can only call it.
	if o.function != nil && len(o.function.FreeVars) > 0 && hasBody(o.function) {
		s.context.handsOutCode = true
		s.callFromOutside(o.function, o, true)
		return
	}
	s.each(o.holds, func(p *place) { s.escapeObject(p.object, how) })

	// Code of the home packages can name their variables, so the outside's calls of it must be followed. Any other
	// code can reach only what has now escaped.
	for _, function := range s.codeOf(o) {
		if s.home[packageOf(function)] && hasBody(function) {
			s.context.handsOutCode = true
			s.callFromOutside(function, o, true)
		}
	}
}

// codeOf lists the function of a closure, or the methods of what an interface holds.
func (s *site) codeOf(o *object) (functions []*ssa.Function) {
	if o.function != nil {
		return []*ssa.Function{o.function}
	}
	if o.boxed != nil {
		for selection := range s.ssa.MethodSets.MethodSet(o.boxed).Methods() {
			if s.home[selection.Obj().Pkg()] {
				functions = append(functions, s.ssa.MethodValue(selection))
			}
		}
	}
	return functions
}

// callFromOutside has the outside call a function at any time. closure, if not nil, has its free variables.
// keepsResults says that the outside may write to what the function returns.
func (a *analysis) callFromOutside(function *ssa.Function, closure *object, keepsResults bool) *frame {
	caller := a.from(a.later, function.Pos())
	// Such calls have a frame of their own, so that what other callers pass in is not taken to come out here.
	key := frameKey{function: function}
	called := a.frames[key]
	if called == nil {
		called = caller.newFrame(function)
		a.frames[key] = called
		a.readFrame(called, a.later)
		for _, param := range function.Params {
			a.addToAll(called.valueOf(a, param), a.outside.root)
		}
	}
	if closure != nil {
		caller.bind(called, closure.root)
	}
	if keepsResults && !called.handsOutResults {
		called.handsOutResults = true
		caller.escape(called.results, "%s hands it to its callers", function.Name())
	}
	return called
}

// newFrame returns a frame whose instructions have not been read.
func (s *site) newFrame(function *ssa.Function) *frame {
	made := &frame{function: function, values: map[ssa.Value]value{}}
	made.results = s.newValue(function.Signature.Results())
	if !s.home[packageOf(function)] {
		made.calledFrom = s.pos
	}
	return made
}

func (a *analysis) readFrame(f *frame, c *context) {
	for _, block := range f.function.Blocks {
		in := c
		if c.varies == nil && slices.ContainsFunc(block.Instrs, endsProcess) {
			if c.dying == nil {
				c.dying = &context{first: c.first, last: c.last, varies: &Doubt{}}
			}
			in = c.dying
		}
		for _, instruction := range block.Instrs {
			a.readInstruction(f, in, instruction)
		}
	}
}

func (a *analysis) readInstruction(f *frame, c *context, instruction ssa.Instruction) {
	a.entered++
	s := &site{
		analysis: a, context: c, frame: f, instruction: instruction,
		pos:       cmp.Or(f.calledFrom, instruction.Pos(), f.function.Pos()),
		isTrusted: a.isDeterministic(packageOf(f.function)),
	}
	s.read()
}

// valueOf returns the value of a parameter, a free variable or an instruction.
func (f *frame) valueOf(a *analysis, v ssa.Value) value {
	known, isKnown := f.values[v]
	if !isKnown {
		known = a.newValue(v.Type())
		f.values[v] = known
	}
	return known
}
