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
	*problems
	types     *typeTable
	shapes    shapeMerger
	constants map[string]*constDecl
	functions map[string]*signature
	// scope has the locals of each name, the innermost last.
	scope map[string][]*binding
	// bytes has each array of integers that has been used as a [Byte].
	bytes map[*core.Array]*core.Array

	functionIDs ids
	drafts      []*draft
	// nodes counts those written, and nesting the expressions that are being written.
	nodes, nesting int
}

type signature struct {
	id     core.FunctionID
	params []typ
	result typ
}

// A draft is a function of Core with its names. It may still use a buffer in ways that Core does not allow.
type draft struct {
	function *core.Function
	names    core.FunctionNames
	// static has the positions of the parameters so marked.
	static []uint32
	// isLifted says that the function was made from a part of a declared one.
	isLifted bool
	// isBroken says that it is not well typed, because of a mistake that has been reported.
	isBroken    bool
	usesBuffers bool
}

// ids hands out the ids of functions, or of one function's locals. Each is the one after the last, unless the text
// pins it.
type ids struct {
	next  uint64
	taken map[uint32]bool
}

func (c *compiler) takeID(from *ids, b binder) uint32 {
	if b.id != nil {
		from.next = uint64(*b.id)
	}
	id := uint32(from.next)
	if from.next > math.MaxUint32 || from.taken[id] {
		c.giveUp(b.at, diag.New(core.DuplicateID, "the id %d is taken, or too large", from.next).
			Try("remove the #numbers, which only printed programs need"))
	}
	if from.taken == nil {
		from.taken = map[uint32]bool{}
	}
	from.taken[id] = true
	from.next++
	return id
}

// compile returns nil if the file has a mistake.
func compile(f *file, names *core.Names, entry string, found *problems) *Unit {
	isParsed := found.mistakes == 0
	c := &compiler{
		problems: found, types: newTypeTable(f.types, found), shapes: shapeMerger{},
		constants: map[string]*constDecl{}, functions: map[string]*signature{},
		scope: map[string][]*binding{}, bytes: map[*core.Array]*core.Array{},
	}
	for _, d := range f.constants {
		if c.constants[d.text] != nil {
			c.reportRepeated("constant", d.name)
		} else {
			c.constants[d.text] = d
		}
		c.constant(d, typ{})
	}
	signatures := make([]*signature, len(f.functions))
	for i, d := range f.functions {
		signatures[i] = c.declare(d)
	}
	for i, d := range f.functions {
		if d.body != nil {
			c.define(d, signatures[i])
		}
	}
	if isParsed { // or the entry may be in what could not be read
		names.Entry = c.entry(f, entry)
	}
	finished := c.threadBuffers(c.drafts)
	if c.mistakes > 0 {
		return nil
	}
	return c.assemble(finished, names, f.asksForX2)
}

func (c *compiler) declare(d *funcDecl) *signature {
	s := &signature{id: core.FunctionID(c.takeID(&c.functionIDs, d.binder)), result: c.types.resolve(d.result)}
	var names []name
	for _, param := range d.params {
		s.params = append(s.params, c.types.resolve(param.typ))
		names = append(names, param.name)
	}
	c.requireDistinct("parameter", names)
	if c.functions[d.text] != nil {
		c.reportRepeated("function", d.name)
	} else {
		c.functions[d.text] = s
	}
	return s
}

func (c *compiler) define(d *funcDecl, s *signature) {
	mistakes, first := c.mistakes, len(c.drafts)
	b := c.newBuilder(s.id, d.name, &result{typ: s.result})
	b.function.Regions, b.function.Effects = d.regions, d.effects
	for i, param := range d.params {
		b.enterScope(param.text, &binding{owner: b, value: b.addParam(param.binder, s.params[i])})
		if param.static {
			b.static = append(b.static, uint32(i))
		}
	}
	b.tail(d.body)
	b.leaveScope(0)
	b.finish()
	for _, made := range c.drafts[first:] {
		made.isBroken = c.mistakes > mistakes || !s.result.isKnown()
	}
}

func (c *compiler) entry(f *file, wanted string) core.FunctionID {
	if s := c.functions[cmp.Or(wanted, "main")]; s != nil {
		return s.id
	}
	switch {
	case len(f.functions) == 0:
		c.report(span{}, diag.New(core.MissingEntry, "the file has no function").
			Try("write one: fn main(x: I64) -> I64 { x }"))
	case wanted != "":
		d := diag.New(core.MissingEntry, "the entry is to be %.80s, but no function has that name", wanted)
		c.report(span{}, d.Try("%s", diag.Suggest(wanted, slices.Collect(maps.Keys(c.functions)))))
	case len(c.functions) > 1:
		d := diag.New(core.MissingEntry, "the file has several functions, and none is named main")
		c.report(f.functions[0].at, d.Try("name one main, or set entry in the specialization"))
	default:
		return c.functions[f.functions[0].text].id
	}
	return 0
}

// assemble makes the program, and has the verifier check it.
func (c *compiler) assemble(functions []*draft, names *core.Names, asksForX2 bool) *Unit {
	p := &core.Program{Entry: names.Entry, Deep: asksForX2}
	unit := &Unit{Program: p, Names: names}
	for _, d := range functions {
		for _, position := range d.static {
			unit.Marks = append(unit.Marks, core.Mark{Function: d.function.ID, Position: position})
		}
	}
	slices.SortFunc(functions, func(a, b *draft) int { return cmp.Compare(a.function.ID, b.function.ID) })
	for _, d := range functions {
		p.Functions = append(p.Functions, d.function)
		names.Functions = append(names.Functions, d.names)
	}
	core.Infer(p)
	for _, d := range diag.From(core.Verify(p)) {
		at, _ := names.SpanOf(p, d.Place.Node)
		c.report(at, d)
	}
	return unit
}
