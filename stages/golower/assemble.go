package golower

import (
	"maps"
	"slices"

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
	for i := range len(program.Functions[0].Params) - 1 {
		names.Dynamic = append(names.Dynamic, uint32(i+1))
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
