package gogen

import (
	"maps"
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// safety says which reads at a constant index cannot fail, because an earlier read or a
// comparison with len has shown the array to be long enough, perhaps in a caller. Go
// checks each read all the same, so a mistake here would panic, and never misread.
type safety struct {
	program *core.Program
	safe    map[*core.Let]bool
	// least has, by function and parameter, a length that every caller's array has.
	least [][]int64
	// raises says which functions may still raise.
	raises []bool
}

// lengths holds the least length of some arrays, on one path.
type lengths map[core.Local]int64

// A guard is the comparison len(array) < length.
type guard struct {
	array  core.Local
	length int64
}

// findSafety takes the functions with callers first, and says which are in a cycle.
func findSafety(p *core.Program, order []int, cyclic func(function int) bool) *safety {
	b := &safety{program: p, safe: map[*core.Let]bool{}, least: make([][]int64, len(p.Functions)), raises: make([]bool, len(p.Functions))}
	for _, i := range order {
		f, known := p.Functions[i], lengths{}
		if b.least[i] == nil || cyclic(i) {
			b.least[i] = make([]int64, len(f.Params))
		}
		for j, param := range f.Params {
			if b.least[i][j] > 0 {
				known[param.Local] = b.least[i][j]
			}
		}
		b.walk(&f.Body, known, map[core.Local]guard{})
	}
	for _, i := range slices.Backward(order) {
		f := p.Functions[i]
		b.raises[i] = cyclic(i) && len(f.Effects) > 0
		for n := range f.Nodes() {
			if id, _, calls := n.Callee(); calls {
				callee, _ := p.Index(id)
				b.raises[i] = b.raises[i] || b.raises[callee]
			} else if n.Kind == core.RValueNode && b.hasEffect(n.Let) {
				b.raises[i] = true
			}
		}
	}
	return b
}

// hasEffect reports whether a Let may raise or not end.
func (b *safety) hasEffect(let *core.Let) bool {
	return let.Value.Kind == core.Call || let.Value.Kind == core.Apply && len(let.Value.Primitive.Faults()) > 0 && !b.safe[let]
}

// constantIndex returns the index of a read, if Go would take it as a constant.
func constantIndex(r *core.RValue) (int64, bool) {
	if r.Kind != core.Apply || !slices.Contains(r.Primitive.Faults(), core.Bounds) || r.Args[1].IsLocal() {
		return 0, false
	}
	index := r.Args[1].Value().I64()
	return index, index >= 0 && index < math.MaxInt32
}

// walk keeps in guards each len(a), with the length 0, and each comparison of one.
func (b *safety) walk(block *core.Block, known lengths, guards map[core.Local]guard) {
	const mostRemembered = 16
	for i := range block.Lets {
		let := &block.Lets[i]
		switch r := &let.Value; {
		case r.Kind == core.Call:
			b.pass(r.Callee, r.Args, known)
		case r.Kind != core.Apply || !r.Args[0].IsLocal():
		case r.Primitive == core.ArrayLenF64 || r.Primitive == core.ArrayLenI64 || r.Primitive == core.ArrayLenByte:
			guards[let.Local] = guard{array: r.Args[0].Local()}
		case r.Primitive == core.I64CmpLt && !r.Args[1].IsLocal():
			if g, ok := guards[r.Args[0].Local()]; ok {
				guards[let.Local] = guard{g.array, r.Args[1].Value().I64()}
			}
		default:
			if index, ok := constantIndex(r); ok {
				array := r.Args[0].Local()
				b.safe[let], known[array] = index < known[array], max(known[array], index+1)
			}
		}
	}
	exit := &block.Exit
	if exit.Kind == core.TailCall {
		b.pass(exit.Callee, exit.Args, known)
	}
	for i := range exit.Arms {
		inner := lengths{}
		if len(known) <= mostRemembered {
			maps.Copy(inner, known)
		}
		if g, ok := guards[exit.Args[0].Local()]; ok && exit.Args[0].IsLocal() && i == 1 {
			inner[g.array] = max(inner[g.array], g.length)
		}
		b.walk(&exit.Arms[i].Body, inner, guards)
	}
}

func (b *safety) pass(id core.FunctionID, args []core.Operand, known lengths) {
	callee, _ := b.program.Index(id)
	if b.least[callee] == nil {
		b.least[callee] = slices.Repeat([]int64{math.MaxInt32}, len(args))
	}
	for i, arg := range args {
		if !arg.IsLocal() {
			b.least[callee][i] = 0
		} else {
			b.least[callee][i] = min(b.least[callee][i], known[arg.Local()])
		}
	}
}
