package core

import (
	"cmp"
	"fmt"
	"slices"
)

// Names are what the user called the parts of a program, and where they stand in
// the text. They travel beside the program and are no part of its identity, so
// they may be missing, partial or wrong: a reader checks every index.
type Names struct {
	// Title is the name of the specialization, if there is one.
	Title string
	// File is the base name of the source file, and Text its content with no BOM
	// and with LF line ends.
	File, Text string
	// Entry is the source's entry, and Dynamic lists the positions of those of
	// its parameters that a residual keeps.
	Entry   FunctionID
	Dynamic []uint32
	// Functions are in order of increasing id.
	Functions []FunctionNames
}

// FunctionNames describes one function.
type FunctionNames struct {
	ID   FunctionID
	Name string
	Span Span
	// Locals has the parameters, in order, and then every other named local.
	Locals []LocalName
	// Params has one shape for each parameter.
	Params []*Shape
	Result *Shape
	// Nodes has one span for each node, in node order.
	Nodes []Span
}

// A LocalName is a local's name, and where it is bound.
type LocalName struct {
	Local Local
	Name  string
	Span  Span
}

// A Span is a range of bytes in [Names.Text].
type Span struct {
	Start, End uint32
}

// A Shape holds the names that a type loses on its way into Core. The nil Shape
// has none.
type Shape struct {
	// Name is what a record or tuple type was declared as.
	Name string
	// Fields are a record's field names, and empty for any other type.
	Fields []string
	// Parts has a shape for each field of a tuple, or for each constructor of a
	// sum, whose own parts are then its fields. It may be empty.
	Parts []*Shape
}

// Part returns s.Parts[i], or nil if there is none.
func (s *Shape) Part(i int) *Shape {
	if s == nil || i >= len(s.Parts) {
		return nil
	}
	return s.Parts[i]
}

// NamesFields reports whether s is a record of this many fields.
func (s *Shape) NamesFields(count int) bool { return s != nil && count > 0 && len(s.Fields) == count }

// A Parameter is one of an entry's, with what the user called it.
type Parameter struct {
	Name  string
	Type  *Type
	Shape *Shape
}

// Signature returns the parameters of p's entry, and the shape of its result. p is the
// source that n describes, or a residual of it. n may be nil. A parameter with no name
// is v and its id.
func (n *Names) Signature(p *Program) (params []Parameter, result *Shape) {
	entry := p.Function(p.Entry)
	for _, param := range entry.Params {
		params = append(params, Parameter{Name: fmt.Sprintf("v%d", param.Local), Type: param.Type})
	}
	if n == nil || n.Function(n.Entry) == nil {
		return params, nil
	}
	f := n.Function(n.Entry)
	for i := range params {
		position := i
		if len(params) == len(n.Dynamic) {
			position = int(n.Dynamic[i])
		}
		if position < min(len(f.Params), len(f.Locals)) {
			params[i].Name, params[i].Shape = f.Locals[position].Name, f.Params[position]
		}
	}
	return params, f.Result
}

// Function returns the names of a function, or nil. n may be nil.
func (n *Names) Function(id FunctionID) *FunctionNames {
	if n == nil {
		return nil
	}
	i, ok := slices.BinarySearchFunc(n.Functions, id, func(f FunctionNames, id FunctionID) int {
		return cmp.Compare(f.ID, id)
	})
	if !ok {
		return nil
	}
	return &n.Functions[i]
}

// A Mark says that the author wrote "static" before a parameter. It guides the
// R1 specializer, and means nothing to the interpreter or to a validator.
type Mark struct {
	Function FunctionID
	Position uint32
}
