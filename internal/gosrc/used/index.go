package used

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// A declarationIndex has the top-level declarations of a program, and which mention which.
type declarationIndex struct {
	source   *load.Package
	byObject map[types.Object]Declaration
	byNode   map[ast.Node]types.Object
	// variables goes by "import/path.Name".
	variables map[string]types.Object

	// The rest covers only the functions and initializers outside the standard library.
	// writers has those that may write to a variable or to what it reaches.
	writers map[types.Object][]types.Object
	// callers has those that mention a function or a variable that holds one, and invokers those that
	// call a method of some name through an interface.
	callers  map[types.Object][]types.Object
	invokers map[string][]types.Object
}

func newDeclarationIndex(p *load.Package) *declarationIndex {
	x := &declarationIndex{
		source: p, byObject: map[types.Object]Declaration{}, byNode: map[ast.Node]types.Object{},
		variables: map[string]types.Object{}, writers: map[types.Object][]types.Object{},
		callers: map[types.Object][]types.Object{}, invokers: map[string][]types.Object{},
	}
	for _, checked := range p.Program.Packages {
		for _, file := range checked.Files {
			for _, declaration := range file.Decls {
				x.addDeclaration(declaration, checked.Info)
			}
		}
	}
	return x
}

func (x *declarationIndex) addDeclaration(declaration ast.Decl, info *types.Info) {
	switch declaration := declaration.(type) {
	case *ast.FuncDecl:
		x.add(declaration.Name, declaration, info)
	case *ast.GenDecl:
		isWhole := declaration.Tok == token.CONST && dependsOnOrder(declaration)
		for _, spec := range declaration.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				x.add(spec.Name, spec, info)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					if isWhole {
						x.add(name, declaration, info)
					} else {
						x.add(name, spec, info)
					}
				}
			}
		}
	}
}

// dependsOnOrder reports whether a group of constants uses iota, or repeats a value.
func dependsOnOrder(group *ast.GenDecl) bool {
	for node := range ast.Preorder(group) {
		if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 0 {
			return true
		}
		if name, ok := node.(*ast.Ident); ok && name.Name == "iota" {
			return true
		}
	}
	return false
}

func (x *declarationIndex) add(name *ast.Ident, node ast.Node, info *types.Info) {
	object := info.Defs[name]
	if object == nil {
		return
	}
	declared := x.declaration(object)
	declared.Node, declared.Info = node, info
	x.byObject[object], x.byNode[node] = declared, object
	_, isVariable := object.(*types.Var)
	if isVariable {
		x.variables[declared.Package+"."+declared.Name] = object
	}
	if _, isFunction := object.(*types.Func); !declared.Standard && (isFunction || isVariable) {
		x.addEdges(declared)
	}
}

func (x *declarationIndex) addEdges(from Declaration) {
	ast.PreorderStack(from.Node, nil, func(node ast.Node, stack []ast.Node) bool {
		name, _ := node.(*ast.Ident)
		switch used := from.Info.Uses[name].(type) {
		case *types.Func:
			if isAbstract(used) {
				x.invokers[used.Name()] = append(x.invokers[used.Name()], from.Object)
			} else {
				x.callers[used.Origin()] = append(x.callers[used.Origin()], from.Object)
			}
		case *types.Var:
			if isTopLevel(used) && !isPlainRead(name, stack, from.Info) {
				x.writers[used] = append(x.writers[used], from.Object)
				x.callers[used] = append(x.callers[used], from.Object)
			}
		}
		return true
	})
}

// isPlainRead reports whether a mention of a variable only copies numbers or text out of it.
// stack has the nodes that enclose the mention.
func isPlainRead(part ast.Expr, stack []ast.Node, info *types.Info) bool {
	for _, parent := range slices.Backward(stack) {
		switch parent := parent.(type) {
		case *ast.ParenExpr, *ast.StarExpr:
			part = parent.(ast.Expr)
			continue
		case *ast.IndexExpr:
			if parent.X == part {
				part = parent
				continue
			}
		case *ast.SelectorExpr:
			part = parent
			continue
		case *ast.AssignStmt:
			if slices.Contains(parent.Lhs, part) {
				return false
			}
		case *ast.RangeStmt:
			return parent.X == part && (parent.Value == nil || holdsNoReference(info.TypeOf(parent.Value)))
		case *ast.IncDecStmt, *ast.SliceExpr:
			return false
		case *ast.UnaryExpr:
			return parent.Op != token.AND && parent.Op != token.ARROW
		case *ast.CallExpr:
			if name, ok := parent.Fun.(*ast.Ident); ok && info.Uses[name] == types.Universe.Lookup("len") {
				return true
			}
		}
		break
	}
	return holdsNoReference(info.TypeOf(part))
}

func holdsNoReference(t types.Type) bool {
	if t == nil {
		return false
	}
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	case *types.Array:
		return holdsNoReference(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if !holdsNoReference(field.Type()) {
				return false
			}
		}
		return true
	}
	return false
}

// declaration describes a top-level object, also of a package whose bodies are not read.
func (x *declarationIndex) declaration(object types.Object) Declaration {
	if declared, ok := x.byObject[object]; ok {
		return declared
	}
	file := x.source.Program.Fset.File(object.Pos()).Name()
	declared := Declaration{
		Package: object.Pkg().Path(), File: file, Standard: x.source.StandardFiles[file],
		Name: object.Name(), Object: object,
	}
	if isMethod(object) {
		receiver := types.Unalias(object.(*types.Func).Signature().Recv().Type())
		if pointer, ok := receiver.(*types.Pointer); ok {
			receiver = types.Unalias(pointer.Elem())
		}
		if named, ok := receiver.(*types.Named); ok {
			declared.Name = named.Obj().Name() + "." + declared.Name
		}
	}
	return declared
}

// enclosing returns what is declared around a position, or nil.
func (x *declarationIndex) enclosing(pos token.Pos) types.Object {
	for node, object := range x.byNode {
		if node.Pos() <= pos && pos < node.End() {
			return object
		}
	}
	return nil
}

// mentions returns the objects that the declaration of one names.
func (x *declarationIndex) mentions(object types.Object) []types.Object {
	return mentionsIn(x.byObject[object].Node, x.byObject[object].Info)
}

func mentionsIn(node ast.Node, info *types.Info) []types.Object {
	var objects []types.Object
	for node := range ast.Preorder(node) {
		if name, ok := node.(*ast.Ident); ok && info.Uses[name] != nil {
			objects = append(objects, info.Uses[name])
		}
	}
	return objects
}
