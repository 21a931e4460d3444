// Package arraytrie walks a trie whose nodes are arrays.
package arraytrie

import "workloads/internal/made"

type node struct {
	next  [10]*node
	value int
}

func build(n int) *node {
	r, root := made.Rand(), &node{}
	for i := range n {
		at := root
		for range 4 + r.IntN(4) {
			digit := r.IntN(10)
			if at.next[digit] == nil {
				at.next[digit] = &node{}
			}
			at = at.next[digit]
		}
		at.value = i + 1
	}
	return root
}

// find returns the value of the longest prefix of a telephone number.
func find(table *node, number string) (value int) {
	at := table
	for i := 0; i < len(number) && number[i]-'0' < 10; i++ {
		if at = at.next[number[i]-'0']; at == nil {
			break
		}
		if at.value != 0 {
			value = at.value
		}
	}
	return value
}
