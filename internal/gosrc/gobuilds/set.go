// Package gobuilds works out in which builds a generated function is right, and in which it can be declared at all.
// A build is a GOOS, a GOARCH, a version of Go and a set of tags. docs/go-builds.md has the rules.
//
// It is trusted. It is right because it starts from all builds and only takes some away: each declaration that the
// function was made from is looked at, and whatever in it may mean something else in another build narrows the set.
// Outside the set the original is called, or the build fails.
package gobuilds

import (
	"go/build/constraint"
	"slices"
	"strings"
)

// A Set is a set of builds. The zero value has them all.
type Set struct {
	// expression is nil if it has all builds, or none.
	expression constraint.Expr
	isNone     bool
}

var none = Set{isNone: true}

func tag(name string) Set { return Set{expression: &constraint.TagExpr{Tag: name}} }

func anyOf(names ...string) Set {
	set := none
	for _, name := range names {
		set = set.Or(tag(name))
	}
	return set
}

// String returns what follows //go:build. It is empty for all builds.
func (s Set) String() string {
	switch {
	case s.isNone:
		return "ignore"
	case s.expression == nil:
		return ""
	}
	return s.expression.String()
}

// Not returns the other builds.
func (s Set) Not() Set {
	switch expression := s.expression.(type) {
	case nil:
		return Set{isNone: !s.isNone}
	case *constraint.NotExpr:
		return Set{expression: expression.X}
	}
	return Set{expression: &constraint.NotExpr{X: s.expression}}
}

// And returns the builds that are in both sets.
func (s Set) And(other Set) Set {
	switch {
	case s.Within(other):
		return s
	case other.Within(s):
		return other
	}
	return Set{expression: &constraint.AndExpr{X: s.expression, Y: other.expression}}
}

// Or returns the builds that are in either set.
func (s Set) Or(other Set) Set {
	switch {
	case other.Within(s):
		return s
	case s.Within(other):
		return other
	case s.Not().Within(other):
		return Set{}
	}
	return Set{expression: &constraint.OrExpr{X: s.expression, Y: other.expression}}
}

// IsEmpty reports whether it is shown to have no build.
func (s Set) IsEmpty() bool { return s.Within(none) }

// Within reports whether each of its builds is shown to be in another set. With very many tags, that is not tried.
func (s Set) Within(other Set) bool {
	const mostTags = 8
	if s.isNone || other == (Set{}) || s.String() == other.String() {
		return true
	}
	var free []string
	for _, name := range append(s.tags(), other.tags()...) {
		if !isPlatformTag(name) && !slices.Contains(free, name) {
			free = append(free, name)
		}
	}
	if len(free) > mostTags {
		return false
	}
	for _, system := range systems {
		for _, machine := range machines {
			for chosen := range 1 << len(free) {
				isSet := func(name string) bool {
					if at := slices.Index(free, name); at >= 0 {
						return chosen>>at&1 == 1
					}
					return platformHas(system, machine, name)
				}
				if s.has(isSet) && !other.has(isSet) {
					return false
				}
			}
		}
	}
	return true
}

func (s Set) has(isSet func(tag string) bool) bool {
	return !s.isNone && (s.expression == nil || s.expression.Eval(isSet))
}

func (s Set) tags() (names []string) {
	// Eval asks about every tag, also where the result is already known.
	s.has(func(name string) bool {
		names = append(names, name)
		return true
	})
	return names
}

// The values of GOOS and GOARCH that mean something in a file's name.
var (
	systems = strings.Fields(`aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd
		plan9 solaris wasip1 windows zos`)
	machines = strings.Fields(`386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le
		mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm`)
	notUnix = strings.Fields("js nacl plan9 wasip1 windows zos")
	// builtAlsoAs has the systems that also take the files of another.
	builtAlsoAs = map[string]string{"android": "linux", "illumos": "solaris", "ios": "darwin"}
)

func isPlatformTag(name string) bool {
	return name == "unix" || slices.Contains(systems, name) || slices.Contains(machines, name)
}

func platformHas(system, machine, name string) bool {
	return name == system || name == machine || name == builtAlsoAs[system] ||
		name == "unix" && !slices.Contains(notUnix, system)
}

// onlySystem returns the builds in which runtime.GOOS has a value.
func onlySystem(system string) Set {
	set := tag(system)
	for variant, base := range builtAlsoAs {
		if base == system {
			set = set.And(tag(variant).Not())
		}
	}
	return set
}
