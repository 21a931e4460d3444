// Package used finds what a generated function was made from: its declarations, and from those the inputs that
// the stale test watches and the files that were opened.
//
// It is trusted, since package gobuilds goes by it. It is right because it errs on the side of more: it follows
// every name that is mentioned, whether or not that code runs, and a call through an interface counts for each
// method that it may be.
//
// Code that the entry reaches depends on the value of a variable only if that is folded. Code that ran early,
// to make a static value or a folded variable, depends on the value of every variable that it mentions.
package used

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// A Declaration is a top-level declaration, or a method.
type Declaration struct {
	// Package is its import path, and File the name of its file in the request; see [load.Package.Path].
	Package, File string
	Standard      bool
	// Name is "T.M" for a method. A file may have several called "init" or "_".
	Name   string
	Object types.Object
	// Node is an *ast.FuncDecl, *ast.TypeSpec or *ast.ValueSpec. For a constant in a group that uses iota or
	// repeats a value, it is the whole *ast.GenDecl. Node and Info are nil in a package whose bodies are not read.
	Node ast.Node
	Info *types.Info
	// TypeOnly marks a variable that is read at run time, so that its initializer does not matter.
	TypeOnly bool
	// Early says that it helped to make a static value or a folded variable, and Late that the entry reaches it.
	Early, Late bool
}

// By returns what a job's generated function was made from, in the order of packages, files and lines.
// The job must have been through snapshot.Take. folded is golowered.Specialization.Variables.
func By(p *load.Package, job *load.Job, folded []string) []Declaration {
	u := newUsage(p)
	u.use(job.Function, false)
	if job.Reach != nil {
		for node := range job.Reach.Seen {
			if function, ok := node.(*ast.FuncDecl); ok {
				u.use(u.index.byNode[function], false)
			} else {
				// This is a function literal that was found in memory.
				enclosing := u.index.enclosing(node.Pos())
				u.use(enclosing, true)
				u.useAll(mentionsIn(node, u.index.byObject[enclosing].Info), false)
			}
		}
		for _, t := range job.Reach.Live {
			u.useType(t, false)
		}
	}
	for _, static := range job.AllInstances()[0].Statics {
		u.useStatic(job, static.Parameter)
	}
	for _, name := range folded {
		u.use(u.index.variables[name], true)
	}
	u.settle()
	return u.sorted()
}

// Called returns just the entry and the gocalls of a job. They are all that a generated function depends on, if it
// only calls the one with what the others give.
func Called(p *load.Package, job *load.Job) (called []Declaration) {
	index := newDeclarationIndex(p)
	for _, name := range append(job.Constructors(), job.Entry) {
		if function := p.Program.Entry(name); function != nil {
			called = append(called, index.declaration(function))
		}
	}
	return called
}

// ToMake returns what a function or a method of the package, called early as a gocall is, makes its result from.
func ToMake(p *load.Package, name string) []Declaration {
	u := newUsage(p)
	if function := p.Program.Entry(name); function != nil {
		u.use(function, true)
	}
	u.settle()
	return u.sorted()
}

// ForStatic returns what one static parameter of a job was made from, for any key.
func ForStatic(p *load.Package, job *load.Job, parameter string) []Declaration {
	u := newUsage(p)
	u.useStatic(job, parameter)
	u.settle()
	return u.sorted()
}

// A usage is one search for declarations.
type usage struct {
	source *load.Package
	index  *declarationIndex
	found  map[types.Object]*Declaration
	// invoked has the names of the methods that may be called early through an interface.
	invoked map[string]bool
	// unseen has the interfaces whose methods a package without bodies may call.
	unseen map[*types.Interface]bool
	// reflects says that any exported method may be called by reflection.
	reflects bool
	// changes counts what has been learned.
	changes int
}

func newUsage(p *load.Package) *usage {
	return &usage{
		source: p, index: newDeclarationIndex(p), found: map[types.Object]*Declaration{},
		invoked: map[string]bool{}, unseen: map[*types.Interface]bool{},
	}
}

// useStatic adds the constructors of a static parameter, and what decodes its data.
func (u *usage) useStatic(job *load.Job, parameter string) {
	for _, instance := range job.AllInstances() {
		for _, static := range instance.Statics {
			if static.Parameter == parameter && static.Call != "" {
				u.use(u.source.Program.Target().Types.Scope().Lookup(static.Call), true)
			}
		}
	}
	u.useType(job.ParameterType(parameter), true)
	u.invoked["UnmarshalJSON"], u.invoked["UnmarshalText"] = true, true
}

// use adds the declaration of an object, if it has one at the top level, and all that this mentions.
func (u *usage) use(object types.Object, early bool) {
	if function, ok := object.(*types.Func); ok {
		object = function.Origin()
		if isAbstract(function) {
			u.invoke(function.Name(), early)
			return
		}
	}
	if !isTopLevel(object) {
		return
	}
	if u.found[object] == nil {
		u.found[object] = new(u.index.declaration(object))
	}
	declared := u.found[object]
	if early && declared.Early || !early && declared.Late {
		return
	}
	_, isVariable := object.(*types.Var)
	declared.Early, declared.Late = declared.Early || early, declared.Late || !early
	declared.TypeOnly = isVariable && !declared.Early
	u.changes++

	switch {
	case declared.Node == nil:
		u.useWithoutBody(object, early)
	case isVariable && !early:
		u.useType(object.Type(), false)
		if written := declared.Node.(*ast.ValueSpec).Type; written != nil {
			u.useAll(mentionsIn(written, declared.Info), false)
		}
	default:
		u.useAll(u.index.mentions(object), early)
	}
}

func (u *usage) useAll(objects []types.Object, early bool) {
	for _, object := range objects {
		u.use(object, early)
	}
}

// invoke notes a call through an interface. The job's own reach has followed those that the entry makes.
func (u *usage) invoke(method string, early bool) {
	if early && !u.invoked[method] {
		u.invoked[method] = true
		u.changes++
	}
}

// useWithoutBody notes which methods a function may call whose source is not read.
func (u *usage) useWithoutBody(object types.Object, early bool) {
	function, ok := object.(*types.Func)
	if !ok || !early {
		return
	}
	isMethodLookup := function.Name() == "Method" || function.Name() == "MethodByName"
	u.reflects = u.reflects || function.Pkg().Path() == "reflect" && isMethodLookup
	candidates := []types.Type{errorType}
	for parameter := range function.Signature().Params().Variables() {
		candidates = append(candidates, parameter.Type())
	}
	for _, pkg := range append(slices.Clone(function.Pkg().Imports()), function.Pkg()) {
		if pkg == function.Pkg() || pkg.Path() == "encoding" || pkg.Path() == "fmt" {
			for _, name := range pkg.Scope().Names() {
				candidates = append(candidates, pkg.Scope().Lookup(name).Type())
			}
		}
	}
	for _, t := range candidates {
		if methods, ok := t.Underlying().(*types.Interface); ok && methods.NumMethods() > 0 {
			u.unseen[methods] = true
		}
	}
}

// useType adds the named types that a type is built from.
func (u *usage) useType(t types.Type, early bool) {
	switch t := t.(type) {
	case *types.Alias:
		u.use(t.Obj(), early)
		u.useType(types.Unalias(t), early)
	case *types.Named:
		u.use(t.Obj(), early)
		for argument := range t.TypeArgs().Types() {
			u.useType(argument, early)
		}
	case *types.Map:
		u.useType(t.Key(), early)
		u.useType(t.Elem(), early)
	case interface{ Elem() types.Type }:
		u.useType(t.Elem(), early)
	case *types.Struct:
		for field := range t.Fields() {
			u.useType(field.Type(), early)
		}
	case *types.Signature:
		u.useType(t.Params(), early)
		u.useType(t.Results(), early)
	case *types.Tuple:
		for variable := range t.Variables() {
			u.useType(variable.Type(), early)
		}
	}
}

// settle adds the methods that may be called early, and the code that sets variables, until there are no more.
func (u *usage) settle() {
	traced := map[types.Object]bool{}
	for before := -1; before != u.changes; {
		before = u.changes
		for _, declared := range slices.Collect(maps.Values(u.found)) {
			if !declared.Early {
				continue
			}
			switch object := declared.Object.(type) {
			case *types.TypeName:
				u.useMethods(object)
			case *types.Var:
				// The standard library's variables are constants of one Go version.
				if !declared.Standard {
					u.useSetters(u.index.writers[object], traced)
				}
			}
		}
	}
}

func (u *usage) useMethods(name *types.TypeName) {
	named, ok := name.Type().(*types.Named)
	if !ok {
		return
	}
	for method := range named.Methods() {
		if u.invoked[method.Name()] || u.reflects && method.Exported() || u.isCalledUnseen(method) {
			u.use(method, true)
		}
	}
}

func (u *usage) isCalledUnseen(method *types.Func) bool {
	for methods := range u.unseen {
		for wanted := range methods.Methods() {
			if wanted.Id() == method.Id() && types.Identical(wanted.Type(), method.Type()) {
				return true
			}
		}
	}
	return false
}

// useSetters adds each init function and initializer that is one of these, or may call one.
func (u *usage) useSetters(setters []types.Object, traced map[types.Object]bool) {
	for _, setter := range setters {
		if traced[setter] {
			continue
		}
		traced[setter] = true
		if _, isVariable := setter.(*types.Var); isVariable || isInit(setter) {
			u.use(setter, true)
		}
		u.useSetters(u.index.callers[setter], traced)
		if isMethod(setter) {
			u.useSetters(u.index.invokers[setter.Name()], traced)
		}
	}
}

func (u *usage) sorted() []Declaration {
	var all []Declaration
	for _, declared := range u.found {
		all = append(all, *declared)
	}
	slices.SortFunc(all, func(a, b Declaration) int { return int(a.Object.Pos() - b.Object.Pos()) })
	return all
}

func isMethod(object types.Object) bool {
	function, ok := object.(*types.Func)
	return ok && function.Signature().Recv() != nil
}

func isAbstract(function *types.Func) bool {
	return isMethod(function) && types.IsInterface(function.Signature().Recv().Type())
}

func isInit(object types.Object) bool { return object.Name() == "init" && !isMethod(object) }

// isTopLevel reports whether an object is a method, or is declared in a package's scope.
func isTopLevel(object types.Object) bool {
	if object == nil || object.Pkg() == nil || object.Pos() == token.NoPos {
		return false
	}
	switch object := object.(type) {
	case *types.Func:
		return true
	case *types.Var:
		return object.Kind() == types.PackageVar
	}
	return object.Parent() == object.Pkg().Scope()
}

var errorType = types.Universe.Lookup("error").Type()
