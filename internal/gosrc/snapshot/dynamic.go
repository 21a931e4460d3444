package snapshot

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/lazy"
	"github.com/nauxflow/nauxflow/internal/gosrc/load/helper"
)

// A dynamicType is the type of what an interface holds.
type dynamicType struct {
	// t is nil if go/types has no such type, and unknown then describes the value.
	t       types.Type
	unknown string
	// direct says that the interface holds the value itself, not a pointer to it.
	direct bool
}

// dynamicType returns the type that the running program describes at an address.
func (s *subject) dynamicType(address uint64) (dynamicType, error) {
	if known, ok := s.dynamicTypes[address]; ok {
		return known, nil
	}
	answer, _, err := s.session.Ask(helper.Question{Operation: helper.Describe, Address: address}, s.session.Patience)
	if err != nil {
		return dynamicType{}, err
	}
	found := dynamicType{direct: answer.Type.Direct}
	if found.t, err = s.typeOf(answer.Type); err != nil {
		found.unknown = "a value of " + err.Error()
	}
	s.dynamicTypes[address] = found
	return found, nil
}

// typeOf finds a type of the running program in go/types.
func (s *subject) typeOf(described *helper.Type) (types.Type, error) {
	if described.Name != "" {
		return s.namedType(described)
	}
	var parts []types.Type
	inner := slices.Clone(described.Parts)
	for _, member := range described.Members {
		inner = append(inner, member.Type)
	}
	for _, part := range inner {
		t, err := s.typeOf(part)
		if err != nil {
			return nil, err
		}
		parts = append(parts, t)
	}
	switch described.Kind {
	case reflect.Pointer:
		return types.NewPointer(parts[0]), nil
	case reflect.Slice:
		return types.NewSlice(parts[0]), nil
	case reflect.Array:
		return types.NewArray(parts[0], int64(described.Number)), nil
	case reflect.Map:
		return types.NewMap(parts[0], parts[1]), nil
	case reflect.Chan:
		directions := map[reflect.ChanDir]types.ChanDir{
			reflect.BothDir: types.SendRecv, reflect.SendDir: types.SendOnly, reflect.RecvDir: types.RecvOnly,
		}
		return types.NewChan(directions[reflect.ChanDir(described.Number)], parts[0]), nil
	case reflect.Func:
		var variables []*types.Var
		for _, part := range parts {
			variables = append(variables, types.NewParam(token.NoPos, nil, "", part))
		}
		parameters := types.NewTuple(variables[:described.Number]...)
		results := types.NewTuple(variables[described.Number:]...)
		return types.NewSignatureType(nil, nil, nil, parameters, results, described.Variadic), nil
	case reflect.Struct:
		var fields []*types.Var
		var tags []string
		for i, m := range described.Members {
			fields = append(fields, types.NewField(token.NoPos, s.packageAt(m.Package), m.Name, parts[i], m.Embedded))
			tags = append(tags, m.Tag)
		}
		return types.NewStruct(fields, tags), nil
	}
	var methods []*types.Func
	for i, m := range described.Members {
		signature := parts[i].(*types.Signature)
		methods = append(methods, types.NewFunc(token.NoPos, s.packageAt(m.Package), m.Name, signature))
	}
	return types.NewInterfaceType(methods, nil).Complete(), nil
}

// namedType finds a type by its name. Reflection does not say whether that is declared in
// a function, so there must be just one type of that name and shape in the package.
func (s *subject) namedType(described *helper.Type) (types.Type, error) {
	if described.Package == "" {
		return types.Universe.Lookup(described.Name).Type(), nil
	}
	unknown := fmt.Errorf("the type %s.%s, which cannot be told by its name", described.Package, described.Name)
	owner := s.packageAt(described.Package)
	if owner == nil {
		return nil, unknown
	}
	if strings.Contains(described.Name, "[") {
		if t := s.instance(owner, described.Name); t != nil && s.hasShape(t, described) {
			return t, nil
		}
		return nil, unknown
	}
	var matches []types.Type
	for _, name := range typeNames(owner.Scope(), described.Name) {
		if !s.declarations.IsGeneric(name) && s.hasShape(name.Type(), described) {
			matches = append(matches, name.Type())
		}
	}
	if len(matches) != 1 {
		return nil, unknown
	}
	return matches[0], nil
}

// typeNames returns the defined types of one name in a scope and all those within it.
func typeNames(scope *types.Scope, name string) []*types.TypeName {
	var names []*types.TypeName
	if found, ok := scope.Lookup(name).(*types.TypeName); ok && !found.IsAlias() {
		names = append(names, found)
	}
	for child := range scope.Children() {
		names = append(names, typeNames(child, name)...)
	}
	return names
}

func (s *subject) hasShape(t types.Type, described *helper.Type) bool {
	var fields []string
	if record, ok := t.Underlying().(*types.Struct); ok {
		for field := range record.Fields() {
			fields = append(fields, field.Name())
		}
	}
	sameName := func(name string, member helper.Member) bool { return name == member.Name }
	return s.source.Program.Sizes.Sizeof(t) == described.Size && slices.EqualFunc(fields, described.Members, sameName)
}

var (
	qualifiedName = lazy.Pattern(`([\pL\pN_][\pL\pN_%~+./-]*)\.([\pL\pN_]+)`)
	// unreadableType matches a type declared in a function, and a struct or interface with members.
	unreadableType = lazy.Pattern(`·|\{ `)
)

// instance reads the name of a generic type's instance, such as "Pair[int,*example.com/p.T]". It
// gives nil if it cannot.
func (s *subject) instance(owner *types.Package, name string) types.Type {
	generic, arguments, _ := strings.Cut(name, "[")
	// Types declared in generic functions also have arguments in their names.
	candidates := typeNames(owner.Scope(), generic)
	if len(candidates) != 1 || candidates[0].Parent() != owner.Scope() || unreadableType().MatchString(arguments) {
		return nil
	}
	// The arguments are evaluated as Go, with an alias for each name from a package.
	scratch := types.NewPackage("scratch", "scratch")
	arguments = qualifiedName().ReplaceAllStringFunc(arguments, func(qualified string) string {
		parts := qualifiedName().FindStringSubmatch(qualified)
		alias := fmt.Sprintf("alias%d", scratch.Scope().Len())
		if from := s.packageAt(parts[1]); from != nil {
			if found, ok := from.Scope().Lookup(parts[2]).(*types.TypeName); ok {
				scratch.Scope().Insert(types.NewTypeName(token.NoPos, scratch, alias, found.Type()))
				return alias
			}
		}
		return "undefined"
	})
	scratch.Scope().Insert(types.NewTypeName(token.NoPos, scratch, "generic", candidates[0].Type()))
	evaluated, err := types.Eval(token.NewFileSet(), scratch, token.NoPos, "generic["+arguments)
	if err != nil {
		return nil
	}
	return evaluated.Type
}
