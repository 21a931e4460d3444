package checker

import "github.com/nauxflow/nauxflow/core"

type eventKind uint8

const (
	mayRaise eventKind = iota // primitive, args
	raises                    // fault
	branches                  // args[0]
	calls                     // callee, args
	returns                   // args[0]
	exhausted
)

// An event is the next thing that one side does which could be observed. Its args
// are good until that side moves again.
type event struct {
	kind      eventKind
	primitive core.Primitive
	fault     core.Fault
	callee    core.FunctionID
	args      []term
}

// A frame is a place in a linked function, with the terms of its locals.
type frame struct {
	function *core.Linked
	block    *core.Block
	// let is the position in block.Lets; at their end, the frame is at the exit.
	let   int
	slots []term
	// caller waits for this frame's result, with depth-1 frames behind it.
	caller *frame
	depth  int
}

// A machine evaluates one side. Copying it saves its state: the copies share slots,
// but each writes only slots that are not yet in scope at the time of the copy.
type machine struct {
	frame
	*side
	// shared is the depth of the deepest frame whose slots a copy may still read.
	shared int
	// deepest is the greatest depth since the last event.
	deepest int
	// unfolded counts the calls unfolded since the start or the last pairing.
	unfolded uint64
}

// A side is one of the two programs.
type side struct {
	*terms
	program   *core.Program
	functions []core.Linked
	budget    uint64
	args      []term
	// spare has, by depth, slots that nothing reads any longer.
	spare [core.MaxCallDepth + 2][]term
}

// maxApplications bounds the memory of one claim. No program has more terms.
const maxApplications = core.MaxTerms

func (s *side) start(function int, args []term) machine {
	m := machine{side: s, shared: -1}
	m.enter(&s.functions[function], args, nil, 0)
	return m
}

func (m *machine) enter(f *core.Linked, args []term, caller *frame, depth int) {
	slots := m.spare[depth]
	if m.spare[depth] = nil; len(slots) < f.Slots {
		slots = make([]term, f.Slots)
		m.spent += uint64(f.Slots) / 8
	}
	copy(slots, args)
	m.frame = frame{function: f, block: &f.Body, slots: slots, caller: caller, depth: depth}
	m.deepest = max(m.deepest, depth)
}

// leave gives up the current frame's slots.
func (m *machine) leave() {
	if m.depth > m.shared {
		m.spare[m.depth] = m.slots
	}
	m.shared = min(m.shared, m.depth-1)
}

func (m *machine) atExit() bool { return m.let == len(m.block.Lets) }

func (m *machine) read(o core.Operand) term {
	if o.IsLocal() {
		return m.slots[o.Local()]
	}
	return term{known: o.Value()}
}

func (m *machine) readAll(into []term, operands []core.Operand) []term {
	m.spent += uint64(len(operands)) / 4
	for _, o := range operands {
		into = append(into, m.read(o))
	}
	return into
}

// bind finishes the current Let.
func (m *machine) bind(t term) {
	m.slots[m.block.Lets[m.let].Local] = t
	m.let++
}

// next runs to the next event, and stops before it.
func (m *machine) next() event {
	for m.spent++; m.spent <= m.budget && m.depth <= core.MaxCallDepth && len(m.applications) <= maxApplications; m.spent++ {
		if !m.atExit() {
			r := &m.block.Lets[m.let].Value
			if r.Kind == core.Call {
				return m.event(event{kind: calls, callee: r.Callee}, r.Args)
			}
			t, ok, fault := m.evaluate(r)
			switch {
			case fault != core.NoFault:
				return event{kind: raises, fault: fault}
			case !ok:
				return m.event(event{kind: mayRaise, primitive: r.Primitive}, r.Args)
			}
			m.bind(t)
			continue
		}
		switch exit := &m.block.Exit; {
		case exit.Kind == core.TailCall:
			return m.event(event{kind: calls, callee: exit.Callee}, exit.Args)
		case exit.Kind == core.Return && m.caller == nil:
			return m.event(event{kind: returns}, exit.Args)
		case exit.Kind == core.Return:
			m.resume(m.read(exit.Args[0]))
		default:
			t := m.read(exit.Args[0])
			arm, ok := t.arm()
			if !ok {
				return m.event(event{kind: branches}, exit.Args)
			}
			m.take(arm, t)
		}
	}
	return event{kind: exhausted}
}

func (m *machine) event(e event, operands []core.Operand) event {
	m.args = m.readAll(m.args[:0], operands)
	e.args = m.args
	return e
}

// evaluate returns the term for an rvalue other than a call. It has none if the
// rvalue may raise, or certainly does.
func (m *machine) evaluate(r *core.RValue) (t term, ok bool, certain core.Fault) {
	switch r.Kind {
	case core.Use:
		t = m.read(r.Args[0])
	case core.Project:
		t = m.read(r.Args[0]).field(int(r.Index))
	case core.Tuple:
		t = compound(tuple, 0, m.readAll(nil, r.Args))
	case core.Construct:
		t = compound(construction, r.Index, m.readAll(nil, r.Args))
	case core.Constant:
		t.known = core.ArrayValue(r.Array)
	default:
		switch a, b := m.read(r.Args[0]), m.read(r.Args[len(r.Args)-1]); {
		case a.node == nil && b.node == nil:
			t.known, certain = r.Primitive.Apply(a.known, b.known)
		case len(r.Primitive.Faults()) > 0:
			return t, false, core.NoFault
		default:
			t = m.apply(r.Primitive, a, b)
		}
	}
	return t, true, certain
}

// take enters an arm of the current branch, with the fields of t as its bindings.
func (m *machine) take(arm int, t term) {
	a := &m.block.Exit.Arms[arm]
	m.spent += uint64(len(a.Bindings)) / 4
	for i, slot := range a.Bindings {
		m.slots[slot] = t.field(i)
	}
	m.block, m.let = &a.Body, 0
}

// unfold enters the call that the machine has stopped at.
func (m *machine) unfold(e event) {
	m.unfolded++
	if m.atExit() {
		m.leave()
		m.enter(&m.functions[e.callee], e.args, m.caller, m.depth)
	} else {
		caller := m.frame
		m.enter(&m.functions[e.callee], e.args, &caller, m.depth+1)
	}
}

// resume hands the current frame's result to its caller.
func (m *machine) resume(result term) {
	m.leave()
	m.frame = *m.caller
	m.bind(result)
}

// skip steps over the call that the machine has stopped at, as if it gave result,
// and runs to the next event.
func (m *machine) skip(result term) event {
	m.unfolded = 0
	switch {
	case !m.atExit():
		m.bind(result)
	case m.caller != nil:
		m.resume(result)
	default:
		return event{kind: returns, args: []term{result}}
	}
	return m.next()
}
