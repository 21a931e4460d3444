// Package gostale makes the test that fails when a generated file is stale.
//
// The test holds a short digest of each input, and a copy of the code that makes such digests: as much of the files
// check*.go as it needs. nauxflow gets its own digests by running that same code, so the two cannot disagree. Those
// files import only the standard library of Go 1.21, and use no language feature that is newer than Go 1.16.
//
// A digest has 24 bits. That misses one edit in sixteen million, and says little about what was digested. Still, a
// guess can be checked against it, so a secret must never be an [Input].
//
// # What fails the test
//
// The verdict is the same under any tags, GOOS, GOARCH or checkout path. Comments and layout never count.
//
//   - Go, in any module: an edit to a function, type, constant or initializer that was used, to its //go:build
//     line or //nauxflow:anyintsize, or to an import that it needs. To move it within its package does not.
//   - A variable whose value was used: a new write to it, also through a parameter, a receiver, a result or another
//     variable, or a new init that mentions it. New code that takes its address, or that returns, stores or hands
//     on a reference into it, may fail the test too. Code that only reads it does not, unless its
//     references pass through hundreds of names: then any edit to its package does.
//   - A variable that is read at run time: another type, as far as its declaration shows.
//   - A type that was used: a new method that the used code asks for, or that hides an embedded one.
//   - A go.mod: another version of a dependency whose code was used, or a move of the go line across 1.22 if a
//     loop that was used could keep a reference to its variable.
//   - The standard library: a patch release that changes a function whose code was copied. No other release does.
//   - The pipeline file: an edit to the block, to a local that it uses, or to such a variable's type, default or
//     value in a --var-file.
//   - Data: a change to a .nx source, or to a file that the block reads, a used variable embeds or a gocall opens;
//     a file that joins or leaves a fileset. With a sensitive static value, what a gocall opens is not watched.
package gostale

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gofile"
)

// A Kind is a way to digest an input. It is the name of a method of the checker, whose comment has the arguments.
type Kind string

// The kinds. A file is a path from the generated file's folder, with slashes. A place is such a path
// to a folder, or "PATH:IMPORT" for a package that the go command has to find.
const (
	RawFile       Kind = "rawFile"       // place, file
	TextFile      Kind = "textFile"      // file
	JSONFile      Kind = "jsonFile"      // file, members...
	NXFile        Kind = "nxFile"        // file
	FileNames     Kind = "fileNames"     // place, pattern, pattern of folders
	HCL           Kind = "hcl"           // file, headers...
	Version       Kind = "version"       // file, module
	Code          Kind = "code"          // place, names...
	VariableType  Kind = "variableType"  // place, name
	Methods       Kind = "methods"       // place, pattern
	Writers       Kind = "writers"       // variable, pattern of reads, places...
	LoopVariables Kind = "loopVariables" // place, file
)

// An Input is one thing that a generated file was made from.
type Input struct {
	// What names it for the user.
	What string
	Kind Kind
	Args []string
	// Release, if set, is the only release of Go under which it is checked, such as "go1.26".
	Release string
}

func newChecker(generated string) *checker {
	here := resolved(filepath.Dir(generated))
	return &checker{
		here: here, file: filepath.Base(generated), packages: map[string][]*declaration{}, needed: map[string]bool{},
	}
}

// need starts the body of an optional if statement, which a test gets only if it ran while that test was made.
// So it must be one that can come to matter only by an edit that changes a digest anyway.
func (c *checker) need(feature string) { c.needed[feature] = feature != onlyToGenerate }

// needToFollow asks for the code that tells a read from a write, for those uses of a variable that an edit may add.
func (c *checker) needToFollow(reads string, places int) {
	if reads != ".*" {
		c.need("references")
	}
	if strings.Contains(reads, `\w+@`) {
		c.need("methods")
	}
	if places > 1 {
		c.need("packages")
	}
}

// onlyToGenerate marks code that no test gets, since it is for a folder that is yet to be made.
const onlyToGenerate = "never"

// digestOf returns "" for an input that is not there, or is of no known kind.
func (c *checker) digestOf(kind Kind, args []string) string {
	arg := func(i int) string { return append(slices.Clone(args), "", "", "")[i] }
	rest := args[min(1, len(args)):]
	switch kind {
	case RawFile:
		return c.rawFile(arg(0), arg(1))
	case TextFile:
		return c.textFile(arg(0))
	case JSONFile:
		return c.jsonFile(arg(0), rest...)
	case NXFile:
		return c.nxFile(arg(0))
	case FileNames:
		return c.fileNames(arg(0), arg(1), arg(2))
	case HCL:
		return c.hcl(arg(0), rest...)
	case Version:
		return c.version(arg(0), arg(1))
	case Code:
		return c.code(arg(0), rest...)
	case VariableType:
		return c.variableType(arg(0), arg(1))
	case Methods:
		return c.methods(arg(0), arg(1))
	case Writers:
		c.needToFollow(arg(1), len(args)-2)
		return c.writers(arg(0), arg(1), args[min(2, len(args)):]...)
	case LoopVariables:
		return c.loopVariables(arg(0), arg(1))
	}
	return ""
}

// Relative returns a path as an input has it, given the folder of the generated file. Links to folders are resolved.
func Relative(folder, path string) string {
	relative, err := filepath.Rel(resolved(folder), filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path)))
	if err != nil {
		return filepath.ToSlash(path)
	}
	return filepath.ToSlash(relative)
}

// RelativeFolder is like [Relative], for a path that is itself a folder.
func RelativeFolder(folder, path string) string { return Relative(folder, resolved(path)) }

// resolved returns the absolute path of a folder, which need not exist, with no link in it.
func resolved(folder string) string {
	folder, _ = filepath.Abs(folder)
	if found, err := filepath.EvalSymlinks(folder); err == nil {
		return found
	}
	if filepath.Dir(folder) == folder {
		return folder
	}
	return filepath.Join(resolved(filepath.Dir(folder)), filepath.Base(folder))
}

// Path returns where the test of a generated file goes. keepsComparison says that a go block sets test.
func Path(file string, keepsComparison bool) string {
	text, _ := os.ReadFile(gofile.TestPath(file))
	if isUsers := strings.TrimSpace(string(text)) != "" && !gofile.IsGenerated(text); isUsers || keepsComparison {
		return gofile.SecondTestPath(file)
	}
	return gofile.TestPath(file)
}

// IsGenerated reports whether there is a file at a path that nauxflow generated.
func IsGenerated(path string) bool {
	text, _ := os.ReadFile(path)
	return gofile.IsGenerated(text)
}

// IsCurrent reports whether a generated file is there, was made from a specialization, and has the same inputs still.
func IsCurrent(file, specialization string) bool {
	path := Path(file, IsGenerated(gofile.SecondTestPath(file)))
	test, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if _, missing := os.Stat(file); err != nil || missing != nil {
		return false
	}
	c, isListed := newChecker(file), false
	for node := range ast.Preorder(test) {
		if name, expected := callOf(node); name == "expect" && len(expected) == 2 {
			operands := node.(*ast.CallExpr).Args
			kind, args := callOf(operands[len(operands)-1])
			c.expect(expected[0], expected[1], c.digestOf(Kind(kind), args))
			isListed = isListed || Kind(kind) == HCL && slices.Contains(args, "specialization "+specialization)
		}
	}
	return isListed && len(c.changed) == 0
}

// callOf returns the name of the method that a node calls, and its arguments that are strings.
func callOf(node ast.Node) (name string, args []string) {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return "", nil
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok {
		name = method.Sel.Name
	}
	for _, arg := range call.Args {
		if literal, ok := arg.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			text, _ := strconv.Unquote(literal.Value)
			args = append(args, text)
		}
	}
	return name, args
}
