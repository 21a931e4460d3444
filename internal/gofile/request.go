// Package gofile is what the host and the printer agree on: the request of gogen.file, which
// asks for one whole Go file, and the names that a Go package already declares.
//
// It is trusted. It is right because it moves text and reads names, and gives no code a meaning. The contract below
// is what both sides keep to, and where one breaks it the file names something that is not declared, which does not
// compile.
//
// # Embedded programs
//
// A [Program] with Glue was lowered from Go, and is printed as unexported functions for the
// glue to call. The glue is a whole Go file, of any package name. Each identifier in it that
// starts with [Placeholder] is renamed, so that it is private to that one program. The numbers in
// the names below give way to ones that depend only on what is declared.
//
// The printer declares
//
//	func nauxflow_run(PARAMETERS) (RESULTS, bailed bool)
//
// The glue declares the following, and whatever else it needs under the placeholder:
//
//	func nauxflow_entry(...) ...              // the user's signature; it becomes Function.Name
//	type nauxflow_type7 = ...                 // core.ForeignOf(7)
//	func nauxflow_foreign3(PARAMETERS) RESULTS // foreign(3, ...) and foreign_step(3, ...)
//
// For a foreign call whose arguments are all integer literals, it may also declare a function that takes none and gives
// the same. [FixedName] names that, and the printer prefers it.
//
// Each import of the glue has a name that starts with the placeholder. The printer keeps only the
// imports and declarations that nauxflow_entry or the program reaches, and no comments. So
// the glue declares no methods, no init, and no variable for its side effect. The entry may have
//
//	..., nauxflow_failed := nauxflow_run(...)
//	if nauxflow_failed { ... }
//
// and then the if statement is dropped where the program cannot bail.
//
// A second Go file may follow, after [JoinGlue]. It is read only if it is needed, and declares
//
//	func nauxflow_original(...) ...           // the entry's signature; it calls the user's function
//
// If the first file is empty, that function is all that is printed, and it becomes Function.Name.
//
// A declaration whose name starts with [Shared] is the same for all the keys of a function, and is
// printed once. After [Users] comes a name of the user's package, which is printed as it is. After
// [Local] comes that of a local variable, which is printed so that it hides nothing of the package.
//
// In PARAMETERS and RESULTS, a Core value is a list of separate Go values:
//
//	Unit             none
//	Bool, I64, F64   bool, int64, float64
//	Text             string
//	a read-only array  []float64, []int64 or []byte
//	a tuple          the lists of its fields, in order
//	a sum            an int, the constructor's position, and then the lists of all the fields of
//	                 all the constructors, in order
//	a buffer         []byte of Byte; []T if its element's list is one T; else
//	                 []struct{ F0 T0; F1 T1; ... }
//	foreign type n   nauxflow_typeN
//
// If bailed is true, the program raised Bail and the other results mean nothing. Every other
// fault is a panic. A returned array may be one of the program's constants, not a copy.
package gofile

import (
	"bytes"
	"fmt"
	"go/build/constraint"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
)

// Placeholder starts each identifier that the glue and the printed program share.
const Placeholder = "nauxflow_"

// The placeholders that have a meaning of their own.
const (
	Shared = Placeholder + "shared_"
	Users  = Placeholder + "users_"
	Local  = Placeholder + "local_"
)

// FixedName names, less the placeholder, the function that stands for a foreign function with some arguments.
func FixedName(foreign int64, arguments []int64) string {
	name := fmt.Sprint("foreign", foreign)
	for _, argument := range arguments {
		name += strings.Replace(fmt.Sprint("_", argument), "-", "m", 1)
	}
	return name
}

// glueDivider can be in no Go file.
const glueDivider = "\x00"

// JoinGlue returns some glue with another second file.
func JoinGlue(glue, original []byte) []byte {
	first, _ := SplitGlue(glue)
	return slices.Concat(first, []byte(glueDivider), original)
}

// SplitGlue returns the two files of some glue.
func SplitGlue(glue []byte) (first, original []byte) {
	first, original, _ = bytes.Cut(glue, []byte(glueDivider))
	return first, original
}

// MergeGlue returns the first file of some glue with all of the second in it, for a first that uses more of that
// than the original. Each has a package clause, then one import on each line, and then the rest.
func MergeGlue(first, original []byte) []byte {
	head := regexp.MustCompile(`\A(package .*\n)((?:import .*\n|\n)*)`)
	inFirst, inOriginal := head.FindSubmatch(first), head.FindSubmatch(original)
	return slices.Concat(inFirst[0], inOriginal[2], first[len(inFirst[0]):], original[len(inOriginal[0]):])
}

// A Request asks for one Go file.
type Request struct {
	Package string
	// Constraint is what follows //go:build, or is empty.
	Constraint string
	// Wrong, if it is set, asks for a file that only fails to compile, and gives this as the reason.
	Wrong string
	// About is for the header, and Doc is the package's doc comment. Each is plain text, or empty.
	About, Doc string
	Functions  []Function
	// Declared has what the package's other files declare.
	Declared Declared
}

// A Function is one specialization. If it is Keyed, the file has
//
//	func NAME(key string) (func(...) ..., bool)
//	var NAMEKeys = []string{...}
//
// Otherwise it has exactly one program, which is func NAME itself.
type Function struct {
	Name     string
	Keyed    bool
	Programs []Program
	// Doc starts its doc comment, and is plain text.
	Doc string
	// Sources are functions of the package, as Go, that the file is to mention.
	Sources []string
	// CallsOriginal asks for a function that only calls the original. Its programs need only their glue.
	CallsOriginal bool
	// Unicode, if it is set, is the one unicode.Version under which the programs are right. Under any other
	// the function calls the original, or with NoOriginal does not compile.
	Unicode    string
	NoOriginal bool
}

// Exports returns the names that the function declares.
func (f Function) Exports() []string {
	if f.Keyed {
		return []string{f.Name, f.Name + "Keys"}
	}
	return []string{f.Name}
}

// A Program is one admitted residual.
type Program struct {
	Key string
	// Core is the program's canonical bytes, and Names, which may be empty, those of its labels.
	Core, Names []byte
	// Glue is trusted Go source from the lowering, and empty for a program from .nx.
	Glue []byte
	// Lines is empty for a program that is to have no line directives.
	Lines Lines
}

var requestFormat = canon.Message[Request]{Domain: "NAUXFLOW:go-file-request:v1"}

// Encode returns the canonical bytes that gogen.file takes.
func (r *Request) Encode() []byte { return requestFormat.Encode(r) }

// DecodeRequest reads what [Request.Encode] wrote, and refuses a request that makes no sense.
func DecodeRequest(encoded []byte) (*Request, error) {
	request, err := requestFormat.Decode(encoded)
	if err != nil {
		return nil, malformed("it cannot be read: %v", err)
	}
	if !token.IsIdentifier(request.Package) {
		return nil, malformed("%.80q cannot name a package", request.Package)
	}
	if request.Constraint != "" {
		if _, err := constraint.Parse("//go:build " + request.Constraint); err != nil {
			return nil, malformed("%.80q is no build constraint", request.Constraint)
		}
	}
	for _, function := range request.Functions {
		if !token.IsIdentifier(function.Name) {
			return nil, malformed("%.80q cannot name a function", function.Name)
		}
		if len(function.Programs) == 0 || len(function.Programs) > 1 && !function.Keyed {
			return nil, malformed("%s has %d programs", function.Name, len(function.Programs))
		}
	}
	return request, nil
}

func malformed(format string, args ...any) error {
	return diag.New("MalformedGoRequest", "the request for a Go file is wrong: "+format, args...).
		Try("use `nauxflow generate`, with the plugins of the same release")
}
