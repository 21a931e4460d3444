package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Fate is what becomes of a function that is to be replaced.
type Fate string

// The fates.
const (
	Replaced Fate = "replaced"
	// A function that is Left cannot be specialized for this build, and stays as it is.
	Left Fate = "left"
	// One that is Stopped fails the build: the proof or the comparison found a fault, the block has a mistake, or a
	// stage failed.
	Stopped Fate = "stopped"
)

// A Replacement is the report on one specialization with replace set.
type Replacement struct {
	Name, Entry string
	Status      Fate
	// Class and Diagnostics say why it was not replaced.
	Class                 problem.Class
	Diagnostics, Warnings diag.List
	Assumed               []string
	// Nodes is nil unless a residual was admitted, and Measured unless that agreed with the original.
	Nodes    *Nodes
	Measured *Measured
	Reach    Reach
	// SplitsLoop says that the printer had to spread a loop of the new body over several functions.
	SplitsLoop bool
}

// Print says why a function was not replaced. In full, it also says what a replaced one rests on, and gives every
// warning and cause.
func (r *Replacement) Print(p *text.Printer, inFull bool) {
	if inFull {
		p.Warnings(r.Name, r.Warnings)
	}
	switch r.Status {
	case Stopped:
		p.Diagnostics(r.Name, r.Diagnostics)
	case Left:
		if inFull {
			p.Warnings(r.Name, r.Diagnostics)
		}
		p.Printf("nauxflow: %s %s: %s", r.Entry, p.Paint(text.Yellow, "stays as it is"), inBrief(r.Diagnostics[0]))
	case Replaced:
		if inFull {
			p.Printf("nauxflow: %s %s", r.Entry, p.Paint(text.Green, "is replaced"))
			for _, assumption := range r.Assumed {
				p.Printf("  assumed: %s", assumption)
			}
			r.Measured.printReplaced(p)
		}
	}
}

func (m *Measured) printReplaced(p *text.Printer) {
	if m.Gain != nil {
		m.print(p)
	} else {
		p.Printf("  tested: %s", m.Tested())
	}
}

// inBrief returns the first line of a message, and its place if that is in Go.
func inBrief(d diag.Diagnostic) string {
	brief, _, _ := strings.Cut(d.Message, "\n")
	if filepath.Ext(d.Place.File) == ".go" && d.Place.Line > 0 {
		brief += fmt.Sprintf(" (%s:%d)", filepath.Base(d.Place.File), d.Place.Line)
	}
	return brief
}
