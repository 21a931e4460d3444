package gogen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// An api is the signature of an exported function.
type api struct {
	*program
	signature  string
	parameters []apiField
	// result is nil if the function returns only an error.
	result *apiType
	// copiesArrays says that an array in the result may be a constant, which a caller must not reach.
	copiesArrays bool
}

// An apiType is a Go type that a caller writes. It is one atom, or else a struct whose fields
// have the atoms of its Core type, in the same order.
type apiType struct {
	goType   string
	isStruct bool
	fields   []apiField
	// readOnly marks a read-only array that is a slice.
	readOnly bool
}

type apiField struct {
	name string
	*apiType
}

func (p *program) newAPI() *api {
	a, entry := &api{program: p}, p.core.Function(p.core.Entry)
	parameters, resultShape := p.names.Signature(p.core)
	names, takesBuffer := namer{}, false
	var declarations, results []string
	for _, parameter := range parameters {
		field := apiField{names.take(parameterName(parameter.Name)), p.expose(parameter.Type, parameter.Shape)}
		a.parameters = append(a.parameters, field)
		declarations = append(declarations, field.name+" "+field.goType)
		takesBuffer = takesBuffer || parameter.Type.HasBuffer()
	}
	if !takesBuffer || entry.Result.Kind() != core.KindUnit {
		a.result = p.expose(entry.Result, resultShape)
		results = append(results, a.result.goType)
	}
	a.signature = signature(declarations, append(results, "error"))
	isConstant := func(let *core.Let) bool { return let.Value.Kind == core.Constant }
	a.copiesArrays = slices.ContainsFunc(p.core.Functions, func(f *core.Function) bool { return hasLet(f, isConstant) })
	return a
}

// arguments takes the parameters apart.
func (a *api) arguments() []*atom {
	var atoms []*atom
	var visit func(path string, t *apiType)
	visit = func(path string, t *apiType) {
		if !t.isStruct {
			isParameter := !strings.Contains(path, ".")
			atoms = append(atoms, &atom{text: path, goType: t.goType, functionWide: isParameter, read: true})
		}
		for _, field := range t.fields {
			visit(path+"."+field.name, field.apiType)
		}
	}
	for _, parameter := range a.parameters {
		visit(parameter.name, parameter.apiType)
	}
	return atoms
}

// results puts the result together.
func (a *api) results(atoms []*atom) []string {
	if a.result == nil {
		return nil
	}
	var build func(t *apiType) string
	build = func(t *apiType) string {
		if t.isStruct {
			fields := make([]string, len(t.fields))
			for i, field := range t.fields {
				fields[i] = field.name + ": " + build(field.apiType)
			}
			return t.goType + "{" + commas(fields) + "}"
		}
		next := atoms[0]
		atoms = atoms[1:]
		if t.readOnly && a.copiesArrays {
			return a.use("slices") + ".Clone(" + next.useTyped() + ")"
		}
		return next.use()
	}
	return []string{build(a.result)}
}

func (a *api) zeroResults() []string {
	switch {
	case a.result == nil:
		return nil
	case a.result.isStruct:
		return []string{a.result.goType + "{}"}
	}
	return []string{zeroOf(a.result.goType)}
}

// expose returns the Go type for a Core type as the user declared it, and declares it if it is new.
func (p *program) expose(t *core.Type, shape *core.Shape) *apiType {
	switch t.Kind() {
	case core.KindUnit:
		return &apiType{goType: "struct{}", isStruct: true}
	case core.KindTuple:
		return p.exposeTuple(t, shape)
	case core.KindSum:
		return p.exposeSum(t, shape)
	}
	return &apiType{goType: p.atomType(t), readOnly: t.Kind() == core.KindArray && !isText(t)}
}

func (p *program) exposeTuple(t *core.Type, shape *core.Shape) *apiType {
	tuple, names := &apiType{isStruct: true}, namer{}
	for i, field := range t.Fields() {
		name := "F" + strconv.Itoa(i)
		if shape.NamesFields(len(t.Fields())) {
			name = p.exportedOr(shape.Fields[i], name)
		}
		tuple.fields = append(tuple.fields, apiField{names.take(name), p.expose(field, shape.Part(i))})
	}
	definition := "struct {\n" + fieldLines(tuple.fields) + "}"

	// A type with no name of its own is the first that has the same fields.
	wanted := "Tuple"
	if shape != nil && shape.Name != "" {
		wanted = p.exportedOr(shape.Name, wanted)
	} else if first := p.firstWithFields[definition]; first != "" {
		wanted = first
	}
	tuple.goType = p.declareType(wanted, definition, "is a tuple.")
	if p.firstWithFields[definition] == "" {
		p.firstWithFields[definition] = wanted
	}
	return tuple
}

func (p *program) exposeSum(t *core.Type, shape *core.Shape) *apiType {
	sum, names := &apiType{isStruct: true}, namer{}
	var labels []string
	for i, constructor := range t.Constructors() {
		label := camelCase(constructor.Name)
		if label == "" {
			label = "Case" + strconv.Itoa(i)
		}
		labels = append(labels, label)
		for j, field := range constructor.Fields {
			name := names.take(label + strconv.Itoa(j))
			sum.fields = append(sum.fields, apiField{name, p.expose(field, shape.Part(i).Part(j))})
		}
	}
	// The labels are part of the definition, so that sums that differ only in them are not shared.
	definition := "struct {\n// One of " + commas(labels) + ".\nTag int\n" + fieldLines(sum.fields) + "}"
	const comment = "is a sum. Tag says which constructor it is, and so which fields count."
	sum.goType = p.declareType(p.exportedOr(t.Name(), "Sum"), definition, comment)
	sum.fields = slices.Insert(sum.fields, 0, apiField{"Tag", &apiType{goType: "int"}})
	p.declareTags(sum.goType, labels)
	return sum
}

func fieldLines(fields []apiField) string {
	var lines strings.Builder
	for _, field := range fields {
		lines.WriteString(field.name + " " + field.goType + "\n")
	}
	return lines.String()
}

func (f *function) declareType(wanted, definition, comment string) string {
	name, place := f.share(wanted, definition)
	switch place {
	case here:
		fmt.Fprintf(&f.declarations, "\n// %[1]s %[2]s\ntype %[1]s %[3]s\n", name, comment, definition)
	case elsewhere:
		f.outline(name, "type "+name+" "+definition)
	}
	return name
}

func (f *function) declareTags(sum string, labels []string) {
	var constants strings.Builder
	for i, label := range labels {
		name, place := f.share(f.exportedOr(sum+label, sum+"Case"), "= "+strconv.Itoa(i))
		switch place {
		case here:
			fmt.Fprintf(&constants, "%s = %d\n", name, i)
		case elsewhere:
			f.outline(name, fmt.Sprintf("const %s = %d", name, i))
			fmt.Fprintf(&f.declarations, tagAssertion, name, i)
		}
	}
	if constants.Len() > 0 {
		fmt.Fprintf(&f.declarations, "\n// The values of %s.Tag.\nconst (\n%s)\n", sum, &constants)
	}
}

const tagAssertion = `
// If this does not compile, %[1]s has changed: generate this file again.
var _ = [1]bool{}[%[1]s-%[2]d]
`

const tooDeep = "TooDeep"

// declareErrors declares the four errors that every package has, and any other that p may return.
func (p *program) declareErrors() {
	faults := []string{core.Overflow.String(), core.Bounds.String(), core.DivisionByZero.String(), tooDeep}
	for _, fault := range []core.Fault{core.Panic, core.Bail} {
		if p.mayRaise(fault) {
			faults = append(faults, fault.String())
		}
	}
	var variables, errorTypes strings.Builder
	for _, fault := range faults {
		message := fault
		if fault == tooDeep {
			message = p.tooDeepMessage
		}
		// A call of errors.New might not have been made yet, if the package is still being initialized.
		// Files that older releases generated have one, and their errors can be shared all the same.
		byCall := fmt.Sprintf("= %s.New(%q)", p.importName("errors"), message)
		definition := "error = nx" + ownName + "Type{}"
		if p.isWholePackage || p.declared["Err"+fault] == gofile.Words("Err"+fault+" "+byCall) {
			definition = byCall
		}
		name, place := p.share("Err"+fault, definition)
		switch {
		case place == here && definition == byCall:
			fmt.Fprintf(&variables, "%s = %s.New(%q)\n", name, p.use("errors"), message)
		case place == here:
			fmt.Fprintf(&variables, "%s %s\n", name, strings.ReplaceAll(definition, ownName, name))
			fmt.Fprintf(&errorTypes, errorType, name, message)
		case place == elsewhere:
			p.outline(name, "var "+name+" error")
		}
		p.errors[fault] = name
	}
	if variables.Len() > 0 {
		fmt.Fprintf(&p.declarations, "\n// The errors that a specialized program may return.\nvar (\n%s)\n%s",
			&variables, &errorTypes)
	}
}

const errorType = `
type nx%[1]sType struct{}

func (nx%[1]sType) Error() string { return %[2]q }
`
