// Package bundle knows which files make a bundle, reads them, and holds what a
// validator admitted to what the user declared.
package bundle

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/dustin/go-humanize"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/sdk"
)

// The files that the host itself reads.
const (
	Source      = "source.core"
	Residual    = "residual.core"
	B0Request   = "b0.request"
	Certificate = "b0.certificate"
	R0Request   = "r0.request"
	Declaration = "declaration"
	Names       = "names"
)

// A Validator is an operation that can admit a bundle.
type Validator struct {
	Operation string
	// Files has the bundle's file for each of the operation's inputs, in order.
	Files []string
	// Establishes says what its admission means.
	Establishes string
}

// Validators are the only operations whose word counts.
var Validators = []*Validator{
	{
		"r0d.validate", []string{Source, B0Request, Certificate, R0Request, Residual, "r0d.evidence"},
		"the residual is, byte for byte, what R0 makes of this source and these static values (shown by running R0 again)",
	},
	{
		"equiv.check", []string{Source, Declaration, Residual, "equiv.witness"},
		"for all dynamic inputs, the residual does what the source does with these static values (proved equivalent)",
	},
}

// ValidatorOf returns the validator that an operation is, or nil.
func ValidatorOf(operation string) *Validator {
	for _, v := range Validators {
		if v.Operation == operation {
			return v
		}
	}
	return nil
}

// IsRole reports whether a validator takes the file of this name.
func IsRole(name string) bool {
	return slices.ContainsFunc(Validators, func(v *Validator) bool { return slices.Contains(v.Files, name) })
}

// Files are a bundle's, or some of them, by name.
type Files map[string][]byte

// Claims reports whether files has any that only v takes.
func (v *Validator) Claims(files Files) bool {
	return slices.ContainsFunc(v.Files, func(name string) bool {
		_, has := files[name]
		return has && name != Source && name != Residual
	})
}

// Inputs returns files as v takes them.
func (v *Validator) Inputs(files Files) sdk.Artifacts {
	inputs := sdk.Artifacts{}
	for i, port := range sdk.Stock(v.Operation).Inputs {
		inputs[port.Name] = files[v.Files[i]]
	}
	return inputs
}

// Took is the reverse of Inputs.
func (v *Validator) Took(inputs sdk.Artifacts) Files {
	files := Files{}
	for i, port := range sdk.Stock(v.Operation).Inputs {
		files[v.Files[i]] = inputs[port.Name]
	}
	return files
}

// A Bundle is a folder's content, read once. Nothing in it has been checked.
type Bundle struct {
	// Files has those that a validator takes.
	Files Files
	// Names is the file of that name, if it could be read.
	Names []byte
	// Unchecked lists every other file.
	Unchecked []string
	// Validators are those whose evidence is present.
	Validators []*Validator
}

// Read reads a bundle whose files are each at most limit bytes, and together twice that.
func Read(dir string, limit uint64) (*Bundle, error) {
	const mostListed = 1000
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, problem.Invalid.Wrap(diag.New("NotABundle", "%s is a file, and a bundle is a folder", dir).Try("name the folder that `nauxflow run` published"))
	}
	root, err := os.OpenRoot(dir) // so that a replacement meanwhile cannot mix two bundles
	if err != nil {
		return nil, text.Unreadable(dir, err)
	}
	defer root.Close()
	b, r := &Bundle{Files: Files{}}, reader{root, limit, 2 * limit}
	for _, v := range Validators {
		for _, name := range v.Files {
			if _, err := root.Lstat(name); os.IsNotExist(err) || b.Files[name] != nil {
				continue
			}
			if b.Files[name], err = r.read(name); err != nil {
				return nil, problem.Refused.Wrap(diag.From(err).In(name))
			}
		}
	}
	b.Names, _ = r.read(Names)
	_ = fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if len(b.Unchecked) == mostListed {
			b.Unchecked = append(b.Unchecked, "...")
			return fs.SkipAll
		}
		if path != folder.Marker && !IsRole(path) && (err != nil || !entry.IsDir()) {
			b.Unchecked = append(b.Unchecked, path)
		}
		return nil
	})
	return b, problem.Refused.Wrap(b.findEvidence(dir))
}

func (b *Bundle) findEvidence(dir string) error {
	for _, v := range Validators {
		if !v.Claims(b.Files) {
			continue
		}
		if missing := slices.DeleteFunc(slices.Clone(v.Files), func(name string) bool { return b.Files[name] != nil }); len(missing) > 0 {
			return diag.New("IncompleteBundle", "%s lacks %s, which %s needs", dir, strings.Join(missing, ", "), v.Operation).
				Try("copy the whole folder again, or produce it again with `nauxflow run`")
		}
		b.Validators = append(b.Validators, v)
	}
	if len(b.Validators) == 0 {
		return diag.New("NoEvidence", "%s has neither r0d.evidence nor equiv.witness, so nothing in it can be admitted", dir).
			Try("name one result of `nauxflow run`, such as out/NAME or out/NAME/KEY")
	}
	return nil
}

type reader struct {
	root        *os.Root
	limit, room uint64
}

func (r *reader) read(name string) ([]byte, error) {
	const again = "a bundle holds plain files: copy it again, following links"
	unreadable := func(err error) error {
		return diag.New("UnreadableFile", "cannot read %s: %v", name, text.Cause(err)).Try("check its permissions")
	}
	info, err := r.root.Lstat(name)
	if err != nil {
		return nil, unreadable(err)
	}
	if !info.Mode().IsRegular() {
		return nil, diag.New("NotARegularFile", "%s is a link, folder, pipe or device", name).Try(again)
	}
	if uint64(info.Size()) > min(r.limit, r.room) {
		return nil, diag.New("BundleTooLarge", "%s takes the bundle past its limit of %s a file, and twice that in all", name, humanize.IBytes(r.limit)).
			Try("if you expect a bundle so large, raise --max-output")
	}
	r.room -= uint64(info.Size())
	file, err := r.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(info, opened) {
		return nil, diag.New("NotARegularFile", "%s changed while it was read", name).Try(again)
	}
	content := make([]byte, info.Size())
	if _, err := io.ReadFull(file, content); err != nil {
		return nil, unreadable(err)
	}
	return content, nil
}

// IsProgram reports whether b opens as a program does.
func IsProgram(b []byte) bool {
	domain := canon.DomainOf(b)
	return domain == canon.ProgramDomain || domain == canon.X1ProgramDomain
}

// Agree reports whether every file that both have is the same in both.
func (f Files) Agree(g Files) bool {
	for name, b := range f {
		if c, has := g[name]; has && !bytes.Equal(b, c) {
			return false
		}
	}
	return true
}
