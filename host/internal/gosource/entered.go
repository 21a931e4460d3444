package gosource

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// Entered returns the lines of the Go that the specializer went into, by its own report. A function that it left as
// a call has none among them.
func (i *Instance) Entered(report *canon.R1Report) (lines []golowered.Position) {
	functions, seen := i.group.lowered.Functions, map[golowered.Position]bool{}
	for _, reached := range report.Functions {
		if int(reached.ID) >= len(functions) { // the report is not trusted
			continue
		}
		for _, line := range functions[reached.ID].Terms {
			if !seen[line] {
				seen[line], lines = true, append(lines, line)
			}
		}
	}
	return lines
}
