package load

import (
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"go/version"
	"runtime"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
)

func isSyntaxError(err error) bool {
	_, ok := errors.AsType[scanner.ErrorList](err)
	return ok
}

// compileError places an error of the parser or of go/types at its real line, whatever //line comments say.
func (p *Package) compileError(err error) error {
	var position token.Position
	message := err.Error()
	if isSyntaxError(err) {
		position, message = p.firstSyntaxError()
	}
	if typeError, ok := errors.AsType[types.Error](err); ok {
		position, message = typeError.Fset.PositionFor(typeError.Pos, false), typeError.Msg
	}
	isNewer := newerThanChecker(p.toolchain.GOVERSION)
	if isNewer && p.StandardFiles[position.Filename] {
		return diag.New("GoVersion", "your Go is %s, and this nauxflow, which was built with %s, cannot read its "+
			"standard library (%s)", p.toolchain.GOVERSION, runtime.Version(), position.Filename).
			Try("%s", p.toolchain.rebuildHint())
	}
	hint := "the package must compile, apart from the files that are generated"
	if strings.HasPrefix(message, "undefined: ") && strings.Contains(message, ".") {
		hint += "; if that name is generated in another package, run `go generate ./...`"
	}
	if isNewer {
		hint += fmt.Sprintf("; if it does, it needs a newer Go than this nauxflow's %s, so %s",
			version.Lang(runtime.Version()), p.toolchain.rebuildHint())
	}
	fault := diag.New("GoCompile", "%s", message).Try("%s", hint)
	fault.Place = diag.Place{File: p.Path(position.Filename), Line: position.Line, Column: position.Column}
	return fault
}

// firstSyntaxError parses the files again, since the parser's own error names the file that a //line comment does.
func (p *Package) firstSyntaxError() (token.Position, string) {
	for _, source := range p.Sources {
		for _, file := range source.Files {
			fset := token.NewFileSet()
			parsed, err := parser.ParseFile(fset, file.Name, file.Text, parser.SkipObjectResolution)
			if list, ok := errors.AsType[scanner.ErrorList](err); ok {
				return fset.PositionFor(parsed.FileStart+token.Pos(list[0].Pos.Offset), false), list[0].Msg
			}
		}
	}
	return token.Position{}, "a file cannot be parsed"
}

// rebuildHint says how to get a nauxflow that reads all that the toolchain does.
func (t *toolchain) rebuildHint() string {
	return fmt.Sprintf("rebuild nauxflow with that Go: in its source folder, run `GOTOOLCHAIN=%s go install ./cmd/...`",
		t.GOVERSION)
}
