package bundle

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// question has k = 3, and a dynamic x.
func question() Question {
	slots := []canon.Slot{{Static: canon.I64(3)}, {Dynamic: core.I64}}
	return Question{Source: []byte("source"), Slots: slots, Budgets: quota.DefaultBudgets()}
}

// answer returns what both validators' files state of a question.
func answer(q Question) Files {
	return Files{
		Source:      q.Source,
		Declaration: (&canon.Declaration{Slots: q.Slots, R0: q.Budgets.R0, Proof: q.Budgets.Proof}).Encode(),
		B0Request:   canon.NewB0Request(canon.Hash{}, q.Slots, q.Budgets.B0).Encode(),
		R0Request:   (&canon.R0Request{Slots: q.Slots, Budget: q.Budgets.R0}).Encode(),
	}
}

func nameOf(position int) string { return []string{"k", "x"}[position] }

func TestAnswersToAnotherQuestionAreRefused(t *testing.T) {
	for _, c := range []struct {
		change func(answered *Question)
		// replayed and proved are what is said of R0's files and of a proof's, or "" if they do not state the change.
		replayed, proved string
	}{
		{func(*Question) {}, "", ""},
		{func(q *Question) { q.Source = []byte("other") }, "SourceMismatch", "SourceMismatch"},
		{func(q *Question) { q.Slots = append(q.Slots, q.Slots[0]) }, "number of parameters", "number of parameters"},
		{func(q *Question) { q.Slots[0].Static = canon.I64(4) }, "value of `k`", "value of `k`"},
		{func(q *Question) { q.Slots[0] = q.Slots[1] }, "has `k` as", "has `k` as"},
		{func(q *Question) { q.Slots[1] = q.Slots[0] }, "has `x` as", "has `x` as"},
		{func(q *Question) { q.Budgets.R0.Steps++ }, "max_specialization_steps", "max_specialization_steps"},
		{func(q *Question) { q.Budgets.B0.Nodes-- }, "max_analysis_nodes", ""},
		{func(q *Question) { q.Budgets.Proof.ProofSteps++ }, "", "max_proof_steps"},
	} {
		answered := question()
		c.change(&answered)
		for validator, want := range map[string]string{"r0d.validate": c.replayed, stock.Prove: c.proved} {
			err := CheckAnswer(stock.Lookup(validator), answer(answered), question(), nameOf)
			refused := problem.ClassOf(err) == problem.Refused && strings.Contains(err.Error(), want)
			if want == "" && err != nil || want != "" && !refused {
				t.Errorf("%s: got %v, want %q", validator, err, want)
			}
		}
	}
}

func TestAnswersMayHaveAnyValueWhereTheDeclaredOneIsNotKnown(t *testing.T) {
	declared := question()
	declared.Slots[0] = canon.Slot{}
	testenv.Check(t, CheckAnswer(stock.Lookup(stock.Prove), answer(question()), declared, nameOf))
}

func TestAnswersAreHeldToTheQuestionThatWasEncoded(t *testing.T) {
	files := answer(question())
	got, err := DeclaredQuestion(files[Source], files[B0Request], files[Declaration])
	if err != nil || !reflect.DeepEqual(got, question()) {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestAnswersThatCannotBeReadAreErrors(t *testing.T) {
	for name, validator := range map[string]string{
		Declaration: stock.Prove, B0Request: "r0d.validate", R0Request: "r0d.validate",
	} {
		files := answer(question())
		files[name] = nil
		err := CheckAnswer(stock.Lookup(validator), files, question(), nameOf)
		if problem.ClassOf(err) != problem.Failed {
			t.Errorf("with no %s, got %v", name, err)
		}
		_, err = DeclaredQuestion(files[Source], files[B0Request], files[Declaration])
		if (err == nil) != (name == R0Request) {
			t.Errorf("with no %s, the declared question gives %v", name, err)
		}
	}
}

func TestKindsOfFileAreToldApart(t *testing.T) {
	for _, domain := range []canon.Domain{canon.ProgramDomain, canon.X1ProgramDomain, canon.X2ProgramDomain} {
		if content := []byte(domain + "\x00"); !IsProgram(content) || IsReport(content) {
			t.Errorf("%s does not open a program", domain)
		}
	}
	for _, content := range [][]byte{(&canon.TestReport{}).Encode(), (&canon.R1Report{}).Encode()} {
		if IsProgram(content) || !IsReport(content) || IsReport(append(content, "package p"...)) {
			t.Errorf("%q is a report, and with anything after it is not", content)
		}
	}
	if !IsGo(Go) || IsGo("go/notes") {
		t.Error("Go is what the compiler would take")
	}
	if !IsEvidence("equiv.witness") || !IsEvidence(Certificate) || IsEvidence(Names) {
		t.Error("evidence is what some validator takes")
	}
}

func TestAnswersNameAParameterAsWellAsTheyCan(t *testing.T) {
	unit := testenv.Must(syntax.Compile("f.nx", "fn main(k: I64) -> I64 { k }", ""))(t)
	names := canon.EncodeNames(unit.Names)
	got := []string{
		ParameterName(names, 0), ParameterName(names, 1), ParameterName(nil, 0),
		ParameterName(canon.EncodeNames(&core.Names{}), 0),
	}
	if want := []string{"k", "parameter 2", "parameter 1", "parameter 1"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
