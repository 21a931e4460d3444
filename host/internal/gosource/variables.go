package gosource

import (
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
)

const codeUnknownVariable diag.Code = "UnknownVariable"

// checkFrozen fails each job that freezes something other than a package-level variable.
func (p *sourcePackage) checkFrozen() {
	for _, g := range p.groups {
		g.job.Frozen = slices.Clone(g.job.Frozen)
		for i, name := range g.job.Frozen {
			// The linker's flags and stack traces call a command's package "main".
			if own, isOfMain := strings.CutPrefix(name, "main."); isOfMain && p.loaded.Name() == "main" {
				g.job.Frozen[i] = p.loaded.Program.Target().Types.Path() + "." + own
			}
			if g.job.Err == nil && p.variableNamed(g.job.Frozen[i]) == nil {
				g.job.Err = diag.New(codeUnknownVariable, "%.200q is not a package-level variable of the source "+
					"package, or of one that it imports", name).Try("%s", diag.Suggest(name, p.variableNames()))
			}
		}
	}
}

// variableNamed finds a variable by "import/path.Name", or gives nil.
func (p *sourcePackage) variableNamed(name string) *types.Var {
	dot := strings.LastIndexByte(name, '.')
	checked := p.loaded.Program.Package(name[:dot])
	if checked == nil {
		return nil
	}
	variable, _ := checked.Types.Scope().Lookup(name[dot+1:]).(*types.Var)
	return variable
}

// variableNames lists the variables of the source package, for a suggestion.
func (p *sourcePackage) variableNames() (names []string) {
	pkg := p.loaded.Program.Target().Types
	for _, name := range pkg.Scope().Names() {
		if _, isVariable := pkg.Scope().Lookup(name).(*types.Var); isVariable {
			names = append(names, pkg.Path()+"."+name)
		}
	}
	return names
}

// describeUnfolded names each variable that is read at run time, and says why.
func (p *sourcePackage) describeUnfolded(g *group) (warnings diag.List) {
	for _, unfolded := range g.lowered.Unfolded {
		warning := diag.New("NotFolded", "%s is read at run time, because %s", unfolded.Name, unfolded.Reason).
			Try("that is right, but may be slower; if it is always as it is here, add frozen = [%q]", unfolded.Name)
		warning.Place = p.place(unfolded.Position)
		warnings = append(warnings, warning)
	}
	return warnings
}
