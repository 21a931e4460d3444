// Package pathmap looks a long string up in a map of pointers.
package pathmap

import "workloads/internal/made"

type page struct {
	title  string
	public bool
}

func build(n int) map[string]*page {
	r, table := made.Rand(), map[string]*page{}
	for _, path := range made.Paths(n) {
		table[path] = &page{made.Word(r), r.IntN(4) > 0}
	}
	return table
}

func find(table map[string]*page, path string) string {
	if p, ok := table[path]; ok && p.public {
		return p.title
	}
	return ""
}
