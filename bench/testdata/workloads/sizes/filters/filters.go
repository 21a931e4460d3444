// Package filters finds the first of a list of interface values that accepts an event.
package filters

import "workloads/internal/made"

type event struct {
	user  string
	level int
}

type filter interface{ accepts(e event) bool }

type (
	from    string
	between struct{ low, high int }
	both    struct{ a, b filter }
)

func (f from) accepts(e event) bool    { return e.user == string(f) }
func (f between) accepts(e event) bool { return f.low <= e.level && e.level < f.high }
func (f both) accepts(e event) bool    { return f.a.accepts(e) && f.b.accepts(e) }

func build(n int) (table []filter) {
	r := made.Rand()
	for _, user := range made.Words(n) {
		low := r.IntN(10 * n)
		choices := []filter{from(user), between{low, low + 5}, both{from(user), between{0, low}}}
		table = append(table, choices[r.IntN(3)])
	}
	return table
}

func find(table []filter, e event) int {
	for i, f := range table {
		if f.accepts(e) {
			return i
		}
	}
	return -1
}
