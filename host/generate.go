package host

import (
	"cmp"
	"context"
	"io"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/generate"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/sdk"
)

// GenerateOptions are the flags of `nauxflow generate`. With no Out, no bundle is kept.
type GenerateOptions struct {
	RunOptions
	// Check writes nothing, and refuses if a file is not what would be written.
	Check bool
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
	file, chosen, err := o.load()
	if err != nil {
		return err
	}
	generation, err := generate.Choose(file, chosen, generate.Options{
		File: o.File, Partial: len(o.Only) > 0, Check: o.Check, KeepsBundles: o.Out != "" || o.Keep != "",
	})
	if err == nil && restrict != nil {
		err = restrict(file, generation.Specs())
	}
	if err != nil {
		return err
	}
	r, err := h.startRunOn(ctx, o.RunOptions, file, generation.Specs())
	if err != nil {
		return err
	}
	defer r.close()
	tools := h.toolsForFiles(r, o)
	// A report in JSON has the times of the stages, and the other flags ask for more than the Go files.
	if restrict == nil && !h.JSON && o.Out == "" && o.Keep == "" && o.FleetOptions == (FleetOptions{}) {
		tools.Memo = h.openMemo(o.RunOptions, file, generation.Specs())
	}
	result, err := generation.Do(ctx, tools)
	if err != nil {
		return err
	}
	result.ExitCode = exitCode(result.Class)
	return conclude(result)
}

// generationTools returns those that print nothing.
func (r *run) generationTools() generate.Tools {
	tools := generate.Tools{Sources: r.goSources}
	tools.Specialize = func(ctx context.Context, admit func(generate.Admitted) error) *report.Run {
		r.admitted = func(t *task) error {
			admitted := generate.Admitted{
				Spec: t.job.Spec, Declared: t.declared, Verdict: t.outcome.Verdict, Files: t.files,
			}
			pipeline := executed{t.plan, t.outcome.Result, t.artifacts}
			if account, err := canon.DecodeR1Report(pipeline.outputOfKind(sdk.KindR1Report)); err == nil {
				admitted.Origins = account.Origins
			}
			return admit(admitted)
		}
		return r.all(ctx)
	}
	tools.Print = func(ctx context.Context, request []byte) ([]byte, error) {
		printed, err := r.callStock(ctx, stock.PrintFile, sdk.Artifacts{"request": request})
		return printed["go"], err
	}
	return tools
}

// toolsForFiles returns all that generating files needs.
func (h *Host) toolsForFiles(r *run, o GenerateOptions) generate.Tools {
	tools := r.generationTools()
	tools.Stderr = h.Stderr
	tools.PrintProblems = h.printProblems
	tools.GenerateFirst = func(ctx context.Context, titles []string) {
		quiet, first := *h, o
		quiet.Stdout, quiet.Stderr = io.Discard, io.Discard
		first.Only, first.Out, first.Keep, first.Prune = titles, "", "", false
		_ = quiet.Generate(ctx, first) // the whole run reports on these files again
	}
	return tools
}
