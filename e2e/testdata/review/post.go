package main

import (
	"slices"

	"example.com/weights"
)

type tariff struct {
	Name          string
	Zones         []string
	Base, PerStep int
	Most, Class   int
}

type parcel struct {
	Grams, Step int
	Extras      []int
}

var surcharges = []int{0, 150, 300}

func withLimit(limit int) int { return limit }

// postage returns the price of the first tariff that takes the parcels.
//
// It is zero if none does.
func postage(tariffs []tariff, limit int, zone string, parcels []*parcel, note func()) (cents int, name string) {
	for _, t := range tariffs {
		if t.Zones != nil && !slices.Contains(t.Zones, zone) {
			continue
		}
		cents, grams := t.Base+surcharges[t.Class], 0
		for _, p := range parcels {
			grams += p.Grams
			cents += t.PerStep * weights.Steps(p.Grams, p.Step)
			cents += p.Extras[t.Class] ^ t.Class
		}
		if grams > limit {
			panic("too heavy")
		}
		if t.Most == 0 || grams <= t.Most {
			note()
			return cents, t.Name
		}
	}
	return 0, ""
}
