package checker

import "github.com/nauxflow/nauxflow/core"

type eventKind uint8

const (
	mayRaise eventKind = iota // let, args
	raises                    // fault, and for Bail the place in args[0]
	branches                  // args[0]
	calls                     // callee, args
	returns                   // args[0]
	exhausted
)

// An event is the next thing that one side does which could be observed. Its args
// are good until that side moves again.
type event struct {
	kind   eventKind
	let    *core.Let
	fault  core.Fault
	callee core.FunctionID
	args   []term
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
	program    *core.Program
	functions  []core.Linked
	callLimit  int
	glues      map[int64]core.Glue
	inX3       bool
	isResidual bool

	args    []term
	errands map[errand]bool
	// The residual has to account at each event for the errands, objects and references that are new since the last.
	newErrands    []errand
	newReferences []*node
	// spare has, by depth, slots that nothing reads any longer.
	spare [core.MaxCallDepthX2 + 2][]term
}

// maxApplications bounds the memory of one claim. No program of profile X1 needs more.
const maxApplications = 2 * core.MaxTerms

// prepare links a program, and returns the position of its entry.
func (s *side) prepare(ts *terms, p *core.Program) (entry int) {
	s.terms, s.program, s.callLimit, s.inX3 = ts, p, p.CallLimit(), p.NeedsX3()
	s.glues, s.errands = p.Glues(), map[errand]bool{}
	s.functions, entry = core.Link(p)
	return entry
}

// start returns a machine at the start of a function, for which caller waits if it is not nil.
func (s *side) start(function int, args []term, caller *frame) machine {
	m := machine{side: s, shared: -1}
	m.enter(&s.functions[function], args, caller)
	return m
}

func depthAbove(caller *frame) int {
	if caller == nil {
		return 0
	}
	return caller.depth + 1
}

func (m *machine) enter(f *core.Linked, args []term, caller *frame) {
	depth := depthAbove(caller)
	slots := m.spare[depth]
	m.spare[depth] = nil
	if len(slots) < f.Slots {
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

// readArgs is readAll into a list that the next call reuses.
func (m *machine) readArgs(operands []core.Operand) []term {
	m.args = m.readAll(m.args[:0], operands)
	return m.args
}

// bind finishes the current Let.
func (m *machine) bind(t term) {
	m.slots[m.block.Lets[m.let].Local] = t
	m.let++
}

func (m *machine) withinLimits() bool {
	return m.spent <= m.budget && m.depth <= m.callLimit && len(m.applications) <= maxApplications
}

// next runs to the next event, and stops before it.
func (m *machine) next() event {
	for m.spent++; m.withinLimits(); m.spent++ {
		if !m.atExit() {
			let := &m.block.Lets[m.let]
			if let.Value.Kind == core.Call {
				return event{kind: calls, callee: let.Value.Callee, args: m.readArgs(let.Value.Args)}
			}
			result := m.evaluate(let)
			switch {
			case result.fault != core.NoFault:
				return event{kind: raises, fault: result.fault}
			case !result.hasTerm:
				return event{kind: mayRaise, let: let, args: m.readArgs(let.Value.Args)}
			}
			m.bind(result.term)
			continue
		}
		switch exit := &m.block.Exit; {
		case exit.Kind == core.TailCall:
			return event{kind: calls, callee: exit.Callee, args: m.readArgs(exit.Args)}
		case exit.Kind == core.Raise && exit.Fault == core.Bail:
			return event{kind: raises, fault: exit.Fault, args: m.readArgs(exit.Args)}
		case exit.Kind == core.Raise:
			return event{kind: raises, fault: exit.Fault}
		case exit.Kind == core.Return && m.caller == nil:
			return event{kind: returns, args: m.readArgs(exit.Args)}
		case exit.Kind == core.Return:
			result := m.read(exit.Args[0])
			m.leave()
			m.resume(m.caller, result)
		default:
			on := m.read(exit.Args[0])
			arm, known := on.arm()
			if !known {
				return event{kind: branches, args: m.readArgs(exit.Args)}
			}
			m.take(arm, on)
		}
	}
	return event{kind: exhausted}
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

// waiting returns the frame that would get the result of the call that the machine has
// stopped at. It is nil if that result would be the machine's own.
func (m *machine) waiting() *frame {
	if m.atExit() {
		return m.caller
	}
	current := m.frame
	return &current
}

// unfold enters the call that the machine has stopped at.
func (m *machine) unfold(e event) {
	m.unfolded++
	caller := m.waiting()
	if m.atExit() {
		m.leave()
	}
	m.enter(&m.functions[e.callee], e.args, caller)
}

// resume hands a result to a frame that waits for one.
func (m *machine) resume(waiting *frame, result term) {
	m.frame = *waiting
	m.bind(result)
}

// skip steps over a call that was paired, as if it gave result to a frame, and runs to
// the next event.
func (m *machine) skip(waiting *frame, result term) event {
	m.unfolded = 0
	if waiting == nil {
		return event{kind: returns, args: []term{result}}
	}
	m.resume(waiting, result)
	return m.next()
}
