package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/host/internal/show"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

// An R0 is what R0 made of a sheet's source.
type R0 struct {
	Certificate *canon.Certificate
	Record      *canon.Record
	Residual    *core.Program
	// Basic says that the residual is C1's, which decides no branch and holds only scalars.
	Basic bool
}

type r0Walk struct {
	*Sheet
	R0
	entry      *core.Function
	operations map[*core.Let]operation
	exits      map[*core.Exit]operation
	facts      map[core.Local]canon.Value
	// taken has the blocks on the way to the result, if all of the entry was evaluated.
	taken map[*core.Block]bool
	// ran has the functions that were called while specializing.
	ran []core.FunctionID
}

// MarkR0 marks every operation.
func (s *Sheet) MarkR0(r R0) {
	w := &r0Walk{
		Sheet: s, R0: r, entry: s.program.Function(s.program.Entry),
		operations: map[*core.Let]operation{}, exits: map[*core.Exit]operation{}, facts: map[core.Local]canon.Value{},
	}
	for _, op := range operationsOf(w.entry) {
		w.operations[op.Let], w.exits[op.Exit] = op, op
	}
	for i, slot := range s.slots {
		w.facts[w.entry.Params[i].Local] = slot.Static
	}
	for _, fact := range r.Record.Outcome.Facts {
		w.facts[fact.Local] = fact.Value
	}
	if r.Record.Outcome.Value != nil && len(r.Record.Skipped) == 0 {
		w.taken = w.pathToResult()
	}
	w.block(&w.entry.Body, "")
	w.otherFunctions()
}

// block marks a block that is reached. stopped says why nothing in it was evaluated.
func (w *r0Walk) block(b *core.Block, stopped string) {
	for i := range b.Lets {
		op := w.operations[&b.Lets[i]]
		switch fact := w.facts[op.Let.Local]; {
		case w.taken != nil:
			w.evaluated(op, "")
		case fact != nil && (!w.Basic || op.Let.Type.IsScalar()):
			w.evaluated(op, w.quote(op)+" is "+show.Brief(fact, nil))
		case fact != nil:
			w.mark(op, Kept, "r0-basic puts in only scalars")
		default:
			w.mark(op, Kept, w.why(op, stopped))
		}
	}
	op := w.exits[&b.Exit]
	switch arm := w.decided(&b.Exit); {
	case arm >= 0:
		w.mark(op, Evaluated, "the branch is decided")
		for i := range b.Exit.Arms {
			if i == arm {
				w.block(&b.Exit.Arms[i].Body, stopped)
			} else {
				w.remove(&b.Exit.Arms[i].Body)
			}
		}
	case w.taken != nil:
		w.evaluated(op, "the result is "+show.Brief(w.Record.Outcome.Value, nil))
	case b.Exit.Kind == core.Return:
		w.mark(op, Kept, cmp.Or(w.dependsOn(op), "the residual returns it"))
	default:
		w.mark(op, Kept, w.why(op, stopped))
		stopsHere := fmt.Sprintf("R0 stops at the branch on line %d: move this above it", w.lineOf(w.spanOf(op)))
		for i := range b.Exit.Arms {
			w.block(&b.Exit.Arms[i].Body, cmp.Or(stopped, stopsHere))
		}
	}
}

func (w *r0Walk) evaluated(op operation, why string) {
	if callee, _, ok := op.Callee(); ok {
		w.ran = append(w.ran, callee)
	}
	w.mark(op, Evaluated, why)
}

func (w *r0Walk) remove(dead *core.Block) {
	const why = "this branch is never taken"
	for b := range dead.Blocks() {
		for i := range b.Lets {
			w.mark(w.operations[&b.Lets[i]], Removed, why)
		}
		w.mark(w.exits[&b.Exit], Removed, why)
	}
}

// decided returns the arm that the residual keeps of a branch, or -1.
func (w *r0Walk) decided(e *core.Exit) int {
	switch {
	case len(e.Arms) == 0, w.Basic && w.taken == nil:
		return -1
	case w.taken != nil:
		for i := range e.Arms {
			if w.taken[&e.Arms[i].Body] {
				return i
			}
		}
	case !e.Args[0].IsLocal():
		return e.Args[0].Value().Arm()
	case w.facts[e.Args[0].Local()] != nil:
		return canon.ToCore(w.facts[e.Args[0].Local()]).Arm()
	}
	return -1
}

// why says why an operation was not evaluated.
func (w *r0Walk) why(op operation, otherwise string) string {
	if why := w.dependsOn(op); why != "" {
		return why
	}
	if op.Let != nil && op.Let.Value.Kind == core.Apply {
		switch p := op.Let.Value.Primitive; {
		case slices.Contains(p.Faults(), core.Bounds):
			return `an array read may raise, so it is never run early: pipeline "r1" would run it`
		case len(p.Faults()) > 0:
			return fmt.Sprintf("checked `%s` is never run early: `%[1]s%%` would be", syntax.Operator(p))
		}
	}
	if callee, _, ok := op.Callee(); ok {
		position, _ := w.program.Index(callee)
		switch summary := w.Certificate.Summaries[position]; {
		case summary.Eligibility == canon.Denied:
			return w.nameOf(callee) + " may raise, so it is never run early"
		case otherwise == "" && (summary.Result == canon.Dynamic || summary.Control == canon.Dynamic):
			return w.nameOf(callee) + " has a dynamic call too, and R0 treats all calls of a function alike"
		}
	}
	if w.Basic && op.Exit != nil && len(op.Exit.Arms) > 0 {
		return "r0-basic decides no branch"
	}
	return cmp.Or(otherwise, "needs a value that was kept")
}

func (w *r0Walk) otherFunctions() {
	ran := map[core.FunctionID]bool{}
	for work := w.ran; len(work) > 0; work = work[1:] {
		if !ran[work[0]] {
			ran[work[0]] = true
			for n := range w.program.Function(work[0]).Nodes() {
				if callee, _, ok := n.Callee(); ok {
					work = append(work, callee)
				}
			}
		}
	}
	for _, f := range w.program.Functions {
		for _, op := range operationsOf(f) {
			switch {
			case f == w.entry:
			case w.Residual.Function(f.ID) != nil:
				w.mark(op, Kept, w.why(op, "R0 rewrites only the entry"))
			case ran[f.ID]:
				w.mark(op, Evaluated, "")
			default:
				w.mark(op, Removed, "nothing that is left calls "+w.nameOf(f.ID))
			}
		}
	}
}

// pathToResult finds the branches that a complete evaluation took, which its record
// does not say. It runs a copy of the entry in which each leaf returns its own number.
func (w *r0Walk) pathToResult() map[*core.Block]bool {
	var paths [][]*core.Block
	var numbered func(b *core.Block, path []*core.Block) core.Block
	numbered = func(b *core.Block, path []*core.Block) core.Block {
		path = append(slices.Clip(path), b)
		if len(b.Exit.Arms) == 0 {
			paths = append(paths, path)
			number := core.Literal(core.I64Value(int64(len(paths) - 1)))
			return core.Block{Exit: core.Exit{Kind: core.Return, Args: []core.Operand{number}}}
		}
		out := *b
		out.Exit.Arms = slices.Clone(b.Exit.Arms)
		for i := range out.Exit.Arms {
			out.Exit.Arms[i].Body = numbered(&b.Exit.Arms[i].Body, path)
		}
		return out
	}
	probe := *w.entry
	for probe.ID = 0; w.program.Function(probe.ID) != nil; {
		probe.ID++
	}
	probe.Body, probe.Result = numbered(&w.entry.Body, nil), core.I64
	position, _ := w.program.Index(probe.ID)
	functions := slices.Insert(slices.Clone(w.program.Functions), position, &probe)
	interpreter, err := core.NewInterpreter(&core.Program{Entry: probe.ID, Functions: functions})
	if err != nil {
		return nil
	}
	args := inputs.New(0).Arguments(w.program) // the evaluation read no dynamic one
	for i, slot := range w.slots {
		if slot.Static != nil {
			args[i] = canon.ToCore(slot.Static)
		}
	}
	outcome, err := interpreter.Run(args, math.MaxUint64)
	if err != nil {
		return nil
	}
	taken := map[*core.Block]bool{}
	for _, b := range paths[outcome.Value.I64()] {
		taken[b] = true
	}
	return taken
}
