package gosource

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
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

// assumeFrozen notes what the user has promised.
func (g *group) assumeFrozen() {
	for _, variable := range g.job.Frozen {
		g.assumed = append(g.assumed, variable+" is frozen: it, and all that it reaches, is always as it is here")
	}
}

// Folded lists the variables outside the standard library whose values an instance's residual may hold.
func (i *Instance) Folded() []string {
	if i.group.onlyCalls() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(i.group.lowered.Variables), func(name string) bool {
		return i.owner.loaded.IsStandard(name[:strings.LastIndexByte(name, '.')])
	})
}

// Unfolded lists the variables that an instance's residual reads or writes at run time.
func (i *Instance) Unfolded() (list []golowered.Unfolded) {
	for _, unfolded := range i.group.lowered.Unfolded {
		if i.needs != nil && i.needs.Foreigns[unfolded.Foreign] {
			list = append(list, unfolded)
		}
	}
	return list
}

// exportedErrors lists those of them that are exported errors. Most programs have one, and it costs no speed.
func (i *Instance) exportedErrors() (list []*types.Var) {
	for _, unfolded := range i.Unfolded() {
		if variable := i.owner.variableNamed(unfolded.Name); isExportedError(variable) {
			list = append(list, variable)
		}
	}
	return list
}

func isExportedError(variable *types.Var) bool {
	return variable.Exported() && variable.Type().String() == "error"
}

// warnOfVariables names the others.
func (i *Instance) warnOfVariables() (warnings diag.List) {
	for _, unfolded := range i.Unfolded() {
		if isExportedError(i.owner.variableNamed(unfolded.Name)) {
			continue
		}
		warning := diag.New("NotFolded", "%s is read at run time\n%s", unfolded.Name, fill("because "+unfolded.Reason)).
			Try("that is right, but may be slower; %s", freezingHint(unfolded.Name))
		warning.Place = i.owner.place(unfolded.Position)
		warnings = append(warnings, warning)
	}
	return warnings
}

func freezingHint(variable string) string {
	return fmt.Sprintf("if it is always as it is here, add\nfrozen = [%q]", variable)
}

// variableOf returns the variable that a site is about, if that is not folded.
func (i *Instance) variableOf(site golowered.Site) string {
	for _, unfolded := range i.group.lowered.Unfolded {
		if strings.Contains(site.Reason, " "+unfolded.Name+",") {
			return unfolded.Name
		}
	}
	return ""
}

// Notes returns what a run says of the instance: what its static values say of themselves, and which errors its
// residual reads at run time.
func (i *Instance) Notes() []string {
	var names []string
	for _, variable := range i.exportedErrors() {
		names = append(names, variable.Pkg().Path()+"."+variable.Name())
	}
	if names == nil {
		return i.Doc
	}
	note := "read at run time, as any importer can set an exported error: " + strings.Join(names, ", ")
	return append(slices.Clone(i.Doc), note)
}
