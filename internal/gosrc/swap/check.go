package swap

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// A checked package has been through go/types, with some files changed or added.
type checked struct {
	fset  *token.FileSet
	files map[string]*ast.File
	info  *types.Info
	// fault is the first error that was found.
	fault error
}

// check fails only if a file cannot be parsed.
func (s *swapper) check(overlay map[string][]byte) (*checked, error) {
	c := &checked{
		fset: token.NewFileSet(), files: map[string]*ast.File{},
		info: &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
	}
	texts := maps.Clone(s.texts)
	maps.Copy(texts, overlay)
	// The compiler takes the files in the order of their names, and then those that cgo has made.
	made := slices.DeleteFunc(slices.Clone(s.source.Root.CompiledGoFiles), func(path string) bool {
		return slices.Contains(s.source.Root.GoFiles, path)
	})
	written := slices.DeleteFunc(slices.Sorted(maps.Keys(texts)), func(path string) bool {
		return slices.Contains(made, path)
	})
	var files []*ast.File
	for _, path := range slices.Concat(written, made) {
		file, err := parser.ParseFile(c.fset, path, texts[path], parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		c.files[path], files = file, append(files, file)
	}
	config := types.Config{Importer: importer{s.source}, Sizes: s.source.Program.Sizes, Error: c.note}
	_, _ = config.Check(s.source.Root.PkgPath, c.fset, files, c.info)
	return c, nil
}

// note keeps an error that a swap can cause. Others come of the imports that only generated files have, which were
// not loaded. The comparison has compiled those files.
func (c *checked) note(err error) {
	fault, _ := errors.AsType[types.Error](err)
	says := func(words string) bool { return strings.Contains(fault.Msg, words) }
	if c.fault == nil && (says("initialization cycle") || says("redeclared") || says("already declared")) {
		summary, _, _ := strings.Cut(fault.Msg, "\n")
		c.fault = fmt.Errorf("the package would not compile: %s", summary)
	}
}

type importer struct{ source *load.Package }

func (i importer) Import(path string) (*types.Package, error) {
	if listed := i.source.Root.Imports[path]; listed != nil {
		path = listed.PkgPath
	}
	if imported := i.source.Program.Package(path); imported != nil {
		return imported.Types, nil
	}
	return nil, errors.New("it was not loaded")
}

// declarationOf finds an entry that the package has.
func (c *checked) declarationOf(entry string) (*ast.File, *ast.FuncDecl) {
	for _, file := range c.files {
		if function := load.Declaration(file, entry); function != nil {
			return file, function
		}
	}
	panic("the package has no " + entry)
}

func (c *checked) pathOf(node ast.Node) string { return c.fset.File(node.Pos()).Name() }

func (c *checked) offsetOf(pos token.Pos) int { return c.fset.File(pos).Offset(pos) }

func (c *checked) rename(name *ast.Ident, to string) edit {
	return edit{at: c.offsetOf(name.Pos()), length: len(name.Name), text: to}
}

// sameInitialization returns an error unless another form of the package is sound, and runs the initializers of some
// files in the same order. The order can change where generated code names a variable that its original reached
// through an interface.
func (c *checked) sameInitialization(other *checked, files map[string][]byte) error {
	if other.fault == nil && !slices.Equal(c.initializers(files), other.initializers(files)) {
		return errors.New("the package's variables would be initialized in another order")
	}
	return other.fault
}

func (c *checked) initializers(files map[string][]byte) (order []string) {
	for _, initializer := range c.info.InitOrder {
		at := c.fset.PositionFor(initializer.Rhs.Pos(), false)
		if files[at.Filename] != nil {
			order = append(order, fmt.Sprint(at.Filename, at.Line, initializer.Lhs[0].Name()))
		}
	}
	return order
}
