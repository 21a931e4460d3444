package host

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/generate"
	"github.com/nauxflow/nauxflow/host/internal/gobuild"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/scan"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gocommand"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// GoOptions are the flags and the arguments of `nauxflow go`. File is not used.
type GoOptions struct {
	RunOptions
	// Folder, if set, is where all of it happens.
	Folder string
	// Verbose reports on every function, and not only on those that stay as they are.
	Verbose bool
	// Args are those of the go command, from its verb on.
	Args []string
}

// A GoCommand is ready to run, with every function that could be replaced. It must be closed.
type GoCommand struct {
	command *exec.Cmd
	// scratch holds the overlay, if there is one.
	scratch *folder.Temp
}

// Run runs the command to its end, and passes signals on to it.
func (c *GoCommand) Run() (*os.ProcessState, error) { return gocommand.Attend(c.command) }

// Close removes the overlay.
func (c *GoCommand) Close() {
	if c.scratch != nil {
		c.scratch.Remove()
	}
}

// PrepareGo does all of `nauxflow go` that comes before the go command. As that does for -C, it changes the folder
// of the whole process.
func (h *Host) PrepareGo(ctx context.Context, o GoOptions) (*GoCommand, error) {
	build, err := findBuild(ctx, o)
	if err != nil {
		return nil, err
	}
	if o.File, err = pipelineOf(build); err != nil {
		return nil, err
	}
	files, err := h.overlayFor(ctx, o, build)
	if err != nil {
		return nil, err
	}
	c, overlay := &GoCommand{}, ""
	if len(files) > 0 {
		if c.scratch, err = folder.NewTemp(os.TempDir(), "nauxflow-overlay-"); err != nil {
			return nil, err
		}
		if overlay, _, err = build.Overlay.Extend(c.scratch.Path, files); err != nil {
			c.Close()
			return nil, err
		}
	}
	c.command = exec.Command("go", build.Args(overlay)...)
	c.command.Stdin, c.command.Stdout, c.command.Stderr = h.Stdin, h.Stdout, h.Stderr
	return c, nil
}

func findBuild(ctx context.Context, o GoOptions) (*gobuild.Build, error) {
	line, err := gobuild.Parse(o.Args)
	if err != nil {
		return nil, err
	}
	for _, dir := range []string{o.Folder, line.Folder} {
		if dir == "" {
			continue
		}
		if err := os.Chdir(dir); err != nil {
			return nil, badUsage("give -C a folder", "cannot change to %s: %v", dir, text.Cause(err))
		}
	}
	return gobuild.Find(ctx, line)
}

// pipelineOf returns the path of the module's pipeline file.
func pipelineOf(build *gobuild.Build) (string, error) {
	path := filepath.Join(build.Module, scan.File)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", problem.Invalid.Wrap(diag.New("NothingToRun", "there is no %s in %s", scan.File, build.Module).
			Try("`nauxflow scan --profile cpu.pprof --write` makes one; without it, run go itself"))
	}
	return path, nil
}

// overlayFor returns the files that give a build its new functions, and reports on those.
func (h *Host) overlayFor(ctx context.Context, o GoOptions, build *gobuild.Build) (map[string][]byte, error) {
	file, specs, err := o.load()
	if err != nil {
		return nil, err
	}
	h.warn("", file.Warnings)
	specs, reports := h.replaceable(ctx, specs, build)
	files := map[string][]byte{}
	if len(specs) > 0 {
		wanted := generate.Build{
			Options: load.Options{Flags: build.Flags, Tests: build.Verb == "test"},
			Target:  &build.Target, TrimPath: build.IsOn("trimpath"),
		}
		packages, err := h.swapOrRecall(ctx, o.RunOptions, file, specs, wanted)
		if err != nil {
			return nil, err
		}
		for _, swapped := range packages {
			reports = append(reports, swapped.Reports...)
			maps.Copy(files, swapped.Files)
		}
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	class := problem.None
	for _, r := range reports {
		r.Print(text.NewPrinter(h.Stderr), o.Verbose)
		if r.Status == report.Stopped {
			class = max(class, r.Class)
		}
	}
	return files, reported(class)
}

// replaceable returns the specializations that are worth trying in a build, and a report on each other function of
// the build that has replace set.
func (h *Host) replaceable(ctx context.Context, all []*config.Spec, build *gobuild.Build) (
	specs []*config.Spec, left []*report.Replacement,
) {
	all = slices.DeleteFunc(all, func(spec *config.Spec) bool { return !spec.Replace })
	nothing := ""
	if len(all) == 0 {
		nothing = "no specialization in " + scan.File + " has replace = true"
	} else if build.Unknown != "" {
		nothing = "it does not know the flag " + build.Unknown
	} else if err := build.List(ctx); err != nil {
		nothing = fmt.Sprintf("the packages cannot be listed: %v", err)
	}
	if nothing != "" && ctx.Err() == nil {
		text.NewPrinter(h.Stderr).Printf("nauxflow: nothing is replaced, since %s", nothing)
	}
	for _, spec := range all {
		if nothing != "" || build.AsListed(spec.Source) == "" {
			continue
		}
		spec.Source = build.AsListed(spec.Source) // an overlay goes by paths, and follows no link
		if obstacle := build.Obstacle(spec.Source); obstacle != "" {
			left = append(left, &report.Replacement{
				Name: spec.Name, Entry: spec.Entry, Status: report.Left, Class: problem.Refused,
				Diagnostics: diag.List{diag.New("NotReplaceable", "%s", obstacle)},
			})
		} else {
			specs = append(specs, spec)
		}
	}
	return specs, left
}

// EndAs ends this process as the go command has ended.
func EndAs(state *os.ProcessState) { gocommand.EndAs(state) }
