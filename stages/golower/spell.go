package golower

import (
	"go/types"
	"slices"
	"strings"
)

// This file says what the generated file can name, and how.

// A spelling is a type as the glue writes it. The text means nothing unless it is possible.
type spelling struct {
	text     string
	possible bool
}

func (g *glue) canName(t types.Type) bool { return g.spell(t).possible }

// isOwn reports whether the generated file is in a package.
func (g *glue) isOwn(pkg *types.Package) bool { return pkg == g.Target().Types && !g.wanted.StandAlone }

// canSelect reports whether the generated file can name a field or a method.
func (g *glue) canSelect(member types.Object) bool {
	return member.Exported() || g.isOwn(member.Pkg()) && member.Name() != "_"
}

// canRefer reports whether the generated file can name a type, a variable or a function.
func (g *glue) canRefer(object types.Object) bool {
	pkg := object.Pkg()
	switch {
	case pkg == nil:
		return true
	case pkg.Scope().Lookup(object.Name()) != object:
		return false
	}
	return g.isOwn(pkg) || object.Exported() && g.canImport(pkg)
}

func (g *glue) canImport(pkg *types.Package) bool {
	path := "/" + pkg.Path() + "/"
	internal := strings.LastIndex(path, "/internal/")
	if g.standard[pkg] {
		return internal < 0 && !strings.HasPrefix(path, "/vendor/")
	}
	own := "/" + g.Target().Types.Path() + "/"
	return !g.wanted.StandAlone && (internal < 0 || strings.HasPrefix(own, path[:internal+1]))
}

// qualified names an object that the generated file can refer to.
func (g *glue) qualified(object types.Object) string {
	if object.Pkg() == nil || g.isOwn(object.Pkg()) {
		return object.Name()
	}
	return g.imported(object.Pkg().Path()) + "." + object.Name()
}

func (g *glue) spell(t types.Type) spelling {
	if _, known := g.typeSpelling[t]; !known {
		s := &speller{glue: g, possible: true}
		text := s.write(t)
		g.typeSpelling[t] = spelling{text, s.possible}
	}
	return g.typeSpelling[t]
}

type speller struct {
	*glue
	possible bool
}

// write spells a type as it is, or failing that by an alias.
func (s *speller) write(t types.Type) string {
	part := &speller{glue: s.glue, possible: true}
	if text := part.writeOut(t); part.possible {
		return text
	}
	if alias := s.aliasOf(t); alias != nil {
		return s.qualified(alias)
	}
	s.possible = false
	return ""
}

// aliasOf returns an alias of a type that the generated file can refer to, or nil. It looks first in
// the source package, and last in the packages that are furthest from it.
func (g *glue) aliasOf(t types.Type) types.Object {
	for _, checked := range slices.Backward(g.Packages) {
		scope := checked.Types.Scope()
		for _, name := range scope.Names() {
			object, isType := scope.Lookup(name).(*types.TypeName)
			if !isType {
				continue
			}
			alias, isAlias := object.Type().(*types.Alias)
			if isAlias && alias.TypeParams().Len() == 0 && g.canRefer(object) && types.Identical(alias, t) {
				return object
			}
		}
	}
	return nil
}

func (s *speller) writeOut(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return s.imported("unsafe") + ".Pointer"
		}
		return t.Name()
	case *types.Named:
		return s.named(t.Obj(), t.TypeArgs())
	case *types.Pointer:
		return "*" + s.write(t.Elem())
	case *types.Slice:
		return "[]" + s.write(t.Elem())
	case *types.Array:
		return code("[%d]%s", t.Len(), s.write(t.Elem()))
	case *types.Map:
		return code("map[%s]%s", s.write(t.Key()), s.write(t.Elem()))
	case *types.Chan:
		keywords := map[types.ChanDir]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}
		return code("%s (%s)", keywords[t.Dir()], s.write(t.Elem()))
	case *types.Signature:
		return "func" + s.signature(t)
	case *types.Struct:
		return s.fields(t)
	case *types.Interface:
		if t.Empty() && s.Target().Types.Scope().Lookup("any") == nil {
			return "any"
		}
		var methods []string
		for method := range t.Methods() {
			s.possible = s.possible && s.canSelect(method)
			methods = append(methods, method.Name()+s.signature(method.Signature()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	}
	s.possible = false
	return ""
}

func (s *speller) named(name *types.TypeName, typeArguments *types.TypeList) string {
	if !s.canRefer(name) {
		s.possible = false
		return ""
	}
	var arguments []string
	for argument := range typeArguments.Types() {
		arguments = append(arguments, s.write(argument))
	}
	if len(arguments) == 0 {
		return s.qualified(name)
	}
	return code("%s[%s]", s.qualified(name), strings.Join(arguments, ", "))
}

func (s *speller) fields(t *types.Struct) string {
	var fields []string
	for i := range t.NumFields() {
		field := t.Field(i)
		s.possible = s.possible && (field.Exported() || s.isOwn(field.Pkg()))
		var text string
		if field.Embedded() {
			text = s.embedded(field.Type())
		} else {
			text = field.Name() + " " + s.write(field.Type())
		}
		if t.Tag(i) != "" {
			text += code(" %q", t.Tag(i))
		}
		fields = append(fields, text)
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

// embedded spells the type of an embedded field by the very name that gives the field its own.
func (s *speller) embedded(t types.Type) string {
	switch t := t.(type) {
	case *types.Pointer:
		return "*" + s.embedded(t.Elem())
	case *types.Alias:
		return s.named(t.Obj(), t.TypeArgs())
	}
	return s.writeOut(t)
}

func (s *speller) signature(t *types.Signature) string {
	var params, results []string
	for param := range t.Params().Variables() {
		params = append(params, s.write(param.Type()))
	}
	if t.Variadic() {
		params[len(params)-1] = "..." + strings.TrimPrefix(params[len(params)-1], "[]")
	}
	for result := range t.Results().Variables() {
		results = append(results, s.write(result.Type()))
	}
	return code("(%s) (%s)", strings.Join(params, ", "), strings.Join(results, ", "))
}
