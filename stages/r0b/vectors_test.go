package r0b_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
)

func TestEvaluationsAgreeWithNAUX(t *testing.T) {
	inproc.EachNAUXCase(t, []string{"b0.certify", "r0a.admit"}, func(t *testing.T, c vectors.Case, j inproc.Job) {
		j.WantSlice(t, "r0b.evaluate_local", c.R0B1, func() vectors.Slice {
			record := testenv.Must(canon.DecodeLocalRecord(j["local_record"]))(t)
			return describeOutcome(record.Outcome, record.Steps)
		})
		j.WantSlice(t, "r0b.evaluate", c.R0B2, func() vectors.Slice {
			return describeRecord(testenv.Must(canon.DecodeRecord(j["record"]))(t))
		})
	})
}

func describeOutcome(o canon.Outcome, steps uint64) vectors.Slice {
	if o.Value != nil {
		return vectors.Slice{Steps: steps, Value: canon.EncodeValue(o.Value)}
	}
	return vectors.Slice{Steps: steps, Node: o.Frontier.Node.String(), Reason: o.Frontier.Reason.String()}
}

func describeRecord(record *canon.Record) vectors.Slice {
	s := describeOutcome(record.Outcome, record.Steps)
	s.Evaluation, s.Skipped = record.Evaluation.String(), len(record.Skipped)
	if s.Value == nil {
		s.Facts = []uint32{}
	}
	for _, fact := range record.Outcome.Facts {
		s.Facts = append(s.Facts, uint32(fact.Local))
	}
	return s
}
