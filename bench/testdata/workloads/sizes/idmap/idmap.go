// Package idmap looks an integer up in a map of structs.
package idmap

type product struct{ cents, discount int32 }

func build(n int) map[int64]product {
	table := map[int64]product{}
	for i := range int32(n) {
		table[1000+int64(i)*37] = product{100 + i%900, i % 50}
	}
	return table
}

func find(table map[int64]product, id int64) int32 {
	p, ok := table[id]
	if !ok {
		return -1
	}
	return p.cents - p.discount
}
