// Plain reports the dense code that no stock linter does: a line over 120 columns, and
// an if or switch header that does anything but declare or check an error.
//
//	go run ./internal/tools/plain FILE-OR-FOLDER...
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxColumns = 120
	tabColumns = 4
)

var skippedFolders = []string{".git", "testdata", "node_modules", "out"}

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: plain FILE-OR-FOLDER...")
		os.Exit(2)
	}
	status := 0
	for _, root := range os.Args[1:] {
		findings, err := checkTree(root)
		if err != nil {
			findings = append(findings, err.Error())
		}
		for _, finding := range findings {
			fmt.Println(finding)
			status = 1
		}
	}
	os.Exit(status)
}

func checkTree(root string) (findings []string, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains(skippedFolders, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || filepath.Ext(path) != ".go":
			return nil
		}
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		found, err := checkFile(path, string(source))
		findings = append(findings, found...)
		return err
	})
	return findings, err
}

func checkFile(path, source string) (findings []string, err error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil || ast.IsGenerated(file) {
		return nil, err
	}
	for i, line := range strings.Split(source, "\n") {
		columns := utf8.RuneCountInString(line) + (tabColumns-1)*strings.Count(line, "\t")
		if columns > maxColumns {
			findings = append(findings, fmt.Sprintf("%s:%d: the line takes %d columns", path, i+1, columns))
		}
	}
	for node := range ast.Preorder(file) {
		if isWork(headerOf(node)) {
			line := positions.Position(node.Pos()).Line
			findings = append(findings, fmt.Sprintf("%s:%d: the header does work: give it a line", path, line))
		}
	}
	return findings, nil
}

// headerOf returns the statement before the semicolon of an if or a switch.
func headerOf(node ast.Node) ast.Stmt {
	switch n := node.(type) {
	case *ast.IfStmt:
		return n.Init
	case *ast.SwitchStmt:
		return n.Init
	}
	return nil
}

// isWork reports whether a header is anything but a declaration or an assignment to err.
func isWork(header ast.Stmt) bool {
	assignment, ok := header.(*ast.AssignStmt)
	if !ok {
		return header != nil
	}
	last := assignment.Lhs[len(assignment.Lhs)-1]
	return assignment.Tok != token.DEFINE && types.ExprString(last) != "err"
}
