// Package compare holds generated functions against their originals, times them, and writes the tests that keep
// a comparison. docs/go-comparison.md is its manual.
//
// This package runs in the host. It has both functions record their branches (package instrument), builds them
// into a helper program with package search, and starts that program again whenever an input kills it. It
// tests the rest of nauxflow, and nothing rests on it being right.
//
// # What is compared
//
//   - Results, bit for bit, with all NaNs as one. A slice or a pointer must be the argument's own memory on both
//     sides or on neither. Of a function, only whether it is nil.
//   - Errors, by type, text, exported fields and what they wrap, and a package-level one by identity. Exported
//     errors that are read at run time are tried as they are, and then all set to nil.
//   - Panics, by value. Two run-time errors are equal if they are of one kind, such as "out of range".
//   - All that is left in the arguments, spare capacity included, and each call of a fake.
//   - Package-level variables, which both sides find in the same state. After a call that writes one, a short series
//     of calls is compared too, unless such a series ends the original.
//
// An input on which both sides hang, exit or run out of memory is skipped. A loop is ended by counting its steps.
// Only a call that sleeps, or loops inside the standard library, is ended by a clock, after 10 s.
//
// Arguments get edge values, the operands that the code compares with, and parts of the static values. Slices also
// get spare capacity and overlaps, interfaces the types that the code asserts, and any what JSON decodes to. Types
// such as time.Time and big.Int are made through their own methods. Samples that panic are not timed.
//
// To measure the comparison itself, `go test -v -run PlantedFaults -faults 200` changes one token at a time in
// generated Go, and lists the changes that go unnoticed.
package compare

import (
	"context"
	"os"
	"slices"
	"sync"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/session"
)

// A Comparison is how a job's generated function fared against its original. Its counts are over all keys.
type Comparison struct {
	// Err says why the function must not be written.
	Err error
	// Inputs were compared, and gave Distinct results. On Varied of them the original differs from itself.
	// Skipped are others, on which neither function finishes.
	Inputs, Distinct, Varied, Skipped int
	// Arms counts those of the generated function's branches, and ArmsTaken those that a compared input took.
	Arms, ArmsTaken int
	// Fallbacks are among Calls, which are the samples if there are any.
	Calls, Fallbacks int
	// NumberBits, if set, is the size that integers were kept to, since larger ones killed the program on both sides.
	NumberBits int
	// Untried, if set, says why the search left some of its work undone.
	Untried string
	// Timing is nil unless the functions were timed.
	Timing *Timing

	// kept has the inputs for a kept test, by key.
	kept map[string][]string
}

// A Timing is what a call of each function costs on the samples.
type Timing struct{ Original, Generated search.Cost }

// Gain returns how many times as fast the generated function is.
func (t *Timing) Gain() float64 { return t.Original.Nanoseconds / t.Generated.Nanoseconds }

// Extras are what a comparison may do besides.
type Extras struct {
	// Time times each function that has samples.
	Time bool
	// Keep has the jobs whose inputs are to be kept for [TestFile].
	Keep []*load.Job
}

// Results has a comparison for each job whose file was given.
type Results map[*load.Job]*Comparison

// Run builds a package with some generated files, given by their paths, and compares
// the functions in them with their originals.
func Run(
	ctx context.Context, p *load.Package, runner session.Runner, generated map[string][]byte, extras Extras,
) (Results, error) {
	scratch, err := os.MkdirTemp(runner.Scratch, "nauxflow-go-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	plan := &comparisonPlan{
		source: p, generated: generated, scratch: scratch, tests: map[*load.Job][]*testSource{}, results: Results{},
	}
	return plan.results, plan.run(ctx, runner, extras)
}

// A comparisonPlan is the jobs that are still to be compared.
type comparisonPlan struct {
	source    *load.Package
	generated map[string][]byte
	scratch   string
	jobs      []*load.Job
	// tests has the user's test files that each job's samples need.
	tests   map[*load.Job][]*testSource
	results Results
}

func (plan *comparisonPlan) run(ctx context.Context, runner session.Runner, extras Extras) error {
	if err := plan.chooseJobs(ctx); err != nil {
		return err
	}
	traced, err := plan.buildTraced(ctx)
	if traced == nil {
		return err
	}
	plain := plan.newBuild(untraced)
	if !extras.Time || !slices.ContainsFunc(plain.jobs, func(job *load.Job) bool { return job.Samples != "" }) {
		return traced.compare(ctx, runner, extras.Keep)
	}
	// The search needs only one processor, so the program to time is built meanwhile.
	var building sync.WaitGroup
	var buildErr error
	building.Go(func() { buildErr = plain.build(ctx, plan.scratch) })
	err = traced.compare(ctx, runner, extras.Keep)
	building.Wait()
	if err != nil {
		return err
	}
	if buildErr != nil {
		return buildErr
	}
	return plain.time(ctx, runner)
}

// chooseJobs takes each job that has a generated file, unless its samples cannot be found.
func (plan *comparisonPlan) chooseJobs(ctx context.Context) error {
	p := plan.source
	tests := sync.OnceValues(func() ([]*testSource, error) { return testSources(ctx, p) })
	for _, job := range p.Jobs {
		if plan.generated[job.File] != nil && job.Err == nil {
			plan.results[job], plan.jobs = &Comparison{}, append(plan.jobs, job)
		}
	}
	for _, job := range slices.Clone(plan.jobs) {
		if job.Samples == "" {
			continue
		}
		var err error
		if plan.tests[job], err = sampleSources(p, job, tests); diag.From(err) != nil {
			plan.drop(job, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// drop fails a job. The others of its file are not compared either, since that file will not be written.
func (plan *comparisonPlan) drop(failed *load.Job, err error) {
	plan.results[failed].Err = err
	plan.jobs = slices.DeleteFunc(plan.jobs, func(job *load.Job) bool { return job.File == failed.File })
}

func (plan *comparisonPlan) newBuild(wanted tracing) *comparisonBuild {
	b := &comparisonBuild{
		source: plan.source, jobs: slices.Clone(plan.jobs), generated: plan.generated, tracing: wanted,
		results: plan.results,
	}
	for _, job := range plan.jobs {
		b.tests = append(b.tests, plan.tests[job]...)
	}
	return b
}

// buildTraced builds the program that compares. A file that does not compile fails the
// jobs that need it. With none left, there is no program.
func (plan *comparisonPlan) buildTraced(ctx context.Context) (*comparisonBuild, error) {
	for len(plan.jobs) > 0 {
		traced := plan.newBuild(bothSides)
		if traced.build(ctx, plan.scratch) == nil {
			return traced, nil
		}
		// What the compiler says of the code as it was written is what the user can act on.
		plain := plan.newBuild(untraced)
		err := plain.build(ctx, plan.scratch)
		if err == nil {
			// Some of the user's Go cannot be instrumented. The search can do with less guidance.
			traced = plan.newBuild(generatedSide)
			if err := traced.build(ctx, plan.scratch); err != nil {
				return nil, diag.New("NotInstrumented", "the generated code cannot be instrumented: %v", err).
					Try("this is a fault of nauxflow")
			}
			return traced, nil
		}
		if !plan.blame(plain, diag.From(err)) {
			return nil, err
		}
	}
	return nil, nil
}

// blame drops the jobs that need a file which does not compile, and reports whether there are any.
func (plan *comparisonPlan) blame(failed *comparisonBuild, faults diag.List) bool {
	for _, fault := range faults {
		for _, job := range failed.jobs {
			isAtFault := func(test *testSource) bool { return test.builtAs() == fault.Place.File }
			if at := slices.IndexFunc(plan.tests[job], isAtFault); at >= 0 {
				placed := fault.Try("%s needs this file, so it must compile", job.Samples)
				placed.Place.File = plan.tests[job][at].path
				plan.drop(job, placed)
			}
			if failed.paths[job] == fault.Place.File {
				plan.drop(job, diag.New("GeneratedGo", "the generated code does not compile: %s", fault.Message).
					Try("if the package redeclares that name or go.mod has an old Go, change that; "+
						"otherwise this is a fault of nauxflow"))
			}
		}
		if len(plan.jobs) < len(failed.jobs) {
			return true
		}
	}
	return false
}
