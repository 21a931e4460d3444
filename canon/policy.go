package canon

import "sync"

// V1 is the one version of R0's schemas and policies.
func V1() Version { return Version{1, 0, 0} }

// Policies are the three fixed identities that R0's artifacts cite.
type Policies struct {
	Semantics, B0, R0 Hash
}

// FixedPolicies returns the identities of the interpreter's semantics, of B0's
// policy and of R0's.
func FixedPolicies() Policies { return fixedPolicies() }

var fixedPolicies = sync.OnceValue(func() (p Policies) {
	identity := func(domain Domain, middle func(*writer), rules ...string) Hash {
		w := newWriter(nauxPrefix + domain)
		w.str(schemaName)
		w.version(schemaVersion)
		w.version(V1())
		w.u8(0) // P1V0
		middle(w)
		writeList(w, rules, w.str)
		return HashOf(w.b)
	}
	p.Semantics = identity("interpreter-semantics:v1", func(*writer) {},
		"verified-artifact-only-v1", "call-by-value-left-to-right-anf-v1", "strict-i64-explicit-modes-v1",
		"strict-f64-binary64-v1", "typed-overflow-bounds-v1", "deterministic-step-call-budget-v1",
		"p1v0-values-calls-case-array-v1")
	p.B0 = identity("binding-time-policy:b0:v1", func(w *writer) {
		w.hash(p.Semantics)
		w.b0Budget(MaxB0Budget())
	},
		"two-point-static-dynamic-lattice-v1", "conservative-dynamic-control-v1", "fixed-p1v0-input-v1",
		"effect-eligibility-separated-v1", "deterministic-least-fixpoint-v1", "stable-structural-node-path-v1",
		"fail-closed-budget-v1")
	p.R0 = identity("specialization-policy:r0:v1", func(w *writer) {
		w.hash(p.Semantics)
		w.hash(p.B0)
		w.r0Budget(MaxR0Budget())
	},
		"verified-b0-certificate-only-v1", "exact-static-dynamic-entry-slots-v1", "canonical-immutable-p1v0-values-v1",
		"effect-safe-static-execution-required-v1", "fail-closed-specialization-budgets-v1",
		"verified-residual-core-only-v1")
	return p
})
