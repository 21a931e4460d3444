// Package declare turns what a user declared into canonical artifacts, and what a
// stage says of those back into the user's names and lines.
package declare

import (
	"bytes"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// maxSourceSize bounds a source's file, and its encoding.
const maxSourceSize = 128 << 20

// A Source is a verified program. Its Names have no text if it came as canonical bytes.
type Source struct {
	syntax.Unit
	Path  string
	Bytes []byte
	// PlaceOnDisk, if set, says where a line of the Go that was lowered is on this machine.
	PlaceOnDisk func(diag.Place) diag.Place
}

// ReadSource reads a .nx file or a canonical program.
func ReadSource(path, entry string) (*Source, error) {
	b, err := text.ReadBytes(path, maxSourceSize)
	if err != nil {
		return nil, err
	}
	if filepath.Ext(path) != ".core" && canon.DomainOf(b) == "" {
		return compile(path, text.Of(b), entry)
	}
	if entry != "" {
		nameless := diag.New("UnknownName", "%s is a canonical program, whose functions have no names", path)
		return nil, problem.Invalid.Wrap(nameless.Try("leave the entry out"))
	}
	return Decode(path, b)
}

// Decode reads a canonical program.
func Decode(path string, b []byte) (*Source, error) {
	p, err := canon.DecodeVerified(b)
	if err != nil {
		return nil, problem.Rewrite(problem.Refused.Wrap(err), func(d *diag.Diagnostic) {
			d.Place.File = path
			if d.Place.Node != "" {
				d.Message += ", at " + d.Place.Node
			}
		})
	}
	// Its parameters keep their names in a residual that numbers them afresh.
	entry := core.FunctionNames{ID: p.Entry}
	for _, param := range p.Function(p.Entry).Params {
		entry.Locals = append(entry.Locals, core.LocalName{Local: param.Local, Name: fmt.Sprintf("v%d", param.Local)})
		entry.Params = append(entry.Params, nil)
	}
	names := &core.Names{Entry: p.Entry, Functions: []core.FunctionNames{entry}}
	return &Source{Unit: syntax.Unit{Program: p, Names: names}, Path: path, Bytes: b}, nil
}

func compile(path, content, entry string) (*Source, error) {
	unit, err := syntax.Compile(filepath.Base(path), content, entry)
	// Core writes a type out at each use, so a short text can name a vast program.
	most := min(uint64(2<<20+200*len(content)), maxSourceSize)
	if err == nil && !canon.ProgramFits(unit.Program, most) {
		err = diag.New(core.StructuralLimit,
			"with its types written out at each use, the program takes more than %d MiB", most>>20).
			Try("use smaller types, and keep bulk data in arrays")
	}
	if err != nil {
		return nil, problem.Rewrite(problem.Invalid.Wrap(err), func(d *diag.Diagnostic) { d.Place.File = path })
	}
	for i := range unit.Warnings {
		unit.Warnings[i].Place.File = path
	}
	return &Source{Unit: *unit, Path: path, Bytes: canon.EncodeProgram(unit.Program)}, nil
}

// Named returns s with the names in a bundle's file, which nobody has checked, but
// only if their text compiles to s.
func (s *Source) Named(file []byte) (*Source, bool) {
	names, err := canon.DecodeNames(file)
	if err != nil {
		return s, false
	}
	if names.File == GoListing {
		return s.withListing(names)
	}
	named := &Source{Unit: syntax.Unit{Program: s.Program, Names: s.NamesFor("", nil)}, Path: s.Path, Bytes: s.Bytes}
	if entry := names.Function(names.Entry); entry != nil && names.Text != "" {
		named, err = compile(names.File, names.Text, entry.Name)
		if err != nil || !bytes.Equal(named.Bytes, s.Bytes) {
			return s, false
		}
	}
	named.Names.Title = names.Title
	return named, true
}

// Params returns the entry's parameters.
func (s *Source) Params() []core.Parameter {
	params, _ := s.NamesFor("", nil).Signature(s.Program)
	return params
}

// NamesFor returns the names of a specialization with these slots.
func (s *Source) NamesFor(title string, slots []canon.Slot) *core.Names {
	names := *s.Names
	names.Title, names.Dynamic = title, nil
	for i, slot := range slots {
		if slot.Dynamic != nil {
			names.Dynamic = append(names.Dynamic, uint32(i))
		}
	}
	return &names
}

// Sources reads each source once, however many specializations share it.
type Sources struct {
	mutex sync.Mutex
	read  map[[2]string]func() (*Source, error)
}

// Read is [ReadSource].
func (s *Sources) Read(path, entry string) (*Source, error) {
	s.mutex.Lock()
	key := [2]string{path, entry}
	if s.read == nil {
		s.read = map[[2]string]func() (*Source, error){}
	}
	if s.read[key] == nil {
		s.read[key] = sync.OnceValues(func() (*Source, error) { return ReadSource(path, entry) })
	}
	read := s.read[key]
	s.mutex.Unlock()
	return read()
}
