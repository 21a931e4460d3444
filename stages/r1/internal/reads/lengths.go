package reads

import (
	"math"

	"github.com/nauxflow/nauxflow/core"
)

// longest keeps every length within what a witness and a Go constant index can hold.
const longest = math.MaxInt32

// A walker follows each path through one function, with a least length for each array.
// It must learn nothing that the checker does not.
type walker struct {
	least map[core.Local]int64
	// learned lists each change to least, so that an arm's can be taken back.
	learned []change
	// definitions has the Lets that measure an array, and the comparisons.
	definitions map[core.Local]*core.RValue

	// onLet, if set, sees each Let before anything is learned from it.
	onLet func(let *core.Let)
	// onCall, if set, sees each call.
	onCall func(callee core.FunctionID, args []core.Operand)
	// onBranch, if set, sees each block that ends in a branch, once its Lets have been seen.
	// It says whether to follow the arms.
	onBranch func(b *core.Block) bool
}

type change struct {
	array  core.Local
	before int64
}

// start forgets the last function, and assumes a least length for each parameter of f.
func (w *walker) start(f *core.Function, assumed []int64) {
	w.least, w.definitions, w.learned = map[core.Local]int64{}, map[core.Local]*core.RValue{}, w.learned[:0]
	for i, param := range f.Params {
		w.learn(param.Local, assumed[i])
	}
}

func (w *walker) learn(array core.Local, length int64) {
	if length > w.least[array] && length <= longest {
		w.learned = append(w.learned, change{array, w.least[array]})
		w.least[array] = length
	}
}

func (w *walker) forgetAfter(count int) {
	for len(w.learned) > count {
		last := w.learned[len(w.learned)-1]
		w.learned = w.learned[:len(w.learned)-1]
		w.least[last.array] = last.before
	}
}

// covers reports whether an rvalue reads a read-only array at an index that is certainly in range.
func (w *walker) covers(r *core.RValue) bool {
	array, index, ok := constantRead(r)
	return ok && index < w.least[array]
}

// constantRead returns what an rvalue reads, if it is a read at a literal index that is not negative.
func constantRead(r *core.RValue) (array core.Local, index int64, ok bool) {
	isPrimitiveRead := r.Kind == core.Apply &&
		(r.Primitive == core.ArrayGetF64 || r.Primitive == core.ArrayGetI64 || r.Primitive == core.ArrayGetByte)
	if !isPrimitiveRead && r.Operation != core.OpGet && r.Operation != core.OpPeek || r.Args[1].IsLocal() {
		return 0, 0, false
	}
	index = r.Args[1].Value().I64()
	return r.Args[0].Local(), index, index >= 0
}

func (w *walker) walk(b *core.Block, buffers map[core.Local]bool) {
	for i := range b.Lets {
		let := &b.Lets[i]
		if w.onLet != nil {
			w.onLet(let)
		}
		if let.Value.Kind == core.Call && w.onCall != nil {
			w.onCall(let.Value.Callee, let.Value.Args)
		}
		if len(let.Value.Args) == 0 || !let.Value.Args[0].IsLocal() || !buffers[let.Value.Args[0].Local()] {
			w.learnFromLet(let)
		}
	}
	if b.Exit.Kind == core.TailCall && w.onCall != nil {
		w.onCall(b.Exit.Callee, b.Exit.Args)
	}
	if len(b.Exit.Arms) == 0 || w.onBranch != nil && !w.onBranch(b) {
		return
	}
	known := len(w.learned)
	for i := range b.Exit.Arms {
		if b.Exit.Kind == core.If && b.Exit.Args[0].IsLocal() {
			w.learnFromBranch(w.definitions[b.Exit.Args[0].Local()], i == 0)
		}
		w.walk(&b.Exit.Arms[i].Body, buffers)
		w.forgetAfter(known)
	}
}

func (w *walker) learnFromLet(let *core.Let) {
	r := &let.Value
	array, index, isRead := constantRead(r)
	switch {
	case isRead && r.Operation != core.OpPeek:
		w.learn(array, index+1)
	case r.Operation == core.OpTake && !r.Args[1].IsLocal():
		w.learn(let.Local, r.Args[1].Value().I64())
	case isLength(r), r.Kind == core.Apply && let.Type.Kind() == core.KindBool:
		w.definitions[let.Local] = r
	}
}

func isLength(r *core.RValue) bool {
	if r.Kind != core.Apply {
		return r.Operation == core.OpLen
	}
	return r.Primitive == core.ArrayLenF64 || r.Primitive == core.ArrayLenI64 || r.Primitive == core.ArrayLenByte
}

// learnFromBranch notes what follows from a comparison's being true, or from its being false.
func (w *walker) learnFromBranch(comparison *core.RValue, holds bool) {
	if comparison == nil {
		return
	}
	a, b := comparison.Args[0], comparison.Args[1]
	switch p := comparison.Primitive; {
	case p == core.I64CmpGe && holds, p == core.I64CmpLt && !holds:
		w.learnAtLeast(a, b, 0)
	case p == core.I64CmpLt && holds, p == core.I64CmpGe && !holds:
		w.learnAtLeast(b, a, 1)
	case p == core.I64CmpEq && holds:
		w.learnAtLeast(a, b, 0)
		w.learnAtLeast(b, a, 0)
	}
}

// learnAtLeast notes that greater >= lesser + margin, if greater is a length and lesser a literal.
func (w *walker) learnAtLeast(greater, lesser core.Operand, margin int64) {
	if !greater.IsLocal() || lesser.IsLocal() {
		return
	}
	if length := w.definitions[greater.Local()]; length != nil {
		w.learn(length.Args[0].Local(), lesser.Value().I64()+margin)
	}
}

// buffersOf returns the locals of f that are buffers. Their reads always stay checked.
func buffersOf(f *core.Function) map[core.Local]bool {
	var buffers map[core.Local]bool
	for local, t := range f.LocalTypes() {
		if t.Kind() == core.KindBuffer {
			if buffers == nil {
				buffers = map[core.Local]bool{}
			}
			buffers[local] = true
		}
	}
	return buffers
}

// assumedLengths returns, by function and parameter, a length that the array has at every
// call. It starts from the longest, and lowers each until all calls agree.
func assumedLengths(p *core.Program, buffers []map[core.Local]bool) [][]int64 {
	assumed := make([][]int64, len(p.Functions))
	entry, _ := p.Index(p.Entry)
	assumed[entry] = make([]int64, len(p.Functions[entry].Params))
	queue, isQueued := []int{entry}, make([]bool, len(p.Functions))

	w := &walker{}
	w.onCall = func(id core.FunctionID, args []core.Operand) {
		callee, _ := p.Index(id)
		isFirstCall := assumed[callee] == nil
		if isFirstCall {
			assumed[callee] = make([]int64, len(args))
		}
		changed := isFirstCall
		for i, arg := range args {
			length := int64(0)
			if arg.IsLocal() {
				length = w.least[arg.Local()]
			}
			if isFirstCall || length < assumed[callee][i] {
				assumed[callee][i], changed = length, true
			}
		}
		if changed && !isQueued[callee] {
			queue, isQueued[callee] = append(queue, callee), true
		}
	}
	for len(queue) > 0 {
		i := queue[0]
		queue, isQueued[i] = queue[1:], false
		w.start(p.Functions[i], assumed[i])
		w.walk(&p.Functions[i].Body, buffers[i])
	}
	return assumed
}
