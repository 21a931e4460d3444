package folder

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// Marker is the file that says nauxflow made a folder. It lists what was put there.
const Marker = ".nauxflow"

const markerHeading = "nauxflow made this folder, and may replace it while it holds only these files:\n"

// CheckName returns a diagnostic unless name is a single, portable path element.
func CheckName(what, name string) error {
	if name == "" || name == "." || name == ".." || len(name) > 200 || !utf8.ValidString(name) || strings.HasPrefix(name, Marker) ||
		strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) || !filepath.IsLocal(name) {
		return diag.New("BadName", "%s %.80q is not a single path element", what, name).
			Try(`it names a file or folder: use up to 200 bytes, with no slash or control character; basename() drops the folders of a path`)
	}
	return nil
}

// A Root is a folder in which others are published.
type Root struct {
	path    string
	staging func() (*Temp, error)
	remove  func()
}

// NewRoot touches nothing yet. The root must be closed.
func NewRoot(path string) *Root {
	r := &Root{path: path, remove: func() {}}
	r.staging = sync.OnceValues(func() (*Temp, error) {
		if err := os.MkdirAll(path, 0o777); err != nil {
			return nil, err
		}
		temp, err := NewTemp(path, Marker+"-staging-")
		if err == nil {
			r.remove = temp.Remove
		}
		return temp, err
	})
	return r
}

// Close removes what was not published.
func (r *Root) Close() { r.remove() }

// Path returns where a result goes. Its name is NAME or NAME/KEY.
func (r *Root) Path(name string) string { return filepath.Join(r.path, filepath.FromSlash(name)) }

// Holds reports whether a result has been published under a name.
func (r *Root) Holds(name string) bool {
	_, err := os.Lstat(filepath.Join(r.Path(name), Marker))
	return err == nil
}

// Check returns an error if publishing would destroy what nauxflow did not make.
func (r *Root) Check(name string) error {
	dir := r.Path(name)
	refuse := func(path, why string) error {
		return problem.Invalid.Wrap(diag.New("NotOurFolder", "%s is left as it is, because %s", path, why).Try("move it away, or choose another folder for the output"))
	}
	if parent, _, keyed := strings.Cut(name, "/"); keyed {
		if info, err := os.Lstat(r.Path(parent)); r.Holds(parent) || err == nil && !info.IsDir() {
			return refuse(r.Path(parent), "it is not a folder of results")
		}
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to destroy, and writing will name any other cause
	}
	if !info.IsDir() {
		return refuse(dir, "it is not a folder")
	}
	for {
		stranger, err := firstStranger(dir)
		if after, _ := os.Lstat(dir); after != nil && (!os.SameFile(info, after) || !info.ModTime().Equal(after.ModTime())) {
			info = after // another run replaced it meanwhile
			continue
		}
		if stranger != "" {
			return refuse(dir, "nauxflow did not put "+stranger+" there")
		}
		return err
	}
}

// firstStranger finds a file in dir that its marker does not list.
func firstStranger(dir string) (stranger string, err error) {
	marker, _ := text.ReadBytes(filepath.Join(dir, Marker), 16<<20)
	ours := strings.Split(text.Of(marker), "\n")
	err = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path != Marker && !slices.Contains(ours, path) {
			stranger = path
			return fs.SkipAll
		}
		return err
	})
	return stranger, err
}

// Publish makes a folder hold exactly these files, all at once. A file's name may
// have one folder before it.
func (r *Root) Publish(name string, files map[string][]byte) error {
	err := r.publish(name, files)
	if problem.ClassOf(err) == problem.Invalid {
		return err
	}
	return cannotWrite(r.Path(name), err)
}

func (r *Root) publish(name string, files map[string][]byte) error {
	staging, err := r.staging()
	if err != nil {
		return err
	}
	holder, err := os.MkdirTemp(staging.Path, "")
	if err != nil {
		return err
	}
	defer os.RemoveAll(holder)
	staged, names := filepath.Join(holder, "new"), slices.Sorted(maps.Keys(files))
	write := func(name string, content []byte) error {
		path := filepath.Join(staged, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return os.WriteFile(path, content, 0o666)
	}
	for _, file := range names {
		if err := write(file, files[file]); err != nil {
			return err
		}
	}
	if err := write(Marker, []byte(markerHeading+strings.Join(names, "\n")+"\n")); err != nil {
		return err
	}
	if err := r.Check(name); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(r.Path(name)), 0o777); err != nil {
		return err
	}
	return replace(staged, r.Path(name))
}

// replace puts staged in target's place, and any old target beside or at staged.
func replace(staged, target string) error {
	if err := os.Rename(staged, target); err == nil || !exists(target) {
		return err
	}
	if err := exchange(staged, target); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	// Between these two there is no result, but never a partial one.
	if err := os.Rename(target, staged+".old"); err != nil {
		return err
	}
	if err := os.Rename(staged, target); err != nil {
		return errors.Join(err, os.Rename(staged+".old", target))
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
