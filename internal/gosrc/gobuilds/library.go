package gobuilds

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/internal/gosrc/used"
)

// This file has the parts of the standard library that mean something else on another platform.

var (
	// The last bits of these functions of math depend on the processor. The lowering leaves them to run
	// time, so they matter only where they ran early.
	variesByMachine = strings.Fields(`Exp Exp2 Expm1 Log Log2 Log10 Log1p Hypot Sinh Cosh Tanh Asinh Acosh Atanh
		Gamma Lgamma Erf Erfc Erfinv Erfcinv Pow`)
	// Only s390x has these in assembly.
	variesOnS390x = strings.Fields("Sin Cos Tan Asin Acos Atan Atan2 Cbrt Pow")

	aboutPaths = strings.Fields("PathSeparator PathListSeparator IsPathSeparator DevNull")
	bigEndian  = anyOf("mips", "mips64", "ppc64", "s390x")
)

func (n *needs) system() string {
	name := n.loaded.Program.Package("runtime").Types.Scope().Lookup("GOOS").(*types.Const)
	return constant.StringVal(name.Val())
}

// samePaths returns the builds in which a path is written as in this one.
func (n *needs) samePaths() Set {
	if n.system() == "windows" {
		return tag("windows")
	}
	return anyOf("windows", "plan9").Not()
}

func (n *needs) addLibrary() {
	// Early code that opens files uses paths to find them here, and not to make its result.
	opensFiles := slices.ContainsFunc(n.used, func(declared used.Declaration) bool {
		return declared.Early && declared.Package == "os" && (declared.Name == "Open" || declared.Name == "ReadFile")
	})
	for declared := range n.own() {
		for object := range mentionsOf(declared) {
			isAboutFiles := opensFiles && !declared.Late
			if object.Pkg() != nil && object.Parent() == object.Pkg().Scope() {
				builds := n.sameMeaning(object, declared.Early, isAboutFiles)
				n.add(builds, "%s uses %s.%s", declared.Name, object.Pkg().Name(), object.Name())
			}
		}
		for node := range nodesOf(declared) {
			if call, ok := node.(*ast.CallExpr); ok && declared.Early && callVaries(call, declared.Info) {
				n.add(tag(n.goarch), "%s called %s beforehand", declared.Name, types.ExprString(call.Fun))
			}
		}
	}
}

// sameMeaning returns the builds in which an object of a package means what it does in this one.
func (n *needs) sameMeaning(object types.Object, isEarly, isAboutFiles bool) Set {
	// The generated code works out no call of these packages beforehand, unless early code made it.
	_, isFunction := object.(*types.Func)
	isAsItWas := isEarly || !isFunction
	switch importPath, name := object.Pkg().Path(), object.Name(); {
	case importPath == "runtime" && name == "GOOS":
		return onlySystem(n.system())
	case importPath == "runtime" && name == "GOARCH":
		return tag(n.goarch)
	case importPath == "runtime" && name == "Compiler":
		return tag("gc")
	case importPath == "math" && slices.Contains(variesOnS390x, name):
		return tag("s390x").Not()
	case importPath == "encoding/binary" && name == "NativeEndian",
		importPath == "unsafe" && name == "Pointer" && isEarly:
		return bigEndian.Not()
	case isAboutFiles:
	case importPath == "path/filepath", importPath == "os" && slices.Contains(aboutPaths, name):
		return n.samePaths()
	case importPath == "syscall" && isAsItWas, importPath == "os" && strings.HasPrefix(name, "O_"):
		return onlySystem(n.system()).And(tag(n.goarch))
	}
	return Set{}
}

// callVaries reports whether a call's result depends on the processor.
func callVaries(call *ast.CallExpr, info *types.Info) bool {
	callee := typeutil.StaticCallee(info, call)
	if callee == nil || callee.Pkg() == nil || callee.Pkg().Path() != "math" {
		return false
	}
	return slices.Contains(variesByMachine, callee.Name()) && (callee.Name() != "Pow" || !isWhole(call.Args[1], info))
}

// isWhole reports whether a float is plainly a whole number. A power of one is made by multiplying.
func isWhole(x ast.Expr, info *types.Info) bool {
	if value := info.Types[x].Value; value != nil {
		return constant.ToInt(value).Kind() == constant.Int
	}
	conversion, ok := ast.Unparen(x).(*ast.CallExpr)
	return ok && info.Types[conversion.Fun].IsType() && has(info.TypeOf(conversion.Args[0]), types.IsInteger)
}

func has(t types.Type, properties types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&properties != 0
}
