package checker

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// A Problem is what there is to prove. Both programs must have passed the verifier,
// and the declaration must have passed its check against the source.
type Problem struct {
	Source, Residual *core.Program
	Declaration      *canon.Declaration
}

// A Site is a call in the residual: its function's position, and its own among
// that function's calls, in node order.
type Site struct {
	Function, Call int
}

// A Guide chooses which calls to pair. It need not be right.
type Guide interface {
	// Runs says whether to evaluate a residual call, whose arguments are known.
	Runs(at Site, callee core.FunctionID, args []core.Value) bool
	// Pairs says whether a residual call pairs with the source call that comes
	// after this many were unfolded. fits reports whether that would succeed.
	Pairs(at Site, unfolded uint64, fits func() bool) bool
}

// Check proves every claim of a decoded witness, and returns the steps it took.
// Its error is a diag.Diagnostic.
func Check(p Problem, w *canon.Witness) (uint64, error) {
	for i, claim := range w.Claims[:min(len(w.Claims), len(p.Residual.Functions))] {
		calls := len(numberCalls(p.Residual.Functions[i]))
		if len(claim.Hints) != calls {
			return 0, badWitness("claim %d has %d hints for %d calls", i, len(claim.Hints), calls)
		}
	}
	return CheckGuided(p, w, hints(w.Claims))
}

// hints is the guide that a witness holds.
type hints []canon.Claim

func (h hints) Runs(at Site, _ core.FunctionID, _ []core.Value) bool {
	return h[at.Function].Hints[at.Call] == canon.Run
}

func (h hints) Pairs(at Site, unfolded uint64, _ func() bool) bool {
	hint := h[at.Function].Hints[at.Call]
	return hint == canon.Run || unfolded >= uint64(hint)
}

type checker struct {
	*terms
	source, residual side
	patterns         []canon.Pattern
	claims           []canon.Claim
	guide            Guide
	statics          []core.Value
	constants        []constant
	// callSites has those of each source function that a claim's callers name, by position.
	callSites map[int][]callSite

	// The residual function being checked, and the numbers of its calls.
	current int
	calls   map[*core.FunctionID]int

	// claim is the one whose patterns are being read. objects has each of its objects that has been
	// made or found so far, and handovers those that were found.
	claim     *canon.Claim
	objects   []*object
	handovers []handover
}

// CheckGuided is Check with a guide in place of the witness's hints.
func CheckGuided(p Problem, w *canon.Witness, guide Guide) (uint64, error) {
	ts := &terms{budget: p.Declaration.Proof.ProofSteps, kept: w.Kept, zeros: map[core.TypeKey]*node{}}
	ts.emptyLists = map[core.TypeKey]*node{}
	ts.arrayTable = arrayTable{map[core.ArrayIdentity]canon.Hash{}, map[arrayKey]core.Value{}}
	c := &checker{terms: ts, patterns: w.Patterns, claims: w.Claims, guide: guide, callSites: map[int][]callSite{}}
	c.source.prepare(ts, p.Source)
	entry := c.residual.prepare(ts, p.Residual)
	c.residual.isResidual = true

	if len(c.claims) != len(p.Residual.Functions) {
		return 0, badWitness("there are %d claims for %d residual functions", len(c.claims), len(p.Residual.Functions))
	}
	if c.residual.callLimit < c.source.callLimit && nestsCalls(p.Residual) {
		return 0, lowerCallLimit()
	}
	if err := c.resolve(p.Declaration.Slots); err != nil {
		return 0, err
	}
	if err := c.eachClaim(c.admitClaim); err != nil {
		return 0, err
	}
	if err := c.admitEntry(p.Declaration.Slots, entry); err != nil {
		return 0, err
	}
	if err := c.eachClaim(c.proveClaim); err != nil {
		return 0, err
	}
	// This comes last, since the proof says more about where a wrong residual goes wrong.
	if err := admitDeclarations(p.Source, p.Residual); err != nil {
		return 0, err
	}
	return c.spent, nil
}

func (c *checker) eachClaim(do func(int) error) error {
	for i := range c.claims {
		err := do(i)
		if c.spent > c.budget {
			return c.outOfSteps(err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// numberCalls keys each call in f by the address of its callee field.
func numberCalls(f *core.Function) map[*core.FunctionID]int {
	calls := map[*core.FunctionID]int{}
	for b := range f.Body.Blocks() {
		for i := range b.Lets {
			if r := &b.Lets[i].Value; r.Kind == core.Call {
				calls[&r.Callee] = len(calls)
			}
		}
		if b.Exit.Kind == core.TailCall {
			calls[&b.Exit.Callee] = len(calls)
		}
	}
	return calls
}

// nestsCalls reports whether p has a call that is not a tail call.
func nestsCalls(p *core.Program) bool {
	for _, f := range p.Functions {
		for n := range f.Nodes() {
			if n.Let != nil && n.Let.Value.Kind == core.Call {
				return true
			}
		}
	}
	return false
}
