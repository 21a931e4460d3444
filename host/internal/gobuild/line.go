// Package gobuild is the one build that `nauxflow go` is asked for: it reads the go command's arguments, and asks
// that command what the build holds.
package gobuild

import (
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/gocommand"
)

// Verbs are the commands of go that can be given.
var Verbs = []string{"build", "test", "run", "install"}

// The flags of those commands that take a value, and those that need none.
var (
	flagsWithValue = strings.Fields(`C asmflags buildmode compiler covermode coverpkg debug-actiongraph
		debug-runtime-trace debug-trace exec gccgoflags gcflags installsuffix ldflags mod modfile o overlay p pgo
		pkgdir tags toolexec
		bench benchtime blockprofile blockprofilerate count coverprofile cpu cpuprofile fuzz fuzzminimizetime fuzztime
		list memprofile memprofilerate mutexprofile mutexprofilefraction outputdir parallel run shuffle skip timeout
		trace vet`)
	switches = strings.Fields(`a asan buildvcs cover json linkshared modcacherw msan n race trimpath v work x
		artifacts benchmem c failfast fullpath short`)
)

// A Line is the arguments of a go command.
type Line struct {
	Verb string
	// Folder is what -C gives.
	Folder string
	// Flags are those that the go command takes for itself, each as -NAME=VALUE.
	Flags []string
	// Packages are the patterns or the files that it names.
	Packages []string
	// Unknown is a flag after which the line could not be read, if there is one.
	Unknown string

	// rest is what follows the verb, less -C and -overlay.
	rest []string
}

// Parse reads arguments as the go command does. Most mistakes are left for that to report.
func Parse(args []string) (*Line, error) {
	if len(args) == 0 || !slices.Contains(Verbs, args[0]) {
		return nil, problem.Invalid.Wrap(diag.New("BadUsage", "nauxflow go needs one of %s", strings.Join(Verbs, ", ")).
			Try("for any other, run go itself"))
	}
	l := &Line{Verb: args[0]}
	args = args[1:]
	if name, value, length := flagAt(args); name == "C" {
		l.Folder, args = value, args[length:]
	}
	if l.Verb == "test" {
		args = l.readTest(args)
	} else {
		args = l.readBuild(args)
	}
	l.rest = append(l.rest, args...)
	return l, nil
}

// flagAt reads a flag of the go command from the start of some arguments. length is zero if there is none.
func flagAt(args []string) (name, value string, length int) {
	if len(args) == 0 || !isFlag(args[0]) {
		return "", "", 0
	}
	name, value = gocommand.CutFlag(args[0])
	name = strings.TrimPrefix(name, "test.")
	hasValue, needsValue := strings.Contains(args[0], "="), slices.Contains(flagsWithValue, name)
	switch {
	case hasValue && (needsValue || slices.Contains(switches, name)):
		return name, value, 1
	case slices.Contains(switches, name):
		return name, "true", 1
	case needsValue && len(args) > 1:
		return name, args[1], 2
	}
	return "", "", 0
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// takeFlag notes the flag that some arguments start with, and returns how many of them it takes.
func (l *Line) takeFlag(args []string) int {
	name, value, length := flagAt(args)
	if length > 0 {
		l.Flags = append(l.Flags, "-"+name+"="+value)
	}
	if name != "overlay" {
		l.rest = append(l.rest, args[:length]...)
	}
	return length
}

// readBuild reads flags and then packages, and returns the arguments after the flags.
func (l *Line) readBuild(args []string) []string {
	for length := l.takeFlag(args); length > 0; length = l.takeFlag(args) {
		args = args[length:]
	}
	l.Packages = args
	if len(args) > 0 && args[0] == "--" {
		l.Packages = args[1:]
	} else if len(args) > 0 && isFlag(args[0]) {
		l.Packages, l.Unknown = nil, args[0]
	}
	if l.Verb == "run" && len(l.Packages) > 0 {
		// It takes some files or one package, and the rest is the program's.
		count := slices.IndexFunc(l.Packages, func(arg string) bool { return !strings.HasSuffix(arg, ".go") })
		if count >= 0 {
			l.Packages = l.Packages[:max(count, 1)]
		}
	}
	return args
}

// readTest returns the arguments from which on all belongs to the test binary. Flags may stand on both sides of the
// packages, and one that go does not know is the binary's, as the word after it may be.
func (l *Line) readTest(args []string) []string {
	packagesEnded, mayBeValue := false, false
	for len(args) > 0 && !slices.Contains([]string{"--", "-args", "--args"}, args[0]) {
		if length := l.takeFlag(args); length > 0 {
			args, packagesEnded, mayBeValue = args[length:], packagesEnded || l.Packages != nil, false
			continue
		}
		switch {
		case isFlag(args[0]):
			packagesEnded, mayBeValue = true, !strings.Contains(args[0], "=")
		case !packagesEnded:
			l.Packages = append(l.Packages, args[0])
		case mayBeValue:
			mayBeValue = false
		default:
			return args
		}
		l.rest, args = append(l.rest, args[0]), args[1:]
	}
	return args
}

// Args returns the arguments for a go command that runs in [Line.Folder], with an overlay in place of the line's own.
func (l *Line) Args(overlay string) []string {
	if overlay == "" {
		overlay = valueOf(l.Flags, "overlay")
	}
	if !slices.ContainsFunc(l.Flags, named("overlay")) && overlay == "" {
		return slices.Concat([]string{l.Verb}, l.rest)
	}
	return slices.Concat([]string{l.Verb, "-overlay=" + overlay}, l.rest)
}

// named returns a test for the flags that have one of some names.
func named(names ...string) func(flag string) bool {
	return func(flag string) bool {
		name, _ := gocommand.CutFlag(flag)
		return slices.Contains(names, name)
	}
}

// valueOf returns the value of the last flag with a name, "true" if that has none, or "" if there is no such flag.
func valueOf(flags []string, name string) string {
	for _, flag := range slices.Backward(flags) {
		if found, value := gocommand.CutFlag(flag); found == name && strings.Contains(flag, "=") {
			return value
		} else if found == name {
			return "true"
		}
	}
	return ""
}
