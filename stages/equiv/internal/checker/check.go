package checker

import (
	"slices"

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
		if calls := len(numberCalls(p.Residual.Functions[i])); len(claim.Hints) != calls {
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

	// The residual function being checked, and the numbers of its calls.
	current int
	calls   map[*core.FunctionID]int
}

// CheckGuided is Check with a guide in place of the witness's hints.
func CheckGuided(p Problem, w *canon.Witness, guide Guide) (uint64, error) {
	ts := &terms{equalArrays: map[[2]*core.Array]bool{}}
	c := &checker{terms: ts, patterns: w.Patterns, claims: w.Claims, guide: guide}
	budget := p.Declaration.Proof.ProofSteps
	sourceFunctions, _ := core.Link(p.Source)
	residualFunctions, entry := core.Link(p.Residual)
	c.source = side{terms: ts, program: p.Source, functions: sourceFunctions, budget: budget}
	c.residual = side{terms: ts, program: p.Residual, functions: residualFunctions, budget: budget}

	if len(c.claims) != len(residualFunctions) {
		return 0, badWitness("there are %d claims for %d residual functions", len(c.claims), len(residualFunctions))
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
	return c.spent, nil
}

func (c *checker) eachClaim(do func(int) error) error {
	for i := range c.claims {
		if err := do(i); err != nil {
			return err
		}
		if c.spent > c.source.budget {
			return c.outOfSteps()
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

func (c *checker) proveClaim(i int) error {
	claim, f := &c.claims[i], &c.residual.functions[i]
	c.current, c.calls = i, numberCalls(&f.Function)
	c.applications, c.symbols = map[applicationKey]*node{}, 0
	args := make([]term, len(f.Params))
	for j, param := range f.Params {
		args[j] = c.fresh(param.Type)
	}
	claimed, _ := c.source.program.Index(claim.Source)
	sourceArgs := make([]term, len(claim.Arguments))
	for j, param := range c.source.functions[claimed].Params {
		sourceArgs[j] = c.instantiate(claim.Arguments[j], param.Type, args)
	}
	return c.follow(c.source.start(claimed, sourceArgs), c.residual.start(i, args))
}

// follow matches the events of both sides, on every path from here.
func (c *checker) follow(source, residual machine) error {
	s, r := source.next(), residual.next()
	for {
		r = c.run(&residual, r)
		for s.kind == calls && (r.kind != calls || !c.guide.Pairs(c.site(&residual), source.unfolded, func() bool { return c.isInstance(s, r) })) {
			source.unfold(s)
			s = source.next()
		}
		switch {
		case s.kind == exhausted || r.kind == exhausted:
			return c.gaveUp(&source, &residual)
		case !c.agree(s, r):
			return c.parted(&source, s, &residual, r)
		case residual.deepest > source.deepest,
			r.kind == calls && !residual.atExit() && source.atExit() && source.depth == 0:
			return c.deeper(&source, &residual)
		}
		source.deepest, residual.deepest = source.depth, residual.depth

		switch r.kind {
		case mayRaise:
			result := c.fresh(r.primitive.Result())
			source.bind(result)
			residual.bind(result)
			s, r = source.next(), residual.next()
		case calls:
			result := c.fresh(c.residual.functions[r.callee].Result)
			s, r = source.skip(result), residual.skip(result)
		case branches:
			return c.followArms(&source, &residual, r.args[0])
		default:
			return nil
		}
	}
}

// run evaluates the residual's call if the guide says to, and those after it. A call
// with known arguments meets no symbol, so it ends, raises or exhausts the budget
// without any other event.
func (c *checker) run(residual *machine, r event) event {
	for running := false; r.kind == calls; r = residual.next() {
		if !running && residual.depth == 0 {
			args, ok := allKnown(r.args)
			if !ok || !c.guide.Runs(c.site(residual), c.residual.program.Functions[r.callee].ID, args) {
				break
			}
			running = residual.atExit() // after a tail call, all that is left is part of it
		}
		residual.unfold(r)
	}
	return r
}

// site names the call, in the function being checked, that the residual is at.
func (c *checker) site(residual *machine) Site {
	if residual.atExit() {
		return Site{c.current, c.calls[&residual.block.Exit.Callee]}
	}
	return Site{c.current, c.calls[&residual.block.Lets[residual.let].Value.Callee]}
}

func (c *checker) agree(s, r event) bool {
	if s.kind == calls && r.kind == calls {
		return c.isInstance(s, r)
	}
	return s.kind == r.kind && s.primitive == r.primitive && s.fault == r.fault && slices.EqualFunc(s.args, r.args, c.equal)
}

// followArms checks each arm of a branch on one term. A term has one type, so
// both sides have the same arms.
func (c *checker) followArms(source, residual *machine, on term) error {
	source.shared, residual.shared = source.depth, residual.depth
	for arm := range residual.block.Exit.Arms {
		fields := compound(tuple, 0, c.freshAll(on.node.typ.FieldsOf(uint32(arm))))
		s, r := *source, *residual
		s.take(arm, fields)
		r.take(arm, fields)
		if err := c.follow(s, r); err != nil {
			return err
		}
	}
	return nil
}
