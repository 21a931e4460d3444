package config

import (
	"go/token"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
)

// goAttributes reads the attributes of a specialization that only a Go source has.
func (l *loader) goAttributes(spec *Spec, content *hcl.BodyContent, s scope) {
	for _, name := range []string{"frozen", "samples", "min_gain", "replace"} {
		attribute := content.Attributes[name]
		if attribute == nil {
			continue
		}
		if !spec.IsGo {
			l.fail(attribute.NameRange, diag.New("BadUsage", "%s needs a Go source, and %s is not a folder",
				name, spec.Source).Try("leave %s out", name))
		}
		for _, reference := range attribute.Expr.Variables() {
			if reference.RootName() == "each" {
				l.fail(reference.SourceRange(), diag.New("UnknownName", "%s cannot refer to each", name).
					Try("give one value for all the keys, since they share one function"))
			}
		}
	}
	spec.Frozen = l.frozen(content, s)
	spec.Samples = l.text(content, "samples", s)
	if spec.Samples != "" && !token.IsIdentifier(spec.Samples) {
		l.fail(content.Attributes["samples"].Expr.Range(), diag.New("BadName", "%.80q cannot name a function",
			spec.Samples).Try("give the bare name of a function of the source package or of its tests"))
	}
	spec.MinGain = l.minGain(spec, content, s)
	l.replace(spec, content, s)
}

// frozen returns the names of the frozen variables, sorted.
func (l *loader) frozen(content *hcl.BodyContent, s scope) []string {
	list := l.attribute(content, "frozen", cty.List(cty.String), s)
	if list.IsNull() {
		return nil
	}
	var names []string
	for _, element := range list.AsValueSlice() {
		if element.IsNull() || !isVariableName(element.AsString()) {
			l.fail(content.Attributes["frozen"].Expr.Range(),
				diag.New("BadName", "each element of frozen must name a package-level variable").
					Try(`give its package's import path, a dot and its name, such as "example.com/app.routes"`))
		}
		names = append(names, element.AsString())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func isVariableName(qualified string) bool {
	dot := strings.LastIndexByte(qualified, '.')
	return dot > 0 && token.IsIdentifier(qualified[dot+1:])
}

func (l *loader) minGain(spec *Spec, content *hcl.BodyContent, s scope) float64 {
	number := l.attribute(content, "min_gain", cty.Number, s)
	if number.IsNull() {
		return 0
	}
	at := content.Attributes["min_gain"].Expr.Range()
	gain, _ := number.AsBigFloat().Float64()
	if gain <= 0 {
		l.fail(at, diag.New("MistypedValue", "min_gain must be above zero").
			Try("give how many times as fast the generated function must be, such as 1.5"))
	}
	if spec.Samples == "" {
		l.fail(at, diag.New("BadUsage", "min_gain needs samples, on which the gain is measured").
			Try(`add samples = "NAME", a function that makes typical calls`))
	}
	return gain
}
