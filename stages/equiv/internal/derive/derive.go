// Package derive makes the witness for a residual that, like R0's, rewrites the
// entry and keeps other functions as they were. It is untrusted: a mistake here
// makes a proof fail, never pass.
//
// The claims are plain to see. What has to be found are the entry's hints, and
// derive finds them by guiding the checker through the proof and noting its own
// choices.
package derive

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/stages/equiv/internal/checker"
)

// Witness returns the best witness that it can find. It does not judge: if the
// residual is wrong, the checker is the one to say so.
func Witness(p checker.Problem) *canon.Witness {
	g := &guide{
		Problem: p, witness: claims(p), fuel: p.Declaration.Proof.ProofSteps,
		interpreters: map[core.FunctionID]*core.Interpreter{},
	}
	_, _ = checker.CheckGuided(p, g.witness, g)
	if g.unmatched != nil {
		// Pairing with the first source call makes the checker show where the two differ.
		g.set(*g.unmatched, 0)
	}
	return g.witness
}

// claims says that the entry is the declared call, and that each other function is
// the source function with its id.
func claims(p checker.Problem) *canon.Witness {
	w := &canon.Witness{}
	type key struct {
		kind  canon.PatternKind
		index int
	}
	positions := map[key]uint32{}
	pattern := func(kind canon.PatternKind, index int) uint32 {
		position, ok := positions[key{kind, index}]
		if !ok {
			position = uint32(len(w.Patterns))
			positions[key{kind, index}] = position
			w.Patterns = append(w.Patterns, canon.Pattern{Kind: kind, Index: uint32(index)})
		}
		return position
	}
	for _, f := range p.Residual.Functions {
		claim := canon.Claim{Residual: f.ID, Source: f.ID}
		slots := make([]canon.Slot, len(f.Params))
		if f.ID == p.Residual.Entry {
			claim.Source, slots = p.Source.Entry, p.Declaration.Slots
		}
		dynamic := 0
		for i, slot := range slots {
			if slot.Static != nil {
				claim.Arguments = append(claim.Arguments, pattern(canon.StaticPattern, i))
				continue
			}
			claim.Arguments = append(claim.Arguments, pattern(canon.ParameterPattern, dynamic))
			dynamic++
		}
		for n := range f.Nodes() {
			if _, _, ok := n.Callee(); ok {
				claim.Hints = append(claim.Hints, 0)
			}
		}
		w.Claims = append(w.Claims, claim)
	}
	return w
}

type guide struct {
	checker.Problem
	witness *canon.Witness
	// fuel is what is left for trying calls out.
	fuel         uint64
	interpreters map[core.FunctionID]*core.Interpreter
	// unmatched is the residual call that is looking for its partner.
	unmatched *checker.Site
}

func (g *guide) set(at checker.Site, hint canon.Hint) {
	g.witness.Claims[at.Function].Hints[at.Call] = hint
}

// Runs chooses each of the entry's calls that ends, since the specializer may have
// used its result. A call that it did run ended within the specialization's steps.
func (g *guide) Runs(at checker.Site, callee core.FunctionID, args []core.Value) bool {
	if g.Residual.Functions[at.Function].ID != g.Residual.Entry {
		return false
	}
	in := g.interpreters[callee]
	if in == nil {
		var err error
		if in, err = core.NewInterpreter(&core.Program{Entry: callee, Functions: g.Residual.Functions}); err != nil {
			return false
		}
		g.interpreters[callee] = in
	}
	outcome, err := in.Run(args, min(g.Declaration.R0.Steps, g.fuel/4))
	g.fuel -= outcome.Steps
	if err != nil {
		return false
	}
	g.set(at, canon.Run)
	return true
}

// Pairs chooses the first source call that fits.
func (g *guide) Pairs(at checker.Site, unfolded uint64, fits func() bool) bool {
	if !fits() {
		g.unmatched = &at
		return false
	}
	g.unmatched = nil
	g.set(at, canon.Hint(unfolded))
	return true
}
