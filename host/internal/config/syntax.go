package config

import (
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/nauxflow/nauxflow/host/internal/hclfunc"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// parse parses the pipeline file, or a file of variables.
func (l *loader) parse(path string) *hclsyntax.Body {
	l.parsing.Store(true)
	defer l.parsing.Store(false)
	source := []byte(l.contents[path])
	if len(source) > MaxFileSize/4 {
		stop := collectEagerly()
		defer stop()
	}
	l.evaluating(hcl.Range{Filename: path, Start: hcl.InitialPos})
	l.checkTokens(hclsyntax.LexConfig(source, path, hcl.InitialPos))
	file, diagnostics := hclsyntax.ParseConfig(source, path, hcl.InitialPos)
	l.check(diagnostics[:min(len(diagnostics), 1)]) // the rest follow from the first
	body, _ := file.Body.(*hclsyntax.Body)
	l.noteSecretText(callsOf(body, "sensitive")...)
	makeStrict(body)
	l.sizeTemplates(body)
	l.watchTemplates(body)
	return body
}

// parseExpression parses the text of a --var.
func (l *loader) parseExpression(source, origin string) hcl.Expression {
	l.checkTokens(hclsyntax.LexExpression([]byte(source), origin, hcl.InitialPos))
	expr, diagnostics := hclsyntax.ParseExpression([]byte(source), origin, hcl.InitialPos)
	l.check(diagnostics)
	makeStrict(expr)
	l.sizeTemplates(expr)
	l.watchTemplates(expr)
	return expr
}

// makeStrict changes a syntax tree where HCL would silently give another value than was
// written: by rounding a whole number, or by keeping the last of two equal keys.
func makeStrict(root hclsyntax.Node) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.BinaryOpExpr:
			hclfunc.MakeExact(node)
		case *hclsyntax.ObjectConsExpr:
			if len(node.Items) > 1 {
				node.Items[0].KeyExpr = firstKey{node.Items[0].KeyExpr, slices.Clone(node.Items)}
			}
		}
		return nil
	})
}

// A firstKey compares all the keys of its object each time that it is evaluated.
type firstKey struct {
	hclsyntax.Expression
	items []hclsyntax.ObjectConsItem
}

// UnwrapExpression lets HCL read the key as a bare name, as it does in an object type.
func (k firstKey) UnwrapExpression() hcl.Expression { return k.Expression }

func (k firstKey) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	seen := map[string]bool{}
	for _, item := range k.items {
		key, ok := keyOf(item.KeyExpr, ctx)
		if ok && seen[key] {
			return cty.DynamicVal, hcl.Diagnostics{{
				Severity: hcl.DiagError, Subject: item.KeyExpr.Range().Ptr(),
				Summary: "a key is repeated", Detail: "keep one " + strconv.Quote(text.Cut(key, 80)),
			}}
		}
		seen[key] = ok
	}
	return k.Expression.Value(ctx)
}

func keyOf(expr hcl.Expression, ctx *hcl.EvalContext) (string, bool) {
	if first, ok := expr.(firstKey); ok {
		expr = first.Expression
	}
	v, diagnostics := expr.Value(ctx)
	v, _ = v.Unmark()
	if diagnostics.HasErrors() || v.IsNull() || !v.IsKnown() {
		return "", false
	}
	v, err := convert.Convert(v, cty.String)
	if err != nil {
		return "", false
	}
	return v.AsString(), true
}

// within returns the innermost part of an expression that keys and indexes lead to.
func within(expr hcl.Expression, path ...string) hcl.Range {
	at := expr.Range()
	for _, step := range path {
		inner, innerAt := partOf(expr, step)
		if inner == nil {
			break
		}
		expr, at = inner, innerAt
	}
	return at
}

// partOf returns a written object's member and the place of its key, or a written list's element.
func partOf(expr hcl.Expression, step string) (hcl.Expression, hcl.Range) {
	members, _ := hcl.ExprMap(expr)
	for _, member := range members {
		if key, ok := keyOf(member.Key, nil); ok && key == cty.NormalizeString(step) {
			return member.Value, member.Key.Range()
		}
	}
	elements, _ := hcl.ExprList(expr)
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(elements) {
		return elements[i], elements[i].Range()
	}
	return nil, hcl.Range{}
}
