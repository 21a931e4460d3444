// Package generate does what `nauxflow generate` adds to a run: it turns admitted residuals into Go files, tests those,
// and writes or checks them. [Choose] picks the files, and [Generation.Do] lists the steps in order.
package generate

import (
	"context"
	"io"
	"sync"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/gosource"
	"github.com/nauxflow/nauxflow/host/internal/gotarget"
	"github.com/nauxflow/nauxflow/host/internal/memo"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// Options are what the command line says of a generation.
type Options struct {
	// File is the pipeline file, as the user wrote its path.
	File string
	// Partial says that only some of its specializations were asked for.
	Partial bool
	// Check writes nothing, and refuses if a file is not what would be written.
	Check bool
	// KeepsBundles says that the run also publishes or keeps what the stages gave.
	KeepsBundles bool
}

// Tools are what a generation needs of the run around it.
type Tools struct {
	Sources *gosource.Sources
	// Specialize takes each of [Generation.Specs] through its pipeline.
	// It calls admit, perhaps concurrently, for each that passes the gate.
	Specialize func(ctx context.Context, admit func(Admitted) error) *report.Run
	// PrintProblems prints the warnings and errors of what Specialize gave.
	PrintProblems func(ctx context.Context, result *report.Run)
	// Print has the installed printer make a Go file from an encoded [gofile.Request].
	Print func(ctx context.Context, request []byte) ([]byte, error)
	// GenerateFirst does a whole generation for some specializations of the same file, and reports nothing.
	GenerateFirst func(ctx context.Context, titles []string)
	// Memo is nil if the generation is not to be remembered, or taken from an earlier one.
	Memo   *memo.Memo
	Stderr io.Writer
}

// A Generation is the Go files of one run.
type Generation struct {
	file    *config.File
	options Options
	tools   Tools
	outputs []*output
	// leftovers are the generated files whose go blocks are gone.
	leftovers    []*gotarget.Leftover
	recollection recollection

	// mutex guards programs, which has each specialization that was admitted.
	mutex    sync.Mutex
	programs map[*config.Spec]gofile.Program
}

// Do generates the files, and prints the problems that it meets. A file is written whole or not at all, and only if
// every specialization in it was admitted. The report's exit code is left to the caller.
func (g *Generation) Do(ctx context.Context, tools Tools) (*report.Generation, error) {
	g.tools = tools
	defer g.putLeftoversBack()
	if err := g.setLeftoversAside(); err != nil {
		return nil, err
	}
	g.generateImported(ctx)
	if earlier := g.recall(ctx); earlier != nil {
		tools.PrintProblems(ctx, earlier.Run)
		g.concludeFiles(earlier)
		return earlier, nil
	}
	result := &report.Generation{Run: tools.Specialize(ctx, g.keepProgram)}
	tools.PrintProblems(ctx, result.Run)
	g.printOutputs(ctx)
	g.compareWithOriginals(ctx)
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	result.Files = g.finishFiles(ctx)
	g.concludeFiles(result)
	if result.Class == problem.None {
		g.remember(ctx, result)
	}
	return result, nil
}

// concludeFiles prints the problems of the files, and counts them towards how the run ends.
func (g *Generation) concludeFiles(result *report.Generation) {
	for _, file := range result.Files {
		text.NewPrinter(g.tools.Stderr).Warnings("", file.Warnings)
		text.NewPrinter(g.tools.Stderr).Diagnostics("", file.Diagnostics)
		result.Class = max(result.Class, file.Class)
	}
}
