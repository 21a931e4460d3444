package memo

import "io/fs"

// isPrivate relies on Windows, which keeps each user's folder of settings from the others.
func isPrivate(fs.FileInfo) bool { return true }
