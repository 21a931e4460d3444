package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// An outcome is what an rvalue comes to: a term, a fault that is certain, or neither.
type outcome struct {
	term    term
	hasTerm bool
	fault   core.Fault
}

// undecided is the outcome of an rvalue that may raise, or that reaches outside the program.
var undecided outcome

func gives(t term) outcome { return outcome{term: t, hasTerm: true} }

func computed(v core.Value, fault core.Fault) outcome {
	return outcome{term: term{known: v}, hasTerm: fault == core.NoFault, fault: fault}
}

// evaluate does the current Let, which is not a call.
func (m *machine) evaluate(let *core.Let) outcome {
	r := &let.Value
	switch r.Kind {
	case core.Use:
		return gives(m.read(r.Args[0]))
	case core.Project:
		return gives(m.read(r.Args[0]).field(int(r.Index)))
	case core.Tuple:
		return gives(compound(tuple, 0, m.readAll(nil, r.Args)))
	case core.Construct:
		return gives(compound(construction, r.Index, m.readAll(nil, r.Args)))
	case core.Constant:
		return gives(term{known: core.ArrayValue(r.Array)})
	default:
	}

	args := m.readArgs(r.Args)
	if r.Kind == core.Operate && r.Operation.NeedsX3() {
		return m.heapOperation(let, args)
	}
	isRead := isCheckedRead(r, args) || r.Operation == core.OpPeek
	switch {
	case isRead && !args[0].isKnown() && m.covers(args[0], args[1]):
		return gives(m.element(args[0], args[1]))
	case r.Kind == core.Apply:
		return m.primitive(r.Primitive, args[0], args[len(args)-1])
	case r.Operation == core.OpPeek && !m.covers(args[0], args[1]):
		return undecided // which nothing agrees with
	case r.Operation == core.OpMake:
		return m.makeBuffer(args[0], args[1], let.Type)
	case heldBufferOf(args[0]) != nil:
		return m.useBuffer(r.Operation, heldBufferOf(args[0]), args)
	}
	return m.operation(r.Operation, args, let.Type)
}

func (ts *terms) primitive(p core.Primitive, a, b term) outcome {
	switch {
	case a.isKnown() && b.isKnown():
		return computed(p.Apply(a.known, b.known))
	case len(p.Faults()) > 0:
		return undecided
	}
	return gives(ts.apply(p, a, b))
}

func (s *side) operation(op *core.Operation, args []term, result *core.Type) outcome {
	values, known := allKnown(args)
	switch {
	case known && !op.IsForeign():
		s.spent += op.Cost(values)
		return computed(op.Apply(values, result))
	case len(op.Faults()) > 0, slices.ContainsFunc(args, term.isBuilt):
		return undecided
	}
	operands := s.operandList(op, args, result)
	if op.IsForeign() || op == core.OpTextJoin {
		s.runErrand(errand{operation: op, operands: operands})
	}
	key := applicationKey{role: operationRole, operation: op, a: operands}
	return gives(s.split(s.intern(key, result, args...)))
}
