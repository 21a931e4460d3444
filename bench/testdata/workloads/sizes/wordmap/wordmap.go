// Package wordmap looks a short string up in a map.
package wordmap

import "workloads/internal/made"

func build(n int) map[string]int {
	table := map[string]int{}
	for i, word := range made.Words(n) {
		table[word] = i + 1
	}
	return table
}

func find(table map[string]int, word string) int { return table[word] }
