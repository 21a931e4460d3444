package gotarget

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// Wanted is what a pipeline file generates today.
type Wanted struct {
	// Pipeline is the file, as [folder.RealPath] gives it, and Paths are the files of its go blocks.
	Pipeline string
	Paths    []string
	// Varying has the specializations whose file depends on a variable. What they wrote for another value of it may
	// still be wanted.
	Varying []string
}

// A Leftover is a file that a pipeline file generated, and that none of its go blocks names any longer.
type Leftover struct {
	Path string
	// aside is where the file is while it is out of Go's sight, and is otherwise empty.
	aside string
}

// Leftovers searches the pipeline file's project, and the folders that it writes to. unattributed has the files beside
// those, and beside the pipeline file, that may be left over but do not state their origin.
func (w Wanted) Leftovers() (leftovers []*Leftover, unattributed []string) {
	isWanted, isNear := map[string]bool{}, map[string]bool{filepath.Dir(w.Pipeline): true}
	for _, path := range w.Paths {
		for _, file := range gofile.WithCompanions(path) {
			isWanted[target(file)], isNear[filepath.Dir(target(file))] = true, true
		}
	}
	found := map[string]bool{}
	addGoFiles(found, ProjectOf(w.Pipeline), true)
	for dir := range isNear {
		addGoFiles(found, dir, false)
	}
	varies := func(title string) bool { return slices.Contains(w.Varying, title) }
	for _, path := range slices.Sorted(maps.Keys(found)) {
		origin, generated := ReadOrigin(path)
		switch {
		case !generated || isWanted[path]:
		case origin.Titles == nil && isNear[filepath.Dir(path)]:
			unattributed = append(unattributed, path)
		case origin.Pipeline == w.Pipeline && !slices.ContainsFunc(origin.Titles, varies):
			leftovers = append(leftovers, &Leftover{Path: path})
		}
	}
	return leftovers, unattributed
}

// addGoFiles follows no link, and passes over what it cannot read.
func addGoFiles(found map[string]bool, root string, deep bool) {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil || path == root:
		case entry.IsDir() && (!deep || isNotOwnCode(entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && strings.HasSuffix(path, ".go"):
			found[path] = true
		}
		return nil
	})
}

func isNotOwnCode(dir string) bool {
	return strings.HasPrefix(dir, ".") || dir == "vendor" || dir == "node_modules"
}

// SetAside hides the file from Go, which takes no name that starts with a dot. Should the run be killed, the
// next one finds the file under that name.
func (l *Leftover) SetAside() error {
	aside := filepath.Join(filepath.Dir(l.Path), folder.Marker+"-"+filepath.Base(l.Path))
	if err := os.Rename(l.Path, aside); err != nil {
		return cannotRemove(l.Path, err)
	}
	l.aside = aside
	return nil
}

// PutBack undoes [Leftover.SetAside], unless the file has been removed, or a user has saved another in its place.
func (l *Leftover) PutBack() {
	if _, err := os.Lstat(l.Path); l.aside != "" && errors.Is(err, fs.ErrNotExist) {
		_ = os.Rename(l.aside, l.Path)
	}
	l.aside = ""
}

// Remove deletes a file that has been set aside.
func (l *Leftover) Remove() error {
	if err := os.Remove(l.aside); err != nil {
		return cannotRemove(l.Path, err)
	}
	l.aside = ""
	return nil
}

func cannotRemove(path string, err error) error {
	if link, ok := errors.AsType[*os.LinkError](err); ok {
		err = link.Err
	}
	return diag.New("CannotWrite", "cannot remove %s: %v", path, text.Cause(err)).Try("check that you may write there")
}
