package config

import (
	"cmp"
	"maps"
	"math/big"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/quota"
)

// A Spec is one specialization: a block, or one key of its for_each.
type Spec struct {
	// Name is the block's Title, followed by "/KEY" if there is a key.
	Name, Title   string
	Source, Entry string
	Pipeline      *Pipeline
	// Static and Imported have the static attribute's values, and its stages' outputs.
	Static     map[string]cty.Value
	Imported   map[string]Input
	StaticFile string
	// Importers are the specialization's own stages.
	Importers   []*Stage
	Budgets     quota.Budgets
	Limits      quota.Limits
	Unvalidated bool
	// Go is nil if there is no go block. Key is that of for_each, as it was written.
	Go  *GoBlock
	Key string

	loader     *loader
	block      *hcl.Block
	attributes hcl.Attributes
}

// Place returns where an attribute or a budget is set, or the part of its value that
// a path leads to. If it is not set, that is the block.
func (s *Spec) Place(attribute string, path ...string) diag.Place {
	if a := s.attributes[attribute]; a != nil {
		return s.loader.place(within(a.Expr, path...))
	}
	return s.loader.place(s.block.DefRange)
}

var specSchema = &hcl.BodySchema{
	Attributes: attributes([]string{"source"}, "entry", "pipeline", "static", "static_file", "for_each", "unvalidated"),
	Blocks:     []hcl.BlockHeaderSchema{{Type: "budget"}, {Type: "limits"}, {Type: "go"}, named("stage")},
}

func (l *loader) specializations(block *hcl.Block, pipelines map[string]func() *Pipeline, limits quota.Limits) (specs []*Spec) {
	content := l.body(block.Body, specSchema)
	goBlock := l.goBlock(block.Labels[0], content)
	add := func(key, suffix string, s scope) {
		if l.instances++; l.instances > maxInstances {
			l.fail(block.DefRange, diag.New("HCLLimit", "there are more than %d specializations", maxInstances).Try("split the file"))
		}
		spec := l.specialization(block, content, s)
		name := cmp.Or(l.text(content, "pipeline", s), "r0")
		if pipelines[name] == nil {
			l.fail(content.Attributes["pipeline"].Expr.Range(), diag.New("UnknownPipeline", "there is no pipeline %.80q", name).
				Try("%s", diag.Suggest(name, slices.Collect(maps.Keys(pipelines)))))
		}
		spec.Name, spec.Pipeline, spec.Limits = spec.Title+suffix, pipelines[name](), spec.Limits.Or(limits)
		spec.Unvalidated = spec.Unvalidated || spec.Pipeline.Unvalidated
		spec.Go, spec.Key = goBlock, key
		specs = append(specs, spec)
	}
	forEach := content.Attributes["for_each"]
	if forEach == nil {
		add("", "", scope{})
		return specs
	}
	instances := l.forEach(forEach.Expr)
	for _, key := range slices.Sorted(maps.Keys(instances)) {
		name := key
		if goBlock != nil {
			name = folderForKey(key)
		}
		l.checkName(forEach.Expr.Range(), "the key", name)
		add(key, "/"+name, scope{each: map[string]cty.Value{"key": cty.StringVal(key), "value": instances[key]}})
	}
	return specs
}

func (l *loader) forEach(expr hcl.Expression) map[string]cty.Value {
	v := l.eval(expr, scope{})
	if isObject(v) {
		return v.AsValueMap()
	}
	mistyped := diag.New("MistypedValue", "for_each takes a map, or a set or list of distinct strings").Try("write { for x in ... : KEY => x }")
	if v.IsNull() || !v.CanIterateElements() {
		l.fail(expr.Range(), mistyped)
	}
	instances := map[string]cty.Value{}
	for _, element := range v.AsValueSlice() {
		if element.IsNull() || element.Type() != cty.String || instances[element.AsString()] != cty.NilVal {
			l.fail(expr.Range(), mistyped)
		}
		instances[element.AsString()] = element
	}
	return instances
}

func (l *loader) specialization(block *hcl.Block, content *hcl.BodyContent, s scope) *Spec {
	withArtifacts := scope{each: s.each, artifacts: true}
	spec := &Spec{
		Title: block.Labels[0], Source: l.resolve(l.requiredText(content, "source", s)), Entry: l.text(content, "entry", s),
		Static: l.object(content, "static", withArtifacts), Imported: map[string]Input{}, Importers: l.stages(content, withArtifacts),
		Limits: l.limits(content, s), Unvalidated: l.flag(content, "unvalidated", s),
		Budgets: quota.DefaultBudgets(), loader: l, block: block, attributes: content.Attributes,
	}
	if !l.attribute(content, "static_file", cty.String, s).IsNull() {
		spec.StaticFile = l.resolve(l.requiredText(content, "static_file", s))
	}
	for name, v := range spec.Static {
		if input, ok := asInput(v); ok {
			input.Place = spec.Place("static", name)
			spec.Imported[name] = input
			delete(spec.Static, name)
		}
	}
	for _, budget := range content.Blocks.OfType("budget") {
		l.budgets(spec, budget, s)
	}
	return spec
}

// budgets leaves a budget of zero, or one past its cap, for a stage to refuse.
func (l *loader) budgets(spec *Spec, block *hcl.Block, s scope) {
	list, schema := spec.Budgets.List(), &hcl.BodySchema{}
	for _, budget := range list {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: budget.Name})
	}
	content := l.body(block.Body, schema)
	for i, budget := range list {
		if v := l.attribute(content, budget.Name, cty.Number, s); !v.IsNull() {
			var accuracy big.Accuracy
			if list[i].Value, accuracy = v.AsBigFloat().Uint64(); accuracy != big.Exact || !v.AsBigFloat().IsInt() {
				l.fail(content.Attributes[budget.Name].Expr.Range(), diag.New("MistypedValue", "%s is not a count", budget.Name).Try("give a whole number above zero"))
			}
		}
	}
	spec.Budgets = quota.BudgetsOf(list)
	maps.Copy(spec.attributes, content.Attributes)
}
