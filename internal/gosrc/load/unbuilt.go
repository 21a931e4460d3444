package load

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// readUnbuilt adds the files of a package that this build leaves out, since they too can write its variables.
// The tests of a module that is only depended on are never built, and so do not count.
func (p *Package) readUnbuilt(source *goinput.Package, listed *packages.Package) error {
	if source.Standard {
		return nil
	}
	paths, err := p.toolchain.replaced.Files(listed.Dir)
	if err != nil {
		return err
	}
	for _, path := range paths {
		base := filepath.Base(path)
		source.Assembly = source.Assembly || filepath.Ext(base) == ".s"
		isHidden := strings.HasPrefix(base, ".") || strings.HasPrefix(base, "_")
		isForeignTest := strings.HasSuffix(base, "_test.go") && !listed.Module.Main
		if filepath.Ext(base) != ".go" || isHidden || isForeignTest || slices.Contains(listed.GoFiles, path) {
			continue
		}
		text, err := p.ReadFile(path)
		if err != nil {
			return err
		}
		clause, err := parser.ParseFile(token.NewFileSet(), base, text, parser.PackageClauseOnly)
		if err == nil && clause.Name.Name == listed.Name && !gofile.IsGenerated(text) {
			name := source.Path + "/" + base
			p.paths[name] = path
			source.Unbuilt = append(source.Unbuilt, goinput.File{Name: name, Text: text})
		}
	}
	return nil
}
