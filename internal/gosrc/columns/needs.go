package columns

import (
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/source"
)

// Needs says what some code can ask of static memory. Nothing else is laid out.
type Needs struct {
	source *source.Source
	roots  []*types.Var
	parts  map[need]bool
}

type need struct {
	typ  types.Type
	what int
}

// What can be needed of a type, besides a field by its number.
const (
	// NeedsAddress is for a type to which pointers are compared.
	NeedsAddress = -1
	// NeedsSpare is for the element of slices that may be made longer.
	NeedsSpare = -2
)

// NewNeeds returns needs that are empty.
func NewNeeds(program *source.Source) *Needs { return &Needs{source: program, parts: map[need]bool{}} }

// Root adds a static parameter or a variable, and returns its position among the targets of [RootsColumn].
func (n *Needs) Root(variable *types.Var) int64 {
	if !slices.Contains(n.roots, variable) {
		n.roots = append(n.roots, variable)
	}
	return int64(slices.Index(n.roots, variable))
}

// Add adds something that is needed of every value of a type.
func (n *Needs) Add(t types.Type, what int) { n.parts[n.keyOf(t, what)] = true }

// Count grows with each need that is new.
func (n *Needs) Count() int { return len(n.roots) + len(n.parts) }

func (n *Needs) has(t types.Type, what int) bool { return n.parts[n.keyOf(t, what)] }

func (n *Needs) keyOf(t types.Type, what int) need {
	return need{n.source.Canonical(t.Underlying()), what}
}
