package gate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/stock"
)

// A standing is what the gate makes of one file.
type standing int

const (
	// A forbidden file claims to be admitted, or would be taken for that, and is not.
	forbidden standing = iota
	// An unchecked file may be published, and is reported.
	unchecked
	// A sound file is admitted, or was made by trusted code from what is, or needs no check.
	sound
)

func (r *review) judgeFiles() (Verdict, error) {
	contents, err := r.artifacts.GetAll(r.published)
	if err != nil {
		return Verdict{}, err
	}
	verdict := Verdict{Files: r.published}
	for _, name := range slices.Sorted(maps.Keys(r.published)) {
		standing := r.standingOf(name, contents[name])
		if standing != sound {
			verdict.Unchecked = append(verdict.Unchecked, name)
		}
		if standing != forbidden {
			continue
		}
		culprit := r.culprit(name)
		why := culprit + " is not what a validator admitted"
		if !r.plan.Unvalidated {
			return Verdict{}, problem.Refused.Wrap(diag.New(CodeUnvalidated, "%s", why).In(culprit).Try(
				"publish the very artifact that the validator takes; " +
					"or set unvalidated = true, and the output will say so"))
		}
		verdict.Unvalidated = cmp.Or(verdict.Unvalidated, why)
	}
	if len(r.agreeing) == 0 {
		verdict.Unvalidated = cmp.Or(verdict.Unvalidated, "no validator ran")
	}
	if verdict.Unvalidated != "" {
		return verdict, nil
	}
	for _, a := range r.agreeing {
		if !slices.Contains(verdict.Validators, a.validator) {
			verdict.Validators = append(verdict.Validators, a.validator)
		}
	}
	return verdict, nil
}

// culprit names the file to blame for a forbidden one. If a validator took that one, it is the file that the same
// validator took with other bytes.
func (r *review) culprit(name string) string {
	for _, a := range r.admissions {
		if _, took := a.files[name]; took {
			return a.firstDifference(r.published)
		}
	}
	return name
}

func (r *review) standingOf(name string, content []byte) standing {
	ref := r.plan.Publish[name]
	treatment := stock.TreatmentOf(ref.Kind)
	// A pipeline with no validator may publish evidence that it made, such as a certificate, under its usual name.
	mustBeAdmitted := name == bundle.Residual || bundle.IsEvidence(name) && len(r.admissions) > 0
	switch {
	case mustBeAdmitted:
		return soundIf(r.tookFile(name), forbidden)
	case treatment == stock.Program || bundle.IsProgram(content):
		return soundIf(r.tookProgram(r.published[name]), forbidden)
	case treatment == stock.Code:
		return r.standingOfCode(r.plan.Steps[r.plan.Index(ref.Step)])
	case treatment == stock.Report:
		return soundIf(bundle.IsReport(content), unchecked)
	default:
		return soundIf(ref.IsInput(), unchecked)
	}
}

func soundIf(holds bool, otherwise standing) standing {
	if holds {
		return sound
	}
	return otherwise
}

// tookFile reports whether a validator that agrees with every published file took the one with this name.
func (r *review) tookFile(name string) bool {
	return slices.ContainsFunc(r.agreeing, func(a admission) bool {
		_, took := a.files[name]
		return took
	})
}

// tookProgram reports whether such a validator took a program, as the source or as the residual.
func (r *review) tookProgram(program canon.Hash) bool {
	return slices.ContainsFunc(r.agreeing, func(a admission) bool {
		return program == a.files[bundle.Residual] || program == a.files[bundle.Source]
	})
}

// standingOfCode judges the code that a step made. The step must have taken some program, and only admitted ones. Its
// code is sound if the step is the stock printer, and took nothing else but the host's own inputs: false names would
// have it swap two fields.
func (r *review) standingOfCode(step plan.Step) standing {
	tookAProgram := false
	trusted := step.Role() == stock.Printer && step.Providers[0].Plugin.Stock
	for port, digest := range r.plan.Resolve(step.Inputs, r.result) {
		content, _ := r.artifacts.Get(digest)
		switch {
		case !bundle.IsProgram(content):
			trusted = trusted && step.Inputs[port].IsInput()
		case r.tookProgram(digest):
			tookAProgram = true
		default:
			return forbidden
		}
	}
	if !tookAProgram {
		return forbidden
	}
	return soundIf(trusted, unchecked)
}
