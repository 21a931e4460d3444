package gobuilds

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
)

// A Function is what is known of one generated function in other builds.
type Function struct {
	// Right has the builds in which its generated code is right, and Reasons a clause for each thing that it needs.
	Right   Set
	Reasons []string
	// Exists has the builds in which a function with its signature can call the original.
	Exists Set
	// Unicode is the version of the tables that it was made with, and is empty if it used none.
	Unicode string

	// statics finds what each static parameter's value needs of a build.
	statics map[string]func() *needs
}

// Examine looks at a job that has its snapshots. declarations are what [used.By] gives for it.
func (s *Source) Examine(job *load.Job, declarations []used.Declaration) *Function {
	fitsAnyInt := s.PromisesAnyIntSize(job.Entry)
	whole := s.needsOf(job, declarations)
	if !fitsAnyInt {
		whole.addWordSize(s.mayDependOnWordSize)
	}
	f := &Function{
		Right: whole.builds, Reasons: whole.reasons, Exists: s.whereDeclared(job.Entry, job.Instances[0].Statics),
		statics: map[string]func() *needs{},
	}
	if whole.usesUnicode {
		f.Unicode = s.unicodeVersion()
	}
	var constructors []string
	for _, instance := range job.Instances {
		for _, static := range instance.Statics {
			if static.Call != "" && !slices.Contains(constructors, static.Call) {
				constructors = append(constructors, static.Call)
				f.Exists = f.Exists.And(s.whereDeclared(static.Call, nil))
			}
		}
	}
	for _, static := range job.Instances[0].Statics {
		f.statics[static.Parameter] = sync.OnceValue(func() *needs {
			found := s.needsOf(job, used.ForStatic(s.loaded, job, static.Parameter))
			if !fitsAnyInt {
				found.addWordSize(wrapsAround)
				found.addOverflows(job)
			}
			return found
		})
	}
	return f
}

// MustRepeat returns the static parameters whose recorded value will not do in some builds, each with the reason.
// With otherUnicode, those builds may also have other Unicode tables.
func (f *Function) MustRepeat(builds Set, otherUnicode bool) map[string]string {
	reasons := map[string]string{}
	for parameter, find := range f.statics {
		switch needs := find(); {
		case !builds.Within(needs.builds):
			reasons[parameter] = "it may differ in another build (" + strings.Join(needs.reasons, "; ") + ")"
		case otherUnicode && needs.usesUnicode:
			reasons[parameter] = "it was made with the tables of Unicode " + f.Unicode
		}
	}
	return reasons
}

// whereDeclared returns the builds in which the source package has a function with the name and the signature
// that it has in this one. Its static parameters must also keep their names.
func (s *Source) whereDeclared(name string, statics []goinput.Static) Set {
	builds, wanted := map[string]Set{}, ""
	for _, f := range s.filesOf(s.loaded.Program.Target().Types.Path()) {
		for _, function := range f.functions() {
			if nameOf(function) != name {
				continue
			}
			signature := s.signatureOf(f, function, statics)
			if _, known := builds[signature]; !known {
				builds[signature] = none
			}
			builds[signature] = builds[signature].Or(f.builds)
			if f.isBuilt {
				wanted = signature
			}
		}
	}
	return builds[wanted]
}

// signatureOf returns a text that is the same for signatures that are written alike, in any file.
func (s *Source) signatureOf(f *file, function *ast.FuncDecl, statics []goinput.Static) string {
	var text strings.Builder
	signature := function.Type
	for _, list := range []*ast.FieldList{function.Recv, signature.TypeParams, signature.Params, signature.Results} {
		text.WriteString(";")
		if list == nil {
			continue
		}
		for _, field := range list.List {
			for i := range max(len(field.Names), 1) {
				isIt := func(static goinput.Static) bool { return static.Parameter == field.Names[i].Name }
				isParameter := list == signature.Params || list == function.Recv
				if isParameter && field.Names != nil && slices.ContainsFunc(statics, isIt) {
					text.WriteString(field.Names[i].Name + " ")
				}
				text.WriteString(s.typeText(f, field.Type) + ",")
			}
		}
	}
	return text.String()
}

// typeText writes a type with import paths in place of the names that a file gives them.
func (s *Source) typeText(f *file, t ast.Expr) string {
	for node := range ast.Preorder(t) {
		selector, _ := node.(*ast.SelectorExpr)
		if selector == nil {
			continue
		}
		if word, ok := selector.X.(*ast.Ident); ok {
			// The syntax is renamed only while it is printed.
			defer func(name string) { word.Name = name }(word.Name)
			word.Name = s.importedAs(f, word.Name)
		}
	}
	return types.ExprString(t)
}

func (s *Source) importedAs(f *file, name string) string {
	for _, spec := range f.syntax.Imports {
		importPath := strings.Trim(spec.Path.Value, "\"`")
		imported := s.loaded.Program.Package(importPath)
		switch {
		case spec.Name != nil && spec.Name.Name == name,
			spec.Name == nil && imported != nil && imported.Types.Name() == name:
			return importPath
		}
	}
	return name
}
