package abac

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

func request(r *rand.Rand) *Request {
	req := &Request{
		Roles:    []string{harness.Text(r, "viewer", "viewer", "viewer", "editor", "editor", "editor", "finance", "admin", "guest")},
		Action:   harness.Text(r, "doc:read", "doc:read", "doc:read", "doc:read", "doc:list", "doc:list", "doc:write", "doc:write", "doc:delete"),
		Resource: harness.Pick(r, "docs/", "docs/", "docs/", "docs/", "docs/", "docs/team/", "wiki/") + harness.Word(r),
		Attributes: map[string]any{
			"mfa":    !harness.OneIn(r, 5),
			"region": harness.Text(r, "eu", "eu", "us"),
			"risk":   r.Float64() * r.Float64() * 1.3,
		},
	}
	if harness.OneIn(r, 5) {
		req.Roles = append(req.Roles, harness.Text(r, "finance", "editor", "support"))
	}
	if harness.OneIn(r, 8) {
		req.Action, req.Resource = harness.Text(r, "pay:refund", "pay:refund", "pay:capture"), fmt.Sprint("orders/", r.IntN(1e6))
		req.Roles[0] = harness.Text(r, "finance", "finance", req.Roles[0])
		req.Attributes["amount"] = harness.Pick[any](r, r.IntN(700), 700*r.Float64())
	}
	if harness.OneIn(r, 10) {
		req.Attributes["suspended"] = harness.OneIn(r, 4)
	}
	return req
}

func TestSame(t *testing.T) {
	policy := harness.Load(t, harness.Decode[*Policy], "policy.json")
	original := func(req *Request) (Decision, error) { return authorize(policy, req) }
	harness.Same(t, 15, original, Authorize, func(r *rand.Rand) []any {
		req := request(r)
		switch r.IntN(12) {
		case 0, 1:
			harness.GarbleOne(r, &req.Action, &req.Resource, &req.Roles[0])
		case 2, 3, 4:
			req.Attributes = harness.Spoil(r, req.Attributes)
		case 5:
			req.Attributes["risk"] = harness.Pick(r, 0.8, math.Nextafter(0.8, 1), math.NaN(), 0)
			req.Attributes["amount"] = harness.Pick[any](r, 499, 500, 500.0, math.NaN())
		case 6:
			req = harness.Pick(r, nil, &Request{}, &Request{Action: req.Action, Resource: req.Resource})
		}
		return harness.Args(req)
	})
}

func TestGain(t *testing.T) {
	policy := harness.Load(t, harness.Decode[*Policy], "policy.json")
	harness.Gain("abac", harness.Many(10000, request),
		func(req *Request) Decision { d, _ := authorize(policy, req); return d },
		func(req *Request) Decision { d, _ := Authorize(req); return d })
}
