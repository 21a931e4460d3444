package r1

import (
	"encoding/binary"

	"github.com/nauxflow/nauxflow/core"
)

// longestCopiedText is the longest Text that goes by its content. A longer one, like any
// other array, goes by where it lies, so that handling it takes constant time.
const longestCopiedText = 128

func isShortText(a *core.Array) bool {
	return a.Element == core.KindChar && a.Len() <= longestCopiedText
}

// A numbering gives equal known values of one type the same number, so that a large one
// costs no more in a key than a scalar does.
type numbering struct {
	arrays     map[core.ArrayIdentity]uint64
	contents   map[string]uint64
	aggregates map[core.Value]uint64
	// choices has the number of what appendChoices gives for a known tuple or sum.
	choices map[core.Value]uint64

	// keyWalk marks the objects that are in the key being made, and objectsInKey counts them.
	keyWalk      mark
	objectsInKey int
}

func newNumbering() numbering {
	return numbering{
		arrays: map[core.ArrayIdentity]uint64{}, contents: map[string]uint64{},
		aggregates: map[core.Value]uint64{}, choices: map[core.Value]uint64{},
	}
}

func intern[K comparable](table map[K]uint64, key K) uint64 {
	number, ok := table[key]
	if !ok {
		number = uint64(len(table))
		table[key] = number
	}
	return number
}

func (s *specializer) number(v core.Value) uint64 {
	switch {
	case v.IsScalar():
		return uint64(v.I64())
	case v.Kind() == core.KindArray && isShortText(v.Array()):
		return 2 * intern(s.contents, string(v.Array().Bytes))
	case v.Kind() == core.KindArray:
		return 2*intern(s.arrays, v.Array().Identity()) + 1
	}
	number, ok := s.aggregates[v]
	if !ok {
		content := binary.AppendUvarint(nil, uint64(v.Constructor()))
		for _, field := range v.Fields() {
			content = binary.AppendUvarint(content, s.number(field))
		}
		number = intern(s.contents, string(content))
		s.remember(s.aggregates, v, number)
	}
	return number
}

// remember notes something of a known tuple or sum. A program can make any number of
// those, so the table is emptied when it is full.
func (s *specializer) remember(table map[core.Value]uint64, v core.Value, number uint64) {
	const mostRemembered = 1 << 20
	if len(table) >= mostRemembered {
		clear(table)
	}
	table[v] = number
	s.steps += uint64(len(v.Fields()))
}

// startKey returns an empty key, which takes the memory of the last.
func (s *specializer) startKey() []byte {
	s.keyWalk, s.objectsInKey = s.newMark(), 0
	return s.scratch[:0]
}

// keyOf returns bytes that are equal for two calls exactly when the same is known of
// them. They are good until the next key is made.
func (s *specializer) keyOf(callee *function, values []value) []byte {
	s.scratch = binary.AppendUvarint(s.startKey(), uint64(callee.ID))
	for _, v := range values {
		s.scratch = s.appendAllKnown(s.scratch, v)
	}
	s.steps += uint64(len(s.scratch) / 64)
	return s.scratch
}

// The keys below need not mark where a value ends or what kind it has: its type says that.

// appendAllKnown appends all that is known of v.
func (s *specializer) appendAllKnown(key []byte, v value) []byte {
	switch {
	case v.isKnown():
		return binary.AppendUvarint(append(key, '='), s.number(v.known))
	case v.isOpaque():
		return append(key, '_')
	}
	key = appendOutline(key, v.parts.outline)
	if v.isObject() {
		return s.appendObject(key, v.parts.object)
	}
	for _, index := range v.parts.indexes {
		key = binary.AppendUvarint(append(key, '@'), uint64(index))
	}
	for _, field := range v.parts.fields {
		key = s.appendAllKnown(key, field)
	}
	return key
}

func (s *specializer) appendObject(key []byte, o *object) []byte {
	if !o.visit(s.keyWalk) {
		return binary.AppendUvarint(append(key, '^'), uint64(o.number))
	}
	o.number = s.objectsInKey
	s.objectsInKey++
	for _, c := range o.cells {
		if !c.value.isZero() {
			key = s.appendAllKnown(binary.AppendUvarint(append(key, '@'), uint64(c.path.number)), c.value)
		}
	}
	return append(key, ')')
}

func appendOutline(key []byte, o outline) []byte {
	if o.glue != nil {
		key = binary.AppendVarint(append(key, '&'), o.glue.number)
	}
	return binary.AppendUvarint(append(key, '('), uint64(o.constructor)+uint64(o.length))
}

// appendOutermost appends v's outline if it has one, and otherwise all that is known of it.
func (s *specializer) appendOutermost(key []byte, v value) []byte {
	if o, ok := v.outline(); ok {
		return appendOutline(key, o)
	}
	return s.appendAllKnown(key, v)
}

// appendChoices appends what is known of the parts of v that take few values, or that
// refer to something: Bools, constructors and arrays. It leaves out numbers, and the
// elements of buffers.
func (s *specializer) appendChoices(key []byte, v value, t *core.Type) []byte {
	o, hasOutline := v.outline()
	switch {
	case t.Kind() == core.KindI64 || t.Kind() == core.KindF64:
		return key
	case t.Kind() == core.KindForeign && s.inX3:
		return append(s.appendReferenceChoices(key, v), ';')
	case !hasOutline || o.isBuffer:
		return s.appendOutermost(key, v)
	}
	if number, ok := s.choices[v.known]; ok && v.isKnown() {
		return binary.AppendUvarint(key, number)
	}
	start := len(key)
	key = appendOutline(key, o)
	for i, field := range t.FieldsOf(o.constructor) {
		key = s.appendChoices(key, v.field(i), field)
	}
	number := intern(s.contents, string(key[start:]))
	if v.isKnown() {
		s.remember(s.choices, v.known, number)
	}
	return binary.AppendUvarint(key[:start], number)
}

// appendReferenceChoices appends the glue of the distinct wraps in v, and the choices in the cells that
// are not elements. It appends nothing for the zero, for what is opaque, or for a bare virtual object,
// so that those merge.
func (s *specializer) appendReferenceChoices(key []byte, v value) []byte {
	switch {
	case !v.isReference():
	case v.parts.isDistinct:
		key = appendOutline(key, v.parts.outline)
		for i, field := range v.parts.fields {
			key = s.appendChoices(key, field, v.parts.glue.Params[i])
		}
	case !v.isObject():
		for _, field := range v.parts.fields {
			key = s.appendReferenceChoices(key, field)
		}
	case v.parts.object.visit(s.keyWalk):
		for _, c := range v.parts.object.cells {
			if !c.path.inArray && !c.value.isZero() {
				key = s.appendCellChoices(key, c)
			}
		}
	}
	return key
}

func (s *specializer) appendCellChoices(key []byte, c cell) []byte {
	start := len(key)
	if t := c.path.cellType(); t.Kind() == core.KindForeign {
		key = s.appendReferenceChoices(key, c.value)
	} else {
		key = s.appendChoices(key, c.value, t)
	}
	if len(key) == start {
		return key
	}
	return binary.AppendUvarint(append(key, '@'), uint64(c.path.number))
}
