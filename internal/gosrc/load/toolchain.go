package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gocommand"
	"github.com/nauxflow/nauxflow/internal/gosrc/lazy"
)

// OldestGo is the first version whose maps and debugging information a snapshot can read.
const OldestGo = "go1.24"

// A toolchain is the go command, as it behaves in the source's folder.
type toolchain struct {
	GOVERSION, GOHOSTARCH, GOAMD64, GOFLAGS string

	env []string
	// flags are for every command that loads packages, and linkerFlags are the user's own for the linker.
	flags       []string
	linkerFlags string
	// replaced is the user's own overlay.
	replaced gocommand.Overlay
}

// findToolchain takes flags for the go command, which win over those in GOFLAGS.
func findToolchain(ctx context.Context, folder string, flags ...string) (*toolchain, error) {
	if _, err := exec.LookPath("go"); err != nil {
		return nil, diag.New("NoGoToolchain", "a Go source needs the go command, and there is none on PATH").
			Try("install Go %s or later, and add its bin folder to PATH", strings.TrimPrefix(OldestGo, "go"))
	}
	// Unless the user says otherwise, the compiler collects garbage sooner once it is large. The
	// helper program runs here, whatever `go generate` is building for.
	found := &toolchain{env: slices.Concat(
		[]string{"GOMEMLIMIT=850MiB"},
		os.Environ(),
		[]string{"GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH, "PWD=" + folder},
	)}
	output, _, err := found.run(ctx, folder, "env", "-json", "GOVERSION", "GOAMD64", "GOFLAGS")
	if err == nil {
		err = json.Unmarshal(output, found)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, diag.New("NoGoToolchain", "the go command does not work: %v", err).Try("run `go env` in %s", folder)
	}
	found.GOVERSION, _, _ = strings.Cut(found.GOVERSION, " ")
	found.GOHOSTARCH = runtime.GOARCH
	if version.IsValid(found.GOVERSION) && version.Compare(found.GOVERSION, OldestGo) < 0 {
		return nil, diag.New("GoVersion", "the go command is %s", found.GOVERSION).Try("install %s or later", OldestGo)
	}
	return found, found.takeFlags(append(gocommand.SplitFlags(found.GOFLAGS), flags...))
}

// run returns what a go command printed on both its outputs. If it fails, the error is its complaint.
func (t *toolchain) run(ctx context.Context, folder string, args ...string) (output []byte, remarks string, err error) {
	command := exec.CommandContext(ctx, "go", args...)
	var printed, complaints bytes.Buffer
	command.Dir, command.Env, command.Stdout, command.Stderr = folder, t.env, &printed, &complaints
	err = gocommand.Run(ctx, command)
	if err != nil && complaints.Len() > 0 {
		err = errors.New(strings.TrimSpace(complaints.String()))
	}
	return printed.Bytes(), complaints.String(), err
}

var placedComplaint = lazy.Pattern(`(?m)^(.+\.go):(\d+)(?::(\d+))?: (.*(?:\n\t.*)*)`)

// fromToolchain turns the complaints of the go command into diagnostics.
func (p *Package) fromToolchain(complaints string) diag.List {
	const most = 10
	var faults diag.List
	for _, match := range placedComplaint().FindAllStringSubmatch(complaints, most) {
		fault := diag.New("GoCompile", "%s", strings.Join(strings.Fields(match[4]), " "))
		fault.Place.File = match[1]
		if !filepath.IsAbs(match[1]) {
			fault.Place.File = filepath.Join(p.Folder, match[1])
		}
		fault.Place.Line, _ = strconv.Atoi(match[2])
		fault.Place.Column, _ = strconv.Atoi(match[3])
		faults = append(faults, fault)
	}
	if len(faults) == 0 {
		fault := diag.New("GoCompile", "%.2000s", complaints).Try("run `go build` in that folder")
		fault.Place.File = p.Folder
		faults = append(faults, fault)
	}
	return faults
}

// GoList runs `go list -e` in the package's folder, with the user's flags, and returns what it prints.
func (p *Package) GoList(ctx context.Context, args ...string) ([]byte, error) {
	output, _, err := p.toolchain.run(ctx, p.Folder, slices.Concat([]string{"list", "-e"}, p.toolchain.flags, args)...)
	return output, err
}

// ReadFile reads a file as the go command would, through the user's own overlay.
func (p *Package) ReadFile(path string) ([]byte, error) { return p.toolchain.replaced.ReadFile(path) }

// MayFuse reports whether the compiler may compute x*y + z with one rounding on this machine.
func (p *Package) MayFuse() bool {
	return p.toolchain.GOHOSTARCH != "amd64" || p.toolchain.GOAMD64 >= "v3"
}
