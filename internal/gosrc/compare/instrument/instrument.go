// Package instrument rewrites Go source so that it calls the hooks of package trace: at each branch,
// comparison, lookup and loop. The rewritten code computes what the code did, and no line of it moves.
//
// It works from the text and the types alone. Whatever has no known type is left as it is.
package instrument

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/feasible"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// A Package is the files that are built together.
type Package struct {
	Path string
	// GoVersion is the language version of its module.
	GoVersion string
	Files     []File
	Importer  types.Importer
	// IsZeroed reports whether a package-level variable is zero during a confined call, which may then read it.
	IsZeroed func(*types.Var) bool
}

// A File is one Go file.
type File struct {
	Name string
	Text []byte
	// Generated says that nauxflow wrote it. All its functions are then instrumented.
	Generated bool
	// Lines are where the functions and function literals start that are to be instrumented, in any other file.
	Lines []int
}

// An Instrumenter numbers the sites of one program.
type Instrumenter struct {
	// TracePath is the import path of package trace in that program.
	TracePath string
	sites     int32
}

// Sites returns how many sites the program has so far.
func (in *Instrumenter) Sites() int { return trace.LibrarySites + int(in.sites) }

func (in *Instrumenter) newSite() int32 {
	in.sites++
	return trace.LibrarySites + in.sites - 1
}

// An Instrumented package has the new text of each file that has changed, by name.
type Instrumented struct {
	Texts map[string][]byte
	// Variables are the package-level variables of other files that the generated files name.
	Variables []*types.Var

	own *ownCode
}

// Rewrite instruments a package. It fails only on a syntax error.
func (in *Instrumenter) Rewrite(source Package) (*Instrumented, error) {
	fset := token.NewFileSet()
	var files, generated []*ast.File
	for _, file := range source.Files {
		parsed, err := parser.ParseFile(fset, file.Name, file.Text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, parsed)
		if file.Generated {
			generated = append(generated, parsed)
		}
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Uses: map[*ast.Ident]types.Object{},
		Defs: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
	// The compiler reports what is wrong.
	config := types.Config{
		Importer: source.Importer, GoVersion: source.GoVersion, FakeImportC: true, Error: func(error) {},
	}
	checked, _ := config.Check(source.Path, fset, files, info)

	result := &Instrumented{Texts: map[string][]byte{}, own: newOwnCode(checked, info, generated)}
	result.own.isZeroed = source.IsZeroed
	finder := feasible.NewFinder(generated, info)
	for i, file := range source.Files {
		r := &rewriter{
			Instrumenter: in, result: result, info: info, file: fset.File(files[i].Pos()), source: file.Text,
			finder: finder, hasGenerics: version.Compare(info.FileVersions[files[i]], "go1.18") >= 0,
		}
		if text := r.rewriteFile(files[i], file); text != nil {
			result.Texts[file.Name] = text
		}
	}
	result.Variables = result.own.variables
	return result, nil
}

// rewriteFile returns nil if there is nothing to change.
func (r *rewriter) rewriteFile(syntax *ast.File, file File) []byte {
	r.insert(syntax.Name.End(), fmt.Sprintf("; import %s %q", hooks, r.TracePath))
	isWanted := func(function ast.Node) bool {
		return slices.Contains(file.Lines, r.file.PositionFor(function.Pos(), false).Line)
	}
	ast.Inspect(syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body != nil && file.Generated {
				r.generatedFunction(node)
				return false
			}
			if node.Body != nil && isWanted(node) {
				r.function(node.Body)
				return false
			}
		case *ast.FuncLit:
			if isWanted(node) {
				r.function(node.Body)
				return false
			}
		}
		return true
	})
	if !r.hooked {
		return nil
	}
	return append(r.text, r.source[r.copied:]...)
}

func (r *rewriter) generatedFunction(function *ast.FuncDecl) {
	r.declared = r.result.own.byName[function.Name.Name]
	if r.declared == nil {
		r.declared = &declaration{}
	}
	switch {
	case r.declared.fallsBack:
		r.hook(function.Body.Lbrace+1, "FallBack();")
	case r.declared.fills:
		r.insert(function.Body.Lbrace+1, "defer")
		r.hook(function.Body.Lbrace+1, "Pause()();")
	default:
		r.arms = r.finder.Find(function.Body)
		r.function(function.Body)
	}
	r.declared = nil
}
