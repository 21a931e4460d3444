package r1

import (
	"cmp"

	"github.com/nauxflow/nauxflow/core"
)

// This file has the residual while it is being made. It is Core with pointers in
// place of ids, so that parts can be dropped and moved without renaming.

// An operand is a local, or else a literal.
type operand struct {
	literal core.Operand
	local   *local
}

func literal(v core.Value) operand { return operand{literal: core.Literal(v)} }

// A local is a variant's parameter, an arm's binding, or the result of a Let.
type local struct {
	typ *core.Type

	// A Let has either a call or an rvalue, whose operands are args.
	call      *call
	array     *core.Array
	operation *core.Operation
	args      []operand
	index     uint32
	kind      core.RValueKind
	primitive core.Primitive
	// required says that the Let may raise or not end, so it stays even if nothing reads it.
	required bool
	// isForArgument says that connect added the Let.
	isForArgument bool
	// isRow says that a wrap was made of it. If it is read from a table, it then says where a static reference leads.
	isRow bool
	// stores fill the object that the Let allocates, and are needed if it is.
	stores   []*local
	obstacle *obstacle
	origin   *sourcePoint

	// merged says that the local is unknown only because known values were merged.
	merged bool
	// demoted is a leaf that took too many values, and that the local depends on.
	demoted *leaf
	// dormant is a leaf but for whose demotion the local would be merged.
	dormant *leaf

	// A parameter has its variant, and its position in index. Unless the variant is the
	// entry, it has a hole.
	owner *variant
	hole  *hole

	live bool
	// emitted stands for the local in the function being written.
	emitted core.Operand
}

// A call is a residual call, which pairs with a state of the source.
type call struct {
	at      *term
	origin  *sourcePoint
	stack   *stack
	values  []value
	context uint64
	// site is where the source waits for the result, unless this is a tail call.
	site *callSite
	// unfolded counts the source calls unfolded on the way here, since the last
	// residual call or else the start of the variant.
	unfolded uint64
	// isCut says that the call is there only to keep a function small.
	isCut bool

	// In profile X3, offers has those around each frame of the stack, innermost first.
	offers []*offer
	// outerSites wait outside the stack, and are not yet known to be recursive.
	outerSites []*callSite
	// published has the objects that were built because a caller outside the stack shares them.
	published []*local
	// losesKnowledge says that the callee knows less than the call. Were it written in the call's place,
	// the checker would know more than R1 did, and might answer a question differently.
	losesKnowledge bool

	// caller has the call in the body that it made in that evaluation.
	caller     *variant
	evaluation uint32
	callee     *variant
	// args are made last of all, when the callee's parameters are settled.
	args []operand
}

// isCurrent reports whether the body that has the call is still its variant's.
func (c *call) isCurrent() bool { return c.caller.isMade && c.caller.evaluation == c.evaluation }

type block struct {
	lets  []*local
	exit  core.ExitKind
	fault core.Fault
	// A TailCall has a call, and any other exit has an operand.
	call    *call
	operand operand
	arms    []arm
	// offers are those around a Raise.
	offers *offer
	// origin is that of the exit, unless that is a call.
	origin *sourcePoint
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

// calls returns the calls in and under b, in order.
func (b *block) calls() (all []*call) {
	b.each(func(b *block) {
		for _, let := range b.lets {
			if let.call != nil {
				all = append(all, let.call)
			}
		}
		if b.call != nil {
			all = append(all, b.call)
		}
	})
	return all
}

// keep adds a Let to the block being made.
func (s *specializer) keep(l *local) *local {
	anyMerged, anyOther := false, false
	var dormant *leaf
	for _, arg := range l.args {
		if arg.local == nil {
			continue
		}
		if l.demoted == nil {
			l.demoted = arg.local.demoted
		}
		anyMerged = anyMerged || arg.local.merged
		anyOther = anyOther || !arg.local.merged && !arg.local.isConstant() && arg.local.dormant == nil
		dormant = cmp.Or(dormant, arg.local.dormant)
	}
	isForeign := l.operation != nil && l.operation.IsForeign()
	if !anyOther && !isForeign {
		l.merged = anyMerged && dormant == nil
		// What is read from an array takes few values, so a use of it says nothing for the index.
		if l.kind == core.Apply && l.primitive.Params()[0].Kind() == core.KindI64 {
			l.dormant = dormant
		}
	}
	l.origin = s.originOf(s.running)
	s.lets++
	s.out.lets = append(s.out.lets, l)
	return l
}

// isConstant reports whether l is a known array, as buildArray writes one.
func (l *local) isConstant() bool {
	isView := (l.operation == core.OpTake || l.operation == core.OpDrop) && !l.required
	return l.kind == core.Constant || isView
}

// split returns the value that a new local holds.
func (s *specializer) split(l *local) value {
	switch l.typ.Kind() {
	case core.KindUnit:
		return value{}
	case core.KindTuple:
		fields := make([]value, len(l.typ.Fields()))
		for i, t := range l.typ.Fields() {
			field := &local{typ: t, kind: core.Project, index: uint32(i), args: []operand{{local: l}}}
			fields[i] = s.split(s.keep(field))
		}
		v := compound(l.typ, outline{}, fields)
		if !v.isKnown() && !l.typ.HasBuffer() { // taking a buffer out of a tuple uses the tuple up
			v.local = l
		}
		return v
	default:
		if l.kind == core.Call || l.kind == core.Project && l.args[0].local.operation == nil {
			// Of what a call gives, only a position is worth inlining a recursion for.
			l.merged = l.merged && l.typ.Kind() == core.KindI64
		}
		return value{local: l}
	}
}

// build returns an operand that holds v, adding the Lets that this takes.
func (s *specializer) build(v value, t *core.Type) operand {
	switch {
	case v.local != nil:
		return operand{local: v.local}
	case v.isReference():
		return s.buildReference(v.parts, t)
	case t.IsScalar():
		return literal(v.known)
	case t.Kind() == core.KindArray:
		return s.buildArray(v.known.Array(), t)
	case t.Kind() == core.KindBuffer:
		return s.buildBuffer(v.parts, t)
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

// buildStep adds an operation that cannot raise, given these operands.
func (s *specializer) buildStep(op *core.Operation, t *core.Type, args ...operand) operand {
	return operand{local: s.keep(&local{typ: t, kind: core.Operate, operation: op, args: args})}
}

func count(n int) operand { return literal(core.I64Value(int64(n))) }

// buildArray writes a view as a part of its whole, which its capacity can reach. Text has none to spare.
func (s *specializer) buildArray(a *core.Array, t *core.Type) operand {
	if a.Element == core.KindChar {
		a = a.Clip()
	}
	if last, ok := s.lastBuilt[a.Identity()]; ok && last.isIn(s.out) && last.local.typ.Equal(t) {
		return operand{local: last.local}
	}
	whole, start := a.Whole()
	if s.constants[whole.Identity()] == nil {
		s.constants[whole.Identity()] = whole
	}
	built := operand{local: s.keep(&local{typ: t, kind: core.Constant, array: s.constants[whole.Identity()]})}
	if start > 0 {
		built = s.buildStep(core.OpDrop, t, built, count(start))
	}
	if start+a.Len() < whole.Len() {
		built = s.buildStep(core.OpTake, t, built, count(a.Len()))
	}
	s.lastBuilt[a.Identity()] = builtArray{built.local, len(s.out.lets) - 1}
	return built
}

// A builtArray is a Let that holds a known array, and its place in its block.
type builtArray struct {
	local *local
	place int
}

// isIn is false for another block's Let, and for one that has been taken back.
func (a builtArray) isIn(b *block) bool { return a.place < len(b.lets) && b.lets[a.place] == a.local }

func (s *specializer) buildBuffer(held *parts, t *core.Type) operand {
	built := s.buildStep(core.OpMake, t, count(int(held.length)), s.build(held.fields[0], t.ElementRead()))
	for i, index := range held.indexes {
		built = s.buildStep(core.OpSet, t, built, count(int(index)), s.build(held.fields[1+i], t.ElementRead()))
	}
	s.steps += uint64(len(held.indexes))
	return built
}
