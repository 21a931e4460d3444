package goinput

import (
	"fmt"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// A TypeID is one more than an index into a snapshot's Types. Zero is no type.
type TypeID int

// A TypeKind says which of Go's forms a type has.
type TypeKind uint8

// The forms of a type.
const (
	KindBasic TypeKind = iota + 1
	KindNamed
	KindPointer
	KindSlice
	KindArray
	KindMap
	KindChan
	KindStruct
	KindFunc
	KindInterface
)

// A Type describes a Go type by types that come before it.
type Type struct {
	Kind TypeKind
	// Number is a types.BasicKind, an array's length, a types.ChanDir, or how many
	// of a function's Parts are parameters.
	Number int64
	// Package and Name are a named type's. Local is where it is declared, if that
	// is inside a function.
	Package, Name string
	Local         Place
	// Parts are the element, the key and the element, the type arguments, or the
	// parameters and the results.
	Parts    []TypeID
	Variadic bool
	// Members are a struct's fields or an interface's methods.
	Members []Member
}

// A Member is a field or a method.
type Member struct {
	Package, Name, Tag string
	Embedded           bool
	Type               TypeID
}

// A TypeTable numbers types for a snapshot.
type TypeTable struct {
	Program *Program
	Types   []Type
	ids     typeutil.Map
}

// ID returns the number of a type that has no type parameters, adding it if need be.
func (table *TypeTable) ID(t types.Type) TypeID {
	if id, ok := table.ids.At(t).(TypeID); ok {
		return id
	}
	described := table.describe(types.Unalias(t))
	table.Types = append(table.Types, described)
	id := TypeID(len(table.Types))
	table.ids.Set(t, id)
	return id
}

func (table *TypeTable) describe(t types.Type) Type {
	switch t := t.(type) {
	case *types.Basic:
		return Type{Kind: KindBasic, Number: int64(t.Kind())}
	case *types.Named:
		name := t.Obj()
		named := Type{Kind: KindNamed, Package: pathOf(name), Name: name.Name()}
		if name.Pkg() != nil && name.Parent() != name.Pkg().Scope() {
			named.Local = table.Program.PlaceOf(name.Pos())
		}
		for argument := range t.TypeArgs().Types() {
			named.Parts = append(named.Parts, table.ID(argument))
		}
		return named
	case *types.Pointer:
		return Type{Kind: KindPointer, Parts: []TypeID{table.ID(t.Elem())}}
	case *types.Slice:
		return Type{Kind: KindSlice, Parts: []TypeID{table.ID(t.Elem())}}
	case *types.Array:
		return Type{Kind: KindArray, Number: t.Len(), Parts: []TypeID{table.ID(t.Elem())}}
	case *types.Map:
		return Type{Kind: KindMap, Parts: []TypeID{table.ID(t.Key()), table.ID(t.Elem())}}
	case *types.Chan:
		return Type{Kind: KindChan, Number: int64(t.Dir()), Parts: []TypeID{table.ID(t.Elem())}}
	case *types.Struct:
		described := Type{Kind: KindStruct}
		for i := range t.NumFields() {
			member := table.member(t.Field(i))
			member.Tag, member.Embedded = t.Tag(i), t.Field(i).Embedded()
			described.Members = append(described.Members, member)
		}
		return described
	case *types.Signature:
		described := Type{Kind: KindFunc, Number: int64(t.Params().Len()), Variadic: t.Variadic()}
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for variable := range tuple.Variables() {
				described.Parts = append(described.Parts, table.ID(variable.Type()))
			}
		}
		return described
	case *types.Interface:
		described := Type{Kind: KindInterface}
		for method := range t.Methods() {
			described.Members = append(described.Members, table.member(method))
		}
		return described
	}
	panic(fmt.Sprintf("goinput: no value has the type %v", t))
}

func (table *TypeTable) member(object types.Object) Member {
	return Member{Package: pathOf(object), Name: object.Name(), Type: table.ID(object.Type())}
}

func pathOf(object types.Object) string {
	if object.Pkg() == nil {
		return ""
	}
	return object.Pkg().Path()
}

// Resolve is the reverse of [TypeTable.ID]. The type with a TypeID is at that
// index of the result, which holds nil at 0.
func (p *Program) Resolve(table []Type) ([]types.Type, error) {
	resolved := make([]types.Type, 1, len(table)+1)
	for _, described := range table {
		t, err := p.resolve(described, resolved)
		if err != nil {
			return nil, err
		}
		resolved = append(resolved, t)
	}
	return resolved, nil
}

func (p *Program) resolve(t Type, earlier []types.Type) (types.Type, error) {
	var parts []types.Type
	for _, id := range t.Parts {
		parts = append(parts, earlier[id])
	}
	switch t.Kind {
	case KindBasic:
		return types.Typ[t.Number], nil
	case KindNamed:
		name := p.typeName(t)
		if name == nil {
			return nil, fmt.Errorf("the type %s.%s is not in the request", t.Package, t.Name)
		}
		if len(parts) == 0 {
			return name.Type(), nil
		}
		return p.Instantiate(name.Type(), parts)
	case KindPointer:
		return types.NewPointer(parts[0]), nil
	case KindSlice:
		return types.NewSlice(parts[0]), nil
	case KindArray:
		return types.NewArray(parts[0], t.Number), nil
	case KindMap:
		return types.NewMap(parts[0], parts[1]), nil
	case KindChan:
		return types.NewChan(types.ChanDir(t.Number), parts[0]), nil
	case KindStruct:
		var fields []*types.Var
		var tags []string
		for _, m := range t.Members {
			field := types.NewField(token.NoPos, p.typesOf(m.Package), m.Name, earlier[m.Type], m.Embedded)
			fields = append(fields, field)
			tags = append(tags, m.Tag)
		}
		return types.NewStruct(fields, tags), nil
	case KindFunc:
		parameters, results := tupleOf(parts[:t.Number]), tupleOf(parts[t.Number:])
		return types.NewSignatureType(nil, nil, nil, parameters, results, t.Variadic), nil
	case KindInterface:
		var methods []*types.Func
		for _, m := range t.Members {
			// NewInterfaceType sets the receiver of a method, so each needs a signature of its own.
			shared := earlier[m.Type].(*types.Signature)
			own := types.NewSignatureType(nil, nil, nil, shared.Params(), shared.Results(), shared.Variadic())
			methods = append(methods, types.NewFunc(token.NoPos, p.typesOf(m.Package), m.Name, own))
		}
		return types.NewInterfaceType(methods, nil).Complete(), nil
	}
	return nil, fmt.Errorf("unknown kind of type %d", t.Kind)
}

// Instantiate returns an instance of a generic type.
func (p *Program) Instantiate(generic types.Type, arguments []types.Type) (types.Type, error) {
	return types.Instantiate(p.instances, generic, arguments, true)
}

func (p *Program) typesOf(path string) *types.Package {
	if checked := p.byPath[path]; checked != nil {
		return checked.Types
	}
	return nil
}

// typeName finds the declaration of a named type, or gives nil.
func (p *Program) typeName(t Type) types.Object {
	if t.Package == "" {
		return types.Universe.Lookup(t.Name)
	}
	checked := p.byPath[t.Package]
	if checked == nil {
		return nil
	}
	scope := checked.Types.Scope()
	if t.Local != (Place{}) {
		scope = scope.Innermost(p.Pos(t.Local))
	}
	if scope == nil {
		return nil
	}
	return scope.Lookup(t.Name)
}

func tupleOf(parts []types.Type) *types.Tuple {
	variables := make([]*types.Var, len(parts))
	for i, part := range parts {
		variables[i] = types.NewParam(token.NoPos, nil, "", part)
	}
	return types.NewTuple(variables...)
}
