package gogen

import (
	"fmt"
	"strconv"
	"strings"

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
	tableNames      namer
	// sharedGlue has the declarations of the glue that an earlier key has printed for all.
	sharedGlue map[string]bool
	// wanted is what the request says of it. It is empty in a bundle's Go.
	wanted gofile.Function
}

func (f *file) newFunction(name, prefix string) *function {
	return &function{
		file: f, name: name, prefix: prefix,
		errors: map[string]string{}, shared: map[[2]string]string{}, exportedNames: namer{},
		firstWithFields: map[string]string{}, elements: map[string]string{}, tables: map[tableKey]string{},
		tableNames: namer{}, sharedGlue: map[string]bool{},
	}
}

// emit prints a program as a package of its own, whose function is Run. A program with foreign
// parts is printed as its glue would call it, and does not compile without that.
func emit(given gofile.Program) ([]byte, error) {
	p, err := decodeProgram(given)
	if err != nil {
		return nil, err
	}
	name := packageName(p.names.Title)
	f := newFile(name, gofile.Declared{"Run": ""})
	f.isWholePackage = true
	f.avoided, f.tooDeepMessage = notTypeNames, fmt.Sprintf("calls nest more than %d deep", p.callLimit)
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
	return f.finish(fmt.Sprintf("%s from the program %s. DO NOT EDIT.", gofile.Header, p.identity), packageDoc)
}

const promise = "It changes no argument but a buffer, and is safe for concurrent use."

// printFile prints the file that a request asks for.
func printFile(request *gofile.Request) ([]byte, error) {
	f, header := newFile(request.Package, request.Declared), gofile.FileHeader
	if request.About != "" {
		header += "\n//\n" + strings.TrimSuffix(comment(request.About), "\n")
	}
	header += "\n\n" + ignoreFile
	if request.Constraint != "" {
		header += "\n\n//go:build " + request.Constraint
	}
	if request.Wrong != "" {
		fmt.Fprintf(&f.glue, failToCompile, request.Wrong)
	}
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
		exported.wanted = wanted
		var err error
		if wanted.Keyed {
			err = exported.printKeyed(wanted.Programs)
		} else {
			_, err = exported.printProgram(wanted.Programs[0], exported.prefix, wanted.Name)
		}
		if err != nil {
			return nil, err
		}
		if len(wanted.Sources) > 0 {
			fmt.Fprintf(&f.glue, mentionSources, wanted.Name, strings.Join(wanted.Sources, "\n_ = "))
		}
		if wanted.Unicode != "" && wanted.NoOriginal {
			f.ending += fmt.Sprintf(requireUnicode, wanted.Name, wanted.Unicode, f.useInGlue("unicode"))
		}
	}
	f.ending = f.ignoreOriginals() + f.ending
	return f.finish(header, request.Doc)
}

const mentionSources = `
// %s was made from these, so a linter is not to call them unused.
func _() {
_ = %s
}
`

// The compiler quotes the reason in its message.
const failToCompile = `
// This file stops a build in which the generated code would be wrong.
var _ struct{} = %q
`

// The keys are equal under another version. The compiler's message starts with what the line directive says.
const requireUnicode = `
// %[1]s holds what was worked out with the tables of Unicode %[2]s, and does not compile with others.
//
//line %[1]s was made with Unicode %[2]s, so generate it again with this Go:1
var _ = map[interface{}]struct{}{0 != 0: {}, %[3]s.Version == %[2]q: {}}
`

// printProgram prints a program as a Go function with this name, and returns its signature.
func (f *function) printProgram(given gofile.Program, prefix, name string) (string, error) {
	doc := ""
	if !f.wanted.Keyed {
		doc = f.doc()
	}
	first, original := gofile.SplitGlue(given.Glue)
	if f.wanted.CallsOriginal || len(first) == 0 && len(original) > 0 {
		p := &program{function: f, prefix: prefix}
		return p.printOriginal(given.Glue, name, fmt.Sprintf("%s// %s calls the original.\n", doc, name))
	}
	p, err := decodeProgram(given)
	if err != nil {
		return "", err
	}
	p.function, p.prefix = f, prefix
	comment := fmt.Sprintf("%s// %s runs the program %s.\n", doc, name, p.identity)
	if !p.embedded {
		return p.printExported(name, comment+"// "+promise+"\n"), nil
	}
	if p.firstGlue, err = readGlue(first, glueEntry); err != nil {
		return "", err
	}
	p.printEmbedded()
	return p.printGlue(given.Glue, name, comment)
}

// doc returns the first paragraphs of the function's doc comment.
func (f *function) doc() string {
	if f.wanted.Doc == "" {
		return ""
	}
	return comment(f.wanted.Doc) + "//\n"
}

const lookupFunction = `
// %[1]sKeys lists, in order, the keys that [%[1]s] knows.
var %[1]sKeys = []string{
%[2]s}

%[5]s// %[1]s returns the function that is specialized for a key, or false if there is none.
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
		if err := f.checkNotHidden("string", "bool", "true", "false", "nil"); err != nil {
			return err
		}
	}
	fmt.Fprintf(section, lookupFunction, f.name, keys, firstSignature, cases, f.doc())
	return nil
}
