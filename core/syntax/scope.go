package syntax

import (
	"cmp"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A binding is what a name in scope stands for: a local of the function that owner writes.
//
// A lifted function does not take a tuple that holds a buffer whole, since it may need only some of it, and the rest
// may have been set. It takes the fields that it reads, and so each of those has a binding too.
type binding struct {
	owner *builder
	value
	fields map[int]*binding
	// whole and position are set for a field, whose value then has only a type.
	whole    *binding
	position int
	// sameAs is set for a further name of a buffer. A lifted function reads that instead, so as to take it only once.
	sameAs *binding
	// missingFrom is set for a name that other patterns of an arm bind, and this one does not.
	missingFrom *pattern
}

func (b *builder) enterScope(text string, to *binding) {
	b.scope[text] = append(b.scope[text], to)
	b.entered = append(b.entered, text)
}

// leaveScope keeps only the first count names that b entered.
func (b *builder) leaveScope(count int) {
	for _, text := range slices.Backward(b.entered[count:]) {
		b.scope[text] = b.scope[text][:len(b.scope[text])-1]
		if len(b.scope[text]) == 0 {
			delete(b.scope, text)
		}
	}
	b.entered = b.entered[:count]
}

// lookUp returns the innermost local of a name, or nil.
func (c *compiler) lookUp(text string) *binding {
	locals := c.scope[text]
	if len(locals) == 0 {
		return nil
	}
	return locals[len(locals)-1]
}

// read returns the value of a local where its name n stands.
func (b *builder) read(local *binding, n name) value {
	var v value
	switch {
	case local.missingFrom != nil:
		d := diag.New(core.InvalidCase, "both sides of `|` must bind the same names, "+
			"but this one does not bind %s, which the arm reads", n.text)
		b.report(local.missingFrom.at, d.Try("bind %s in each pattern, or give this one an arm of its own", n.text))
	case local.owner == b && local.whole != nil:
		v = b.hold(projecting(b.read(local.whole, n), local.position, n.at))
	case local.owner == b:
		v = local.value
	case local.sameAs != nil:
		v = b.read(local.sameAs, n)
		v.typ = local.typ
	case local.isSplit():
		v = b.reassemble(local, n)
	default:
		v = b.capture(local, n)
	}
	v.at = n.at
	return v
}

// capture returns the parameter through which a lifted function gets a local of its callers.
func (b *builder) capture(local *binding, n name) value {
	v, done := b.captured[local]
	if !done {
		b.grow(n.at)
		b.args = append(b.args, b.parent.read(local, n))
		v = b.addParam(binder{name: name{n.text, local.at}}, local.typ)
		b.captured[local] = v
	}
	return v
}

// pass hands a value with no name from b's parent to b.
func (b *builder) pass(v value) value {
	return b.read(&binding{owner: b.parent, value: v}, name{at: v.at})
}

// isSplit reports whether a lifted function takes the fields of a local, and not the local. That may be nil.
func (local *binding) isSplit() bool {
	return local != nil && local.typ.is(core.KindTuple) && local.typ.holdsBuffer()
}

func (b *builder) reassemble(local *binding, n name) value {
	c := computation{RValue: core.RValue{Kind: core.Tuple}, typ: local.typ, at: n.at}
	for i := range local.typ.Fields() {
		c.args = append(c.args, b.read(local.field(i), n))
	}
	return b.hold(c)
}

func (local *binding) field(position int) *binding {
	if local.fields[position] != nil {
		return local.fields[position]
	}
	part := &binding{owner: local.owner, whole: local, position: position}
	part.typ, part.at = local.typ.field(position), local.at
	if local.sameAs != nil {
		part.sameAs = local.sameAs.field(position)
	}
	if local.fields == nil {
		local.fields = map[int]*binding{}
	}
	local.fields[position] = part
	return part
}

// bindingOf returns the binding of a name, or of a field of a tuple that holds a buffer. For any other e it is nil.
func (b *builder) bindingOf(e *expr) *binding {
	switch e.kind {
	case nameExpr:
		return b.lookUp(e.text)
	case fieldExpr:
		whole := b.bindingOf(e.args[0])
		if !whole.isSplit() {
			return nil
		}
		if position, ok := b.fieldPosition(whole.typ, e.name); ok {
			return whole.field(position)
		}
	}
	return nil
}

// noteAlias notes that a name, which has just been bound, is another one for a binding. That may be nil.
func (b *builder) noteAlias(to binder, original *binding) {
	alias := b.lookUp(to.text)
	if original == nil || to.text == wildcard || !alias.typ.holdsBuffer() || !original.typ.holdsBuffer() {
		return
	}
	if alias.typ.Equal(original.typ.Type) { // as it is unless there is a mistake
		alias.sameAs = cmp.Or(original.sameAs, original)
	}
}
