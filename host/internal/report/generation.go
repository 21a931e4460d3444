package report

import (
	"fmt"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/gotarget"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Generation is the report of `nauxflow generate`.
type Generation struct {
	*Run
	Files []*GoFile `json:"files"`
}

// A GoFile is what became of one generated file.
type GoFile struct {
	Path      string          `json:"path"`
	Status    gotarget.Status `json:"status"`
	Class     problem.Class   `json:"-"`
	Functions []string        `json:"functions"`
	// Compared says how each function from a Go source was held against its original.
	Compared    []string    `json:"compared,omitempty"`
	Measured    []*Measured `json:"measured"`
	Diagnostics diag.List   `json:"diagnostics"`
	Warnings    diag.List   `json:"warnings"`
}

// NewGoFile starts the report of a file.
func NewGoFile(path string) *GoFile {
	return &GoFile{
		Path: path, Functions: []string{}, Measured: []*Measured{}, Diagnostics: diag.List{}, Warnings: diag.List{},
	}
}

// Finish says how the file ended.
func (f *GoFile) Finish(status gotarget.Status, err error) {
	f.Status, f.Class = status, problem.ClassOf(err)
	f.Diagnostics = append(f.Diagnostics, problem.Diagnostics(err)...)
}

// Print writes a line for each specialization and each file.
func (g *Generation) Print(p *text.Printer) {
	said := map[string]bool{}
	for _, s := range g.Specializations {
		s.printGenerated(p, said)
	}
	printLookups(p, g.Lookups())
	for _, path := range g.Undeclared {
		p.Printf("%s %s is no longer declared, or is another file's", p.Paint(text.Yellow, "left over:"), path)
	}
	g.Fleet.Print(p)
	for _, file := range g.Files {
		file.print(p)
	}
	if len(g.Enforced.Confinement) == 0 {
		p.Printf("%s", g.Enforced.String())
	}
}

func (s *Specialization) printGenerated(p *text.Printer, said map[string]bool) {
	if s.Class != problem.None {
		p.Printf("%s: %s", s.Name, p.Paint(text.Red, s.Status))
		return
	}
	details := ""
	if s.Nodes != nil {
		details = fmt.Sprintf(", %d -> %d nodes", s.Nodes.Source, s.Nodes.Residual)
	}
	if s.Bundle != "" {
		details += ", in " + s.Bundle
	}
	p.Printf("%s: %s%s", s.Name, p.Paint(text.Green, "admitted by "+strings.Join(s.Validators, " and ")), details)
	for _, importer := range s.Trusted {
		p.Printf("  trusted: %s, since no validator checks an importer", importer)
	}
	s.PrintNotes(p, said)
}

func (f *GoFile) print(p *text.Printer) {
	switch f.Status {
	case gotarget.Skipped:
		p.Printf("%s: %s", f.Path, p.Paint(text.Red, "not generated, and left as it was"))
	case gotarget.Stale:
		p.Printf("%s: %s", f.Path, p.Paint(text.Red, string(f.Status)))
	default:
		p.Printf("%s: %s", f.Path, p.Paint(text.Green, string(f.Status)))
	}
	for _, function := range f.Measured {
		function.print(p)
	}
}
