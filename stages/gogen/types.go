package gogen

import (
	"fmt"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

var scalarNames = map[core.Kind]string{
	core.KindUnit: "struct{}", core.KindBool: "bool", core.KindI64: "int64", core.KindF64: "float64", core.KindByte: "byte",
}

// A structure is the Go type of a tuple or a sum. A sum has a Tag, and then the fields
// of all its constructors side by side, so that no value needs the heap.
type structure struct {
	name string
	// fields has the names of each constructor's fields. A tuple is as one constructor.
	fields [][]string
	tags   []string
}

type typeTable struct {
	structures   map[core.TypeKey]*structure
	names        namer
	declarations strings.Builder
}

func newTypeTable() *typeTable {
	return &typeTable{structures: map[core.TypeKey]*structure{}, names: newNamer()}
}

func (table *typeTable) name(t *core.Type) string {
	switch t.Kind() {
	case core.KindArray:
		return "[]" + scalarNames[t.Element().Kind()]
	case core.KindTuple, core.KindSum:
		return table.of(t).name
	default:
		return scalarNames[t.Kind()]
	}
}

func (table *typeTable) zero(t *core.Type) string {
	switch t.Kind() {
	case core.KindBool:
		return "false"
	case core.KindI64, core.KindF64:
		return "0"
	case core.KindArray:
		return "nil"
	default:
		return table.name(t) + "{}"
	}
}

// of returns the structure of a tuple or a sum. One that was not exported is private.
func (table *typeTable) of(t *core.Type) *structure {
	if table.structures[t.Key()] == nil {
		table.declare(t, nil, fmt.Sprintf("t%d", len(table.structures)))
	}
	return table.structures[t.Key()]
}

// export declares the types that a caller has to write, under the user's names.
func (table *typeTable) export(t *core.Type, shape *core.Shape) {
	if t.Kind() != core.KindTuple && t.Kind() != core.KindSum || table.structures[t.Key()] != nil {
		return
	}
	for i, field := range t.Fields() {
		table.export(field, shape.Part(i))
	}
	for i, c := range t.Constructors() {
		for j, field := range c.Fields {
			table.export(field, shape.Part(i).Part(j))
		}
	}
	switch {
	case t.Kind() == core.KindSum:
		table.declare(t, shape, table.names.take(exported(t.Name()), "Sum"))
	case shape != nil:
		table.declare(t, shape, table.names.take(exported(shape.Name), "Tuple"))
	default:
		table.declare(t, shape, table.names.take("Tuple", ""))
	}
}

func (table *typeTable) declare(t *core.Type, shape *core.Shape, name string) {
	s, fieldNames := &structure{name: name}, newNamer()
	table.structures[t.Key()] = s
	var text, tags strings.Builder
	addFields := func(types []*core.Type, wanted func(i int) string) {
		names := make([]string, len(types))
		for i, field := range types {
			names[i] = fieldNames.take(wanted(i), fmt.Sprintf("F%d", i))
			fmt.Fprintf(&text, "%s %s\n", names[i], table.name(field))
		}
		s.fields = append(s.fields, names)
	}
	if t.Kind() == core.KindTuple {
		addFields(t.Fields(), func(i int) string {
			if shape.NamesFields(len(t.Fields())) {
				return exported(shape.Fields[i])
			}
			return ""
		})
		fmt.Fprintf(&table.declarations, "\n// %[1]s is a tuple.\ntype %[1]s struct {\n%s}\n", name, &text)
		return
	}
	for i, c := range t.Constructors() {
		label := exported(c.Name)
		if label == "" {
			label = fmt.Sprintf("Case%d", i)
		}
		s.tags = append(s.tags, table.names.take(name+label, name+"Case"))
		fmt.Fprintf(&tags, "%s = %d\n", s.tags[i], i)
		addFields(c.Fields, func(j int) string { return fmt.Sprintf("%s%d", label, j) })
	}
	fmt.Fprintf(&table.declarations, "\n// %[1]s is a sum. Tag says which constructor it is, and so which fields count.\ntype %[1]s struct {\nTag int\n%s}\n", name, &text)
	fmt.Fprintf(&table.declarations, "\n// The values of %s.Tag.\nconst (\n%s)\n", name, &tags)
}

// eachArray visits the Go expression for each array within path, which has type t.
func (table *typeTable) eachArray(path string, t *core.Type, visit func(string)) {
	switch {
	case t.Kind() == core.KindArray:
		visit(path)
	case t.HasArray():
		for constructor, names := range table.of(t).fields {
			for i, field := range t.FieldsOf(uint32(constructor)) {
				table.eachArray(path+"."+names[i], field, visit)
			}
		}
	}
}
