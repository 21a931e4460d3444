package load

import (
	"cmp"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// A Job is one specialization of a package.
type Job struct {
	// Specialization has no snapshots until snapshot.Take adds them.
	goinput.Specialization
	// File is the absolute path of the generated file, or "" if there is none.
	File string
	// KeepsComparison says that the comparison is kept as a test.
	KeepsComparison bool
	// Samples names the function that makes the user's own calls, if there is one.
	Samples string
	// ReadErrors are the exported errors that the generated function reads at run time.
	ReadErrors []*types.Var
	// Unchosen are instances that need no snapshot. They are here because init may call the generated function.
	Unchosen []goinput.Instance
	// Err says why the job as a whole cannot be done.
	Err error
	// Outcomes has one element for each instance, after snapshot.Take.
	Outcomes []Outcome

	// Function is the entry, after [Load].
	Function *types.Func
	// Reach is what the entry may run, after snapshot.Take. It is nil for a job with no instances.
	Reach *Reach
}

// An Outcome is what is known of an instance besides its snapshot.
type Outcome struct {
	// Err says why there is no snapshot. Parameter is the one at fault, if any is.
	Err       error
	Parameter string
	// Doc is what the static values say of themselves, in paragraphs.
	Doc []string
}

// AllInstances returns the chosen instances, and then the others.
func (job *Job) AllInstances() []goinput.Instance { return slices.Concat(job.Instances, job.Unchosen) }

// Constructors returns the functions that a job's static values call.
func (job *Job) Constructors() []string {
	names := map[string]bool{}
	for _, instance := range job.AllInstances() {
		for _, static := range instance.Statics {
			if static.Call != "" {
				names[static.Call] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// IsSensitive reports whether any static value of a job is.
func (job *Job) IsSensitive() bool {
	return slices.ContainsFunc(job.AllInstances(), func(instance goinput.Instance) bool {
		return slices.ContainsFunc(instance.Statics, func(static goinput.Static) bool { return static.Sensitive })
	})
}

// IsStatic reports whether the job gives a value for a parameter.
func (job *Job) IsStatic(parameter string) bool {
	return slices.ContainsFunc(job.AllInstances()[0].Statics, func(static goinput.Static) bool {
		return static.Parameter == parameter
	})
}

// Callee returns the Go for a job's entry as a function. For a method it is a method
// expression, which takes the receiver as its first parameter.
func (job *Job) Callee() string {
	receiver := job.Function.Signature().Recv()
	if receiver == nil {
		return job.Entry
	}
	typeName, _, _ := strings.Cut(job.Entry, ".")
	if _, isPointer := types.Unalias(receiver.Type()).(*types.Pointer); isPointer {
		typeName = "(*" + typeName + ")"
	}
	return typeName + "." + job.Function.Name()
}

func (job *Job) parameterNames() []string {
	var names []string
	for _, parameter := range goinput.ParametersOf(job.Function) {
		names = append(names, parameter.Name())
	}
	return names
}

// Position returns which of the entry's parameters has a name, or -1.
func (job *Job) Position(name string) int {
	if name == "" || name == "_" {
		return -1
	}
	return slices.Index(job.parameterNames(), name)
}

// ParameterType returns the type of a parameter that the entry has.
func (job *Job) ParameterType(name string) types.Type {
	return goinput.ParametersOf(job.Function)[job.Position(name)].Type()
}

// Parameters names the static parameters of a loaded job's entry, and the dynamic ones.
func (job *Job) Parameters() (static, dynamic []string) {
	static, dynamic = []string{}, []string{}
	for _, name := range job.parameterNames() {
		if job.IsStatic(name) {
			static = append(static, name)
		} else {
			dynamic = append(dynamic, cmp.Or(name, "_"))
		}
	}
	return static, dynamic
}
