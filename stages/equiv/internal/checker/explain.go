package checker

import (
	"fmt"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// The codes of a rejection.
const (
	InvalidWitness     diag.Code = "InvalidWitness"
	NotEquivalent      diag.Code = "NotEquivalent"
	ResidualNeedsStack diag.Code = "ResidualNeedsStack"
	Unknown            diag.Code = "Unknown"
)

const blame = "the residual or its witness is wrong: do not use it, and check the stage that made them"

func badWitness(format string, args ...any) error {
	return diag.New(InvalidWitness, format, args...).In("equiv.witness").Try(blame)
}

func (c *checker) outOfSteps() diag.Diagnostic {
	return diag.New(Unknown, "the proof used up its %d steps", c.source.budget).
		Try("raise max_proof_steps; if that does not help, the residual may have dropped a call that never ends")
}

func (c *checker) gaveUp(source, residual *machine) error {
	d := c.outOfSteps()
	switch {
	case max(source.depth, residual.depth) > core.MaxCallDepth:
		d = diag.New(Unknown, "the proof met calls nested more than %d deep", core.MaxCallDepth).Try("turn the recursion into tail calls")
	case len(c.applications) > maxApplications:
		d = diag.New(Unknown, "the proof of one function met more than %d operations on unknown values", maxApplications).Try(blame)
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
		return fmt.Sprintf("computes %s(%s), which may raise", e.primitive, args)
	case raises:
		return "raises " + e.fault.String()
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
			texts = append(texts, fmt.Sprintf("%s(%s)", n.primitive, describeAll(n.parts[:len(n.primitive.Params())], depth-1)))
		case n.form == tuple:
			texts = append(texts, fmt.Sprintf("(%s)", describeAll(n.parts, depth-1)))
		default:
			texts = append(texts, fmt.Sprintf("#%d(%s)", n.number, describeAll(n.parts, depth-1)))
		}
	}
	return strings.Join(texts, ", ")
}
