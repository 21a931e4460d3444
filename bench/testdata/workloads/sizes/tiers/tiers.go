// Package tiers scans a sorted list for the first bound that is above a number.
package tiers

type tier struct{ below, rate int }

func build(n int) (table []tier) {
	for i := range n {
		table = append(table, tier{100 * (i + 1), i % 23})
	}
	return table
}

func find(table []tier, x int) int {
	for _, t := range table {
		if x < t.below {
			return t.rate
		}
	}
	return -1
}
