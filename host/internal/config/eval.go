package config

import (
	"maps"
	"os"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
)

// A scope says what an expression may refer to, besides var, local and path.
type scope struct {
	// each has the key and the value, within for_each.
	each map[string]cty.Value
	// change is one that for_each depends on.
	change textChange
	// artifacts allows input.NAME and stage.NAME.OUTPUT.
	artifacts bool
}

// namespaces are objects by name, such as var and local, while their members are gathered.
type namespaces map[string]map[string]cty.Value

func (n namespaces) set(namespace, name string, v cty.Value) {
	if n[namespace] == nil {
		n[namespace] = map[string]cty.Value{}
	}
	n[namespace][name] = v
}

// eval returns an expression's value, which may be marked as a secret.
func (l *loader) eval(expr hcl.Expression, s scope) cty.Value {
	ctx := l.contextFor(expr, s)
	l.evaluating(expr.Range())
	v, diagnostics := expr.Value(ctx)
	if diagnostics.HasErrors() {
		l.stopAt(diagnostics, l.readingSecret.Load() || usesSecret(expr, ctx))
	}
	l.checkSize(expr.Range(), v)
	l.noteChangesIn(expr, s)
	return v
}

// contextFor gives an expression just what it refers to, so that a wrong name is reported
// with the right ones.
func (l *loader) contextFor(expr hcl.Expression, s scope) *hcl.EvalContext {
	roots, stages := namespaces{}, namespaces{}
	for _, t := range expr.Variables() {
		root := t.RootName()
		if root == "stage" && s.artifacts {
			stage, port := l.step(t, 1, "stage.NAME.OUTPUT"), l.step(t, 2, "stage.NAME.OUTPUT")
			stages.set(stage, port, Input{Ref: Ref{stage, port}, Place: l.place(t.SourceRange())}.value())
			continue
		}
		v := l.lookup(t, s)
		roots.set(root, l.step(t, 1, root+".NAME"), v)
	}
	for stage, ports := range stages {
		roots.set("stage", stage, cty.ObjectVal(ports))
	}
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: l.library()}
	for root, members := range roots {
		ctx.Variables[root] = cty.ObjectVal(members)
	}
	return ctx
}

// misplaced says where a name that is not known here would be.
var misplaced = map[string]string{
	"each":  "each is known only in a specialization that has for_each",
	"input": "an artifact may stand only in a stage's inputs and in publish",
	"stage": "a stage's output may stand only in a stage's inputs, in publish and in static",
}

func (l *loader) lookup(t hcl.Traversal, s scope) cty.Value {
	root := t.RootName()
	switch {
	case root == "var":
		return member(l, t, "variable", l.variables)
	case root == "local":
		return l.localValue(t.SourceRange(), member(l, t, "local", l.locals))
	case root == "path":
		cwd, _ := os.Getwd()
		return cty.StringVal(member(l, t, "path", map[string]string{"module": l.module, "root": l.module, "cwd": cwd}))
	case root == "each" && s.each != nil:
		return member(l, t, "part of each", s.each)
	case root == "input" && s.artifacts:
		return Input{Ref: Ref{Port: l.step(t, 1, "input.NAME")}, Place: l.place(t.SourceRange())}.value()
	}
	hint := misplaced[root]
	if hint == "" {
		roots := []string{"var", "local", "path", "each", "input", "stage"}
		hint = "a string needs quotes; otherwise " + diag.Suggest(root, roots)
	}
	unknown := diag.New("UnknownName", "%.80q is not known here", root).Try("%s", hint)
	if l.readingSecret.Load() {
		unknown = diag.New("UnknownName", "this name is not known here").Try("a string needs quotes")
	}
	l.fail(t.SourceRange(), unknown)
	return cty.NilVal
}

func member[V any](l *loader, t hcl.Traversal, noun string, members map[string]V) V {
	name := l.step(t, 1, t.RootName()+".NAME")
	v, ok := members[name]
	if !ok {
		l.fail(t.SourceRange(), diag.New("UnknownName", "there is no %s %.80q", noun, name).
			Try("%s", diag.Suggest(name, slices.Collect(maps.Keys(members)))))
	}
	return v
}

// step returns a name in a reference, which must have some form.
func (l *loader) step(t hcl.Traversal, i int, form string) string {
	if i < len(t) {
		switch step := t[i].(type) {
		case hcl.TraverseAttr:
			return cty.NormalizeString(step.Name)
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				return step.Key.AsString()
			}
		}
	}
	l.fail(t.SourceRange(), diag.New("UnknownName", "this reference is not whole").Try("write %s", form))
	return ""
}
