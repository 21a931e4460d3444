// Package firewall finds the first rule that a packet matches.
package firewall

import "workloads/internal/made"

type packet struct {
	source   uint32
	port     uint16
	protocol uint8
}

type rule struct {
	network, mask uint32
	low, high     uint16
	protocol      uint8 // 0 is any
}

func build(n int) (table []rule) {
	r := made.Rand()
	for range n {
		mask, low := ^uint32(0)<<(4+r.IntN(5)), uint16(r.IntN(500))
		network := r.Uint32N(uint32(64*n)) & mask
		table = append(table, rule{network, mask, low, low + uint16(r.IntN(900)), uint8(r.IntN(3))})
	}
	return table
}

func (r *rule) matches(p packet) bool {
	if r.protocol != 0 && r.protocol != p.protocol {
		return false
	}
	return p.source&r.mask == r.network && r.low <= p.port && p.port <= r.high
}

func find(table []rule, p packet) int {
	for i := range table {
		if table[i].matches(p) {
			return i
		}
	}
	return -1
}
