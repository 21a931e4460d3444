package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file lowers what is done through a pointer. A struct or an array is loaded and stored leaf by leaf. A load
// reads every leaf before a store can write one, so a copy is a copy even where the two overlap.

func (b *builder) pointerTo(t types.Type) *core.Type { return b.glue.Carrier(types.NewPointer(t)) }

// carried returns the type that a pointer to t points to in the glue. It has the same underlying type.
func (l *lowering) carried(t types.Type) types.Type {
	return gotype.Pointee(l.glue.CarriedAs(types.NewPointer(t)))
}

// allocate is new(t).
func (b *builder) allocate(t types.Type) operand {
	body := code("return new(%s)", b.glue.Name(b.carried(t)))
	return b.callGo(core.OpNew, []*core.Type{b.pointerTo(t)}, body, integer(1))[0]
}

// field is &pointer.Field, for a struct of type t.
func (b *builder) field(pointer operand, t types.Type, i int) operand {
	t = b.carried(t)
	field := t.Underlying().(*types.Struct).Field(i)
	if field.Name() == "_" {
		b.requireNotNil(pointer, types.NewPointer(t))
		return b.allocate(field.Type())
	}
	results := []*core.Type{b.pointerTo(field.Type())}
	return b.help(helper{name: code("field %d", i), typ: t, results: results, body: func(b *builder, args value) value {
		address := b.glue.ToCore("&"+b.glue.Selection("(*a)", t, i), types.NewPointer(field.Type()))
		b.when(b.isPlace(args[0]), func() value {
			return b.callGo(core.OpField, results, "return "+address, args[0], integer(0))
		})
		s := b.examine(args[0])
		b.whenStatic(s, types.NewPointer(t), func(at cells) value {
			return value{b.staticPointer(b.staticField(at, t, i), field.Type())}
		})
		b.whenScratch(s, t, i)
		b.when(b.isZero(s), b.panicOnNil)
		return value{b.step(results[0], "_ = *a\nreturn "+address, s.reference)}
	}}, pointer)[0]
}

// sliceOfArray is pointer[:].
func (b *builder) sliceOfArray(pointer operand, array *types.Array) operand {
	t, length := b.carried(array), integer(array.Len())
	results := []*core.Type{b.sliceOf(array.Elem())}
	return b.help(helper{name: "slice of", typ: t, results: results, body: func(b *builder, args value) value {
		body := code("return %s[:]", b.glue.Indexable("(*a)", t))
		b.when(b.isPlace(args[0]), func() value {
			elements := b.callGo(core.OpField, results, body, args[0], length)[0]
			return value{b.newSpan(span{elements, integer(0), length, length}, array.Elem())}
		})
		s := b.examine(args[0])
		b.whenStatic(s, types.NewPointer(t), func(at cells) value {
			first := integer(0)
			if b.Sizes.Sizeof(array) > 0 {
				first = b.read(at, columns.Starts)
			}
			return value{b.staticSlice(b.targetOf(at, integer(0)), first, length, length, array.Elem())}
		})
		b.whenWrap(s, b.arraysOverSlices(array), func(payload value) value { return payload })
		b.when(b.isZero(s), b.panicOnNil)
		return value{b.step(results[0], body, s.reference)}
	}}, pointer)[0]
}

// pointerToPart returns a pointer to a part of a struct or a short array.
func (b *builder) pointerToPart(pointer operand, t types.Type, i int) operand {
	if array, ok := t.Underlying().(*types.Array); ok {
		return b.element(b.sliceOfArray(pointer, array), array.Elem(), integer(int64(i)))
	}
	return b.field(pointer, t, i)
}

// load is *pointer.
func (b *builder) load(pointer operand, t types.Type) value {
	t, writer := b.carried(t), b.writer
	b.writer = nil // so that it needs no copy of its own
	defer func() { b.writer = writer }()
	return b.help(helper{name: "load", typ: t, results: b.glue.CoreTypes(t), body: func(b *builder, args value) value {
		parts, hasParts := b.glue.PartsOf(t)
		switch {
		case len(b.glue.LeavesOf(t)) == 0:
			b.requireNotNil(args[0], types.NewPointer(t))
			return nil
		case b.glue.IsLongArray(t):
			return value{b.copyOfArray(b.sliceOfArray(args[0], t.Underlying().(*types.Array)), t)}
		case !hasParts:
			return b.loadLeaf(args[0], t)
		}
		var leaves value
		for i, part := range parts {
			if len(b.glue.LeavesOf(part)) > 0 {
				leaves = append(leaves, b.load(b.pointerToPart(args[0], t, i), part)...)
			}
		}
		return leaves
	}}, pointer)
}

func (b *builder) loadLeaf(pointer operand, t types.Type) value {
	s := b.examine(pointer)
	b.whenStatic(s, types.NewPointer(t), func(at cells) value { return b.loadStatic(at, t) })
	b.whenViewElement(s, t, func(array, index operand) value { return value{b.readArray(array, index)} })
	b.when(b.isZero(s), b.panicOnNil)
	return b.callGo(core.OpLoad, b.glue.CoreTypes(t), "return "+b.glue.ToCore("*a", t), pointer)
}

func (b *builder) lowerStore(instruction *ssa.Store) {
	pointer, t := b.leafOf(instruction.Addr), gotype.Pointee(instruction.Addr.Type())
	if c, ok := instruction.Val.(*ssa.Const); ok && c.Value == nil && b.glue.IsLongArray(t) {
		b.clear(b.sliceOfArray(pointer, t.Underlying().(*types.Array)), gotype.ElementOf(t))
		return
	}
	b.store(pointer, t, b.valueOf(instruction.Val))
}

// store is `*pointer = v`.
func (b *builder) store(pointer operand, t types.Type, v value) {
	t = b.carried(t)
	b.help(helper{name: "store", typ: t, body: func(b *builder, args value) value {
		pointer, v := args[0], args[1:]
		parts, hasParts := b.glue.PartsOf(t)
		switch {
		case len(v) == 0:
			b.requireNotNil(pointer, types.NewPointer(t))
		case b.glue.IsLongArray(t):
			b.copy(b.sliceOfArray(pointer, t.Underlying().(*types.Array)), sequence{operand: v[0]}, gotype.ElementOf(t))
		case !hasParts:
			s := b.examine(pointer)
			b.whenStatic(s, types.NewPointer(t), func(cells) value { return b.bailOnStaticWrite() })
			b.when(b.isZero(s), b.panicOnNil)
			if b.mode == exiting {
				b.when(b.not(b.isPlace(pointer)), b.bailOnExit)
			}
			b.callGo(core.OpStore, nil, "*a = "+b.glue.FromCore("b", t), pointer, v[0])
		default:
			for i, part := range b.split(v, parts...) {
				if len(part) > 0 {
					b.store(b.pointerToPart(pointer, t, i), parts[i], part)
				}
			}
		}
		return nil
	}}, append(value{pointer}, v...)...)
}

// copyOfArray makes the value of a long array from a slice of it. Static memory needs no copy, since it never changes.
func (b *builder) copyOfArray(slice operand, t types.Type) operand {
	results := b.glue.CoreTypes(t)
	return b.help(helper{name: "copy of", typ: t, results: results, body: func(b *builder, args value) value {
		b.whenStatic(b.examine(args[0]), types.NewSlice(gotype.ElementOf(t)), func(cells) value { return args })
		copied := b.zeroLeaf(t)
		b.copy(copied, sequence{operand: args[0]}, gotype.ElementOf(t))
		return value{copied}
	}}, slice)[0]
}

// lowerIndex reads an element of a string, or of an array that is a value.
func (b *builder) lowerIndex(v *ssa.Index) value {
	t, whole, index := v.X.Type(), b.valueOf(v.X), b.leafOf(v.Index)
	array, isArray := t.Underlying().(*types.Array)
	switch {
	case !isArray:
		return value{b.readArray(whole[0], index)}
	case b.glue.IsLongArray(t):
		return b.load(b.element(whole[0], array.Elem(), index), array.Elem())
	}
	copied := b.allocate(t)
	b.store(copied, t, whole)
	return b.load(b.element(b.sliceOfArray(copied, array), array.Elem(), index), array.Elem())
}

// arraysOverSlices is the wrap of a pointer to an array that was converted from a slice. Its payload is that slice, cut
// to the array's length.
func (l *lowering) arraysOverSlices(array *types.Array) *wrapping {
	pointer, slice := types.NewPointer(array), types.NewSlice(array.Elem())
	return l.wrappingFor(wrappingKey{"array over slice", array}, pointer, l.glue.CoreTypes(slice), func() string {
		return "return " + l.glue.ToCore(code("%s(b)", l.glue.Name(pointer)), pointer)
	})
}

func (b *builder) sliceToArrayPointer(slice operand, array *types.Array) operand {
	if array.Len() == 0 { // the pointer is nil if the slice is
		pointer := types.NewPointer(array)
		return b.step(b.pointerTo(array), "return "+b.glue.ToCore(code("%s(a)", b.glue.Name(pointer)), pointer), slice)
	}
	have, want := b.length(slice, array.Elem()), integer(array.Len())
	b.require(b.atMost(want, have), code("_ = (*[%d]struct{})(make([]struct{}, a))", array.Len()), have)
	at := bounds{low: integer(0), high: want, max: want, hasHigh: true, hasMax: true}
	return b.wrap(b.arraysOverSlices(array), buildable, b.reslice(slice, array.Elem(), at))
}

// unsafePointers is the wrap of an unsafe.Pointer to a place of type t, which can be converted back.
func (l *lowering) unsafePointers(t types.Type) *wrapping {
	pointer := l.glue.CarriedAs(types.NewPointer(t))
	key, payload := wrappingKey{"unsafe", pointer}, l.glue.CoreTypes(pointer)
	return l.wrappingFor(key, types.Typ[types.UnsafePointer], payload, func() string {
		return code("return %s.Pointer(b)", l.glue.Import("unsafe"))
	})
}

// convertUnsafe converts a pointer to or from an unsafe.Pointer. Static memory is known only in its own types.
func (b *builder) convertUnsafe(x operand, from, to types.Type) value {
	if !gotype.IsA[*types.Pointer](from) && !gotype.IsA[*types.Pointer](to) {
		return b.bail("a conversion between unsafe.Pointer and uintptr")
	}
	results, inGo := b.glue.CoreTypes(to), code("return %s(a)", b.glue.Name(b.glue.CarriedAs(to)))
	if gotype.IsA[*types.Pointer](to) {
		return b.help(helper{name: "from unsafe", typ: to, results: results, body: func(b *builder, args value) value {
			b.whenWrap(b.examine(args[0]), b.unsafePointers(gotype.Pointee(to)), func(payload value) value {
				return payload
			})
			return value{b.step(results[0], inGo, args[0])}
		}}, x)
	}
	name := b.here("to unsafe")
	return b.help(helper{name: name, typ: from, results: results, body: func(b *builder, args value) value {
		b.when(b.isPlace(args[0]), func() value {
			return value{b.wrap(b.unsafePointers(gotype.Pointee(from)), buildable, args[0])}
		})
		b.whenStatic(b.examine(args[0]), from, func(cells) value {
			return b.bail("an unsafe.Pointer to a static value")
		})
		return value{b.step(results[0], inGo, args[0])}
	}}, x)
}
