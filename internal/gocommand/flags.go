package gocommand

import (
	"regexp"
	"strings"
)

// SplitFlags splits the value of GOFLAGS at spaces, as the go command does: a flag that starts with a quote runs to
// the matching one.
func SplitFlags(goflags string) []string {
	var flags []string
	for _, match := range regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`).FindAllStringSubmatch(goflags, -1) {
		flags = append(flags, match[1]+match[2]+match[3])
	}
	return flags
}

// CutFlag splits "-name=value" or "--name=value". The value is empty if there is none.
func CutFlag(flag string) (name, value string) {
	name, value, _ = strings.Cut(strings.TrimLeft(flag, "-"), "=")
	return name, value
}
