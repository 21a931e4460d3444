package gobuilds

import (
	"testing"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

func TestBuildsOfAFile(t *testing.T) {
	s := &Source{oldestGo: "go1.24.0"}
	for _, c := range []struct{ name, header, want string }{
		{"a.go", "", ""},
		{"linux.go", "", ""},
		{"a_linux.go", "", "linux"},
		{"a_linux_arm64.pb.go", "", "linux && arm64"},
		{"a_arm64_linux.go", "", "linux"},
		{"a_unix.go", "", ""},
		{"a_linux.go", "//go:build unix\n\n", "linux"},
		{"a_linux.go", "\ufeff// Licence.\r\n\r\n//go:build a || b\r\n\r\n", "linux && (a || b)"},
		{"a.go", "// +build a,b c\n// +build !d\n\n", "((a && b) || c) && !d"},
		{"a.go", "// +build a\n", ""},
		{"a.go", "//go:build go1.18 && !go1.99\n\n", "!go1.99"},
		{"a.go", "//go:build !go1.21 || ignore\n\n", "ignore"},
	} {
		text := c.header + "package p\n\n//go:build late\n"
		if got := s.read(goinput.File{Name: "p/" + c.name, Text: []byte(text)}, true).builds.String(); got != c.want {
			t.Errorf("%s with %q is for %q, not %q", c.name, c.header, got, c.want)
		}
	}
	withC := goinput.File{Name: "p/a.go", Text: []byte("package p\n\nimport \"C\"\n")}
	if got := s.read(withC, false).builds.String(); got != "cgo" {
		t.Errorf("a file that imports C is for %q", got)
	}
}

func TestSetsKnowThePlatforms(t *testing.T) {
	for _, c := range []struct {
		inner, outer Set
		want         bool
	}{
		{tag("android"), tag("linux"), true},
		{tag("linux"), onlySystem("linux"), false},
		{tag("darwin"), tag("windows").Not(), true},
		{tag("amd64"), wide, true},
		{tag("386"), wide.Not(), true},
		{tag("a").And(tag("b")), tag("a"), true},
		{tag("a").Or(tag("b")), tag("a"), false},
		{Set{}, tag("unix").Or(tag("unix").Not()), true},
	} {
		if got := c.inner.Within(c.outer); got != c.want {
			t.Errorf("%q within %q: %t", c.inner, c.outer, got)
		}
	}
}
