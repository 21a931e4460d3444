// Package uuidmap looks an array up in a map.
package uuidmap

import "encoding/binary"

type uuid [16]byte

func nth(i int) (id uuid) {
	binary.BigEndian.PutUint64(id[8:], uint64(i)*0x9e3779b97f4a7c15)
	return id
}

func build(n int) map[uuid]int32 {
	table := map[uuid]int32{}
	for i := range n {
		table[nth(i)] = int32(i + 1)
	}
	return table
}

func find(table map[uuid]int32, id uuid) int32 { return table[id] }
