package generate

import (
	"context"
	"fmt"
	"go/parser"
	"go/token"
	"slices"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gostale"
)

// testFiles returns, by path, the tests that go beside a generated file: one that fails when the file is stale, and
// if a block sets test, one that keeps the comparison with the original.
func (g *Generation) testFiles(ctx context.Context, out *output) (map[string][]byte, error) {
	clause, err := parser.ParseFile(token.NewFileSet(), "", out.content, parser.PackageClauseOnly)
	if err != nil {
		return nil, err
	}
	g.keepEmbeddedCompanion(out, clause.Name.Name)
	tests := map[string][]byte{}
	comparisonPath, comparison, err := g.tools.Sources.TestFile(gofile.FileHeader, out.blocks)
	if err == nil && comparison != nil {
		builds := gofile.Both(out.language, out.builds.exists)
		tests[comparisonPath], err = gofile.Merge(builds, comparison, out.builds.originals)
	}
	if err != nil {
		return nil, err
	}

	// Outside the package, this test is safe from whatever that declares, and is in all of its builds.
	test := gostale.Test{File: out.path, Package: clause.Name.Name + "_test", Func: out.blocks[0].Func}
	if err := g.addInputs(ctx, &test, out); err != nil {
		return nil, err
	}
	upToDate, err := test.Print()
	path := gostale.Path(out.blocks[0].File, comparison != nil)
	header := gofile.FileHeader + "\n\n"
	if out.language != "" {
		header += "//go:build " + out.language + "\n\n"
	}
	tests[path] = slices.Concat([]byte(header), upToDate)
	return tests, err
}

// keepEmbeddedCompanion gives a file an empty companion for other builds, if it needs none but a //go:embed pattern
// would match one. The static values were made before that need was known, with the companion's name in place.
func (g *Generation) keepEmbeddedCompanion(out *output, packageName string) {
	path := gofile.OtherPath(out.path)
	embeds := func(spec *config.Spec) bool { return g.tools.Sources.Embeds(spec, path) }
	if out.builds.other == nil && slices.ContainsFunc(out.specs, embeds) {
		empty := fmt.Appendf(nil, "%s\n\n// A go:embed pattern counts on this file's name.\n\npackage %s\n",
			gofile.FileHeader, packageName)
		out.builds.other = g.originOf(out).Stamp(gofile.OtherPath(out.blocks[0].File), empty)
	}
}
