package folder

import (
	"errors"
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
)

// Marker is the file that says nauxflow made a folder. It lists what was put there.
const Marker = ".nauxflow"

const markerHeading = "nauxflow made this folder, and may replace it while it holds only these files:\n"

// CheckName returns a diagnostic unless name is a single, portable path element.
func CheckName(what, name string) error {
	const longest = 200
	isSpecial := name == "." || strings.HasPrefix(name, Marker) || !filepath.IsLocal(name)
	isAwkward := func(r rune) bool { return r == '/' || r == '\\' || !unicode.IsGraphic(r) }
	if isSpecial || len(name) > longest || !utf8.ValidString(name) || strings.ContainsFunc(name, isAwkward) {
		return diag.New("BadName", "%s %.80q is not a single path element", what, name).
			Try("it names a file or folder: use up to %d bytes, with no slash or control character; "+
				"basename() drops the folders of a path", longest)
	}
	return nil
}

// A Root is a folder in which results are published, each as NAME or NAME/KEY.
type Root struct {
	path    string
	staging func() (*Temp, error)
	// temp is set once something has been staged.
	temp *Temp
	// reshapes lets NAME/KEY take the place of a result NAME, and NAME that of a folder of results.
	reshapes bool
	// parents is held while a folder NAME is looked at or replaced for the sake of NAME/KEY.
	parents sync.Mutex
}

// NewRoot touches nothing yet. The root must be closed.
func NewRoot(path string) *Root {
	r := &Root{path: path}
	r.staging = sync.OnceValues(func() (*Temp, error) {
		if err := os.MkdirAll(path, 0o777); err != nil {
			return nil, err
		}
		var err error
		r.temp, err = NewTemp(path, Marker+"-staging-")
		return r.temp, err
	})
	return r
}

// NewResults is [NewRoot] for the results of a pipeline file, where a specialization may gain or lose its for_each.
func NewResults(path string) *Root {
	r := NewRoot(path)
	r.reshapes = true
	return r
}

// Close removes what was not published. It may be called again.
func (r *Root) Close() {
	if r.temp != nil {
		r.temp.Remove()
	}
}

// Path returns where a result goes.
func (r *Root) Path(name string) string { return filepath.Join(r.path, filepath.FromSlash(name)) }

// Holds reports whether a result has been published under a name.
func (r *Root) Holds(name string) bool { return isResult(r.Path(name)) }

func isResult(dir string) bool { return exists(filepath.Join(dir, Marker)) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Publish makes a folder hold exactly these files, all at once. A file's name may have one folder before it.
func (r *Root) Publish(name string, files map[string][]byte) error {
	staged, err := r.Stage(name, files)
	if err != nil {
		return err
	}
	return staged.Commit()
}

// A Staged result is written, and not yet in its place. Closing its root discards it.
type Staged struct {
	root *Root
	name string
	// holder is a private folder, with the result in "new".
	holder string
}

// Stage is the first half of [Root.Publish], which changes no result.
func (r *Root) Stage(name string, files map[string][]byte) (*Staged, error) {
	holder, err := r.newHolder()
	if err == nil {
		err = writeResult(filepath.Join(holder, "new"), files)
	}
	if err != nil {
		_ = os.RemoveAll(holder)
		return nil, cannotWrite(r.Path(name), err)
	}
	if err := r.Check(name); err != nil {
		_ = os.RemoveAll(holder)
		return nil, r.unlessInvalid(name, err)
	}
	return &Staged{root: r, name: name, holder: holder}, nil
}

// unlessInvalid words a failure of the file system, and leaves a refusal to overwrite as it is.
func (r *Root) unlessInvalid(name string, err error) error {
	if problem.ClassOf(err) == problem.Invalid {
		return err
	}
	return cannotWrite(r.Path(name), err)
}

func (r *Root) newHolder() (string, error) {
	staging, err := r.staging()
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(staging.Path, "")
}

func writeResult(dir string, files map[string][]byte) error {
	write := func(name string, content []byte) error {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		return os.WriteFile(path, content, 0o666)
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if err := write(name, files[name]); err != nil {
			return err
		}
	}
	return write(Marker, []byte(markerHeading+strings.Join(names, "\n")+"\n"))
}

// Commit puts the result in its place.
func (s *Staged) Commit() error {
	defer os.RemoveAll(s.holder)
	err := s.makeParent()
	if err == nil {
		err = replace(filepath.Join(s.holder, "new"), s.root.Path(s.name))
	}
	return cannotWrite(s.root.Path(s.name), err)
}

// makeParent makes the folder NAME for NAME/KEY, in place of any result of that name.
func (s *Staged) makeParent() error {
	parent, _, keyed := strings.Cut(s.name, "/")
	if !keyed {
		return nil
	}
	s.root.parents.Lock()
	defer s.root.parents.Unlock()
	if s.root.reshapes && s.root.Holds(parent) {
		if err := os.Rename(s.root.Path(parent), filepath.Join(s.holder, "parent")); err != nil {
			return err
		}
	}
	return os.MkdirAll(s.root.Path(parent), 0o777)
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
