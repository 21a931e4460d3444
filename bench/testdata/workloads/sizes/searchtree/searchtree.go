// Package searchtree looks a string up in a binary tree.
package searchtree

import "workloads/internal/made"

type node struct {
	key         string
	value       int
	left, right *node
}

func build(n int) (root *node) {
	for i, word := range made.Words(n) {
		at := &root
		for *at != nil {
			if word < (*at).key {
				at = &(*at).left
			} else {
				at = &(*at).right
			}
		}
		*at = &node{key: word, value: i + 1}
	}
	return root
}

func find(table *node, word string) int {
	switch {
	case table == nil:
		return 0
	case word < table.key:
		return find(table.left, word)
	case word > table.key:
		return find(table.right, word)
	}
	return table.value
}
