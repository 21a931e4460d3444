package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file reads static memory, from the columns of package columns. The code depends only on types. Which
// column it reads is a number in the reference, so one program serves every instance.

// cells are the payload of a static reference. A pointer refers to the row first+index of a column, and is within
// count rows from the first. A residual that knows those keeps only that part of the column. A slice has its length as
// the count, and its capacity as the index. A map, an interface or a function is what such a pointer refers to.
type cells struct {
	column, first, count, index operand
}

func (at cells) operands() value { return value{at.column, at.first, at.count, at.index} }
func cellsOf(v value) cells      { return cells{v[0], v[1], v[2], v[3]} }

func (l *lowering) statics(t types.Type) *wrapping {
	t = l.glue.CarriedAs(t)
	return l.wrappingFor(wrappingKey{"static", t}, t, integers(4), func() string { return l.staticForm(t) })
}

// whenStatic is [builder.when] for a static reference of type t.
func (b *builder) whenStatic(s subject, t types.Type, path func(cells) value) {
	b.whenWrap(s, b.statics(t), func(payload value) value {
		at := cellsOf(payload)
		b.when(b.operateAs(core.Bool, core.OpKnown, at.column), func() value { return path(at) })
		return b.raise(core.Bail, b.numberOf(unfollowed))
	})
}

func (b *builder) staticPointer(at cells, t types.Type) operand {
	return b.wrap(b.statics(types.NewPointer(t)), b.fact(at.column, columns.PlaceSite), at.operands()...)
}

func (b *builder) staticSlice(column, first, length, capacity operand, element types.Type) operand {
	site := b.fact(column, columns.PlaceSite)
	return b.wrap(b.statics(types.NewSlice(element)), site, column, first, length, capacity)
}

// root returns a pointer to a static parameter, or to a variable that is folded.
func (b *builder) root(variable *types.Var) operand {
	column := b.listed(integer(columns.RootsColumn), columns.Targets, integer(b.needs.Root(variable)))
	return b.staticPointer(cells{column, integer(0), integer(1), integer(0)}, variable.Type())
}

func (b *builder) staticField(at cells, t types.Type, i int) cells {
	b.needs.Add(t, i)
	at.column = b.targetOf(at, integer(int64(i)))
	return at
}

func (b *builder) targetOf(at cells, i operand) operand {
	return b.listed(at.column, columns.Targets, i)
}

// rowIn returns the cells in another column that the reference at some cells leads to.
func (b *builder) rowIn(target operand, at cells) cells {
	return cells{target, integer(0), b.fact(target, columns.RowCount), b.read(at, columns.Starts)}
}

func (b *builder) staticArray(field int) operand {
	return b.project(staticArgument, field, columns.Type.Fields()[field])
}

// fact reads a word of a column's entry in the directory.
func (b *builder) fact(column operand, f columns.Fact) operand {
	entry := b.times(column, int64(columns.FactCount))
	return b.readArray(b.staticArray(columns.DirectoryField), b.add(entry, integer(int64(f))))
}

// listed reads a word of one of a column's lists, for an index that is known if the column is.
func (b *builder) listed(column operand, l columns.List, i operand) operand {
	return b.readArray(b.staticArray(columns.IntegersField), b.add(b.fact(column, l.Start()), i))
}

// wholeList gives one of a column's lists, which is in a field of the static argument.
func (b *builder) wholeList(column operand, field int, l columns.List) operand {
	return b.part(b.staticArray(field), b.fact(column, l.Start()), b.fact(column, l.Length()))
}

// rowsOf gives the part of a list that some cells are within.
func (b *builder) rowsOf(at cells, field int, l columns.List) operand {
	return b.part(b.wholeList(at.column, field, l), at.first, at.count)
}

// read gives the word that a list has for the row of some cells.
func (b *builder) read(at cells, l columns.List) operand {
	return b.readArray(b.rowsOf(at, columns.IntegersField, l), at.index)
}

// part gives some elements of an array, with no way to the others.
func (b *builder) part(array, start, length operand) operand {
	part := b.operate(core.OpTake, b.operate(core.OpDrop, array, start), length)
	if b.typeOf(array).Equal(core.Text) {
		return part // a string has no spare capacity
	}
	return b.operate(core.OpClip, part)
}

// loadStatic loads a leaf, as the rest of a helper.
func (b *builder) loadStatic(at cells, t types.Type) value {
	number := func() operand { return b.readArray(b.rowsOf(at, columns.FieldFor(t), columns.Contents), at.index) }
	switch gotype.ScalarType(t) {
	case core.Bool:
		return value{b.same(number(), integer(1))}
	case core.I64:
		return value{number()}
	case core.F64:
		b.when(b.same(b.fact(at.column, columns.OddRows), integer(0)), func() value { return value{number()} })
		return value{b.floatOf(b.read(at, columns.Starts))}
	case core.Text:
		return value{b.loadStaticText(at)}
	}
	b.when(b.hasTag(at, columns.NilTag, columns.NilRows), func() value { return value{b.zeroLeaf(t)} })
	b.when(b.hasTag(at, columns.OddTag, columns.OddRows), func() value {
		return value{b.pure(b.glue.Carrier(t), "return "+b.glue.ToCore("*a", t), b.staticPointer(at, t))}
	})
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return value{b.staticPointer(b.rowIn(b.targetOf(at, integer(0)), at), t.Elem())}
	case *types.Slice:
		length, capacity := b.read(at, columns.Lengths), b.read(at, columns.Capacities)
		return value{b.staticSlice(b.targetOf(at, integer(0)), b.read(at, columns.Starts), length, capacity, t.Elem())}
	case *types.Basic, *types.Chan:
		return b.raise(core.Panic, 0) // each of these is nil or odd
	case *types.Struct:
		return value{b.staticReflectValue(at)}
	}
	return value{b.wrap(b.statics(t), b.fact(at.column, columns.HeldSite), at.operands()...)}
}

func (b *builder) loadStaticText(at cells) operand {
	last := b.subtract(b.add(at.first, at.count), integer(1))
	from := b.readArray(b.wholeList(at.column, columns.IntegersField, columns.EarliestStarts), at.first)
	to := b.readArray(b.wholeList(at.column, columns.IntegersField, columns.LatestEnds), last)
	text := b.part(b.wholeList(at.column, columns.TextField, columns.Contents), from, b.subtract(to, from))
	return b.part(text, b.subtract(b.read(at, columns.Starts), from), b.read(at, columns.Lengths))
}

// hasTag looks at the row only if some rows of the column have the tag, and others do not. The fact counts them.
func (b *builder) hasTag(at cells, tag int64, count columns.Fact) operand {
	return b.help(helper{name: code("has tag %d", tag), results: givesBool, body: func(b *builder, args value) value {
		at := cellsOf(args)
		tagged := b.fact(at.column, count)
		b.giveIf(b.same(tagged, b.fact(at.column, columns.RowCount)), truth(true))
		b.giveIf(b.same(tagged, integer(0)), truth(false))
		return value{b.same(b.read(at, columns.Tags), integer(tag))}
	}}, at.operands()...)[0]
}

// caseOf tells the cases of an interface or a function value apart. It gives the number of its box or its closure, or
// KindOfZero or KindOfOther. For one that is static it also gives the column of what it holds.
func (b *builder) caseOf(reference operand, t types.Type) (number, target operand) {
	t = b.glue.CarriedAs(t)
	results := integers(2)
	found := b.helpToRead(helper{name: "case of", typ: t, results: results, body: func(b *builder, args value) value {
		s := b.examine(args[0])
		b.whenStatic(s, t, b.caseAt)
		return value{s.kind, integer(0)}
	}}, reference)
	return found[0], found[1]
}

// caseAt is caseOf for what some cells hold, as the rest of a helper.
func (b *builder) caseAt(at cells) value {
	ofSort := func(sort operand) value {
		return value{b.listed(at.column, columns.Cases, sort), b.targetOf(at, sort)}
	}
	sorts := b.fact(at.column, columns.Cases.Length())
	b.when(b.same(sorts, integer(1)), func() value { return ofSort(integer(0)) })
	return ofSort(b.byBranching(b.read(at, columns.Tags), sorts))
}

// layOut puts each instance's snapshot into columns, as far as the code needs it.
func (l *lowering) layOut() {
	l.layouts = nil
	for i := range l.heaps {
		l.layouts = append(l.layouts, columns.LayOut(l.needs, columns.Input{
			Source: l.Source, Snapshot: l.snapshotOf(i), StaticPosition: l.staticPosition,
			StandAlone: l.wanted.StandAlone,
			BoxOf:      func(t types.Type) int64 { return l.boxOf(t).number },
			TypeBoxOf:  func(t types.Type) int64 { return l.typeBoxOf(t).number },
			ClosureOf: func(function *ssa.Function, t types.Type, isMethodValue bool) int64 {
				c := l.closureOf(function, t, isMethodValue)
				c.isRecorded = true
				return c.number
			},
		}))
	}
}
