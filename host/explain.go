package host

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/explain"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/show"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/sdk"
)

// ExplainOptions are the flags of `nauxflow explain`.
type ExplainOptions struct {
	Bundle string
	// HTML, if set, is the page to write, or "-" for Stdout.
	HTML string
}

// Explain says what was folded, what stayed, and why.
func (h *Host) Explain(ctx context.Context, o ExplainOptions) error {
	explanation, err := h.explain(ctx, o.Bundle)
	if err != nil {
		return err
	}
	h.warn("", explanation.Warnings)
	if o.HTML == "" {
		return h.result(explanation, explanation.Print)
	}
	var page bytes.Buffer
	if err := explanation.WriteHTML(&page); err != nil {
		return err
	}
	if o.HTML == "-" {
		_, err := page.WriteTo(h.Stdout)
		return err
	}
	return folder.WriteFile(o.HTML, page.Bytes())
}

// An inquiry explains an admitted bundle. It takes no account from the bundle: it runs the stages of a built-in
// pipeline again, and uses theirs if they give the same residual.
type inquiry struct {
	*admitted
	*explain.Explanation
	toolkit  *toolkit
	sheet    *explain.Sheet
	residual *core.Program
	// keptIDs says that the residual numbers its functions and locals as the source does.
	keptIDs bool
	// used is how much of each budget was used, where that is known.
	used map[string]uint64
}

func (h *Host) explain(ctx context.Context, dir string) (*explain.Explanation, error) {
	t, err := h.toolkit(ctx, toolkitOptions{})
	if err != nil {
		return nil, err
	}
	defer t.close()
	a, err := t.admit(ctx, dir)
	if err != nil {
		return nil, err
	}
	q := &inquiry{admitted: a, toolkit: t, used: map[string]uint64{}}
	if err := q.begin(filepath.Base(dir)); err != nil {
		return nil, err
	}
	if err := q.markLines(ctx); err != nil {
		return nil, err
	}
	if !q.source.IsGo() {
		q.Lines = q.sheet.Lines()
	}
	q.Residual = show.Residual(q.residual, q.source.NamesFor("", q.question.Slots), q.keptIDs)
	q.countBudgets()
	return q.Explanation, nil
}

// begin lays out the source. One that has no text is printed as .nx.
func (q *inquiry) begin(title string) (err error) {
	unit := &q.source.Unit
	if unit.Names.Text == "" {
		unit, err = syntax.Compile(bundle.Source, syntax.Print(unit.Program, nil), "")
		if err != nil {
			return err
		}
	}
	q.sheet = explain.NewSheet(unit.Program, unit.Names, q.question.Slots)
	q.Explanation = &explain.Explanation{
		Title: cmp.Or(q.source.Names.Title, title), File: unit.Names.File,
		Parameters: q.bindings(),
		Warnings:   append(diag.List{}, q.labelWarnings()...),
	}
	q.residual, err = canon.DecodeProgram(q.Files[bundle.Residual])
	return err
}

// markLines finds the built-in pipeline that makes this residual, and takes its account.
func (q *inquiry) markLines(ctx context.Context) error {
	candidates := []string{"r1", "r0-basic"}
	if q.isR0() {
		candidates = []string{"r0"}
	}
	for _, pipeline := range candidates {
		x, same, err := q.remake(ctx, config.BuiltIn(pipeline))
		switch {
		case problem.ClassOf(err) == problem.Failed:
			return err
		case !same:
			continue
		case x.outputOfKind(sdk.KindR1Report) != nil:
			return q.markAsR1(x)
		default:
			return q.markAsR0(x)
		}
	}
	q.Method = "proved, but made by an older nauxflow or a stage other than the stock ones, " +
		"so its lines cannot be explained"
	return nil
}

// remake runs as much of a pipeline as makes the residual, and reports whether that is the bundle's.
func (q *inquiry) remake(ctx context.Context, pipeline *config.Pipeline) (x executed, same bool, err error) {
	residual := pipeline.Publish[bundle.Residual]
	graph, err := q.toolkit.catalog.Graph(planner.StagesFor(residual, pipeline.Stages), planner.HostInputs)
	if err != nil {
		return x, false, err
	}
	inputs := q.source.Inputs("", q.question)
	if declaration := q.Files[bundle.Declaration]; declaration != nil {
		inputs[plan.DeclarationPort] = declaration // which has the marks, even if the bundle has no names
	}
	binding := planner.Binding{Inputs: inputs, Publish: map[string]config.Input{bundle.Residual: residual}}
	x, err = q.toolkit.runGraph(ctx, "", graph, binding)
	if err != nil {
		return x, false, err
	}
	made, err := x.wanted()
	return x, bytes.Equal(made[bundle.Residual], q.Files[bundle.Residual]), err
}

func (q *inquiry) markAsR1(x executed) error {
	report, err := canon.DecodeR1Report(x.outputOfKind(sdk.KindR1Report))
	if err != nil {
		return err
	}
	q.Method = "specialized by R1, and proved"
	if q.source.IsGo() {
		q.Lines = explain.GoLines(q.source, report)
	} else {
		q.Functions = q.sheet.MarkR1(report)
	}
	q.used["max_specialization_steps"] = report.Steps
	for _, f := range report.Functions {
		q.used["max_variants"] += uint64(len(f.Variants))
	}
	return nil
}

func (q *inquiry) markAsR0(x executed) error {
	unsealed, _ := canon.Unseal(x.outputOfKind(sdk.KindCertificate))
	certificate, err := canon.DecodeCertificate(unsealed)
	if err != nil {
		return err
	}
	record, err := canon.DecodeRecord(x.outputOfKind(sdk.KindRecord))
	if err != nil {
		return err
	}
	q.sheet.MarkR0(explain.R0{Certificate: certificate, Record: record, Residual: q.residual, Basic: !q.isR0()})
	q.keptIDs = true
	q.Method = "specialized by r0-basic, which puts known scalars into the entry, and proved"
	if q.isR0() {
		q.Method = "specialized by R0, which folds what is static in the entry"
	}
	q.used["max_analysis_nodes"] = certificate.Used.Nodes
	q.used["max_call_edges"] = certificate.Used.CallEdges
	q.used["max_fixpoint_iterations"] = uint64(certificate.Used.Iterations)
	q.used["max_specialization_steps"] = record.Steps
	return nil
}

func (q *inquiry) countBudgets() {
	q.used["max_residual_nodes"] = uint64(q.residual.NodeCount())
	q.used["max_residual_bytes"] = uint64(len(q.Files[bundle.Residual]))
	for _, slot := range q.question.Slots {
		if slot.Static != nil {
			nodes, elements := canon.Measure(slot.Static)
			q.used["max_static_value_nodes"] += nodes
			q.used["max_static_array_elements"] += elements
		}
	}
	if steps, proved := q.steps[stock.Prove]; proved {
		q.used["max_proof_steps"] = steps
	}
	for _, budget := range q.question.Budgets.List() {
		if used, known := q.used[budget.Name]; known {
			q.Budgets = append(q.Budgets, explain.Use{Budget: budget.Name, Used: used, Limit: budget.Value})
		}
	}
}
