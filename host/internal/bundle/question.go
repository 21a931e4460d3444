package bundle

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/quota"
)

// A Question is what was asked of a specializer.
type Question struct {
	Source  []byte
	Slots   []canon.Slot
	Budgets quota.Budgets
}

// Question returns what files that v has admitted are the answer to. The budgets that
// they do not state are taken from rest.
func (v *Validator) Question(files Files, rest quota.Budgets) (Question, error) {
	q := Question{Source: files[Source], Budgets: rest}
	if slices.Contains(v.Files, Declaration) {
		d, err := canon.DecodeDeclaration(files[Declaration])
		if err != nil {
			return q, err
		}
		q.Slots, q.Budgets.R0, q.Budgets.Proof = d.Slots, d.R0, d.Proof
		return q, nil
	}
	b0, err := canon.DecodeB0Request(files[B0Request])
	if err != nil {
		return q, err
	}
	r0, err := canon.DecodeR0Request(files[R0Request])
	if err != nil {
		return q, err
	}
	q.Slots, q.Budgets.B0, q.Budgets.R0 = r0.Slots, b0.Budget, r0.Budget
	return q, nil
}

// Answers returns a refusal unless files that v has admitted answer the declared
// question. A declared slot with neither field set matches any static value.
func (v *Validator) Answers(files Files, declared Question, params []core.Parameter) error {
	q, err := v.Question(files, declared.Budgets)
	if err != nil {
		return err
	}
	var faults diag.List
	differs := func(code diag.Code, format string, args ...any) {
		faults = append(faults, diag.New(code, "%s admitted an answer to another question: %s", v.Operation, fmt.Sprintf(format, args...)).
			Try("the bundle is stale or meant for something else, or a stage changed what was declared: do not deploy it, and run again with the stock stages"))
	}
	if !bytes.Equal(q.Source, declared.Source) {
		differs("SourceMismatch", "its source is %.12s, and the one declared is %.12s", canon.HashOf(q.Source), canon.HashOf(declared.Source))
		return problem.Refused.Wrap(faults)
	}
	for i, want := range declared.Slots {
		switch got := q.Slots[i]; {
		case (got.Dynamic == nil) != (want.Dynamic == nil):
			differs("StaticValueMismatch", "it has `%s` as %s, which is not as declared", params[i].Name, got.Time())
		case want.Static != nil && !SameSlots([]canon.Slot{got}, []canon.Slot{want}):
			differs("StaticValueMismatch", "its static value of `%s` is not the one declared", params[i].Name)
		}
	}
	want := declared.Budgets.List()
	for i, got := range q.Budgets.List() {
		if got != want[i] {
			differs("BudgetMismatch", "its %s is %d, and the one declared is %d", got.Name, got.Value, want[i].Value)
		}
	}
	return problem.Refused.Wrap(faults.Err())
}

// SameSlots reports whether two lists of slots have the same bytes.
func SameSlots(a, b []canon.Slot) bool {
	return bytes.Equal(canon.EncodeSlots(a), canon.EncodeSlots(b))
}
