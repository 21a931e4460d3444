package search

import "embed"

// ImportPath is this package's path, which a copy of [Sources] must replace with its own.
const ImportPath = "github.com/nauxflow/nauxflow/internal/gosrc/compare/search"

// SourcesFile is this file, which a copy must leave out, as it must the tests.
const SourcesFile = "sources.go"

// Sources has the files of this package and of those below it.
//
//go:embed *.go trace values
var Sources embed.FS
