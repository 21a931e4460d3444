// Package maptrie walks a trie whose nodes are maps.
package maptrie

import "workloads/internal/made"

type node struct {
	next  map[byte]*node
	value int
}

func build(n int) *node {
	root := &node{}
	for i, word := range made.Words(n) {
		at := root
		for _, b := range []byte(word) {
			if at.next == nil {
				at.next = map[byte]*node{}
			}
			if at.next[b] == nil {
				at.next[b] = &node{}
			}
			at = at.next[b]
		}
		at.value = i + 1
	}
	return root
}

func find(table *node, word string) int {
	at := table
	for i := 0; i < len(word); i++ {
		if at = at.next[word[i]]; at == nil {
			return 0
		}
	}
	return at.value
}
