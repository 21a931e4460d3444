package b0

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A Judgment is a node's time and eligibility.
type Judgment struct {
	Time        canon.Time
	Eligibility canon.Eligibility
}

// Cleared reports whether the node may be executed.
func (j Judgment) Cleared() bool { return j == Judgment{} }

// An analysis is the fixpoint. Every slice in it is by position in the program.
type analysis struct {
	*request
	// summaries stay as they were at the round's start, while next gathers its findings.
	summaries, next []canon.Summary
	// changed lists the functions whose next summary differs, some more than once.
	changed []int
	// judgments are by node number, and nil for a function that is not reachable.
	judgments [][]Judgment
	used      canon.B0Budget
	err       error

	// Of the function being analysed:
	current int
	times   []canon.Time // by slot
	out     []Judgment
}

// analyse runs rounds until one changes nothing. A round costs in proportion to the
// functions that are reachable, which the node budget pays for.
func analyse(q *request) (*analysis, error) {
	a := &analysis{request: q, judgments: make([][]Judgment, len(q.linked))}
	a.summaries, a.next = q.firstSummaries(), q.firstSummaries()
	reachable := []int{q.entry}
	for {
		if a.used.Iterations == q.Budget.Iterations {
			return nil, exceeded("FixpointBudgetExceeded", uint64(q.Budget.Iterations), "rounds",
				"max_fixpoint_iterations")
		}
		a.used.Iterations++
		for _, i := range reachable {
			a.function(i)
			if a.err != nil {
				return nil, a.err
			}
		}
		if len(a.changed) == 0 {
			return a, nil
		}
		slices.Sort(a.changed)
		for _, i := range slices.Compact(a.changed) {
			if !a.summaries[i].Reachable {
				reachable = append(reachable, i)
			}
			a.summaries[i] = a.next[i]
			a.summaries[i].Params = slices.Clone(a.next[i].Params)
		}
		a.changed = a.changed[:0]
		slices.Sort(reachable)
	}
}

func (q *request) firstSummaries() []canon.Summary {
	summaries := make([]canon.Summary, len(q.linked))
	for i, f := range q.source.Functions {
		summaries[i] = canon.Summary{Function: f.ID, Reachable: i == q.entry, Params: make([]canon.Time, len(f.Params))}
	}
	copy(summaries[q.entry].Params, q.Times)
	return summaries
}

func exceeded(code diag.Code, budget uint64, unit, attribute string) diag.Diagnostic {
	return diag.New(code, "the binding-time analysis needs more than its budget of %d %s", budget, unit).
		InBudget(attribute).
		Try(`raise %s; if that is at its cap, set pipeline = "r1", which needs no such analysis`, attribute)
}

// join raises a time or an eligibility in a function's next summary to what was found.
func join[T canon.Time | canon.Eligibility](a *analysis, function int, into *T, found T) {
	if found > *into {
		*into = found
		a.changed = append(a.changed, function)
	}
}

// function judges every node of the function at a position.
func (a *analysis) function(i int) {
	f, summary := &a.linked[i], &a.summaries[i]
	if a.judgments[i] == nil {
		a.judgments[i] = make([]Judgment, f.Body.NodeCount())
	}
	a.current, a.out = i, a.judgments[i]
	a.times = slices.Grow(append(a.times[:0], summary.Params...), f.Slots)[:f.Slots]
	a.block(&f.Body, 0, summary.Control)
	join(a, i, &a.next[i].Result, a.out[0].Time)
	join(a, i, &a.next[i].Eligibility, a.out[0].Eligibility)
}

// spend counts one against a budget. Only the first budget to run out is reported.
func (a *analysis) spend(used *uint64, budget uint64, code diag.Code, unit, attribute string) {
	*used++
	if *used > budget && a.err == nil {
		a.err = exceeded(code, budget, unit, attribute).At(a.source.Functions[a.current].ID.Place())
	}
}

// finish judges a node, given the eligibility of all that it needs.
func (a *analysis) finish(node int, time canon.Time, needs canon.Eligibility) Judgment {
	a.spend(&a.used.Nodes, a.Budget.Nodes, "NodeBudgetExceeded", "nodes, over all its rounds", "max_analysis_nodes")
	a.out[node] = Judgment{time, needs | canon.Eligibility(time)}
	return a.out[node]
}

// operands judges the operands that follow a node, and returns their join with control.
func (a *analysis) operands(node int, args []core.Operand, control canon.Time) Judgment {
	all := Judgment{Time: control}
	for i, arg := range args {
		time := control
		if arg.IsLocal() {
			time |= a.times[arg.Local()]
		}
		all.Eligibility |= a.finish(node+1+i, time, canon.EligiblePure).Eligibility
		all.Time |= time
	}
	return all
}

func (a *analysis) call(node int, id core.FunctionID, args []core.Operand, control canon.Time) Judgment {
	a.spend(&a.used.CallEdges, a.Budget.CallEdges, "CallEdgeBudgetExceeded", "call edges, over all its rounds",
		"max_call_edges")
	needs := a.operands(node, args, control).Eligibility
	callee, next := int(id), &a.next[id]
	if !next.Reachable {
		next.Reachable = true
		a.changed = append(a.changed, callee)
	}
	join(a, callee, &next.Control, control)
	for i := range args {
		join(a, callee, &next.Params[i], a.out[node+1+i].Time)
	}
	return a.finish(node, control|a.summaries[callee].Result, needs|a.summaries[callee].Eligibility)
}

func (a *analysis) rvalue(node int, r *core.RValue, control canon.Time) Judgment {
	if r.Kind == core.Call {
		return a.call(node, r.Callee, r.Args, control)
	}
	args := a.operands(node, r.Args, control)
	if r.Kind == core.Apply && len(r.Primitive.Faults()) > 0 {
		args.Eligibility = canon.Denied
	}
	return a.finish(node, args.Time, args.Eligibility)
}

// block judges b, given the number of its first node, and returns the number after its
// last. A Let's term includes all that follows it, so those are judged last, in reverse.
func (a *analysis) block(b *core.Block, node int, control canon.Time) (end int) {
	for i := range b.Lets {
		let := &b.Lets[i]
		a.times[let.Local] = a.rvalue(node+1, &let.Value, control).Time
		node += 2 + len(let.Value.Args)
	}
	end = a.exit(&b.Exit, node, control)
	for i := len(b.Lets) - 1; i >= 0; i-- {
		next := a.out[node]
		node -= 2 + len(b.Lets[i].Value.Args)
		a.finish(node, next.Time, next.Eligibility|a.out[node+1].Eligibility)
	}
	return end
}

func (a *analysis) exit(e *core.Exit, node int, control canon.Time) (end int) {
	end = node + 1 + len(e.Args)
	if e.Kind == core.TailCall {
		a.call(node, e.Callee, e.Args, control)
		return end
	}
	operand := a.operands(node, e.Args, control)
	all := operand
	for i := range e.Arms {
		for _, slot := range e.Arms[i].Bindings {
			a.times[slot] = operand.Time
		}
		first := end
		end = a.block(&e.Arms[i].Body, first, operand.Time)
		all.Time |= a.out[first].Time
		all.Eligibility |= a.out[first].Eligibility
	}
	a.finish(node, all.Time, all.Eligibility)
	return end
}
