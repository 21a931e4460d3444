package report

import (
	"strings"

	"github.com/nauxflow/nauxflow/host/internal/text"
)

// PrintNotes writes what a specialization assumed, and what its static values say of
// themselves. It leaves out what another key of its block has put in said.
func (s *Specialization) PrintNotes(p *text.Printer, said map[string]bool) {
	block, _, _ := strings.Cut(s.Name, "/")
	for _, assumption := range s.Assumed {
		if !said[block+"/"+assumption] {
			said[block+"/"+assumption] = true
			p.Printf("  assumed: %s", assumption)
		}
	}
	for _, note := range s.Notes {
		if said[block+"/"+note] {
			continue
		}
		said[block+"/"+note] = true
		for line := range strings.SplitSeq(strings.TrimSpace(note), "\n") {
			p.Printf("  %s", line)
		}
	}
}
