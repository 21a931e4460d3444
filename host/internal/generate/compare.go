package generate

import (
	"context"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/gosource"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
)

// An outputVerdict is how the functions of one file fared against their originals.
type outputVerdict struct {
	warnings diag.List
	measured []*report.Measured
}

func (v *outputVerdict) addTo(file *report.GoFile) {
	file.Warnings = append(file.Warnings, v.warnings...)
	for _, function := range v.measured {
		file.Measured, file.Compared = append(file.Measured, function), append(file.Compared, function.Tested())
	}
}

// compareWithOriginals holds each function from a Go source against its original, and times those with samples.
func (g *Generation) compareWithOriginals(ctx context.Context) {
	files := map[string][]byte{}
	for _, out := range g.outputs {
		if out.content != nil {
			files[out.path] = out.content
		}
	}
	comparisons := g.tools.Sources.Compare(ctx, files, !g.options.Check)
	for _, out := range g.outputs {
		for _, block := range out.blocks {
			comparison := comparisons[block]
			if comparison.Err != nil {
				out.content, out.err = nil, problem.Join(out.err, comparison.Err)
			}
			if comparison.Found != nil {
				out.verdict.measured = append(out.verdict.measured, measured(block.Func, comparison))
			}
		}
	}
}

func measured(function string, comparison gosource.Comparison) *report.Measured {
	found := comparison.Found
	m := &report.Measured{
		Function: function, Entry: comparison.Entry, HasSamples: comparison.Samples != "",
		Inputs: found.Inputs, Distinct: found.Distinct, Skipped: found.Skipped, Varied: found.Varied,
		Untried: found.Untried, NumberBits: found.NumberBits, Arms: found.Arms, Coverage: 1,
		Fallbacks: float64(found.Fallbacks) / float64(max(found.Calls, 1)), CallsOriginal: comparison.KeepsEntry,
	}
	if found.Arms > 0 {
		m.Coverage = float64(found.ArmsTaken) / float64(found.Arms)
	}
	if timing := found.Timing; timing != nil {
		m.Gain = new(timing.Gain())
		m.Original, m.Generated = new(report.Cost(timing.Original)), new(report.Cost(timing.Generated))
	}
	return m
}
