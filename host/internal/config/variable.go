package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
)

var (
	variableSchema   = &hcl.BodySchema{Attributes: attributes(nil, "type", "default", "description"), Blocks: []hcl.BlockHeaderSchema{{Type: "validation"}}}
	validationSchema = &hcl.BodySchema{Attributes: attributes([]string{"condition", "error_message"})}
)

func (l *loader) declareVariables(blocks hcl.Blocks) {
	var names []string
	for _, block := range blocks {
		names = append(names, l.identifier(block))
	}
	for _, name := range slices.Sorted(maps.Keys(l.given)) {
		if !slices.Contains(names, name) {
			l.fail(hcl.Range{Filename: "--var " + name}, diag.New("UnknownVariable", "%s declares no variable %q", l.path, name).Try("%s", diag.Suggest(name, names)))
		}
	}
	values := map[string]cty.Value{}
	var validations hcl.Blocks
	for _, block := range blocks {
		content := l.body(block.Body, variableSchema)
		values[cty.NormalizeString(block.Labels[0])], validations = l.variable(block, content), append(validations, content.Blocks...)
	}
	l.variables = values // only now, since a default may not refer to a variable
	for _, block := range validations {
		if content := l.body(block.Body, validationSchema); !l.flag(content, "condition", scope{}) {
			l.fail(content.Attributes["condition"].Range, diag.New("InvalidVariable", "%s", l.text(content, "error_message", scope{})).Try("give another value with --var"))
		}
	}
}

func (l *loader) variable(block *hcl.Block, content *hcl.BodyContent) cty.Value {
	name, want, defaults := block.Labels[0], cty.DynamicPseudoType, (*typeexpr.Defaults)(nil)
	if attribute := content.Attributes["type"]; attribute != nil {
		var diagnostics hcl.Diagnostics
		want, defaults, diagnostics = typeexpr.TypeConstraintWithDefaults(attribute.Expr)
		l.check(diagnostics)
	}
	typed := func(v cty.Value, at hcl.Range, origin string) cty.Value {
		if defaults != nil && !v.IsNull() {
			v = defaults.Apply(v)
		}
		v, err := convertTo(v, want)
		if err != nil {
			l.fail(at, diag.New("MistypedValue", "%s of variable %q is of the wrong type: %v", origin, name, err).Try("give a %s", typeexpr.TypeString(want)))
		}
		return v
	}
	value, fallback := cty.NullVal(want), content.Attributes["default"]
	if fallback != nil {
		value = typed(l.eval(fallback.Expr, scope{}), fallback.Expr.Range(), "the default")
	}
	given, isGiven := l.given[name]
	switch t := value.Type(); {
	case !isGiven && fallback == nil:
		l.fail(block.DefRange, diag.New("MissingVariable", "variable %q has no value", name).Try("pass --var %s=VALUE, or give it a default", name))
	case !isGiven:
		return value
	case want.IsPrimitiveType() || content.Attributes["type"] == nil && (t == cty.String || t == cty.DynamicPseudoType):
		return typed(cty.StringVal(given), block.DefRange, "the --var")
	}
	origin := "--var " + name
	l.checkTokens(hclsyntax.LexExpression([]byte(given), origin, hcl.InitialPos))
	expr, diagnostics := hclsyntax.ParseExpression([]byte(given), origin, hcl.InitialPos)
	l.check(diagnostics)
	rejectRepeatedKeys(expr)
	return typed(l.eval(expr, scope{}), block.DefRange, "the --var")
}

type local struct {
	*hcl.Attribute
	value         cty.Value
	started, done bool
}

func (l *loader) declareLocals(blocks hcl.Blocks) {
	l.locals = map[string]*local{}
	var all []*local
	for _, block := range blocks {
		attributes, diagnostics := block.Body.JustAttributes()
		l.check(diagnostics)
		for _, attribute := range attributes {
			all = append(all, &local{Attribute: attribute})
		}
	}
	slices.SortFunc(all, func(a, b *local) int { return a.Range.Start.Byte - b.Range.Start.Byte })
	for _, v := range all {
		name := cty.NormalizeString(v.Name)
		if first := l.locals[name]; first != nil {
			l.fail(v.NameRange, diag.New("DuplicateBlock", "local %s is already declared, on line %d", name, first.Range.Start.Line).Try("rename or remove one"))
		}
		l.locals[name] = v
	}
	for _, v := range all {
		l.localValue(nil, v)
	}
}

func (l *loader) localValue(use hcl.Traversal, v *local) cty.Value {
	if v.started && !v.done {
		l.fail(use.SourceRange(), diag.New("Cycle", "local.%s depends on itself", v.Name).Try("break the cycle"))
	}
	if !v.started {
		v.started = true
		v.value, v.done = l.eval(v.Expr, scope{}), true
	}
	return v.value
}
