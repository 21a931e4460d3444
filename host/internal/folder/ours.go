package folder

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// Check returns an error if publishing under a name would destroy what nauxflow did not make.
func (r *Root) Check(name string) error {
	parent, _, keyed := strings.Cut(name, "/")
	if !keyed {
		return checkOurs(r.Path(name), r.reshapes)
	}
	r.parents.Lock()
	defer r.parents.Unlock()
	info, err := os.Lstat(r.Path(parent))
	switch {
	case err == nil && !info.IsDir(), r.Holds(parent) && !r.reshapes:
		return notOurs(r.Path(parent), "it is not a folder of results")
	case r.Holds(parent):
		return checkOurs(r.Path(parent), false)
	default:
		return checkOurs(r.Path(name), false)
	}
}

func notOurs(path, why string) error {
	return problem.Invalid.Wrap(diag.New("NotOurFolder", "%s is left as it is, because %s", path, why).
		Try("move it away, or choose another folder for the output"))
}

// checkOurs returns an error unless dir is absent, or a result with no files but its own. If mayBeGroup is set, it may
// also be a folder of such results.
func checkOurs(dir string, mayBeGroup bool) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to destroy, and writing will name any other cause
	}
	if !info.IsDir() {
		return notOurs(dir, "it is not a folder")
	}
	for {
		stranger, err := firstStranger(dir, mayBeGroup)
		after, _ := os.Lstat(dir)
		if after != nil && (!os.SameFile(info, after) || !info.ModTime().Equal(after.ModTime())) {
			info = after // another run replaced it meanwhile
			continue
		}
		if stranger != "" {
			return notOurs(dir, "nauxflow did not put "+stranger+" there")
		}
		return err
	}
}

// firstStranger finds a file in dir that no marker lists.
func firstStranger(dir string, mayBeGroup bool) (stranger string, err error) {
	ours := map[string]bool{}
	addMarker := func(folder string) {
		const longestMarker = 16 << 20
		marker, _ := text.ReadBytes(filepath.Join(dir, folder, Marker), longestMarker)
		ours[path.Join(folder, Marker)] = true
		for name := range strings.SplitSeq(text.Of(marker), "\n") {
			ours[path.Join(folder, name)] = true
		}
	}
	addMarker(".")
	isGroup := mayBeGroup && !isResult(dir)
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isGroup && !strings.Contains(name, "/"):
			addMarker(name)
		case !entry.IsDir() && !ours[name]:
			stranger = name
			return fs.SkipAll
		}
		return nil
	})
	return stranger, err
}

// Undeclared is what a root holds beyond some names, each as NAME or NAME/KEY.
type Undeclared struct {
	// Results are folders that nauxflow published, and Strangers everything else.
	Results, Strangers []string
}

// Undeclared lists what is in the root, and is not one of some results.
func (r *Root) Undeclared(declared []string) (Undeclared, error) {
	isDeclared, isGroup := map[string]bool{}, map[string]bool{}
	for _, name := range declared {
		parent, _, keyed := strings.Cut(name, "/")
		isDeclared[name], isGroup[parent] = true, keyed
	}
	var found Undeclared
	entries, err := os.ReadDir(r.path)
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case isDeclared[name], r.temp != nil && name == filepath.Base(r.temp.Path):
		case !entry.IsDir(), strings.HasPrefix(name, Marker):
			found.Strangers = append(found.Strangers, name)
		case r.Holds(name):
			found.Results = append(found.Results, name)
		default:
			keys, keysErr := r.undeclaredKeys(name, isDeclared)
			err = cmp.Or(err, keysErr)
			if len(keys.Results) == 0 && !isGroup[name] {
				keys.Strangers = []string{name}
			}
			found.Results = append(found.Results, keys.Results...)
			found.Strangers = append(found.Strangers, keys.Strangers...)
		}
	}
	return found, err
}

func (r *Root) undeclaredKeys(parent string, isDeclared map[string]bool) (found Undeclared, err error) {
	entries, err := os.ReadDir(r.Path(parent))
	for _, entry := range entries {
		name := parent + "/" + entry.Name()
		switch {
		case isDeclared[name]:
		case entry.IsDir() && r.Holds(name):
			found.Results = append(found.Results, name)
		default:
			found.Strangers = append(found.Strangers, name)
		}
	}
	return found, err
}

// Remove takes a result away all at once, unless it holds a file that nauxflow did not put there. The folder NAME goes
// with its last key.
func (r *Root) Remove(name string) error {
	if err := checkOurs(r.Path(name), false); err != nil {
		return r.unlessInvalid(name, err)
	}
	holder, err := r.newHolder()
	if err != nil {
		return cannotWrite(r.Path(name), err)
	}
	defer os.RemoveAll(holder)
	if err := os.Rename(r.Path(name), filepath.Join(holder, "old")); err != nil {
		return cannotWrite(r.Path(name), err)
	}
	if parent, _, keyed := strings.Cut(name, "/"); keyed {
		_ = os.Remove(r.Path(parent)) // which fails unless it is empty
	}
	return nil
}
