// Package guard writes the tests under which a generated function may use the hidden fields of another package's
// type, such as time.Time. It does that by casting to a mirror, which is right only while the type is laid out as it
// was, and while its fields mean what they did. A later build may have another version of that package.
//
// It is trusted. It is right because the test compares the name, the offset and the type of every field that the type
// leads to, and for the standard library also the release of Go.
package guard

import (
	"fmt"
	"go/types"
	"go/version"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/reflection"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// A Writer writes tests for one file of glue.
type Writer struct {
	Names *spell.Namer
	Sizes types.Sizes
	// Standard has the packages of the standard library, and GoVersion is its version, such as "go1.26.1".
	Standard  map[*types.Package]bool
	GoVersion string
}

// SameRelease returns a Go expression that holds in a program built with the same release of Go, such as any 1.26.
func (w Writer) SameRelease() string {
	return spell.Template("$isRelease(%q)", version.Lang(w.GoVersion))
}

// SameLayout returns Go expressions that hold while a type is as it is now. The generated file must be able to name it.
func (w Writer) SameLayout(t types.Type) []string {
	d := w.describeAll(t)
	tests := []string{d.test(spell.Template("(*%s)(nil)", w.Names.Type(t)))}
	if d.hidesInLibrary {
		tests = append(tests, w.SameRelease())
	}
	return tests
}

// PointsToLayoutOf returns a Go expression that holds if a pointer is to a type that is laid out as t is now.
func (w Writer) PointsToLayoutOf(pointer string, t types.Type) string {
	return w.describeAll(t).test(pointer)
}

func (w Writer) describeAll(t types.Type) *description {
	d := &description{Writer: w}
	d.number(t)
	for i := 0; i < len(d.types); i++ {
		d.describe(d.types[i])
	}
	return d
}

func (d *description) test(pointer string) string {
	hash := fnv.New64a()
	hash.Write([]byte(d.text.String()))
	return spell.Template("$layoutOf(%s) == %#x", pointer, hash.Sum64())
}

// A description has a line for each type that one leads to. It is the text that $layoutOf writes when it runs.
type description struct {
	Writer
	types []types.Type
	text  strings.Builder
	// hidesInLibrary says that it has an unexported field of the standard library.
	hidesInLibrary bool
}

func (d *description) number(t types.Type) int {
	number := slices.IndexFunc(d.types, func(known types.Type) bool { return types.Identical(known, t) })
	if number < 0 {
		number, d.types = len(d.types), append(d.types, t)
	}
	return number
}

func (d *description) describe(t types.Type) {
	fmt.Fprintf(&d.text, "\n%s %d", reflection.KindOf(t), d.Sizes.Sizeof(t))
	switch t := t.Underlying().(type) {
	case *types.Struct:
		fields := slices.Collect(t.Fields())
		for i, offset := range d.Sizes.Offsetsof(fields) {
			fmt.Fprintf(&d.text, " %s %d %d", fields[i].Name(), offset, d.number(fields[i].Type()))
			d.hidesInLibrary = d.hidesInLibrary || !fields[i].Exported() && d.Standard[fields[i].Pkg()]
		}
	case *types.Map:
		fmt.Fprintf(&d.text, " %d %d", d.number(t.Key()), d.number(t.Elem()))
	case *types.Interface:
		fmt.Fprintf(&d.text, " %d", t.NumMethods())
	case *types.Signature:
		fmt.Fprintf(&d.text, " %d", t.Params().Len())
		for _, variable := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			fmt.Fprintf(&d.text, " %d", d.number(variable.Type()))
		}
	case interface{ Elem() types.Type }:
		fmt.Fprintf(&d.text, " %d", d.number(t.Elem()))
	}
}

// Declarations returns what the tests call.
func (w Writer) Declarations() string {
	var packages []any
	for _, path := range []string{"runtime", "strings", "reflect", "strconv"} {
		packages = append(packages, w.Names.Import(path))
	}
	return spell.Template(declarations, packages...)
}

// declarations take the names of the packages runtime, strings, reflect and strconv. The hash is FNV-1a.
const declarations = `func $isRelease($local_release string) bool {
	_, $local_rest, $local_found := %[2]s.Cut(%[1]s.Version(), $local_release)
	return $local_found && ($local_rest == "" || $local_rest[0] < '0' || $local_rest[0] > '9')
}

func $layoutOf($local_pointer interface{}) uint64 {
	$local_hash := uint64(14695981039346656037)
	$local_write := func($local_text string) {
		for _, $local_c := range []byte($local_text) {
			$local_hash = ($local_hash ^ uint64($local_c)) * 1099511628211
		}
	}
	$local_count := func($local_n int) { $local_write(" " + %[4]s.Itoa($local_n)) }
	$local_types := []%[3]s.Type{%[3]s.TypeOf($local_pointer).Elem()}
	$local_refer := func($local_t %[3]s.Type) {
		$local_i := 0
		for $local_i < len($local_types) && $local_types[$local_i] != $local_t {
			$local_i++
		}
		if $local_i == len($local_types) {
			$local_types = append($local_types, $local_t)
		}
		$local_count($local_i)
	}
	for $local_next := 0; $local_next < len($local_types); $local_next++ {
		$local_t := $local_types[$local_next]
		$local_write("\n" + $local_t.Kind().String())
		$local_count(int($local_t.Size()))
		switch $local_t.Kind() {
		case %[3]s.Struct:
			for $local_i := 0; $local_i < $local_t.NumField(); $local_i++ {
				$local_field := $local_t.Field($local_i)
				$local_write(" " + $local_field.Name)
				$local_count(int($local_field.Offset))
				$local_refer($local_field.Type)
			}
		case %[3]s.Map:
			$local_refer($local_t.Key())
			$local_refer($local_t.Elem())
		case %[3]s.Interface:
			$local_count($local_t.NumMethod())
		case %[3]s.Func:
			$local_count($local_t.NumIn())
			for $local_i := 0; $local_i < $local_t.NumIn(); $local_i++ {
				$local_refer($local_t.In($local_i))
			}
			for $local_i := 0; $local_i < $local_t.NumOut(); $local_i++ {
				$local_refer($local_t.Out($local_i))
			}
		case %[3]s.Ptr, %[3]s.Slice, %[3]s.Array, %[3]s.Chan:
			$local_refer($local_t.Elem())
		}
	}
	return $local_hash
}

`
