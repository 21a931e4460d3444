package gogen

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// check has go/types check what was printed, beside declarations of the names that it expects
// from elsewhere. An error is a fault of the printer's, and no Go comes out.
func (f *file) check(packageName string, source []byte) error {
	expected := "package " + packageName + "\n"
	expected += strings.Join(slices.Sorted(maps.Values(f.expected)), "\n")
	positions := token.NewFileSet()
	printed, err := parse(positions, source)
	if err != nil {
		return fmt.Errorf("the generated Go does not parse: %w", err)
	}
	if err := f.refuseHidden(packageName, printed); err != nil {
		return err
	}
	others, err := parse(positions, []byte(expected))
	if err != nil {
		return fmt.Errorf("what the generated Go expects does not parse: %w", err)
	}
	if _, err := checkPackage(packageName, positions, printed, others); err != nil {
		return fmt.Errorf("the generated Go does not compile: %w", err)
	}
	return nil
}

func parse(positions *token.FileSet, source []byte) (*ast.File, error) {
	return parser.ParseFile(positions, "generated.go", source, parser.SkipObjectResolution)
}

// checkPackage checks for a 32-bit machine, where the fewest constants fit an int.
func checkPackage(importPath string, positions *token.FileSet, files ...*ast.File) (*types.Package, error) {
	config := types.Config{Importer: library{}, Sizes: types.SizesFor("gc", "386"), GoVersion: "go1.21"}
	return config.Check(importPath, positions, files, nil)
}

// refuseHidden refuses if the package gives its own meaning to a word of Go's that was printed.
func (f *file) refuseHidden(packageName string, printed *ast.File) error {
	for node := range ast.Preorder(printed) {
		if word, ok := node.(*ast.Ident); ok && word != printed.Name && f.isDeclared(word.Name) && doc.IsPredeclared(word.Name) {
			return diag.New("GoNameTaken", "package %s declares %s, and the generated Go needs Go's own", packageName, word.Name).
				Try("rename it, or generate into another package")
		}
	}
	return nil
}

// library imports, of the standard library, what the printer may call. A stage cannot read GOROOT.
type library struct{}

// libraryDeclarations has what the forms use, beyond Core's library functions.
var libraryDeclarations = map[string]string{
	"errors": "func New(string) error",
	"math": `const MaxInt64, MinInt64 = 1<<63 - 1, -1 << 63
		func Abs(float64) float64
		func Sqrt(float64) float64`,
	"slices": `func Clone[S ~[]E, E any](s S) S { return s }
		func Clip[S ~[]E, E any](s S) S { return s }
		func Min([]float64) float64
		func Max([]float64) float64`,
	"encoding/base64": "var StdEncoding interface{ DecodeString(string) ([]byte, error) }",
	"encoding/binary": "var LittleEndian interface{ Uint64([]byte) uint64 }",
}

func (library) Import(importPath string) (*types.Package, error) {
	name := path.Base(importPath)
	source := "package " + name + "\n" + libraryDeclarations[importPath] + "\n"
	for _, operation := range core.Operations() {
		if function := operation.Library(); function != nil && function.ImportPath == importPath {
			source += "func " + strings.TrimPrefix(operation.String(), name+".")
			source += signature(function.Params, function.Results) + "\n"
		}
	}
	positions := token.NewFileSet()
	parsed, err := parse(positions, []byte(source))
	if err != nil {
		return nil, err
	}
	return checkPackage(importPath, positions, parsed)
}
