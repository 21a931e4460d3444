package folder

import "path/filepath"

// RealPath returns an absolute path in which no folder is a link. The file, and its nearest folders, need not exist.
func RealPath(path string) string {
	path, _ = filepath.Abs(path)
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	resolved, err := filepath.EvalSymlinks(parent)
	if err != nil {
		resolved = RealPath(parent)
	}
	return filepath.Join(resolved, filepath.Base(path))
}

// Inside reports whether a path lies within dir, as written or through links.
func Inside(dir, path string) bool {
	within := func(resolve func(string) (string, error)) bool {
		dir, _ := resolve(dir)
		path, err := resolve(path)
		if err != nil {
			return false
		}
		relative, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(relative)
	}
	throughLinks := func(path string) (string, error) {
		path, _ = filepath.Abs(path)
		return filepath.EvalSymlinks(path)
	}
	return within(filepath.Abs) || within(throughLinks)
}
