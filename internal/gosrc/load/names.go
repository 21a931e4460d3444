package load

import (
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// ErrorVariables returns the package-level errors that a file of the source package could name.
func (p *Package) ErrorVariables() []*types.Var {
	var variables []*types.Var
	for _, checked := range p.Program.Packages {
		own := checked == p.Program.Target()
		if !own && !p.MayImport(checked.Types.Path()) {
			continue
		}
		scope := checked.Types.Scope()
		for _, name := range scope.Names() {
			variable, ok := scope.Lookup(name).(*types.Var)
			if ok && (own || variable.Exported()) && types.Identical(variable.Type(), errorType) {
				variables = append(variables, variable)
			}
		}
	}
	return variables
}

// MayImport applies Go's rule for internal packages to the source package.
func (p *Package) MayImport(path string) bool {
	if strings.HasPrefix(path, "vendor/") {
		return false
	}
	at := strings.LastIndex("/"+path+"/", "/internal/")
	return at < 0 || at > 0 && strings.HasPrefix(p.Root.PkgPath+"/", path[:at])
}

// IsStandard reports whether an import path is that of a package of the standard library.
func (p *Package) IsStandard(path string) bool {
	return slices.ContainsFunc(p.Sources, func(source goinput.Package) bool {
		return source.Path == path && source.Standard
	})
}
