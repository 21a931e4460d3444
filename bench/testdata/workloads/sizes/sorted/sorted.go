// Package sorted looks a string up in a sorted slice.
package sorted

import (
	"slices"

	"workloads/internal/made"
)

func build(n int) []string { return slices.Sorted(slices.Values(made.Words(n))) }

func find(table []string, word string) int {
	if i, ok := slices.BinarySearch(table, word); ok {
		return i
	}
	return -1
}
