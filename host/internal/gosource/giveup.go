package gosource

import (
	"context"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/gosrc/complete"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// A residual may be unusable only because of what a library does, which the user cannot rewrite. This file then puts in
// its place a program that falls back at once. That needs no proof, since the checker lets a residual bail anywhere.

// canGiveUp reports whether no cause of a refusal is in the user's code, and the function may only call the original.
func (i *Instance) canGiveUp(refused []cause) bool {
	job := i.group.job
	isTheUsers := func(c cause) bool { return c.WritesStatic || !c.IsOfValue && i.owner.loaded.IsOwn(c.Position.File) }
	return job.File != "" && !job.StandAlone && !job.Replaces && !job.IsSensitive() &&
		!slices.ContainsFunc(refused, isTheUsers)
}

// giveUp has the generated function only call the original, and warns of the causes. It refuses if there can be none.
func (s *Sources) giveUp(ctx context.Context, i *Instance, residual *core.Program, causes []cause) (diag.List, error) {
	describeAs := func(v verdict) diag.List {
		for at := range causes {
			causes[at].verdict = v
		}
		return i.describe(causes)
	}
	original, err := s.originalAlone(ctx, i.owner, i.group, i.lowered.Original)
	if err != nil {
		return nil, err
	}
	if _, whyNot := original.Compose(nil); whyNot != "" {
		return nil, problem.Refused.Wrap(describeAs(noOriginal(whyNot)))
	}
	entry := *residual.Function(residual.Entry)
	site := core.Literal(core.I64Value(golowered.Unprofitable))
	entry.Body = core.Block{Exit: core.Exit{Kind: core.Raise, Fault: core.Bail, Args: []core.Operand{site}}}
	substitute := &core.Program{Entry: entry.ID, Functions: []*core.Function{&entry}, Deep: residual.Deep}
	core.Infer(substitute)

	i.lowered.Original, i.substitute, i.fallsBack = original, canon.EncodeProgram(substitute), true
	if i.needs, err = complete.NeedsOf(i.group.lowered, &i.lowered, substitute); err != nil {
		return nil, err
	}
	return describeAs(notSpecialized), nil
}

// Substitute returns the program to print in place of the instance's residual, or nil if that will do.
func (i *Instance) Substitute() []byte { return i.substitute }
