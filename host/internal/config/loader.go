package config

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A loader evaluates one file. It stops at the first mistake, by panicking with a diag.List.
type loader struct {
	path, dir, content string
	given              map[string]string

	variables map[string]cty.Value
	locals    map[string]*local
	functions map[string]function.Function
	instances int
	goBlocks  []*GoBlock
	// current is what is being evaluated.
	current atomic.Pointer[hcl.Range]
}

func (l *loader) place(at hcl.Range) diag.Place {
	const window = 301 // longer lines have no snippet
	if at.Filename != l.path {
		return diag.Place{File: at.Filename}
	}
	offset := min(at.Start.Byte, len(l.content))
	start := max(offset-window, 0)
	place := diag.PlaceIn(l.path, l.content[start:min(offset+window, len(l.content))], offset-start)
	place.Line, place.Column = at.Start.Line, at.Start.Column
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

// check stops at HCL's own errors, whose detail says what to try.
func (l *loader) check(diagnostics hcl.Diagnostics) {
	const most = 10
	var list diag.List
	for _, d := range diagnostics {
		detail, _, _ := strings.Cut(d.Detail, "\ngoroutine ") // cty reports 0/0 as a panic
		fault := diag.New("BadHCL", "%s", d.Summary).Try("%s", text.Cut(strings.Join(strings.Fields(detail), " "), 600))
		if call, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](d); ok && errors.Is(call.FunctionCallError(), errResultTooLarge) {
			fault = tooComplex("%s would give more than %d parts or %d MiB of text", call.CalledFunctionName(), maxValueParts, maxValueText>>20)
		}
		if fault.Place.File = l.path; d.Subject != nil {
			fault.Place = l.place(*d.Subject)
		}
		if d.Severity == hcl.DiagError && !slices.Contains(list, fault) {
			list = append(list, fault)
		}
		if len(list) == 100*most {
			break
		}
	}
	if len(list) > 0 {
		slices.SortStableFunc(list, func(a, b diag.Diagnostic) int { return a.Place.Line - b.Place.Line })
		panic(list[:min(len(list), most)])
	}
}

func (l *loader) parse() *hclsyntax.Body {
	l.current.Store(&hcl.Range{Filename: l.path, Start: hcl.InitialPos})
	l.checkTokens(hclsyntax.LexConfig([]byte(l.content), l.path, hcl.InitialPos))
	file, diagnostics := hclsyntax.ParseConfig([]byte(l.content), l.path, hcl.InitialPos)
	l.check(diagnostics[:min(len(diagnostics), 1)]) // the rest follow from the first
	body, _ := file.Body.(*hclsyntax.Body)
	rejectRepeatedKeys(body)
	return body
}

// rejectRepeatedKeys makes an error of what HCL would settle by keeping the last.
func rejectRepeatedKeys(root hclsyntax.Node) {
	_ = hclsyntax.VisitAll(root, func(n hclsyntax.Node) hcl.Diagnostics {
		if object, ok := n.(*hclsyntax.ObjectConsExpr); ok && len(object.Items) > 1 {
			object.Items[0].KeyExpr = firstKey{object.Items[0].KeyExpr, slices.Clone(object.Items)}
		}
		return nil
	})
}

// A firstKey compares all the keys of its object each time that it is evaluated.
type firstKey struct {
	hclsyntax.Expression
	items []hclsyntax.ObjectConsItem
}

func (k firstKey) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	seen := map[string]bool{}
	for _, item := range k.items {
		key, ok := keyOf(item.KeyExpr, ctx)
		if ok && seen[key] {
			return cty.DynamicVal, hcl.Diagnostics{{
				Severity: hcl.DiagError, Summary: "the key " + text.Cut(key, 80) + " is repeated", Detail: "keep one", Subject: item.KeyExpr.Range().Ptr(),
			}}
		}
		seen[key] = ok
	}
	return k.Expression.Value(ctx)
}
