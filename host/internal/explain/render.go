package explain

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/nauxflow/nauxflow/host/internal/text"
)

// What a person is shown of a long list. JSON has it all.
const (
	mostVariants      = 12
	mostResidualLines = 400
)

// Summary says how often a function was unfolded and copied.
func (f Function) Summary() string {
	return fmt.Sprintf("unfolded %s, %s", text.Count(f.Unfolded, "time"), text.Count(len(f.Variants), "variant"))
}

// FirstVariants lists some of the variants.
func (f Function) FirstVariants() []string { return first(f.Variants, mostVariants, "and %d more") }

// ResidualLines returns the start of the residual.
func (e *Explanation) ResidualLines() []string {
	lines := strings.Split(strings.TrimSuffix(e.Residual, "\n"), "\n")
	return first(lines, mostResidualLines, "// and %d more lines: nauxflow show prints them all")
}

func first(all []string, most int, rest string) []string {
	if len(all) <= most {
		return all
	}
	return append(slices.Clone(all[:most]), fmt.Sprintf(rest, len(all)-most))
}

// Print writes the explanation for a terminal.
func (e *Explanation) Print(p *text.Printer) {
	colours := map[Fate]text.Colour{
		Evaluated: text.Green, Kept: text.Yellow, Partly: text.Yellow, Removed: text.Faint, "": text.Faint,
	}
	p.Printf("%s: %s", e.Title, e.Method)
	for _, b := range e.Parameters {
		p.Printf("  %s", b.String())
	}
	p.Printf("\n%s", e.File)
	for _, line := range e.Lines {
		if line.Starts {
			p.Printf("\n%s", line.File)
		}
		p.Printf("%s %4d | %s", p.Paint(colours[line.Fate], fmt.Sprintf("%11s", line.Fate)), line.Number, line.Text)
		indent := len(line.Text) - len(strings.TrimLeft(line.Text, " \t"))
		for _, why := range line.Why {
			p.Printf("%16s | %s%s", "", line.Text[:indent], p.Paint(text.Faint, "^ "+why))
		}
	}
	if e.Functions != nil {
		p.Printf("\nfunctions")
	}
	for _, f := range e.Functions {
		p.Printf("  %s: %s", f.Name, f.Summary())
		for _, item := range slices.Concat(f.Unknown, f.FirstVariants()) {
			p.Printf("    %s", item)
		}
	}
	p.Printf("\nbudgets")
	for _, use := range e.Budgets {
		p.Printf("  %-26s %10d of %d", use.Budget, use.Used, use.Limit)
	}
	p.Printf("\nresidual")
	for _, line := range e.ResidualLines() {
		p.Printf("  %s", line)
	}
}

//go:embed page.html
var pageText string

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"safe":  text.Line,
		"parts": func(why string) []string { return strings.Split(text.Line(why), "`") },
		"odd":   func(i int) bool { return i%2 == 1 },
	}).Parse(pageText))
})

// WriteHTML writes one page that loads nothing else.
func (e *Explanation) WriteHTML(w io.Writer) error { return page().Execute(w, e) }
