package r0b

import (
	"crypto/sha256"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/stages/r0a"
)

// Evaluate runs B2. Its error is a diag.Diagnostic.
func Evaluate(a *r0a.Admitted) (*canon.Record, error) {
	m := newMachine(a)
	record, err := newWalk(m, a).record(a)
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	record.WriteEvaluation(hash, func() {
		m.trace = newTrace(hash)
		_, err = newWalk(m, a).run()
		m.trace.close()
	})
	record.Evaluation = canon.Hash(hash.Sum(nil))
	return record, err
}

// evaluateLocal runs B1.
func evaluateLocal(a *r0a.Admitted) (*canon.LocalRecord, error) {
	w := newWalk(newMachine(a), a)
	w.isB1 = true
	record, err := w.record(a)
	if err != nil {
		return nil, err
	}
	return &canon.LocalRecord{Request: record.Request, Outcome: record.Outcome, Steps: record.Steps}, nil
}

// record runs the walk, and returns all of its record but the evaluation's identity.
func (w *walk) record(a *r0a.Admitted) (*canon.Record, error) {
	end, err := w.run()
	if err != nil {
		return nil, err
	}
	record := &canon.Record{Steps: w.steps}
	_, record.Request = a.Request()
	record.Outcome, record.Skipped, err = w.outcome(end)
	return record, err
}
