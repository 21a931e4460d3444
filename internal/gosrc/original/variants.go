package original

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file adds to what is readable for the sake of other builds, which may have their own variant of a function
// or of a constant. Their files are not type-checked, so a variant reads all that it is given, unless it
// only selects fields of it.

// otherBuilds has what the files of other builds declare.
type otherBuilds struct {
	functions map[declaredName][]*ast.FuncDecl
	// varying has the constants that may have another value there.
	varying map[types.Object]bool
	// variesIn remembers the answers of hasVaryingConstants.
	variesIn map[*ssa.Function]bool
}

// A declaredName names a function, or with a receiver a method.
type declaredName struct {
	pkg            *types.Package
	receiver, name string
}

func (j *job) readOtherBuilds() *otherBuilds {
	o := &otherBuilds{
		functions: map[declaredName][]*ast.FuncDecl{}, varying: map[types.Object]bool{},
		variesIn: map[*ssa.Function]bool{},
	}
	for _, checked := range j.Packages {
		if j.Standard[checked.Types] {
			continue
		}
		for _, file := range j.Constancy.Unbuilt(checked.Types) {
			if !strings.HasSuffix(file.Name, "_test.go") {
				// If it has syntax errors, what can be read of it counts.
				syntax, _ := parser.ParseFile(token.NewFileSet(), file.Name, file.Text, parser.SkipObjectResolution)
				o.addFile(checked.Types, syntax)
			}
		}
		for before := -1; before != len(o.varying); {
			before = len(o.varying)
			for _, file := range checked.Files {
				o.addDerivedConstants(file, checked.Info)
			}
		}
	}
	return o
}

func (o *otherBuilds) addFile(pkg *types.Package, file *ast.File) {
	for _, name := range gofile.TopLevelNames(file) {
		if constant, ok := pkg.Scope().Lookup(name).(*types.Const); ok {
			o.varying[constant] = true
		}
	}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			name := declaredName{pkg, gofile.ReceiverOf(function), function.Name.Name}
			o.functions[name] = append(o.functions[name], function)
		}
	}
}

// addDerivedConstants adds each constant that is declared in a group with a mention of one that varies.
func (o *otherBuilds) addDerivedConstants(file *ast.File, info *types.Info) {
	for _, declaration := range file.Decls {
		group, ok := declaration.(*ast.GenDecl)
		if !ok || group.Tok != token.CONST || !o.mentionsVarying(group, info) {
			continue
		}
		for _, spec := range group.Specs {
			for _, name := range gofile.NamesOf(spec) {
				o.varying[info.Defs[name]] = true
			}
		}
	}
}

// platformPackages have the standard library's constants that differ among platforms.
var platformPackages = []string{"math/bits", "os", "path/filepath", "runtime", "strconv", "syscall"}

// mentionsVarying reports whether some code names a constant, other than a bool, that may differ in another build.
func (o *otherBuilds) mentionsVarying(code ast.Node, info *types.Info) bool {
	for node := range ast.Preorder(code) {
		if showsWordSize(node, info) {
			return true
		}
		word, _ := node.(*ast.Ident)
		constant, ok := info.Uses[word].(*types.Const)
		if !ok || constant.Pkg() == nil || gotype.Is(constant.Type(), types.IsBoolean) {
			continue
		}
		if o.varying[constant] || slices.Contains(platformPackages, constant.Pkg().Path()) {
			return true
		}
	}
	return false
}

// showsWordSize reports whether a node is a constant that follows from the size of an int, as ^uint(0) does.
func showsWordSize(node ast.Node, info *types.Info) bool {
	switch node := node.(type) {
	case *ast.UnaryExpr:
		return node.Op == token.XOR && info.Types[node].Value != nil
	case *ast.Ident:
		return slices.Contains([]string{"MaxInt", "MinInt", "MaxUint", "Sizeof", "Alignof", "Offsetof"}, node.Name)
	}
	return false
}

// hasMethodOf reports whether a file of other builds declares a method of a type.
func (o *otherBuilds) hasMethodOf(t types.Type) bool {
	owner := nameOfType(t)
	for name := range o.functions {
		if name.pkg == owner.pkg && name.receiver == owner.name {
			return true
		}
	}
	return false
}

// hasVaryingConstants reports whether a constant of a function may differ in another build.
func (r *readable) hasVaryingConstants(function *ssa.Function) bool {
	for function.Parent() != nil {
		function = function.Parent()
	}
	if function.Origin() != nil {
		function = function.Origin()
	}
	if function.Syntax() == nil || function.Pkg == nil {
		return false
	}
	varies, isKnown := r.others.variesIn[function]
	if !isKnown {
		varies = r.others.mentionsVarying(function.Syntax(), r.Package(function.Pkg.Pkg.Path()).Info)
		r.others.variesIn[function] = varies
	}
	return varies
}

// variantsOf returns what other builds have in the place of a function.
func (r *readable) variantsOf(function *ssa.Function) []*ast.FuncDecl {
	declared, ok := function.Object().(*types.Func)
	if !ok {
		return nil
	}
	name := declaredName{pkg: declared.Pkg(), name: declared.Name()}
	if receiver := declared.Signature().Recv(); receiver != nil {
		name.receiver = nameOfType(receiver.Type()).name
	}
	return r.others.functions[name]
}

// nameOfType names a named type, or the one that a pointer points to.
func nameOfType(t types.Type) declaredName {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return declaredName{pkg: named.Obj().Pkg(), name: named.Obj().Name()}
	}
	return declaredName{}
}

// addVariants adds what a function's variants may read through their parameters.
func (r *readable) addVariants(function *ssa.Function) {
	for _, variant := range r.variantsOf(function) {
		names := parameterNames(variant)
		for i, param := range function.Params {
			if len(names) != len(function.Params) || variant.Body == nil {
				r.escape(param.Type())
			} else {
				r.addUses(variant.Body, names[i], param.Type(), function.Object().Pkg())
			}
		}
	}
}

// parameterNames names a function's receiver and parameters.
func parameterNames(function *ast.FuncDecl) (names []string) {
	fields := function.Type.Params.List
	if function.Recv != nil {
		fields = slices.Concat(function.Recv.List, fields)
	}
	for _, field := range fields {
		if field.Names == nil {
			names = append(names, "_")
		}
		for _, name := range field.Names {
			names = append(names, name.Name)
		}
	}
	return names
}

// addUses adds what some code of a package may read through a variable of a type.
func (r *readable) addUses(code ast.Node, variable string, t types.Type, pkg *types.Package) {
	ast.Inspect(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if types.ExprString(node.X) != variable {
				return true
			}
			found, path, _ := types.LookupFieldOrMethod(t, true, pkg, node.Sel.Name)
			if _, isField := found.(*types.Var); !isField || len(path) > 1 {
				return true
			}
			record := t
			if _, isPointer := t.Underlying().(*types.Pointer); isPointer {
				record = gotype.Pointee(t)
			}
			grow(r, r.fields, structField{r.key(record), path[0]})
			r.escape(found.Type())
			return false
		case *ast.Ident:
			if node.Name == variable && variable != "_" {
				r.escape(t)
			}
		}
		return true
	})
}

// gainsMethod reports whether another build gives a type a method that this one does not.
func (r *readable) gainsMethod(t types.Type, method string) bool {
	name := nameOfType(t)
	return r.others.functions[declaredName{name.pkg, name.name, method}] != nil && r.method(t, name.pkg, method) == nil
}
