package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/hclfunc"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A loader evaluates one file. It stops at the first mistake, by panicking with a diag.List.
type loader struct {
	// dir is the file's folder, and module is how path.module names it.
	path, dir, module string
	// contents has the text of the file, and of each file of variables, by path.
	contents map[string]string
	settings []Setting

	variables map[string]cty.Value
	locals    map[string]*local
	functions map[string]function.Function
	goBlocks  []*GoBlock
	specs     []*Spec
	warnings  diag.List
	seen      observations

	// change is the first that what is being evaluated depends on. unicode.go explains these.
	change           textChange
	changedLiterals  []hcl.Range
	changedVariables map[string]textChange
	hasChanges       bool

	// The guard reads these while the work goes on.
	instances atomic.Int64
	parsing   atomic.Bool
	// current is what is being evaluated.
	current atomic.Pointer[hcl.Range]
	// hasSecrets says that some value is marked. readingSecret says that the text in hand is
	// one, so that messages may show neither its line nor HCL's details.
	hasSecrets, readingSecret atomic.Bool
	// secretText has the parts of the file where a secret may be written out.
	secretText atomic.Pointer[[]hcl.Range]
}

func newLoader(path, content string) *loader {
	dir := filepath.Dir(path)
	return &loader{
		path: path, dir: dir, module: modulePath(dir), contents: map[string]string{path: content},
		seen: observations{results: map[string]canon.Hash{}, rawFiles: map[string]bool{}},
	}
}

func (l *loader) place(at hcl.Range) diag.Place {
	const window = 301 // longer lines have no snippet
	content, isFile := l.contents[at.Filename]
	if !isFile {
		return diag.Place{File: at.Filename}
	}
	offset := min(at.Start.Byte, len(content))
	start := max(offset-window, 0)
	place := diag.PlaceIn(at.Filename, content[start:min(offset+window, len(content))], offset-start)
	place.Line, place.Column = at.Start.Line, at.Start.Column
	// Any line of a file of variables may hold a secret.
	if l.readingSecret.Load() || l.hasSecrets.Load() && at.Filename != l.path || l.lineHasSecret(at) {
		place.Snippet = ""
	}
	return place
}

func (l *loader) fail(at hcl.Range, d diag.Diagnostic) {
	d.Place = l.place(at)
	panic(diag.List{d})
}

func (l *loader) must(at hcl.Range, err error) {
	if err != nil {
		l.fail(at, problem.Diagnostics(err)[0])
	}
}

const mostWarnings = 20

func (l *loader) warn(at hcl.Range, d diag.Diagnostic) {
	if len(l.warnings) < mostWarnings {
		d.Place = l.place(at)
		l.warnings = append(l.warnings, d)
	}
}

// check stops at HCL's own errors, whose detail says what to try.
func (l *loader) check(diagnostics hcl.Diagnostics) { l.stopAt(diagnostics, l.readingSecret.Load()) }

// stopAt is like check, but leaves the details out if they are secret.
func (l *loader) stopAt(diagnostics hcl.Diagnostics, secret bool) {
	const mostShown, mostSorted = 10, 1000
	var list diag.List
	for _, d := range diagnostics {
		fault := faultOf(d, secret)
		fault.Place.File = l.path
		if d.Subject != nil {
			fault.Place = l.place(*d.Subject)
		}
		if d.Severity == hcl.DiagError && !slices.Contains(list, fault) {
			list = append(list, fault)
		}
		if len(list) == mostSorted {
			break
		}
	}
	if len(list) > 0 {
		slices.SortStableFunc(list, func(a, b diag.Diagnostic) int { return a.Place.Line - b.Place.Line })
		panic(list[:min(len(list), mostShown)])
	}
}

// faultOf puts one of HCL's diagnostics in our terms.
func faultOf(d *hcl.Diagnostic, secret bool) diag.Diagnostic {
	summary := d.Summary
	if call, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](d); ok {
		switch {
		case errors.Is(call.FunctionCallError(), hclfunc.ErrResultTooLarge):
			return tooComplex("%s would give more than %d parts or %d MiB of text",
				call.CalledFunctionName(), hclfunc.MaxValueParts, hclfunc.MaxValueText>>20)
		case errors.Is(call.FunctionCallError(), hclfunc.ErrNumberOutOfRange):
			return numberOutOfRange()
		case secret:
			summary += fmt.Sprintf(" (%s)", call.CalledFunctionName())
		}
	}
	if secret {
		return diag.New("BadHCL", "%s", summary).Try(withheld)
	}
	detail, _, _ := strings.Cut(d.Detail, "\ngoroutine ") // cty reports some faults as a panic
	return diag.New("BadHCL", "%s", summary).Try("%s", text.Cut(strings.Join(strings.Fields(detail), " "), 600))
}
