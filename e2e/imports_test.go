package e2e

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/sdk"
)

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/nauxflow/nauxflow/"
	const base = `diag|core|canon|sdk|internal/wire|stages/internal/.*`
	// Each package may link, of this module, only what its pattern matches.
	rules := map[string]string{
		"diag": ``, "core": `diag`, "canon": `diag|core`, "sdk": `diag|internal/wire`,
		"cmd/nauxflow": `diag|core|core/syntax|canon|sdk|pipelines|host(/.*)?|` +
			`internal/(wire|relay|conformance|inputs|jsonform|go.*)`,
		"cmd/nauxflow-r0a":              base + `|stages/(b0|r0a)`,
		"cmd/nauxflow-r0b":              base + `|stages/(b0|r0[ab])`,
		"cmd/nauxflow-r0c":              base + `|stages/(b0|r0[abc])`,
		"cmd/nauxflow-r0d":              base + `|stages/(b0|r0[abcd])`,
		"cmd/nauxflow-equiv":            base + `|stages/equiv(/.*)?`,
		"cmd/nauxflow-r1":               base + `|stages/r1(/.*)?|internal/graph`,
		"cmd/nauxflow-gogen":            base + `|stages/gogen|internal/(graph|gofile)`,
		"cmd/nauxflow-lightgbm":         base + `|stages/lightgbm|internal/lightgbm/model`,
		"cmd/nauxflow-golower":          base + `|stages/golower|internal/(gofile|gosrc/.*)`,
		"cmd/nauxflow-difftest":         base + `|stages/difftest|internal/(inputs|jsonform)`,
		"stages/equiv/internal/checker": `diag|core|canon`,
		"host/internal/gate": `diag|core|canon|sdk|internal/wire|` +
			`host/internal/(bundle|folder|plan|problem|quota|stock|text)`,
		"host/internal/config": `diag|core|canon|sdk|pipelines|internal/(gofile|wire)|` +
			`host/internal/(folder|hclfunc|problem|process|quota|sandbox|text)`,
	}
	// A stage with no rule of its own links only itself.
	for _, signature := range sdk.StockSignatures() {
		main := "cmd/nauxflow-" + signature.Plugin()
		rules[main] = cmp.Or(rules[main], base+"|stages/"+signature.Plugin()+"(/.*)?")
	}
	for pkg, allowed := range rules {
		cmd := exec.Command("go", "list", "-deps", "./"+pkg)
		cmd.Dir = testenv.Path()
		pattern := regexp.MustCompile("^(" + pkg + "|" + allowed + ")$")
		for path := range strings.FieldsSeq(string(testenv.Must(cmd.Output())(t))) {
			if own, ok := strings.CutPrefix(path, module); ok && !pattern.MatchString(own) {
				t.Errorf("%s links %s", pkg, own)
			}
		}
	}
}

// `go tool nauxflow` can build only the programs that go.mod lists.
func TestEveryProgramIsATool(t *testing.T) {
	module := string(testenv.Read(t, testenv.Path("go.mod")))
	for _, path := range testenv.Glob(t, testenv.Path("cmd", "nauxflow-*")) {
		if name := filepath.Base(path); !regexp.MustCompile(`(?m)/cmd/` + name + `\s*$`).MatchString(module) {
			t.Errorf("go.mod does not list %s as a tool", name)
		}
	}
}

func TestTheArchitectureNamesEachPackage(t *testing.T) {
	page := string(testenv.Read(t, testenv.Path("docs", "architecture.md")))
	for _, pattern := range []string{"host/internal/*/*.go", "internal/*/*.go", "internal/gosrc/*/*.go"} {
		var folders []string
		for _, file := range testenv.Glob(t, testenv.Path(), pattern) {
			folders = append(folders, filepath.Base(filepath.Dir(file)))
		}
		for _, name := range slices.Compact(folders) {
			if !regexp.MustCompile("[`/]" + name + "`").MatchString(page) {
				t.Errorf("docs/architecture.md does not name the package %s, of %s", name, pattern)
			}
		}
	}
}
