package declare

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

// mention matches a part of a program.
var mention = regexp.MustCompile(`function\[\d+\](\.local\[\d+\]|\.body|(\.[A-Z][A-Za-z]+\[\d+\])*)`)

// Locate rewrites what stages said of the source in the user's names and lines.
func (s *Source) Locate(err error) error {
	left := 200 // each mention walks a function
	reword := func(text string) string {
		return mention.ReplaceAllStringFunc(text, func(part string) string {
			if left--; left < 0 {
				return part
			}
			if name, _, ok := s.Names.NameOf(part); ok && name != "" {
				return "`" + name + "`"
			}
			if span, ok := s.Names.SpanOf(s.Program, part); ok && s.Names.Text != "" {
				at := s.Names.Place(span)
				return fmt.Sprintf("%s:%d:%d", at.File, at.Line, at.Column)
			}
			return part
		})
	}
	return problem.Rewrite(err, func(d *diag.Diagnostic) {
		d.Message, d.Hint = reword(d.Message), reword(d.Hint)
		if d.Place.Node == "" || d.Place.Artifact == "residual" {
			return
		}
		if span, ok := s.Names.SpanOf(s.Program, d.Place.Node); ok && s.Names.Text != "" {
			at := s.Names.Place(span)
			d.Place.File, d.Place.Line, d.Place.Column, d.Place.Snippet = s.Path, at.Line, at.Column, at.Snippet
		} else {
			d.Message += " (at " + d.Place.Node + ")"
		}
	})
}

// Locate is [Source.Locate], and places the rest in the pipeline file: at the budget
// that it is about, or else at the specialization.
func (d *Declared) Locate(err error) error {
	return problem.Rewrite(d.Source.Locate(err), func(fault *diag.Diagnostic) {
		attribute := ""
		for _, budget := range d.Spec.Budgets.List() {
			if strings.Contains(fault.Hint, budget.Name) {
				attribute = budget.Name
			}
		}
		*fault = diag.From(placed(*fault, d.Spec.Place(attribute)))[0]
	})
}
