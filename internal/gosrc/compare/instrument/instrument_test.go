package instrument_test

import (
	"bytes"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/instrument"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// withTrace imports the standard library, and package trace by that name.
type withTrace struct {
	standard types.Importer
	trace    *types.Package
}

func (w *withTrace) Import(path string) (*types.Package, error) {
	if path == "trace" {
		return w.trace, nil
	}
	return w.standard.Import(path)
}

func read(t *testing.T, folder string) (files []instrument.File) {
	for _, name := range testenv.Must(build.ImportDir(folder, 0))(t).GoFiles {
		text := testenv.Must(os.ReadFile(filepath.Join(folder, name)))(t)
		files = append(files, instrument.File{Name: name, Text: text, Generated: true})
	}
	return files
}

func check(t *testing.T, known types.Importer, path string, files []instrument.File) *types.Package {
	fset := token.NewFileSet()
	var parsed []*ast.File
	for _, file := range files {
		parsed = append(parsed, testenv.Must(parser.ParseFile(fset, path+"/"+file.Name, file.Text, 0))(t))
	}
	config := types.Config{Importer: known, Error: func(err error) { t.Error(err) }}
	checked, _ := config.Check(path, fset, parsed, nil)
	return checked
}

// The standard library stands for all the Go that users write.
func TestRewrittenCodeCompilesAndKeepsItsLines(t *testing.T) {
	testenv.SkipIfShort(t)
	known := &withTrace{standard: importer.Default()}
	known.trace = check(t, known, "trace", read(t, "../search/trace"))
	for _, path := range []string{
		"compress/flate", "encoding/xml", "go/types", "image/color", "log/slog", "math/big", "net/url", "reflect",
		"regexp/syntax", "slices", "text/template", "time",
	} {
		files := read(t, filepath.Join(build.Default.GOROOT, "src", path))
		numbering := &instrument.Instrumenter{TracePath: "trace"}
		rewritten := testenv.Must(numbering.Rewrite(instrument.Package{
			Path: path, GoVersion: "go1.26", Files: files, Importer: known,
			IsZeroed: func(*types.Var) bool { return false },
		}))(t)
		if len(rewritten.Texts) == 0 {
			t.Errorf("%s is not instrumented", path)
		}
		for i, file := range files {
			if text := rewritten.Texts[file.Name]; text != nil {
				files[i].Text = text
			}
			if bytes.Count(files[i].Text, []byte("\n")) != bytes.Count(file.Text, []byte("\n")) {
				t.Errorf("the lines of %s/%s have moved", path, file.Name)
			}
		}
		check(t, known, path, files)
	}
}
