package goprograms_test

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// This file tries the packages in testdata. Each function whose name starts
// with "try" is an entry. It must agree with its original and never fall back, unless its comment
// has one of these lines:
//
//	Falls back.    some calls go to the original
//	Kept.          every call does, since nothing would be gained
//	Refused.       nothing may be generated
//	Static: F      the first parameter is static, and the function F makes it
//	Reads tables.  an evaluator may still read static data at an index that it does not know
//	Slow.          it takes most of a minute, and is tried only under -slow

var slow = flag.Bool("slow", false, "also try the entries that take long to specialize")

var staticLine = regexp.MustCompile(`(?m)^Static: (\w+)$`)

// readEntries copies a package into the module, and returns the comment of each entry.
func (m *module) readEntries(folder string) map[*entry]string {
	comments := map[*entry]string{}
	for _, found := range testenv.Must(os.ReadDir(folder))(m) {
		source := string(testenv.Read(m, folder, found.Name()))
		m.write(found.Name(), source)
		if filepath.Ext(found.Name()) != ".go" {
			continue
		}
		file := testenv.Must(parser.ParseFile(token.NewFileSet(), found.Name(), source, parser.ParseComments))(m)
		words := stringsIn(file)
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok || !strings.HasPrefix(function.Name.Name, "try") {
				continue
			}
			e := &entry{name: function.Name.Name, file: found.Name(), words: words}
			comments[e] = function.Doc.Text()
			if strings.Contains(comments[e], "Slow.\n") && !*slow {
				continue
			}
			if match := staticLine.FindStringSubmatch(comments[e]); match != nil {
				e.staticName, e.constructor = function.Type.Params.List[0].Names[0].Name, match[1]
			}
			m.entries = append(m.entries, e)
		}
	}
	return comments
}

func stringsIn(file *ast.File) (words []string) {
	for node := range ast.Preorder(file) {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			word, _ := strconv.Unquote(literal.Value)
			words = append(words, word)
		}
	}
	return words
}

func TestWrittenProgramsAgreeWithTheCompiler(t *testing.T) {
	testenv.SkipIfShort(t)
	for _, name := range []string{"traps", "evaluators", "names", "old"} {
		t.Run(name, func(t *testing.T) {
			m := newModule(t)
			comments := m.readEntries(filepath.Join("testdata", name))
			m.generate(m.entries)
			m.compare()
			for _, e := range m.entries {
				says := func(line string) bool { return strings.Contains(comments[e], line+"\n") }
				agrees := e.agrees(t)
				switch {
				case says("Refused.") != (len(e.refusals) > 0):
					t.Errorf("%s has the refusals %v", e.name, e.refusals)
				case !agrees:
				case says("Kept.") != e.isKept:
					t.Errorf("%s is kept: %t", e.name, e.isKept)
				case says("Falls back.") != (e.Fallbacks > 0 && !e.isKept):
					t.Errorf("%s fell back %d times: %v", e.name, e.Fallbacks, e.fallbacks)
				case e.Panics == e.Calls:
					t.Errorf("%s always panics", e.name)
				case name == "evaluators" && e.lookups > 0 && !says("Reads tables."):
					t.Errorf("%s still reads static data in %d places", e.name, e.lookups)
				}
			}
		})
	}
}
