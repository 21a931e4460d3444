package gogen

import (
	"bytes"
	"fmt"
	"go/format"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/nauxflow/nauxflow/internal/gofile"
)

// A file gathers one Go file, in sections.
type file struct {
	packageName string
	// isWholePackage marks a bundle's Go, which nothing can call before its variables are initialized.
	isWholePackage bool

	// declarations are types, constants and errors. glue is what mentions the user's own names, and
	// so cannot be checked here. Both are formatted at the end.
	declarations, glue bytes.Buffer
	// bodies has each Go function, and data each table, already formatted. placed is for the functions that have
	// line directives, and placedGlue for such glue. Those follow the rest, which so keeps its own lines.
	bodies, data, placed, placedGlue [][]byte
	// filesWithLine has, by a line's number, the files that a directive has named with it.
	filesWithLine map[int][]string
	// ending comes last, already formatted. Like glue, it is not checked.
	ending string
	// imports and glueImports map a package's name in this file to its path.
	imports, glueImports map[string]string

	// declared has every top-level name of the package so far. claimed has those that this
	// file declares or shares.
	declared gofile.Declared
	claimed  map[string]bool
	// outlines declares briefly, for the check, each function and table, and each name that the
	// glue or another file has to supply.
	outlines map[string]string

	avoided        []string
	tooDeepMessage string
}

func newFile(packageName string, declared gofile.Declared) *file {
	f := &file{
		packageName: packageName,
		imports:     map[string]string{}, glueImports: map[string]string{},
		declared: gofile.Declared{}, claimed: map[string]bool{}, outlines: map[string]string{},
		filesWithLine: map[int][]string{}, tooDeepMessage: "calls nest too deep",
	}
	maps.Copy(f.declared, declared)
	return f
}

func (f *file) outline(name, declaration string) { f.outlines[name] = declaration }

// importName returns what this file calls a package of the standard library.
func (f *file) importName(importPath string) string {
	name := path.Base(importPath)
	for f.isDeclared(name) {
		name = "nx" + name
	}
	return name
}

func (f *file) isDeclared(name string) bool {
	_, declared := f.declared[name]
	return declared
}

// use records an import, and returns its name.
func (f *file) use(importPath string) string {
	name := f.importName(importPath)
	f.imports[name] = importPath
	return name
}

// finish checks what was printed, and returns the whole file.
func (f *file) finish(header, packageDoc string) ([]byte, error) {
	pieces := slices.Concat(f.bodies, f.data, f.placed)
	if err := f.check(pieces); err != nil {
		return nil, err
	}
	imports := maps.Clone(f.imports)
	maps.Copy(imports, f.glueImports)
	opening := header + "\n\n" + comment(packageDoc) + "package " + f.packageName + "\n" + importBlock(imports)
	head, err := format.Source(slices.Concat([]byte(opening), f.declarations.Bytes(), f.glue.Bytes()))
	if err != nil {
		return nil, fmt.Errorf("formatting the generated Go: %w", err)
	}
	return append(bytes.Join(slices.Concat([][]byte{head}, pieces, f.placedGlue), nil), f.ending...), nil
}

func importBlock(imports map[string]string) string {
	if len(imports) == 0 {
		return ""
	}
	block := "\nimport (\n"
	for _, name := range slices.Sorted(maps.Keys(imports)) {
		if name != path.Base(imports[name]) {
			block += name + " "
		}
		block += fmt.Sprintf("%q\n", imports[name])
	}
	return block + ")\n"
}

// comment returns any text as lines of comment, in which Go finds no directive.
func comment(text string) string {
	visible := func(r rune) rune {
		if unicode.IsGraphic(r) || r == '\t' {
			return r
		}
		return unicode.ReplacementChar
	}
	var lines strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = strings.Map(visible, strings.TrimRight(line, "\r\n"))
		lines.WriteString("// " + strings.ReplaceAll(line, "+build", "+ build") + "\n")
	}
	return lines.String()
}
