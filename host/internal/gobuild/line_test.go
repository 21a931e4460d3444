package gobuild_test

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/host/internal/gobuild"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestALineIsReadAsGoReadsIt(t *testing.T) {
	for _, c := range []struct{ line, flags, packages, args string }{
		{"build", "", "", "build -overlay=O"},
		{"build -C d -race --tags a x y", "-race=true -tags=a", "x y", "build -overlay=O -race --tags a x y"},
		{"build -o -tags . -tags a", "-o=-tags", ". -tags a", "build -overlay=O -o -tags . -tags a"},
		{"install -overlay u -- ./x", "-overlay=u", "./x", "install -overlay=O -- ./x"},
		{"run -race=false . -overlay u", "-race=false", ".", "run -overlay=O -race=false . -overlay u"},
		{"run a.go b.go c d.go", "", "a.go b.go", "run -overlay=O a.go b.go c d.go"},
		{"test -v x y -overlay=u -tags a", "-v=true -overlay=u -tags=a", "x y", "test -overlay=O -v x y -tags a"},
		{"test -test.run -race ./x", "-run=-race", "./x", "test -overlay=O -test.run -race ./x"},
		{"test -mine value -tags a", "-tags=a", "", "test -overlay=O -mine value -tags a"},
		{"test -mine=1 word -tags a", "", "", "test -overlay=O -mine=1 word -tags a"},
		{"test ./x -v word -tags a", "-v=true", "./x", "test -overlay=O ./x -v word -tags a"},
		{"test ./x -args -overlay u", "", "./x", "test -overlay=O ./x -args -overlay u"},
	} {
		line := testenv.Must(gobuild.Parse(strings.Fields(c.line)))(t)
		got := [3]string{
			strings.Join(line.Flags, " "), strings.Join(line.Packages, " "), strings.Join(line.Args("O"), " "),
		}
		if got != [3]string{c.flags, c.packages, c.args} {
			t.Errorf("%s gives %q", c.line, got)
		}
	}
}

func TestWithNothingReplacedTheUsersOverlayStays(t *testing.T) {
	for given, want := range map[string]string{
		"build .": "build .", "build -v -overlay u .": "build -overlay=u -v .",
		"build -overlay= .": "build -overlay= .",
	} {
		if got := strings.Join(testenv.Must(gobuild.Parse(strings.Fields(given)))(t).Args(""), " "); got != want {
			t.Errorf("%s gives %s", given, got)
		}
	}
}

func TestATargetMeetsAConstraint(t *testing.T) {
	target := gobuild.Target{GOOS: "android", GOARCH: "arm64", Compiler: "gc", Tags: []string{"race", "go1.26"}}
	for constraint, want := range map[string]bool{
		"": true, "linux && unix && go1.26": true, "!race": false, "cgo": false, "amd64 || 386": false, "ignore": false,
	} {
		if target.Meets(constraint) != want {
			t.Errorf("%q gives %t", constraint, !want)
		}
	}
}
