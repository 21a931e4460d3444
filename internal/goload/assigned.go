package goload

import (
	"go/ast"
	"go/token"
	"go/types"
)

// Assignments returns, for package-level variables named as "import/path.Name", the first
// place outside the standard library where a function plainly writes to each after init.
// It is a courtesy: a write through a pointer or a method is not seen.
func (p *Package) Assignments() map[string]token.Position {
	declared := newDeclarations(p.Program)
	early := p.runEarly(declared)
	found := map[string]token.Position{}
	for _, body := range declared.all {
		syntax, isFunction := body.node.(*ast.FuncDecl)
		if !isFunction || p.standard[p.Program.Fset.File(syntax.Pos()).Name()] || early[body.info.Defs[syntax.Name]] {
			continue
		}
		for node := range ast.Preorder(syntax) {
			for _, target := range assignedBy(node) {
				variable := rootVariable(target, body.info)
				if variable == nil {
					continue
				}
				name := variable.Pkg().Path() + "." + variable.Name()
				if _, known := found[name]; !known {
					found[name] = p.Program.Fset.Position(target.Pos())
				}
			}
		}
	}
	return found
}

// runEarly returns the init functions, and those that they, the initializers of variables
// or the constructors of static values may call.
func (p *Package) runEarly(declared *declarations) map[types.Object]bool {
	reached := newReach(p, declared)
	for _, body := range declared.all {
		syntax, isFunction := body.node.(*ast.FuncDecl)
		early := !isFunction || syntax.Recv == nil && syntax.Name.Name == "init"
		if early && !p.standard[p.Program.Fset.File(body.node.Pos()).Name()] {
			reached.body(body)
		}
	}
	for _, job := range p.Jobs {
		for _, name := range job.constructors() {
			if constructor, ok := p.Program.Target().Types.Scope().Lookup(name).(*types.Func); ok {
				reached.function(constructor)
			}
		}
	}
	early := map[types.Object]bool{}
	for function, body := range declared.functions {
		early[function] = reached.seen[body.node]
	}
	return early
}

func assignedBy(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.AssignStmt:
		return node.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{node.X}
	}
	return nil
}

// rootVariable returns the package-level variable that an expression is a part of, or nil.
func rootVariable(expression ast.Expr, info *types.Info) *types.Var {
	switch expression := ast.Unparen(expression).(type) {
	case *ast.Ident:
		if variable, ok := info.Uses[expression].(*types.Var); ok && variable.Kind() == types.PackageVar {
			return variable
		}
	case *ast.SelectorExpr:
		if qualified := rootVariable(expression.Sel, info); qualified != nil {
			return qualified
		}
		return rootVariable(expression.X, info)
	case *ast.IndexExpr:
		return rootVariable(expression.X, info)
	case *ast.StarExpr:
		return rootVariable(expression.X, info)
	}
	return nil
}
