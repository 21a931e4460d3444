package generate

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gocommand"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gostale"
)

// A function that calls another package's generated function is made from that generated code, which must therefore
// be up to date first. `go generate ./...` takes packages in the order of their names, not of their imports.

// generateImported brings up to date the generated files of the user's packages that the Go sources import.
// A failure there is only reported: whether it matters shows when the source is loaded.
func (g *Generation) generateImported(ctx context.Context) {
	if g.options.Check {
		return
	}
	for _, imported := range g.importedFolders(ctx) {
		if titles := g.staleIn(imported); len(titles) > 0 {
			g.tools.GenerateFirst(ctx, titles)
		}
		// Only `go generate` sets GOFILE. Without it, the user has asked for one pipeline file and no more.
		if os.Getenv("GOFILE") != "" && needsGenerating(imported, g.options.File) {
			if err := runDirectives(ctx, imported, g.tools.Stderr); err != nil && ctx.Err() == nil {
				warning := diag.New("ImportNotGenerated", "`go generate` failed in %s, which is imported: %v",
					imported, err).Try("correct that package, and then generate this one again")
				text.NewPrinter(g.tools.Stderr).Warnings("", diag.List{warning})
			}
		}
	}
}

// importedFolders lists what the Go sources import, each folder after those that it imports.
func (g *Generation) importedFolders(ctx context.Context) []string {
	var sources, folders []string
	for _, out := range g.outputs {
		for _, spec := range out.specs {
			if !spec.IsGo || slices.Contains(sources, spec.Source) {
				continue
			}
			sources = append(sources, spec.Source)
			// Loading the source reports any error.
			imported, _ := load.ImportedFolders(ctx, spec.Source)
			for _, one := range imported {
				if !slices.Contains(folders, one) {
					folders = append(folders, one)
				}
			}
		}
	}
	return folders
}

// staleIn returns the specializations of this run whose files in a folder are missing or stale.
func (g *Generation) staleIn(imported string) []string {
	var titles []string
	for _, out := range g.outputs {
		isThere := folder.RealPath(filepath.Dir(out.path)) == folder.RealPath(imported)
		if isThere && !allCurrent(out.blocks) {
			titles = append(titles, out.blocks[0].Title)
		}
	}
	// With nothing else to generate, there is nothing that these have to come before.
	if len(titles) == len(g.outputs) {
		return nil
	}
	return titles
}

func allCurrent(blocks []*config.GoBlock) bool {
	return !slices.ContainsFunc(blocks, func(block *config.GoBlock) bool {
		return !gostale.IsCurrent(block.File, block.Title)
	})
}

// directivePattern matches a //go:generate line that runs `nauxflow generate`, and captures its arguments.
const directivePattern = `(?m)^//go:generate .*nauxflow\S* +generate\b(.*)`

// needsGenerating reports whether a folder has a directive that may write something new. One that names the
// running pipeline file does not count.
func needsGenerating(imported, running string) bool {
	directive := regexp.MustCompile(directivePattern)
	entries, _ := os.ReadDir(imported)
	needed := false
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		source, _ := os.ReadFile(filepath.Join(imported, entry.Name()))
		for _, match := range directive.FindAllSubmatch(source, -1) {
			args := strings.Fields(string(match[1]))
			isRunning := func(arg string) bool {
				return folder.RealPath(filepath.Join(imported, arg)) == folder.RealPath(running)
			}
			if slices.ContainsFunc(args, isRunning) {
				return false
			}
			// With flags, only a run can tell.
			needed = needed || len(args) != 1 || !isCurrentPipeline(filepath.Join(imported, args[0]))
		}
	}
	return needed
}

func isCurrentPipeline(path string) bool {
	file, err := config.Load(path, nil)
	return err == nil && allCurrent(file.GoBlocks)
}

// underway is a variable of the environment that lists the folders whose directives are being run on
// another's behalf. Two pipeline files may each write a package that a source of the other imports.
const underway = "NAUXFLOW_GENERATING"

// runDirectives has the go command run the directives of a folder that call nauxflow.
func runDirectives(ctx context.Context, imported string, output io.Writer) error {
	if slices.Contains(filepath.SplitList(os.Getenv(underway)), imported) {
		return nil
	}
	command := exec.CommandContext(ctx, "go", "generate", "-run", directivePattern, ".")
	command.Dir, command.Stdout, command.Stderr = imported, output, output
	command.Env = append(command.Environ(), underway+"="+os.Getenv(underway)+string(os.PathListSeparator)+imported)
	command.WaitDelay = time.Second
	return gocommand.RunGently(command)
}
