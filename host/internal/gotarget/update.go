package gotarget

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// A File is what a path should hold, and then what became of it.
type File struct {
	Path string
	// Content is nil if nauxflow has no file for the path. One that it generated there earlier has to go.
	Content []byte

	// Status stays empty if there is no content, and no generated file either.
	Status Status
	Err    error

	// exists says that something was at the path when it was last read.
	exists bool
	staged *folder.StagedFile
}

// Check changes nothing, and refuses each file that [Update] would change.
func Check(files []*File) {
	for _, f := range files {
		f.compare()
		if f.Status != Stale {
			continue
		}
		state := "is not what its inputs give"
		if !f.exists {
			state = "is missing"
		} else if f.Content == nil {
			state = "is no longer generated"
		}
		stale := diag.New("StaleGo", "%s %s", f.Path, state).Try("run nauxflow generate without --check")
		f.Err = problem.Refused.Wrap(stale)
	}
}

// Update brings files that belong together up to date. If one cannot be written, or would destroy
// what nauxflow did not generate, it changes none.
func Update(files []*File) {
	var stale []*File
	var failure error
	for _, f := range files {
		f.compare()
		failure = cmp.Or(failure, f.Err)
		if f.Status == Stale {
			f.Status, stale = Skipped, append(stale, f)
		}
	}
	defer func() {
		for _, f := range stale {
			if f.staged != nil {
				f.staged.Discard()
			}
		}
	}()
	if failure != nil {
		return
	}
	// Whose the files are is asked as late as can be, since a user may save one at any time.
	for _, step := range []func(*File) error{(*File).stage, (*File).checkReplaceable, (*File).commit} {
		for _, f := range stale {
			f.Err = step(f)
			if f.Err != nil {
				return
			}
		}
	}
}

// compare sets the status by what is at the path now. A checkout may have given the file CRLF line ends.
func (f *File) compare() {
	current, err := read(f.Path)
	f.exists = current != nil
	switch {
	case f.Content == nil:
		if gofile.IsGenerated(current) {
			f.Status = Stale
		}
	case err != nil:
		f.Status, f.Err = Skipped, problem.Invalid.Wrap(err)
	case string(current) == string(f.Content) || text.Of(current) == string(f.Content):
		f.Status = Unchanged
	default:
		f.Status = Stale
	}
}

func (f *File) stage() (err error) {
	if f.Content == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o777); err != nil {
		return diag.New("CannotWrite", "cannot make the folder of %s: %v", f.Path, text.Cause(err)).
			Try("check that you may write there")
	}
	f.staged, err = folder.StageFile(f.Path, f.Content)
	return err
}

func (f *File) checkReplaceable() error { return problem.Invalid.Wrap(CheckReplaceable(f.Path)) }

func (f *File) commit() error {
	status, change := Removed, f.remove
	if f.Content != nil && f.exists {
		status, change = Written, f.staged.Replace
	} else if f.Content != nil {
		status, change = Written, f.staged.Create
	}
	if err := change(); err != nil {
		return err
	}
	f.Status = status
	return nil
}

func (f *File) remove() error {
	if err := os.Remove(f.Path); err != nil {
		return cannotRemove(f.Path, err)
	}
	return nil
}
