package golower

import (
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file reads static memory, from the columns that columns.go describes. The code depends only on types. Which
// column it reads is a number in the reference, so one program serves every instance.

// cells are the payload of a static reference. A pointer refers to the row first+index of a column, and is within
// count rows from the first. A residual that knows those keeps only that part of the column. A slice has its length as
// the count, and its capacity as the index. A map, an interface or a function is what such a pointer refers to.
type cells struct {
	column, first, count, index operand
}

func (at cells) operands() value { return value{at.column, at.first, at.count, at.index} }
func cellsOf(v value) cells      { return cells{v[0], v[1], v[2], v[3]} }

// staticNeeds says what the code can ask of static memory. Nothing else is laid out.
type staticNeeds struct {
	roots []*types.Var
	all   map[staticNeed]bool
}

// A staticNeed is a root, or else a field or one of the constants below for a type.
type staticNeed struct {
	root *types.Var
	typ  types.Type
	what int
}

const (
	// needsAddress is for a type to which pointers are compared.
	needsAddress = -1
	// needsSpare is for the element of slices that may be made longer.
	needsSpare = -2
)

func (l *lowering) needOf(t types.Type, what int) staticNeed {
	return staticNeed{typ: l.canonical(t.Underlying()), what: what}
}

func (l *lowering) need(t types.Type, what int)          { l.needs.all[l.needOf(t, what)] = true }
func (l *lowering) isNeeded(t types.Type, what int) bool { return l.needs.all[l.needOf(t, what)] }

func (l *lowering) statics(t types.Type) *wrapping {
	t = l.glue.carriedAs(t)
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
	return b.wrap(b.statics(types.NewPointer(t)), b.fact(at.column, placeSite), at.operands()...)
}

func (b *builder) staticSlice(column, first, length, capacity operand, element types.Type) operand {
	return b.wrap(b.statics(types.NewSlice(element)), b.fact(column, placeSite), column, first, length, capacity)
}

// root returns a pointer to a static parameter, or to a variable that is folded.
func (b *builder) root(variable *types.Var) operand {
	if !b.needs.all[staticNeed{root: variable}] {
		b.needs.all[staticNeed{root: variable}], b.needs.roots = true, append(b.needs.roots, variable)
	}
	column := b.listed(integer(rootsColumn), targets, integer(int64(slices.Index(b.needs.roots, variable))))
	return b.staticPointer(cells{column, integer(0), integer(1), integer(0)}, variable.Type())
}

func (b *builder) staticField(at cells, t types.Type, i int) cells {
	b.need(t, i)
	at.column = b.targetOf(at, integer(int64(i)))
	return at
}

func (b *builder) targetOf(at cells, i operand) operand { return b.listed(at.column, targets, i) }

// rowIn returns the cells in another column that the reference at some cells leads to.
func (b *builder) rowIn(target operand, at cells) cells {
	return cells{target, integer(0), b.fact(target, rowCount), b.read(at, starts)}
}

func (b *builder) staticArray(field int) operand {
	return b.project(columns, field, columnsType.Fields()[field])
}

// fact reads a word of a column's entry in the directory.
func (b *builder) fact(column operand, f fact) operand {
	return b.readArray(b.staticArray(directoryField), b.add(b.times(column, int64(factCount)), integer(int64(f))))
}

// listed reads a word of one of a column's lists, for an index that is known if the column is.
func (b *builder) listed(column operand, l listKind, i operand) operand {
	return b.readArray(b.staticArray(integersField), b.add(b.fact(column, l.start()), i))
}

// wholeList gives one of a column's lists, which is in a field of the static argument.
func (b *builder) wholeList(column operand, field int, l listKind) operand {
	return b.part(b.staticArray(field), b.fact(column, l.start()), b.fact(column, l.length()))
}

// rowsOf gives the part of a list that some cells are within.
func (b *builder) rowsOf(at cells, field int, l listKind) operand {
	return b.part(b.wholeList(at.column, field, l), at.first, at.count)
}

// read gives the word that a list has for the row of some cells.
func (b *builder) read(at cells, l listKind) operand {
	return b.readArray(b.rowsOf(at, integersField, l), at.index)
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
	number := func() operand { return b.readArray(b.rowsOf(at, fieldFor(t), contents), at.index) }
	switch scalarType(t) {
	case core.Bool:
		return value{b.same(number(), integer(1))}
	case core.I64:
		return value{number()}
	case core.F64:
		b.when(b.same(b.fact(at.column, oddRows), integer(0)), func() value { return value{number()} })
		return value{b.floatOf(b.read(at, starts))}
	case core.Text:
		return value{b.loadStaticText(at)}
	}
	b.when(b.hasTag(at, nilTag, nilRows), func() value { return value{b.zeroLeaf(t)} })
	b.when(b.hasTag(at, oddTag, oddRows), func() value {
		return value{b.pure(b.glue.carrier(t), "return "+b.glue.toCore("*a", t), b.staticPointer(at, t))}
	})
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return value{b.staticPointer(b.rowIn(b.targetOf(at, integer(0)), at), t.Elem())}
	case *types.Slice:
		column := b.targetOf(at, integer(0))
		return value{b.staticSlice(column, b.read(at, starts), b.read(at, lengths), b.read(at, capacities), t.Elem())}
	case *types.Basic, *types.Chan:
		return b.raise(core.Panic, 0) // each of these is nil or odd
	}
	return value{b.wrap(b.statics(t), b.fact(at.column, heldSite), at.operands()...)}
}

func (b *builder) loadStaticText(at cells) operand {
	last := b.subtract(b.add(at.first, at.count), integer(1))
	from := b.readArray(b.wholeList(at.column, integersField, earliestStarts), at.first)
	to := b.readArray(b.wholeList(at.column, integersField, latestEnds), last)
	text := b.part(b.wholeList(at.column, textField, contents), from, b.subtract(to, from))
	return b.part(text, b.subtract(b.read(at, starts), from), b.read(at, lengths))
}

// hasTag looks at the row only if some rows of the column have the tag, and others do not. The fact counts them.
func (b *builder) hasTag(at cells, tag int64, count fact) operand {
	return b.help(helper{name: code("has tag %d", tag), results: givesBool, body: func(b *builder, args value) value {
		at := cellsOf(args)
		tagged := b.fact(at.column, count)
		b.giveIf(b.same(tagged, b.fact(at.column, rowCount)), truth(true))
		b.giveIf(b.same(tagged, integer(0)), truth(false))
		return value{b.same(b.read(at, tags), integer(tag))}
	}}, at.operands()...)[0]
}

// caseOf tells the cases of an interface or a function value apart. It gives the number of its box or its closure, or
// KindOfZero or KindOfOther. For one that is static it also gives the column of what it holds.
func (b *builder) caseOf(reference operand, t types.Type) (number, target operand) {
	t = b.glue.carriedAs(t)
	found := b.help(helper{name: "case of", typ: t, results: integers(2), body: func(b *builder, args value) value {
		s := b.examine(args[0])
		b.whenStatic(s, t, func(at cells) value {
			ofSort := func(sort operand) value { return value{b.listed(at.column, cases, sort), b.targetOf(at, sort)} }
			sorts := b.fact(at.column, cases.length())
			b.when(b.same(sorts, integer(1)), func() value { return ofSort(integer(0)) })
			return ofSort(b.byBranching(b.read(at, tags), sorts))
		})
		return value{s.kind, integer(0)}
	}}, reference)
	return found[0], found[1]
}
