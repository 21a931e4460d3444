package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// This file lowers a range over a string or a map. An iterator is a pointer to a count, and what it goes over.
//
// A static map is gone over in the order of its table, which is one of those that Go allows. For a real map the keys
// are listed first, and each is looked up in its turn. So an entry that has been deleted is left out, as it must be,
// and so is one that has been added, as it may be.

// typeOfValue is v.Type(), but for a private map, an iterator and what that gives.
func typeOfValue(v ssa.Value) types.Type {
	count := types.NewPointer(intType)
	switch v := v.(type) {
	case *ssa.MakeMap:
		if idiom.IsPrivateMap(v) {
			return privateType(mapTypeOf(v))
		}
	case *ssa.Range:
		if gotype.Is(v.X.Type(), types.IsString) {
			return tupleOf(count, stringType)
		}
		return tupleOf(count, v.X.Type(), types.NewSlice(mapTypeOf(v.X).Key()))
	case *ssa.Next:
		if v.IsString {
			return tupleOf(boolType, intType, types.Typ[types.Rune])
		}
		t := mapTypeOf(v.Iter.(*ssa.Range).X)
		return tupleOf(boolType, t.Key(), t.Elem())
	}
	return v.Type()
}

func (b *builder) lowerRange(v *ssa.Range) value {
	iterator := value{b.allocate(intType), b.leafOf(v.X)}
	if gotype.Is(v.X.Type(), types.IsString) {
		return iterator
	}
	t := mapTypeOf(v.X)
	keys := types.NewSlice(t.Key())
	results := b.glue.CoreTypes(keys)
	listed := b.help(helper{name: b.here("keys"), typ: t, results: results, body: func(b *builder, args value) value {
		b.when(b.not(b.isOther(b.examine(args[0]))), func() value { return b.zero(keys) })
		mayBeNaN := func(t types.Type) bool {
			return gotype.Is(t, types.IsFloat|types.IsComplex) || types.IsInterface(t)
		}
		if gotype.Holds(t.Key(), mayBeNaN) {
			return b.bail("a range over a map with keys of type %s, which may be NaNs", gotype.Describe(t.Key()))
		}
		body := code("v := make(%s, 0, len(a))\nfor k := range a {\nv = append(v, k)\n}\nreturn v", b.glue.Name(keys))
		return value{b.step(results[0], body, args[0])}
	}}, iterator[1])
	return append(iterator, listed...)
}

func (b *builder) lowerNext(v *ssa.Next) value {
	iterator := b.valueOf(v.Iter)
	if v.IsString {
		index := b.load(iterator[0], intType)[0]
		isThere, decoded, next := b.nextRune(iterator[1], index)
		b.store(iterator[0], intType, value{next})
		return value{isThere, index, decoded}
	}
	t, results := mapTypeOf(v.Iter.(*ssa.Range).X), b.glue.CoreTypes(typeOfValue(v))
	return b.help(helper{name: "next", typ: t, results: results, body: func(b *builder, args value) value {
		count, m, keys := args[0], args[1], args[2]
		i := b.load(count, intType)[0]
		b.store(count, intType, value{b.add(i, integer(1))})
		endAt := func(size operand) {
			b.when(b.not(b.less(i, size)), func() value { return b.zero(typeOfValue(v)) })
		}
		b.whenStatic(b.examine(m), t, func(at cells) value {
			endAt(b.read(at, columns.Lengths))
			key := b.loadEntry(at, columns.KeysSort, t.Key(), i)
			return slices.Concat(value{truth(true)}, key, b.loadEntry(at, columns.ValuesSort, t.Elem(), i))
		})
		endAt(b.length(keys, t.Key()))
		key := b.load(b.element(keys, t.Key(), i), t.Key())
		found := b.lookUp(m, t, key)
		last := len(found) - 1
		b.giveIf(found[last], slices.Concat(value{truth(true)}, key, found[:last])...)
		return b.again(args...)
	}}, iterator...)
}

var decodeRune = core.OperationNamed("utf8.DecodeRuneInString")

// nextRune gives whether a string has a rune at an index, the rune, and the index of the next.
func (b *builder) nextRune(text, index operand) (isThere, decoded, next operand) {
	// At the end of the string this decodes nothing, and the rune is not used.
	results := b.resultsOf(b.operate(decodeRune, b.operate(core.OpDrop, text, index)))
	return b.less(index, b.lengthOfArray(text)), results[0], b.add(index, results[1])
}
