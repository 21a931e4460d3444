package load

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/lazy"
)

// The helper program is built with what in GOFLAGS decides the files and values of the user's program, and with
// nothing else. Instrumentation (-race, -cover, -toolexec and the like) would change the code or the memory that
// a snapshot reads. A flag that only says how to optimize, what to print or what kind of file to link is of no use.

// keptFlags are passed on as they are.
var keptFlags = []string{"asmflags", "mod", "modcacherw", "modfile", "p", "tags"}

// fixedFlags are given whatever the user says. A profile makes the build slow, and changes no value.
var fixedFlags = []string{"-buildvcs=false", "-pgo=off"}

// takeFlags sets how the go command is run from now on, given what `go env GOFLAGS` printed.
func (t *toolchain) takeFlags(goflags string) error {
	t.flags = slices.Clone(fixedFlags)
	for _, flag := range splitFlags(goflags) {
		name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "=")
		switch {
		case slices.Contains(keptFlags, name):
			t.flags = append(t.flags, flag)
		case name == "ldflags":
			t.linkerFlags = withoutPattern(value)
		case name == "overlay" && value != "":
			if err := t.readOverlay(value); err != nil {
				return diag.New("GoFlags", "cannot read the overlay that GOFLAGS names: %v", err).
					Try("correct %s, or take it out of GOFLAGS", flag)
			}
		case changesLanguage(name, value):
			return diag.New("GoFlags", "GOFLAGS has %s, and nauxflow reads Go only as go.mod and the gc "+
				"compiler define it", flag).Try("take it out of GOFLAGS, or set the version of Go in go.mod")
		}
	}
	// An empty GOFLAGS would leave the one in the user's go env file in force.
	t.env = append(t.env, "GOFLAGS="+fixedFlags[0])
	return nil
}

func changesLanguage(name, value string) bool {
	if name == "gcflags" {
		return strings.Contains(value, "-lang") || strings.Contains(value, "loopvar")
	}
	return name == "compiler" && value != "gc"
}

// splitFlags splits at spaces, as the go command does: a flag that starts with a quote runs to the matching one.
func splitFlags(goflags string) []string {
	var flags []string
	for _, match := range flagPattern().FindAllStringSubmatch(goflags, -1) {
		flags = append(flags, match[1]+match[2]+match[3])
	}
	return flags
}

var flagPattern = lazy.Pattern(`"([^"]*)"|'([^']*)'|(\S+)`)

// withoutPattern drops the packages from "all=-X a.b=c". The helper is none of the user's commands.
func withoutPattern(value string) string {
	if strings.HasPrefix(strings.TrimSpace(value), "-") {
		return value
	}
	_, flags, _ := strings.Cut(value, "=")
	return flags
}

// withLinkerFlags joins the user's flags for the linker to those of a build, since only the last -ldflags counts.
// The build's own come later, and so win.
func (t *toolchain) withLinkerFlags(flags []string) []string {
	linker := t.linkerFlags
	var others []string
	for _, flag := range flags {
		if value, ok := strings.CutPrefix(flag, "-ldflags="); ok {
			linker += " " + value
		} else {
			others = append(others, flag)
		}
	}
	return append(others, "-ldflags="+strings.TrimSpace(linker))
}

// An overlayFile is what the go command's -overlay reads. A path that is replaced by "" does not exist.
type overlayFile struct{ Replace map[string]string }

func (t *toolchain) readOverlay(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var given overlayFile
	if err := json.Unmarshal(text, &given); err != nil {
		return err
	}
	t.replaced = map[string]string{}
	for name, standIn := range given.Replace {
		name, _ = filepath.Abs(name)
		if standIn != "" {
			standIn, _ = filepath.Abs(standIn)
		}
		t.replaced[name] = standIn
	}
	return nil
}

// readFile reads a file as the go command would, through the user's own overlay.
func (t *toolchain) readFile(path string) ([]byte, error) {
	if standIn := t.replaced[path]; standIn != "" {
		path = standIn
	}
	return os.ReadFile(path)
}
