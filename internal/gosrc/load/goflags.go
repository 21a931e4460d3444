package load

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gocommand"
)

// The helper program is built with what in GOFLAGS decides the files and values of the user's program, and with
// nothing else. Instrumentation (-race, -cover, -toolexec and the like) would change the code or the memory that
// a snapshot reads. A flag that only says how to optimize, what to print or what kind of file to link is of no use.

// keptFlags are passed on as they are.
var keptFlags = []string{"asmflags", "mod", "modcacherw", "modfile", "p", "tags"}

// fixedFlags are given whatever the user says. A profile makes the build slow, and changes no value.
var fixedFlags = []string{"-buildvcs=false", "-pgo=off"}

// takeFlags sets how the go command is run from now on, given the user's flags. The last for a name wins.
func (t *toolchain) takeFlags(flags []string) (err error) {
	t.flags = slices.Clone(fixedFlags)
	overlay := ""
	for _, flag := range flags {
		name, value := gocommand.CutFlag(flag)
		switch {
		case name == "modfile" && value != "":
			// The go command will run in the source's folder.
			value, _ = filepath.Abs(value)
			t.flags = append(t.flags, "-modfile="+value)
		case slices.Contains(keptFlags, name):
			t.flags = append(t.flags, flag)
		case name == "ldflags":
			t.linkerFlags = withoutPattern(value)
		case name == "overlay":
			overlay = value
		case changesLanguage(name, value):
			return diag.New("GoFlags", "GOFLAGS has %s, and nauxflow reads Go only as go.mod and the gc "+
				"compiler define it", flag).Try("take it out of GOFLAGS, or set the version of Go in go.mod")
		}
	}
	if t.replaced, err = gocommand.ReadOverlay(overlay); err != nil {
		return diag.New("GoFlags", "cannot read the overlay that GOFLAGS names: %v", err).
			Try("correct -overlay=%s, or take it out of GOFLAGS", overlay)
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
