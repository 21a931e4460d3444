package engine

import (
	"bytes"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/sdk"
)

// An admission is a validator's word on some files.
type admission struct {
	validator *bundle.Validator
	files     bundle.Files
}

// accept is the gate before publishing. Every stage must have succeeded, every
// admission must answer the declared question, and every published bundle file and
// program must be what a validator took.
func (o *Outcome) accept(x *Execution, job *plan.Job, d *declare.Declared) error {
	o.Files, o.Validators, o.Unvalidated = bundle.Files{}, nil, ""
	if err := x.Err(); err != nil {
		return err
	}
	for name, input := range job.Pipeline.Publish {
		a, err := x.resolve(input, x.fileLimits())
		if err != nil {
			return err
		}
		o.Files[name] = a.bytes
	}
	var admissions []admission
	for _, step := range x.Graph.Steps {
		if v := step.Validator; v != nil {
			a := admission{v, v.Took(bytesOf(x.results[step].inputs))}
			if err := v.Answers(a.files, d.Question(), d.Params); err != nil {
				return err
			}
			admissions = append(admissions, a)
		}
	}
	// Only an admission that every published file agrees with speaks for the result.
	agreeing := slices.DeleteFunc(slices.Clone(admissions), func(a admission) bool { return !a.files.Agree(o.Files) })
	for _, name := range slices.Sorted(maps.Keys(o.Files)) {
		input := job.Pipeline.Publish[name]
		if x.covered(name, o.Files[name], input, agreeing, len(admissions) > 0) {
			continue
		}
		if i := slices.IndexFunc(admissions, func(a admission) bool { return a.files[name] != nil }); i >= 0 {
			name = firstDifference(admissions[i].files, o.Files)
		}
		if o.Unvalidated = name + " is not what a validator admitted"; job.Unvalidated {
			return nil
		}
		fault := diag.New("Unvalidated", "%s", o.Unvalidated).Try("publish the very artifact that the validator takes; or set unvalidated = true, and the output will say so")
		fault.Place = job.Pipeline.Publish[name].Place
		return problem.Refused.Wrap(fault)
	}
	for _, a := range agreeing {
		if !slices.Contains(o.Validators, a.validator) {
			o.Validators = append(o.Validators, a.validator)
		}
	}
	if o.Validators == nil {
		o.Unvalidated = "no validator ran"
	}
	return nil
}

// covered reports whether a published file is vouched for, or needs nobody's word.
func (x *Execution) covered(name string, content []byte, input config.Input, admissions []admission, validating bool) bool {
	admitted := func(program []byte) bool {
		return slices.ContainsFunc(admissions, func(a admission) bool {
			return bytes.Equal(program, a.files[bundle.Residual]) || bytes.Equal(program, a.files[bundle.Source])
		})
	}
	switch kind, _ := x.Graph.Kind(input); {
	case bundle.IsRole(name) && (validating || name == bundle.Residual):
		return slices.ContainsFunc(admissions, func(a admission) bool { return slices.Contains(a.validator.Files, name) })
	case kind == sdk.KindProgram || bundle.IsProgram(content):
		return admitted(content)
	case kind == sdk.KindGo: // it is not checked, but must be made from a program that is
		made := false
		for _, from := range x.results[x.Graph.Step(input.Ref)].inputs {
			if bundle.IsProgram(from.bytes) {
				if made = admitted(from.bytes); !made {
					break
				}
			}
		}
		return made
	}
	return true
}

func firstDifference(admitted, published bundle.Files) string {
	for _, name := range slices.Sorted(maps.Keys(published)) {
		if b, has := admitted[name]; has && !bytes.Equal(b, published[name]) {
			return name
		}
	}
	return ""
}
