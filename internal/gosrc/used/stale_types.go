package used

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gostale"
)

// The test of a generated file has only syntax to go by. This file tells it what it needs to know of types.

// addMethods watches for a new method that would change what the used code does.
func (l *inputList) addMethods(path string, declarations []Declaration) {
	var names []string
	if l.sought == nil {
		l.sought = l.soughtMethods()
	}
	sought := maps.Clone(l.sought)
	for _, declared := range declarations {
		name, isType := declared.Object.(*types.TypeName)
		if isType && !name.IsAlias() && !types.IsInterface(name.Type()) {
			names = append(names, declared.Name)
			for _, promoted := range l.promotedTo(name.Type()) {
				sought[promoted] = true
			}
		}
	}
	if len(names) > 0 && len(sought) > 0 {
		pattern := fmt.Sprintf(`(%s)\.(%s)`,
			strings.Join(slices.Compact(names), "|"), strings.Join(slices.Sorted(maps.Keys(sought)), "|"))
		l.add("the methods of a type of "+path, gostale.Methods, l.place(path), pattern)
	}
}

// soughtMethods returns the methods that the used code asks a value for, and so may do without.
func (l *inputList) soughtMethods() map[string]bool {
	sought := map[string]bool{}
	seek := func(t types.Type) {
		if t == nil {
			return
		}
		if methods, ok := t.Underlying().(*types.Interface); ok {
			for method := range methods.Methods() {
				sought[method.Name()] = true
			}
		}
	}
	isDecoded := func(declared Declaration) bool {
		_, isType := declared.Object.(*types.TypeName)
		return isType && declared.Early && !declared.Standard
	}
	if len(l.job.AllInstances()[0].Statics) > 0 && slices.ContainsFunc(l.used, isDecoded) {
		sought["UnmarshalJSON"], sought["UnmarshalText"] = true, true
	}
	for _, declared := range l.used {
		if declared.Node != nil && !declared.TypeOnly {
			for _, asserted := range assertedTypes(declared.Node) {
				seek(declared.Info.TypeOf(asserted))
			}
		}
		function, isFunction := declared.Object.(*types.Func)
		if isFunction && declared.Package == "reflect" && !declared.Early {
			sought[`.+`] = true // what reflection says of a known type's methods is folded
		}
		if declared.Node != nil || !isFunction || !declared.Early || !takesAnything(function) {
			continue
		}
		// Its source is not read, so it may ask for any interface of its package, or of package encoding.
		seek(errorType)
		for _, pkg := range append(slices.Clone(function.Pkg().Imports()), function.Pkg()) {
			if pkg == function.Pkg() || pkg.Path() == "encoding" {
				for _, name := range pkg.Scope().Names() {
					if object := pkg.Scope().Lookup(name); object.Exported() {
						seek(object.Type())
					}
				}
			}
		}
		if function.Pkg().Path() == "reflect" {
			sought[`\pL+`] = true
		}
	}
	return sought
}

// takesAnything reports whether a function can be given a value of the user's types, or looks up methods.
func takesAnything(function *types.Func) bool {
	if function.Pkg().Path() == "reflect" {
		return strings.HasPrefix(function.Name(), "Method")
	}
	return slices.ContainsFunc(slices.Collect(function.Signature().Params().Variables()), func(v *types.Var) bool {
		if list, ok := v.Type().(*types.Slice); ok {
			return types.IsInterface(list.Elem())
		}
		return types.IsInterface(v.Type())
	})
}

func assertedTypes(root ast.Node) []ast.Expr {
	var asserted []ast.Expr
	for node := range ast.Preorder(root) {
		switch node := node.(type) {
		case *ast.TypeAssertExpr:
			if node.Type != nil {
				asserted = append(asserted, node.Type)
			}
		case *ast.TypeSwitchStmt:
			for _, clause := range node.Body.List {
				asserted = append(asserted, clause.(*ast.CaseClause).List...)
			}
		}
	}
	return asserted
}

// promotedTo returns the methods that a type gets from its embedded fields, which one of its own would hide.
func (l *inputList) promotedTo(t types.Type) []string {
	var names []string
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if len(method.Index()) > 1 {
			names = append(names, method.Obj().Name())
		}
	}
	return names
}

// readOnlyPaths returns a pattern for the paths into a variable that give a value through which it cannot be changed.
// A path that is left out only makes the test fail sooner.
func (l *inputList) readOnlyPaths(t types.Type) string {
	const deepest, most = 4, 40
	type step struct {
		pattern string
		t       types.Type
		depth   int
	}
	var patterns []string
	for left := []step{{"", t, 0}}; len(left) > 0 && len(patterns) < most; left = left[1:] {
		at := left[0]
		if isInert(at.t) {
			patterns = append(patterns, at.pattern+".*")
			if at.depth > 0 {
				patterns[len(patterns)-1] = at.pattern + `(\W.*)?`
			}
			continue
		}
		if isCopied(at.t) {
			patterns = append(patterns, at.pattern)
		}
		for _, method := range l.harmlessMethods(at.t) {
			patterns = append(patterns, at.pattern+`\.`+method)
		}
		if name := l.ownName(at.t); name != "" {
			patterns = append(patterns, at.pattern+`\.\w+@`+name)
		}
		if at.depth == deepest {
			continue
		}
		inner := at.t.Underlying()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem().Underlying()
		}
		if keyed, ok := inner.(*types.Map); ok && !isCopied(keyed.Key()) {
			patterns = append(patterns, at.pattern+"@key")
		}
		switch inner := inner.(type) {
		case *types.Struct:
			for field := range inner.Fields() {
				if field.Exported() || field.Pkg() != nil && l.source.Listed[field.Pkg().Path()].Module != nil {
					left = append(left, step{at.pattern + `\.` + field.Name(), field.Type(), at.depth + 1})
				}
			}
		case interface{ Elem() types.Type }:
			left = append(left, step{at.pattern + regexp.QuoteMeta("[]"), inner.Elem(), at.depth + 1})
		}
	}
	if patterns == nil {
		return "none"
	}
	return strings.Join(patterns, "|")
}

// ownName returns the name of a type, or of what it points to, if it is outside the standard library and has methods.
func (l *inputList) ownName(t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.NumMethods() == 0 || !l.isInModule(named.Obj().Pkg()) {
		return ""
	}
	return named.Obj().Name()
}

func (l *inputList) isInModule(pkg *types.Package) bool {
	return pkg != nil && l.source.Listed[pkg.Path()] != nil && l.source.Listed[pkg.Path()].Module != nil
}

// packagesGiven returns the packages whose functions may be given a reference into a variable.
func (l *inputList) packagesGiven(variable types.Object) map[string]bool {
	if l.index == nil {
		l.index = newDeclarationIndex(l.source)
	}
	left := slices.Clone(l.index.writers[variable])
	for _, holder := range l.index.writers[variable] {
		if signature, ok := holder.Type().(*types.Signature); !ok || !isCopied(signature.Results()) {
			left = append(left, l.index.callers[holder]...)
		}
	}
	paths, seen := map[string]bool{}, map[types.Object]bool{}
	for ; len(left) > 0; left = left[1:] {
		if seen[left[0]] || l.index.byObject[left[0]].Node == nil {
			continue
		}
		seen[left[0]] = true
		for _, object := range l.index.mentions(left[0]) {
			function, ok := object.(*types.Func)
			if !ok || !l.isInModule(function.Pkg()) {
				continue
			}
			receiver := function.Signature().Recv()
			if !isCopied(function.Signature().Params()) || receiver != nil && !isCopied(receiver.Type()) {
				paths[function.Pkg().Path()] = true
				left = append(left, function.Origin())
			}
		}
	}
	return paths
}

// mayKeepLoopVariable reports whether a declaration has a loop in which something could refer to a variable.
func mayKeepLoopVariable(declared Declaration) (found bool) {
	if declared.Node == nil || declared.TypeOnly {
		return false
	}
	isLoop := func(node ast.Node) bool {
		_, isFor := node.(*ast.ForStmt)
		_, isRange := node.(*ast.RangeStmt)
		return isFor || isRange
	}
	ast.PreorderStack(declared.Node, nil, func(node ast.Node, around []ast.Node) bool {
		refers := false
		switch node := node.(type) {
		case *ast.FuncLit:
			refers = true
		case *ast.UnaryExpr:
			refers = node.Op == token.AND
		case *ast.SliceExpr:
			_, isSlice := declared.Info.TypeOf(node.X).Underlying().(*types.Slice)
			_, isText := declared.Info.TypeOf(node.X).Underlying().(*types.Basic)
			refers = !isSlice && !isText
		case *ast.SelectorExpr:
			if method, ok := declared.Info.Uses[node.Sel].(*types.Func); ok && isMethod(method) {
				_, refers = types.Unalias(method.Signature().Recv().Type()).(*types.Pointer)
			}
		}
		found = found || refers && slices.ContainsFunc(around, isLoop)
		return !found
	})
	return found
}

// harmlessMethods returns the methods of a type that return only copies, and that the function itself may call, so
// that the lowering has looked for writes in them. Those of a compiled pattern are all meant for concurrent use.
func (l *inputList) harmlessMethods(t types.Type) []string {
	if types.TypeString(t, nil) == "*regexp.Regexp" {
		return []string{`(Find|Match|Replace|Split|String|NumSubexp)\w*`}
	}
	var names []string
	if _, isPointer := t.Underlying().(*types.Pointer); !isPointer {
		t = types.NewPointer(t)
	}
	for method := range types.NewMethodSet(t).Methods() {
		function := method.Obj().(*types.Func).Origin()
		isLate := func(declared Declaration) bool { return declared.Object == function && !declared.Early }
		if isCopied(function.Signature().Results()) && slices.ContainsFunc(l.used, isLate) {
			names = append(names, function.Name())
		}
	}
	return names
}

// isCopied reports whether a copy of a value gives no way to change the original. An error is taken not to.
func isCopied(t types.Type) bool { return allParts(t, func(types.Type) bool { return true }) }

// isInert reports whether, besides, no part of a variable can be sliced or has a method that takes its address.
func isInert(t types.Type) bool {
	return allParts(t, func(part types.Type) bool {
		_, isArray := part.Underlying().(*types.Array)
		return !isArray && types.NewMethodSet(types.NewPointer(part)).Len() <= types.NewMethodSet(part).Len()
	})
}

// allParts reports whether a type refers to no memory, and it and each of its parts pass a test.
func allParts(t types.Type, passes func(types.Type) bool) bool {
	var parts []*types.Var
	switch under := t.Underlying().(type) {
	case *types.Basic:
		return under.Kind() != types.UnsafePointer && passes(t)
	case *types.Array:
		return passes(t) && allParts(under.Elem(), passes)
	case *types.Struct:
		parts = slices.Collect(under.Fields())
	case *types.Tuple:
		parts = slices.Collect(under.Variables())
	case *types.Signature:
		return true
	default:
		return types.Identical(t, errorType)
	}
	fails := func(part *types.Var) bool { return !allParts(part.Type(), passes) }
	return passes(t) && !slices.ContainsFunc(parts, fails)
}
