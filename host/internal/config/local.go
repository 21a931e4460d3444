package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
)

// A local is evaluated when it is first used.
type local struct {
	*hcl.Attribute
	value         cty.Value
	started, done bool
	// varies says that the value depends on a variable.
	varies bool
	change textChange
}

// declareLocals returns them in the file's order, and evaluates none.
func (l *loader) declareLocals(blocks hcl.Blocks) (all []*local) {
	l.locals = map[string]*local{}
	for _, block := range blocks {
		attributes, diagnostics := block.Body.JustAttributes()
		l.check(diagnostics)
		for _, attribute := range inFileOrder(slices.Collect(maps.Values(attributes))) {
			name := cty.NormalizeString(attribute.Name)
			if first := l.locals[name]; first != nil {
				l.fail(attribute.NameRange, alreadyDeclared("local "+name, first.Range))
			}
			l.locals[name] = &local{Attribute: attribute}
			all = append(all, l.locals[name])
		}
	}
	return all
}

func (l *loader) localValue(use hcl.Range, v *local) cty.Value {
	if v.started && !v.done {
		l.fail(use, diag.New("Cycle", "local.%s depends on itself", v.Name).Try("break the cycle"))
	}
	if !v.started {
		v.started = true
		v.change = l.changeDuring(func() { v.value = l.eval(v.Expr, scope{}) })
		v.done, v.varies = true, l.usesVariable(v.Expr)
	}
	return v.value
}

// usesVariable reports whether an expression that has been evaluated depends on a variable.
func (l *loader) usesVariable(expr hcl.Expression) bool {
	return slices.ContainsFunc(expr.Variables(), func(t hcl.Traversal) bool {
		return t.RootName() == "var" || t.RootName() == "local" && l.locals[l.step(t, 1, "local.NAME")].varies
	})
}
