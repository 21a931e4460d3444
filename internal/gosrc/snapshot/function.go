package snapshot

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/lazy"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// code is a function of the running program, as the source has it.
type code struct {
	// unknown, if set, describes a function that could not be found in the source.
	unknown  string
	function goinput.Function
	receiver types.Type
	captured []capturedVariable
	// Either declared or literal is set.
	declared *types.Func
	literal  *load.Body
}

// A capturedVariable says where a closure keeps a variable.
type capturedVariable struct {
	name   string
	t      types.Type
	offset int64
	// byAddress says that the closure holds a pointer to the variable, not a copy.
	byAddress bool
}

// followFunction reads a closure, which is the address of its code and then what it captured.
func (w *walk) followFunction(signature *types.Signature, closure uint64) (*reference, error) {
	entry, err := w.memory.word(closure)
	if err != nil {
		return nil, err
	}
	if w.code[entry] == nil {
		if w.code[entry], err = w.identify(entry, signature); err != nil {
			return nil, err
		}
	}
	found := w.code[entry]
	switch {
	case found.unknown != "":
		return &reference{opaque: found.unknown}, nil
	case found.literal != nil:
		w.reach.AddBody(*found.literal)
	default:
		w.reach.AddFunction(found.declared)
	}
	followed := &reference{code: found}
	for _, variable := range found.captured {
		address := closure + uint64(variable.offset)
		if variable.byAddress {
			if address, err = w.memory.word(address); err != nil {
				return nil, err
			}
		}
		followed.captured = append(followed.captured, w.add(address, w.layouts.of(variable.t), 1))
	}
	return followed, nil
}

// declaredName matches the linker's names p.F, p.T.M and p.(*T).M. "-fm" marks a method value.
var declaredName = lazy.Pattern(`^((?:[^\[]*/)?[^./\[]+)\.(?:\((\*)([^.()\[]+)\)\.|([^.()\[]+)\.)?([^.()\[-]+)(-fm)?$`)

// literalName matches the names of function literals, which may be nested or copied by inlining.
var literalName = lazy.Pattern(`\.func\d+(\.\d+)*$`)

// identify finds the function that starts at an address.
func (s *subject) identify(entry uint64, signature *types.Signature) (*code, error) {
	compiled, err := s.program.symbols.function(entry - s.slide)
	if compiled == nil || err != nil {
		return &code{unknown: "a function of the Go runtime"}, err
	}
	if found := s.declaredFunction(compiled.name); found != nil {
		return found, nil
	}
	if !literalName().MatchString(compiled.name) {
		return &code{unknown: "the function " + compiled.name + ", which is generic or has no source"}, nil
	}
	var matches []load.Body
	for _, literal := range s.declarations.LiteralsOn(compiled.line) {
		sameFile := s.isInFile(literal.Node.Pos(), compiled.file)
		if sameFile && types.Identical(literal.Info.TypeOf(literal.Node.(*ast.FuncLit)), signature) {
			matches = append(matches, literal)
		}
	}
	place := fmt.Sprintf("%s:%d", filepath.Base(compiled.file), compiled.line)
	switch {
	case len(matches) > 1:
		return &code{unknown: "one of several function literals at " + place + " (give each a line of its own)"}, nil
	case len(matches) == 0 || matches[0].Generic:
		return &code{unknown: "a function literal at " + place + ", which is generic or has no source"}, nil
	}
	found := &code{literal: &matches[0]}
	found.function.Literal = s.source.Program.PlaceOf(matches[0].Node.Pos())
	for _, variable := range freeVariables(matches[0]) {
		if owner := variable.Pkg().Path(); !slices.Contains(s.program.plain, owner) {
			s.program.lacking[owner] = true
			return &code{unknown: "a closure of an optimized package"}, nil
		}
		captured, ok := s.locate(variable, compiled)
		if !ok {
			unknown := fmt.Sprintf("a function literal at %s, whose variable %s cannot be read", place, variable.Name())
			return &code{unknown: unknown}, nil
		}
		found.captured = append(found.captured, captured)
	}
	return found, nil
}

// isInFile reports whether a position is in a file that the debugging information names. After a //line comment,
// that is the comment's file, in a folder that depends on the build.
func (s *subject) isInFile(pos token.Pos, file string) bool {
	fset := s.source.Program.Fset
	stated, actual := fset.Position(pos), fset.PositionFor(pos, false)
	if stated == actual {
		return filepath.ToSlash(s.source.Path(actual.Filename)) == file
	}
	return stated.Filename == "" || filepath.Base(stated.Filename) == filepath.Base(file)
}

// declaredFunction finds a function or a method by the linker's name for it, or gives nil.
func (s *subject) declaredFunction(name string) *code {
	parts := declaredName().FindStringSubmatch(name)
	if parts == nil || s.packageAt(parts[1]) == nil {
		return nil
	}
	owner, pointer, typeName, bound := s.packageAt(parts[1]), parts[2] != "", parts[3]+parts[4], parts[6] != ""
	found := &code{function: goinput.Function{Package: owner.Path(), Name: parts[5]}}
	object := owner.Scope().Lookup(found.function.Name)
	if typeName != "" {
		named, ok := owner.Scope().Lookup(typeName).(*types.TypeName)
		if !ok {
			return nil
		}
		found.receiver = named.Type()
		if pointer {
			found.receiver = types.NewPointer(found.receiver)
		}
		object, _, _ = types.LookupFieldOrMethod(found.receiver, false, owner, found.function.Name)
	}
	declared, ok := object.(*types.Func)
	if !ok {
		return nil
	}
	found.declared = declared
	if bound {
		found.captured = []capturedVariable{{name: "recv", t: found.receiver, offset: wordSize}}
	}
	return found
}
