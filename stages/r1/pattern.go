package r1

import (
	"encoding/binary"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// A patternTable makes the patterns of a witness. A part of a static value is named
// by its place in the declaration, so that no model is written out twice.
type patternTable struct {
	all     []canon.Pattern
	known   map[knownKey]uint32
	simple  map[simplePattern]uint32
	origins map[knownKey]origin
	// wraps has the patterns of references, by their glue and their parts.
	wraps map[string]uint32

	// The objects of the claim being made, and the position of each.
	objects   []canon.Object
	positions map[*object]uint32
}

// A knownKey is an array by its identity, or any other value as it is.
type knownKey struct {
	value core.Value
	array core.ArrayIdentity
}

func keyOfKnown(v core.Value) knownKey {
	if v.Kind() == core.KindArray {
		return knownKey{array: v.Array().Identity()}
	}
	return knownKey{value: v}
}

type simplePattern struct {
	kind  canon.PatternKind
	index uint32
}

// An origin is a field of a static value, or with no whole, a slot.
type origin struct {
	whole *core.Value
	index uint32
}

func newPatternTable(statics []core.Value) *patternTable {
	t := &patternTable{
		known: map[knownKey]uint32{}, simple: map[simplePattern]uint32{}, origins: map[knownKey]origin{},
		wraps: map[string]uint32{}, positions: map[*object]uint32{},
	}
	for i, static := range statics {
		t.recordOrigins(static, origin{index: uint32(i)})
	}
	return t
}

func (t *patternTable) recordOrigins(v core.Value, from origin) {
	if v.IsScalar() {
		return
	}
	t.origins[keyOfKnown(v)] = from
	if v.Kind() != core.KindArray {
		for i, field := range v.Fields() {
			t.recordOrigins(field, origin{&v, uint32(i)})
		}
	}
}

func (t *patternTable) add(p canon.Pattern) uint32 {
	t.all = append(t.all, p)
	return uint32(len(t.all) - 1)
}

func (t *patternTable) addOnce(kind canon.PatternKind, index uint32) uint32 {
	position, ok := t.simple[simplePattern{kind, index}]
	if !ok {
		position = t.add(canon.Pattern{Kind: kind, Index: index})
		t.simple[simplePattern{kind, index}] = position
	}
	return position
}

// claim returns the claim, but for its hints, of a variant whose parameters have just been bound.
func (t *patternTable) claim(v *variant) canon.Claim {
	patterns := make([]uint32, len(v.values))
	for i, arg := range v.values {
		patterns[i] = t.of(arg, v.stack.types[i])
	}
	callee := v.stack.callee
	claim := canon.Claim{Residual: v.id, Source: callee.original.ID, Arguments: patterns[:len(callee.params)]}
	patterns = patterns[len(callee.params):]
	for _, site := range v.stack.sites {
		locals := slices.Repeat([]uint32{t.addOnce(canon.AnyPattern, 0)}, len(site.scope))
		for _, slot := range site.liveSlots() {
			locals[slot], patterns = patterns[0], patterns[1:]
		}
		caller := canon.Caller{Function: site.function.original.ID, Call: site.number, Locals: locals}
		claim.Callers = append(claim.Callers, caller)
	}
	claim.Objects, t.objects = t.objects, nil
	clear(t.positions)
	return claim
}

func (t *patternTable) of(v value, typ *core.Type) uint32 {
	switch {
	case v.isUnknown() && v.local.live:
		return t.addOnce(canon.ParameterPattern, uint32(v.local.emitted.Local()))
	case v.isUnknown():
		return t.addOnce(canon.AnyPattern, 0)
	case v.isObject():
		return t.addOnce(canon.ObjectPattern, t.object(v.parts))
	case v.isMadeBy(core.OpZero):
		return t.addOnce(canon.ZeroPattern, 0)
	case v.isReference():
		return t.wrap(v.parts)
	case v.parts != nil:
		return t.compound(v, typ)
	}
	key := keyOfKnown(v.known)
	position, ok := t.known[key]
	if !ok {
		position = t.addKnown(v.known, typ)
		t.known[key] = position
	}
	return position
}

// addKnown needs no type for a static value, a scalar or an array.
func (t *patternTable) addKnown(v core.Value, typ *core.Type) uint32 {
	from, isStatic := t.origins[keyOfKnown(v)]
	switch {
	case isStatic && from.whole == nil:
		return t.add(canon.Pattern{Kind: canon.StaticPattern, Index: from.index})
	case isStatic:
		whole := t.of(value{known: *from.whole}, nil)
		return t.add(canon.Pattern{Kind: canon.FieldPattern, Index: from.index, Parts: []uint32{whole}})
	case v.Kind() == core.KindTuple || v.Kind() == core.KindSum:
		return t.compound(value{known: v}, typ)
	case v.Kind() == core.KindArray && !isShortText(v.Array()):
		whole, start := v.Array().Whole()
		if whole != v.Array() {
			return t.add(canon.Pattern{
				Kind: canon.ViewPattern, Index: uint32(start), Length: uint32(v.Array().Len()),
				Parts: []uint32{t.of(value{known: core.ArrayValue(whole)}, nil)},
			})
		}
	}
	return t.add(canon.Pattern{Kind: canon.KnownPattern, Value: canon.FromCore(v, typ)})
}

func (t *patternTable) compound(v value, typ *core.Type) uint32 {
	o, _ := v.outline()
	p := canon.Pattern{Kind: canon.TuplePattern}
	switch typ.Kind() {
	case core.KindSum:
		p.Kind, p.Index = canon.ConstructorPattern, o.constructor
	case core.KindBuffer:
		p.Kind, p.Length, p.Indexes = canon.BufferPattern, o.length, o.indexes
	default:
	}
	for i := range v.fieldCount() {
		p.Parts = append(p.Parts, t.of(v.field(i), o.fieldType(typ, i)))
	}
	return t.add(p)
}

// wrap returns the pattern of a wrap, a field or an element.
func (t *patternTable) wrap(reference *parts) uint32 {
	p := canon.Pattern{Kind: canon.WrapPattern, Index: uint32(reference.glue.number)}
	key := binary.AppendUvarint(nil, uint64(p.Index))
	for i, field := range reference.fields {
		p.Parts = append(p.Parts, t.of(field, reference.glue.Params[i]))
		key = binary.AppendUvarint(key, uint64(p.Parts[i]))
	}
	position, ok := t.wraps[string(key)]
	if !ok {
		position = t.add(p)
		t.wraps[string(key)] = position
	}
	return position
}

// object returns the position of an object among those of the claim, and lists it on first need.
func (t *patternTable) object(whole *parts) uint32 {
	position, isListed := t.positions[whole.object]
	if isListed {
		return position
	}
	position = uint32(len(t.objects))
	t.positions[whole.object] = position
	t.objects = append(t.objects, canon.Object{New: uint32(whole.glue.number), Count: whole.length})
	var cells []canon.Cell
	for _, c := range whole.object.cells {
		var steps []canon.PathStep
		for p := c.path; p.parent != nil; p = p.parent {
			steps = append(steps, canon.PathStep{Glue: uint32(p.glue.number), Index: p.index})
		}
		slices.Reverse(steps)
		content := t.of(c.value, c.path.cellType())
		cells = append(cells, canon.Cell{Path: steps, Store: uint32(c.path.store.number), Value: content})
	}
	t.objects[position].Cells = cells
	return position
}
