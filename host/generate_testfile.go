package host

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

// testFile returns the test that goes beside a generated file. It fails when the file is stale, and for
// each block that sets test, it also keeps the comparison with the original.
func (g *generation) testFile(ctx context.Context, out *output) ([]byte, error) {
	clause, err := parser.ParseFile(token.NewFileSet(), "", out.content, parser.PackageClauseOnly)
	if err != nil {
		return nil, err
	}
	g.keepEmbeddedCompanion(out, clause.Name.Name)
	_, comparison, err := g.goSources.TestFile(gofile.FileHeader, out.blocks)
	if err != nil {
		return nil, err
	}
	test := gostale.Test{File: out.path, Package: clause.Name.Name, Func: out.blocks[0].Func}
	if comparison == nil {
		// Outside the package, the test is safe from whatever that declares, and is in all of its builds.
		test.Package += "_test"
	}
	if err := g.addInputs(ctx, &test, out); err != nil {
		return nil, err
	}
	upToDate, err := test.Print()
	if err != nil {
		return nil, err
	}
	if comparison == nil {
		return gostale.Merge(gofile.FileHeader, "", upToDate)
	}
	files := [][]byte{upToDate, comparison}
	if out.builds.originals != nil {
		files = append(files, out.builds.originals)
	}
	return gostale.Merge(gofile.FileHeader, out.builds.exists, files...)
}

// keepEmbeddedCompanion gives a file an empty companion for other builds, if it needs none but a //go:embed pattern
// would match one. The static values were made before that need was known, with the companion's name in place.
func (g *generation) keepEmbeddedCompanion(out *output, packageName string) {
	path := gofile.OtherPath(out.path)
	embeds := func(spec *config.Spec) bool { return g.goSources.Embeds(spec, path) }
	if out.builds.other == nil && slices.ContainsFunc(out.specs, embeds) {
		empty := fmt.Appendf(nil, "%s\n\n// A go:embed pattern counts on this file's name.\n\npackage %s\n",
			gofile.FileHeader, packageName)
		out.builds.other = g.originOf(out).Stamp(gofile.OtherPath(out.blocks[0].File), empty)
	}
}
