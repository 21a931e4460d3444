package syntax

import (
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A typ is a Core type with the names that Core does not keep. The zero typ stands
// for a type that is not known yet.
type typ struct {
	*core.Type
	shape *core.Shape
}

func (t typ) String() string {
	if t.shape != nil && t.shape.Name != "" {
		return t.shape.Name
	}
	return t.Type.String()
}

func (t typ) fieldNames() []string {
	if t.shape == nil {
		return nil
	}
	return t.shape.Fields
}

func (t typ) field(i int) typ { return typ{t.Fields()[i], t.shape.Part(i)} }

func (t typ) constructorField(constructor, i int) typ {
	return typ{t.Constructors()[constructor].Fields[i], t.shape.Part(constructor).Part(i)}
}

// split returns the types and, unless none has any, their shapes.
func split(parts []typ) (types []*core.Type, shape *core.Shape) {
	shape = &core.Shape{}
	for _, part := range parts {
		types, shape.Parts = append(types, part.Type), append(shape.Parts, part.shape)
	}
	if !slices.ContainsFunc(parts, func(t typ) bool { return t.shape != nil }) {
		shape = nil
	}
	return types, shape
}

func tupleOf(at span, parts []typ) typ {
	fields, shape := split(parts)
	return typ{withinLimits(at, core.TupleOf(fields...)), shape}
}

func withinLimits(at span, t *core.Type) *core.Type {
	if t.Depth() > core.MaxDepth || t.Size() > maxTypeSize {
		fail(at, diag.New(core.StructuralLimit, "written out, this type nests more than %d deep or has more than %d parts", core.MaxDepth, maxTypeSize).
			Try("flatten it, or keep bulk data in an array"))
	}
	return t
}

var scalars = map[string]*core.Type{"Unit": core.Unit, "Bool": core.Bool, "I64": core.I64, "F64": core.F64, "Byte": core.Byte}

// A typeTable resolves the declared types, each once and in any order.
type typeTable struct {
	decls    map[string]*typeDecl
	resolved map[string]typ
	// sums has the declaration of each sum, and owners the sums with a constructor of each name.
	sums   map[core.TypeKey]*sum
	owners map[string][]*sum
	depth  int
}

type sum struct {
	typ
	decl *typeDecl
	// numbers has the constructors by their names in the text.
	numbers map[string]int
}

func newTypeTable(decls []*typeDecl) *typeTable {
	table := &typeTable{decls: map[string]*typeDecl{}, resolved: map[string]typ{}, sums: map[core.TypeKey]*sum{}, owners: map[string][]*sum{}}
	for _, d := range decls {
		if table.decls[d.text] != nil || scalars[d.text] != nil {
			failRepeated("type", d.name)
		}
		table.decls[d.text] = d
	}
	for _, d := range decls {
		table.named(d.name)
	}
	return table
}

func failRepeated(what string, n name) {
	fail(n.at, diag.New(duplicate, "there is already a %s named %s", what, n.text).Try("rename one of them"))
}

func failUnknown(what string, n name, known []string) {
	fail(n.at, diag.New(unknownName, "there is no %s named %.80s", what, n.text).Try("%s", diag.Suggest(n.text, known)))
}

func (table *typeTable) named(n name) typ {
	d := table.decls[n.text]
	switch t, started := table.resolved[n.text]; {
	case n.text == "Byte":
		fail(n.at, diag.New(core.InvalidType, "Byte can only be the element of an array").Try("use I64, which is what reading a [Byte] gives"))
	case scalars[n.text] != nil:
		return typ{Type: scalars[n.text]}
	case d == nil:
		failUnknown("type", n, slices.AppendSeq([]string{"Unit", "Bool", "I64", "F64"}, maps.Keys(table.decls)))
	case t.Type != nil:
		return t
	case started:
		fail(n.at, diag.New(core.InvalidType, "the type %s contains itself", n.text).Try("types cannot be recursive: keep the nodes in arrays, and refer to them by index"))
	}
	table.resolved[n.text] = typ{}
	var t typ
	if d.alias == nil {
		t = table.sum(d)
	} else if t = table.resolve(d.alias); d.alias.kind == core.KindTuple && t.Kind() == core.KindTuple {
		t.shape = &core.Shape{Name: n.text, Fields: t.fieldNames(), Parts: partsOf(t.shape)}
	}
	table.resolved[n.text] = t
	return t
}

func partsOf(s *core.Shape) []*core.Shape {
	if s == nil {
		return nil
	}
	return s.Parts
}

func (table *typeTable) sum(d *typeDecl) typ {
	s := &sum{decl: d, numbers: map[string]int{}}
	constructors, shapes := make([]core.Constructor, len(d.constructors)), make([]typ, len(d.constructors))
	for i, c := range d.constructors {
		if _, seen := s.numbers[c.text]; seen {
			failRepeated("constructor", c.name)
		}
		s.numbers[c.text], table.owners[c.text] = i, append(table.owners[c.text], s)
		constructors[i].Name = c.inCore
		constructors[i].Fields, shapes[i].shape = split(table.resolveAll(c.fields))
	}
	s.Type = withinLimits(d.at, core.SumOf(d.inCore, constructors...))
	_, s.shape = split(shapes)
	table.sums[s.Key()] = s
	return s.typ
}

func (table *typeTable) resolveAll(exprs []*typeExpr) []typ {
	all := make([]typ, len(exprs))
	for i, e := range exprs {
		all[i] = table.resolve(e)
	}
	return all
}

// resolve gives the zero typ for nil.
func (table *typeTable) resolve(e *typeExpr) typ {
	if e == nil {
		return typ{}
	}
	defer func() { table.depth-- }()
	if table.depth++; table.depth > maxNesting {
		fail(e.at, diag.New(core.StructuralLimit, "types refer to one another more than %d deep", maxNesting).Try("flatten them"))
	}
	switch e.kind {
	case core.KindArray:
		element := core.Byte
		if e.parts[0].text != "Byte" {
			element = table.resolve(e.parts[0]).Type
		}
		if element != core.F64 && element != core.I64 && element != core.Byte {
			fail(e.at, diag.New(core.InvalidType, "an array holds F64, I64 or Byte, and not %s", element).Try("keep one array for each field"))
		}
		return typ{Type: core.ArrayOf(element, e.region)}
	case core.KindTuple:
		t := tupleOf(e.at, table.resolveAll(e.parts))
		if len(e.fields) > 0 {
			t.shape = &core.Shape{Fields: distinct("field", e.fields), Parts: partsOf(t.shape)}
		}
		return t
	default:
		return table.named(e.name)
	}
}

func distinct(what string, names []name) (texts []string) {
	seen := map[string]bool{}
	for _, n := range names {
		if seen[n.text] && n.text != "_" {
			failRepeated(what, n)
		}
		seen[n.text], texts = true, append(texts, n.text)
	}
	return texts
}

// expect fails unless a value of type got may stand where want is needed. Records
// with the same types in them differ if their fields' names do.
func expect(at span, what string, got, want typ) {
	if want.Type == nil {
		return
	}
	a, b := got.fieldNames(), want.fieldNames()
	if got.Equal(want.Type) && (got.shape == want.shape || a == nil || b == nil || slices.Equal(a, b)) {
		return
	}
	d := diag.New(core.TypeMismatch, "%s has type %s, where %s is needed", what, got, want)
	switch {
	case got.Type == core.I64 && want.Type == core.F64:
		d = d.Try("write a float with a point, like 1.0, or convert with to_f64(n)")
	case got.Type == core.F64 && want.Type == core.I64:
		d = d.Try("convert with to_i64(x), which drops the fraction")
	default:
		d = d.Try("give it a value of type %s", want)
	}
	fail(at, d)
}
