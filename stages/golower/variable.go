package golower

import (
	"bytes"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// This file lowers package-level variables. One that is shown constant, or that the user has frozen, is folded: it
// is static memory. Any other is the caller's memory, which the generated function reads and writes when it runs.

func fullName(variable *types.Var) string { return variable.Pkg().Path() + "." + variable.Name() }

func (j *job) isFrozen(variable *types.Var) bool {
	return slices.Contains(j.wanted.Frozen, fullName(variable))
}

// isFolded reports whether a package-level variable is shown constant, or is frozen.
func (j *job) isFolded(variable *types.Var) bool {
	return j.isFrozen(variable) || j.Constancy.WhyNotConstant(variable) == nil
}

func (j *job) makingOf(function *ssa.Function) constancy.Making {
	if _, isKnown := j.makings[function]; !isKnown {
		j.makings[function] = j.Constancy.FollowConstructor(function, j.isFrozen)
	}
	return j.makings[function]
}

// checkConstructors refuses a gocall that uses a variable which comes from the environment or the command line. The
// helper program has neither, so its value is none that the user chose.
func (j *job) checkConstructors() error {
	for _, instance := range j.wanted.Instances {
		for _, static := range instance.Statics {
			constructor := j.SSA.Package(j.Target().Types).Func(static.Call)
			if constructor == nil {
				continue
			}
			for _, variable := range j.makingOf(constructor).Variables {
				if j.isFolded(variable) || !j.Constancy.WhyNotConstant(variable).Differs {
					continue
				}
				doubt := j.Constancy.WhyNotConstant(variable)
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
func (b *builder) variable(variable *types.Var) operand {
	pointer := types.NewPointer(variable.Type())
	if b.Sizes.Sizeof(variable.Type()) == 0 {
		return b.emptyVariable(variable)
	}
	b.variables[variable] = -1
	if b.isFolded(variable) && b.isRecorded(variable) {
		return b.root(variable)
	}
	var obstacle string
	switch {
	case !b.glue.CanRefer(variable):
		obstacle = "which the generated file cannot name"
	case b.sharesStaticMemory(variable):
		obstacle = "which shares memory with a static value"
	default:
		body := b.returnAddress(variable)
		key := glue.Key{Operation: core.OpForeign, Text: body}
		b.variables[variable] = b.glue.Function(key, nil, b.glue.CoreTypes(pointer))
		return b.pure(b.glue.Carrier(pointer), body)
	}
	doubt := "whose value was not recorded"
	if !b.isFolded(variable) {
		doubt = code("which is not constant (%s)", b.Constancy.WhyNotConstant(variable).Reason)
	}
	site := b.siteHere("a use of the variable %s, %s and %s", fullName(variable), doubt, obstacle)
	isApart := !b.isFolded(variable) && b.isRecorded(variable) && !b.sharesStaticMemory(variable)
	return b.wrap(b.outOfReach(pointer), integer(site), truth(isApart))
}

// returnAddress returns the glue that gives the address of a variable which the generated file can refer to.
func (l *lowering) returnAddress(variable *types.Var) string {
	address, pointer := "&"+l.glue.Object(variable), types.NewPointer(variable.Type())
	if !l.glue.CanName(pointer) {
		address = l.glue.Reinterpret(address, pointer)
	}
	return "return " + l.glue.ToCore(address, pointer)
}

// emptyVariable returns a pointer to a variable of no size. There is nothing to record or to assume of it.
func (b *builder) emptyVariable(variable *types.Var) operand {
	pointer := types.NewPointer(variable.Type())
	if !b.glue.CanRefer(variable) {
		site := b.siteHere("a use of the address of %s, which the generated file cannot name", fullName(variable))
		return b.wrap(b.outOfReach(pointer), integer(site), truth(false))
	}
	form := func() string { return b.returnAddress(variable) }
	return b.wrap(b.wrappingFor(wrappingKey{fullName(variable), pointer}, pointer, nil, form), buildable)
}

// outOfReach is the wrap of a pointer to a variable that the generated file cannot use. Its payload says that no static
// pointer is the same.
func (l *lowering) outOfReach(pointer types.Type) *wrapping {
	return l.wrappingFor(wrappingKey{"out of reach", l.glue.CarriedAs(pointer)}, pointer, givesBool, noForm)
}

// isInUnbuilt reports whether a file that this build leaves out, such as a test, may mention a variable.
func (j *job) isInUnbuilt(variable types.Object) bool {
	mentions := func(file goinput.File) bool { return bytes.Contains(file.Text, []byte(variable.Name())) }
	return slices.ContainsFunc(j.Constancy.Unbuilt(variable.Pkg()), mentions)
}

// isRecorded reports whether every instance's snapshot has a variable.
func (j *job) isRecorded(variable *types.Var) bool {
	return !slices.ContainsFunc(j.heaps, func(heap *goinput.Heap) bool {
		_, isThere := heap.Variable(variable)
		return !isThere
	})
}

// usedVariables lists the package-level variables that the code uses, by name.
func (l *lowering) usedVariables() []*types.Var {
	byName := func(a, b *types.Var) int { return strings.Compare(fullName(a), fullName(b)) }
	return slices.SortedFunc(maps.Keys(l.variables), byName)
}

// describeVariables lists the variables that are used as folded or not, by name.
func (l *lowering) describeVariables(lowered *golowered.Specialization) {
	for _, variable := range l.usedVariables() {
		if l.isFolded(variable) {
			lowered.Variables = append(lowered.Variables, fullName(variable))
			continue
		}
		doubt := l.Constancy.WhyNotConstant(variable)
		lowered.Unfolded = append(lowered.Unfolded, golowered.Unfolded{
			Name: fullName(variable), Foreign: l.variables[variable],
			Reason: doubt.Reason, Position: l.Position(doubt.Pos), Differs: doubt.Differs,
		})
	}
}
