package gosource

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// Entered returns the lines of Go that the specializer came to, by its own report, which is not trusted. A function
// that it left as a call has none among them.
func (i *Instance) Entered(report *canon.R1Report) (lines []golowered.Position) {
	fates, seen := map[core.FunctionID][]canon.Fate{}, map[golowered.Position]bool{}
	for _, function := range report.Functions {
		fates[function.ID] = function.Fates
	}
	for at, function := range i.group.source.Program.Functions {
		terms, left := i.group.lowered.Functions[at].Terms, fates[function.ID]
		for node := range function.Nodes() {
			if len(left) == 0 || len(terms) == 0 {
				break
			}
			if node.Kind == core.TermNode {
				if line := terms[0]; left[0] != 0 && !seen[line] {
					seen[line], lines = true, append(lines, line)
				}
				terms = terms[1:]
			}
			left = left[1:]
		}
	}
	return lines
}
