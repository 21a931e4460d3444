package report

import (
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/show"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Verification is the report of `nauxflow verify` on a bundle that it admits.
type Verification struct {
	ExitCode    int                   `json:"exit_code"`
	Status      string                `json:"status"`
	Bundle      string                `json:"bundle"`
	Established []Established         `json:"established"`
	Parameters  []show.Binding        `json:"parameters"`
	Nodes       *Nodes                `json:"nodes"`
	Identities  map[string]canon.Hash `json:"identities"`
	Against     *Against              `json:"against"`
	Unchecked   []string              `json:"unchecked"`
	Warnings    []string              `json:"warnings"`
	Out         string                `json:"out,omitempty"`
	Stages      []Stage               `json:"stages"`
	Enforced    Enforced              `json:"enforced"`
}

// Established is what one validator showed.
type Established struct {
	Validator string `json:"validator"`
	Means     string `json:"means"`
}

// Against is the declaration that the bundle answers.
type Against struct {
	File           string `json:"file"`
	Specialization string `json:"specialization"`
	// NotCompared names the static values that come from importers.
	NotCompared []string `json:"not_compared"`
}

// Print writes the verification in plain words.
func (v *Verification) Print(p *text.Printer) {
	p.Printf("%s: %s", v.Bundle, p.Paint(text.Green, "admitted"))
	for _, e := range v.Established {
		p.Printf("  %s: %s", e.Validator, e.Means)
	}
	for _, b := range v.Parameters {
		p.Printf("  %s", b.String())
	}
	PrintResult(p, v.Nodes, v.Identities)
	PrintStages(p, v.Stages)
	warn := func(warning string) { p.Printf("%s %s", p.Paint(text.Yellow, "warning:"), warning) }
	if v.Against == nil {
		p.Printf("not compared with any declaration: --against FILE.hcl checks that it answers your question")
	} else {
		p.Printf("matches specialization %s of %s", v.Against.Specialization, v.Against.File)
		if names := v.Against.NotCompared; len(names) > 0 {
			warn("could not compare the values that come from importers: " + strings.Join(names, ", "))
		}
	}
	if len(v.Unchecked) > 0 {
		p.Printf("unchecked files: %s", strings.Join(v.Unchecked, ", "))
	}
	for _, warning := range v.Warnings {
		warn(warning)
	}
	if v.Out != "" {
		p.Printf("wrote the admitted files, and Go generated from them, to %s", v.Out)
	}
	p.Printf("%s", v.Enforced.String())
}
