// Package steering finds the code that interprets a value: code whose loops branch on that value's content, and on
// nothing else. A regexp steers its matcher in this way, a layout time.Parse, and a table of rules the loop over it.
// Those branches are what a specializer removes if the value is static.
//
// origin.go finds what each value of a function is computed from, and summary.go what the function does with each
// such root. This file follows a root from call to call.
//
// The result only says where to look. It ignores aliases, and nothing rests on it being right.
package steering

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// An Analysis builds and sums up the functions of a program as it meets them.
type Analysis struct {
	program   *ssa.Program
	summaries map[*ssa.Function]*summary
}

// New starts the analysis of a program.
func New(program *goinput.Program) *Analysis {
	a := &Analysis{program: ssa.NewProgram(program.Fset, 0), summaries: map[*ssa.Function]*summary{}}
	a.program.CreatePackage(types.Unsafe, nil, nil, true)
	for _, checked := range program.Packages {
		a.program.CreatePackage(checked.Types, checked.Files, checked.Info, true)
	}
	return a
}

// Functions lists the functions and methods that a package declares with a body, in the order of the source.
func (a *Analysis) Functions(pkg *types.Package) []*ssa.Function {
	var declared []*types.Func
	for _, name := range pkg.Scope().Names() {
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Func:
			declared = append(declared, object)
		case *types.TypeName:
			if named, isNamed := object.Type().(*types.Named); isNamed {
				declared = slices.AppendSeq(declared, named.Methods())
			}
		}
	}
	slices.SortFunc(declared, func(a, b *types.Func) int { return int(a.Pos() - b.Pos()) })
	var functions []*ssa.Function
	for _, object := range declared {
		if function := a.program.FuncValue(object); hasBody(function) {
			functions = append(functions, function)
		}
	}
	return functions
}

// A Reading is how a function, with all that it calls, interprets one value.
type Reading struct {
	// Root is a package-level variable, a constant string or a parameter.
	Root ssa.Value
	*Step
	// Writes says that the code also changes what Root leads to.
	Writes bool
}

// A Step is a function that is handed the value, or a part of it. The steps of a reading form a tree.
type Step struct {
	Function *ssa.Function
	// Call is where the step before calls Function, if it does so by name.
	Call token.Pos
	// Branches counts the branches of Function that the value decides, again and again within one call of the first.
	Branches int
	// Methods names those that Function calls on the value through an interface. Each is one of Branches.
	Methods []string
	// InLoop has the functions that Function hands the value to again and again, whether or not they branch on it.
	InLoop []*ssa.Function
	// Next has the steps beneath this one that lead to any branch.
	Next []*Step
}

// Weight counts the branches of a step and of all beneath it.
func (s *Step) Weight() int {
	weight := s.Branches
	for _, next := range s.Next {
		weight += next.Weight()
	}
	return weight
}

// Readings lists the values that a function interprets. What its function literals do counts as its own.
func (a *Analysis) Readings(function *ssa.Function) []Reading {
	var readings []Reading
	for _, part := range withLiterals(function) {
		for _, root := range a.summaryOf(part).roots {
			if _, isCaptured := root.(*ssa.FreeVar); isCaptured || isParameter(root) && part != function {
				continue
			}
			w := &walk{Analysis: a, seen: map[visit]bool{}, counted: map[ssa.Value]int{}, open: map[ssa.Value]bool{}}
			if step := w.follow(visit{function: part, root: root}, true); step != nil {
				readings = append(readings, Reading{Root: root, Step: step, Writes: w.writes})
			}
		}
	}
	return readings
}

// Callees lists the functions that a function or its literals call by name.
func (a *Analysis) Callees(function *ssa.Function) []*ssa.Function {
	var callees []*ssa.Function
	for _, part := range withLiterals(function) {
		callees = append(callees, a.summaryOf(part).callees...)
	}
	return slices.DeleteFunc(callees, func(callee *ssa.Function) bool { return callee.Parent() != nil })
}

// Written lists the variables and parameters that a function or its literals plainly write, or write through.
func (a *Analysis) Written(function *ssa.Function) []ssa.Value {
	var written []ssa.Value
	for _, part := range withLiterals(function) {
		s := a.summaryOf(part)
		for _, root := range s.roots {
			if s.uses[root].writes {
				written = append(written, root)
			}
		}
	}
	return written
}

// IsInitialized reports whether a variable is given a value by its declaration or by an init function.
func (a *Analysis) IsInitialized(variable *ssa.Global) bool {
	variable.Pkg.Build()
	first := variable.Pkg.Func("init")
	return slices.ContainsFunc(append(a.Callees(first), first), func(function *ssa.Function) bool {
		isInit := function == first || strings.HasPrefix(function.Name(), "init#")
		return isInit && slices.Contains(a.Written(function), ssa.Value(variable))
	})
}

func withLiterals(function *ssa.Function) []*ssa.Function {
	all := []*ssa.Function{function}
	for _, literal := range function.AnonFuncs {
		all = append(all, withLiterals(literal)...)
	}
	return all
}

func hasBody(function *ssa.Function) bool {
	if function != nil && function.Pkg != nil {
		function.Pkg.Build()
	}
	return function != nil && len(function.Blocks) > 0
}

// isTextHelper reports whether a function searches, copies or converts text. Its loops are over data, not a program.
func isTextHelper(function *ssa.Function) bool {
	if function.Pkg == nil {
		return false
	}
	path := function.Pkg.Pkg.Path()
	return (path == "strings" || path == "bytes") && !strings.Contains(function.String(), "Replacer)")
}

// A walk follows one root.
type walk struct {
	*Analysis
	seen map[visit]bool
	// counted has the branches that earlier visits have found for a parameter.
	counted map[ssa.Value]int
	// open has the parameters that are being followed. To meet one again is recursion.
	open   map[ssa.Value]bool
	writes bool
}

// A visit is one way in which a function is handed the value.
type visit struct {
	function *ssa.Function
	root     ssa.Value
	circumstance
}

// follow returns nil if the visit leads to no branch that was not known.
func (w *walk) follow(v visit, isFirst bool) *Step {
	v.repeats = v.repeats || w.open[v.root]
	u := w.summaryOf(v.function).uses[v.root]
	if u == nil || w.seen[v] {
		return nil
	}
	w.seen[v], w.writes = true, w.writes || u.writes
	wasOpen := w.open[v.root]
	w.open[v.root] = true
	defer func() { w.open[v.root] = wasOpen }()

	branches := len(u.methods)
	for _, test := range u.tests {
		if at := v.with(test); at.isContent && at.repeats {
			branches++
		}
	}
	step := &Step{Function: v.function, Branches: max(branches-w.counted[v.root], 0), Methods: u.methods}
	w.counted[v.root] += step.Branches
	for _, f := range u.flows {
		if v.with(f.circumstance).repeats {
			step.InLoop = append(step.InLoop, f.callee)
		}
		// A call with no other input computes something from the value, and does not run it on anything.
		if isFirst && !f.hasOtherInput || isTextHelper(f.callee) {
			continue
		}
		if next := w.follow(visit{f.callee, f.as, v.with(f.circumstance)}, false); next != nil {
			next.Call, step.Next = f.at, append(step.Next, next)
		}
	}
	if step.Branches == 0 && step.Next == nil {
		return nil
	}
	return step
}
