package e2e

import (
	"go/constant"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// codesInProduct finds each constant of the type diag.Code in the packages that the programs link, and where it is.
func codesInProduct(t *testing.T) map[string]string {
	const module = "github.com/nauxflow/nauxflow/"
	config := &packages.Config{Dir: testenv.Path(), Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps}
	var own []string
	for linked := range packages.Postorder(testenv.Must(packages.Load(config, "./cmd/..."))(t)) {
		if strings.HasPrefix(linked.PkgPath, module) {
			own = append(own, linked.PkgPath)
		}
	}
	config.Mode = packages.LoadSyntax
	codes := map[string]string{}
	for _, p := range testenv.Must(packages.Load(config, own...))(t) {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		for expression, typed := range p.TypesInfo.Types {
			if typed.Value != nil && typed.Type.String() == module+"diag.Code" {
				codes[constant.StringVal(typed.Value)] = p.Fset.Position(expression.Pos()).String()
			}
		}
	}
	delete(codes, "")
	for _, fault := range []core.Fault{core.Overflow, core.Bounds, core.DivisionByZero, core.Panic, core.Bail} {
		codes[fault.String()] = "nauxflow eval"
	}
	return codes
}

func TestTheIndexOfErrorsHasEachCodeOnce(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	codes, listed := codesInProduct(t), map[string]bool{}
	row, quoted := regexp.MustCompile("(?m)^\\| (`.*?) \\| \\S.*\\|$"), regexp.MustCompile("`(\\w+)`")
	for _, cells := range row.FindAllStringSubmatch(string(testenv.Read(t, testenv.Path("docs", "errors.md"))), -1) {
		for _, match := range quoted.FindAllStringSubmatch(cells[1], -1) {
			code := match[1]
			if codes[code] == "" || listed[code] {
				t.Errorf("docs/errors.md lists %s twice, or nothing gives it", code)
			}
			listed[code] = true
		}
	}
	for _, code := range slices.Sorted(maps.Keys(codes)) {
		if !listed[code] {
			t.Errorf("docs/errors.md has no row for %s, of %s", code, codes[code])
		}
	}
}
