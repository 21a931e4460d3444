package syntax

import (
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// An object is a value that holds a buffer. Several locals of a draft may name the same one.
type object struct {
	typ *core.Type
	// fields has those of a tuple's fields that hold a buffer and have been met.
	fields map[int]*object
	custody
}

// A custody says where an object is, at one point of one path.
type custody struct {
	// It is in a local, unless it is the field at a position of the tuple inside.
	local    core.Local
	inside   *object
	position int
	// loan is set if that tuple is the result of a call that the object was lent to.
	loan *loan
	lost *loss
}

// A loan is an argument of a call, which has this number among its function's nodes.
type loan struct{ node, position int }

// A change records the custody that an object had, so that the next arm can start from the same.
type change struct {
	object *object
	before custody
}

func (t *threader) move(o *object, to custody) {
	t.changes = append(t.changes, change{o, o.custody})
	o.custody = to
}

// undoChanges keeps only the first count changes.
func (t *threader) undoChanges(count int) {
	for _, c := range slices.Backward(t.changes[count:]) {
		c.object.custody = c.before
	}
	t.changes = t.changes[:count]
}

// objectOf returns what an operand of the draft names, or nil if that holds no buffer.
func (t *threader) objectOf(operand core.Operand) *object {
	local := operand.Local()
	if !operand.IsLocal() || !t.types[local].HasBuffer() {
		return nil
	}
	if t.objects[local] == nil {
		t.objects[local] = &object{typ: t.types[local], custody: custody{local: local}}
	}
	return t.objects[local]
}

// field returns a field of a tuple that holds a buffer.
func (o *object) field(position int) *object {
	if o.fields[position] == nil {
		o.setField(position, &object{typ: o.typ.Fields()[position], custody: custody{inside: o, position: position}})
	}
	return o.fields[position]
}

func (o *object) setField(position int, field *object) {
	if o.fields == nil {
		o.fields = map[int]*object{}
	}
	o.fields[position] = field
}

// isIntact reports whether no field has been taken out of o. One that is still inside is intact itself.
func (o *object) isIntact() bool {
	for _, field := range o.fields {
		if field.inside != o {
			return false
		}
	}
	return true
}

// reach returns a local that holds an object, from which fields may have been taken. The text uses it at some place.
func (t *threader) reach(o *object, at span) core.Operand {
	switch {
	case o.lost != nil:
		t.reportLost(*o.lost, at)
	case o.inside != nil:
		if o.loan != nil {
			t.neededLoans[*o.loan] = true
		}
		taken := t.project(t.reach(o.inside, at), o.position, o.typ, at)
		t.move(o, custody{local: taken.Local()})
	}
	return core.Read(o.local)
}

// whole returns a local that holds all of an object.
func (t *threader) whole(o *object, at span) core.Operand {
	shell := t.reach(o, at)
	if o.lost != nil || o.isIntact() {
		return shell
	}
	fields := make([]core.Operand, len(o.typ.Fields()))
	for i, field := range o.typ.Fields() {
		if field.HasBuffer() {
			fields[i] = t.whole(o.field(i), at)
		} else {
			fields[i] = t.project(shell, i, field, at)
		}
	}
	rebuilt := t.addLet(o.typ, core.RValue{Kind: core.Tuple, Args: fields}, at)
	for position, field := range o.fields {
		t.move(field, custody{inside: o, position: position})
	}
	t.move(o, custody{local: rebuilt.Local()})
	return rebuilt
}

func (t *threader) project(tuple core.Operand, position int, field *core.Type, at span) core.Operand {
	return t.addLet(field, core.RValue{Kind: core.Project, Index: uint32(position), Args: []core.Operand{tuple}}, at)
}

// handOver returns a local that holds all of an object, which is then lost.
func (t *threader) handOver(o *object, at span, why loss) core.Operand {
	operand := t.whole(o, at)
	t.move(o, custody{lost: &why})
	return operand
}

// reportLost reports the first use after each loss.
func (t *threader) reportLost(why loss, at span) {
	if t.reportedLosses[why.at] {
		return
	}
	t.reportedLosses[why.at] = true
	used, _, _ := strings.Cut(t.file.Text[at.Start:at.End], "\n")
	t.report(at, diag.New(core.UseAfterSet, "`%.60s` cannot be used here: its buffer was %s on line %d",
		used, why.how, t.file.Place(why.at).Line).Try("%s", why.hint))
}
