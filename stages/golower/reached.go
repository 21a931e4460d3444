package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/original"
	"github.com/nauxflow/nauxflow/internal/gosrc/reach"
	"github.com/nauxflow/nauxflow/internal/gosrc/source"
)

// This file asks package reach what the static values lead to, whether or not the lowered code goes there.

// input describes the job to the packages that study it.
func (j *job) input() original.Input {
	return original.Input{
		Program: j.Program, Standard: j.Standard, Constancy: j.Constancy,
		Wanted: j.wanted, Entry: j.entry, Heaps: j.heaps,
		StaticPosition: j.staticPosition, ArgumentName: j.argumentName,
		ResultName: j.resultName, IsFrozen: j.isFrozen, LiteralAt: j.LiteralAt,
	}
}

func (j *job) staticMemory() *reach.Statics {
	if j.reached == nil {
		j.reached = reach.New(j.input())
	}
	return j.reached
}

func (j *job) sharesStaticMemory(variable *types.Var) bool {
	return j.staticMemory().SharesMemory(variable)
}

func (j *job) describeStatics() *constancy.Statics {
	codeOf := func(heap *goinput.Heap, f *goinput.Function) *ssa.Function {
		return j.snapshotOf(slices.Index(j.heaps, heap)).CodeOf(f)
	}
	return j.staticMemory().Describe(reach.Code{Canonical: j.Canonical, Of: codeOf})
}

func (j *job) snapshotOf(instance int) source.Snapshot {
	return j.Snapshot(j.heaps[instance], &j.wanted.Instances[instance].Snapshot)
}
