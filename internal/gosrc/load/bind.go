package load

import (
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// bind finds a job's entry and constructors, checks that the static values suit them,
// and puts those in the order of the parameters.
func (p *Package) bind(job *Job) error {
	entry, err := p.findEntry(job.Entry)
	if err != nil {
		return err
	}
	job.Function = entry
	for _, instance := range job.AllInstances() {
		for _, static := range instance.Statics {
			if err := p.checkStatic(job, static); err != nil {
				return err
			}
		}
		slices.SortFunc(instance.Statics, func(a, b goinput.Static) int {
			return job.Position(a.Parameter) - job.Position(b.Parameter)
		})
	}
	return nil
}

// findEntry finds a function or a method of the package that is not generic.
func (p *Package) findEntry(name string) (*types.Func, error) {
	entry := p.Program.Entry(name)
	if entry == nil {
		return nil, p.noSuchEntry(name, entryNames(p.Program.Target().Types.Scope()))
	}
	if signature := entry.Signature(); signature.TypeParams().Len()+signature.RecvTypeParams().Len() > 0 {
		return nil, hasTypeParameters(name, codeEntry)
	}
	return entry, nil
}

// codeEntry is that of an entry that cannot be found.
const codeEntry diag.Code = "UnknownEntry"

// entryNames lists a package's functions and methods, for a suggestion.
func entryNames(scope *types.Scope) []string {
	names := FunctionNames(scope)
	for _, name := range scope.Names() {
		declared, isType := scope.Lookup(name).(*types.TypeName)
		if !isType {
			continue
		}
		if named, ok := declared.Type().(*types.Named); ok {
			for method := range named.Methods() {
				names = append(names, name+"."+method.Name())
			}
		}
	}
	return names
}

func (p *Package) noSuchEntry(name string, entries []string) error {
	if !strings.Contains(name, ".") {
		// The name of a method alone is more likely than a slip of the pen.
		isIt := func(entry string) bool { return strings.HasSuffix(entry, "."+name) }
		if at := slices.IndexFunc(entries, isIt); at >= 0 {
			return diag.New(codeEntry, "%s is a method", name).Try("write entry = %q", entries[at])
		}
		return p.noSuchFunction(name, codeEntry, entries)
	}
	fault := diag.New(codeEntry, "package %s has no method %.80q", p.Root.Name, name)
	if bare := strings.NewReplacer("(", "", "*", "", ")", "").Replace(name); slices.Contains(entries, bare) {
		return fault.Try("write entry = %q, whether or not the receiver is a pointer", bare)
	}
	return fault.Try("%s (a promoted method goes by the type that declares it)", diag.Suggest(name, entries))
}

// FindFunction finds a function of the package that is not generic.
func (p *Package) FindFunction(name string, code diag.Code) (*types.Func, error) {
	scope := p.Program.Target().Types.Scope()
	function, ok := scope.Lookup(name).(*types.Func)
	if !ok {
		return nil, p.noSuchFunction(name, code, FunctionNames(scope))
	}
	if function.Signature().TypeParams().Len() > 0 {
		return nil, hasTypeParameters(name, code)
	}
	return function, nil
}

func hasTypeParameters(name string, code diag.Code) error {
	return diag.New(code, "%s has type parameters", name).
		Try("write a function that calls it with the types that you want, and name that")
}

func (p *Package) noSuchFunction(name string, code diag.Code, functions []string) error {
	fault := diag.New(code, "package %s has no function %.80q", p.Root.Name, name)
	if strings.Contains(name, ".") {
		return fault.Try("only an entry can be a method, so write a function that calls it")
	}
	return fault.Try("%s", diag.Suggest(name, functions))
}

func (p *Package) checkStatic(job *Job, static goinput.Static) error {
	if job.Position(static.Parameter) < 0 {
		return diag.New("UnknownParameter", "%s has no parameter %.80q", job.Entry, static.Parameter).
			Try("%s", diag.Suggest(static.Parameter, job.parameterNames()))
	}
	if static.Call == "" {
		return nil
	}
	constructor, err := p.FindFunction(static.Call, "UnknownFunction")
	if err != nil {
		return err
	}
	signature, want := constructor.Signature(), job.ParameterType(static.Parameter)
	qualifier := types.RelativeTo(constructor.Pkg())
	results := signature.Results()
	alsoError := results.Len() == 2 && types.Identical(results.At(1).Type(), errorType)
	if results.Len() != 1 && !alsoError || !types.AssignableTo(results.At(0).Type(), want) {
		name := types.TypeString(want, qualifier)
		return diag.New("MistypedValue", "%s returns %s, and the parameter %s is a %s",
			static.Call, types.TypeString(results, qualifier), static.Parameter, name).
			Try("give gocall a function that returns %s or (%s, error)", name, name)
	}
	given, declared := len(static.Args), signature.Params().Len()
	if given != declared && (!signature.Variadic() || given < declared-1) {
		return diag.New("MistypedValue", "%s takes %s, and gocall gives it %d arguments",
			static.Call, types.TypeString(signature.Params(), qualifier), given).
			Try("give one argument for each parameter, after the function's name")
	}
	return nil
}

var errorType = types.Universe.Lookup("error").Type()
