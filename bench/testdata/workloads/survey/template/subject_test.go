package template

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

func shipment(r *rand.Rand) Order {
	return Order{Name: harness.Words(r, 1+r.IntN(2)), Items: 1 + r.IntN(harness.Pick(r, 3, 3, 20)), Gift: harness.OneIn(r, 6)}
}

func TestSame(t *testing.T) {
	harness.Same(t, 10000, render, Render, func(r *rand.Rand) []any {
		order := shipment(r)
		switch r.IntN(8) {
		case 0:
			order.Name = harness.Garble(r, order.Name)
		case 1:
			order.Name = harness.Pick(r, "", "{{.Name}}", "<b>", "%s")
		case 2:
			order.Items = int(harness.Int64(r))
		}
		return harness.Args(harness.Writer(r, 70), order)
	}, harness.ErrFull)
}

func TestGain(t *testing.T) {
	var w bytes.Buffer
	harness.Gain("template", harness.Many(20000, shipment),
		func(order Order) error { w.Reset(); return render(&w, order) },
		func(order Order) error { w.Reset(); return Render(&w, order) })
}
