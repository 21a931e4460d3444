package golower

import (
	"go/types"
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

func (s *speller) write(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return s.imported("unsafe") + ".Pointer"
		}
		return t.Name()
	case *types.Named:
		return s.named(t)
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

func (s *speller) named(t *types.Named) string {
	if !s.canRefer(t.Obj()) {
		s.possible = false
		return ""
	}
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, s.write(argument))
	}
	if len(arguments) == 0 {
		return s.qualified(t.Obj())
	}
	return code("%s[%s]", s.qualified(t.Obj()), strings.Join(arguments, ", "))
}

func (s *speller) fields(t *types.Struct) string {
	var fields []string
	for i := range t.NumFields() {
		field := t.Field(i)
		s.possible = s.possible && (field.Exported() || s.isOwn(field.Pkg()))
		text := s.write(field.Type())
		if !field.Embedded() {
			text = field.Name() + " " + text
		}
		if t.Tag(i) != "" {
			text += code(" %q", t.Tag(i))
		}
		fields = append(fields, text)
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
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
