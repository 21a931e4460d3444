package original

import (
	"go/ast"
	"go/printer"
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/route"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// An originalWriter writes the glue's second file, for all the instances of a job.
type originalWriter struct {
	*file
	mayWrite bool
	// rebuilder is made when it is first needed.
	rebuilder *rebuilder
	// accesses remembers what findAccesses gives for each instance.
	accesses map[*goinput.Heap]map[int]*access
	// doubts remembers the answers of whyNotRepeatable.
	doubts map[*types.Func]*constancy.Doubt
}

// A staticValue is one static parameter of one instance.
type staticValue struct {
	goinput.Static
	// number is its place among the instance's statics, and position among the entry's parameters.
	number, position int
	heap             *goinput.Heap
	recorded         goinput.Value
}

// An Instance has the ways to call the original with one set of static values.
type Instance struct {
	golowered.Original
	// Parameters are those of the values that are made once, and so can be the roots of routes.
	Parameters []route.Parameter
}

// Write returns, for each instance, the ways to call the original. mayWrite says that it may change its static values.
func Write(input Input, mayWrite bool) []Instance {
	j := &job{Input: input, params: goinput.ParametersOf(input.Entry.Object().(*types.Func))}
	originals := make([]Instance, len(j.Heaps))
	if j.Wanted.StandAlone {
		return originals
	}
	f := &file{j, spell.New(j.Program, j.Standard, false)}
	w := &originalWriter{
		file: f, accesses: map[*goinput.Heap]map[int]*access{}, doubts: map[*types.Func]*constancy.Doubt{},
		mayWrite: mayWrite,
	}
	for i, heap := range j.Heaps {
		for position, param := range j.params {
			if number := j.StaticPosition(param); number >= 0 {
				static := j.Wanted.Instances[i].Statics[number]
				value := staticValue{static, number, position, heap, heap.Parameter(number, param.Type())}
				ways, copied := w.ways(value)
				originals[i].add(value, ways, copied)
			}
		}
	}
	call := w.call()
	if w.rebuilder != nil {
		call += w.rebuilder.declarations()
	}
	file := []byte(w.Header() + call)
	for i := range originals {
		originals[i].Call = file
	}
	return originals
}

func (i *Instance) add(value staticValue, ways golowered.Static, copied route.Part) {
	i.Statics = append(i.Statics, ways)
	if canRepeat := ways.Repeated.Go != nil; canRepeat || copied != nil {
		i.Parameters = append(i.Parameters, route.Parameter{
			Name: value.Parameter, Value: value.recorded, Address: template("$staticAt%d()", value.number),
			Copy: copied, CanRepeat: canRepeat,
		})
	}
}

// ways returns the ways to make a static value. If one is a copy that is made once, copied says what that has.
func (w *originalWriter) ways(value staticValue) (static golowered.Static, copied route.Part) {
	static = golowered.Static{Parameter: value.Parameter}
	if value.Call != "" && len(value.Args) == 0 {
		// Calling it again gives nothing away, and is right in any build.
		static.Repeated, static.Unshown = w.waysToRepeat(value, texts{})
		if static.Repeated.Go != nil {
			return static, nil
		}
	}
	if w.rebuilder == nil {
		w.rebuilder = newRebuilder(w.file)
	}
	if w.accesses[value.heap] == nil {
		w.accesses[value.heap] = w.rebuilder.readable.findAccesses(value.heap)
	}
	path := w.accesses[value.heap][value.position]
	found := w.rebuilder.readable.textsOf(value, path)
	static.Repeated, static.Unshown = w.waysToRepeat(value, found)
	if value.Sensitive {
		static.Secrets = found.read
	}
	if w.mayWrite && gotype.Holds(value.recorded.Type, gotype.IsReference) {
		// A copy shares no memory with the variables, and may have twice what the value has once.
		static.Rebuilt = golowered.Making{WhyNot: "the original may write to it"}
		return static, nil
	}
	if path == nil {
		static.Rebuilt = w.making(value, madeEachTime, "")
		return static, nil
	}
	if literal := plainLiteral(value.recorded, path); literal != "" {
		static.Rebuilt = w.making(value, madeEachTime, code("%s = %s\n", madeValue, literal))
		return static, nil
	}
	statement, whyNot := w.rebuilder.rebuild(value, path)
	static.Rebuilt = w.making(value, madeOnce, statement)
	if whyNot != "" {
		static.Rebuilt = golowered.Making{WhyNot: whyNot}
		return static, nil
	}
	return static, part{w.rebuilder.readable, value.heap, path}
}

// Each of these declares $staticN, which gives a static value. They take N, the value's type, the
// name of package sync, and what follows the name of a function that makes the value.
const (
	madeEachTime = "func $static%[1]d%[4]s\n"

	// The variables have no initializers, so this works before those of the package have run. Go inlines the two
	// functions that give the value.
	madeOnce = `var $once%[1]d %[3]s.Once

var $made%[1]d %[2]s

func $keep%[1]d() { $made%[1]d = $make%[1]d() }

func $static%[1]d() %[2]s {
	$once%[1]d.Do($keep%[1]d)
	return $made%[1]d
}

func $staticAt%[1]d() *%[2]s {
	$once%[1]d.Do($keep%[1]d)
	return &$made%[1]d
}

func $make%[1]d%[4]s
`
)

// madeValue is what the statements that make a static value set.
const madeValue = gofile.Local + "value"

// making returns the declarations that give a static value, from one of the forms above and statements that set it.
func (w *originalWriter) making(value staticValue, form, statements string) golowered.Making {
	t := w.writtenParameter(w.Entry.Object(), value.position)
	function := code("() (%s %s) {\n%sreturn\n}\n", madeValue, t, statements)
	return golowered.Making{Go: []byte(template(form, value.number, t, w.Import("sync"), function))}
}

// call returns the function that calls the original.
func (w *originalWriter) call() string {
	var params, arguments, results, resultTypes []string
	for i, param := range w.params {
		name, t, dots := w.ArgumentName(i), w.writtenParameter(w.Entry.Object(), i), ""
		if w.Entry.Signature.Variadic() && i == len(w.params)-1 {
			t, dots = "..."+strings.TrimPrefix(t, "[]"), "..."
		}
		if number := w.StaticPosition(param); number >= 0 {
			name = template("$static%d()", number)
		} else {
			params = append(params, name+" "+t)
		}
		arguments = append(arguments, name+dots)
	}
	for i, t := range typesOfFields(w.declarationOf(w.Entry.Object()).Type.Results) {
		resultTypes = append(resultTypes, w.written(t))
		results = append(results, w.ResultName(i)+" "+resultTypes[i])
	}
	callee := w.Object(w.Entry.Object())
	if w.Entry.Signature.Recv() != nil {
		callee, arguments = arguments[0]+"."+w.Entry.Name(), arguments[1:]
	}
	keyword, declared := "", ""
	if len(results) > 0 {
		keyword = "return "
	}
	body := code("%s%s(%s)", keyword, callee, strings.Join(arguments, ", "))
	if len(params) < len(w.params) {
		body, declared = throughLiteral(keyword, body, resultTypes)
	}
	return template("func $original(%s) (%s) {\n%s\n}\n\n",
		strings.Join(params, ", "), strings.Join(results, ", "), body) + declared
}

// throughLiteral puts a function's body into a literal. A function that fetches a static value and calls the original
// is too long for Go to inline, and a call costs a tenth of a look-up in a map. Go does not count a literal that is
// passed on, and then inlines that too. keyword is "return " or empty.
func throughLiteral(keyword, body string, resultTypes []string) (newBody, declared string) {
	var aliases []string // since a parameter may hide a type's name
	for i, t := range resultTypes {
		aliases = append(aliases, template("$returned%d", i))
		declared += code("type %s = %s\n\n", aliases[i], t)
	}
	results := strings.Join(aliases, ", ")
	declared += template("func $inlined(call func() (%[1]s)) (%[1]s) { %[2]scall() }\n\n", results, keyword)
	return template("%s$inlined(func() (%s) {\n%s\n})", keyword, results, body), declared
}

// declarationOf returns the syntax of a function of the source package.
func (j *job) declarationOf(function types.Object) *ast.FuncDecl {
	for _, file := range j.Target().Files {
		for _, declaration := range file.Decls {
			if found, ok := declaration.(*ast.FuncDecl); ok && found.Name.Pos() == function.Pos() {
				return found
			}
		}
	}
	panic("original: no declaration of " + function.Name())
}

// typesOfFields returns the type of each parameter or result.
func typesOfFields(list *ast.FieldList) []ast.Expr {
	if list == nil {
		return nil
	}
	var all []ast.Expr
	for _, field := range list.List {
		all = append(all, slices.Repeat([]ast.Expr{field.Type}, max(len(field.Names), 1))...)
	}
	return all
}

// writtenParameter returns the type of a function's parameter, which is a slice if it is variadic. A receiver counts.
func (f *file) writtenParameter(function types.Object, position int) string {
	declaration := f.declarationOf(function)
	t := append(typesOfFields(declaration.Recv), typesOfFields(declaration.Type.Params)...)[position]
	if variadic, ok := t.(*ast.Ellipsis); ok {
		return "[]" + f.written(variadic.Elt)
	}
	return f.written(t)
}

// written returns a type as the source package writes it. Unlike what Type gives, that is right also in
// a build where an alias or a constant in it stands for something else.
func (f *file) written(t ast.Expr) string {
	isSelected := map[*ast.Ident]bool{}
	for node := range ast.Preorder(t) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			isSelected[selector.Sel] = true
		}
		word, _ := node.(*ast.Ident)
		object := f.Target().Info.Uses[word]
		if object == nil || object.Pkg() == nil || isSelected[word] {
			continue
		}
		// The syntax is renamed only while it is printed.
		defer func(name string) { word.Name = name }(word.Name)
		if imported, ok := object.(*types.PkgName); ok {
			word.Name = f.Import(imported.Imported().Path())
		} else if object.Parent() == object.Pkg().Scope() {
			word.Name = f.Object(object)
		}
	}
	var text strings.Builder
	_ = printer.Fprint(&text, f.Fset, t) // a Builder takes any write
	return text.String()
}
