// Package pipelines holds the built-in pipelines. They are plain HCL, and use nothing
// that a user's own cannot.
package pipelines

import "embed"

// Files has one file for each pipeline.
//
//go:embed *.hcl
var Files embed.FS
