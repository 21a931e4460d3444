package syntax

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A threader writes one version of a draft, reading the draft in node order.
type threader struct {
	*lender
	from  *draft
	types map[core.Local]*core.Type
	// node is the number in the draft of the next term.
	node int

	objects map[core.Local]*object
	changes []change
	// handedBack are the parameters that the version gives after its result, and result is the type of all that.
	handedBack []*object
	result     *core.Type

	isRehearsal bool
	neededLoans map[loan]bool

	out       *core.Block
	spans     []span
	nextLocal core.Local
}

// A term is a Let or an exit of the draft.
type term struct {
	node int
	at   span
	args []core.Operand
	// argSpans has the places of args.
	argSpans []span
}

func (l *lender) newThreader(v version, neededLoans map[loan]bool) *threader {
	t := &threader{
		lender: l, from: v.draft, types: v.function.LocalTypes(), objects: map[core.Local]*object{},
		neededLoans: neededLoans,
	}
	for _, position := range v.lent {
		t.handedBack = append(t.handedBack, t.objectOf(core.Read(v.function.Params[position].Local)))
	}
	t.result = resultWith(v.function.Result, t.handedBack)
	return t
}

// resultWith returns the type that a function gives when it hands some objects back.
func resultWith(result *core.Type, handedBack []*object) *core.Type {
	if len(handedBack) == 0 {
		return result
	}
	fields := []*core.Type{result}
	for _, o := range handedBack {
		fields = append(fields, o.typ)
	}
	return core.TupleOf(fields...)
}

// nextTerm moves past a term, which has this many nodes before those of its operands.
func (t *threader) nextTerm(ownNodes int, args []core.Operand) term {
	spans := t.from.names.Nodes[t.node:]
	next := term{node: t.node, at: spans[0], args: args, argSpans: spans[ownNodes : ownNodes+len(args)]}
	t.node += ownNodes + len(args)
	return next
}

// noteNodes notes the spans of a term that is written. Operands with no span of their own have the term's.
func (t *threader) noteNodes(ownNodes, operands int, from term) {
	const mostWritten = 4 * maxNodes // with the rehearsals
	t.written += ownNodes + operands
	if t.written > mostWritten {
		t.giveUp(from.at, diag.New(core.StructuralLimit, "lending these buffers takes more than %d nodes", mostWritten).
			Try("keep them in one record, and pass that"))
	}
	for i := -ownNodes; i < operands; i++ {
		if i >= 0 && i < len(from.argSpans) {
			t.spans = append(t.spans, from.argSpans[i])
		} else {
			t.spans = append(t.spans, from.at)
		}
	}
}

func (t *threader) writeLet(let core.Let, from term) {
	t.noteNodes(2, len(let.Value.Args), from)
	t.out.Lets = append(t.out.Lets, let)
}

func (t *threader) writeExit(exit core.Exit, from term) {
	t.noteNodes(1, len(exit.Args), from)
	t.out.Exit = exit
}

func (t *threader) newLocal(of *core.Type) core.Local {
	for t.types[t.nextLocal] != nil {
		t.nextLocal++
	}
	t.types[t.nextLocal] = of
	return t.nextLocal
}

// addLet writes a Let that the draft does not have.
func (t *threader) addLet(of *core.Type, r core.RValue, at span) core.Operand {
	local := t.newLocal(of)
	t.writeLet(core.Let{Local: local, Type: of, Value: r}, term{at: at})
	return core.Read(local)
}

func (t *threader) block(b, out *core.Block) {
	t.out = out
	for _, let := range b.Lets {
		t.let(let, t.nextTerm(2, let.Value.Args))
	}
	from := t.nextTerm(1, b.Exit.Args)
	switch b.Exit.Kind {
	case core.Return:
		t.give(from)
	case core.TailCall:
		t.tailCall(b.Exit.Callee, from)
	default:
		exit := b.Exit
		exit.Args, exit.Arms = t.handOverAll(from, lossByMatch(from.at)), slices.Clone(exit.Arms)
		t.writeExit(exit, from)
		for i := range exit.Arms {
			changes := len(t.changes)
			exit.Arms[i].Body = core.Block{}
			t.block(&b.Exit.Arms[i].Body, &exit.Arms[i].Body)
			t.undoChanges(changes)
		}
	}
}

// mapObjects returns a term's operands, with each that names an object replaced.
func (t *threader) mapObjects(from term, replace func(o *object, at span) core.Operand) []core.Operand {
	operands := slices.Clone(from.args)
	for i, arg := range from.args {
		if o := t.objectOf(arg); o != nil {
			operands[i] = replace(o, from.argSpans[i])
		}
	}
	return operands
}

func (t *threader) handOverAll(from term, why loss) []core.Operand {
	return t.mapObjects(from, func(o *object, at span) core.Operand { return t.handOver(o, at, why) })
}

func (t *threader) let(let core.Let, from term) {
	r := &let.Value
	switch {
	case r.Kind == core.Call:
		t.call(let, from)
		return
	case r.Kind == core.Project && let.Type.HasBuffer():
		t.takeField(let, from)
		return
	case r.Kind == core.Project:
		r.Args = t.mapObjects(from, t.reach)
	case r.Kind == core.Construct:
		r.Args = t.handOverAll(from, lossByConstructor(from.at))
	case r.Operation == core.OpSet:
		r.Args = t.handOverAll(from, lossBySet(from.at))
	case r.Kind == core.Tuple && let.Type.HasBuffer():
		r.Args = t.handOverAll(from, lossByRepeat(from.at))
		tuple := t.objectOf(core.Read(let.Local))
		for i, arg := range from.args {
			if field := t.objectOf(arg); field != nil {
				tuple.setField(i, field)
				t.move(field, custody{inside: tuple, position: i})
			}
		}
	default:
		r.Args = t.mapObjects(from, t.whole)
		if r.Kind == core.Use && let.Type.HasBuffer() {
			t.rename(t.objectOf(from.args[0]), let.Local)
		}
	}
	t.writeLet(let, from)
}

// rename notes that a Let has moved an object into its local.
func (t *threader) rename(o *object, to core.Local) {
	t.objects[to] = o
	t.move(o, custody{local: to})
}

// takeField writes the Project of a field that holds a buffer, unless that has been taken out already.
func (t *threader) takeField(let core.Let, from term) {
	tuple := t.objectOf(from.args[0])
	field := tuple.field(int(let.Value.Index))
	if field.inside != tuple {
		t.reach(field, from.at)
		t.objects[let.Local] = field
		return
	}
	let.Value.Args = t.mapObjects(from, t.reach)
	t.writeLet(let, from)
	t.rename(field, let.Local)
}

// arguments hands over those of a call, and returns them with the positions of the ones that are to come back.
func (t *threader) arguments(callee core.FunctionID, from term) (operands []core.Operand, lent []int) {
	operands = t.handOverAll(from, lossByRepeat(from.at))
	for i, arg := range from.args {
		o := t.objectOf(arg)
		if o == nil {
			continue
		}
		why, isLost := t.lossAtCall(callee, i, from.at)
		if isLost {
			t.move(o, custody{lost: &why})
		} else if t.isRehearsal || t.neededLoans[loan{from.node, i}] {
			lent = append(lent, i)
		}
	}
	return operands, lent
}

// calleeID returns the version to call. A rehearsal asks for none to be made.
func (t *threader) calleeID(function core.FunctionID, lent []int) core.FunctionID {
	if t.isRehearsal {
		return function
	}
	return t.versionOf(function, lent)
}

func (t *threader) call(let core.Let, from term) {
	operands, lent := t.arguments(let.Value.Callee, from)
	let.Value.Args, let.Value.Callee = operands, t.calleeID(let.Value.Callee, lent)
	if len(lent) == 0 {
		t.writeLet(let, from)
		return
	}
	all := &object{}
	var comeBack []*object
	for i, position := range lent {
		o := t.objectOf(from.args[position])
		t.move(o, custody{inside: all, position: 1 + i, loan: &loan{from.node, position}})
		comeBack = append(comeBack, o)
	}
	all.typ = resultWith(let.Type, comeBack)
	all.local = t.newLocal(all.typ)
	t.writeLet(core.Let{Local: all.local, Type: all.typ, Value: let.Value}, from)
	let.Value = core.RValue{Kind: core.Project, Args: []core.Operand{core.Read(all.local)}}
	t.writeLet(let, term{at: from.at})
}

// give writes a Return.
func (t *threader) give(from term) {
	operands := t.handOverAll(from, lossByReturn(from.at))
	if len(t.handedBack) > 0 {
		for _, o := range t.handedBack {
			operands = append(operands, t.whole(o, from.at))
		}
		operands = []core.Operand{t.addLet(t.result, core.RValue{Kind: core.Tuple, Args: operands}, from.at)}
	}
	t.writeExit(core.Exit{Kind: core.Return, Args: operands}, from)
}

// tailCall stays one if the callee is passed all that must be handed back, as it is in a loop over a buffer.
func (t *threader) tailCall(callee core.FunctionID, from term) {
	var lent []int
	for _, o := range t.handedBack {
		lent = append(lent, slices.IndexFunc(from.args, func(arg core.Operand) bool { return t.objectOf(arg) == o }))
	}
	if !slices.Contains(lent, -1) {
		operands, _ := t.arguments(callee, from)
		t.writeExit(core.Exit{Kind: core.TailCall, Callee: t.calleeID(callee, lent), Args: operands}, from)
		return
	}
	gives := t.from.function.Result
	local := t.newLocal(gives)
	t.call(core.Let{Local: local, Type: gives, Value: core.RValue{Kind: core.Call, Callee: callee}}, from)
	t.give(term{at: from.at, args: []core.Operand{core.Read(local)}, argSpans: []span{from.at}})
}
