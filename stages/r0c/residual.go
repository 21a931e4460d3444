// Package r0c makes R0's residual from an evaluation: C1, which only puts scalar
// facts into the entry, and C2, which folds and prunes it and seals the evidence.
//
// The record that it is given is untrusted. It is checked only so far that a false
// one gives a refusal or a well-typed residual; R0-D finds out whether it is true.
//
// It is trusted, as a part of r0d.validate. It is right because, given a true record, it only puts a value in the
// place of what always has that value, and drops what then cannot run or cannot matter.
package r0c

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/stages/internal/layer"
	"github.com/nauxflow/nauxflow/stages/r0a"
)

// A job is an admitted request with a record that fits it.
type job struct {
	source  *core.Program
	entry   *core.Function
	request *canon.R0Request
	// result is set if the evaluation was Complete and skipped nothing.
	result canon.Value
	// facts has the static slots and a Frontier's facts.
	facts map[core.Local]canon.Value
	// types has every local that the entry binds.
	types map[core.Local]*core.Type
}

func newJob(a *r0a.Admitted, record *canon.Record) (*job, error) {
	request, identity := a.Request()
	j := &job{
		source: a.Source(), entry: a.Source().Function(request.Entry), request: request,
		facts: map[core.Local]canon.Value{},
	}
	j.types = j.entry.LocalTypes()

	faults := &layer.Faults{Layer: "r0b.record"}
	layer.Same(faults, "SpecializationRequestHashMismatch", "the R0 request's identity", record.Request, identity)
	fit := record.Outcome.Value == nil || canon.Fits(record.Outcome.Value, j.entry.Result)
	for _, fact := range record.Outcome.Facts {
		fit = fit && j.types[fact.Local] != nil && canon.Fits(fact.Value, j.types[fact.Local])
		j.facts[fact.Local] = fact.Value
	}
	faults.Need(fit, "RecordTypeMismatch", "its result or one of its facts does not fit the entry")
	for i, slot := range request.Slots {
		if slot.Static != nil {
			j.facts[j.entry.Params[i].Local] = slot.Static
		}
	}
	if len(record.Skipped) == 0 {
		j.result = record.Outcome.Value
	}
	return j, faults.Err()
}

// staticParams returns the entry's static parameters, in order.
func (j *job) staticParams() (static []core.Local) {
	for i, param := range j.entry.Params {
		if j.request.Slots[i].Static != nil {
			static = append(static, param.Local)
		}
	}
	return static
}

// withBody returns the source with another body for its entry, which keeps only its
// dynamic parameters.
func (j *job) withBody(body core.Block) *core.Program {
	entry := *j.entry
	entry.Params, entry.Body = nil, body
	for i, param := range j.entry.Params {
		if j.request.Slots[i].Static == nil {
			entry.Params = append(entry.Params, param)
		}
	}
	residual := &core.Program{Entry: entry.ID, Functions: slices.Clone(j.source.Functions)}
	position, _ := residual.Index(entry.ID)
	residual.Functions[position] = &entry
	return residual
}

// check holds a residual to the budgets, and then to the verifier.
func (j *job) check(residual *core.Program) error {
	if err := j.request.Budget.CheckResidual(residual); err != nil {
		return err
	}
	if core.CheckP1V0(residual) != nil {
		return diag.New(residualRejected,
			"with its static values written out, the entry has more than %d Lets and branches in a row", core.MaxDepth).
			At(j.entry.ID.Place()).Try(`make the static values smaller, or %s`, useR1)
	}
	err := core.Verify(residual)
	if err == nil {
		return nil
	}
	callsEntry := func(n core.Node) bool {
		callee, _, ok := n.Callee()
		return ok && callee == j.entry.ID
	}
	for _, f := range residual.Functions {
		for n := range f.Nodes() {
			if callsEntry(n) {
				return diag.New(residualRejected,
					"this calls the entry, %s, which loses its static parameters in the residual", j.entry.ID.Place()).
					At(j.source.Function(f.ID).Find(callsEntry).String()).
					Try("move the recursion into a function of its own and call that from the entry, or %s", useR1)
			}
		}
	}
	return diag.New(residualRejected, "the residual is not a valid program: %s", diag.From(err)[0].Message).Try(useR1)
}

const residualRejected diag.Code = "ResidualRejected"

const useR1 = `set pipeline = "r1"`

// use returns the Let that binds a local to a literal.
func use(local core.Local, scalar core.Value) core.Let {
	return core.Let{
		Local: local, Type: scalar.ScalarType(),
		Value: core.RValue{Kind: core.Use, Args: []core.Operand{core.Literal(scalar)}},
	}
}

func returning(o core.Operand) core.Exit {
	return core.Exit{Kind: core.Return, Args: []core.Operand{o}}
}

// scalar returns v as a value of Core, and whether it is a scalar.
func scalar(v canon.Value) (core.Value, bool) {
	switch v.(type) {
	case canon.Unit, canon.Bool, canon.I64, canon.F64:
		return canon.ToCore(v), true
	}
	return core.Value{}, false
}
