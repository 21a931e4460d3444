package gobuild

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/gocommand"
)

// A Build is what a line asks for, in the current folder and environment.
type Build struct {
	*Line
	// Module is the root of the main module.
	Module string
	// Overlay is the user's own.
	Overlay gocommand.Overlay
	// Target is set by [Build.List].
	Target Target

	// flags are those of GOFLAGS, and then the line's.
	flags []string
	// packages has those of the build, by the real paths of their folders.
	packages map[string]listing
	// embedded has the real paths of the folders that have a Go file which the build embeds.
	embedded map[string]bool
}

// A listing is what `go list` says of one package.
type listing struct {
	ImportPath, Dir string
	Module          struct{ Main bool }
	Standard        bool
	EmbedFiles      []string
}

// A Target is what decides which files are in a build.
type Target struct {
	GOOS, GOARCH, Compiler string
	Cgo                    bool
	// Tags has the user's, those of the release of Go, and those that flags such as -race set.
	Tags []string
}

// Find asks the go command for its settings.
func Find(ctx context.Context, line *Line) (*Build, error) {
	var settings struct{ GOMOD, GOFLAGS string }
	output, err := run(ctx, "env", "-json", "GOMOD", "GOFLAGS")
	if err == nil {
		err = json.Unmarshal(output, &settings)
	}
	if err != nil {
		return nil, diag.New("NoGoToolchain", "the go command does not work: %v", err).Try("run `go env` here")
	}
	if settings.GOMOD == "" || settings.GOMOD == os.DevNull {
		return nil, problem.Invalid.Wrap(diag.New("NoModule", "there is no go.mod in this folder or above it").
			Try("run nauxflow go inside a module, or name one with -C"))
	}
	b := &Build{
		Line: line, Module: filepath.Dir(settings.GOMOD),
		flags: append(gocommand.SplitFlags(settings.GOFLAGS), line.Flags...),
	}
	if b.Overlay, err = gocommand.ReadOverlay(b.Flag("overlay")); err != nil {
		return nil, problem.Invalid.Wrap(diag.New("GoFlags", "cannot read the overlay %s: %v", b.Flag("overlay"), err).
			Try("correct -overlay, on the command line or in GOFLAGS"))
	}
	return b, nil
}

// Flag returns the value that a flag has, on the line or else in GOFLAGS.
func (b *Build) Flag(name string) string { return valueOf(b.flags, name) }

// IsOn reports whether a flag that needs no value is set.
func (b *Build) IsOn(name string) bool {
	on, _ := strconv.ParseBool(b.Flag(name))
	return on
}

// List finds the target and the packages. Its error is what the go command has against them.
func (b *Build) List(ctx context.Context) error {
	isOther := func(flag string) bool {
		return !named("asan", "compiler", "mod", "modfile", "msan", "overlay", "race", "tags")(flag)
	}
	list := slices.Concat([]string{"list", "-e", "-buildvcs=false", "-pgo=off"},
		slices.DeleteFunc(slices.Clone(b.flags), isOther))
	var group errgroup.Group
	group.Go(func() error { return b.listTarget(ctx, slices.Clone(list)) })
	group.Go(func() error { return b.listPackages(ctx, slices.Clone(list)) })
	return group.Wait()
}

func (b *Build) listTarget(ctx context.Context, list []string) error {
	const format = `{{with context}}{{.GOOS}} {{.GOARCH}} {{.Compiler}} {{.CgoEnabled}}
		{{join .BuildTags " "}} {{join .ToolTags " "}} {{join .ReleaseTags " "}}{{end}}`
	output, err := runList(ctx, append(list, "-f", format, "unsafe"))
	if err != nil {
		return err
	}
	words := strings.Fields(string(output))
	if len(words) < 4 {
		return fmt.Errorf("go list describes the build as %q", output)
	}
	b.Target = Target{GOOS: words[0], GOARCH: words[1], Compiler: words[2], Cgo: words[3] == "true", Tags: words[4:]}
	return nil
}

func (b *Build) listPackages(ctx context.Context, list []string) error {
	list = append(list, "-deps", "-json=ImportPath,Dir,Module,Standard,EmbedFiles")
	list = append(list, fmt.Sprint("-test=", b.Verb == "test"), "--")
	output, err := runList(ctx, append(list, b.Packages...))
	b.packages, b.embedded = map[string]listing{}, map[string]bool{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		var listed listing
		if err = decoder.Decode(&listed); listed.Standard || listed.Dir == "" {
			continue
		}
		dir := folder.RealPath(listed.Dir)
		if !b.packages[dir].isNamedByFiles() {
			b.packages[dir] = listed
		}
		for _, file := range listed.EmbedFiles {
			if filepath.Ext(file) == ".go" {
				b.embedded[filepath.Dir(filepath.Join(dir, file))] = true
			}
		}
	}
	return err
}

func (l listing) isNamedByFiles() bool {
	return strings.HasPrefix(l.ImportPath, "command-line-arguments")
}

// AsListed returns a folder by the path that the go command has for it, or "" if its package is not in the build.
func (b *Build) AsListed(source string) string { return b.packages[folder.RealPath(source)].Dir }

// Obstacle returns a clause that says why no function of the package in a folder can be replaced, or else "".
func (b *Build) Obstacle(source string) string {
	hasCoverage := b.IsOn("cover") || b.Flag("covermode")+b.Flag("coverpkg")+b.Flag("coverprofile") != ""
	listed := b.packages[folder.RealPath(source)]
	switch {
	case hasCoverage:
		return "coverage is counted on the source as it is written"
	case b.Flag("toolexec") != "":
		return "-toolexec may rewrite the source"
	case listed.isNamedByFiles():
		return "its package is named by its files; name the folder"
	case !listed.Module.Main:
		return "its package is in a dependency, and not in this module or its workspace"
	case b.embedded[folder.RealPath(source)]:
		return "the build embeds the Go files of its package"
	}
	return ""
}

// Meets reports whether the target would take a file with a build constraint. An empty one holds everywhere.
func (t Target) Meets(constraint string) bool {
	if constraint == "" {
		return true
	}
	chooser := build.Context{
		GOOS: t.GOOS, GOARCH: t.GOARCH, Compiler: t.Compiler, CgoEnabled: t.Cgo, BuildTags: t.Tags,
		OpenFile: func(string) (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader("//go:build " + constraint + "\n\npackage p\n")), nil
		},
	}
	meets, _ := chooser.MatchFile(".", "p.go")
	return meets
}

// runList runs `go list` with no flag from GOFLAGS, which may have -json or -cover. Those that matter are among args.
func runList(ctx context.Context, args []string) ([]byte, error) {
	command := exec.CommandContext(ctx, "go", args...)
	// An empty GOFLAGS would leave the one in the user's go env file in force.
	command.Env = append(os.Environ(), "GOFLAGS=-buildvcs=false")
	return outputOf(ctx, command)
}

func run(ctx context.Context, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "go", args...)
	command.Env = os.Environ()
	return outputOf(ctx, command)
}

// outputOf returns what a go command prints. If it fails, the error is its complaint.
func outputOf(ctx context.Context, command *exec.Cmd) ([]byte, error) {
	var printed, complaints bytes.Buffer
	command.Stdout, command.Stderr = &printed, &complaints
	err := gocommand.Run(ctx, command)
	if err != nil && complaints.Len() > 0 {
		err = errors.New(strings.TrimSpace(complaints.String()))
	}
	return printed.Bytes(), err
}
