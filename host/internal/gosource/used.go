package gosource

import (
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
)

// Used returns the declarations that an instance's generated function was made from, and the package that
// they were loaded with. All the keys of a block have the same, so ask one of them.
func (i *Instance) Used() ([]used.Declaration, *load.Package) {
	if i.group.onlyCalls() {
		return used.Called(i.owner.loaded, i.group.job), i.owner.loaded
	}
	return used.By(i.owner.loaded, i.group.job, i.group.lowered.Variables), i.owner.loaded
}

// onlyCalls reports whether a generated function holds no logic and no recorded value. It then only calls the
// original, with static values that it makes again.
func (g *group) onlyCalls() bool {
	holdsMore := func(i *Instance) bool { return !i.KeepsEntry() || i.lowered.Original.CopiesAny() }
	return !slices.ContainsFunc(g.instances, holdsMore)
}

// Loaded returns an instance's package, and its job there.
func (i *Instance) Loaded() (*load.Package, *load.Job) { return i.owner.loaded, i.group.job }
