package goload

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/goinput"
)

// bind finds a job's entry and constructors, checks that the static values suit them,
// and puts those in the order of the parameters.
func (p *Package) bind(job *Job) error {
	entry, err := p.function(job.Entry, "UnknownEntry")
	if err != nil {
		return err
	}
	job.entry = entry
	for _, instance := range job.all() {
		for _, static := range instance.Statics {
			if err := p.checkStatic(job, static); err != nil {
				return err
			}
		}
		slices.SortFunc(instance.Statics, func(a, b goinput.Static) int {
			return job.position(a.Parameter) - job.position(b.Parameter)
		})
	}
	return nil
}

// function finds a function of the package that is not generic.
func (p *Package) function(name string, code diag.Code) (*types.Func, error) {
	scope := p.Program.Target().Types.Scope()
	function, ok := scope.Lookup(name).(*types.Func)
	if !ok {
		return nil, p.noSuchFunction(name, code, functionNames(scope))
	}
	if function.Signature().TypeParams().Len() > 0 {
		return nil, diag.New(code, "%s has type parameters", name).
			Try("write a function that calls it with the types that you want, and name that")
	}
	return function, nil
}

func (p *Package) noSuchFunction(name string, code diag.Code, functions []string) error {
	return diag.New(code, "package %s has no function %.80q", p.root.Name, name).
		Try("%s (for a method, write a function that calls it)", diag.Suggest(name, functions))
}

func (job *Job) parameterNames() []string {
	var names []string
	for parameter := range job.entry.Signature().Params().Variables() {
		names = append(names, parameter.Name())
	}
	return names
}

// position returns which of the entry's parameters has a name, or -1.
func (job *Job) position(name string) int {
	if name == "" || name == "_" {
		return -1
	}
	return slices.Index(job.parameterNames(), name)
}

func (job *Job) parameterType(name string) types.Type {
	return job.entry.Signature().Params().At(job.position(name)).Type()
}

func (p *Package) checkStatic(job *Job, static goinput.Static) error {
	if job.position(static.Parameter) < 0 {
		return diag.New("UnknownParameter", "%s has no parameter %.80q", job.Entry, static.Parameter).
			Try("%s", diag.Suggest(static.Parameter, job.parameterNames()))
	}
	if static.Call == "" {
		return nil
	}
	constructor, err := p.function(static.Call, "UnknownFunction")
	if err != nil {
		return err
	}
	signature, want := constructor.Signature(), job.parameterType(static.Parameter)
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

// Parameters names the static parameters of a loaded job's entry, and the dynamic ones.
func (job *Job) Parameters() (static, dynamic []string) {
	static, dynamic = []string{}, []string{}
	for _, name := range job.parameterNames() {
		if job.isStatic(name) {
			static = append(static, name)
		} else {
			dynamic = append(dynamic, cmp.Or(name, "_"))
		}
	}
	return static, dynamic
}
