package host

import (
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// testFile returns the test that goes beside a generated file, or nil if it has none.
func (g *generation) testFile(out *output) ([]byte, error) {
	_, content, err := g.goSources.TestFile(gofile.FileHeader, out.blocks)
	return content, err
}
