package gogen

import (
	"fmt"
	"strconv"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// A function prints one exported function. With for_each it has a program for each key, and
// those share what is here.
type function struct {
	*file
	name string
	// prefix starts each name that is private to the function.
	prefix string
	// errors has the Go variable for each fault.
	errors map[string]string
	// shared has the name that was found for a wanted name and a definition.
	shared        map[[2]string]string
	exportedNames namer
	// firstWithFields has the wanted name of the first tuple that had a definition.
	firstWithFields map[string]string
	elements        map[string]string
	tables          map[tableKey]string
}

func (f *file) newFunction(name, prefix string) *function {
	return &function{
		file: f, name: name, prefix: prefix,
		errors: map[string]string{}, shared: map[[2]string]string{}, exportedNames: namer{},
		firstWithFields: map[string]string{}, elements: map[string]string{}, tables: map[tableKey]string{},
	}
}

// emit prints a program as a package of its own, whose function is Run. A program with foreign
// parts is printed as its glue would call it, and does not compile without that.
func emit(given gofile.Program) ([]byte, error) {
	p, err := decodeProgram(given)
	if err != nil {
		return nil, err
	}
	f := newFile(gofile.Declared{"Run": ""})
	f.avoided, f.tooDeepMessage = notTypeNames, fmt.Sprintf("calls nest more than %d deep", p.callLimit)
	name := packageName(p.names.Title)
	packageDoc := "Package " + name + " is a specialized program. Call [Run]."
	if p.embedded {
		p.function, p.prefix = f.newFunction("", gofile.Placeholder), gofile.Placeholder
		p.printEmbedded()
		packageDoc = "Package " + name + " shows a program that uses Go's own values.\n" +
			"It compiles only as `nauxflow generate` writes it."
	} else {
		p.function = f.newFunction("", "")
		p.printExported("Run", "// Run runs the program. "+promise+"\n")
	}
	return f.finish(fmt.Sprintf("%s from the program %s. DO NOT EDIT.", gofile.Header, p.identity), packageDoc, name)
}

const promise = "It changes no argument but a buffer, and is safe for concurrent use."

// printFile prints the file that a request asks for.
func printFile(request *gofile.Request) ([]byte, error) {
	f := newFile(request.Declared)
	for _, wanted := range request.Functions {
		for _, name := range wanted.Exports() {
			if f.isDeclared(name) {
				return nil, diag.New("GoNameTaken", "package %s already declares %s", request.Package, name).
					Try("give the go block another func")
			}
			f.declared[name] = ""
		}
	}
	for _, wanted := range request.Functions {
		exported := f.newFunction(wanted.Name, f.privatePrefix(wanted.Name))
		var err error
		if wanted.Keyed {
			err = exported.printKeyed(wanted.Programs)
		} else {
			_, err = exported.printProgram(wanted.Programs[0], exported.prefix, wanted.Name)
		}
		if err != nil {
			return nil, err
		}
	}
	return f.finish(gofile.FileHeader, request.Doc, request.Package)
}

// printProgram prints a program as a Go function with this name, and returns its signature.
func (f *function) printProgram(given gofile.Program, prefix, name string) (string, error) {
	p, err := decodeProgram(given)
	if err != nil {
		return "", err
	}
	p.function, p.prefix = f, prefix
	comment := fmt.Sprintf("// %s runs the program %s.\n", name, p.identity)
	if !p.embedded {
		return p.printExported(name, comment+"// "+promise+"\n"), nil
	}
	p.printEmbedded()
	return p.printGlue(given.Glue, name, comment)
}

const lookupFunction = `
// %[1]sKeys lists, in order, the keys that [%[1]s] knows.
var %[1]sKeys = []string{
%[2]s}

// %[1]s returns the function that is specialized for a key, or false if there is none.
func %[1]s(key string) (func%[3]s, bool) {
switch key {
%[4]s}
return nil, false
}
`

func (f *function) printKeyed(programs []gofile.Program) error {
	var keys, cases []byte
	var firstSignature string
	labels := namer{}
	for i, given := range programs {
		prefix := f.prefix + labels.take(camelCase("key "+given.Key)) + "_"
		signature, err := f.printProgram(given, prefix, prefix+"entry")
		if err != nil {
			return err
		}
		if i == 0 {
			firstSignature = signature
		}
		if signature != firstSignature {
			return diag.New("KeysDiffer", "%s would be func%s for the key %.80q, but func%s for %.80q",
				f.name, firstSignature, programs[0].Key, signature, given.Key).
				Try("give every key the same entry and static parameters, or split the specialization")
		}
		key := strconv.QuoteToASCII(given.Key)
		keys = fmt.Appendf(keys, "%s,\n", key)
		cases = fmt.Appendf(cases, "case %s:\nreturn %sentry, true\n", key, prefix)
	}
	section := &f.declarations
	if programs[0].Glue != nil {
		section = &f.glue
	}
	fmt.Fprintf(section, lookupFunction, f.name, keys, firstSignature, cases)
	return nil
}
