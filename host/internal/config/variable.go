package config

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/hclfunc"
)

var (
	variableSchema = &hcl.BodySchema{
		Attributes: attributes(nil, "type", "default", "description", "nullable", "sensitive", "ephemeral"),
		Blocks:     []hcl.BlockHeaderSchema{{Type: "validation"}},
	}
	validationSchema = &hcl.BodySchema{Attributes: attributes([]string{"condition", "error_message"})}
)

// A variable is a variable block, before it has a value.
type variable struct {
	name    string
	block   *hcl.Block
	content *hcl.BodyContent

	want cty.Type
	// defaults are those of the type's optional attributes.
	defaults *typeexpr.Defaults
	nullable bool
	marks    cty.ValueMarks
}

// declareVariables gives each variable its value, and leaves validation until there are locals.
func (l *loader) declareVariables(blocks hcl.Blocks) (all []*variable) {
	var names []string
	for _, block := range blocks {
		v := l.declareVariable(block)
		all, names = append(all, v), append(names, v.name)
	}
	given, values := l.assignments(names), map[string]cty.Value{}
	l.changedVariables = map[string]textChange{}
	for _, v := range all {
		l.readingSecret.Store(len(v.marks) > 0)
		l.changedVariables[v.name] = l.changeDuring(func() { values[v.name] = l.valueOf(v, given).WithMarks(v.marks) })
		l.readingSecret.Store(false)
	}
	l.variables = values // only now, since a default may not refer to a variable
	return all
}

func (l *loader) declareVariable(block *hcl.Block) *variable {
	content := l.body(block.Body, variableSchema)
	v := &variable{
		name: cty.NormalizeString(l.identifier(block)), block: block, content: content,
		want: cty.DynamicPseudoType, marks: cty.ValueMarks{},
	}
	v.nullable = !l.attribute(content, "nullable", cty.Bool, scope{}).RawEquals(cty.False)
	for _, m := range []mark{sensitive, ephemeral} {
		if l.flag(content, string(m), scope{}) {
			v.marks[m] = struct{}{}
			l.hasSecrets.Store(true)
		}
	}
	if written := content.Attributes["default"]; written != nil && len(v.marks) > 0 {
		l.noteSecretText(written.Range)
	}
	if attribute := content.Attributes["type"]; attribute != nil {
		v.want, v.defaults = l.typeOf(attribute.Expr)
	}
	return v
}

func (l *loader) typeOf(expr hcl.Expression) (cty.Type, *typeexpr.Defaults) {
	switch hcl.ExprAsKeyword(expr) { // Terraform's short forms
	case "list":
		return cty.List(cty.DynamicPseudoType), nil
	case "map":
		return cty.Map(cty.DynamicPseudoType), nil
	}
	want, defaults, diagnostics := typeexpr.TypeConstraintWithDefaults(expr)
	l.check(diagnostics)
	return want, defaults
}

// valueOf returns what a variable is given, or else its default.
func (l *loader) valueOf(v *variable, given map[string]assignment) cty.Value {
	if v.defaults != nil {
		l.noteChangedLiteral(v.content.Attributes["type"].Expr)
	}
	fallback, written := cty.NullVal(v.want), v.content.Attributes["default"]
	var changeInDefault textChange
	if written != nil {
		changeInDefault = l.changeDuring(func() {
			fallback = l.typed(v, l.eval(written.Expr, scope{}), written.Expr, "the default")
		})
		if fallback.IsNull() && !v.nullable {
			l.fail(written.Expr.Range(), diag.New("MistypedValue", "the default of variable %q is null", v.name).
				Try("give another default, or remove nullable = false"))
		}
	}
	a, isGiven := given[v.name]
	if isGiven {
		if value := l.assigned(v, a, fallback); v.nullable || !value.IsNull() {
			return value
		}
	}
	if written == nil {
		missing := diag.New("MissingVariable", "variable %q has no value", v.name)
		if isGiven {
			missing.Message = "variable " + strconv.Quote(v.name) + " is given null, and is not nullable"
		}
		l.fail(v.block.DefRange, missing.Try("pass --var %s=VALUE, or give it a default", v.name))
	}
	l.change = cmp.Or(l.change, changeInDefault)
	return fallback
}

func (l *loader) assigned(v *variable, a assignment, fallback cty.Value) cty.Value {
	if a.expr != nil {
		return l.typed(v, l.constant(a.expr), a.expr, "the value")
	}
	// With no type, the default says whether the text is meant as it stands.
	untypedText := fallback.Type() == cty.String || fallback.Type() == cty.DynamicPseudoType
	if v.want.IsPrimitiveType() || v.content.Attributes["type"] == nil && untypedText {
		l.evaluating(v.block.DefRange)
		text := l.textFrom("the text of --var "+v.name, a.text)
		return l.typed(v, text, hcl.StaticExpr(text, v.block.DefRange), "the --var")
	}
	expr := l.parseExpression(a.text, "--var "+v.name)
	return l.typed(v, l.eval(expr, scope{}), expr, "the --var")
}

// typed converts the value of an expression to a variable's type.
func (l *loader) typed(v *variable, value cty.Value, expr hcl.Expression, origin string) cty.Value {
	l.warnOfDroppedKeys(v, expr, nil, value, v.want)
	if v.defaults != nil && !value.IsNull() {
		value = v.defaults.Apply(value)
	}
	value, err := hclfunc.Convert(value, v.want)
	if err != nil {
		why := err.Error()
		if len(v.marks) > 0 {
			why = withheld
		}
		mistyped := diag.New("MistypedValue", "%s of variable %q is of the wrong type: %s", origin, v.name, why)
		l.fail(expr.Range(), mistyped.Try("give a value of the type %s", typeexpr.TypeString(v.want)))
	}
	return value
}

// warnOfDroppedKeys finds the keys that an object type lacks. Conversion drops them, so
// without a warning a misspelt one would silently leave an optional attribute at its default.
func (l *loader) warnOfDroppedKeys(v *variable, expr hcl.Expression, path []string, value cty.Value, want cty.Type) {
	value, _ = value.Unmark()
	if want.IsPrimitiveType() || value.IsNull() || !value.CanIterateElements() {
		return
	}
	index := -1
	for key, element := range value.Elements() {
		index++
		step := strconv.Itoa(index)
		if isObject(value) {
			step = key.AsString()
		}
		inner := append(slices.Clip(path), step)
		switch {
		case len(l.warnings) == mostWarnings:
			return
		case want.IsCollectionType():
			l.warnOfDroppedKeys(v, expr, inner, element, want.ElementType())
		case want.IsTupleType() && index < want.Length():
			l.warnOfDroppedKeys(v, expr, inner, element, want.TupleElementType(index))
		case want.IsObjectType() && want.HasAttribute(step):
			l.warnOfDroppedKeys(v, expr, inner, element, want.AttributeType(step))
		case want.IsObjectType() && isObject(value):
			l.warn(within(expr, inner...), droppedKey(v, step, want))
		}
	}
}

func droppedKey(v *variable, key string, want cty.Type) diag.Diagnostic {
	if len(v.marks) > 0 {
		return diag.New("UnknownKey", "variable %q has a key that its type lacks, which is ignored", v.name).
			Try(withheld)
	}
	return diag.New("UnknownKey", "the type of variable %q has no attribute %.80q, so it is ignored", v.name, key).
		Try("%s", diag.Suggest(key, slices.Collect(maps.Keys(want.AttributeTypes()))))
}

// validate reports every validation that fails. A condition may use any variable or local.
func (l *loader) validate(variables []*variable) {
	var failures diag.List
	defer func() {
		// An error in a later condition most likely follows from these.
		if len(failures) > 0 {
			_ = recover()
			panic(failures)
		}
	}()
	for _, v := range variables {
		for _, block := range v.content.Blocks {
			content := l.body(block.Body, validationSchema)
			if l.holds(content) {
				continue
			}
			failure := diag.New("InvalidVariable", "%s", l.errorMessage(v, content)).
				Try("give %s another value, with --var or --var-file", v.name)
			failure.Place = l.place(content.Attributes["condition"].Range)
			failures = append(failures, failure)
		}
	}
}

func (l *loader) holds(validation *hcl.BodyContent) bool {
	condition, _ := l.secretAttribute(validation, "condition", cty.Bool, scope{}).Unmark()
	if condition.IsNull() {
		l.fail(validation.Attributes["condition"].Range,
			diag.New("MistypedValue", "condition is null").Try("give true or false"))
	}
	return condition.True()
}

func (l *loader) errorMessage(v *variable, validation *hcl.BodyContent) string {
	message := l.secretAttribute(validation, "error_message", cty.String, scope{})
	switch {
	case message.IsMarked():
		return "variable " + strconv.Quote(v.name) + " is not valid; " + withheld
	case message.IsNull():
		return "variable " + strconv.Quote(v.name) + " is not valid"
	}
	return message.AsString()
}
