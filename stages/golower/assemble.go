package golower

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// assemble returns the program, and the tables that say which Go each part of it came from.
func (l *lowering) assemble() (*core.Program, *golowered.Specialization) {
	program, lowered := &core.Program{Deep: true}, &golowered.Specialization{}
	names := &core.Names{Title: l.wanted.Name}
	for _, f := range l.functions {
		program.Functions = append(program.Functions, &f.Function)
		names.Functions = append(names.Functions, core.FunctionNames{ID: f.ID, Name: f.name})
		lowered.Functions = append(lowered.Functions, golowered.Function{Name: f.name, Terms: l.positionsIn(f)})
	}
	entry := &names.Functions[0]
	for i, name := range l.parameterLabels() {
		entry.Locals = append(entry.Locals, core.LocalName{Local: core.Local(i), Name: name})
		entry.Params = append(entry.Params, nil)
		if i > 0 {
			names.Dynamic = append(names.Dynamic, uint32(i))
		}
	}
	lowered.Names = canon.EncodeNames(names)
	l.describeVariables(lowered)
	for _, s := range l.sites {
		lowered.Sites = append(lowered.Sites, l.describeSite(s))
	}
	for _, number := range slices.Sorted(maps.Keys(l.effects)) {
		write := golowered.Write{Foreign: number, Position: l.Position(l.effects[number])}
		lowered.Writes = append(lowered.Writes, write)
	}
	return program, lowered
}

// parameterLabels names each parameter of Core's entry as the user would. The first holds all that is static, and a
// dynamic struct or short array has one for each of its leaves.
func (l *lowering) parameterLabels() []string {
	var static, dynamic []string
	if l.hasDefers {
		dynamic = append(dynamic, "deferred calls")
	}
	for i, param := range l.parameters() {
		switch name := param.Name(); {
		case l.staticPosition(param) >= 0:
			static = append(static, name)
		case name == "" || name == "_":
			dynamic = append(dynamic, l.leafLabels(l.argumentName(i), param.Type())...)
		default:
			dynamic = append(dynamic, l.leafLabels(name, param.Type())...)
		}
	}
	return append([]string{cmp.Or(strings.Join(static, ", "), "constants")}, dynamic...)
}

func (l *lowering) leafLabels(name string, t types.Type) (labels []string) {
	parts, hasParts := l.glue.PartsOf(t)
	if !hasParts {
		return []string{name}
	}
	for i, part := range parts {
		label := fmt.Sprintf("%s[%d]", name, i)
		if record, isStruct := t.Underlying().(*types.Struct); isStruct {
			label = name + "." + record.Field(i).Name()
		}
		labels = append(labels, l.leafLabels(label, part)...)
	}
	return labels
}

// positionsIn returns a position for each term of a function, in order.
func (l *lowering) positionsIn(f *function) (terms []golowered.Position) {
	for block := range f.Body.Blocks() {
		for _, let := range block.Lets {
			terms = append(terms, l.Position(f.locals[let.Local].pos))
		}
		terms = append(terms, l.Position(f.exits[block]))
	}
	return terms
}
