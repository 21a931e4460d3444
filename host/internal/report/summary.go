package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// Print writes the summary. Of many specializations it gives a line each, and totals.
func (r *Run) Print(p *text.Printer) {
	const mostInFull = 8
	full := len(r.Specializations) <= mostInFull
	counts, said := map[string]int{}, map[string]bool{}
	for _, s := range r.Specializations {
		s.print(p, full, said)
		counts[s.Status]++
	}
	if !full {
		r.printTotals(p)
		printLookups(p, r.Lookups())
	}
	for _, path := range r.Pruned {
		p.Printf("pruned %s, which is no longer declared", path)
	}
	for _, path := range r.Undeclared {
		p.Printf("%s %s is no longer declared, or is another file's; --prune removes it",
			p.Paint(text.Yellow, "left over:"), path)
	}
	r.Fleet.Print(p)
	var parts []string
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[status], status))
	}
	if parts == nil {
		parts = []string{"no specializations"}
	}
	p.Printf("%s; %s", strings.Join(parts, ", "), r.Enforced.String())
}

func (e Enforced) String() string {
	confinement := "NOT confined"
	if len(e.Confinement) > 0 {
		confinement = "confined by " + strings.Join(e.Confinement, " and ")
	}
	return fmt.Sprintf("stages %s, with limits on %s", confinement, strings.Join(e.Limits, ", "))
}

func (s *Specialization) print(p *text.Printer, full bool, said map[string]bool) {
	colour, heading := text.Red, s.Status+", and nothing was published"
	if s.Class == problem.None {
		colour, heading = text.Green, "admitted by "+strings.Join(s.Validators, " and ")
		if s.Unvalidated != "" {
			colour, heading = text.Yellow, "UNVALIDATED: "+s.Unvalidated
		}
	}
	if !full && s.Bundle != "" {
		if s.Nodes != nil {
			heading += fmt.Sprintf(", %d -> %d nodes", s.Nodes.Source, s.Nodes.Residual)
		}
		heading += ", in " + s.Bundle
	}
	p.Printf("%s: %s", s.Name, p.Paint(colour, heading))
	if s.Stale != "" {
		p.Printf("  %s %s is an older result, and is not from this run", p.Paint(text.Yellow, "stale:"), s.Stale)
	}
	for _, importer := range s.Trusted {
		p.Printf("  trusted: %s, since no validator checks an importer", importer)
	}
	s.PrintNotes(p, said)
	if len(s.Unchecked) > 0 {
		p.Printf("  %s %s: no validator admitted this, and the stock printer did not make it from what was admitted",
			p.Paint(text.Yellow, "unchecked:"), strings.Join(s.Unchecked, ", "))
	}
	if !full {
		return
	}
	PrintStages(p, s.Stages)
	if s.Bundle != "" {
		PrintResult(p, s.Nodes, s.Identities)
		if s.Tested != "" {
			p.Printf("  %-15s %s", "tested", s.Tested)
		}
		printLookups(p, s.Lookups)
		p.Printf("  %-15s %s", "bundle", s.Bundle)
	}
	p.Printf("")
}

// Lookups lists, once each, the lookups of all the specializations.
func (r *Run) Lookups() []diag.Place {
	var all []diag.Place
	seen := map[diag.Place]bool{}
	for _, s := range r.Specializations {
		for _, place := range s.Lookups {
			if !seen[place] {
				seen[place] = true
				all = append(all, place)
			}
		}
	}
	return all
}

func printLookups(p *text.Printer, places []diag.Place) {
	const mostShown = 5
	for _, place := range places[:min(len(places), mostShown)] {
		// What the lowering of Go shares among many lines has no place.
		p.Printf("  %-15s %s still reads static data at an unknown index", "lookup", cmp.Or(place.String(), "the code"))
	}
	if len(places) > mostShown {
		p.Printf("  %-15s and %s more", "", text.Count(len(places)-mostShown, "place"))
	}
	if len(places) > 0 {
		p.Printf("  %-15s `nauxflow explain` on the bundle says why", "")
	}
}

// PrintStages writes a line for each stage.
func PrintStages(p *text.Printer, stages []Stage) {
	for _, stage := range stages {
		outcome := string(stage.Status)
		if stage.Status == plan.Ran {
			outcome = fmt.Sprintf("%.1f ms", stage.Milliseconds)
		}
		if stage.Plugin != nil && !stage.Plugin.Stock {
			outcome = fmt.Sprintf("%10s  by %s (%.12s)", outcome, stage.Plugin.Path, stage.Plugin.SHA256)
		}
		p.Printf("  %-15s %-18s %10s", stage.Name, stage.Operation, outcome)
	}
}

// PrintResult writes the sizes of the programs, and the identities.
func PrintResult(p *text.Printer, nodes *Nodes, identities map[string]canon.Hash) {
	if nodes != nil {
		p.Printf("  %-15s %d -> %d", "nodes", nodes.Source, nodes.Residual)
	}
	for _, name := range shownIdentities() {
		if identity, ok := identities[name]; ok {
			p.Printf("  %-15s %s", name, identity)
		}
	}
}

// shownIdentities lists the two programs, and the last file of each validator, which is its evidence proper.
func shownIdentities() []string {
	names := []string{bundle.Source, bundle.Residual}
	for _, validator := range stock.WithRole(stock.Validator) {
		names = append(names, validator.Files[len(validator.Files)-1])
	}
	return names
}

func (r *Run) printTotals(p *text.Printer) {
	type total struct {
		ran, cached  int
		milliseconds float64
	}
	totals, order := map[string]*total{}, []string(nil)
	for _, s := range r.Specializations {
		for _, stage := range s.Stages {
			if totals[stage.Operation] == nil {
				totals[stage.Operation], order = &total{}, append(order, stage.Operation)
			}
			t := totals[stage.Operation]
			t.milliseconds += stage.Milliseconds
			if stage.Status == plan.Cached {
				t.cached++
			} else if stage.Status != plan.Skipped {
				t.ran++
			}
		}
	}
	p.Printf("")
	for _, operation := range order {
		t := totals[operation]
		p.Printf("  %-18s %6d ran %6d cached %10.1f ms", operation, t.ran, t.cached, t.milliseconds)
	}
}
