package gobuilds

import (
	"fmt"
	"go/ast"
	"go/types"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
)

// needs are the builds in which some declarations mean what they do in the one that was loaded.
type needs struct {
	*Source
	used   []used.Declaration
	builds Set
	// reasons has a clause for each thing that took builds away.
	reasons []string
	// usesUnicode says that they also need the same Unicode tables, which no constraint can ask for.
	usesUnicode bool
}

func (s *Source) needsOf(job *load.Job, declarations []used.Declaration) *needs {
	n := &needs{Source: s, used: declarations}
	n.addFiles()
	n.addLibrary()
	n.addConversions(job)
	n.usesUnicode = n.dependsOnUnicode(job)
	return n
}

func (n *needs) add(builds Set, format string, args ...any) {
	if !n.builds.Within(builds) {
		n.builds, n.reasons = n.builds.And(builds), append(n.reasons, fmt.Sprintf(format, args...))
	}
}

// own yields the declarations that are not the standard library's. Its files differ among platforms, but what
// they do does not, except where library.go says so.
func (n *needs) own() iter.Seq[used.Declaration] {
	return func(yield func(used.Declaration) bool) {
		for _, declared := range n.used {
			if !declared.Standard && declared.Node != nil && !yield(declared) {
				return
			}
		}
	}
}

// rootOf returns the syntax of a declaration that counts, or nil if none does.
func rootOf(declared used.Declaration) ast.Node {
	if declared.TypeOnly {
		return declared.Node.(*ast.ValueSpec).Type
	}
	return declared.Node
}

// nodesOf yields each node of that syntax.
func nodesOf(declared used.Declaration) iter.Seq[ast.Node] {
	if root := rootOf(declared); root != nil {
		return ast.Preorder(root)
	}
	return func(func(ast.Node) bool) {}
}

// inspect visits each node of that syntax, with those that enclose it. It goes into a node if the visit gives true.
func inspect(declared used.Declaration, visit func(node ast.Node, enclosing []ast.Node) bool) {
	if root := rootOf(declared); root != nil {
		ast.PreorderStack(root, nil, visit)
	}
}

// mentionsOf yields the objects that a declaration names.
func mentionsOf(declared used.Declaration) iter.Seq[types.Object] {
	return func(yield func(types.Object) bool) {
		for node := range nodesOf(declared) {
			word, _ := node.(*ast.Ident)
			if object := declared.Info.Uses[word]; object != nil && !yield(object) {
				return
			}
		}
	}
}

// packagesOf returns the packages of some declarations, less the standard library.
func packagesOf(declarations []used.Declaration) (paths []string) {
	for _, declared := range declarations {
		if !declared.Standard && !slices.Contains(paths, declared.Package) {
			paths = append(paths, declared.Package)
		}
	}
	return paths
}

// addFiles asks for each file that has a used declaration, and against each other that would change one.
func (n *needs) addFiles() {
	for declared := range n.own() {
		n.add(n.buildsOf(declared), "it uses %s of %s", declared.Name, path.Base(declared.File))
	}
	members := memberNames(n.used)
	// Reflection can count a type's methods, or look for one by any name.
	reflects := slices.ContainsFunc(n.used, func(d used.Declaration) bool { return d.Package == "reflect" })
	for _, importPath := range packagesOf(n.used) {
		usedTypes, gosWords := n.wordsOf(importPath)
		for _, f := range n.filesOf(importPath) {
			asNow := f.builds
			if !f.isBuilt {
				asNow = asNow.Not()
			}
			for _, function := range f.functions() {
				receiver := n.loaded.Program.Package(importPath).Types.Scope().Lookup(gofile.ReceiverOf(function))
				matters := members[function.Name.Name] || reflects && function.Name.IsExported()
				if receiver != nil && usedTypes[types.Unalias(receiver.Type())] && matters {
					n.add(asNow, "only some builds have the method %s, of %s", nameOf(function), path.Base(f.Name))
				}
			}
			for _, name := range gofile.TopLevelNames(f.syntax) {
				if gosWords[name] {
					n.add(asNow, "%s gives %s another meaning", path.Base(f.Name), name)
				}
			}
		}
	}
}

// wordsOf returns the used types of a package, and those of Go's own words that its used declarations have.
func (n *needs) wordsOf(importPath string) (usedTypes map[types.Type]bool, gosWords map[string]bool) {
	usedTypes, gosWords = map[types.Type]bool{}, map[string]bool{}
	for declared := range n.own() {
		if declared.Package != importPath {
			continue
		}
		if name, ok := declared.Object.(*types.TypeName); ok {
			usedTypes[name.Type()] = true
		}
		for object := range mentionsOf(declared) {
			if object.Parent() == types.Universe {
				gosWords[object.Name()] = true
			}
		}
	}
	return usedTypes, gosWords
}

// calledUnseen are the methods that the packages whose source is not read look for.
var calledUnseen = strings.Fields(`Error Format GoString String Scan Set MarshalJSON UnmarshalJSON MarshalText
	UnmarshalText MarshalXML UnmarshalXML GobDecode UnmarshalBinary`)

// memberNames returns the names under which a method could make a difference: by hiding a field or a method
// that is embedded, or by making its type satisfy an interface.
func memberNames(declarations []used.Declaration) map[string]bool {
	names := map[string]bool{}
	addMethods := func(t types.Type) {
		if methods, ok := t.Underlying().(*types.Interface); ok {
			for method := range methods.Methods() {
				names[method.Name()] = true
			}
		}
	}
	for _, name := range calledUnseen {
		names[name] = true
	}
	for _, declared := range declarations {
		addMethods(declared.Object.Type())
		if declared.Node == nil {
			continue
		}
		for node := range nodesOf(declared) {
			switch node := node.(type) {
			case *ast.InterfaceType:
				addMethods(declared.Info.TypeOf(node))
			case *ast.SelectorExpr:
				if selection := declared.Info.Selections[node]; selection != nil && len(selection.Index()) > 1 {
					names[node.Sel.Name] = true
				}
			}
		}
	}
	return names
}
