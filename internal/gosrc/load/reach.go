package load

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// A Body is a declared function or a function literal.
type Body struct {
	Node ast.Node
	// outermost is the declaration that holds it, and Generic says that this has type parameters.
	outermost ast.Decl
	Generic   bool
	file      *ast.File
	Info      *types.Info
}

// Holds reports whether a position is in the body.
func (b Body) Holds(pos token.Pos) bool { return b.Node.Pos() <= pos && pos < b.Node.End() }

// Bodies finds the syntax of a program's functions.
type Bodies struct {
	program   *goinput.Program
	functions map[*types.Func]Body
	// all has each declaration of each file.
	all []Body
	// literals is by line, and is made when it is first needed.
	literals map[int][]Body
}

// NewBodies indexes the packages of a program that have bodies.
func NewBodies(program *goinput.Program) *Bodies {
	d := &Bodies{program: program, functions: map[*types.Func]Body{}}
	for _, checked := range program.Packages {
		for _, file := range checked.Files {
			for _, declaration := range file.Decls {
				found := Body{Node: declaration, outermost: declaration, file: file, Info: checked.Info}
				if syntax, ok := declaration.(*ast.FuncDecl); ok {
					function := checked.Info.Defs[syntax.Name].(*types.Func)
					signature := function.Signature()
					found.Generic = signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0
					d.functions[function] = found
				}
				d.all = append(d.all, found)
			}
		}
	}
	return d
}

// LiteralsOn returns the function literals that start on a line of any file.
func (d *Bodies) LiteralsOn(line int) []Body {
	if d.literals != nil {
		return d.literals[line]
	}
	d.literals = map[int][]Body{}
	for _, found := range d.all {
		for node := range ast.Preorder(found.outermost) {
			if _, ok := node.(*ast.FuncLit); ok {
				found.Node = node
				at := d.program.Fset.Position(node.Pos()).Line
				d.literals[at] = append(d.literals[at], found)
			}
		}
	}
	return d.literals[line]
}

// IsGeneric reports whether a type has type parameters, or is declared where some are in scope.
func (d *Bodies) IsGeneric(name *types.TypeName) bool {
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
		if found.Generic && found.Holds(name.Pos()) {
			return true
		}
	}
	return false
}

// A Reach is the code that an entry may run, and so the package-level variables that it
// may read. It errs on the side of more: a method is reached if any code calls one of its
// name through an interface, and any value has its type. A variable that it missed
// would be in no snapshot, and so would not be folded.
type Reach struct {
	bodies *Bodies
	// Seen has the node of each body that is reached.
	Seen map[ast.Node]bool
	// Live has the types that have values, and invoked the methods called through interfaces.
	Live      []types.Type
	isLive    typeutil.Map
	invoked   []*types.Func
	isInvoked map[string]bool

	Variables  []*types.Var
	IsVariable map[*types.Var]bool
	standard   func(token.Pos) bool
}

// NewReach returns a reach that has nothing yet.
func NewReach(p *Package, d *Bodies) *Reach {
	return &Reach{
		bodies: d, Seen: map[ast.Node]bool{}, isInvoked: map[string]bool{}, IsVariable: map[*types.Var]bool{},
		standard: func(pos token.Pos) bool { return p.StandardFiles[p.Program.Fset.File(pos).Name()] },
	}
}

// AddFunction reaches a function, or a method of an interface, and all that it may run.
func (r *Reach) AddFunction(function *types.Func) {
	receiver := function.Signature().Recv()
	if receiver == nil || !types.IsInterface(receiver.Type()) {
		if found, ok := r.bodies.functions[function.Origin()]; ok {
			r.AddBody(found)
		}
		return
	}
	if r.isInvoked[function.Id()] {
		return
	}
	r.isInvoked[function.Id()] = true
	r.invoked = append(r.invoked, function)
	for _, t := range r.Live {
		r.method(t, function)
	}
}

// AddBody reaches some code, and all that it may run.
func (r *Reach) AddBody(found Body) {
	if r.Seen[found.Node] {
		return
	}
	r.Seen[found.Node] = true
	for node := range ast.Preorder(found.Node) {
		expression, ok := node.(ast.Expr)
		if !ok {
			continue
		}
		if typed, ok := found.Info.Types[expression]; ok {
			r.AddType(typed.Type)
		}
		identifier, _ := node.(*ast.Ident)
		switch used := found.Info.Uses[identifier].(type) {
		case *types.Func:
			r.AddFunction(used)
		case *types.Var:
			if used.Kind() == types.PackageVar && !r.IsVariable[used] {
				r.IsVariable[used] = true
				r.Variables = append(r.Variables, used)
			}
		}
	}
}

// AddType notes that an interface may hold a value of a type.
func (r *Reach) AddType(t types.Type) {
	t = types.Unalias(t)
	switch t := t.(type) {
	case *types.Pointer:
		r.AddType(t.Elem())
		return
	case *types.Tuple:
		for variable := range t.Variables() {
			r.AddType(variable.Type())
		}
		return
	case *types.Named, *types.Struct:
	default:
		return
	}
	if types.IsInterface(t) || r.isLive.Set(t, true) != nil {
		return
	}
	r.Live = append(r.Live, t)
	for _, invoked := range r.invoked {
		r.method(t, invoked)
	}
}

// method reaches the method of a type, or of a pointer to it, that a call through an interface would.
func (r *Reach) method(t types.Type, invoked *types.Func) {
	found, _, _ := types.LookupFieldOrMethod(t, true, invoked.Pkg(), invoked.Name())
	if function, ok := found.(*types.Func); ok {
		r.AddFunction(function)
	}
}
