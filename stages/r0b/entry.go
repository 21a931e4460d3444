package r0b

import (
	"cmp"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/stages/b0"
	"github.com/nauxflow/nauxflow/stages/r0a"
)

// maxOutcomeBytes bounds the values of an outcome. Each fact is written out in full,
// so a program that names one large array many times would multiply it.
const maxOutcomeBytes = 512 << 20

// A walk is the entry's first frame.
type walk struct {
	*machine
	frame
	judgments []b0.Judgment
	// locals describes each slot that is in scope.
	locals []local
	// original is the frame's block before it was linked.
	original *core.Block
	// isB1 says that the walk ends at the first call.
	isB1    bool
	skipped []stop
}

// A local is a hole if it has no value: it is dynamic, or its Let was skipped.
type local struct {
	id   core.Local
	typ  *core.Type
	hole bool
}

// A stop is a node that was not executed, and why.
type stop struct {
	node   int
	reason canon.Reason
}

// An ending is a value, or else a halt.
type ending struct {
	value core.Value
	halt  *stop
}

func newWalk(m *machine, a *r0a.Admitted) *walk {
	request, _ := a.Request()
	_, entry := a.Linked()
	f := &m.functions[entry]
	w := &walk{
		machine: m, frame: frame{function: f, block: &f.body, slots: make([]core.Value, f.slots)},
		judgments: a.Judgments(entry), original: &f.original.Body,
	}
	for i, param := range f.original.Params {
		w.slots[i] = canon.ToCore(request.Slots[i].Static)
		w.locals = append(w.locals, local{param.Local, param.Type, request.Slots[i].Static == nil})
	}
	m.steps = 0
	return w
}

// refused says why a node that reads args cannot be executed, if it cannot.
func (w *walk) refused(node int, args []core.Operand) *stop {
	isHole := func(o core.Operand) bool { return o.IsLocal() && w.locals[o.Local()].hole }
	switch j := w.judgments[node]; {
	case j.Time == canon.Dynamic:
		return &stop{node, canon.DynamicDependency}
	case !j.Cleared():
		return &stop{node, canon.DeniedByCertificate}
	case slices.ContainsFunc(args, isHole):
		return &stop{node, canon.UnavailableStaticValue}
	}
	return nil
}

func (w *walk) execute(first, count int) error {
	if !w.machine.execute(w.function, first, count) {
		return w.outOfSteps(w.function, first)
	}
	return nil
}

// reachTerm executes the current term's own node, if that is cleared.
func (w *walk) reachTerm() error {
	if w.judgments[w.node].Cleared() {
		return w.execute(w.node, 1)
	}
	return nil
}

func (w *walk) run() (ending, error) {
	// A term is cleared only if all within it is, so B1 can stop for that only at the body.
	if halt := w.refused(0, nil); w.isB1 && halt != nil {
		return ending{halt: halt}, nil
	}
	for {
		for w.let < len(w.block.Lets) {
			if halt, err := w.bind(); halt != nil || err != nil {
				return ending{halt: halt}, err
			}
		}
		exit := &w.block.Exit
		if exit.Kind == core.TailCall {
			return w.tailCall(exit)
		}
		if err := w.reachTerm(); err != nil {
			return ending{}, err
		}
		if halt := w.refused(w.node+1, exit.Args); halt != nil {
			return ending{halt: halt}, nil
		}
		if err := w.execute(w.node+1, 1); err != nil || exit.Kind == core.Return {
			return ending{value: exit.Args[0].In(w.slots)}, err
		}
		arm := &w.original.Exit.Arms[w.branch()]
		for i, id := range arm.Bindings {
			sum := w.locals[exit.Args[0].Local()].typ
			w.locals = append(w.locals, local{id: id, typ: sum.Constructors()[arm.Constructor].Fields[i]})
		}
		w.original = &arm.Body
	}
}

// bind runs the current Let. Only B1 halts there.
func (w *walk) bind() (halt *stop, err error) {
	let, node := &w.block.Lets[w.let], w.node+1
	if err := w.reachTerm(); err != nil {
		return nil, err
	}
	skip := w.refused(node, let.Value.Args)
	w.locals = append(w.locals, local{w.original.Lets[w.let].Local, let.Type, skip != nil})
	w.let, w.node = w.let+1, node+1+len(let.Value.Args)
	switch {
	case skip != nil:
		w.skipped = append(w.skipped, *skip)
		return nil, nil
	case w.isB1 && let.Value.Kind == core.Call:
		return &stop{node, canon.InterproceduralDeferred}, nil
	}
	if err := w.execute(node, 1+len(let.Value.Args)); err != nil {
		return nil, err
	}
	if let.Value.Kind == core.Call {
		w.args = core.AppendOperands(w.args[:0], let.Value.Args, w.slots)
		w.slots[let.Local], err = w.call(let.Value.Callee, 1)
	} else {
		w.slots[let.Local], _ = let.Value.Evaluate(w.slots)
	}
	return nil, err
}

func (w *walk) tailCall(exit *core.Exit) (ending, error) {
	if halt := w.refused(w.node, exit.Args); halt != nil {
		return ending{halt: halt}, nil
	}
	if w.isB1 {
		return ending{halt: &stop{w.node, canon.InterproceduralDeferred}}, nil
	}
	if err := w.execute(w.node, 1+len(exit.Args)); err != nil {
		return ending{}, err
	}
	w.args = core.AppendOperands(w.args[:0], exit.Args, w.slots)
	value, err := w.call(exit.Callee, 0)
	return ending{value: value}, err
}

// outcome converts an ending, and the nodes skipped before it, to what a record holds.
func (w *walk) outcome(end ending) (outcome canon.Outcome, skipped []canon.Stop, err error) {
	room := uint64(maxOutcomeBytes)
	export := func(v core.Value, t *core.Type) canon.Value {
		if err != nil {
			return nil
		}
		value := canon.FromCore(v, t)
		size := canon.ValueSize(value, room)
		if size > room {
			err = diag.New("OutcomeTooLarge",
				"the values known when the static evaluation ends take more than %d bytes", maxOutcomeBytes).
				At(w.function.original.ID.Place()).
				Try("each local of the entry that holds a large array counts again: " +
					"pass the array on without naming it")
		}
		room -= size
		return value
	}
	if end.halt == nil {
		outcome.Value = export(end.value, w.function.original.Result)
		return outcome, w.stops(w.skipped), err
	}
	for slot, l := range w.locals {
		if !l.hole && !w.isB1 {
			outcome.Facts = append(outcome.Facts, canon.Fact{Local: l.id, Value: export(w.slots[slot], l.typ)})
		}
	}
	slices.SortFunc(outcome.Facts, func(a, b canon.Fact) int { return cmp.Compare(a.Local, b.Local) })
	stops := w.stops(append(w.skipped, *end.halt))
	outcome.Frontier = stops[len(w.skipped)]
	return outcome, stops[:len(w.skipped)], err
}

// stops names nodes of the entry, which must be in order.
func (w *walk) stops(numbered []stop) (named []canon.Stop) {
	number := 0
	for _, path := range canon.Nodes(w.function.original) {
		if len(named) == len(numbered) {
			break
		}
		if next := numbered[len(named)]; next.node == number {
			named = append(named, canon.Stop{Node: slices.Clone(path), Reason: next.reason})
		}
		number++
	}
	return named
}
