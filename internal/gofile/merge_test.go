package gofile_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/internal/gofile"
)

func TestMergeUnitesImportsAndConstraints(t *testing.T) {
	merged, err := gofile.Merge("a || b",
		[]byte("// Old.\n\n//go:build go1.24\n\npackage p\n\nimport x \"os\"\n\n// A is kept.\nvar A = x.Args\n"),
		[]byte("package p\n\nimport (\n\t\"io\"\n\tx \"os\"\n)\n\nvar B io.Reader = x.Stdin\n"),
		[]byte("package p\n\n// C is kept.\nvar C int\n"))
	const want = gofile.FileHeader +
		"\n\n//go:build (a || b) && go1.24\n\npackage p\n\nimport (\n\t\"io\"\n\tx \"os\"\n)\n\n" +
		"// A is kept.\nvar A = x.Args\n\nvar B io.Reader = x.Stdin\n\n// C is kept.\nvar C int\n"
	if err != nil || string(merged) != want {
		t.Errorf("got %v:\n%s", err, merged)
	}
}
