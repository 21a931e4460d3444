package host

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// The files of starter-go end in .txt, or they would be a module of their own, which cannot be embedded.
//
//go:embed starter starter-go
var starters embed.FS

// Init writes a working project into a folder. It overwrites nothing.
func (h *Host) Init(dir string) error {
	return h.writeStarter("starter", dir,
		"nauxflow run pipeline.hcl", "nauxflow eval out/gold --arg units=7", "nauxflow explain out/gold")
}

// InitGo is like [Host.Init], for a Go module with a function to specialize.
func (h *Host) InitGo(dir string) error {
	return h.writeStarter("starter-go", dir, "go generate", "go run .", "go test -bench .")
}

func (h *Host) writeStarter(starter, dir string, commands ...string) error {
	entries, _ := fs.ReadDir(starters, starter)
	var paths []string
	for _, entry := range entries {
		path := filepath.Join(dir, strings.TrimSuffix(entry.Name(), ".txt"))
		if _, err := os.Lstat(path); err == nil {
			return problem.Invalid.Wrap(diag.New("AlreadyThere", "%s exists, so nothing was written", path).
				Try("name another folder: nauxflow init DIR"))
		}
		paths = append(paths, path)
	}
	_ = os.MkdirAll(dir, 0o777) // writing names the cause
	for i, entry := range entries {
		content, _ := starters.ReadFile(starter + "/" + entry.Name())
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
		p.Printf("in that folder, try:")
		for _, command := range commands {
			p.Printf("  %s", command)
		}
	})
}
