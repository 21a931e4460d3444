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

// describeVariables says what the user has promised, and names each variable that is read at run time. An exported
// error is one in most programs, and costs no speed, so it gets a note rather than a warning.
func (p *sourcePackage) describeVariables(g *group) {
	for _, variable := range g.job.Frozen {
		g.assumed = append(g.assumed, variable+" is frozen: it, and all that it reaches, is always as it is here")
	}
	var exportedErrors []string
	for _, unfolded := range g.lowered.Unfolded {
		if variable := p.variableNamed(unfolded.Name); variable.Exported() && variable.Type().String() == "error" {
			exportedErrors = append(exportedErrors, unfolded.Name)
			g.job.ReadErrors = append(g.job.ReadErrors, variable)
			continue
		}
		warning := diag.New("NotFolded", "%s is read at run time, because %s", unfolded.Name, unfolded.Reason).
			Try("that is right, but may be slower; if it is always as it is here, add frozen = [%q]", unfolded.Name)
		warning.Place = p.place(unfolded.Position)
		g.warnings = append(g.warnings, warning)
	}
	if exportedErrors != nil {
		g.notes = append(g.notes, "read at run time, as any importer can set an exported error: "+
			strings.Join(exportedErrors, ", "))
	}
}

// Notes returns what a run says of the instance: what its static values say of themselves, and what its block
// reads at run time.
func (i *Instance) Notes() []string { return slices.Concat(i.Doc, i.group.notes) }
