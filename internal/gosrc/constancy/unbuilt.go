package constancy

import (
	"go/types"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// Unbuilt returns the files of a package that this build leaves out.
func (p *Program) Unbuilt(pkg *types.Package) []goinput.File { return p.packages[pkg].Unbuilt }
