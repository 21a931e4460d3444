package goload

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/internal/goinput"
)

// A body is a declared function or a function literal.
type body struct {
	node ast.Node
	// outermost is the declaration that holds it, and generic says that this has type parameters.
	outermost ast.Decl
	generic   bool
	file      *ast.File
	info      *types.Info
}

// declarations finds the syntax of a program's functions.
type declarations struct {
	program   *goinput.Program
	functions map[*types.Func]body
	// all has each declaration of each file.
	all []body
	// literals is by line, and is made when it is first needed.
	literals map[int][]body
}

func newDeclarations(program *goinput.Program) *declarations {
	d := &declarations{program: program, functions: map[*types.Func]body{}}
	for _, checked := range program.Packages {
		for _, file := range checked.Files {
			for _, declaration := range file.Decls {
				found := body{node: declaration, outermost: declaration, file: file, info: checked.Info}
				if syntax, ok := declaration.(*ast.FuncDecl); ok {
					function := checked.Info.Defs[syntax.Name].(*types.Func)
					signature := function.Signature()
					found.generic = signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0
					d.functions[function] = found
				}
				d.all = append(d.all, found)
			}
		}
	}
	return d
}

// literalsOn returns the function literals that start on a line of any file.
func (d *declarations) literalsOn(line int) []body {
	if d.literals != nil {
		return d.literals[line]
	}
	d.literals = map[int][]body{}
	for _, found := range d.all {
		for node := range ast.Preorder(found.outermost) {
			if _, ok := node.(*ast.FuncLit); ok {
				found.node = node
				at := d.program.Fset.Position(node.Pos()).Line
				d.literals[at] = append(d.literals[at], found)
			}
		}
	}
	return d.literals[line]
}

// isGeneric reports whether a type has type parameters, or is declared where some are in scope.
func (d *declarations) isGeneric(name *types.TypeName) bool {
	if _, basic := name.Type().(*types.Basic); basic {
		return false
	}
	named, ok := name.Type().(*types.Named)
	if !ok || named.TypeParams().Len() > 0 {
		return true
	}
	if name.Parent() == name.Pkg().Scope() {
		return false
	}
	for _, found := range d.all {
		if found.generic && within(name.Pos(), found.node) {
			return true
		}
	}
	return false
}

// A reach is the code that an entry may run, and so the package-level variables that it
// may read. It errs on the side of more: a method is reached if any code calls one of its
// name through an interface, and any value has its type. If it missed a variable, the
// lowering would leave the subset there.
type reach struct {
	declarations *declarations
	seen         map[ast.Node]bool
	// live has the types that have values, and invoked the methods called through interfaces.
	live      []types.Type
	isLive    typeutil.Map
	invoked   []*types.Func
	isInvoked map[string]bool

	variables  []*types.Var
	isVariable map[*types.Var]bool
	standard   func(token.Pos) bool
}

func newReach(p *Package, d *declarations) *reach {
	return &reach{
		declarations: d, seen: map[ast.Node]bool{}, isInvoked: map[string]bool{}, isVariable: map[*types.Var]bool{},
		standard: func(pos token.Pos) bool { return p.standard[p.Program.Fset.File(pos).Name()] },
	}
}

func (r *reach) function(function *types.Func) {
	receiver := function.Signature().Recv()
	if receiver == nil || !types.IsInterface(receiver.Type()) {
		if found, ok := r.declarations.functions[function.Origin()]; ok {
			r.body(found)
		}
		return
	}
	if r.isInvoked[function.Id()] {
		return
	}
	r.isInvoked[function.Id()] = true
	r.invoked = append(r.invoked, function)
	for _, t := range r.live {
		r.method(t, function)
	}
}

func (r *reach) body(found body) {
	if r.seen[found.node] {
		return
	}
	r.seen[found.node] = true
	for node := range ast.Preorder(found.node) {
		expression, ok := node.(ast.Expr)
		if !ok {
			continue
		}
		if typed, ok := found.info.Types[expression]; ok {
			r.liveType(typed.Type)
		}
		identifier, _ := node.(*ast.Ident)
		switch used := found.info.Uses[identifier].(type) {
		case *types.Func:
			r.function(used)
		case *types.Var:
			if used.Kind() == types.PackageVar && !r.isVariable[used] {
				r.isVariable[used] = true
				r.variables = append(r.variables, used)
			}
		}
	}
}

// liveType notes that an interface may hold a value of a type.
func (r *reach) liveType(t types.Type) {
	t = types.Unalias(t)
	switch t := t.(type) {
	case *types.Pointer:
		r.liveType(t.Elem())
		return
	case *types.Tuple:
		for variable := range t.Variables() {
			r.liveType(variable.Type())
		}
		return
	case *types.Named, *types.Struct:
	default:
		return
	}
	if types.IsInterface(t) || r.isLive.Set(t, true) != nil {
		return
	}
	r.live = append(r.live, t)
	for _, invoked := range r.invoked {
		r.method(t, invoked)
	}
}

// method reaches the method of a type, or of a pointer to it, that a call through an interface would.
func (r *reach) method(t types.Type, invoked *types.Func) {
	found, _, _ := types.LookupFieldOrMethod(t, true, invoked.Pkg(), invoked.Name())
	if function, ok := found.(*types.Func); ok {
		r.function(function)
	}
}
