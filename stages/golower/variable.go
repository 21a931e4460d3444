package golower

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/goinput"
	"github.com/nauxflow/nauxflow/internal/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
)

// This file lowers package-level variables. One that is shown constant, or that the user has frozen, is folded: it
// is static memory. Any other is the caller's memory, which the generated function reads and writes when it runs.

func fullName(variable *types.Var) string { return variable.Pkg().Path() + "." + variable.Name() }

func (j *job) isFrozen(variable *types.Var) bool {
	return slices.Contains(j.wanted.Frozen, fullName(variable))
}

// isFolded reports whether a package-level variable is shown constant, or is frozen.
func (j *job) isFolded(variable *types.Var) bool {
	return j.isFrozen(variable) || j.constancy.WhyNotConstant(variable) == nil
}

func (j *job) makingOf(function *ssa.Function) constancy.Making {
	if _, isKnown := j.makings[function]; !isKnown {
		j.makings[function] = j.constancy.FollowConstructor(function, j.isFrozen)
	}
	return j.makings[function]
}

// checkConstructors refuses a gocall that uses a variable which comes from the environment or the command line. The
// helper program has neither, so its value is none that the user chose.
func (j *job) checkConstructors() error {
	for _, instance := range j.wanted.Instances {
		for _, static := range instance.Statics {
			constructor := j.ssa.Package(j.Target().Types).Func(static.Call)
			if constructor == nil {
				continue
			}
			for _, variable := range j.makingOf(constructor).Variables {
				if j.isFolded(variable) || !j.constancy.WhyNotConstant(variable).Differs {
					continue
				}
				doubt := j.constancy.WhyNotConstant(variable)
				refusal := j.refuse(doubt.Pos, "%s makes the static value %s from the variable %s, which differs from "+
					"one process to the next: %s", static.Call, static.Parameter, variable.Name(), doubt.Reason)
				refusal.Code = "GocallReads"
				return refusal.Try("have the entry read the variable, give its value to the gocall as an argument, "+
					"or add frozen = [%q]", fullName(variable))
			}
		}
	}
	return nil
}

// variable returns a pointer to a package-level variable.
func (b *builder) variable(variable *types.Var) value {
	if b.Sizes.Sizeof(variable.Type()) == 0 {
		// There is nothing to record or to assume.
		empty := func(heap *goinput.Heap) (goinput.Value, bool) {
			return heap.At(goinput.Address{}, variable.Type()), true
		}
		return b.root(variable, empty)
	}
	b.routine.variables[variable] = true
	if b.isFolded(variable) {
		return b.root(variable, func(heap *goinput.Heap) (goinput.Value, bool) { return heap.Variable(variable) })
	}

	pointer, obstacle := types.NewPointer(variable.Type()), ""
	switch {
	case !b.glue.CanRefer(variable) || !b.glue.CanName(pointer):
		obstacle = "which the generated file cannot name"
	case b.sharesStaticMemory(variable):
		obstacle = "which shares memory with a static value"
	default:
		address := b.pure(b.glue.foreignType(pointer), "return &"+b.glue.Object(variable))
		return b.refer(hostPointerKind{b.canonical(variable.Type()), theCallers}, b.plain(address))
	}
	return b.refer(opaqueKind{code("a use of the variable %s, which is not constant (%s) and %s",
		fullName(variable), b.constancy.WhyNotConstant(variable).Reason, obstacle)})
}

// describeVariables lists some variables as folded or not, by name.
func (l *lowering) describeVariables(variables map[string]*types.Var, lowered *golowered.Specialization) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		variable := variables[name]
		if l.isFolded(variable) {
			lowered.Variables = append(lowered.Variables, name)
			continue
		}
		doubt := l.constancy.WhyNotConstant(variable)
		lowered.Unfolded = append(lowered.Unfolded,
			golowered.Unfolded{Name: name, Reason: doubt.Reason, Position: l.position(doubt.Pos)})
	}
}
