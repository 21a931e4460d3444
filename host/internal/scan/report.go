package scan

import (
	"fmt"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Report is the result of `nauxflow scan`.
type Report struct {
	Profile string `json:"profile,omitempty"`
	// Functions are in order of rank.
	Functions   []Function   `json:"functions"`
	Suggestions []Suggestion `json:"suggestions"`
	// Written names the blocks that were added to [File].
	Written  []string  `json:"written"`
	Warnings diag.List `json:"warnings"`
}

// A Function is one that interprets something constant.
type Function struct {
	Package string `json:"package"`
	// Source and Entry are as a specialization block has them.
	Source string     `json:"source"`
	Entry  string     `json:"entry"`
	Place  diag.Place `json:"place"`
	// Static has the variables and the quoted strings that it interprets.
	Static []string `json:"static"`
	// These are parts of the profile, and nil without one. Share is all that the function takes with its callees,
	// Interpreting the part of that which is its own to gain, and Specialized the part that a trial went into.
	Share        *float64 `json:"share"`
	Interpreting *float64 `json:"interpreting"`
	Specialized  *float64 `json:"specialized"`
	Status       Status   `json:"status"`
	// Reasons say why it does not specialize, or what of it does not.
	Reasons diag.List `json:"reasons"`
	// Declared says that the file had a specialization of it before the scan.
	Declared bool `json:"declared"`
}

// A Status is what a scan found out about a function.
type Status string

// The statuses.
const (
	Specializes Status = "specializes"
	// NoGain is for a function that is admitted, but still calls its interpreter or falls back.
	NoGain  Status = "no gain"
	Refused Status = "refused"
	// Failed is no verdict: a stage met a limit, or crashed.
	Failed   Status = "failed"
	NotTried Status = "not tried"
)

// A Suggestion is a declaration that is right only if the user can promise something.
type Suggestion struct {
	// Kind is "static" for a parameter, or "frozen" for variables. Names has them.
	Kind    string     `json:"kind"`
	Names   []string   `json:"names"`
	Package string     `json:"package"`
	Entry   string     `json:"entry"`
	Place   diag.Place `json:"place"`
	Why     string     `json:"why"`
	// Promise is a sentence that leads up to HCL.
	Promise string `json:"promise"`
	HCL     string `json:"hcl"`
}

func (f *findings) functions() []Function {
	functions := []Function{}
	for _, e := range f.candidates {
		functions = append(functions, e.Function)
	}
	return functions
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// Print writes the report for people. isWriting says that --write was given.
func (r *Report) Print(p *text.Printer, isWriting bool) {
	const mostUntried = 10
	untried, undeclared := 0, 0
	for _, function := range r.Functions {
		if function.Status == Specializes && !function.Declared {
			undeclared++
		}
		if function.Status == NotTried {
			untried++
		}
		if function.Status != NotTried || untried <= mostUntried {
			function.print(p)
		}
	}
	if untried > mostUntried {
		p.Printf("and %d more that were not tried, which --json lists\n", untried-mostUntried)
	}
	if len(r.Functions) == 0 {
		p.Printf("no function interprets anything constant")
	}
	for _, suggestion := range r.Suggestions {
		suggestion.print(p)
	}
	switch {
	case len(r.Written) > 0:
		p.Printf("%s: %s %s", File, p.Paint(text.Green, "added"), strings.Join(r.Written, ", "))
		p.Printf("next: nauxflow go test ./...")
	case isWriting:
		p.Printf("%s: nothing to add", File)
	case undeclared > 0:
		p.Printf("--write would declare %s in %s", text.Count(undeclared, "function"), File)
	}
	if r.Profile == "" && len(r.Functions) > 0 {
		p.Printf("with no --profile, functions rank by how much they interpret, and not by how often they run")
	}
}

func (f Function) print(p *text.Printer) {
	colour := map[Status]text.Colour{
		Specializes: text.Green, NoGain: text.Yellow, Refused: text.Red, Failed: text.Red, NotTried: text.Faint,
	}
	declared := ""
	if f.Declared {
		declared = ", already declared"
	}
	p.Printf("%s (%s): %s%s", f.Entry, f.Place.String(), p.Paint(colour[f.Status], string(f.Status)), declared)
	if f.Share != nil {
		shares := fmt.Sprintf("%s in all, %s interpreting", percent(*f.Share), percent(*f.Interpreting))
		if f.Specialized != nil {
			shares += fmt.Sprintf(", %s specialized", percent(*f.Specialized))
		}
		p.Printf("  profile: %s", shares)
	}
	const mostNamed = 8
	static := strings.Join(f.Static[:min(len(f.Static), mostNamed)], ", ")
	if len(f.Static) > mostNamed {
		static += fmt.Sprintf(" and %d more", len(f.Static)-mostNamed)
	}
	p.Printf("  static:  %s", static)
	label := "why:    "
	if f.Status == Specializes {
		label = "but:    "
	}
	for _, reason := range f.Reasons {
		first, rest, _ := strings.Cut(reason.Message, "\n")
		if reason.Place.Line > 0 && reason.Place != f.Place {
			first += " (" + reason.Place.String() + ")"
		}
		p.Printf("  %s %s", label, first)
		for line := range strings.Lines(rest) {
			p.Printf("             %s", strings.TrimSuffix(line, "\n"))
		}
	}
	p.Printf("")
}

func (s Suggestion) print(p *text.Printer) {
	names := strings.ReplaceAll(strings.Join(s.Names, " and "), s.Package+".", "")
	p.Printf("%s %s (%s), with %s %s", p.Paint(text.Yellow, "suggestion:"), s.Entry, s.Place.String(), names, s.Kind)
	p.Printf("  %s.", s.Why)
	p.Printf("  %s:\n", s.Promise)
	p.Print(s.HCL + "\n")
}
