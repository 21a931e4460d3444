// Package ranges scans a list for the range that holds a number.
package ranges

type span struct{ low, high, zone int }

func build(n int) (table []span) {
	for i := range n {
		low := i * 7919 % n * 100
		table = append(table, span{low, low + 60 + i%30, i % 17})
	}
	return table
}

func find(table []span, x int) int {
	for _, s := range table {
		if s.low <= x && x <= s.high {
			return s.zone
		}
	}
	return -1
}
