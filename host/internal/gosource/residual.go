package gosource

import (
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// none is the number of no site and of no step.
const none = -1

// A conduct is what a residual function may do, on any path. It only grows as more is known of the callees.
type conduct struct {
	returns bool
	// write is a step that writes the caller's memory and may be followed by a return.
	write int64
	// bail is a site that it may raise.
	bail int64
	// lateBail is a site that it may raise after the step earlyWrite.
	lateBail, earlyWrite int64
}

var nothingYet = conduct{write: none, bail: none, lateBail: none, earlyWrite: none}

// An inspection reads off a residual whether its fall-backs are safe.
type inspection struct {
	// writes has the foreign steps that the caller can see.
	writes   map[int64]bool
	conducts map[core.FunctionID]conduct
	callers  map[core.FunctionID]map[core.FunctionID]bool
	sites    map[int64]bool
	pending  []core.FunctionID
}

// inspect returns the conduct of a program's entry, and every site that it may raise, in order.
func inspect(program *core.Program, writes map[int64]bool) (conduct, []int64) {
	in := &inspection{
		writes: writes, conducts: map[core.FunctionID]conduct{program.Entry: nothingYet},
		callers: map[core.FunctionID]map[core.FunctionID]bool{}, sites: map[int64]bool{},
		pending: []core.FunctionID{program.Entry},
	}
	for len(in.pending) > 0 {
		id := in.pending[0]
		in.pending = in.pending[1:]
		found := in.conducts[id]
		in.block(id, &program.Function(id).Body, none, &found)
		if found != in.conducts[id] {
			in.conducts[id] = found
			in.pending = append(in.pending, slices.Sorted(maps.Keys(in.callers[id]))...)
		}
	}
	return in.conducts[program.Entry], slices.Sorted(maps.Keys(in.sites))
}

// block adds to a function's conduct. written is a step that may have written by the block's start.
func (in *inspection) block(id core.FunctionID, block *core.Block, written int64, found *conduct) {
	for i := range block.Lets {
		value := &block.Lets[i].Value
		switch {
		case value.Kind == core.Call:
			callee := in.call(id, value.Callee, written, found)
			if !callee.returns {
				return
			}
			keepFirst(&written, callee.write)
		case value.Operation == core.OpForeignStep:
			if step := value.Args[0].Value().I64(); in.writes[step] {
				keepFirst(&written, step)
			}
		}
	}
	switch exit := &block.Exit; exit.Kind {
	case core.Return:
		found.addReturn(written)
	case core.TailCall:
		if callee := in.call(id, exit.Callee, written, found); callee.returns {
			keepFirst(&written, callee.write)
			found.addReturn(written)
		}
	case core.Raise:
		if exit.Fault == core.Bail {
			site := exit.Args[0].Value().I64()
			in.sites[site] = true
			found.addBail(site, written)
		}
	case core.If, core.Case:
		for i := range exit.Arms {
			in.block(id, &exit.Arms[i].Body, written, found)
		}
	}
}

// call adds what a callee may raise to its caller's conduct, and returns what is known of the callee so far.
func (in *inspection) call(caller, id core.FunctionID, written int64, found *conduct) conduct {
	callee, met := in.conducts[id]
	if !met {
		callee, in.conducts[id] = nothingYet, nothingYet
		in.pending = append(in.pending, id)
	}
	if in.callers[id] == nil {
		in.callers[id] = map[core.FunctionID]bool{}
	}
	in.callers[id][caller] = true
	if callee.bail != none {
		found.addBail(callee.bail, written)
	}
	if callee.lateBail != none {
		found.addBail(callee.lateBail, callee.earlyWrite)
	}
	return callee
}

func (c *conduct) addReturn(written int64) {
	c.returns = true
	keepFirst(&c.write, written)
}

func (c *conduct) addBail(site, written int64) {
	keepFirst(&c.bail, site)
	if c.lateBail == none && written != none {
		c.lateBail, c.earlyWrite = site, written
	}
}

func keepFirst(kept *int64, number int64) {
	if *kept == none {
		*kept = number
	}
}
