package r1

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// A patternTable makes the patterns of a witness. A part of a static value is named
// by its place in the declaration, so that no model is written out twice.
type patternTable struct {
	all     []canon.Pattern
	known   map[core.Value]uint32
	simple  map[simplePattern]uint32
	origins map[core.Value]origin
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

func newPatternTable(entry *variant, slots []canon.Slot) *patternTable {
	t := &patternTable{known: map[core.Value]uint32{}, simple: map[simplePattern]uint32{}, origins: map[core.Value]origin{}}
	var record func(v core.Value, from origin)
	record = func(v core.Value, from origin) {
		if v.IsScalar() {
			return
		}
		if t.origins[v] = from; v.Kind() != core.KindArray {
			for i, field := range v.Fields() {
				record(field, origin{&v, uint32(i)})
			}
		}
	}
	for i, slot := range slots {
		if slot.Static != nil {
			record(entry.args[i].known, origin{index: uint32(i)})
		}
	}
	return t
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

// arguments returns the patterns of a variant whose parameters have just been bound.
func (t *patternTable) arguments(v *variant) []uint32 {
	patterns := make([]uint32, len(v.args))
	for i, arg := range v.args {
		patterns[i] = t.of(arg, v.function.Params[i].Type)
	}
	return patterns
}

func (t *patternTable) of(v value, typ *core.Type) uint32 {
	switch {
	case v.local != nil && v.local.live:
		return t.addOnce(canon.ParameterPattern, uint32(v.local.emitted.Local()))
	case v.local != nil:
		return t.addOnce(canon.AnyPattern, 0)
	case v.parts != nil:
		return t.compound(v, typ)
	}
	if _, isStatic := t.origins[v.known]; isStatic {
		return t.static(v.known)
	}
	position, ok := t.known[v.known]
	if !ok {
		if typ.IsScalar() || typ.Kind() == core.KindArray {
			position = t.add(canon.Pattern{Kind: canon.KnownPattern, Value: canon.FromCore(v.known, typ)})
		} else {
			position = t.compound(v, typ)
		}
		t.known[v.known] = position
	}
	return position
}

func (t *patternTable) static(v core.Value) uint32 {
	position, ok := t.known[v]
	if !ok {
		from := t.origins[v]
		p := canon.Pattern{Kind: canon.StaticPattern, Index: from.index}
		if from.whole != nil {
			p.Kind, p.Parts = canon.FieldPattern, []uint32{t.static(*from.whole)}
		}
		position = t.add(p)
		t.known[v] = position
	}
	return position
}

func (t *patternTable) compound(v value, typ *core.Type) uint32 {
	p := canon.Pattern{Kind: canon.TuplePattern}
	if typ.Kind() == core.KindSum {
		constructor, _ := v.arm()
		p.Kind, p.Index = canon.ConstructorPattern, uint32(constructor)
	}
	for i, field := range typ.FieldsOf(p.Index) {
		p.Parts = append(p.Parts, t.of(v.field(i), field))
	}
	return t.add(p)
}
