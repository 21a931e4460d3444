package declare

import (
	"regexp"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

// mention matches a part of a program, in the form that the stage protocol lets a message use in place of a name.
var mention = regexp.MustCompile(`function\[\d+\](\.local\[\d+\]|\.body|(\.[A-Z][A-Za-z]+\[\d+\])*)`)

// Locate gives the user's file and line to each diagnostic that is placed at a part of the source, and puts the user's
// names into its text.
func (s *Source) Locate(err error) error {
	mentionsLeft := 200 // each one walks a function
	inUsersTerms := func(part string) string {
		mentionsLeft--
		if mentionsLeft < 0 {
			return part
		}
		return s.describe(part)
	}
	return problem.Rewrite(err, func(d *diag.Diagnostic) {
		d.Message = mention.ReplaceAllStringFunc(d.Message, inUsersTerms)
		d.Hint = mention.ReplaceAllStringFunc(d.Hint, inUsersTerms)
		if d.Place.Node == "" || d.Place.Artifact == "residual" {
			return
		}
		span, found := s.spanOf(d.Place.Node)
		if !found {
			d.Message += " (at " + d.Place.Node + ")"
			return
		}
		at := s.PlaceOf(span)
		d.Place.File, d.Place.Line, d.Place.Column, d.Place.Snippet = at.File, at.Line, at.Column, at.Snippet
	})
}

// PlaceOf returns where a span of the source's text starts, with the path that the user gave.
func (s *Source) PlaceOf(span core.Span) diag.Place {
	if s.IsGo() {
		return s.goPlace(span)
	}
	at := s.Names.Place(span)
	at.File = s.Path
	return at
}

func (s *Source) spanOf(part string) (core.Span, bool) {
	span, found := s.Names.SpanOf(s.Program, part)
	return span, found && s.Names.Text != ""
}

// describe returns the user's name for a part of the source, or else its position.
func (s *Source) describe(part string) string {
	if name, _, found := s.Names.NameOf(part); found && name != "" {
		return "`" + name + "`"
	}
	if span, found := s.spanOf(part); found {
		if s.IsGo() {
			return s.goPlace(span).String()
		}
		return s.Names.Place(span).String()
	}
	return part
}

// Locate is [Source.Locate], and places the rest in the pipeline file: at the budget that each is about, or else at
// the specialization.
func (d *Declared) Locate(err error) error {
	return problem.Rewrite(d.Source.Locate(err), func(fault *diag.Diagnostic) {
		placeIfNoFile(fault, d.Spec.Place(fault.Place.Budget))
	})
}

// placed gives a place to the diagnostics that have no file.
func placed(err error, at diag.Place) error {
	return problem.Rewrite(err, func(d *diag.Diagnostic) { placeIfNoFile(d, at) })
}

func placeIfNoFile(d *diag.Diagnostic, at diag.Place) {
	if d.Place.File == "" {
		d.Place.File, d.Place.Line, d.Place.Column, d.Place.Snippet = at.File, at.Line, at.Column, at.Snippet
	}
}

// Lookups returns where, by a report of R1's, static data is still read at an unknown index. The report is not
// trusted, and what does not fit the source is left out.
func (s *Source) Lookups(report *canon.R1Report) []diag.Place {
	const most = 100
	var places []diag.Place
	for _, f := range report.Functions {
		if s.Program.Function(f.ID) == nil {
			continue
		}
		names := s.Names.Function(f.ID)
		for _, lookup := range f.Lookups[:min(len(f.Lookups), most)] {
			place := diag.Place{Node: f.ID.Place()}
			if names != nil && int(lookup.Node) < len(names.Nodes) && s.Names.Text != "" {
				place = s.PlaceOf(names.Nodes[lookup.Node])
			}
			if !slices.Contains(places, place) {
				places = append(places, place)
			}
			if len(places) == most {
				return places
			}
		}
	}
	return places
}
