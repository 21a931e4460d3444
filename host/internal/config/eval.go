package config

import (
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/nauxflow/nauxflow/diag"
)

// A scope says what an expression may refer to, besides var, local and path.
type scope struct {
	// each has the key and the value, within for_each.
	each map[string]cty.Value
	// artifacts allows input.NAME and stage.NAME.OUTPUT.
	artifacts bool
}

// eval gives an expression just what it refers to, so that a wrong name is reported
// with the right ones.
func (l *loader) eval(expr hcl.Expression, s scope) cty.Value {
	roots, stages := map[string]map[string]cty.Value{}, map[string]map[string]cty.Value{}
	set := func(m map[string]map[string]cty.Value, outer, inner string, v cty.Value) {
		if m[outer] == nil {
			m[outer] = map[string]cty.Value{}
		}
		m[outer][inner] = v
	}
	for _, t := range expr.Variables() {
		switch root := t.RootName(); {
		case root == "stage" && s.artifacts:
			stage, port := l.step(t, 1, "stage.NAME.OUTPUT"), l.step(t, 2, "stage.NAME.OUTPUT")
			set(stages, stage, port, Input{Ref: Ref{stage, port}, Place: l.place(t.SourceRange())}.value())
		default:
			v := l.lookup(t, s)
			set(roots, root, l.step(t, 1, root+".NAME"), v)
		}
	}
	for stage, ports := range stages {
		set(roots, "stage", stage, cty.ObjectVal(ports))
	}
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: l.library()}
	for root, members := range roots {
		ctx.Variables[root] = cty.ObjectVal(members)
	}
	l.current.Store(expr.Range().Ptr())
	v, diagnostics := expr.Value(ctx)
	l.check(diagnostics)
	l.checkSize(expr.Range(), v)
	return v
}

func (l *loader) lookup(t hcl.Traversal, s scope) cty.Value {
	root := t.RootName()
	switch {
	case root == "var":
		return member(l, t, "variable", l.variables)
	case root == "local":
		return l.localValue(t, member(l, t, "local", l.locals))
	case root == "path":
		cwd, _ := os.Getwd()
		return member(l, t, "path", map[string]cty.Value{"module": cty.StringVal("."), "root": cty.StringVal("."), "cwd": cty.StringVal(cwd)})
	case root == "each" && s.each != nil:
		return member(l, t, "part of each", s.each)
	case root == "input" && s.artifacts:
		return Input{Ref: Ref{Port: l.step(t, 1, "input.NAME")}, Place: l.place(t.SourceRange())}.value()
	}
	hint := map[string]string{
		"each":  "each is known only in a specialization that has for_each",
		"input": "an artifact may stand only in a stage's inputs and in publish",
		"stage": "a stage's output may stand only in a stage's inputs, in publish and in static",
	}[root]
	if hint == "" {
		hint = "a string needs quotes; otherwise " + diag.Suggest(root, []string{"var", "local", "path", "each", "input", "stage"})
	}
	l.fail(t.SourceRange(), diag.New("UnknownName", "%.80q is not known here", root).Try("%s", hint))
	return cty.NilVal
}

func member[V any](l *loader, t hcl.Traversal, noun string, members map[string]V) V {
	name := l.step(t, 1, t.RootName()+".NAME")
	v, ok := members[name]
	if !ok {
		l.fail(t.SourceRange(), diag.New("UnknownName", "there is no %s %.80q", noun, name).Try("%s", diag.Suggest(name, slices.Collect(maps.Keys(members)))))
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

// attribute evaluates an attribute as some type. It is null if it is absent.
func (l *loader) attribute(content *hcl.BodyContent, name string, want cty.Type, s scope) cty.Value {
	attribute := content.Attributes[name]
	if attribute == nil {
		return cty.NullVal(want)
	}
	v, err := convertTo(l.eval(attribute.Expr, s), want)
	if err != nil {
		l.fail(attribute.Expr.Range(), diag.New("MistypedValue", "%s is of the wrong type: %v", name, err).Try("give a %s", want.FriendlyName()))
	}
	return v
}

func (l *loader) text(content *hcl.BodyContent, name string, s scope) string {
	if v := l.attribute(content, name, cty.String, s); !v.IsNull() {
		return v.AsString()
	}
	return ""
}

func (l *loader) flag(content *hcl.BodyContent, name string, s scope) bool {
	return l.attribute(content, name, cty.Bool, s).RawEquals(cty.True)
}

func (l *loader) texts(content *hcl.BodyContent, name string) (list []string) {
	if v := l.attribute(content, name, cty.List(cty.String), scope{}); !v.IsNull() {
		for _, element := range v.AsValueSlice() {
			if element.IsNull() {
				l.fail(content.Attributes[name].Expr.Range(), diag.New("MistypedValue", "%s holds a null", name).Try("give only strings"))
			}
			list = append(list, element.AsString())
		}
	}
	return list
}

// object evaluates an attribute that maps names to values.
func (l *loader) object(content *hcl.BodyContent, name string, s scope) map[string]cty.Value {
	v := l.attribute(content, name, cty.DynamicPseudoType, s)
	if v.IsNull() {
		return nil
	}
	if !isObject(v) {
		l.fail(content.Attributes[name].Expr.Range(), diag.New("MistypedValue", "%s is a %s", name, v.Type().FriendlyName()).Try("give an object: %s = { NAME = ... }", name))
	}
	return v.AsValueMap()
}

func isObject(v cty.Value) bool {
	return !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsMapType())
}

// convertTo goes around cty's conversion of a tuple to a list, which is quadratic.
func convertTo(v cty.Value, want cty.Type) (cty.Value, error) {
	if !v.IsNull() && v.Type().IsTupleType() && (want.IsListType() || want.IsSetType()) && v.LengthInt() > 0 {
		elements := v.AsValueSlice()
		if !slices.ContainsFunc(elements, func(e cty.Value) bool { return !e.Type().Equals(elements[0].Type()) }) {
			v = cty.ListVal(elements)
		}
	}
	return convert.Convert(v, want)
}

func keyOf(expr hclsyntax.Expression, ctx *hcl.EvalContext) (string, bool) {
	v, diagnostics := expr.Value(ctx)
	if diagnostics.HasErrors() || v.IsNull() || !v.IsKnown() {
		return "", false
	}
	if v, err := convert.Convert(v, cty.String); err == nil {
		return v.AsString(), true
	}
	return "", false
}

// within returns the innermost part of an expression that keys and indexes lead to.
func within(expr hcl.Expression, path ...string) hcl.Range {
	at := expr.Range()
	for _, step := range path {
		var next hcl.Expression
		switch e := expr.(type) {
		case *hclsyntax.ObjectConsExpr:
			for _, item := range e.Items {
				if first, ok := item.KeyExpr.(firstKey); ok {
					item.KeyExpr = first.Expression
				}
				if key, ok := keyOf(item.KeyExpr, nil); ok && key == cty.NormalizeString(step) {
					next, at = item.ValueExpr, item.KeyExpr.Range()
				}
			}
		case *hclsyntax.TupleConsExpr:
			if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(e.Exprs) {
				next, at = e.Exprs[i], e.Exprs[i].Range()
			}
		}
		if expr = next; next == nil {
			break
		}
	}
	return at
}
