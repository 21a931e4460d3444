package gosource

import (
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
)

// Used returns the declarations that an instance's generated function was made from, and the package that
// they were loaded with. All the keys of a block have the same, so ask one of them.
func (i *Instance) Used() ([]used.Declaration, *load.Package) {
	return used.By(i.owner.loaded, i.group.job, i.group.lowered.Variables), i.owner.loaded
}

// Loaded returns an instance's package, and its job there.
func (i *Instance) Loaded() (*load.Package, *load.Job) { return i.owner.loaded, i.group.job }
