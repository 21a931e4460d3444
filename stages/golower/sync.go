package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// This file has what the lowering knows of package sync, which is its documentation. A lock or an atomic needs nothing:
// its methods are called for real, and on a static one that is the real one.

// hiddenPool returns the pool at an address, if the generated file cannot name it.
func (l *lowering) hiddenPool(address ssa.Value) (pool *idiom.Pool, index ssa.Value) {
	pool, index = l.pools.At(address)
	if pool == nil || l.glue.CanRefer(pool.Variable.Object()) || l.isInUnbuilt(pool.Variable.Object()) {
		return nil, nil
	}
	return pool, index
}

// callPool lowers Get or Put. A pool may drop any item at any time, and may pass over any that it has. So it is right
// to drop them all, and then an item stays virtual. It is as right to keep those that the generated code puts for the
// generated code alone, which is better for an item with a buffer.
func (b *builder) callPool(call *ssa.CallCommon, pool *idiom.Pool, index ssa.Value) value {
	at, count := integer(0), int64(1)
	if index != nil {
		at, count = b.leafOf(index), gotype.Pointee(pool.Variable.Type()).(*types.Array).Len()
		b.checkIndex(at, integer(count))
	}
	own := b.glue.Variable(pool.Variable.String(), code("[%d]%s.Pool", count, b.glue.Import("sync"))) + "[a]"
	if call.StaticCallee().Name() == "Put" {
		if pool.HasBuffer && b.mode != exiting {
			b.effect(own+".Put(b)", at, b.unbox(b.leafOf(call.Args[1]), integer(0), pool.Item)[0])
		}
		return nil
	}
	results := b.glue.CoreTypes(anyType)
	return b.help(helper{name: "get " + own, results: results, body: func(b *builder, args value) value {
		if pool.HasBuffer {
			body := code("v, ok := %s.Get().(%s)\nreturn v, ok", own, b.glue.Name(b.glue.CarriedAs(pool.Item)))
			got := b.callGo(core.OpForeignEffect, b.glue.CoreTypes(pool.Item, boolType), body, args[0])
			b.giveIf(got[1], b.newBox(got[:1], pool.Item))
		}
		if pool.New == nil {
			return b.zero(anyType)
		}
		return b.call(pool.New, nil)
	}}, at)
}

// doOnce is (*sync.Once).Do. One that is static and has finished does nothing.
func (b *builder) doOnce(function *ssa.Function, args value) value {
	pointer := function.Signature.Recv().Type()
	return b.help(helper{name: "once", body: func(b *builder, args value) value {
		inGo := func() value { return b.keep(function, args) }
		b.whenStatic(b.examine(args[0]), pointer, func(cells) value {
			if done, t := b.fieldNamed(args[0], gotype.Pointee(pointer), "done"); t != nil {
				b.giveIf(b.not(b.equal(b.load(done, t), b.zero(t), t)))
			}
			return inGo()
		})
		return inGo()
	}}, args...)
}

// fieldNamed returns a pointer to a field of a struct, and the field's type. That is nil if there is no such field.
func (b *builder) fieldNamed(pointer operand, t types.Type, name string) (operand, types.Type) {
	fields := t.Underlying().(*types.Struct)
	for i := range fields.NumFields() {
		if fields.Field(i).Name() == name {
			return b.field(pointer, t, i), fields.Field(i).Type()
		}
	}
	return operand{}, nil
}
