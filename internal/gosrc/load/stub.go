package load

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// A stub stands in for a generated function, which other files may already call. It is
// added to the end of the entry's own file, where the entry's types mean the same and
// nothing is moved.

// A stubStyle says what a stub does.
type stubStyle int

const (
	// declareOnly gives a function with no body, for go/types and the lowering.
	declareOnly stubStyle = iota
	// callOriginal gives one that works, for the helper program.
	callOriginal
)

// NeedsStub reports whether the job generates a function into the source package.
func (job *Job) NeedsStub() bool { return job.File != "" && !job.StandAlone }

func (job *Job) lacksStub() bool { return job.NeedsStub() && job.Err != nil }

// withStubs returns the files of a package, with a stub for each job that needs one and is not yet generated.
func (p *Package) withStubs(files []goinput.File, style stubStyle, generated map[*Job]string) []goinput.File {
	type declaration struct {
		file   int
		syntax *ast.FuncDecl
		text   func(ast.Node) string
	}
	declarations := map[string]declaration{}
	var names []string
	for i, file := range files {
		fset := token.NewFileSet()
		// A syntax error is reported when the package is checked.
		parsed, _ := parser.ParseFile(fset, file.Name, file.Text, parser.SkipObjectResolution)
		text := func(node ast.Node) string {
			return string(file.Text[fset.Position(node.Pos()).Offset:fset.Position(node.End()).Offset])
		}
		for _, one := range parsed.Decls {
			if function, ok := one.(*ast.FuncDecl); ok {
				name := entryName(function)
				declarations[name], names = declaration{i, function, text}, append(names, name)
			}
		}
	}
	files = slices.Clone(files)
	for number, job := range p.Jobs {
		entry, found := declarations[job.Entry]
		_, taken := declarations[job.Func]
		switch {
		case !job.NeedsStub() || generated[job] != "":
		case !found:
			job.Err = p.noSuchEntry(job.Entry, names)
		case taken:
			holder := filepath.Base(files[declarations[job.Func].file].Name)
			job.Err = diag.New("NameTaken", "%s already declares %s", holder, job.Func).
				Try("give the go block another func, or delete that file if it was generated under an old name")
		case isGenericFunction(entry.syntax):
			job.Err = hasTypeParameters(job.Entry, codeEntry)
		default:
			stub := job.stub(number, entry.syntax, entry.text, style)
			files[entry.file].Text = slices.Concat(files[entry.file].Text, []byte(stub))
		}
	}
	return files
}

func entryName(function *ast.FuncDecl) string {
	return strings.TrimPrefix(gofile.ReceiverOf(function)+"."+function.Name.Name, ".")
}

// Declaration returns where a file declares an entry, or nil if it does not.
func Declaration(file *ast.File, entry string) *ast.FuncDecl {
	for _, one := range file.Decls {
		if function, isFunction := one.(*ast.FuncDecl); isFunction && entryName(function) == entry {
			return function
		}
	}
	return nil
}

// isGenericFunction reports whether a function has type parameters, or is a method of a type that has.
func isGenericFunction(function *ast.FuncDecl) bool {
	for _, receiver := range EachField(function.Recv) {
		for node := range ast.Preorder(receiver) {
			switch node.(type) {
			case *ast.IndexExpr, *ast.IndexListExpr:
				return true
			}
		}
	}
	return function.Type.TypeParams != nil
}

// stub returns the declarations that the job's generated file would hold.
func (job *Job) stub(number int, entry *ast.FuncDecl, text func(ast.Node) string, style stubStyle) string {
	var parameters, arguments, results []string
	statics := 0
	for name, declared := range EachField(entry.Recv, entry.Type.Params) {
		variadic := ""
		valueType, isVariadic := strings.CutPrefix(text(declared), "...")
		if isVariadic {
			valueType, variadic = "[]"+valueType, "..."
		}
		if job.IsStatic(name) {
			arguments = append(arguments, fmt.Sprintf("*nauxflowStatics[%d].(*%s)%s", statics, valueType, variadic))
			statics++
			continue
		}
		parameter := fmt.Sprintf("nauxflow%d", len(parameters))
		parameters = append(parameters, parameter+" "+text(declared))
		arguments = append(arguments, parameter+variadic)
	}
	for _, declared := range EachField(entry.Type.Results) {
		results = append(results, text(declared))
	}
	signature := fmt.Sprintf("(%s) (%s)", strings.Join(parameters, ", "), strings.Join(results, ", "))
	callee := entry.Name.Name
	for _, receiver := range EachField(entry.Recv) {
		callee = "(" + text(receiver) + ")." + callee
	}
	call := fmt.Sprintf("%s(%s)", callee, strings.Join(arguments, ", "))
	if len(results) > 0 {
		call = "return " + call
	}

	header, keys := fmt.Sprintf("\nfunc %s%s", job.Func, signature), ""
	body := fmt.Sprintf(`nauxflowStatics, _ := nauxflowStubStatics%d(""); _ = nauxflowStatics; %s`, number, call)
	if job.Keyed {
		header = fmt.Sprintf("\nfunc %s(nauxflowKey string) (func%s, bool)", job.Func, signature)
		body = fmt.Sprintf("nauxflowStatics, nauxflowOK := nauxflowStubStatics%d(nauxflowKey); _ = nauxflowStatics; "+
			"if !nauxflowOK { return nil, false }; return func%s { %s }, true", number, signature, call)
		keys = fmt.Sprintf("var %sKeys = %#v\n", job.Func, job.keys())
	}
	switch {
	case style == declareOnly:
		return header + "\n" + keys
	case job.Err != nil:
		body = fmt.Sprintf("panic(%q)", job.Err.Error())
	}
	return header + " { " + body + " }\n" + keys
}

func (job *Job) keys() []string {
	keys := []string{}
	for _, instance := range job.AllInstances() {
		keys = append(keys, instance.Key)
	}
	slices.Sort(keys)
	return keys
}

// EachField yields the name and type of each parameter or result.
func EachField(lists ...*ast.FieldList) iter.Seq2[string, ast.Expr] {
	var fields []*ast.Field
	for _, list := range lists {
		if list != nil {
			fields = append(fields, list.List...)
		}
	}
	return func(yield func(string, ast.Expr) bool) {
		for _, field := range fields {
			if len(field.Names) == 0 && !yield("_", field.Type) {
				return
			}
			for _, name := range field.Names {
				if !yield(name.Name, field.Type) {
					return
				}
			}
		}
	}
}
