package host

import (
	"context"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
)

// An outputVerdict is how the functions of one file fared against their originals.
type outputVerdict struct {
	warnings diag.List
	compared []string
}

func (v *outputVerdict) addTo(file *report.GoFile) {
	file.Compared, file.Warnings = v.compared, append(file.Warnings, v.warnings...)
}

// compareWithOriginals holds each function from a Go source against its original.
func (g *generation) compareWithOriginals(ctx context.Context) {
	files := map[string][]byte{}
	for _, out := range g.outputs {
		if out.content != nil {
			files[out.path] = out.content
		}
	}
	comparisons := g.goSources.Compare(ctx, files)
	for _, out := range g.outputs {
		for _, block := range out.blocks {
			comparison := comparisons[block]
			out.verdict.warnings = append(out.verdict.warnings, comparison.Warnings...)
			if comparison.Err != nil {
				out.content, out.err = nil, problem.Join(out.err, comparison.Err)
			} else if comparison.Summary != "" {
				out.verdict.compared = append(out.verdict.compared, comparison.Summary)
			}
		}
	}
}
