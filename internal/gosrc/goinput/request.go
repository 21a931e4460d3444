// Package goinput is what the host gives the stage that lowers Go: a [Request]
// with the source of a package and of all that it imports, and a [Snapshot] of
// the static values for each function that is wanted.
//
// A request needs no file system and holds no absolute path or address. [Check]
// gives its syntax and types, and [Program.Open] reads a snapshot in those types.
// Both ends of the encoding are one release of nauxflow, and it is never stored.
//
// It is trusted. It is right because the host and the stage both use it: they check the same bytes with the same
// go/types, and so agree on each type and its layout.
package goinput

import "github.com/nauxflow/nauxflow/canon"

var requestFormat = canon.Message[Request]{Domain: "NAUXFLOW:go-request:v1"}

// A Request asks for functions of one Go package to be lowered.
type Request struct {
	// GoVersion is the version of the user's toolchain, such as "go1.26.1".
	GoVersion string
	GOARCH    string
	// Packages are in dependency order, without "unsafe". The last holds the entries.
	Packages        []Package
	Specializations []Specialization
	// TestsAreBuilt says that the generated functions are to run in a program that has the packages' tests.
	TestsAreBuilt bool
}

// A Package is the files of one package that the build tags select.
type Package struct {
	Path string
	// GoVersion is the language version of its module, such as "go1.22". It is
	// empty for the standard library.
	GoVersion string
	Standard  bool
	// Imports maps an import as written to a Path, where vendoring makes them differ.
	Imports map[string]string
	Files   []File
	// Unbuilt has its other Go files: its own tests, and the files of other builds. They are not checked.
	// It is empty for the standard library.
	Unbuilt []File
	// Assembly says that it has files of assembly, in any build.
	Assembly bool
	// Bodies says whether the bodies of its functions are checked. If not, the
	// package only declares things, and a call into it is outside the subset.
	Bodies bool
}

// A File is one Go file. Its name, also in every position, is its package's
// path, a slash and its base name.
type File struct {
	Name string
	Text []byte
}

// A Specialization is one block of the HCL file.
type Specialization struct {
	Name string
	// Entry is the function or the method to specialize (see [Program.Entry]), and Func the function to generate.
	Entry, Func string
	// Package is the name in the generated file's package clause.
	Package string
	// StandAlone says that the generated file is outside the source package, so
	// it may import only the standard library and cannot call the original.
	StandAlone bool
	// Replaces says that the generated function is to take the entry's place, and so gets all of its calls.
	Replaces bool
	// Keyed says that the block has for_each. If not, there is one instance.
	Keyed bool
	// Frozen lists the package-level variables that the user promises never change, as "import/path.Name".
	Frozen    []string
	Instances []Instance
}

// An Instance is one set of static values for an entry.
type Instance struct {
	Key string
	// Statics are in the order of the entry's parameters.
	Statics  []Static
	Snapshot Snapshot
}

// A Static says how the value of a static parameter was made, so that generated
// code can make it again when it has to call the original.
type Static struct {
	Parameter string
	// Call is a function of the package that returns T or (T, error), given Args.
	// If it is empty, Args holds one element, which is the value itself.
	Call string
	Args []Data
	// Sensitive says that the arguments come from a sensitive value.
	Sensitive bool
}

// Data is a value for a Go parameter. The host has checked that it fits.
type Data struct {
	// Raw says that Bytes are the value, a string or a []byte. Otherwise they are
	// JSON, for json.Unmarshal into a zero value of the parameter's type.
	Raw   bool
	Bytes []byte
}

// Encode returns the request's canonical bytes.
func (r *Request) Encode() []byte { return requestFormat.Encode(r) }

// DecodeRequest is the reverse of [Request.Encode].
func DecodeRequest(encoded []byte) (*Request, error) { return requestFormat.Decode(encoded) }
