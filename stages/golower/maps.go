package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// This file lowers what is done with a map. One that is not static or nil is real, and Go does the work.

func mapTypeOf(v ssa.Value) *types.Map { return v.Type().Underlying().(*types.Map) }

func (b *builder) lowerMapUpdate(update *ssa.MapUpdate) {
	if idiom.IsPrivateMap(update.Map) {
		b.setPrivate(update)
	} else {
		b.changeMap("%s[%s] = %s", update.Map, update.Key, update.Value)
	}
}

// changeMap has Go do a statement, whose operands are the map and perhaps a key and a value.
func (b *builder) changeMap(format string, operands ...ssa.Value) value {
	t := mapTypeOf(operands[0])
	params := list(t, t.Key(), t.Elem())[:len(operands)]
	return b.help(helper{name: format, typ: t, body: func(b *builder, args value) value {
		b.whenStatic(b.examine(args[0]), t, func(cells) value { return b.bailOnStaticWrite() })
		return b.inGo(glue.Call{Operation: core.OpForeignEffect, Params: params, Expression: formatted(format)}, args)
	}}, slices.Concat(b.valuesOf(operands)...)...)
}

func (b *builder) sizeOfMap(m operand, t *types.Map) operand {
	return b.helpToRead(helper{name: "size", typ: t, results: givesInteger, body: func(b *builder, args value) value {
		s := b.examine(args[0])
		b.giveIf(b.isZero(s), integer(0))
		b.whenStatic(s, t, func(at cells) value { return value{b.read(at, columns.Lengths)} })
		return value{b.step(core.I64, "return int64(len(a))", s.reference)}
	}}, m)[0]
}

func (b *builder) lowerLookup(v *ssa.Lookup) value {
	var found value
	if idiom.IsPrivateMap(v.X) {
		found = b.lookUpPrivate(v)
	} else {
		found = b.lookUp(b.leafOf(v.X), mapTypeOf(v.X), b.valueOf(v.Index))
	}
	if v.CommaOk {
		return found
	}
	return found[:len(found)-1]
}

// lookUp gives a key's value, and whether it is there.
func (b *builder) lookUp(m operand, t *types.Map, key value) value {
	results := b.glue.CoreTypes(t.Elem(), boolType)
	return b.help(helper{name: "look up", typ: t, results: results, body: func(b *builder, args value) value {
		s, key := b.examine(args[0]), args[1:]
		inGo := func(b *builder, m operand, key value) value {
			return b.inGo(glue.Call{
				Operation: core.OpForeignStep, Params: list(t, t.Key()), Results: list(t.Elem(), boolType),
				Expression: formatted("%s[%s]"),
			}, value{m}, key)
		}
		b.when(b.isOther(s), func() value { return inGo(b, s.reference, key) })
		if gotype.Holds(t.Key(), types.IsInterface) {
			// Go panics at a key that cannot be hashed, even if the map is nil.
			b.help(helper{name: "check key", typ: t, body: func(b *builder, key value) value {
				if types.IsInterface(t.Key()) {
					b.giveIf(b.isPlainlyComparable(b.toAny(key[0], t.Key())))
				}
				inGo(b, b.zeroLeaf(t), key)
				return nil
			}}, key...)
		}
		b.whenStatic(s, t, func(at cells) value { return b.lookUpStatic(at, t, key) })
		return append(b.zero(t.Elem()), truth(false))
	}}, append(value{m}, key...)...)
}
