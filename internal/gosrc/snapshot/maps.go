package snapshot

import (
	"bytes"
	"encoding/binary"
	"go/types"
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load/helper"
)

// followMap copies a map's keys and values into two arrays, in the order of the keys.
func (w *walk) followMap(t *types.Map, address uint64) (*reference, error) {
	keys, values := w.layouts.of(t.Key()), w.layouts.of(t.Elem())
	count, err := w.memory.word(address) // a map starts with its length
	if err != nil {
		return nil, err
	}
	if int64(count)*(keys.size+values.size) > goinput.MaxSnapshotBytes {
		return nil, errTooLarge
	}
	sizes := w.source.Program.Sizes
	answer, data, err := w.session.Ask(helper.Question{
		Operation: helper.Entries, Address: address,
		Keys:   helper.Layout{Size: int(keys.size), Align: int(sizes.Alignof(keys.t))},
		Values: helper.Layout{Size: int(values.size), Align: int(sizes.Alignof(values.t))},
	}, w.session.Patience)
	if err != nil {
		return nil, err
	}
	type entry struct{ order, key, value []byte }
	length := int64(answer.Count)
	entries := make([]entry, length)
	for i := range length {
		key := data[i*keys.size:][:keys.size]
		order := sortKey{walk: w}
		order.add(keys.t, key)
		if order.err != nil || order.unordered {
			return &reference{opaque: "a map whose keys have no fixed order, such as pointers"}, order.err
		}
		entries[i] = entry{order.bytes, key, data[length*keys.size+i*values.size:][:values.size]}
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.order, b.order) })
	var keyBytes, valueBytes []byte
	for _, one := range entries {
		keyBytes, valueBytes = append(keyBytes, one.key...), append(valueBytes, one.value...)
	}
	return &reference{
		length: length,
		target: w.add(w.memory.hold(keyBytes), keys, length),
		values: w.add(w.memory.hold(valueBytes), values, length),
	}, nil
}

// A sortKey is bytes that sort as a map's keys do, and that differ where those do.
type sortKey struct {
	walk  *walk
	bytes []byte
	// unordered says that the key holds an address or a NaN.
	unordered bool
	err       error
}

func (k *sortKey) add(t types.Type, data []byte) {
	program := k.walk.source.Program
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		for i, offset := range program.Offsets(underlying) {
			if underlying.Field(i).Name() != "_" {
				k.add(underlying.Field(i).Type(), data[offset:])
			}
		}
	case *types.Array:
		size := program.Sizes.Sizeof(underlying.Elem())
		for i := range underlying.Len() {
			k.add(underlying.Elem(), data[i*size:])
		}
	case *types.Interface:
		k.addInterface(k.follow(underlying, data))
	case *types.Basic:
		if underlying.Kind() == types.String {
			k.addText(k.follow(underlying, data).text)
		} else {
			k.addNumber(underlying, data[:program.Sizes.Sizeof(underlying)])
		}
	default:
		k.unordered = true
	}
}

// follow gives an empty reference for nil and "", and after an error.
func (k *sortKey) follow(t types.Type, data []byte) *reference {
	found, err := k.walk.reference(k.walk.layouts.of(t), data)
	if err != nil {
		k.err = err
	}
	if found == nil || err != nil {
		return &reference{}
	}
	return found
}

func (k *sortKey) addInterface(held *reference) {
	if held.dynamic == nil {
		k.unordered = k.unordered || held.opaque != ""
		k.addText("")
		return
	}
	k.addText(held.dynamic.String())
	data, _ := k.walk.memory.read(held.target.address, held.target.layout.size) // it is a copy
	k.add(held.dynamic, data)
}

// addText ends the text with two zeros, which sort before anything within it.
func (k *sortKey) addText(text string) {
	k.bytes = append(k.bytes, bytes.ReplaceAll([]byte(text), []byte{0}, []byte{0, 1})...)
	k.bytes = append(k.bytes, 0, 0)
}

func (k *sortKey) addNumber(t *types.Basic, data []byte) {
	var word [wordSize]byte
	copy(word[:], data)
	bits := wordAt(word[:], 0)
	sign := uint64(1) << (8*min(len(data), wordSize) - 1)
	switch {
	case t.Kind() == types.UnsafePointer || t.Info()&types.IsComplex != 0:
		k.unordered = true
	case t.Info()&types.IsFloat != 0:
		value := math.Float64frombits(bits)
		if t.Kind() == types.Float32 {
			value = float64(math.Float32frombits(uint32(bits)))
		}
		k.unordered = k.unordered || math.IsNaN(value)
		if bits&sign != 0 {
			bits ^= sign - 1
		}
		bits ^= sign
	case t.Info()&types.IsUnsigned == 0:
		bits ^= sign
	}
	k.bytes = binary.BigEndian.AppendUint64(k.bytes, bits)
}
