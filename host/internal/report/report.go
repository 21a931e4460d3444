// Package report says what a run did: as it goes, as a summary, and as JSON.
// docs/commands.md describes the JSON.
package report

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// A Run is the report of `nauxflow run`.
type Run struct {
	// Class is the gravest of the specializations'.
	Class           problem.Class     `json:"-"`
	ExitCode        int               `json:"exit_code"`
	Enforced        Enforced          `json:"enforced"`
	Specializations []*Specialization `json:"specializations"`
	// Warnings are about the pipeline file as a whole.
	Warnings diag.List `json:"warnings"`
	// Undeclared lists the results in the output folder that the file does not declare, and Pruned those removed.
	Undeclared []string `json:"undeclared"`
	Pruned     []string `json:"pruned"`
	// Fleet is nil for a run on one machine.
	Fleet *Fleet `json:"fleet,omitempty"`
}

// Enforced says what every stage was held to.
type Enforced struct {
	Confinement []string `json:"confinement"`
	Limits      []string `json:"limits"`
}

// A Specialization is what became of one.
type Specialization struct {
	Name     string `json:"name"`
	Pipeline string `json:"pipeline"`
	Status   string `json:"status"`
	ExitCode int    `json:"exit_code"`
	// Class is how it ended.
	Class problem.Class `json:"-"`
	// Rejected says that what a stage made was found at fault, or could not be judged. It is false if the
	// specializer gave up, or a budget ran out.
	Rejected bool `json:"-"`
	// Bundle is where it was published, and Stale where an older result still is.
	Bundle      string   `json:"bundle,omitempty"`
	Stale       string   `json:"stale,omitempty"`
	Validators  []string `json:"validators"`
	Unvalidated string   `json:"unvalidated,omitempty"`
	// Unchecked lists the published files that nothing trusted speaks for.
	Unchecked []string `json:"unchecked"`
	Trusted   []string `json:"trusted_importers,omitempty"`
	// Notes are what the static values of a Go source say of themselves, and which errors it reads at run time.
	Notes []string `json:"notes,omitempty"`
	// Assumed lists what else the result rests on that no validator checks.
	Assumed []string `json:"assumed,omitempty"`
	Tested  string   `json:"tested,omitempty"`
	// Lookups are where the residual still reads static data at an unknown index.
	Lookups     []diag.Place          `json:"lookups,omitempty"`
	Nodes       *Nodes                `json:"nodes,omitempty"`
	Identities  map[string]canon.Hash `json:"identities,omitempty"`
	Stages      []Stage               `json:"stages"`
	Diagnostics diag.List             `json:"diagnostics"`
	Warnings    diag.List             `json:"warnings"`
	// Reach is set for a function that is to be replaced, if its residual was proved.
	Reach Reach `json:"-"`
}

// A Reach says how far the specializer got into a Go source.
type Reach struct {
	// Entered has the lines that it came to. A function that it left as a call has none among them.
	Entered []golowered.Position
	// Unfolded lists the variables that the residual reads at run time.
	Unfolded []golowered.Unfolded
}

// Nodes are the sizes of the two programs.
type Nodes struct {
	Source   int `json:"source"`
	Residual int `json:"residual"`
}

// NodesOf returns nil unless files has both programs.
func NodesOf(files bundle.Files) *Nodes {
	source, err := canon.DecodeProgram(files[bundle.Source])
	if err != nil {
		return nil
	}
	residual, err := canon.DecodeProgram(files[bundle.Residual])
	if err != nil {
		return nil
	}
	return &Nodes{source.NodeCount(), residual.NodeCount()}
}

// IdentitiesOf returns the identity of each file that a validator has admitted. It takes
// a seal at its word, since the validator has checked that.
func IdentitiesOf(files bundle.Files) map[string]canon.Hash {
	identities := map[string]canon.Hash{}
	for name, b := range files {
		if name == bundle.Certificate {
			_, identities[name] = canon.Unseal(b)
		} else if bundle.IsEvidence(name) {
			identities[name] = canon.IdentityOf(b)
		}
	}
	return identities
}

// A Stage is one call of a plugin.
type Stage struct {
	Name         string      `json:"name"`
	Operation    string      `json:"operation"`
	Status       plan.Status `json:"status"`
	Milliseconds float64     `json:"milliseconds"`
	Plugin       *Plugin     `json:"plugin,omitempty"`
	Limits       Limits      `json:"limits"`
}

// A Plugin is the binary that did a stage.
type Plugin struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	SHA256 Digest `json:"sha256"`
	Stock  bool   `json:"stock"`
}

// A Digest is computed when it is printed.
type Digest func() (canon.Hash, error)

// MarshalText implements encoding.TextMarshaler.
func (d Digest) MarshalText() ([]byte, error) {
	if d == nil {
		return nil, nil
	}
	hash, err := d()
	return []byte(hash.String()), err
}

func (d Digest) String() string {
	text, err := d.MarshalText()
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// Limits are those of a stage.
type Limits struct {
	Memory uint64  `json:"memory_bytes"`
	Output uint64  `json:"output_bytes"`
	Time   float64 `json:"time_seconds"`
	Idle   float64 `json:"idle_seconds"`
}

// StagesOf describes some calls. A plugin that cannot be loaded is left out.
func StagesOf(calls []plan.Call, plugins engine.Plugins) []Stage {
	stages := make([]Stage, 0, len(calls))
	for _, c := range calls {
		stage := Stage{
			Name: c.Step, Operation: c.Operation, Status: c.Status,
			Milliseconds: float64(c.Time.Microseconds()) / 1000,
			Limits:       Limits{c.Limits.Memory, c.Limits.Output, c.Limits.Time.Seconds(), c.Limits.Idle.Seconds()},
		}
		if p, err := plugins.Load(c.Plugin); err == nil {
			stage.Plugin = &Plugin{p.Name, p.Path, p.Digest, p.Stock}
		}
		stages = append(stages, stage)
	}
	return stages
}

// NewSpecialization starts the report of one.
func NewSpecialization(name, pipeline string) *Specialization {
	return &Specialization{
		Name: name, Pipeline: pipeline,
		Validators: []string{}, Unchecked: []string{}, Stages: []Stage{}, Warnings: diag.List{},
	}
}

var statuses = map[problem.Class]string{
	problem.None: "admitted", problem.Refused: "refused", problem.Invalid: "invalid", problem.Failed: "failed",
}

// Finish sets the status from how the specialization ended.
func (s *Specialization) Finish(err error) {
	s.Class, s.Diagnostics = problem.ClassOf(err), append(diag.List{}, problem.Diagnostics(err)...)
	s.Status = statuses[s.Class]
	if err == nil && len(s.Validators) == 0 {
		s.Status = "unvalidated"
	}
}
