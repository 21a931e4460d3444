package load

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

func TestAStandardLibraryThatIsTooNewSaysHowToRebuild(t *testing.T) {
	file := goinput.File{Name: "future/f.go", Text: []byte("package future\n\n//line other.y:50\nfunc ~~\n")}
	for _, isStandard := range []bool{true, false} {
		p := &Package{
			toolchain:     &toolchain{GOVERSION: "go1.999.1", GOHOSTARCH: "amd64"},
			Sources:       []goinput.Package{{Path: "future", Files: []goinput.File{file}}},
			StandardFiles: map[string]bool{file.Name: isStandard},
		}
		_, err := goinput.Check(p.Request())
		fault := diag.From(p.compileError(err))[0]
		saysHow := strings.Contains(fault.Hint, "GOTOOLCHAIN=go1.999.1 go install")
		if (fault.Code == "GoVersion") != isStandard || !saysHow {
			t.Errorf("StandardFiles is %t: %+v", isStandard, fault)
		}
		if !isStandard && (fault.Place.File != file.Name || fault.Place.Line != 4) {
			t.Errorf("the error is not at its real line: %+v", fault.Place)
		}
	}
}
