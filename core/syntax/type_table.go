package syntax

import (
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// scalars are the names that no file may declare as a type.
var scalars = map[string]*core.Type{
	"Unit": core.Unit, "Bool": core.Bool, "I64": core.I64, "F64": core.F64, "Byte": core.Byte,
}

// A typeTable resolves the declared types, each once and in any order.
type typeTable struct {
	*problems
	decls    map[string]*typeDecl
	resolved map[string]typ
	// resolving has the types whose declarations are being read.
	resolving map[string]bool
	// sums has the declaration of each sum, and owners the sums with a constructor of each name.
	sums   map[core.TypeKey]*sum
	owners map[string][]*sum
	depth  int
}

// A sum's typ is unknown if its declaration has a mistake.
type sum struct {
	typ
	decl *typeDecl
	// numbers has the constructors by their names in the text.
	numbers map[string]int
}

func newTypeTable(decls []*typeDecl, found *problems) *typeTable {
	table := &typeTable{
		problems: found, decls: map[string]*typeDecl{}, resolved: map[string]typ{}, resolving: map[string]bool{},
		sums: map[core.TypeKey]*sum{}, owners: map[string][]*sum{},
	}
	for _, d := range decls {
		if table.decls[d.text] != nil || scalars[d.text] != nil {
			table.reportRepeated("type", d.name)
			continue
		}
		table.decls[d.text] = d
	}
	for _, d := range decls {
		if table.decls[d.text] == d {
			table.named(d.name)
		}
	}
	return table
}

func (table *typeTable) named(n name) typ {
	d := table.decls[n.text]
	t, done := table.resolved[n.text]
	switch {
	case n.text == "Byte":
		table.report(n.at, diag.New(core.InvalidType, "Byte can only be the element of an array").
			Try("use I64, which is what reading a [Byte] gives"))
	case scalars[n.text] != nil:
		t.Type = scalars[n.text]
	case d == nil && n.text == "Text":
		t.Type = core.Text
	case d == nil:
		builtIn := []string{"Unit", "Bool", "I64", "F64", "Text", "Buffer<I64>"}
		table.reportUnknown("type", n, slices.Values(builtIn), maps.Keys(table.decls))
	case table.resolving[n.text]:
		table.report(n.at, diag.New(core.InvalidType, "the type %s contains itself", n.text).
			Try("types cannot be recursive: keep the nodes in arrays, and refer to them by index"))
	case !done:
		table.resolving[n.text] = true
		t = table.declared(d)
		table.resolved[n.text] = t
		delete(table.resolving, n.text)
	}
	return t
}

func (table *typeTable) declared(d *typeDecl) typ {
	if d.alias == nil {
		return table.sum(d)
	}
	t := table.resolve(d.alias)
	if d.alias.kind == core.KindTuple && t.isKnown() {
		t.shape = &core.Shape{Name: d.text, Fields: t.fieldNames(), Parts: partsOf(t.shape)}
	}
	return t
}

func (table *typeTable) sum(d *typeDecl) typ {
	s := &sum{decl: d, numbers: map[string]int{}}
	constructors, shapes := make([]core.Constructor, len(d.constructors)), make([]typ, len(d.constructors))
	isSound := true
	for i, c := range d.constructors {
		fields := table.resolveAll(c.fields)
		constructors[i] = core.Constructor{Name: c.inCore, Fields: coreTypesOf(fields)}
		shapes[i].shape = shapeOf(fields...)
		isSound = isSound && allKnown(fields)
		if _, seen := s.numbers[c.text]; seen {
			table.reportRepeated("constructor", c.name)
			isSound = false
			continue
		}
		s.numbers[c.text] = i
		table.owners[c.text] = append(table.owners[c.text], s)
	}
	if !isSound {
		return typ{}
	}
	s.typ = typ{table.withinLimits(d.at, core.SumOf(d.inCore, constructors...)), shapeOf(shapes...)}
	table.requireSameNumbers(s, table.sums[s.Key()])
	table.sums[s.Key()] = s
	return s.typ
}

// requireSameNumbers checks two sums that `as` has made one type in Core, since a pattern cannot tell them apart.
func (table *typeTable) requireSameNumbers(s, twin *sum) {
	if twin == nil {
		return
	}
	for i, c := range s.decl.constructors {
		if number, shared := twin.numbers[c.text]; shared && number != i {
			d := diag.New(duplicate, "%s and %s are one type in Core, in which %s means two constructors",
				twin.decl.text, s.decl.text, c.text)
			table.report(c.at, d.Try("remove the `as` parts, which only printed programs need"))
		}
	}
}

func (table *typeTable) resolveAll(exprs []*typeExpr) []typ {
	all := make([]typ, len(exprs))
	for i, e := range exprs {
		all[i] = table.resolve(e)
	}
	return all
}

// resolve gives the unknown typ for nil.
func (table *typeTable) resolve(e *typeExpr) typ {
	if e == nil {
		return typ{}
	}
	table.depth++
	defer func() { table.depth-- }()
	if table.depth > maxNesting {
		table.giveUp(e.at, diag.New(core.StructuralLimit, "types refer to one another more than %d deep", maxNesting).
			Try("flatten them"))
	}
	switch {
	case e.kind == core.KindArray:
		return table.array(e)
	case e.kind == core.KindBuffer:
		return table.bufferOf(e.at, table.element(e))
	case e.kind == core.KindForeign:
		return typ{Type: core.ForeignOf(e.number)}
	case e.kind == core.KindTuple:
		return table.tuple(e)
	case e.region != 0: // only Text has one after its name
		return typ{Type: core.ArrayOf(core.Char, e.region)}
	default:
		return table.named(e.name)
	}
}

func (table *typeTable) element(e *typeExpr) typ {
	if e.parts[0].text == "Byte" {
		return typ{Type: core.Byte}
	}
	return table.resolve(e.parts[0])
}

func (table *typeTable) array(e *typeExpr) typ {
	element := table.element(e)
	switch element.Type {
	case nil:
		return typ{}
	case core.F64, core.I64, core.Byte:
		return typ{Type: core.ArrayOf(element.Type, e.region)}
	}
	table.report(e.at, diag.New(core.InvalidType, "an array holds F64, I64 or Byte, and not %s", element).
		Try("keep one array for each field"))
	return typ{}
}

func (table *typeTable) bufferOf(at span, element typ) typ {
	switch {
	case !element.isKnown():
		return typ{}
	case element.holdsBuffer():
		table.report(at, diag.New(core.InvalidType, "a buffer cannot hold a buffer").
			Try("use one buffer, and index it with row * width + column"))
		return typ{}
	}
	return typ{table.withinLimits(at, core.BufferOf(element.Type)), shapeOf(element)}
}

func (table *typeTable) tuple(e *typeExpr) typ {
	t := table.tupleOf(e.at, table.resolveAll(e.parts))
	table.requireDistinct("field", e.fields)
	if len(e.fields) == 0 || !t.isKnown() {
		return t
	}
	t.shape = &core.Shape{Parts: partsOf(t.shape)}
	for _, field := range e.fields {
		t.shape.Fields = append(t.shape.Fields, field.text)
	}
	return t
}

func (table *typeTable) tupleOf(at span, parts []typ) typ {
	if !allKnown(parts) {
		return typ{}
	}
	return typ{table.withinLimits(at, core.TupleOf(coreTypesOf(parts)...)), shapeOf(parts...)}
}

func (table *typeTable) withinLimits(at span, t *core.Type) *core.Type {
	if t.Depth() > core.MaxDepth || t.Size() > maxTypeSize {
		d := diag.New(core.StructuralLimit, "written out, this type nests more than %d deep or has more than %d parts",
			core.MaxDepth, maxTypeSize)
		table.giveUp(at, d.Try("flatten it, or keep bulk data in an array"))
	}
	return t
}
