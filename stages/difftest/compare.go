// Package difftest runs a source and its residual on the same seeded inputs. It can
// refuse a residual, with a counterexample, but can never admit one.
package difftest

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/inputs"
	"github.com/nauxflow/nauxflow/internal/jsonform"
)

const blame = "the residual is wrong: do not use it, and check the stage that made it"

type comparison struct {
	source, residual *core.Interpreter
	steps            uint64
	// all has the source's arguments, and dynamic the positions that each trial fills.
	all     []core.Value
	dynamic []int
}

// A trial is what both programs did on one input.
type trial struct {
	source, residual core.Outcome
	decided          bool
}

func (t trial) differs() bool {
	return t.decided && (t.source.Fault != t.residual.Fault || !t.source.Value.Equal(t.residual.Value))
}

// compare takes verified programs, and a declaration that fits the source.
func compare(source, residual *core.Program, d *canon.Declaration, seed uint64) (*canon.TestReport, error) {
	c, values := &comparison{steps: d.Proof.TestSteps}, inputs.New(seed)
	var types []*core.Type
	for i, slot := range d.Slots {
		c.all = append(c.all, canon.ToCore(slot.Static))
		values.Learn(c.all[i])
		if slot.Static == nil {
			c.dynamic = append(c.dynamic, i)
			types = append(types, slot.Dynamic)
		}
	}
	entry := residual.Function(residual.Entry)
	if !entry.Result.Equal(source.Function(source.Entry).Result) ||
		!slices.EqualFunc(entry.Params, types, func(p core.Param, t *core.Type) bool { return p.Type.Equal(t) }) {
		return nil, diag.New("SignatureMismatch",
			"the residual does not take the dynamic parameters and give the source's result type").
			In("residual").Try(blame)
	}
	var err error
	if c.source, err = core.NewInterpreter(source); err != nil {
		return nil, err
	}
	if c.residual, err = core.NewInterpreter(residual); err != nil {
		return nil, err
	}
	values.LearnProgram(source)
	values.LearnProgram(residual)

	report, count := &canon.TestReport{Seed: seed}, d.Proof.TestInputs
	if len(types) == 0 {
		count = 1 // there is no other input
	}
	for range count {
		args := values.Values(types)
		switch t := c.try(args); {
		case t.differs():
			return nil, c.counterexample(args, core.TupleOf(types...), entry.Result)
		case !t.decided:
			report.Undecided++
		case t.source.Fault != core.NoFault:
			report.Raised++
		default:
			report.Returned++
		}
	}
	return report, nil
}

func (c *comparison) try(args []core.Value) trial {
	for i, position := range c.dynamic {
		c.all[position] = args[i]
	}
	source, err := c.source.Run(c.all, c.steps)
	if err != nil {
		return trial{}
	}
	residual, err := c.residual.Run(args, c.steps)
	return trial{source, residual, err == nil}
}

func (c *comparison) counterexample(args []core.Value, params, result *core.Type) error {
	small := shrink(core.TupleValue(args...), params, func(v core.Value) bool { return c.try(v.Fields()).differs() })
	describe := func(o core.Outcome) string {
		if o.Fault != core.NoFault {
			return "raises " + o.Fault.String()
		}
		return "gives " + string(jsonform.Of(o.Value, result, nil))
	}
	t := c.try(small.Fields())
	return diag.New("Counterexample", "for the dynamic arguments %.2000s the source %.500s, but the residual %.500s",
		jsonform.Of(small, params, nil), describe(t.source), describe(t.residual)).In("residual").Try(blame)
}
