package reads

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// ImproveHoistingPastGuards is Improve with a bug planted: it hoists a read above the
// very branch that makes it safe.
func ImproveHoistingPastGuards(p *core.Program, w *canon.Witness) {
	improve(p, w, func(*walker, *core.RValue) bool { return true })
}
