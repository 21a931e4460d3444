// Package inttree looks an integer up in a binary tree.
package inttree

import "workloads/internal/made"

type node struct {
	key, value  int
	left, right *node
}

func build(n int) (root *node) {
	for i, key := range made.Rand().Perm(n) {
		at := &root
		for *at != nil {
			if 2*key < (*at).key {
				at = &(*at).left
			} else {
				at = &(*at).right
			}
		}
		*at = &node{key: 2 * key, value: i + 1}
	}
	return root
}

func find(table *node, key int) int {
	for at := table; at != nil; {
		switch {
		case key < at.key:
			at = at.left
		case key > at.key:
			at = at.right
		default:
			return at.value
		}
	}
	return 0
}
