package golower

import (
	"cmp"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// This file lowers the memory that the function allocates. Each instruction that
// allocates is a site. What it made is a list of Core values, its state, which travels
// with the code that can reach it: one value for each leaf of its type, or one buffer
// for a leaf within an array. A pointer's variant says which part of which site it points
// to, and its payload is the index into those buffers.
//
// So a pointer means "what this site made last", which is right while only one thing from
// a site can be reached at a time. Wherever a site makes another, or a call brings one
// back, the lowering looks whether the old one is still in use. If it may be, the site
// becomes a pool: all its leaves are buffers, and each allocation takes the next indexes.

// poolSize is how many elements the largest buffer of a pool has, if that leaves room
// for at least leastPooled allocations.
const (
	poolSize    = 512
	leastPooled = 8
)

type site struct {
	number int
	at     ssa.Instruction
	pooled bool
	// root is the variable, or an element of the slice that is made.
	root   *place
	leaves []*place
}

// A place is a part of a site's type. One place stands for all the elements of an array.
type place struct {
	site *site
	typ  types.Type
	// parts are the fields of a struct, or the element of an array.
	parts []*place
	// indexed says that there are many of this place, so a pointer to one has an index.
	indexed bool
	// count is how many of it there are in one root.
	count int64

	// A leaf has a position in the state, and a slot for all that is ever stored in it.
	position int
	content  slot
}

type siteSet map[*site]bool

func (set siteSet) sorted() []*site {
	return slices.SortedFunc(maps.Keys(set), func(a, b *site) int { return cmp.Compare(a.number, b.number) })
}

// A memory has the state of each site that may have allocated. A state is a record of
// the leaves, and for a pool then the number of roots in use. A change makes a new one.
type memory map[*site]*value

func (b *builder) siteHere(root types.Type, isSlice bool) *site {
	if b.sites[b.at] == nil {
		s := &site{number: len(b.sites), at: b.at, pooled: b.pooled[b.at]}
		s.root = s.newPlace(root, isSlice || s.pooled, 1)
		b.sites[b.at] = s
	}
	return b.sites[b.at]
}

func (s *site) newPlace(t types.Type, indexed bool, count int64) *place {
	p := &place{site: s, typ: t, indexed: indexed, count: count}
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			p.parts = append(p.parts, s.newPlace(field.Type(), indexed, count))
		}
	case *types.Array:
		const tooMany = core.MaxBufferLength + 1
		p.parts = []*place{s.newPlace(t.Elem(), true, min(count*min(t.Len(), tooMany), tooMany))}
	default:
		if isLeaf(t) {
			p.position = len(s.leaves)
			s.leaves = append(s.leaves, p)
		}
	}
	return p
}

func (s *site) hasBuffer() bool {
	return s.pooled || slices.ContainsFunc(s.leaves, func(leaf *place) bool { return leaf.indexed })
}

// mostRoots is the most roots that the site's buffers can hold, given their greatest length.
func (s *site) mostRoots(length int64) int64 {
	most := length
	for _, leaf := range s.leaves {
		most = min(most, length/max(leaf.count, 1))
	}
	return most
}

func (s *site) poolRoots() int64 {
	return min(max(s.mostRoots(poolSize), leastPooled), s.mostRoots(core.MaxBufferLength))
}

// bufferType is that of the state of a leaf that is indexed.
func (p *place) bufferType() *core.Type {
	if isKind(p.typ, types.Uint8) && p.content.shape.form == plainForm {
		return core.BufferOf(core.Byte)
	}
	return core.BufferOf(bundleType(typesOf(p.content.shape)))
}

func shapeOfSites(sites []*site) shape {
	var states []shape
	for _, s := range sites {
		var parts []shape
		for _, leaf := range s.leaves {
			if leaf.indexed {
				parts = append(parts, shape{form: plainForm, typ: leaf.bufferType()})
			} else {
				parts = append(parts, leaf.content.shape)
			}
		}
		if s.pooled {
			parts = append(parts, shape{form: plainForm, typ: core.I64})
		}
		states = append(states, record(parts...))
	}
	return record(states...)
}

// statesOf returns the states of some sites. One that has not allocated is blank.
func (b *builder) statesOf(sites []*site) value {
	states := make([]value, len(sites))
	for i, s := range sites {
		if b.memory[s] != nil {
			states[i] = *b.memory[s]
		} else {
			states[i] = b.blank(s)
		}
	}
	return record(states...)
}

func (b *builder) setStates(sites []*site, states value) {
	for i, s := range sites {
		b.memory[s] = &states.parts[i]
	}
}

// blank returns the state of a site to which nothing points.
func (b *builder) blank(s *site) value {
	if s.pooled {
		return record(append(b.zeroed(s, integer(s.poolRoots())), b.plain(integer(0)))...)
	}
	if s.root.indexed {
		return record(b.zeroed(s, integer(0))...)
	}
	return record(b.zeroed(s, integer(1))...)
}

// zeroed returns the leaves of some roots that are all zero.
func (b *builder) zeroed(s *site, roots core.Operand) []value {
	leaves := make([]value, len(s.leaves))
	for i, leaf := range s.leaves {
		leaves[i] = b.zero(leaf.typ)
		b.widen(&leaf.content, leaves[i])
		if leaf.indexed {
			fill := b.bundle(b.flatten(leaves[i], leaf.content.shape))
			leaves[i] = b.plain(b.operateAs(leaf.bufferType(), core.OpMake, b.times(roots, leaf.count), fill))
		}
	}
	return leaves
}

// reachable returns the sites of m that are kept, or that values or kept sites may lead to.
func (m memory) reachable(values []value, kept siteSet) siteSet {
	reached := siteSet{}
	var follow func(shape)
	reach := func(s *site) {
		if m[s] == nil || reached[s] {
			return
		}
		reached[s] = true
		follow(*m[s])
		for _, leaf := range s.leaves {
			follow(leaf.content.shape)
		}
	}
	follow = func(from shape) {
		variants := map[*variant]bool{}
		addVariants(variants, from)
		for v := range variants {
			switch kind := v.kind.(type) {
			case localPointerKind:
				reach(kind.to.site)
			case localSliceKind:
				reach(kind.of.site)
			}
		}
	}
	follow(record(values...))
	for s := range kept {
		reach(s)
	}
	return reached
}

// withBufferAmong returns the sites that own one of some operands.
func (m memory) withBufferAmong(operands []core.Operand) siteSet {
	owners := siteSet{}
	for s, state := range m {
		for _, leaf := range s.leaves {
			if leaf.indexed && slices.Contains(operands, state.parts[leaf.position].operand) {
				owners[s] = true
			}
		}
	}
	return owners
}

// buffersNow returns operands with each buffer of m replaced by what it is in a later memory.
func (m memory) buffersNow(operands []core.Operand, later memory) []core.Operand {
	replaced := slices.Clone(operands)
	for s, state := range m {
		for _, leaf := range s.leaves {
			if i := slices.Index(operands, state.parts[leaf.position].operand); leaf.indexed && i >= 0 {
				replaced[i] = later[s].parts[leaf.position].operand
			}
		}
	}
	return replaced
}

// allocate makes some zeroed roots, and returns the index of the first.
func (b *builder) allocate(s *site, roots core.Operand) core.Operand {
	isInUse := b.memory[s] != nil && b.sitesInUse()[s]
	if isInUse {
		need(b.pooled, s.at)
	}
	if !s.pooled {
		state := record(b.zeroed(s, roots)...)
		b.memory[s] = &state
		return integer(0)
	}
	if !isInUse {
		state := b.blank(s)
		b.memory[s] = &state
	}
	first := b.memory[s].parts[len(s.leaves)].operand
	used := b.add(first, roots)
	b.require(b.atMost(used, integer(s.poolRoots())), func() {
		b.bail("an allocation that is repeated too often while its earlier results are in use")
	})
	b.setPart(s, len(s.leaves), b.plain(used))
	return first
}

func (b *builder) setPart(s *site, position int, v value) {
	state := record(slices.Clone(b.memory[s].parts)...)
	state.parts[position] = v
	b.memory[s] = &state
}

func (b *builder) lowerAlloc(v *ssa.Alloc) value {
	s := b.siteHere(pointee(v.Type()), false)
	if s.mostRoots(core.MaxBufferLength) == 0 {
		b.bail("an array of more than %d elements", core.MaxBufferLength)
	}
	return s.root.pointer(b, b.allocate(s, integer(1)))
}

func (b *builder) lowerMakeSlice(v *ssa.MakeSlice) value {
	length, capacity := b.look(b.valueOf(v.Len)), b.look(b.valueOf(v.Cap))
	s := b.siteHere(elementOf(v.Type()), true)
	// Whether Go blames the length or the capacity depends on the size of an element.
	badMake := code("_ = make([][%d]byte, a, b)", b.Sizes.Sizeof(elementOf(v.Type())))
	b.panicUnless(b.apply(core.I64CmpGe, capacity, integer(0)), badMake, length, capacity)
	b.panicUnless(b.atMost(length, capacity), badMake, length, capacity)
	b.require(b.atMost(capacity, integer(s.mostRoots(core.MaxBufferLength))), func() {
		b.bail("a make whose size may be over %d elements", core.MaxBufferLength)
	})
	return b.refer(localSliceKind{of: s.root}, b.plains(b.allocate(s, capacity), length, capacity)...)
}

// localPointerKind points to a place. Its payload is an index, if the place has one.
type localPointerKind struct{ to *place }

func (localPointerKind) label() string { return "Local" }

func (p *place) pointer(b *builder, index core.Operand) value {
	if p.indexed {
		return b.refer(localPointerKind{p}, b.plain(index))
	}
	return b.refer(localPointerKind{p})
}

func indexOf(payload []value) core.Operand {
	if len(payload) == 0 {
		return integer(0)
	}
	return payload[0].operand
}

func (k localPointerKind) field(b *builder, payload []value, _ types.Type, i int) value {
	return k.to.parts[i].pointer(b, indexOf(payload))
}

func (k localPointerKind) slice(b *builder, payload []value, t *types.Array) value {
	start, length := b.times(indexOf(payload), t.Len()), integer(t.Len())
	return b.refer(localSliceKind{of: k.to.parts[0]}, b.plains(start, length, length)...)
}

// stateOf returns what a leaf holds. Shapes cover all the calls of a function at once,
// so a variant can turn up where its site has not allocated, though never when the program runs.
func (b *builder) stateOf(leaf *place) value {
	if b.memory[leaf.site] == nil {
		b.bail("a pointer that the lowering cannot follow")
	}
	return b.memory[leaf.site].parts[leaf.position]
}

func (k localPointerKind) load(b *builder, payload []value, _ types.Type) value {
	leaf := k.to
	state := b.stateOf(leaf)
	b.noteRead(leaf)
	if !leaf.indexed {
		return state
	}
	content := leaf.content.shape
	element := b.operateAs(leaf.bufferType().ElementRead(), core.OpGet, state.operand, indexOf(payload))
	return rebuild(content, b.unbundle(element, typesOf(content)))
}

func (k localPointerKind) store(b *builder, payload []value, _ types.Type, v value) {
	leaf := k.to
	b.stateOf(leaf)
	b.noteWrite(leaf)
	b.checkOrder(func(p *place) bool { return p == leaf })
	b.widen(&leaf.content, v)
	if leaf.indexed {
		element := b.bundle(b.flatten(v, leaf.content.shape))
		v = b.plain(b.operateAs(leaf.bufferType(), core.OpSet, b.stateOf(leaf).operand, indexOf(payload), element))
	}
	b.setPart(leaf.site, leaf.position, v)
}

// localSliceKind is a slice whose elements are a place.
type localSliceKind struct {
	span
	of *place
}

func (localSliceKind) label() string { return "LocalSlice" }

func (k localSliceKind) element(b *builder, payload []value, _ types.Type, index core.Operand) value {
	b.checkIndex(index, payload[1].operand)
	return k.of.pointer(b, b.add(payload[0].operand, index))
}

func (k localSliceKind) reslice(b *builder, payload []value, _ types.Type, at bounds) value {
	return b.refer(k, k.cut(b, payload, at)...)
}

// text copies a slice of bytes to a string.
func (k localSliceKind) text(b *builder, payload []value) core.Operand {
	buffer := b.stateOf(k.of).operand
	b.mustHold(k.of.content.shape)
	b.noteRead(k.of)
	return b.step(core.Text, "return string(a[b : b+c])", buffer, payload[0].operand, payload[1].operand)
}
