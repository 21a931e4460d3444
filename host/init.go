package host

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

//go:embed starter
var starter embed.FS

// Init writes a working project into a folder. It overwrites nothing.
func (h *Host) Init(dir string) error {
	entries, _ := fs.ReadDir(starter, "starter")
	var paths []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if _, err := os.Lstat(path); err == nil {
			return problem.Invalid.Wrap(diag.New("AlreadyThere", "%s exists, so nothing was written", path).
				Try("name another folder: nauxflow init DIR"))
		}
		paths = append(paths, path)
	}
	_ = os.MkdirAll(dir, 0o777) // writing names the cause
	for i, entry := range entries {
		content, _ := starter.ReadFile("starter/" + entry.Name())
		if err := folder.WriteFile(paths[i], content); err != nil {
			for _, written := range paths[:i] {
				_ = os.Remove(written)
			}
			return err
		}
	}
	return h.result(map[string][]string{"files": paths}, func(p *text.Printer) {
		for _, path := range paths {
			p.Printf("wrote %s", path)
		}
		p.Printf("in that folder, try:\n  nauxflow run pipeline.hcl")
		p.Printf("  nauxflow eval out/gold --arg units=7\n  nauxflow explain out/gold")
	})
}
