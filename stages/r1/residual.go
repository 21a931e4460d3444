package r1

import "github.com/nauxflow/nauxflow/core"

// This file has the residual while it is being made. It is Core with pointers in
// place of ids, so that parts can be dropped and moved without renaming.

// An operand is a local, or else a literal.
type operand struct {
	literal core.Value
	local   *local
}

// A local is a variant's parameter, an arm's binding, or the result of a Let.
type local struct {
	typ *core.Type

	// A Let has either a call or an rvalue, whose operands are args.
	call      *call
	kind      core.RValueKind
	primitive core.Primitive
	index     uint32
	array     *core.Array
	args      []operand

	// A parameter has its variant, and its position in index.
	owner *variant

	// widened is a parameter that was made unknown, and that this depends on.
	widened *parameter

	live bool
	// emitted stands for the local in the function being written.
	emitted core.Operand
}

func (l *local) mayRaise() bool { return l.kind == core.Apply && len(l.primitive.Faults()) > 0 }

// A call is a residual call, which pairs with a source call.
type call struct {
	callee *variant
	args   []operand
	// unfolded counts the source calls unfolded on the way here, since the last
	// residual call or else the start of the variant.
	unfolded uint64
}

type block struct {
	lets []*local
	exit core.ExitKind
	// A TailCall has a call, and any other exit has an operand.
	call    *call
	operand operand
	arms    []arm
}

type arm struct {
	bindings []*local
	body     block
}

// each visits b and every block within it.
func (b *block) each(visit func(*block)) {
	visit(b)
	for i := range b.arms {
		b.arms[i].body.each(visit)
	}
}

// keep adds a Let to the block being made.
func (s *specializer) keep(l *local) *local {
	for _, arg := range l.args {
		if arg.local != nil && l.widened == nil {
			l.widened = arg.local.widened
		}
	}
	s.kept++
	s.out.lets = append(s.out.lets, l)
	return l
}

// split returns the value that a new local holds.
func (s *specializer) split(l *local) value {
	switch l.typ.Kind() {
	case core.KindUnit:
		return value{}
	case core.KindTuple:
		fields := make([]value, len(l.typ.Fields()))
		for i, t := range l.typ.Fields() {
			fields[i] = s.split(s.keep(&local{typ: t, kind: core.Project, index: uint32(i), args: []operand{{local: l}}}))
		}
		v := compound(l.typ, 0, fields)
		if !v.isKnown() {
			v.local = l
		}
		return v
	default:
		return value{local: l}
	}
}

// build returns an operand that holds v, adding the Lets that this takes.
func (s *specializer) build(v value, t *core.Type) operand {
	switch {
	case v.local != nil:
		return operand{local: v.local}
	case t.IsScalar():
		return operand{literal: v.known}
	case t.Kind() == core.KindArray:
		return operand{local: s.keep(&local{typ: t, kind: core.Constant, array: v.known.Array()})}
	}
	l := &local{typ: t, kind: core.Tuple}
	if t.Kind() == core.KindSum {
		constructor, _ := v.arm()
		l.kind, l.index = core.Construct, uint32(constructor)
	}
	for i, field := range t.FieldsOf(l.index) {
		l.args = append(l.args, s.build(v.field(i), field))
	}
	s.steps += uint64(len(l.args))
	return operand{local: s.keep(l)}
}
