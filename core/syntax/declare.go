package syntax

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A compiler holds what is known of the whole file.
type compiler struct {
	types     *typeTable
	constants map[string]*constDecl
	functions map[string]*signature
	// scope has the locals of each name, the innermost last.
	scope map[string][]*binding
	// bytes has each array of integers that has been used as a [Byte].
	bytes map[*core.Array]*core.Array

	functionIDs ids
	terms       int
	unit        Unit
}

type signature struct {
	id     core.FunctionID
	params []typ
	result typ
}

// ids hands out the ids of functions, or of one function's locals. Each is the one
// after the last, unless the text pins it.
type ids struct {
	next  uint64
	taken map[uint32]bool
}

func (s *ids) take(b binder) uint32 {
	if b.id != nil {
		s.next = uint64(*b.id)
	}
	id := uint32(s.next)
	if s.next > math.MaxUint32 || s.taken[id] {
		fail(b.at, diag.New(core.DuplicateID, "the id %d is taken, or too large", s.next).Try("remove the #numbers, which only printed programs need"))
	}
	if s.taken == nil {
		s.taken = map[uint32]bool{}
	}
	s.taken[id] = true
	s.next++
	return id
}

func compile(f *file, names *core.Names, entry string) *Unit {
	c := &compiler{
		types: newTypeTable(f.types), constants: map[string]*constDecl{}, functions: map[string]*signature{},
		scope: map[string][]*binding{}, bytes: map[*core.Array]*core.Array{},
		unit: Unit{Program: &core.Program{}, Names: names},
	}
	for _, d := range f.constants {
		if c.constants[d.text] != nil {
			failRepeated("constant", d.name)
		}
		c.constants[d.text] = d
		c.constant(d, typ{})
	}
	for _, d := range f.functions {
		c.declare(d)
	}
	for _, d := range f.functions {
		c.define(d)
	}

	p := c.unit.Program
	p.Entry = c.entry(f, entry)
	names.Entry = p.Entry
	slices.SortFunc(p.Functions, func(a, b *core.Function) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(names.Functions, func(a, b core.FunctionNames) int { return cmp.Compare(a.ID, b.ID) })
	core.Infer(p)
	if err := core.Verify(p); err != nil {
		d := diag.From(err)[0]
		at, _ := names.SpanOf(p, d.Place.Node)
		fail(at, d)
	}
	return &c.unit
}

func (c *compiler) declare(d *funcDecl) {
	if c.functions[d.text] != nil {
		failRepeated("function", d.name)
	}
	s := &signature{id: core.FunctionID(c.functionIDs.take(d.binder)), result: c.types.resolve(d.result)}
	var names []name
	for i, param := range d.params {
		s.params, names = append(s.params, c.types.resolve(param.typ)), append(names, param.name)
		if param.static {
			c.unit.Marks = append(c.unit.Marks, core.Mark{Function: s.id, Position: uint32(i)})
		}
	}
	distinct("parameter", names)
	c.functions[d.text] = s
}

func (c *compiler) define(d *funcDecl) {
	s := c.functions[d.text]
	b := c.newBuilder(s.id, d.name, s.result)
	b.function.Regions, b.function.Effects = d.regions, d.effects
	for i, param := range d.params {
		b.enterScope(param.binder, b.addParam(param.binder, s.params[i]))
	}
	b.tail(d.body)
	b.leaveScope(0)
	b.finish()
}

func (c *compiler) entry(f *file, wanted string) core.FunctionID {
	if s := c.functions[cmp.Or(wanted, "main")]; s != nil {
		return s.id
	}
	switch {
	case len(f.functions) == 0:
		fail(span{}, diag.New(core.MissingEntry, "the file has no function").Try("write one: fn main(x: I64) -> I64 { x }"))
	case wanted != "":
		fail(span{}, diag.New(core.MissingEntry, "the entry is to be %.80s, but no function has that name", wanted).
			Try("%s", diag.Suggest(wanted, slices.Collect(maps.Keys(c.functions)))))
	case len(f.functions) > 1:
		fail(f.functions[0].at, diag.New(core.MissingEntry, "the file has several functions, and none is named main").
			Try("name one main, or set entry in the specialization"))
	}
	return c.functions[f.functions[0].text].id
}
