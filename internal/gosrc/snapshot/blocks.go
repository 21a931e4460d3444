package snapshot

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// A block is memory that some extents share, and no other extent touches.
type block struct {
	address uint64
	// layout is nil if no one type accounts for all the extents, which takes package unsafe
	// or a slice converted to an array pointer.
	layout *layout
	count  int64
	// number is one more than its index in the snapshot, once it is there.
	number int
}

// formBlocks gives each extent its block, and returns the size of them all.
func (w *walk) formBlocks() (size int64) {
	// Values of no size overlap nothing, whatever their address is. They share a block by type.
	empty := map[*layout]*block{}
	var sorted []*extent
	for _, e := range w.extents {
		if e.end() > e.address {
			sorted = append(sorted, e)
			continue
		}
		if empty[e.layout] == nil {
			empty[e.layout] = &block{layout: e.layout}
		}
		e.block, e.address = empty[e.layout], 0
		e.block.count = max(e.block.count, e.count)
	}
	slices.SortFunc(sorted, func(a, b *extent) int { return cmp.Compare(a.address, b.address) })
	for len(sorted) > 0 {
		start, end, n := sorted[0].address, sorted[0].end(), 1
		for ; n < len(sorted) && sorted[n].address < end; n++ {
			end = max(end, sorted[n].end())
		}
		shared := w.blockOf(sorted[:n], start, int64(end-start))
		for _, e := range sorted[:n] {
			e.block = shared
		}
		size += int64(end - start)
		sorted = sorted[n:]
	}
	return size
}

// blockOf finds the type that holds all of some extents.
func (w *walk) blockOf(extents []*extent, start uint64, size int64) *block {
	var candidates []*layout
	for _, e := range extents {
		if !slices.Contains(candidates, e.layout) {
			candidates = append(candidates, e.layout)
		}
	}
	if len(extents) == 1 {
		return &block{address: start, layout: candidates[0], count: extents[0].count}
	}
	slices.SortFunc(candidates, func(a, b *layout) int {
		return cmp.Or(cmp.Compare(b.size, a.size), cmp.Compare(a.t.String(), b.t.String()))
	})
	for _, candidate := range candidates {
		whole := types.NewArray(candidate.t, size/candidate.size)
		outside := func(e *extent) bool {
			first, n, ok := w.source.Program.FindRun(whole, int64(e.address-start), e.layout.t)
			return !ok || int64(e.end()-start) > first+n*e.layout.size
		}
		if size%candidate.size == 0 && !slices.ContainsFunc(extents, outside) {
			return &block{address: start, layout: candidate, count: whole.Len()}
		}
	}
	return &block{address: start}
}

// A numbering writes a walk's blocks and references into a snapshot, each when it is first met.
type numbering struct {
	*walk
	result goinput.Snapshot
	types  goinput.TypeTable
	blocks []*block
	texts  map[string]int
}

func newNumbering(w *walk) *numbering {
	return &numbering{walk: w, types: goinput.TypeTable{Program: w.source.Program}, texts: map[string]int{}}
}

func (n *numbering) snapshot() (goinput.Snapshot, error) {
	for _, parameter := range n.parameters {
		n.result.Parameters = append(n.result.Parameters, n.address(parameter))
	}
	if err := n.writeBlocks(); err != nil {
		return goinput.Snapshot{}, err
	}
	for _, variable := range n.sortedVariables() {
		if where := n.variables[variable]; where.block.layout != nil {
			n.result.Variables = append(n.result.Variables,
				goinput.Variable{Package: variable.Pkg().Path(), Name: variable.Name(), Address: n.address(where)})
		}
	}
	err := n.writeBlocks()
	n.result.Types = n.types.Types
	return n.result, err
}

func (n *numbering) address(e *extent) goinput.Address {
	if e.block.number == 0 {
		n.blocks = append(n.blocks, e.block)
		e.block.number = len(n.blocks)
	}
	return goinput.Address{Object: e.block.number - 1, Offset: int64(e.address - e.block.address)}
}

// writeBlocks writes each block that has a number, and so all that they refer to.
func (n *numbering) writeBlocks() error {
	for len(n.result.Objects) < len(n.blocks) {
		next := n.blocks[len(n.result.Objects)]
		original, err := n.memory.read(next.address, next.count*next.layout.size)
		if err != nil {
			return err
		}
		data := original
		if len(next.layout.references)+len(next.layout.padding) > 0 {
			data = bytes.Clone(original)
			for start := int64(0); start < int64(len(data)); start += next.layout.size {
				n.rewrite(next.layout, data[start:])
			}
		}
		object := goinput.Object{Type: n.types.ID(next.layout.t), Len: next.count, Data: data}
		n.result.Objects = append(n.result.Objects, object)
	}
	return nil
}

// rewrite clears a value's padding, and replaces its references by their numbers.
func (n *numbering) rewrite(of *layout, value []byte) {
	for _, gap := range of.padding {
		clear(value[gap.start:gap.end])
	}
	for _, slot := range of.references {
		place := value[slot.offset:][:slot.layout.size]
		key, present := keyOf(slot.layout, place)
		clear(place)
		if !present {
			continue
		}
		if n.references[key] == nil {
			n.references[key] = &reference{opaque: reinterpreted}
		}
		binary.LittleEndian.PutUint32(place, uint32(n.numberOf(n.references[key])))
	}
}

const reinterpreted = "memory that is used as two unrelated types"

func (n *numbering) numberOf(r *reference) int {
	if r.number == 0 && r.text != "" {
		r.number = n.texts[r.text]
	}
	if r.number == 0 {
		n.result.References = append(n.result.References, n.convert(r))
		r.number = len(n.result.References)
		n.texts[r.text] = r.number
	}
	return r.number
}

func (n *numbering) convert(r *reference) goinput.Reference {
	untyped := func(e *extent) bool { return e != nil && e.block.layout == nil }
	if untyped(r.target) || slices.ContainsFunc(r.captured, untyped) {
		return goinput.Reference{Opaque: reinterpreted}
	}
	converted := goinput.Reference{Opaque: r.opaque, Text: r.text, Len: r.length, Cap: r.capacity}
	if r.target != nil {
		converted.Address = n.address(r.target)
	}
	if r.values != nil {
		converted.Values = n.address(r.values)
	}
	if r.dynamic != nil {
		converted.Type = n.types.ID(r.dynamic)
	}
	if r.code != nil {
		function := r.code.function
		if r.code.receiver != nil {
			function.Receiver = n.types.ID(r.code.receiver)
		}
		for i, variable := range r.code.captured {
			function.Captured = append(function.Captured,
				goinput.Capture{Name: variable.name, Type: n.types.ID(variable.t), Address: n.address(r.captured[i])})
		}
		converted.Function = &function
	}
	return converted
}
