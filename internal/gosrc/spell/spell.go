// Package spell says what a generated file can name, and how its glue writes that.
//
// It is trusted. It is right because it follows Go's own rules: a name is used only if it is declared at the top of
// its package, and is the file's own or is exported by a package that the file may import. An imported package and a
// name of the user's are written under placeholders, which the printer renames so that nothing hides them. A mistake
// here would name something that does not exist, which the compiler refuses.
package spell

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// A Namer names things for one file of glue, and collects that file's imports.
type Namer struct {
	program    *goinput.Program
	standard   map[*types.Package]bool
	standAlone bool

	imports   []string
	spellings map[types.Type]spelling
	// aliases is made on first need.
	aliases *typeutil.Map
}

// A spelling is a type as the glue writes it. The text means nothing unless it is possible.
type spelling struct {
	text     string
	possible bool
}

// New returns a Namer for a file in the program's target package, or for one that stands alone outside it.
// standard has the packages of the standard library.
func New(program *goinput.Program, standard map[*types.Package]bool, standAlone bool) *Namer {
	return &Namer{program: program, standard: standard, standAlone: standAlone, spellings: map[types.Type]spelling{}}
}

// CanName reports whether the generated file can write a type.
func (n *Namer) CanName(t types.Type) bool { return n.spell(t).possible }

// Type writes a type that the generated file can name.
func (n *Namer) Type(t types.Type) string { return n.spell(t).text }

// Object names something that the generated file can refer to. A name of the user's is marked as such, since it
// may be one of Go's own words too.
func (n *Namer) Object(object types.Object) string { return n.qualified(object) }

// Import returns the name under which the glue imports a package. It is the same in every file.
func (n *Namer) Import(path string) string {
	if !slices.Contains(n.imports, path) {
		n.imports = append(n.imports, path)
	}
	return fmt.Sprintf("%spackage_%x", gofile.Placeholder, path)
}

// Header opens the file. It is asked for last, when all the imports are known.
func (n *Namer) Header() string {
	var text strings.Builder
	text.WriteString("package glue\n\n")
	for _, path := range n.imports {
		fmt.Fprintf(&text, "import %s %q\n", n.Import(path), path)
	}
	return text.String() + "\n"
}

// Template formats a piece of glue. A $ in the format stands for the placeholder that the printer renames.
func Template(format string, args ...any) string {
	return fmt.Sprintf(strings.ReplaceAll(format, "$", gofile.Placeholder), args...)
}

// IsOwn reports whether the generated file is in a package.
func (n *Namer) IsOwn(pkg *types.Package) bool {
	return pkg == n.program.Target().Types && !n.standAlone
}

// CanSelect reports whether the generated file can name a field or a method.
func (n *Namer) CanSelect(member types.Object) bool {
	return member.Exported() || n.IsOwn(member.Pkg()) && member.Name() != "_"
}

// CanRefer reports whether the generated file can name a type, a variable or a function.
func (n *Namer) CanRefer(object types.Object) bool {
	pkg := object.Pkg()
	switch {
	case pkg == nil:
		return true
	case pkg.Scope().Lookup(object.Name()) != object:
		return false
	}
	return n.IsOwn(pkg) || object.Exported() && n.canImport(pkg)
}

func (n *Namer) canImport(pkg *types.Package) bool {
	path := "/" + pkg.Path() + "/"
	internal := strings.LastIndex(path, "/internal/")
	if n.standard[pkg] {
		return internal < 0 && !strings.HasPrefix(path, "/vendor/")
	}
	own := "/" + n.program.Target().Types.Path() + "/"
	return !n.standAlone && (internal < 0 || strings.HasPrefix(own, path[:internal+1]))
}

// qualified names an object that the generated file can refer to.
func (n *Namer) qualified(object types.Object) string {
	switch {
	case object.Pkg() == nil:
		return object.Name()
	case n.IsOwn(object.Pkg()):
		return gofile.Users + object.Name()
	}
	return n.Import(object.Pkg().Path()) + "." + object.Name()
}

func (n *Namer) spell(t types.Type) spelling {
	if _, known := n.spellings[t]; !known {
		s := &speller{Namer: n, possible: true}
		text := s.write(t)
		n.spellings[t] = spelling{text, s.possible}
	}
	return n.spellings[t]
}

type speller struct {
	*Namer
	possible bool
}

// write spells a type as it is, or failing that by an alias.
func (s *speller) write(t types.Type) string {
	part := &speller{Namer: s.Namer, possible: true}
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
func (n *Namer) aliasOf(t types.Type) types.Object {
	if n.aliases == nil {
		n.aliases = n.listAliases()
	}
	alias, _ := n.aliases.At(t).(types.Object)
	return alias
}

func (n *Namer) listAliases() *typeutil.Map {
	aliases := &typeutil.Map{}
	for _, checked := range slices.Backward(n.program.Packages) {
		scope := checked.Types.Scope()
		for _, name := range scope.Names() {
			object, isType := scope.Lookup(name).(*types.TypeName)
			if !isType {
				continue
			}
			alias, isAlias := object.Type().(*types.Alias)
			if isAlias && alias.TypeParams().Len() == 0 && n.CanRefer(object) && aliases.At(alias) == nil {
				aliases.Set(alias, object)
			}
		}
	}
	return aliases
}

func (s *speller) writeOut(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return s.Import("unsafe") + ".Pointer"
		}
		return t.Name()
	case *types.Named:
		return s.named(t.Obj(), t.TypeArgs())
	case *types.Pointer:
		return "*" + s.write(t.Elem())
	case *types.Slice:
		return "[]" + s.write(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.write(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", s.write(t.Key()), s.write(t.Elem()))
	case *types.Chan:
		keywords := map[types.ChanDir]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}
		return fmt.Sprintf("%s (%s)", keywords[t.Dir()], s.write(t.Elem()))
	case *types.Signature:
		return "func" + s.signature(t)
	case *types.Struct:
		return s.fields(t)
	case *types.Interface:
		if t.Empty() && s.program.Target().Types.Scope().Lookup("any") == nil {
			return "any"
		}
		var methods []string
		for method := range t.Methods() {
			s.possible = s.possible && s.CanSelect(method)
			methods = append(methods, method.Name()+s.signature(method.Signature()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	}
	s.possible = false
	return ""
}

func (s *speller) named(name *types.TypeName, typeArguments *types.TypeList) string {
	if !s.CanRefer(name) {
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
	return fmt.Sprintf("%s[%s]", s.qualified(name), strings.Join(arguments, ", "))
}

func (s *speller) fields(t *types.Struct) string {
	var fields []string
	for i := range t.NumFields() {
		field := t.Field(i)
		s.possible = s.possible && (field.Exported() || s.IsOwn(field.Pkg()))
		var text string
		if field.Embedded() {
			text = s.embedded(field.Type())
		} else {
			text = field.Name() + " " + s.write(field.Type())
		}
		if t.Tag(i) != "" {
			text += fmt.Sprintf(" %q", t.Tag(i))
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
	return fmt.Sprintf("(%s) (%s)", strings.Join(params, ", "), strings.Join(results, ", "))
}
