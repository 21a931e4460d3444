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
