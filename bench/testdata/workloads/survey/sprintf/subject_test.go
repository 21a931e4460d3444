package sprintf

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

type view struct {
	tenant string
	user   int64
	page   int
}

func pageView(r *rand.Rand) view {
	return view{harness.Word(r), r.Int64N(1e8), 1 + r.IntN(harness.Pick(r, 1, 5, 5, 40, 500))}
}

func TestSame(t *testing.T) {
	harness.Same(t, 10000, key, Key, func(r *rand.Rand) []any {
		v := pageView(r)
		switch r.IntN(8) {
		case 0:
			v.tenant = harness.Pick(r, harness.Garble(r, v.tenant), "", "%d", "100%", harness.Words(r, 40))
		case 1:
			v.user = harness.Int64(r)
		case 2:
			v.page = int(harness.Int64(r))
		case 3:
			v.page = harness.Pick(r, 1, -1) * harness.Pick(r, 0, 9, 10, 99, 100, 999, 1000, 9999, 10000)
		}
		return harness.Args(v.tenant, v.user, v.page)
	})
}

func TestGain(t *testing.T) {
	harness.Gain("sprintf", harness.Many(20000, pageView),
		func(v view) string { return key(v.tenant, v.user, v.page) },
		func(v view) string { return Key(v.tenant, v.user, v.page) })
}
