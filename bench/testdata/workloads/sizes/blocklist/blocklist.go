// Package blocklist scans a list for a prefix of a path.
package blocklist

import (
	"strings"

	"workloads/internal/made"
)

func build(n int) []string { return made.Paths(n) }

func find(table []string, path string) bool {
	for _, prefix := range table {
		if strings.HasPrefix(path, prefix) {
			return true
		}
	}
	return false
}
