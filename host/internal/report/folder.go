package report

import (
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A FolderVerification is the report of `nauxflow verify --all`.
type FolderVerification struct {
	// Class is the gravest of the folder's own and its bundles'.
	Class    problem.Class    `json:"-"`
	ExitCode int              `json:"exit_code"`
	Status   string           `json:"status"`
	Folder   string           `json:"folder"`
	File     string           `json:"file"`
	Bundles  []VerifiedBundle `json:"bundles"`
	// Diagnostics and Warnings are about the folder as a whole.
	Diagnostics diag.List `json:"diagnostics"`
	Warnings    []string  `json:"warnings"`
	Out         string    `json:"out,omitempty"`
}

// A VerifiedBundle is what became of the bundle of one specialization.
type VerifiedBundle struct {
	Name        string        `json:"name"`
	Class       problem.Class `json:"-"`
	ExitCode    int           `json:"exit_code"`
	Status      string        `json:"status"`
	Diagnostics diag.List     `json:"diagnostics"`
	// Verification is nil unless the bundle passed.
	Verification *Verification `json:"verification"`
}

// NewFolderVerification starts the report on a folder that should hold some number of bundles.
func NewFolderVerification(folder, file string, bundles int) *FolderVerification {
	return &FolderVerification{
		Folder: folder, File: file, Bundles: make([]VerifiedBundle, bundles), Diagnostics: diag.List{},
	}
}

// Fail adds what is wrong with the folder as a whole, unless err is nil.
func (f *FolderVerification) Fail(err error) {
	f.Class = max(f.Class, problem.ClassOf(err))
	f.Diagnostics = append(f.Diagnostics, problem.Diagnostics(err)...)
}

// Finish sets the exit code and the statuses.
func (f *FolderVerification) Finish(exitCode int) {
	f.ExitCode, f.Status = exitCode, statuses[f.Class]
	for i, b := range f.Bundles {
		f.Bundles[i].Status = statuses[b.Class]
	}
}

// Print writes a line for each bundle, and one for the folder.
func (f *FolderVerification) Print(p *text.Printer) {
	for _, b := range f.Bundles {
		if b.Verification == nil {
			p.Printf("%s: %s", b.Name, p.Paint(text.Red, b.Status))
			continue
		}
		p.Printf("%s: %s, and %s", b.Name, p.Paint(text.Green, b.Status), b.Verification.Against.String())
		printWarnings(p, "  ", b.Verification.Warnings)
	}
	printWarnings(p, "", f.Warnings)
	if f.Class != problem.None {
		p.Printf("%s: %s", f.Folder, p.Paint(text.Red, f.Status+", so do not deploy it"))
		return
	}
	p.Printf("%s: %s admitted, with nothing missing and nothing left over",
		f.Folder, text.Count(len(f.Bundles), "bundle"))
	if f.Out != "" {
		p.Printf("wrote the admitted files, and Go generated from them, to %s", f.Out)
	}
}
