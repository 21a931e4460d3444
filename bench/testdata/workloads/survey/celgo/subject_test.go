package celgo

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

var rule = harness.Must(compile(`country in ["DE", "FR"] && total > 100 || tier == "gold"`))

func order(r *rand.Rand) map[string]any {
	return map[string]any{
		"country": harness.Text(r, "DE", "DE", "FR", "US", "US", "GB", "NL"),
		"tier":    harness.Text(r, "basic", "basic", "basic", "silver", "silver", "gold"),
		"total":   r.IntN(250),
	}
}

func TestSame(t *testing.T) {
	original := func(vars map[string]any) (bool, error) { return eval(rule, vars) }
	harness.Same(t, 5, original, Eval, func(r *rand.Rand) []any {
		vars := order(r)
		switch r.IntN(8) {
		case 0, 1:
			vars = harness.Spoil(r, vars)
		case 2:
			vars["total"] = harness.Pick[any](r, 100, 101, int64(101), uint64(101), 100.5, harness.Int64(r))
		case 3:
			key := harness.Pick(r, "country", "tier")
			vars[key] = harness.Garble(r, vars[key].(string))
		}
		return harness.Args(vars)
	})
}

func TestGain(t *testing.T) {
	harness.Gain("celgo", harness.Many(10000, order),
		func(vars map[string]any) bool { ok, _ := eval(rule, vars); return ok },
		func(vars map[string]any) bool { ok, _ := Eval(vars); return ok })
}
