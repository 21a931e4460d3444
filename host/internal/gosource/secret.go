package gosource

import (
	"context"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

// DeclareDiscreetly is [Sources.Declare], less what the user's code may have said of a sensitive value.
func (s *Sources) DeclareDiscreetly(ctx context.Context, spec *config.Spec) (*declare.Declared, error) {
	declared, err := s.Declare(ctx, spec)
	instance := s.Instance(spec)
	if spec.HasSecret() {
		instance.Doc = nil
	}
	if err == nil || !s.mayShowSecret(instance, err) {
		return declared, err
	}
	return nil, problem.Rewrite(declare.Withhold(err), func(d *diag.Diagnostic) {
		d.Message = "the static values cannot be made; " + d.Message
	})
}

// mayShowSecret reports whether an error comes from a process that held a sensitive value. One helper
// program makes all the values of a package, so that may be another specialization's.
func (s *Sources) mayShowSecret(instance *Instance, err error) bool {
	code := problem.Diagnostics(err)[0].Code
	if !slices.Contains([]diag.Code{"GoInit", "GoStatic", "StageFailed", "StageLimitExceeded", "Failure"}, code) {
		return false
	}
	anySecret, anySecretCall := false, false
	for spec := range instance.owner.instances {
		for parameter, static := range spec.GoStatic {
			anySecret = anySecret || spec.Sensitive(parameter)
			anySecretCall = anySecretCall || spec.Sensitive(parameter) && static.Call != ""
		}
	}
	// An error about one parameter is already withheld if that one is sensitive. If it is not, its
	// function can know only what another function has kept.
	if parameter := instance.parameterAtFault(); parameter != "" {
		return anySecretCall && instance.spec.GoStatic[parameter].Call != "" && !instance.spec.Sensitive(parameter)
	}
	return anySecret
}

func (i *Instance) parameterAtFault() string {
	if i.group == nil || i.group.job.Outcomes == nil {
		return ""
	}
	return i.group.job.Outcomes[slices.Index(i.group.instances, i)].Parameter
}
