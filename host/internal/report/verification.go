package report

import (
	"fmt"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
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

// Against is the declaration that the bundle was compared with. Nothing that was compared differs.
type Against struct {
	File           string `json:"file"`
	Specialization string `json:"specialization"`
	// Matches says that everything was compared. NotCompared names the imported values that were not.
	Matches     bool     `json:"matches"`
	NotCompared []string `json:"not_compared"`
}

func (a *Against) String() string {
	if a.Matches {
		return fmt.Sprintf("matches specialization %s of %s", a.Specialization, a.File)
	}
	return fmt.Sprintf("only partly compared with specialization %s of %s", a.Specialization, a.File)
}

// Sentences gives each diagnostic as its message and its hint.
func Sentences(list diag.List) []string {
	sentences := []string{}
	for _, d := range list {
		sentences = append(sentences, strings.TrimSuffix(d.Message+"; "+d.Hint, "; "))
	}
	return sentences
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
	if v.Against == nil {
		p.Printf("not compared with any declaration: --against FILE.hcl checks that it answers your question")
	} else {
		p.Printf("%s", v.Against.String())
	}
	if len(v.Unchecked) > 0 {
		p.Printf("unchecked files: %s", strings.Join(v.Unchecked, ", "))
	}
	printWarnings(p, "", v.Warnings)
	if v.Out != "" {
		p.Printf("wrote the admitted files, and Go generated from them, to %s", v.Out)
	}
	p.Printf("%s", v.Enforced.String())
}

func printWarnings(p *text.Printer, indent string, warnings []string) {
	for _, warning := range warnings {
		p.Printf("%s%s %s", indent, p.Paint(text.Yellow, "warning:"), warning)
	}
}
