package constancy

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// This file reads code that has no SSA here: a package's tests, its files for other builds, and generic functions
// that an importer may instantiate. It goes by names, and errs towards taking a name for the package's.

type unbuiltFile struct {
	*ast.File
	isTest bool
}

func (p *Program) unbuiltFiles(pkg *types.Package) []unbuiltFile {
	if p.unbuilt[pkg] != nil || p.packages[pkg] == nil {
		return p.unbuilt[pkg]
	}
	for _, file := range p.packages[pkg].Unbuilt {
		// A file with a syntax error is in no build. What can be parsed of it still counts.
		parsed, _ := parser.ParseFile(p.source.Fset, file.Name, file.Text, parser.SkipObjectResolution)
		p.unbuilt[pkg] = append(p.unbuilt[pkg], unbuiltFile{parsed, strings.HasSuffix(file.Name, "_test.go")})
	}
	return p.unbuilt[pkg]
}

// hasVariant reports whether a file of another build may declare a function too.
func (p *Program) hasVariant(function *ssa.Function) bool {
	isNamesake := func(declaration ast.Decl) bool {
		other, isFunction := declaration.(*ast.FuncDecl)
		return isFunction && function.Object() != nil && other.Name.Name == function.Object().Name() &&
			(other.Recv != nil) == (function.Signature.Recv() != nil)
	}
	return slices.ContainsFunc(p.unbuiltFiles(packageOf(function)), func(file unbuiltFile) bool {
		return !file.isTest && slices.ContainsFunc(file.Decls, isNamesake)
	})
}

// unbuiltCodeMayCallGenerated reports whether an initializer or an init, in a file of another build or a test,
// names a generated function, or any function that could call a replaced one.
func (a *packageAnalysis) unbuiltCodeMayCallGenerated() bool {
	for _, file := range a.unbuiltFiles(a.pkg.Pkg) {
		for _, declaration := range file.Decls {
			if function, isFunction := declaration.(*ast.FuncDecl); isFunction && function.Name.Name != "init" {
				continue
			}
			isInProgram := !file.isTest || a.testsAreBuilt
			if isInProgram && a.mayCallReplaced(declaration) {
				return true
			}
			for node := range ast.Preorder(declaration) {
				name, isName := node.(*ast.Ident)
				if isName && a.pkg.Func(name.Name) != nil && !hasBody(a.pkg.Func(name.Name)) {
					return true
				}
			}
		}
	}
	return false
}

// mayCallReplaced reports whether some unchecked syntax, in a package that has a replaced function, names a function
// or a variable that could lead to it.
func (a *packageAnalysis) mayCallReplaced(syntax ast.Node) bool {
	if len(a.replaced) == 0 || a.pkg.Pkg != a.source.Target().Types {
		return false
	}
	leadsToCode := map[string]bool{}
	for name := range a.code.byName {
		leadsToCode[name] = true
	}
	for _, variable := range a.variables {
		leadsToCode[variable.Name()] = leadsToCode[variable.Name()] || a.holdsReference(variable.Type())
	}
	for _, file := range a.unbuiltFiles(a.pkg.Pkg) {
		for _, declaration := range file.Decls {
			if function, isFunction := declaration.(*ast.FuncDecl); isFunction && function.Name.Name != "init" {
				leadsToCode[function.Name.Name] = true
			}
		}
	}
	for node := range ast.Preorder(syntax) {
		if name, isName := node.(*ast.Ident); isName && leadsToCode[name.Name] {
			return true
		}
	}
	return false
}

func (a *packageAnalysis) readUnbuiltFiles() {
	for _, file := range a.unbuiltFiles(a.pkg.Pkg) {
		// Checked alone, the file is full of errors. That still finds most of the names that are local.
		info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
		_, _ = (&types.Config{Error: func(error) {}}).Check("unbuilt", a.source.Fset, []*ast.File{file.File}, info)
		for _, declaration := range file.Decls {
			a.readUnchecked(declaration, info, file.isTest && !a.testsAreBuilt)
		}
	}
}

func (a *packageAnalysis) readGeneric(function *ssa.Function, isTest bool) {
	a.readUnchecked(function.Syntax(), a.source.Package(a.pkg.Pkg.Path()).Info, isTest)
}

func isLocal(named types.Object) bool {
	return named != nil && named.Pkg() != nil && named.Parent() != nil && named.Parent() != named.Pkg().Scope()
}

// readUnchecked follows each use of the package's names in some syntax. In a test that is not part of the
// program, a reference that goes to a local variable or to code of the test is not followed.
func (a *packageAnalysis) readUnchecked(syntax ast.Node, info *types.Info, isTest bool) {
	ast.PreorderStack(syntax, nil, func(node ast.Node, around []ast.Node) bool {
		name, isName := node.(*ast.Ident)
		if !isName || isLocal(info.Uses[name]) || isDeclaredBy(around[len(around)-1], name) {
			return true
		}
		if selector, ok := around[len(around)-1].(*ast.SelectorExpr); ok && selector.Sel == name {
			a.callUnchecked(name.Name, true, isTest)
			return true
		}
		switch named := a.pkg.Pkg.Scope().Lookup(name.Name).(type) {
		case *types.Func:
			a.callUnchecked(name.Name, false, isTest)
		case *types.Var:
			a.useUnchecked(named, name, around, info, isTest)
		}
		return true
	})
}

// isDeclaredBy reports whether a name is the one that a declaration gives, and so no use of anything.
func isDeclaredBy(parent ast.Node, name *ast.Ident) bool {
	switch parent := parent.(type) {
	case *ast.FuncDecl, *ast.TypeSpec:
		return true
	case *ast.Field:
		return slices.Contains(parent.Names, name)
	case *ast.ValueSpec:
		return slices.Contains(parent.Names, name)
	case *ast.AssignStmt:
		return parent.Tok == token.DEFINE && slices.Contains(parent.Lhs, ast.Expr(name))
	}
	return false
}

type uncheckedCall struct {
	function *ssa.Function
	isTest   bool
}

// callUnchecked calls the function, or else all the methods, that have a name.
func (a *packageAnalysis) callUnchecked(name string, isMethod, isTest bool) {
	for _, function := range a.code.byName[name] {
		key := uncheckedCall{function, isTest}
		if a.calledUnchecked[key] || isMethod != (function.Signature.Recv() != nil) {
			continue
		}
		a.calledUnchecked[key] = true
		if isGeneric(function) {
			a.readGeneric(function, isTest)
		} else if a.code.touchesVariables[function] {
			a.callFromOutside(function, nil, !isTest)
		}
	}
}

// useUnchecked follows one use of a variable, given the nodes that are around its name.
func (a *packageAnalysis) useUnchecked(
	variable *types.Var, name *ast.Ident, around []ast.Node, info *types.Info, isTest bool,
) {
	s, memory := a.from(a.later, name.Pos()), a.memory[variable]
	part, user := widen(name, around)
	if !isTest {
		a.readAll(memory)
	}
	partType, method := typeOfPart(part, variable)
	switch {
	case isWrittenBy(user, part):
		s.noteWrite(memory, value{})
		if !isTest {
			s.escape(a.pointerTo(memory), "it is written here, which can be after initialization")
		}
	case method != "" && isTest:
		(&walk{site: s, calls: []string{method}, seen: map[*place]bool{}}).place(memory.root, variable.Type())
	case partType != nil && !a.isLeakedBy(user, partType, info):
	case isTest && !isExportedBy(user, around):
		if call, isCall := user.(*ast.CallExpr); isCall && part == ast.Expr(name) {
			a.passUnchecked(s, variable, call, slices.Index(call.Args, part))
		}
	default:
		s.escape(a.pointerTo(memory),
			"it is used here, by a test, a generic function or a file outside this build, which is not followed")
	}
}

// isExportedBy reports whether a node returns an operand, or keeps it in another package-level variable.
func isExportedBy(user ast.Node, around []ast.Node) bool {
	_, isReturn := user.(*ast.ReturnStmt)
	_, isDeclaration := user.(*ast.ValueSpec)
	_, isAtTopLevel := around[0].(*ast.GenDecl)
	return isReturn || isDeclaration && isAtTopLevel
}

// passUnchecked follows a call of one of the package's functions, which has a variable as its argument at a position.
func (a *packageAnalysis) passUnchecked(s *site, variable *types.Var, syntax *ast.CallExpr, position int) {
	callee, isName := syntax.Fun.(*ast.Ident)
	if !isName {
		return
	}
	function := a.pkg.Func(callee.Name)
	if function == nil || isGeneric(function) || position < 0 || position >= len(function.Params) {
		return
	}
	args := s.argumentsFor(function.Signature, a.outside.root)
	if types.Identical(args[position].typ.Underlying(), variable.Type().Underlying()) {
		a.flow(a.valueAt(a.memory[variable].root, variable.Type()), args[position].value)
		s.callFunction(call{function: function, args: args})
	}
}

// widen returns the largest expression that selects or indexes a part of a name, and the node that uses that.
func widen(name ast.Expr, around []ast.Node) (part ast.Expr, user ast.Node) {
	part = name
	for _, user = range slices.Backward(around) {
		if wholeOf(user) != part {
			break
		}
		part = user.(ast.Expr)
	}
	return part, user
}

// wholeOf returns what an expression selects, indexes or follows, or nil if it does none of those.
func wholeOf(node ast.Node) ast.Expr {
	switch node := node.(type) {
	case *ast.ParenExpr:
		return node.X
	case *ast.SelectorExpr:
		return node.X
	case *ast.IndexExpr:
		return node.X
	case *ast.StarExpr:
		return node.X
	}
	return nil
}

// typeOfPart returns the type of a part of a variable, or nil if that is not known. If the part is a method, it
// returns the method's name instead.
func typeOfPart(part ast.Expr, variable *types.Var) (t types.Type, method string) {
	if wholeOf(part) == nil {
		return variable.Type(), ""
	}
	whole, method := typeOfPart(wholeOf(part), variable)
	if whole == nil {
		return nil, method
	}
	switch part := part.(type) {
	case *ast.ParenExpr:
		return whole, ""
	case *ast.SelectorExpr:
		member, _, _ := types.LookupFieldOrMethod(whole, true, variable.Pkg(), part.Sel.Name)
		if field, isField := member.(*types.Var); isField {
			return field.Type(), ""
		}
		return nil, part.Sel.Name
	}
	return elementOf(whole), ""
}

// elementOf returns the element of a pointer, slice, array, map or channel, or the byte of a string.
func elementOf(t types.Type) types.Type {
	if container, isContainer := t.Underlying().(interface{ Elem() types.Type }); isContainer {
		return container.Elem()
	}
	return types.Typ[types.Byte]
}

// isWrittenBy reports whether a node plainly writes to an operand of its own, or takes its address.
func isWrittenBy(user ast.Node, operand ast.Expr) bool {
	switch user := user.(type) {
	case *ast.AssignStmt:
		return slices.Contains(user.Lhs, operand)
	case *ast.IncDecStmt:
		return true
	case *ast.UnaryExpr:
		return user.Op == token.AND
	case *ast.RangeStmt:
		return user.Tok == token.ASSIGN && user.X != operand
	case *ast.CallExpr:
		return isCallOf(user, "append", "clear", "copy", "delete") && len(user.Args) > 0 && user.Args[0] == operand
	}
	return false
}

func isCallOf(call *ast.CallExpr, names ...string) bool {
	callee, isName := call.Fun.(*ast.Ident)
	return isName && slices.Contains(names, callee.Name)
}

// isLeakedBy reports whether a node that does not write an operand of type t can get a reference out of it.
func (p *Program) isLeakedBy(user ast.Node, t types.Type, info *types.Info) bool {
	switch user := user.(type) {
	case *ast.SliceExpr:
		_, isBasic := t.Underlying().(*types.Basic)
		return !isBasic
	case *ast.BinaryExpr:
		return false
	case *ast.RangeStmt:
		if slice, isSlice := t.Underlying().(*types.Slice); isSlice {
			return p.holdsReference(slice.Elem())
		}
	case *ast.CallExpr:
		if onlyReadsOperands(user, info) {
			return false
		}
	}
	return p.holdsReference(t)
}

// onlyReadsOperands reports whether a call is of a well-known function that neither writes nor keeps its operands.
func onlyReadsOperands(call *ast.CallExpr, info *types.Info) bool {
	const known = `len cap bytes.Contains bytes.Equal bytes.HasPrefix bytes.HasSuffix bytes.Index bytes.IndexByte
		slices.BinarySearch slices.Contains slices.Equal slices.Index sort.SearchInts sort.SearchStrings strings.Join`
	first, isName := call.Fun.(*ast.Ident)
	if qualified, isQualified := call.Fun.(*ast.SelectorExpr); isQualified {
		first, isName = qualified.X.(*ast.Ident)
	}
	if !isName || !slices.Contains(strings.Fields(known), types.ExprString(call.Fun)) {
		return false
	}
	switch named := info.Uses[first].(type) {
	case *types.PkgName:
		return named.Imported().Path() == first.Name
	case *types.Builtin:
		return true
	}
	return false
}
