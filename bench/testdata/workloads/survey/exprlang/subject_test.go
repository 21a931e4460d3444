package exprlang

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

var rule = harness.Must(compile(`Country in ["DE", "FR"] && Total > 100 || Tier == "gold"`))

func order(r *rand.Rand) Env {
	return Env{
		Country: harness.Text(r, "DE", "DE", "FR", "US", "US", "GB", "NL"),
		Tier:    harness.Text(r, "basic", "basic", "basic", "silver", "silver", "gold"),
		Total:   r.IntN(250),
	}
}

func TestSame(t *testing.T) {
	original := func(env Env) (any, error) { return eval(rule, env) }
	harness.Same(t, 2, original, Eval, func(r *rand.Rand) []any {
		env := order(r)
		switch r.IntN(8) {
		case 0, 1:
			harness.GarbleOne(r, &env.Country, &env.Tier)
		case 2:
			env.Total = harness.Pick(r, 99, 100, 101, int(harness.Int64(r)), int(harness.Int64(r)))
		case 3:
			env = harness.Pick(r, Env{}, Env{Country: "de", Tier: "Gold", Total: env.Total}, Env{Country: env.Tier, Tier: env.Country})
		}
		return harness.Args(env)
	})
}

func TestGain(t *testing.T) {
	harness.Gain("exprlang", harness.Many(20000, order),
		func(env Env) any { v, _ := eval(rule, env); return v },
		func(env Env) any { v, _ := Eval(env); return v })
}
