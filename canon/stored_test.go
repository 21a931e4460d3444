package canon_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// Whatever was stored decodes, and encodes back to the same bytes. Every format that a
// stage can store has a sample.
func TestStoredSamplesKeepTheirBytes(t *testing.T) {
	stored := map[canon.Domain][][]byte{}
	for _, pattern := range []string{"*/artifacts/*", "*/bundles/*/*"} {
		for _, path := range testenv.Glob(t, testenv.Path("testdata", "stored"), pattern) {
			if filepath.Base(path) != "go" {
				file := unsealed(testenv.Read(t, path))
				stored[canon.DomainOf(file)] = append(stored[canon.DomainOf(file)], file)
			}
		}
	}
	for _, format := range formats {
		for _, domain := range format.domains {
			if stored[domain] == nil {
				t.Errorf("testdata/stored has no sample of %s", domain)
			}
			for _, file := range stored[domain] {
				if !bytes.Equal(testenv.Must(format.recode(file))(t), file) {
					t.Errorf("a sample of %s does not encode back", domain)
				}
			}
		}
	}
}
