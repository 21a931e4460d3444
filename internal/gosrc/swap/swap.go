// Package swap puts generated functions in the place of their originals. It is trusted, and gives the files that
// `nauxflow go` lays over a package.
//
// For an entry f and a generated function g, three things change:
//
//   - f is renamed where it stands, so no line of its file moves.
//   - A new f at the end of that file calls g. Every call, method set and function value now leads there.
//   - Wherever g's file names f, it names the renamed original, so a fall-back cannot come round again.
//
// # Why it is right
//
// g does what f does, so only code that can tell a call of f from a call that leads to f could notice. recover can,
// and so can the compiler's directives, and a function with either is refused. So is one with which the package's
// variables would be initialized in another order.
package swap

import (
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// Names returns the name of the function to generate for an entry, and of its file. number tells the entries of one
// package apart. The file comes before the user's, so its variables are ready when theirs are initialized.
func Names(entry string, number int) (function, file string) {
	return "specialized_" + strings.ReplaceAll(entry, ".", "_"), fmt.Sprintf("000000_nauxflow%d.go", number)
}

// originalName is what an entry is renamed to. A method's is not exported, so its type satisfies no new interface.
func originalName(job *load.Job) string {
	return "original_" + strings.ReplaceAll(job.Entry, ".", "_")
}

// A Function is a job that has been generated, and the text of its file.
type Function struct {
	*load.Job
	Generated []byte
}

// A Result is one package with some of its functions swapped.
type Result struct {
	// Files has those that are changed or added, by their paths.
	Files map[string][]byte
	// Refused says why, for each function that stays as it is.
	Refused map[*load.Job]error
}

// Package swaps as many functions of a package as it can. With trimPath, their lines name files as -trimpath does.
func Package(p *load.Package, functions []Function, trimPath bool) (*Result, error) {
	texts := map[string][]byte{}
	for _, file := range p.Root.CompiledGoFiles {
		var err error
		if texts[file], err = p.ReadFile(file); err != nil {
			return nil, err
		}
	}
	s := &swapper{source: p, texts: texts, trimPath: trimPath}
	added := map[string][]byte{}
	for _, f := range functions {
		added[s.pathOf(f.Job)] = f.Generated
	}
	var err error
	if s.before, err = s.check(added); err != nil {
		return nil, err
	}

	result := &Result{Refused: map[*load.Job]error{}}
	var accepted []Function
	for _, f := range functions {
		if err := s.checkEntry(f.Job); err != nil {
			result.Refused[f.Job] = err
		} else {
			accepted = append(accepted, f)
		}
	}
	if result.Files, err = s.swap(accepted); err == nil {
		return result, nil
	}
	// Find out which are at fault.
	var sound []Function
	for _, f := range accepted {
		if files, err := s.swap(append(sound, f)); err != nil {
			result.Refused[f.Job] = s.refuse(f.Job, "%v", err)
		} else {
			result.Files, sound = files, append(sound, f)
		}
	}
	return result, nil
}

// A swapper works on one package.
type swapper struct {
	source *load.Package
	// texts has the files that are compiled, by their paths.
	texts    map[string][]byte
	trimPath bool
	// before is the package with the generated files beside it, and nothing swapped.
	before *checked
}

func (s *swapper) pathOf(job *load.Job) string {
	return filepath.Join(s.source.Folder, filepath.Base(job.File))
}

// checkEntry refuses a function that would behave differently under another name, or beneath another call.
func (s *swapper) checkEntry(job *load.Job) error {
	file, function := s.before.declarationOf(job.Entry)
	if !slices.Contains(s.source.Root.GoFiles, s.before.pathOf(file)) {
		return s.refuse(job, "its file uses cgo")
	}
	if directive := directiveOf(file, function); directive != "" {
		return s.refuse(job, "it has the directive %s", directive)
	}
	recovers := false
	ast.Inspect(function.Body, func(node ast.Node) bool {
		if name, isName := node.(*ast.Ident); isName && s.before.info.Uses[name] == types.Universe.Lookup("recover") {
			recovers = true
		}
		_, isLiteral := node.(*ast.FuncLit)
		return !isLiteral
	})
	if recovers {
		return s.refuse(job, "it calls recover, which works only in the very function that was deferred")
	}
	return nil
}

// directiveOf returns a directive that changes how a function is compiled or called, or "" if it has none.
func directiveOf(file *ast.File, function *ast.FuncDecl) string {
	harmless := []string{"//go:fix", "//go:generate", "//go:linkname", "//go:noinline"}
	previous := file.Name.End()
	if at := slices.Index(file.Decls, ast.Decl(function)); at > 0 {
		previous = file.Decls[at-1].End()
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			word := strings.Fields(comment.Text)[0]
			isBefore := previous <= comment.Pos() && comment.Pos() < function.Pos()
			if isBefore && strings.HasPrefix(word, "//go:") && !slices.Contains(harmless, word) {
				return word
			}
		}
	}
	return ""
}

func (s *swapper) refuse(job *load.Job, format string, args ...any) error {
	_, function := s.before.declarationOf(job.Entry)
	at := s.before.fset.Position(function.Pos())
	refusal := diag.New("NotReplaceable", format, args...).
		Try("move the work to a function that this one calls, and replace that")
	refusal.Place = diag.Place{File: at.Filename, Line: at.Line}
	return refusal
}

// swap returns the files that differ once some functions are swapped.
func (s *swapper) swap(functions []Function) (map[string][]byte, error) {
	files, edits := map[string][]byte{}, map[string][]edit{}
	for _, f := range functions {
		file, function := s.before.declarationOf(f.Entry)
		own, generated, directive := s.before.pathOf(file), s.pathOf(f.Job), s.lineDirective(function)
		edits[own] = append(edits[own],
			s.before.rename(function.Name, originalName(f.Job)),
			edit{at: len(s.texts[own]), text: "\n" + directive + "\n" + s.forwarder(f.Job, function, s.texts[own])})
		files[generated] = placeTheRest(apply(f.Generated, s.redirections(f.Job, function)), directive)
	}
	for file, list := range edits {
		files[file] = apply(s.texts[file], list)
	}
	after, err := s.check(files)
	if err != nil {
		return nil, err
	}
	return files, s.before.sameInitialization(after, s.texts)
}

// redirections has a generated file name the original wherever it names its entry.
func (s *swapper) redirections(job *load.Job, entry *ast.FuncDecl) (edits []edit) {
	for node := range ast.Preorder(s.before.files[s.pathOf(job)]) {
		if name, isName := node.(*ast.Ident); isName && s.before.info.Uses[name] == s.before.info.Defs[entry.Name] {
			edits = append(edits, s.before.rename(name, originalName(job)))
		}
	}
	return edits
}

// forwarder declares the entry anew, as a call of the generated function. It also mentions the original, so that a
// variable whose initializer calls it still waits for all that the original reads.
func (s *swapper) forwarder(job *load.Job, entry *ast.FuncDecl, source []byte) string {
	text := func(node ast.Node) string {
		return string(source[s.before.offsetOf(node.Pos()):s.before.offsetOf(node.End())])
	}
	var arguments []string
	declare := func(list *ast.FieldList) string {
		var parameters []string
		for _, declared := range load.EachField(list) {
			name := fmt.Sprint("nauxflow", len(arguments))
			parameters = append(parameters, name+" "+text(declared))
			if _, isVariadic := declared.(*ast.Ellipsis); isVariadic {
				name += "..."
			}
			arguments = append(arguments, name)
		}
		return "(" + strings.Join(parameters, ", ") + ")"
	}
	header, original := "func ", originalName(job)
	if entry.Recv != nil {
		header += declare(entry.Recv) + " "
		original = "(" + text(entry.Recv.List[0].Type) + ")." + original
	}
	header += entry.Name.Name + declare(entry.Type.Params)
	var results []string
	for _, declared := range load.EachField(entry.Type.Results) {
		results = append(results, text(declared))
	}
	call := job.Func + "(" + strings.Join(arguments, ", ") + ")"
	if results != nil {
		header, call = header+" ("+strings.Join(results, ", ")+")", "return "+call
	}
	return fmt.Sprintf("%s { _ = %s; %s }\n", header, original, call)
}

// lineDirective returns the comment that puts the next line where a function is declared.
func (s *swapper) lineDirective(function *ast.FuncDecl) string {
	at := s.before.fset.Position(function.Pos())
	if below, err := filepath.Rel(s.source.Folder, at.Filename); err == nil && s.trimPath {
		// An absolute path would make the binary depend on where the module is.
		at.Filename = path.Join(s.source.Root.PkgPath, filepath.ToSlash(below))
	}
	return gofile.Line{File: at.Filename, Number: at.Line}.Directive()
}
