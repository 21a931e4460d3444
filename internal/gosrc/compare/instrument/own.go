package instrument

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// These end the names of some declarations of generated code.
const (
	// fallBackSuffix is for the function that calls the original.
	fallBackSuffix = "_original"
	// fillSuffix is for one that runs once, and puts static values into variables. It is not traced, so no call ends
	// in it. What it fills counts as outside if it does itself.
	fillSuffix = "_fill"
	// guardSuffix is for the variable that says whether the build suits the file. The comparison's always does.
	guardSuffix = "_fits"
)

// ownCode is what the generated files declare. All else is outside them.
type ownCode struct {
	checked *types.Package
	info    *types.Info
	byName  map[string]*declaration
	// variables are those outside that the files name.
	variables []*types.Var
	isZeroed  func(*types.Var) bool
}

// A declaration is a function or a variable of a generated file.
type declaration struct {
	name       string
	isFunction bool
	fallsBack  bool
	fills      bool
	// dependsOnOutside says that it, or something that it mentions, reads or calls what is outside.
	dependsOnOutside bool
	mentions         []*declaration
	// runs are the functions that it calls or holds, as opposed to those that initialize it.
	runs []*declaration
	arms []trace.Slot
}

func newOwnCode(checked *types.Package, info *types.Info, files []*ast.File) *ownCode {
	own := &ownCode{checked: checked, info: info, byName: map[string]*declaration{}}
	var all []*declaration
	var syntax []ast.Node
	add := func(name string, node ast.Node) {
		_, isFunction := node.(*ast.FuncDecl)
		added := &declaration{name: name, isFunction: isFunction}
		added.fallsBack = isFunction && !token.IsExported(name) && strings.HasSuffix(name, fallBackSuffix)
		added.fills = isFunction && strings.HasSuffix(name, fillSuffix)
		own.byName[name], all, syntax = added, append(all, added), append(syntax, node)
	}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Recv == nil {
					add(node.Name.Name, node)
				}
				return false
			case *ast.ValueSpec:
				for _, name := range node.Names {
					add(name.Name, node)
				}
				return false
			}
			return true
		})
	}
	for i, declared := range all {
		own.read(declared, syntax[i])
	}
	for changed := true; changed; {
		changed = false
		for _, declared := range all {
			depends := func(other *declaration) bool { return other.dependsOnOutside }
			if !declared.dependsOnOutside && slices.ContainsFunc(declared.mentions, depends) {
				declared.dependsOnOutside, changed = true, true
			}
			for _, filled := range declared.mentions {
				if declared.fills && declared.dependsOnOutside && !filled.isFunction && !filled.dependsOnOutside {
					filled.dependsOnOutside, changed = true, true
				}
			}
		}
	}
	return own
}

// read notes what a declaration mentions.
func (own *ownCode) read(declared *declaration, syntax ast.Node) {
	seen, initializing := map[*declaration]bool{}, token.NoPos
	for node := range ast.Preorder(syntax) {
		if call, ok := node.(*ast.CallExpr); ok && (!declared.isFunction || own.isOnce(call)) {
			initializing = max(initializing, call.End())
		}
		declared.dependsOnOutside = declared.dependsOnOutside || own.isOutside(node)
		name, _ := node.(*ast.Ident)
		other := own.named(name)
		if other != nil && !seen[other] {
			seen[other], declared.mentions = true, append(declared.mentions, other)
			if name.Pos() >= initializing {
				declared.runs = append(declared.runs, other)
			}
		}
		variable, _ := own.info.Uses[name].(*types.Var)
		isOthers := other == nil && variable != nil && variable.Kind() == types.PackageVar
		if isOthers && !slices.Contains(own.variables, variable) {
			own.variables = append(own.variables, variable)
		}
	}
}

const onceDo = "(*sync.Once).Do"

func (own *ownCode) isOnce(call *ast.CallExpr) bool {
	function := typeutil.StaticCallee(own.info, call)
	return function != nil && function.FullName() == onceDo
}

// named returns the declaration that a name refers to, or nil.
func (own *ownCode) named(name *ast.Ident) *declaration {
	if used := own.info.Uses[name]; used == nil || used.Parent() != own.checked.Scope() {
		return nil
	}
	return own.byName[name.Name]
}

// pure are the packages whose functions give the same results in every process, and call only what they are given.
var pure = []string{
	"bytes", "cmp", "encoding/base64", "encoding/binary", "encoding/hex", "math", "math/bits", "net/netip",
	"slices", "strconv", "strings", "sync/atomic", "unicode", "unicode/utf16", "unicode/utf8", "unsafe",
}

// isOutside reports whether one node, apart from its children, could make
// a call depend on more than its arguments and the generated files.
func (own *ownCode) isOutside(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.GoStmt, *ast.SelectStmt:
		return true
	case *ast.RangeStmt:
		ranged := own.info.TypeOf(node.X)
		return ranged == nil || isMap(ranged)
	case *ast.SelectorExpr:
		// A name that has no known meaning is outside, unless it is in a pure package.
		qualifier, _ := node.X.(*ast.Ident)
		imported, _ := own.info.Uses[qualifier].(*types.PkgName)
		return own.info.Uses[node.Sel] == nil && (imported == nil || !slices.Contains(pure, imported.Imported().Path()))
	case *ast.Ident:
		if declared := own.named(node); declared != nil {
			// A function says for itself when it leaves.
			return !declared.isFunction && declared.dependsOnOutside && !strings.HasSuffix(declared.name, guardSuffix)
		}
		return isOutsideObject(own.info.Uses[node])
	}
	return false
}

func isOutsideObject(object types.Object) bool {
	if object == nil || object.Pkg() != nil && slices.Contains(pure, object.Pkg().Path()) {
		return false
	}
	switch object := object.(type) {
	case *types.Var:
		// A variable that holds an error is a sentinel, which counts only by its identity.
		return object.Kind() == types.PackageVar && object.Type() != types.Universe.Lookup("error").Type()
	case *types.Func:
		name := object.FullName()
		isOnTime := strings.HasPrefix(name, "(time.Time).") || strings.HasPrefix(name, "(time.Duration).")
		return name != "errors.New" && name != onceDo && !isOnTime
	}
	return false
}

// leaves reports whether a statement, apart from the statements in its bodies, reads or calls what is outside.
func (own *ownCode) leaves(statement ast.Stmt) (leaves bool) {
	var visit func(node ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			for _, inner := range node.List {
				if clause, ok := inner.(*ast.CaseClause); ok {
					for _, value := range clause.List {
						ast.Inspect(value, visit)
					}
				}
			}
			return false
		case nil:
		case *ast.CallExpr:
			// A call must not be ended inside a Once, so it leaves before one whose function would.
			if own.isOnce(node) {
				name, _ := node.Args[0].(*ast.Ident)
				function := own.named(name)
				leaves = leaves || function == nil || function.dependsOnOutside && !function.fills
			}
		case *ast.Ident:
			variable, _ := own.info.Uses[node].(*types.Var)
			isOthers := variable != nil && variable.Kind() == types.PackageVar && own.named(node) == nil
			leaves = leaves || own.isOutside(node) && (!isOthers || !own.isZeroed(variable))
		default:
			leaves = leaves || own.isOutside(node)
		}
		return !leaves
	}
	ast.Inspect(statement, visit)
	return leaves
}

// Arms returns the arms of the branches in a generated function, and in all the generated code that it may
// run, short of falling back. With isTable, the function only looks up others, and its own arms do not count.
func (p *Instrumented) Arms(function string, isTable bool) (arms []trace.Slot) {
	root := p.own.byName[function]
	seen := map[*declaration]bool{root: true}
	for pending := []*declaration{root}; root != nil && len(pending) > 0; pending = pending[1:] {
		if pending[0] != root || !isTable {
			arms = append(arms, pending[0].arms...)
		}
		for _, next := range pending[0].runs {
			if !seen[next] && !next.fallsBack {
				seen[next], pending = true, append(pending, next)
			}
		}
	}
	return arms
}
