package generate

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/gate"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// An Admitted is a specialization that has passed the gate.
type Admitted struct {
	Spec     *config.Spec
	Declared *declare.Declared
	Verdict  gate.Verdict
	// Files are those that the verdict names.
	Files bundle.Files
	// Origins are what R1 says of where the residual's terms came from, if it ran.
	Origins canon.R1Origins
}

// keepProgram keeps what the printer needs of a specialization, if a validator has admitted its residual.
func (g *Generation) keepProgram(admitted Admitted) error {
	spec, residual := admitted.Spec, admitted.Files[bundle.Residual]
	if admitted.Verdict.Unvalidated != "" || len(admitted.Verdict.Validators) == 0 || residual == nil {
		refusal := diag.New(gate.CodeUnvalidated, "pipeline %s publishes no residual that a validator admitted, "+
			"and generate writes only such Go", spec.Pipeline.Name).
			Try(`use pipeline = "r1", and do not set unvalidated`)
		refusal.Place = spec.Place("pipeline")
		return problem.Refused.Wrap(refusal)
	}
	program := gofile.Program{Key: spec.Key, Core: residual}
	if instance := g.tools.Sources.Instance(spec); instance != nil {
		program.Glue = instance.Glue()
		if substitute := instance.Substitute(); substitute != nil {
			program.Core = substitute
		} else {
			program.Lines = instance.Lines(admitted.Origins)
		}
	} else {
		// The labels are the host's own, whatever the pipeline has published.
		program.Names = canon.EncodeNames(admitted.Declared.Source.NamesFor(spec.Title, admitted.Declared.Slots))
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.programs[spec] = program
	return nil
}
