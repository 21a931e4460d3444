package host

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/gate"
	"github.com/nauxflow/nauxflow/host/internal/gotarget"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// GenerateOptions are the flags of `nauxflow generate`. With no Out, no bundle is kept.
type GenerateOptions struct {
	RunOptions
	// Check writes nothing, and refuses if a file is not what would be written.
	Check bool
}

// A generation is a run that ends in Go files.
type generation struct {
	*run
	check   bool
	outputs []*output
	// leftovers are the generated files whose go blocks are gone.
	leftovers []*gotarget.Leftover

	// mutex guards programs, which has each specialization that was admitted.
	mutex    sync.Mutex
	programs map[*config.Spec]gofile.Program
}

// Generate specializes and validates as [Host.Run] does, and writes Go where each go block says.
// A file is written whole or not at all, and only if every specialization in it was admitted.
func (h *Host) Generate(ctx context.Context, o GenerateOptions) error {
	if o.Check && (o.Out != "" || o.Keep != "") {
		return badUsage("leave out one of them", "--check writes nothing, so it cannot go with --out or --keep")
	}
	return h.generate(ctx, o, nil, func(result *report.Generation) error {
		return cmp.Or(h.result(result, result.Print), reported(result.Class))
	})
}

// generate prints the problems that it meets, and hands its report to conclude. restrict, if it
// is not nil, may change or refuse what was loaded.
func (h *Host) generate(ctx context.Context, o GenerateOptions,
	restrict func(*config.File, []*config.Spec) error, conclude func(*report.Generation) error,
) error {
	g := &generation{check: o.Check, programs: map[*config.Spec]gofile.Program{}}
	file, specs, err := g.load(o)
	if err == nil && restrict != nil {
		err = restrict(file, specs)
	}
	if err != nil {
		return err
	}
	if g.run, err = h.startRunOn(ctx, o.RunOptions, file, specs); err != nil {
		return err
	}
	defer g.close()
	defer g.putLeftoversBack()
	if err := g.setLeftoversAside(); err != nil {
		return err
	}
	g.admitted = g.keepProgram
	g.generateImported(ctx, h, o)

	result := &report.Generation{Run: g.all(ctx)}
	h.printProblems(ctx, result.Run)
	g.printOutputs(ctx)
	g.compareWithOriginals(ctx)
	if err := context.Cause(ctx); err != nil {
		return err
	}
	result.Files = g.finishFiles(ctx)
	for _, file := range result.Files {
		h.warn("", file.Warnings)
		text.NewPrinter(h.Stderr).Diagnostics("", file.Diagnostics)
		result.Class = max(result.Class, file.Class)
	}
	result.ExitCode = exitCode(result.Class)
	return conclude(result)
}

// load reads the pipeline file, and chooses whole Go files: --only takes with a specialization
// every other that shares its file.
func (g *generation) load(o GenerateOptions) (*config.File, []*config.Spec, error) {
	file, chosen, err := o.load()
	if err != nil {
		return nil, nil, err
	}
	g.outputs, g.leftovers = outputsOf(file), findLeftovers(file, o.Project)
	if o.Check && g.leftovers != nil {
		g.outputs = nil // they cannot be made beside the leftovers, which --check may not move
	}
	if len(o.Only) > 0 {
		for _, spec := range chosen {
			if spec.Go == nil {
				return nil, nil, noGoBlock(spec.Place(""), "specialization "+spec.Title)
			}
		}
		g.outputs = slices.DeleteFunc(g.outputs, func(out *output) bool {
			return !slices.ContainsFunc(chosen, out.holds)
		})
	}
	if len(g.outputs) == 0 && g.leftovers == nil {
		return nil, nil, noGoBlock(diag.Place{}, o.File)
	}

	var specs []*config.Spec
	for _, out := range g.outputs {
		if err := out.checkBlocks(); err != nil {
			return nil, nil, err
		}
		specs = append(specs, out.specs...)
	}
	if o.Out == "" && o.Keep == "" {
		skipBundledGo(specs)
	}
	return file, specs, nil
}

func noGoBlock(place diag.Place, what string) error {
	return mistakeAt(place, diag.New("NothingToGenerate", "%s has no go block", what).
		Try(`add one to a specialization, with file = "NAME_gen.go" and func = "Name"`))
}

func mistakeAt(place diag.Place, mistake diag.Diagnostic) error {
	mistake.Place = place
	return problem.Invalid.Wrap(mistake)
}

// skipBundledGo saves the built-in r1 pipeline from printing Go for a bundle that is not kept.
func skipBundledGo(specs []*config.Spec) {
	whole := config.BuiltIn("r1")
	lean := *whole
	printsGo := func(stage *config.Stage) bool { return stage.Run == stock.PrintGo }
	lean.Stages = slices.DeleteFunc(slices.Clone(whole.Stages), printsGo)
	lean.Publish = maps.Clone(whole.Publish)
	maps.DeleteFunc(lean.Publish, func(name string, _ config.Input) bool { return strings.HasSuffix(name, ".go") })
	for _, spec := range specs {
		if spec.Pipeline == whole {
			spec.Pipeline = &lean
		}
	}
}

// keepProgram keeps what the printer needs of a task that has passed the gate.
func (g *generation) keepProgram(t *task) error {
	spec, residual := t.job.Spec, t.files[bundle.Residual]
	if t.outcome.Verdict.Unvalidated != "" || len(t.outcome.Verdict.Validators) == 0 || residual == nil {
		refusal := diag.New(gate.CodeUnvalidated, "pipeline %s publishes no residual that a validator admitted, "+
			"and generate writes only such Go", spec.Pipeline.Name).
			Try(`use pipeline = "r1", and do not set unvalidated`)
		refusal.Place = spec.Place("pipeline")
		return problem.Refused.Wrap(refusal)
	}
	program := gofile.Program{Key: spec.Key, Core: residual}
	if instance := g.goSources.Instance(spec); instance != nil {
		program.Glue = instance.Glue
	} else {
		// The labels are the host's own, whatever the pipeline has published.
		program.Names = canon.EncodeNames(t.declared.Source.NamesFor(spec.Title, t.declared.Slots))
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.programs[spec] = program
	return nil
}
