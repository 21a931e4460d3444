package bundle

import (
	"bytes"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/stock"
)

// A Question is what was asked of a specializer.
type Question struct {
	Source []byte
	// Slots has one for each of the entry's parameters. One with neither field set is static, with a value not known.
	Slots   []canon.Slot
	Budgets quota.Budgets
}

// DeclaredQuestion decodes the question from the artifacts that the host makes of it.
func DeclaredQuestion(source, b0Request, declaration []byte) (Question, error) {
	b0, err := canon.DecodeB0Request(b0Request)
	if err != nil {
		return Question{}, err
	}
	d, err := canon.DecodeDeclaration(declaration)
	if err != nil {
		return Question{}, err
	}
	return Question{source, d.Slots, quota.Budgets{B0: b0.Budget, R0: d.R0, Proof: d.Proof}}, nil
}

// QuestionOf returns the question that a validator's files answer. The budgets that they do not state are taken from
// rest.
func QuestionOf(validator stock.Operation, files Files, rest quota.Budgets) (Question, error) {
	q := Question{Source: files[Source], Budgets: rest}
	if slices.Contains(validator.Files, Declaration) {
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

// CheckAnswer refuses unless the files that a validator admitted answer the declared question. A declared value that
// is not known agrees with any static value. nameOf gives the name of the parameter at a position.
func CheckAnswer(validator stock.Operation, files Files, declared Question, nameOf func(int) string) error {
	answered, err := QuestionOf(validator, files, declared.Budgets)
	if err != nil {
		return err
	}
	faults := differences(answered, declared, nameOf)
	for i := range faults {
		faults[i].Message = validator.Name + " admitted an answer to another question: " + faults[i].Message
		faults[i].Hint = "the bundle is stale or meant for something else, or a stage changed what was declared: " +
			"do not deploy it, and run again with the stock stages"
	}
	return problem.Refused.Wrap(faults.Err())
}

func differences(answered, declared Question, nameOf func(int) string) diag.List {
	if !bytes.Equal(answered.Source, declared.Source) {
		return diag.List{diag.New("SourceMismatch", "its source is %.12s, and the one declared is %.12s",
			canon.HashOf(answered.Source), canon.HashOf(declared.Source))}
	}
	if len(answered.Slots) != len(declared.Slots) {
		return diag.List{diag.New("StaticValueMismatch", "it has another number of parameters")}
	}
	var faults diag.List
	for i, want := range declared.Slots {
		got := answered.Slots[i]
		switch {
		case (got.Dynamic == nil) != (want.Dynamic == nil):
			faults = append(faults, diag.New("StaticValueMismatch", "it has `%s` as %s, which is not as declared",
				nameOf(i), got.Time()))
		case want.Static != nil && !SameSlots([]canon.Slot{got}, []canon.Slot{want}):
			faults = append(faults, diag.New("StaticValueMismatch", "its static value of `%s` is not the one declared",
				nameOf(i)))
		}
	}
	want := declared.Budgets.List()
	for i, got := range answered.Budgets.List() {
		if got != want[i] {
			faults = append(faults, diag.New("BudgetMismatch", "its %s is %d, and the one declared is %d",
				got.Name, got.Value, want[i].Value))
		}
	}
	return faults
}

// SameSlots reports whether two lists of slots have the same bytes.
func SameSlots(a, b []canon.Slot) bool {
	return bytes.Equal(canon.EncodeSlots(a), canon.EncodeSlots(b))
}
