package pricing

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

func basket(r *rand.Rand) Cart {
	c := Cart{
		Country: harness.Text(r, "DE", "DE", "AT", "FR", "US", "US", "US", "SE", "FI", "GB"),
		Tier:    harness.Text(r, "", "", "", "", "silver", "gold"),
		Coupon:  harness.Text(r, "", "", "", "", "", "welcome10", "WINTER", "SUMMER"),
		Items: harness.Slice(r, 1+r.IntN(5), func(r *rand.Rand) Item {
			return Item{harness.Word(r), harness.Text(r, "books", "toys", "clothes", "food", "tools"), 99 + r.Int64N(5000), harness.Pick(r, 1, 1, 1, 2, 4)}
		}),
	}
	if harness.OneIn(r, 50) {
		c.Tier = harness.Text(r, "staff")
	}
	return c
}

func TestSame(t *testing.T) {
	rules := harness.Load(t, harness.Decode[[]Rule], "rules.json")
	original := func(c Cart) (int64, []Discount, error) { return price(rules, c) }
	harness.Same(t, 5000, original, Price, func(r *rand.Rand) []any {
		c := basket(r)
		item := &c.Items[r.IntN(len(c.Items))]
		switch r.IntN(16) {
		case 0, 1:
			harness.GarbleOne(r, &c.Country, &c.Tier, &c.Coupon, &item.Category)
		case 2:
			item.Quantity = int(harness.Int64(r))
		case 3:
			item.Cents = harness.Int64(r)
		case 4:
			c.Items = harness.Pick(r, nil, c.Items[:0])
		case 5:
			c.Items = []Item{{item.SKU, item.Category, harness.Pick[int64](r, 0, 500, 3000, 5000, 25000) + r.Int64N(3) - 1, 1}}
		}
		return harness.Args(c)
	}, ErrEmptyCart)
}

func TestGain(t *testing.T) {
	rules := harness.Load(t, harness.Decode[[]Rule], "rules.json")
	harness.Gain("pricing", harness.Many(20000, basket),
		func(c Cart) []Discount { _, applied, _ := price(rules, c); return applied },
		func(c Cart) []Discount { _, applied, _ := Price(c); return applied })
}
