// Package closure writes the Go that makes a real function value for a function of SSA, so that generated code can
// return one, or hand one to a call that it keeps.
//
// It is trusted. A function or a method is simply named. A function literal is copied, and the copy is right because
// Go gives a piece of source one meaning wherever it stands, but for its names and its version of the language.
// names.go respells each name so that it stands for the same thing, and moves.go lists what else would change.
// Whatever they cannot show to be the same is not copied.
package closure

import (
	"fmt"
	"go/ast"
	"go/printer"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// Text returns statements that return a function value. They are the body of a function of the glue, which has these
// parameters. The last ones hold the free variables, each in a type that converts to the variable's own.
// It reports false if the generated file cannot make the value.
func Text(program *goinput.Program, namer *spell.Namer, function *ssa.Function, parameters []string) (string, bool) {
	w := &writer{program: program, namer: namer, function: function, parameters: parameters, possible: true}
	w.require(namer.CanName(function.Signature) && function.Signature.Recv() == nil)
	var body string
	literal, isLiteral := function.Syntax().(*ast.FuncLit)
	switch {
	case isLiteral:
		body = w.copyOf(literal)
	case function.Object() == nil:
		// The body of a loop over a function shares hidden state with the function around it.
		return "", false
	case strings.HasSuffix(function.Name(), "$bound"):
		body = "return " + w.method(w.freeVariable(0))
	case strings.HasSuffix(function.Name(), "$thunk"):
		body = "return " + w.method("("+w.typeText(function.Signature.Params().At(0).Type())+")")
	default:
		body = "return " + w.object(function.Object()) + w.typeArguments()
	}
	if !w.possible {
		return "", false
	}
	return body, true
}

// A writer writes one function value. Its text means nothing unless that is still possible at the end.
type writer struct {
	program    *goinput.Program
	namer      *spell.Namer
	function   *ssa.Function
	parameters []string
	possible   bool
}

func (w *writer) require(condition bool) { w.possible = w.possible && condition }

var words = regexp.MustCompile(`[\pL\pN_]+`)

// unhidden returns some text that names things of a package, and requires that no parameter hides one.
func (w *writer) unhidden(text string) string {
	for _, word := range words.FindAllString(text, -1) {
		w.require(!slices.Contains(w.parameters, strings.TrimPrefix(word, gofile.Users)))
	}
	return text
}

func (w *writer) typeText(t types.Type) string {
	w.require(w.namer.CanName(t))
	return w.unhidden(w.namer.Type(t))
}

// object names a type, a constant, a variable or a function of any package.
func (w *writer) object(object types.Object) string {
	// cgo declares such names only for the files that it translates.
	isOfCgo := strings.HasPrefix(object.Name(), "_C") || strings.HasPrefix(object.Name(), "_cgo")
	w.require(w.namer.CanRefer(object) && !isOfCgo && !strings.HasPrefix(object.Name(), gofile.Placeholder))
	return w.unhidden(w.namer.Object(object))
}

// member requires that a field or a method can be written by its name.
func (w *writer) member(member types.Object) {
	w.require(w.namer.CanSelect(member) && !strings.HasPrefix(member.Name(), gofile.Placeholder))
}

// method selects the function's method from a receiver or a type.
func (w *writer) method(from string) string {
	w.member(w.function.Object())
	return from + "." + w.function.Object().Name() + w.typeArguments()
}

func (w *writer) typeArguments() string {
	var arguments []string
	for _, argument := range w.function.TypeArgs() {
		arguments = append(arguments, w.typeText(argument))
	}
	if arguments == nil {
		return ""
	}
	return "[" + strings.Join(arguments, ", ") + "]"
}

// freeVariable returns the parameter that holds a free variable, converted to the variable's type.
func (w *writer) freeVariable(i int) string {
	free := w.function.FreeVars
	return fmt.Sprintf("(%s)(%s)", w.typeText(free[i].Type()), w.parameters[len(w.parameters)-len(free)+i])
}

// copyOf returns statements that return a copy of a function literal.
func (w *writer) copyOf(literal *ast.FuncLit) string {
	c := newCopier(w, literal)
	var text strings.Builder
	for i := range w.function.FreeVars {
		fmt.Fprintf(&text, "%s := %s\n", pointerName(i), w.freeVariable(i))
	}
	c.checkMove()
	for word, spelling := range c.respell() {
		// The syntax is renamed only while it is printed.
		defer func(name string) { word.Name = name }(word.Name)
		word.Name = spelling
	}
	text.WriteString("return ")
	_ = printer.Fprint(&text, w.program.Fset, literal) // a Builder takes any write
	return text.String()
}

// A copier works out the copy of one function literal.
type copier struct {
	*writer
	literal *ast.FuncLit
	// home is the package that has the literal.
	home *goinput.Checked
	// locals has the new name of each local thing, by where it is declared.
	locals map[token.Pos]string
}

func newCopier(w *writer, literal *ast.FuncLit) *copier {
	outermost := w.function
	for outermost.Parent() != nil {
		outermost = outermost.Parent()
	}
	if outermost.Origin() != nil {
		outermost = outermost.Origin()
	}
	home := w.program.Package(outermost.Pkg.Pkg.Path())
	return &copier{writer: w, literal: literal, home: home, locals: map[token.Pos]string{}}
}

// argumentFor returns what a type stands for in this instance, if it is a type parameter, and else the type.
func (c *copier) argumentFor(t types.Type) types.Type {
	for i, argument := range c.function.TypeArgs() {
		if types.Unalias(t) == c.function.TypeParams().At(i) {
			return argument
		}
	}
	return t
}
