package constancy

import (
	"cmp"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// This file decides which variables of one package are constant. It first follows the package's initialization, to
// see whether that does the same in every process. Then it adds all that may run later, to see what that writes.

// WhyNotConstant returns nil if a package-level variable, and all that it leads to, is the same in every process
// and is never written after its package's initialization.
func (p *Program) WhyNotConstant(variable *types.Var) *Doubt {
	if _, isKnown := p.doubts[variable]; !isKnown {
		p.doubts[variable] = p.decide(variable)
	}
	return p.doubts[variable]
}

func (p *Program) decide(variable *types.Var) *Doubt {
	pkg := variable.Pkg()
	switch {
	case p.isStandardTable(variable):
		return p.writeInAnotherPackage(exportedName(variable))
	case isOpen(variable):
		return doubtAt(variable.Pos(), "it is exported, so any package that imports this one can change it")
	case !p.packages[pkg].Bodies:
		return doubtAt(variable.Pos(), "the source of package %s is not read", pkg.Name())
	case p.packages[pkg].Assembly && !p.isStandard(pkg):
		return doubtAt(variable.Pos(), "package %s has assembly, which can write it", pkg.Name())
	}
	return p.analysisOf(pkg).doubtOf(variable)
}

func (p *Program) analysisOf(pkg *types.Package) *packageAnalysis {
	if p.byPackage[pkg] == nil {
		p.byPackage[pkg] = p.analysePackage(p.ssa.Package(pkg))
	}
	return p.byPackage[pkg]
}

// isOpen reports whether an importer can name something. Nothing imports package main.
func isOpen(name types.Object) bool { return name.Exported() && name.Pkg().Name() != "main" }

// A packageAnalysis follows the code of one package.
type packageAnalysis struct {
	*analysis
	pkg       *ssa.Package
	variables []*types.Var
	memory    map[*types.Var]*object
	// unsteady has the objects that can differ from the start, or when a step reads them.
	unsteady map[*object]*Doubt
	// varying has the steps that may compute something else in another process.
	varying map[*context]*Doubt
	// startsSteady has the variables that initialization leaves the same in every process.
	startsSteady map[*types.Var]bool
	// firstUse is the position in the initializer from which a generated function may be called.
	firstUse int

	code            *codeIndex
	calledUnchecked map[uncheckedCall]bool
}

func (p *Program) analysePackage(pkg *ssa.Package) *packageAnalysis {
	pkg.Build()
	a := &packageAnalysis{
		analysis: p.newAnalysis(), pkg: pkg, firstUse: math.MaxInt,
		memory: map[*types.Var]*object{}, unsteady: map[*object]*Doubt{}, varying: map[*context]*Doubt{},
		code: indexCode(pkg), calledUnchecked: map[uncheckedCall]bool{}, startsSteady: map[*types.Var]bool{},
	}
	a.home[pkg.Pkg], a.variable, a.watched = true, a.placeOf, a.unspoiled
	a.coversOtherBuilds = true
	a.declareVariables()
	a.followInitialization()
	a.followLaterCode()
	return a
}

func (a *packageAnalysis) declareVariables() {
	embedded, linked := a.embeddedIn(a.pkg.Pkg), a.linkedTo(a.pkg.Pkg)
	scope := a.pkg.Pkg.Scope()
	for _, name := range scope.Names() {
		variable, isVariable := scope.Lookup(name).(*types.Var)
		if !isVariable {
			continue
		}
		memory := a.newObject()
		a.variables, a.memory[variable] = append(a.variables, variable), memory
		switch {
		case linked[name]:
			a.from(a.later, variable.Pos()).escape(a.pointerTo(memory), "a go:linkname directive names it")
		case embedded[variable]:
			a.add(memory.filling, a.newRegion().root)
		case types.Identical(variable.Type(), types.Typ[types.String]) && !a.isStandard(a.pkg.Pkg):
			a.unsteady[memory] = doubtAt(variable.Pos(), "it is a string, which -ldflags=-X can set")
		}
	}
}

func (a *packageAnalysis) placeOf(s *site, global *ssa.Global) *place {
	variable, _ := global.Object().(*types.Var)
	switch {
	case a.memory[variable] != nil:
		return a.memory[variable].root
	case global.Pkg == a.pkg: // the flag that says that the package is initialized
		return a.newObject().root
	}
	return s.foreignVariable(variable, a.WhyNotConstant)
}

// foreignVariable returns the place of a variable whose own package is not being followed.
func (s *site) foreignVariable(variable *types.Var, whyNotConstant func(*types.Var) *Doubt) *place {
	switch {
	case s.isTrusted || s.source.Sizes.Sizeof(variable.Type()) == 0:
		return s.standard.root
	case s.context.varies != nil:
		return s.outside.root
	case !s.isSentinel(variable) && whyNotConstant(variable) != nil:
		s.vary("uses %s.%s, which is not constant", variable.Pkg().Name(), variable.Name())
		s.context.varies.Differs = whyNotConstant(variable).Differs || fullName(variable) == "os.Args"
		return s.outside.root
	case s.isStandard(variable.Pkg()):
		return s.standard.root
	}
	return s.constants.root
}

func fullName(variable *types.Var) string { return variable.Pkg().Path() + "." + variable.Name() }

// isSentinel reports whether a variable is an exported error that is the same in every process, and that no code
// which was read ever sets. Initializers and constructors compare such errors and hand them on all the time.
func (p *Program) isSentinel(variable *types.Var) bool {
	if !isOpen(variable) || !types.Identical(variable.Type(), errorType) || p.writeInAnotherPackage(variable) != nil {
		return false
	}
	if p.isStandard(variable.Pkg()) {
		return true
	}
	a := p.analysisOf(variable.Pkg())
	isLater := func(w write) bool { return w.by == a.later }
	return a.startsSteady[variable] && !a.gaveUp() && !slices.ContainsFunc(a.memory[variable].writes, isLater)
}

// unspoiled lists the memory of the variables that may still turn out to be constant.
func (a *packageAnalysis) unspoiled() []*object {
	var roots []*object
	for _, variable := range a.variables {
		if memory := a.memory[variable]; a.spoiled(memory) == nil {
			roots = append(roots, memory)
		}
	}
	isSettled := func(o *object) bool { return o.immutable || o.escape != nil }
	return slices.DeleteFunc(reachedFrom(roots...), isSettled)
}

func (a *packageAnalysis) followInitialization() {
	steps, contexts := stepsOf(a.pkg)
	initializer := a.from(a.later, 0).newFrame(a.pkg.Func("init"))
	for _, step := range steps {
		a.readInstruction(initializer, step.context, step.instruction)
	}
	a.solve()

	for _, c := range contexts {
		if c.aside != nil {
			contexts = append(contexts, c.aside)
		}
	}
	for _, c := range contexts {
		for _, part := range []*context{c, c.dying} {
			if part != nil && (part.callsGenerated || part.handsOutCode && a.later.callsGenerated) {
				a.firstUse = min(a.firstUse, c.first)
			}
		}
	}
	if a.unbuiltCodeMayCallGenerated() {
		// Such a call waits for the initializers that the original depends on, but not for any init.
		a.firstUse = min(a.firstUse, firstInit(steps))
	}
	if a.firstUse < math.MaxInt {
		a.callEntries()
		a.solve()
	}
	a.checkInversions(contexts)
	a.findVaryingSteps(contexts)
	for _, c := range contexts {
		c.hasEnded = c.varies == nil // one that varies may have started a goroutine
	}
	for _, variable := range a.variables {
		a.startsSteady[variable] = a.doubtOf(variable) == nil
	}
}

// findVaryingSteps marks the steps that vary by themselves, and those that read what is not the same everywhere.
func (a *packageAnalysis) findVaryingSteps(contexts []*context) {
	for _, c := range contexts {
		if c.varies == nil && c.recovers {
			c.varies = c.mayPanic
		}
		if c.varies != nil {
			a.varying[c] = &Doubt{"its initialization " + c.varies.Reason, c.varies.Pos, c.varies.Differs}
		}
	}
	for grew := true; grew; {
		grew = false
		for _, c := range contexts {
			for _, r := range c.reads {
				if a.varying[c] == nil && a.spoiled(r.of) != nil {
					a.varying[c] = doubtAt(r.at.pos, "its initialization reads %s", a.describeUnsteady(r.of))
					a.varying[c].Differs, grew = a.spoiled(r.of).Differs, true
					a.varying[c] = cmp.Or(a.readOfUnordered(r.of), a.varying[c])
				}
			}
		}
	}
}

func (a *packageAnalysis) describeUnsteady(o *object) string {
	for _, variable := range a.variables {
		if a.memory[variable] == o {
			return variable.Name() + ", which is not constant"
		}
	}
	return "memory that is not constant"
}

// spoiled says why one object is not constant, by all that has been followed so far.
func (a *packageAnalysis) spoiled(o *object) *Doubt {
	if o.immutable {
		return nil
	}
	for _, w := range o.writes {
		if w.by == a.later {
			return doubtAt(w.at.pos, "it is written here, which can be after initialization")
		}
	}
	if doubt := a.readOfUnordered(o); doubt != nil {
		return doubt
	}
	for _, w := range o.writes {
		if a.varying[w.by] != nil {
			return a.varying[w.by]
		}
	}
	return cmp.Or(a.unsteady[o], o.escape)
}

func (a *packageAnalysis) doubtOf(variable *types.Var) *Doubt {
	if a.gaveUp() {
		return doubtAt(variable.Pos(), tooLarge)
	}
	for _, o := range reachedFrom(a.memory[variable]) {
		if doubt := a.spoiled(o); doubt != nil {
			return &Doubt{doubt.Reason, cmp.Or(doubt.Pos, variable.Pos()), doubt.Differs}
		}
		for _, w := range o.writes {
			if w.by.last >= a.firstUse {
				at := cmp.Or(w.at.pos, variable.Pos())
				return doubtAt(at, "a generated function can be called before this sets it")
			}
		}
	}
	return nil
}
