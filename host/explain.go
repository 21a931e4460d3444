package host

import (
	"bytes"
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/explain"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/show"
	"github.com/nauxflow/nauxflow/sdk"
)

// ExplainOptions are the flags of `nauxflow explain`.
type ExplainOptions struct {
	Bundle string
	// HTML, if set, is the page to write, or "-" for Stdout.
	HTML string
}

// An inquiry explains an admitted bundle. It takes no account from the bundle: it runs
// the stock stages again, and uses theirs if they give the same residual.
type inquiry struct {
	*admitted
	*explain.Explanation
	toolkit  *toolkit
	sheet    *explain.Sheet
	residual *core.Program
	used     map[string]uint64
}

// Explain says what was folded, what stayed, and why.
func (h *Host) Explain(ctx context.Context, o ExplainOptions) error {
	t, err := h.toolkit(ctx, toolkitOptions{})
	if err != nil {
		return err
	}
	defer t.close()
	q := &inquiry{toolkit: t, used: map[string]uint64{}}
	if q.admitted, err = t.admit(ctx, o.Bundle); err != nil {
		return err
	}
	if err := q.explain(ctx, filepath.Base(o.Bundle)); err != nil {
		return err
	}
	if o.HTML == "" {
		return h.result(q.Explanation, q.Print)
	}
	var page bytes.Buffer
	if err := q.WriteHTML(&page); err != nil {
		return err
	}
	if o.HTML == "-" {
		_, err := page.WriteTo(h.Stdout)
		return err
	}
	return folder.WriteFile(o.HTML, page.Bytes())
}

func (q *inquiry) explain(ctx context.Context, title string) (err error) {
	unit := &q.source.Unit
	if unit.Names.Text == "" {
		if unit, err = syntax.Compile(bundle.Source, syntax.Print(unit.Program, nil), ""); err != nil {
			return err
		}
	}
	if q.residual, err = canon.DecodeProgram(q.Files[bundle.Residual]); err != nil {
		return err
	}
	q.sheet = explain.NewSheet(unit.Program, unit.Names, q.question.Slots)
	q.Explanation = &explain.Explanation{Title: cmp.Or(q.source.Names.Title, title), File: unit.Names.File, Parameters: show.Bindings(q.source.Params(), q.question.Slots)}
	if !q.isR0() {
		err = q.asR1(ctx)
	}
	keptIDs := false
	if q.Method == "" && problem.ClassOf(err) != problem.Failed {
		err = q.asR0(ctx)
		keptIDs = q.Method != ""
	}
	if problem.ClassOf(err) == problem.Failed {
		return err
	}
	q.Method = cmp.Or(q.Method, "proved, but made by a stage other than the stock ones, so its lines cannot be explained")
	q.Lines, q.Residual = q.sheet.Lines(), show.Residual(q.residual, q.source.NamesFor("", q.question.Slots), keptIDs)
	q.countBudgets()
	return nil
}

func (q *inquiry) asR1(ctx context.Context) error {
	outputs, err := q.toolkit.Call(ctx, q.toolkit.catalog, "r1.specialize", sdk.Artifacts{"source": q.source.Bytes, "declaration": q.Files[bundle.Declaration]})
	if err != nil || !bytes.Equal(outputs["residual"], q.Files[bundle.Residual]) {
		return err
	}
	report, err := canon.DecodeR1Report(outputs["report"])
	if err != nil {
		return err
	}
	q.Method, q.Functions, q.used["max_specialization_steps"] = "specialized by R1, and proved", q.sheet.MarkR1(report), report.Steps
	for _, f := range report.Functions {
		q.used["max_variants"] += uint64(len(f.Variants))
	}
	return nil
}

func (q *inquiry) asR0(ctx context.Context) error {
	// The first stages of r0-basic are R0's, and then C1.
	stages := config.BuiltIn("r0-basic").Stages[:4]
	if q.isR0() {
		stages = stages[:3]
	}
	graph, err := q.toolkit.catalog.Graph(stages, plan.HostInputs)
	if err != nil {
		return err
	}
	x := q.toolkit.Execute(ctx, engine.Request{Graph: graph, Inputs: q.source.Inputs("", q.question)})
	if x.Err() != nil || !q.isR0() && !bytes.Equal(x.Outputs(graph.Steps[3])["residual"], q.Files[bundle.Residual]) {
		return x.Err()
	}
	r := explain.R0{Residual: q.residual, Basic: !q.isR0()}
	unsealed, _ := canon.Unseal(x.Outputs(graph.Steps[0])["certificate"])
	if r.Certificate, err = canon.DecodeCertificate(unsealed); err != nil {
		return err
	}
	if r.Record, err = canon.DecodeRecord(x.Outputs(graph.Steps[2])["record"]); err != nil {
		return err
	}
	q.sheet.MarkR0(r)
	if q.Method = "specialized by R0, which folds what is static in the entry"; r.Basic {
		q.Method = "specialized by r0-basic, which puts known scalars into the entry, and proved"
	}
	for _, budget := range (quota.Budgets{B0: r.Certificate.Used}).List()[:3] {
		q.used[budget.Name] = budget.Value
	}
	q.used["max_specialization_steps"] = r.Record.Steps
	return nil
}

func (q *inquiry) countBudgets() {
	q.used["max_residual_nodes"], q.used["max_residual_bytes"] = uint64(q.residual.NodeCount()), uint64(len(q.Files[bundle.Residual]))
	for _, slot := range slices.DeleteFunc(slices.Clone(q.question.Slots), func(s canon.Slot) bool { return s.Static == nil }) {
		nodes, elements := canon.Measure(slot.Static)
		q.used["max_static_value_nodes"] += nodes
		q.used["max_static_array_elements"] += elements
	}
	if steps, proved := q.steps["equiv.check"]; proved {
		q.used["max_proof_steps"] = steps
	}
	for _, budget := range q.question.Budgets.List() {
		if used, known := q.used[budget.Name]; known {
			q.Budgets = append(q.Budgets, explain.Use{Budget: budget.Name, Used: used, Limit: budget.Value})
		}
	}
}
