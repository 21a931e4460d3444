package compare

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/session"
)

// time sets the Costs of each job that has passed the comparison. Of many keys it times a few, evenly spread.
func (b *comparisonBuild) time(ctx context.Context, runner session.Runner) error {
	const timePerJob, mostKeys = 300 * time.Millisecond, 8
	c := &comparer{ctx: ctx, runner: runner, build: b}
	defer c.stop()
	for _, job := range b.jobs {
		result := b.results[job]
		if job.Samples == "" || result.Err != nil {
			continue
		}
		keys, costs := min(len(job.Instances), mostKeys), [2]search.Cost{}
		for i := 0; i < keys && result.Err == nil; i++ {
			request := c.request(job)
			request.Time, request.Samples = timePerJob/time.Duration(keys), search.MostSamples/keys
			report, _, err := c.ask(job, job.Instances[i*len(job.Instances)/keys].Key, request)
			switch {
			case session.IsDeath(err):
				result.Err = diag.New(codeSamples, "timing the samples %v", err).
					Try("give only samples on which %s returns", job.Entry)
			case err != nil:
				return err
			case report.Mistake != "":
				result.Err = mistake(job, report.Mistake)
			}
			for side, cost := range report.Costs {
				costs[side].Nanoseconds += cost.Nanoseconds / float64(keys)
				costs[side].Allocations += cost.Allocations / float64(keys)
			}
		}
		if result.Err == nil {
			result.Timing = &Timing{Original: costs[search.Original], Generated: costs[search.Generated]}
		}
	}
	return nil
}

// loops returns a function for search.Subject's Loops.
func (g *goText) loops(job *load.Job) string {
	generated := g.signature(generatedSignature(job))
	var statics, fields, filled, dynamic, all []string
	for _, parameter := range goinput.ParametersOf(job.Function) {
		typeName := g.typeName(parameter.Type())
		if job.IsStatic(parameter.Name()) {
			all = append(all, fmt.Sprint("nauxflowStatic", len(statics)))
			statics = append(statics, fmt.Sprintf(
				"nauxflowStatic%d := nauxflowCompare.As[%s](nauxflowStatics[%[1]d])\n", len(statics), typeName))
			continue
		}
		i := len(fields)
		fields = append(fields, fmt.Sprintf("p%d %s\n", i, typeName))
		filled = append(filled, fmt.Sprintf("nauxflowCompare.As[%s](nauxflowValues[%d])", typeName, i))
		dynamic, all = append(dynamic, fmt.Sprint("rows[i].p", i)), append(all, fmt.Sprint("rows[i].p", i))
	}
	spread := ""
	if job.Function.Signature().Variadic() {
		spread = "..."
	}
	return fmt.Sprintf(loopsFormat, strings.Join(fields, ""), strings.Join(filled, ", "), strings.Join(statics, ""),
		job.Callee(), generated.Parameters, generated.Results,
		strings.Join(all, ", ")+spread, strings.Join(dynamic, ", ")+generated.Spread)
}

// loopsFormat calls each side through a function value, so that both pay the same for the call.
const loopsFormat = `func(
	nauxflowStatics nauxflowCompare.Row, nauxflowF interface{}, nauxflowAll []nauxflowCompare.Row,
) [2]nauxflowCompare.Loop {
	type nauxflowRow struct { %s }
	var nauxflowRows []nauxflowRow
	for _, nauxflowValues := range nauxflowAll {
		_ = nauxflowValues
		nauxflowRows = append(nauxflowRows, nauxflowRow{%s})
	}
	%s
	original, generated := nauxflowCompare.Hide(%s), nauxflowF.(func(%s) (%s))
	return [2]nauxflowCompare.Loop{
		func(from, to int) { rows := nauxflowRows[from:to]; for i := range rows { _ = i; original(%s) } },
		func(from, to int) { rows := nauxflowRows[from:to]; for i := range rows { _ = i; generated(%s) } },
	}
}`
