package gogen

import (
	"errors"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// A checker has go/types check what was printed. An error is a fault of the printer's, and no Go
// comes out. A syntax tree is many times the size of its text, so it takes a batch of functions
// and tables at a time, beside the outlines of whatever else they mention.
type checker struct {
	*file
	library library
	// mentioned has the imports that some batch has used.
	mentioned map[string]bool
}

// leastBatch is in bytes. Only tests change it.
var leastBatch = 256 << 10

func (f *file) check(pieces [][]byte) error {
	c := &checker{file: f, library: library{}, mentioned: map[string]bool{}}
	head := "package " + f.packageName + "\n" + importBlock(f.imports) + f.declarations.String()
	batch := []byte(head)
	for i, piece := range pieces {
		batch = append(batch, piece...)
		// Every batch repeats the head, so it must be longer than that for the time to stay linear.
		if len(batch) >= leastBatch+2*len(head) || i == len(pieces)-1 {
			if err := c.checkBatch(batch); err != nil {
				return err
			}
			batch = []byte(head)
		}
	}
	if len(c.mentioned) < len(f.imports) {
		return errors.New("the generated Go has an import that it does not use")
	}
	return nil
}

func (c *checker) checkBatch(source []byte) error {
	positions := token.NewFileSet()
	batch, err := parse(positions, source)
	if err != nil {
		return fmt.Errorf("the generated Go does not parse: %w", err)
	}
	words := wordsOf(batch)
	if err := c.checkNotHidden(words...); err != nil {
		return err
	}
	for _, word := range words {
		if c.imports[word] != "" {
			c.mentioned[word] = true
		}
	}
	outlines, err := parse(positions, c.outlinesFor(words, gofile.TopLevelNames(batch)))
	if err == nil {
		_, err = c.library.check(c.packageName, positions, batch, outlines)
	}
	if err != nil {
		return fmt.Errorf("the generated Go does not compile: %w", err)
	}
	return nil
}

// checkNotHidden refuses if the package, in any of its builds, gives its own meaning to one of Go's words.
func (f *file) checkNotHidden(words ...string) error {
	for _, word := range words {
		if f.isDeclared(word) && doc.IsPredeclared(word) {
			return diag.New("GoNameTaken", "package %s declares %s, and the generated Go needs Go's own",
				f.packageName, word).Try("rename it, or generate into another package")
		}
	}
	return nil
}

// wordsOf returns, sorted, the identifiers in a file's declarations.
func wordsOf(parsed *ast.File) []string {
	words := map[string]bool{}
	for _, declaration := range parsed.Decls {
		for node := range ast.Preorder(declaration) {
			if word, ok := node.(*ast.Ident); ok {
				words[word.Name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(words))
}

var identifiers = regexp.MustCompile(`[\pL\pN_]+`)

// outlinesFor returns a file that declares some words, and what their outlines mention in turn.
func (c *checker) outlinesFor(words, declared []string) []byte {
	done := map[string]bool{}
	for _, name := range declared {
		done[name] = true
	}
	source := []byte("package " + c.packageName + "\n")
	for i := 0; i < len(words); i++ {
		if outline := c.outlines[words[i]]; outline != "" && !done[words[i]] {
			done[words[i]] = true
			source = append(source, outline+"\n"...)
			words = append(words, identifiers.FindAllString(outline, -1)...)
		}
	}
	return source
}

func parse(positions *token.FileSet, source []byte) (*ast.File, error) {
	return parser.ParseFile(positions, "generated.go", source, parser.SkipObjectResolution)
}

// library imports, of the standard library, what the printer may call. A stage cannot read GOROOT.
type library map[string]*types.Package

// check checks for a 32-bit machine, where the fewest constants fit an int.
func (l library) check(importPath string, positions *token.FileSet, files ...*ast.File) (*types.Package, error) {
	config := types.Config{
		Importer: l, Sizes: types.SizesFor("gc", "386"), GoVersion: "go1.21", DisableUnusedImportCheck: true,
	}
	return config.Check(importPath, positions, files, nil)
}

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
	"sync":            "type Once struct{}\nfunc (*Once) Do(func())",
	"encoding/base64": "var StdEncoding interface{ DecodeString(string) ([]byte, error) }",
	"encoding/binary": "var LittleEndian interface{ Uint16([]byte) uint16; Uint32([]byte) uint32; " +
		"Uint64([]byte) uint64 }",
}

func (l library) Import(importPath string) (*types.Package, error) {
	if l[importPath] != nil {
		return l[importPath], nil
	}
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
	l[importPath], err = l.check(importPath, positions, parsed)
	return l[importPath], err
}
