package glob

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

var pattern = harness.Must(compile("{api,admin}.*.example.{com,org}"))

func original(host string) bool { return match(pattern, host) }

func hostName(r *rand.Rand) string {
	return harness.Pick(r, "api", "api", "api", "admin", "www", "app") + "." +
		harness.Pick(r, harness.Word(r), harness.Word(r), harness.Word(r), "prod", "eu-1", "staging", "eu.prod") +
		".example." + harness.Pick(r, "com", "com", "com", "org", "org", "net")
}

func TestSame(t *testing.T) {
	harness.Same(t, 2, original, Match, harness.Garbled(func(r *rand.Rand) string {
		if harness.OneIn(r, 10) {
			return harness.Pick(r, "", "api.example.com", "api..example.com", "api.example.example.org", "admin.a.example.com.", "apiadmin.a.example.com", "API.a.example.com")
		}
		return hostName(r)
	}))
}

func TestGain(t *testing.T) { harness.Gain("glob", harness.Many(20000, hostName), original, Match) }
