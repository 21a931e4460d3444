// Package gate decides what may be published. [Check] is a pure function of a plan, its result and their artifacts.
//
// A result passes if every step succeeded, every trusted step really ran, every validator admitted an answer to the
// declared question, and every published program and piece of evidence is the very bytes that a validator took.
// Whatever else is published is named as unchecked, unless the host made it, the stock printer made it from an
// admitted program, or it is a stage's report.
//
// It is trusted. It is right because it goes by hashes that the host made itself, and never by what an untrusted
// stage says. So what is published as checked is the very thing that was checked.
package gate

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/stock"
)

// VerdictPort is the output of a validator.
const VerdictPort = "verdict"

// CodeUnvalidated is the code of the refusal to publish a file that no validator admitted. The diagnostic's
// Place.Artifact names the file.
const CodeUnvalidated diag.Code = "Unvalidated"

// A Verdict says what may be published, and on whose word.
type Verdict struct {
	Files map[string]canon.Hash `json:"files"`
	// Validators are the operations that admitted the files. If there are none, Unvalidated says why not.
	Validators  []string `json:"validators"`
	Unvalidated string   `json:"unvalidated,omitempty"`
	// Unchecked lists, sorted, the files that nothing trusted speaks for.
	Unchecked []string `json:"unchecked"`
}

// An admission is a validator's word on some files, which are named as in a bundle.
type admission struct {
	validator string
	files     map[string]canon.Hash
}

// A review is one call of [Check].
type review struct {
	plan      *plan.Plan
	result    *plan.Result
	artifacts *plan.Artifacts
	// published has the files that the plan would publish.
	published map[string]canon.Hash
	// admissions are those of all validators. Those that no published file contradicts are also in agreeing, and only
	// they speak for the result.
	admissions, agreeing []admission
}

// Check returns what may be published of a result, or else why nothing may.
func Check(p *plan.Plan, result *plan.Result, artifacts *plan.Artifacts) (Verdict, error) {
	if err := checkSteps(p, result); err != nil {
		return Verdict{}, err
	}
	r := &review{plan: p, result: result, artifacts: artifacts, published: p.Resolve(p.Publish, result)}
	for i, step := range p.Steps {
		if step.Role() != stock.Validator {
			continue
		}
		if err := r.admit(i); err != nil {
			return Verdict{}, err
		}
	}
	return r.judgeFiles()
}

func checkSteps(p *plan.Plan, result *plan.Result) error {
	if len(result.Steps) != len(p.Steps) {
		return errors.New("the result is not that of the plan")
	}
	for i, step := range p.Steps {
		if result.Steps[i].Outputs == nil {
			return fmt.Errorf("stage %s did not succeed", step.Name)
		}
		if step.Trusted() && result.Steps[i].Reused {
			return fmt.Errorf("stage %s is trusted, and was not run", step.Name)
		}
	}
	return nil
}

// CheckVerdict holds a validator's word to the inputs that the host itself sent and hashed.
func CheckVerdict(validator string, encoded []byte, inputs map[string]canon.Hash) error {
	verdict, err := canon.DecodeVerdict(encoded)
	if err != nil || verdict.Validator != validator || !maps.Equal(verdict.Inputs, inputs) {
		return diag.New("StageFailed", "its output is not a verdict on the inputs that it was given").
			Try("a validator in Go makes its verdict with canon.Admit")
	}
	return nil
}

// admit records the admission of the validator at some position in the plan, if it answers the declared question.
func (r *review) admit(index int) error {
	step := r.plan.Steps[index]
	validator := stock.Lookup(step.Signature.Name)
	if !step.Providers[0].Plugin.Stock {
		return fmt.Errorf("stage %s was not run by the stock %s", step.Name, validator.Name)
	}
	inputs := r.plan.Resolve(step.Inputs, r.result)
	verdict, _ := r.artifacts.Get(r.result.Output(index, VerdictPort))
	if err := CheckVerdict(validator.Name, verdict, inputs); err != nil {
		return err
	}
	a := admission{validator.Name, bundle.FilesFromPorts(validator, inputs)}
	if err := r.checkQuestion(validator, a.files); err != nil {
		return err
	}
	r.admissions = append(r.admissions, a)
	if a.firstDifference(r.published) == "" {
		r.agreeing = append(r.agreeing, a)
	}
	return nil
}

// checkQuestion refuses unless the files that a validator took state the source, static values and budgets of the
// plan's own inputs.
func (r *review) checkQuestion(validator stock.Operation, took map[string]canon.Hash) error {
	sameSource := took[bundle.Source] == r.plan.Inputs[plan.SourcePort]
	if sameSource && took[bundle.Declaration] == r.plan.Inputs[plan.DeclarationPort] {
		return nil // which saves decoding the static values twice
	}
	files, err := r.artifacts.GetAll(took)
	if err != nil {
		return err
	}
	inputs, err := r.artifacts.GetAll(r.plan.Inputs)
	if err != nil {
		return err
	}
	declared, err := bundle.DeclaredQuestion(inputs[plan.SourcePort], inputs[plan.B0RequestPort],
		inputs[plan.DeclarationPort])
	if err != nil {
		return err
	}
	return bundle.CheckAnswer(validator, files, declared, func(position int) string {
		return bundle.ParameterName(inputs[plan.NamesPort], position)
	})
}

// firstDifference names the first published file that the validator took with other bytes, or returns "".
func (a admission) firstDifference(published map[string]canon.Hash) string {
	for _, name := range slices.Sorted(maps.Keys(published)) {
		digest, took := a.files[name]
		if took && digest != published[name] {
			return name
		}
	}
	return ""
}
