package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
)

// A mark goes on a value, and cty passes it on to whatever is computed from that value. A
// marked value is a secret: no message shows it. Only static values keep their marks beyond
// this package.
type mark string

const (
	sensitive mark = "sensitive"
	// An ephemeral value may not be stored either, so it cannot be static.
	ephemeral mark = "ephemeral"
)

// withheld stands in for what would have said more.
const withheld = "the details are withheld, since they could show a sensitive value"

func (l *loader) makeSensitive(v cty.Value) (cty.Value, error) {
	l.hasSecrets.Store(true)
	return v.Mark(sensitive), nil
}

func makeNonsensitive(v cty.Value) (cty.Value, error) {
	v, marks := v.Unmark()
	delete(marks, sensitive)
	return v.WithMarks(marks), nil
}

func isSensitive(v cty.Value) (cty.Value, error) { return cty.BoolVal(v.HasMark(sensitive)), nil }

// noteSecretText keeps the lines of some parts of a file out of every message.
func (l *loader) noteSecretText(parts ...hcl.Range) {
	if known := l.secretText.Load(); known != nil {
		parts = slices.Concat(*known, parts)
	}
	l.secretText.Store(&parts)
}

func (l *loader) lineHasSecret(at hcl.Range) bool {
	parts := l.secretText.Load()
	return parts != nil && slices.ContainsFunc(*parts, func(part hcl.Range) bool {
		return part.Filename == at.Filename && part.Start.Line <= at.Start.Line && at.Start.Line <= part.End.Line
	})
}

// usesSecret reports whether an expression was given a secret, or makes one.
func usesSecret(expr hcl.Expression, ctx *hcl.EvalContext) bool {
	for _, v := range ctx.Variables {
		if v.ContainsMarked() {
			return true
		}
	}
	root, _ := expr.(hclsyntax.Node)
	return callsOf(root, "sensitive") != nil
}

// refuseSecret is for a value that reports show, such as a name, a path or a limit.
func (l *loader) refuseSecret(at hcl.Range, what string, v cty.Value) {
	if !l.hasSecrets.Load() || !v.ContainsMarked() {
		return
	}
	l.refuseEphemeral(at, what, v)
	l.fail(at, diag.New("SensitiveValue", "%s comes from a sensitive value, and messages would show it", what).
		Try("if it may be shown, write nonsensitive(...) around the sensitive value"))
}

func (l *loader) refuseEphemeral(at hcl.Range, what string, v cty.Value) {
	if l.hasSecrets.Load() && v.HasMarkDeep(ephemeral) {
		l.fail(at, diag.New("EphemeralValue", "%s comes from an ephemeral variable, and would be kept", what).
			Try("a bundle stores what it is made from, so use such a variable only in validation"))
	}
}
