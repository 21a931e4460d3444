package checker

import (
	"fmt"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// The codes of a rejection.
const (
	FalseDeclaration   diag.Code = "FalseDeclaration"
	InvalidWitness     diag.Code = "InvalidWitness"
	NotEquivalent      diag.Code = "NotEquivalent"
	ResidualNeedsStack diag.Code = "ResidualNeedsStack"
	UncheckedRead      diag.Code = "UncheckedRead"
	Unknown            diag.Code = "Unknown"
)

const blame = "the residual or its witness is wrong: do not use it, and check the stage that made them"

func badWitness(format string, args ...any) error {
	return diag.New(InvalidWitness, format, args...).In("equiv.witness").Try(blame)
}

// outOfSteps takes the place of whatever else a check found once its steps were used up.
func (c *checker) outOfSteps(found error) diag.Diagnostic {
	raise := canon.RaiseOr("max_proof_steps", c.budget+1, canon.MaxProofBudget().ProofSteps)
	d := diag.New(Unknown, "the proof used up its %d steps", c.budget).
		Try("%smake fewer parameters static; the residual may also have dropped a call that never ends", raise)
	if faults := diag.From(found); len(faults) > 0 {
		d.Place = faults[0].Place
	}
	return d.InBudget("max_proof_steps")
}

func lowerCallLimit() error {
	return diag.New(ResidualNeedsStack, "the source's calls may nest as deep as X2 allows, and the residual's may not").
		In("residual").Try(blame)
}

func notOfSource(use foreignUse) error {
	how := ""
	if use.signature != (core.TypeKey{}) {
		how = " with those types"
	}
	return diag.New(FalseDeclaration, "the residual has %s %d, which the source does not have%s",
		use.what, use.number, how).In("residual").Try(blame)
}

func falseEffect(fault core.Fault) error {
	return diag.New(FalseDeclaration, "the residual's entry declares %s, which nothing under it raises", fault).
		In("residual").Try(blame)
}

func (c *checker) didMore(source, residual *machine, added *core.Operation) error {
	return diag.New(NotEquivalent, "the programs part: before %s there is a %s that the source has not done by %s",
		residual.place(), added, source.path(),
	).At(source.path().String()).Try(blame)
}

func onlyInSource(op *core.Operation) error {
	return diag.New(FalseDeclaration, "the residual has a %s that only a source may have", op).In("residual").Try(blame)
}

func (c *checker) builtMore(source, residual *machine, added *node) error {
	return diag.New(NotEquivalent, "the programs part: before %s the residual makes %s, which is not needed at %s",
		residual.place(), describeAll([]term{{node: added}}, 3), source.path(),
	).At(source.path().String()).Try(blame)
}

func (c *checker) stuck(m *machine, e event) error {
	where := m.place()
	if m.side == &c.source {
		where = m.path().String()
	}
	op, args := e.let.Value.Operation, describeAll(e.args, 3)
	switch op {
	case core.OpPeek:
		return diag.New(UncheckedRead, "at %s, peek(%s) is not known to be in range", where, args).Try(blame)
	case core.OpUnwrap:
		return diag.New(NotEquivalent, "at %s, unwrap(%s) is not of such a wrap", where, args).Try(blame)
	}
	return diag.New(Unknown, "at %s, the proof met references nested more than %d deep", where, maxNesting).
		Try("make fewer parameters static")
}

func (c *checker) gaveUp(source, residual *machine) error {
	d := c.outOfSteps(nil)
	switch {
	case source.depth > source.callLimit || residual.depth > residual.callLimit:
		d = diag.New(Unknown, "the proof met calls nested more than %d deep", source.callLimit).
			Try("turn the recursion into tail calls")
	case len(c.applications) > maxApplications:
		d = diag.New(Unknown, "the proof of one function met more than %d operations on unknown values",
			maxApplications).
			Try(blame)
	}
	return d.At(source.path().String())
}

func (c *checker) parted(source *machine, s event, residual *machine, r event) error {
	return diag.New(NotEquivalent, "the programs part: at %s the source %s, but %s %s",
		source.path(), describe(s, source.program, true), residual.place(), describe(r, residual.program, false),
	).At(source.path().String()).Try(blame)
}

func (c *checker) deeper(source, residual *machine) error {
	return diag.New(ResidualNeedsStack, "the programs part: by %s the source has taken less stack than %s does",
		source.path(), residual.place(),
	).At(source.path().String()).Try(blame)
}

// path names the term that the machine is at.
func (m *machine) path() core.Path {
	path := m.function.Find(func(n core.Node) bool {
		return m.atExit() && n.Exit == &m.block.Exit || !m.atExit() && n.Let == &m.block.Lets[m.let]
	})
	path.Function = m.program.Functions[path.Function].ID
	return path
}

// place words the machine's path so that the host does not take it for the source's.
func (m *machine) place() string {
	const longest = 12
	path := m.path()
	if len(path.Steps) > longest {
		number, _ := m.function.NumberOf(path)
		return fmt.Sprintf("residual function %d at node %d", path.Function, number)
	}
	_, steps, _ := strings.Cut(path.String(), ".")
	return fmt.Sprintf("residual function %d at %s", path.Function, steps)
}

func describe(e event, p *core.Program, isSource bool) string {
	args := describeAll(e.args, 3)
	switch e.kind {
	case mayRaise:
		return fmt.Sprintf("computes %s(%s), which may raise",
			nameOf(e.let.Value.Operation, e.let.Value.Primitive), args)
	case raises:
		return strings.TrimSpace(fmt.Sprintf("raises %s %s", e.fault, args))
	case branches:
		return "branches on " + args
	case calls:
		id := p.Functions[e.callee].ID
		if isSource {
			return fmt.Sprintf("calls %s with (%s)", id.Place(), args)
		}
		return fmt.Sprintf("calls its function %d with (%s)", id, args)
	default:
		return "returns " + args
	}
}

func describeObject(o *object) string {
	state := "handed over"
	switch {
	case o.isVirtual:
		state = "virtual"
	case o.published != nil:
		state = fmt.Sprintf("published as x%d", o.published.number)
	}
	return fmt.Sprintf("new(%d, %d) [%s; %d cells set]", o.root.glue, o.root.length, state, len(o.cells))
}

func nameOf(operation *core.Operation, primitive core.Primitive) string {
	if operation != nil {
		return operation.String()
	}
	return primitive.String()
}

// describeAll writes terms down to a depth. Symbols are x1, x2 and so on, the
// residual function's parameters first.
func describeAll(all []term, depth int) string {
	const most = 6
	var texts []string
	for i, t := range all {
		if i == most || depth == 0 {
			texts = append(texts, "...")
			break
		}
		switch n := t.node; {
		case n == nil:
			texts = append(texts, t.known.String())
		case n.form == symbol:
			texts = append(texts, fmt.Sprintf("x%d", n.number))
		case n.form == application:
			operands := n.parts
			if n.operation == nil {
				operands = operands[:len(n.primitive.Params())]
			}
			texts = append(texts, fmt.Sprintf("%s(%s)",
				nameOf(n.operation, n.primitive), describeAll(operands, depth-1)))
		case n.form == held:
			texts = append(texts, fmt.Sprintf("a buffer of %d", n.buffer.length))
		case n.form == zero:
			texts = append(texts, "zero")
		case n.form == wrapped:
			texts = append(texts, fmt.Sprintf("%s(%d, %s)", n.operation, n.number, describeAll(n.parts, depth-1)))
		case n.form == allocated:
			texts = append(texts, describeObject(n.place.object))
		case n.form == tuple:
			texts = append(texts, fmt.Sprintf("(%s)", describeAll(n.parts, depth-1)))
		default:
			texts = append(texts, fmt.Sprintf("#%d(%s)", n.number, describeAll(n.parts, depth-1)))
		}
	}
	return strings.Join(texts, ", ")
}
