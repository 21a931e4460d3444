package gosource

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// Lines returns the line of Go that each term of the residual came from, by the specializer's report, which is not
// trusted. The files have the names that they have in the request.
//
// A term may be within many calls, and Go lets it have one line. That is the innermost which is outside the standard
// library, if there is one, since a line of the user's says more than one of strings or regexp.
func (i *Instance) Lines(origins canon.R1Origins) (lines gofile.Lines) {
	isStandard := i.owner.loaded.StandardFiles
	byFunction := map[core.FunctionID]map[uint32]golowered.Position{}
	positions := []golowered.Position{{}}
	for _, origin := range origins.All {
		if byFunction[origin.Function] == nil {
			byFunction[origin.Function] = i.group.positionsByNode(origin.Function)
		}
		position := byFunction[origin.Function][origin.Node]
		if int(origin.Caller) < len(positions) {
			outer := positions[origin.Caller]
			if position.File == "" || isStandard[position.File] && outer.File != "" && !isStandard[outer.File] {
				position = outer
			}
		}
		positions = append(positions, position)
	}

	numbers := map[golowered.Position]uint32{}
	renumber := func(origins []uint32) []uint32 {
		renumbered := make([]uint32, len(origins))
		for at, origin := range origins {
			if int(origin) >= len(positions) || positions[origin].File == "" {
				continue
			}
			position := positions[origin]
			if numbers[position] == 0 {
				lines.All = append(lines.All, gofile.Line{File: position.File, Number: position.Line})
				numbers[position] = uint32(len(lines.All))
			}
			renumbered[at] = numbers[position]
		}
		return renumbered
	}
	for _, made := range origins.Residual {
		terms := gofile.TermLines{Locals: renumber(made.Locals), Exits: renumber(made.Exits)}
		lines.Functions = append(lines.Functions, terms)
	}
	return lines
}

// positionsByNode returns those of a source function's terms.
func (g *group) positionsByNode(id core.FunctionID) map[uint32]golowered.Position {
	positions := map[uint32]golowered.Position{}
	at, exists := g.source.Program.Index(id)
	if !exists {
		return positions
	}
	terms, number := g.lowered.Functions[at].Terms, uint32(0)
	for node := range g.source.Program.Functions[at].Nodes() {
		if node.Kind == core.TermNode {
			positions[number], terms = terms[0], terms[1:]
		}
		number++
	}
	return positions
}
