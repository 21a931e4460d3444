package golower_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
	"unicode"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

func TestOtherUnicodeTablesAreLeftToRunTime(t *testing.T) {
	standard := func(path, text string) goinput.Package {
		file := goinput.File{Name: path + "/a.go", Text: []byte("package " + path + "\n" + text)}
		return goinput.Package{Path: path, Standard: true, Bodies: true, Files: []goinput.File{file}}
	}
	for version, wantCall := range map[string]bool{unicode.Version: false, "1.0.0": true} {
		request := requestFor("import \"strings\"\nfunc entry(s string) string { return strings.ToLower(s) }")
		request.Packages = slices.Insert(request.Packages, 0,
			standard("unicode", fmt.Sprintf("const Version = %q", version)),
			standard("strings", "func ToLower(s string) string { return s }"))
		glue := lower(t, request)[0].Instances[0].Glue
		if bytes.Contains(glue, []byte(".ToLower(")) != wantCall {
			t.Errorf("with Unicode %s, the glue is:\n%s", version, glue)
		}
	}
}
