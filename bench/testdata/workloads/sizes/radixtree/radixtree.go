// Package radixtree finds the longest prefix of a path with github.com/armon/go-radix.
package radixtree

import (
	"github.com/armon/go-radix"

	"workloads/internal/made"
)

func build(n int) *radix.Tree {
	tree := radix.New()
	for i, path := range made.Paths(n) {
		tree.Insert(path, i)
	}
	return tree
}

func find(table *radix.Tree, path string) int {
	_, value, ok := table.LongestPrefix(path)
	if !ok {
		return -1
	}
	return value.(int)
}
