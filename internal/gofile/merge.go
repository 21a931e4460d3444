package gofile

import (
	"bytes"
	"fmt"
	"go/build/constraint"
	"go/format"
	"go/parser"
	"go/token"
	"go/version"
	"slices"
)

// Merge joins whole Go files of one package, whose names do not clash. The result has the header, and is in
// the builds that they are all in and that also satisfy a constraint, which may be "".
func Merge(required string, files ...[]byte) ([]byte, error) {
	var lines, imports []string
	if required != "" {
		lines = append(lines, "//go:build "+required)
	}
	var packageName string
	var bodies bytes.Buffer
	for _, text := range files {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "", text, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return nil, err
		}
		packageName = file.Name.Name
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if comment.Pos() < file.Package && constraint.IsGoBuild(comment.Text) {
					lines = append(lines, comment.Text)
				}
			}
		}
		for _, spec := range file.Imports {
			imports = append(imports, string(text[spec.Pos()-file.FileStart:spec.End()-file.FileStart]))
		}
		bodies.Write(text[file.End()-file.FileStart:])
	}
	builds, err := allOf(lines)
	if err != nil {
		return nil, err
	}
	merged := fmt.Appendf(nil, "%s\n\n%spackage %s\n\nimport (\n", FileHeader, builds, packageName)
	slices.Sort(imports)
	for _, line := range slices.Compact(imports) {
		merged = append(merged, line+"\n"...)
	}
	return format.Source(slices.Concat(merged, []byte(")\n"), bodies.Bytes()))
}

// LanguageConstraint returns the build constraint that gives a generated file the Go that it needs, in a module for an
// older one. It returns "" for any other module, and for none.
func LanguageConstraint(moduleVersion string) string {
	const needed = "go1.21"
	if moduleVersion != "" && version.Compare(moduleVersion, needed) < 0 {
		return needed
	}
	return ""
}

// Both joins two build constraints, of which either may be "".
func Both(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return "(" + a + ") && (" + b + ")"
}

// allOf joins //go:build lines into one, and a blank line. It returns "" if there are none.
func allOf(lines []string) (string, error) {
	var all constraint.Expr
	slices.Sort(lines)
	for _, line := range slices.Compact(lines) {
		one, err := constraint.Parse(line)
		if err != nil {
			return "", err
		}
		if all != nil {
			one = &constraint.AndExpr{X: all, Y: one}
		}
		all = one
	}
	if all == nil {
		return "", nil
	}
	return "//go:build " + all.String() + "\n\n", nil
}
