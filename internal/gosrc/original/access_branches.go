package original

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file finds the blocks that cannot run in any build, because a static value that is tested says so. It does
// no arithmetic, whose result may depend on the build.

type decidedBranches struct {
	// accessSearch has looked at every block.
	*accessSearch
	heap *goinput.Heap
	// live has the blocks that can run, of the functions that were asked about.
	live map[*ssa.BasicBlock]bool
}

func (d *decidedBranches) runs(block *ssa.BasicBlock) bool {
	d.enter(block.Parent().Blocks[0])
	return d.live[block] || block == block.Parent().Recover
}

func (d *decidedBranches) enter(block *ssa.BasicBlock) {
	if d.live[block] {
		return
	}
	d.live[block] = true
	next := block.Succs
	if branch, ok := block.Instrs[len(block.Instrs)-1].(*ssa.If); ok {
		if truth := d.constantOf(branch.Cond); truth != nil && constant.BoolVal(truth) {
			next = next[:1]
		} else if truth != nil {
			next = next[1:]
		}
	}
	for _, following := range next {
		d.enter(following)
	}
}

// constantOf returns the one value that a static bool, integer or string, or a test of one, can have, or else nil.
func (d *decidedBranches) constantOf(v ssa.Value) constant.Value {
	if test, ok := v.(*ssa.BinOp); ok {
		known, isConstant := test.Y.(*ssa.Const)
		if !isConstant || !gotype.Is(test.Type(), types.IsBoolean) ||
			!gotype.Is(known.Type(), types.IsString|types.IsInteger) {
			return nil
		}
		if left := d.constantOf(test.X); left != nil && !d.hasVaryingConstants(test.Parent()) {
			return constant.MakeBool(constant.Compare(left, test.Op, known.Value))
		}
		return nil
	}
	if !gotype.Is(v.Type(), types.IsBoolean|types.IsString|types.IsInteger) {
		return nil
	}
	if h := d.onlyHolding(v, 0); h.path != nil && !h.path.isWritten {
		if recorded, ok := d.recordedAt(h.path); ok {
			return asConstant(recorded)
		}
	}
	return nil
}

// recordedAt returns the value on a path of fields and pointers, if nothing on the way to it can be changed.
func (d *decidedBranches) recordedAt(path *access) (goinput.Value, bool) {
	for position, root := range d.roots {
		if param := d.params[position]; root == path {
			return d.heap.Parameter(d.StaticPosition(param), param.Type()), d.decidesForAll(param)
		}
	}
	if path.above == nil || path.above.isLeft || path.above.isWritten {
		return goinput.Value{}, false
	}
	above, ok := d.recordedAt(path.above)
	switch {
	case ok && path.step != inside:
		return above.Field(path.step), true
	case ok && !above.IsNil() && above.Opaque() == "":
		return above.Elem(), true
	}
	return goinput.Value{}, false
}

// deepestOrigin is how many steps a value is traced back. It ends the tracing of a recursive function.
const deepestOrigin = 24

// onlyHolding returns the holding that a value always has. Its path is nil if there is none.
func (d *decidedBranches) onlyHolding(v ssa.Value, depth int) holding {
	from := func(operand ssa.Value) (holding, bool) {
		h := d.onlyHolding(operand, depth+1)
		return h, h.path != nil
	}
	if depth > deepestOrigin {
		return holding{}
	}
	switch v := v.(type) {
	case *ssa.Parameter:
		return d.onlyArgument(v, depth)
	case *ssa.Field:
		if h, ok := from(v.X); ok {
			return holding{v, h.path.below[v.Field], false}
		}
	case *ssa.FieldAddr:
		if h, ok := from(v.X); ok {
			return holding{v, d.target(h).below[v.Field], true}
		}
	case *ssa.UnOp:
		if h, ok := from(v.X); ok && v.Op == token.MUL {
			return holding{v, d.target(h), false}
		}
	case *ssa.Alloc:
		if store := initializerOf(v); store != nil {
			if h, ok := from(store.Val); ok && !h.isAddress {
				return holding{v, h.path, true}
			}
		}
	}
	return holding{}
}

func (d *decidedBranches) onlyArgument(param *ssa.Parameter, depth int) (only holding) {
	function := param.Parent()
	position, sites := slices.Index(function.Params, param), d.sites[function]
	switch {
	case d.isIndirect[function], function == d.Entry && len(sites) > 0:
		return holding{}
	case function == d.Entry:
		return holding{param, d.roots[position], false}
	}
	for i, site := range sites {
		h := d.onlyHolding(site.Common().Args[position], depth+len(sites))
		h.value = param
		if h.path == nil || i > 0 && h != only {
			return holding{}
		}
		only = h
	}
	return only
}

// initializerOf returns the store that gives a variable its value before anything else is done with it, or nil.
func initializerOf(variable *ssa.Alloc) *ssa.Store {
	for _, instruction := range variable.Block().Instrs {
		_, isNote := instruction.(*ssa.DebugRef)
		if _, isPhi := instruction.(*ssa.Phi); isNote || isPhi || !slices.Contains(*variable.Referrers(), instruction) {
			continue
		}
		if store, ok := instruction.(*ssa.Store); ok && store.Addr == variable {
			return store
		}
		break
	}
	return nil
}

// decidesForAll reports whether a static parameter's recorded value may say what the copies leave out. One that is
// made by the user's code may be made again in another build, and differ there, while another is still copied.
func (r *readable) decidesForAll(param *types.Var) bool {
	isComputed := func(instance goinput.Instance) bool { return instance.Statics[r.StaticPosition(param)].Call != "" }
	return len(r.Wanted.Instances[0].Statics) == 1 ||
		!slices.ContainsFunc(r.Wanted.Instances, isComputed) && len(r.decodersOf(param.Type())) == 0
}
