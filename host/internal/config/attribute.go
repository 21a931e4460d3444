package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/hclfunc"
)

// secretAttribute evaluates an attribute as some type. It is null if it is absent, and may
// be marked as a secret.
func (l *loader) secretAttribute(content *hcl.BodyContent, name string, want cty.Type, s scope) cty.Value {
	attribute := content.Attributes[name]
	if attribute == nil {
		return cty.NullVal(want)
	}
	given := l.eval(attribute.Expr, s)
	v, err := hclfunc.Convert(given, want)
	if err != nil {
		why := err.Error()
		if given.ContainsMarked() {
			why = withheld
		}
		l.fail(attribute.Expr.Range(), diag.New("MistypedValue", "%s is of the wrong type: %s", name, why).
			Try("give a %s", want.FriendlyName()))
	}
	return v
}

// attribute is like secretAttribute, but refuses a secret.
func (l *loader) attribute(content *hcl.BodyContent, name string, want cty.Type, s scope) cty.Value {
	v := l.secretAttribute(content, name, want, s)
	if attribute := content.Attributes[name]; attribute != nil {
		l.refuseSecret(attribute.Expr.Range(), name, v)
	}
	return v
}

func (l *loader) text(content *hcl.BodyContent, name string, s scope) string {
	if v := l.attribute(content, name, cty.String, s); !v.IsNull() {
		return v.AsString()
	}
	return ""
}

func (l *loader) requiredText(content *hcl.BodyContent, name string, s scope) string {
	value := l.text(content, name, s)
	if value == "" {
		l.fail(content.Attributes[name].Expr.Range(),
			diag.New("MistypedValue", "%s is empty", name).Try("give it a value"))
	}
	return value
}

func (l *loader) flag(content *hcl.BodyContent, name string, s scope) bool {
	return l.attribute(content, name, cty.Bool, s).RawEquals(cty.True)
}

func (l *loader) texts(content *hcl.BodyContent, name string) (list []string) {
	v := l.attribute(content, name, cty.List(cty.String), scope{})
	if v.IsNull() {
		return nil
	}
	for _, element := range v.AsValueSlice() {
		if element.IsNull() {
			l.fail(content.Attributes[name].Expr.Range(),
				diag.New("MistypedValue", "%s holds a null", name).Try("give only strings"))
		}
		list = append(list, element.AsString())
	}
	return list
}

// object evaluates an attribute that maps names to values.
func (l *loader) object(content *hcl.BodyContent, name string, s scope) map[string]cty.Value {
	return l.members(content.Attributes[name], l.attribute(content, name, cty.DynamicPseudoType, s))
}

// members takes apart an attribute's value, which must be an object or null. If the whole is
// a secret, then so is each member.
func (l *loader) members(attribute *hcl.Attribute, v cty.Value) map[string]cty.Value {
	v, marks := v.Unmark()
	if v.IsNull() {
		return nil
	}
	if !isObject(v) {
		l.fail(attribute.Expr.Range(), diag.New("MistypedValue", "%s is a %s", attribute.Name, v.Type().FriendlyName()).
			Try("give an object: %s = { NAME = ... }", attribute.Name))
	}
	members := v.AsValueMap()
	for name, member := range members {
		members[name] = member.WithMarks(marks)
	}
	return members
}

func isObject(v cty.Value) bool {
	return !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsMapType())
}
