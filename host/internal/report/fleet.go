package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Fleet says where a run's specializations were sent, and on whose word they were published.
type Fleet struct {
	Queue string `json:"queue"`
	Store string `json:"store"`
	// Trusted says that the workers ran the trusted steps and the gate. Otherwise the submitter did.
	Trusted bool `json:"trusted"`
	// Workers has those that answered, by name.
	Workers map[string]*Worker `json:"workers"`
	// Diagnostics say why some specializations got no answer.
	Diagnostics diag.List `json:"diagnostics"`
}

// A Worker is one that answered, as it describes itself.
type Worker struct {
	Specializations int      `json:"specializations"`
	Confinement     []string `json:"confinement"`
}

// Unconfined lists the workers that ran stages with no confinement.
func (f *Fleet) Unconfined() []string {
	isConfined := func(name string) bool { return len(f.Workers[name].Confinement) > 0 }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.Workers)), isConfined)
}

// Explains reports whether some diagnostics are all the fleet's own, and so need not be printed again.
func (f *Fleet) Explains(diagnostics diag.List) bool {
	isOther := func(d diag.Diagnostic) bool { return !slices.Contains(f.Diagnostics, d) }
	return f != nil && !slices.ContainsFunc(diagnostics, isOther)
}

// Print says who checked the results. It prints nothing for a run without a fleet.
func (f *Fleet) Print(p *text.Printer) {
	if f == nil {
		return
	}
	workers := text.Count(len(f.Workers), "worker")
	if f.Trusted {
		p.Printf("fleet %s, %s, %s: the trusted steps and the gate ran on the workers",
			f.Queue, workers, p.Paint(text.Yellow, "trusted because of --trust-fleet"))
	} else {
		p.Printf("fleet %s, %s, not trusted: the trusted steps and the gate ran on this machine", f.Queue, workers)
	}
	if unconfined := f.Unconfined(); len(unconfined) > 0 {
		p.Printf("stages were NOT confined on %s", text.Cut(strings.Join(unconfined, ", "), 500))
	}
}
