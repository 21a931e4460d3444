package explain

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// dependencies says which of the entry's dynamic parameters flow into each local, over
// all calls. It follows the first 64 of them.
type dependencies struct {
	dynamic []int
	sets    map[core.FunctionID]map[core.Local]uint64
}

func dependenciesOf(p *core.Program, slots []canon.Slot) *dependencies {
	d := &dependencies{sets: map[core.FunctionID]map[core.Local]uint64{}}
	for _, f := range p.Functions {
		d.sets[f.ID] = map[core.Local]uint64{}
	}
	for i, param := range p.Function(p.Entry).Params {
		if slots[i].Static == nil && len(d.dynamic) < 64 {
			d.sets[p.Entry][param.Local], d.dynamic = 1<<len(d.dynamic), append(d.dynamic, i)
		}
	}
	queued := map[core.FunctionID]bool{}
	for work := []core.FunctionID{p.Entry}; len(work) > 0; work = work[1:] {
		id := work[0]
		queued[id] = false
		for _, op := range operationsOf(p.Function(id)) {
			d.bind(op)
			callee, args, ok := op.Callee()
			for i := 0; ok && i < len(args); i++ {
				param, set := p.Function(callee).Params[i].Local, d.setOf(id, args[i:i+1])
				if set&^d.sets[callee][param] != 0 && !queued[callee] {
					work, queued[callee] = append(work, callee), true
				}
				d.sets[callee][param] |= set
			}
		}
	}
	return d
}

// bind lets what an operation binds depend on all of its operands. Functions are pure,
// so that holds for a call too.
func (d *dependencies) bind(op operation) {
	sets, set := d.sets[op.function.ID], d.setOf(op.function.ID, op.args())
	if op.Let != nil {
		sets[op.Let.Local] = set
		return
	}
	for _, arm := range op.Exit.Arms {
		for _, local := range arm.Bindings {
			sets[local] = set
		}
	}
}

func (d *dependencies) setOf(id core.FunctionID, operands []core.Operand) (set uint64) {
	for _, o := range operands {
		if o.IsLocal() {
			set |= d.sets[id][o.Local()]
		}
	}
	return set
}

// reaching returns the positions of the parameters that flow into some operands.
func (d *dependencies) reaching(id core.FunctionID, operands []core.Operand) (positions []int) {
	set := d.setOf(id, operands)
	for bit, position := range d.dynamic {
		if set&(1<<bit) != 0 {
			positions = append(positions, position)
		}
	}
	return positions
}
