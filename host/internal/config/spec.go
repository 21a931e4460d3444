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
	// A value that has a cty mark, anywhere in it, is sensitive.
	Static     map[string]cty.Value
	Imported   map[string]Input
	StaticFile string
	// IsGo says that Source is a folder, so a Go package. GoStatic then takes the place of Static and Imported.
	IsGo     bool
	GoStatic map[string]GoStatic
	// Frozen lists the package-level variables that the user promises never change, as "import/path.Name".
	Frozen []string
	// Samples names the function that makes the user's own calls, and MinGain is the least gain on those
	// that is accepted. It is zero if any is.
	Samples string
	MinGain float64
	// Replace has `nauxflow go` swap the entry's body. There is then no static value and no go block.
	Replace bool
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
	Attributes: attributes([]string{"source"},
		"entry", "pipeline", "static", "static_file", "for_each", "unvalidated",
		"frozen", "samples", "min_gain", "replace"),
	Blocks: []hcl.BlockHeaderSchema{{Type: "budget"}, {Type: "limits"}, {Type: "go"}, named("stage")},
}

// specializations returns one for each key of a block's for_each, or just one if it has none.
func (l *loader) specializations(
	block *hcl.Block, pipelines map[string]func() *Pipeline, limits quota.Limits,
) (specs []*Spec) {
	content := l.body(block.Body, specSchema)
	goBlock := l.goBlock(block.Labels[0], content)
	add := func(key, suffix string, s scope) {
		spec := l.specialization(block, content, s)
		spec.Name, spec.Go, spec.Key = spec.Title+suffix, goBlock, key
		spec.Pipeline = l.pipelineOf(content, s, pipelines, spec.defaultPipeline())
		spec.Limits = spec.Limits.Or(limits)
		spec.Unvalidated = spec.Unvalidated || spec.Pipeline.Unvalidated
		specs = append(specs, spec)
	}
	forEach := content.Attributes["for_each"]
	if forEach == nil {
		l.countInstances(block, 1)
		add("", "", scope{})
		return specs
	}
	var instances map[string]cty.Value
	change := l.changeDuring(func() { instances = l.forEach(forEach.Expr) })
	if goBlock != nil {
		refuseChange(change) // the generated Go looks its keys up
	}
	if len(instances) == 0 {
		l.fail(forEach.Expr.Range(), noKeys(block.Labels[0], goBlock))
	}
	l.countInstances(block, len(instances))
	for _, key := range slices.Sorted(maps.Keys(instances)) {
		name := key
		if goBlock != nil {
			name = folderForKey(key)
		}
		l.checkName(forEach.Expr.Range(), "the key", name)
		each := map[string]cty.Value{"key": cty.StringVal(key), "value": instances[key]}
		add(key, "/"+name, scope{each: each, change: change})
	}
	return specs
}

// noKeys is a mistake because a wrong folder or an empty download gives it, and pruning would then remove every result.
func noKeys(title string, goBlock *GoBlock) diag.Diagnostic {
	code := diag.Code("NothingToRun")
	if goBlock != nil {
		code = "NothingToGenerate"
	}
	return diag.New(code, "the for_each of %s has no keys", title).
		Try("check the folder or the list that for_each reads; if nothing is wanted, remove the block")
}

func (l *loader) countInstances(block *hcl.Block, more int) {
	if l.instances.Load()+int64(more) > maxInstances {
		l.fail(block.DefRange,
			diag.New("HCLLimit", "there are more than %d specializations", maxInstances).Try("split the file"))
	}
	l.instances.Add(int64(more))
}

func (l *loader) pipelineOf(
	content *hcl.BodyContent, s scope, pipelines map[string]func() *Pipeline, byDefault string,
) *Pipeline {
	name := cmp.Or(l.text(content, "pipeline", s), byDefault)
	if pipelines[name] == nil {
		unknown := diag.New("UnknownPipeline", "there is no pipeline %.80q", name).
			Try("%s", diag.Suggest(name, slices.Collect(maps.Keys(pipelines))))
		l.fail(content.Attributes["pipeline"].Expr.Range(), unknown)
	}
	return pipelines[name]()
}

// forEach returns the value for each key. A value may be a secret, but a key may not.
func (l *loader) forEach(expr hcl.Expression) map[string]cty.Value {
	v := l.eval(expr, scope{})
	if isObject(v) && !v.IsMarked() {
		return v.AsValueMap()
	}
	l.refuseSecret(expr.Range(), "a key of for_each", v)
	mistyped := diag.New("MistypedValue", "for_each takes a map, or a set or list of distinct strings").
		Try("write { for x in ... : KEY => x }")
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
	spec := &Spec{
		Title:       block.Labels[0],
		Source:      l.resolve(l.requiredText(content, "source", s)),
		Entry:       l.text(content, "entry", s),
		Budgets:     quota.DefaultBudgets(),
		Limits:      l.limits(content, s),
		Unvalidated: l.flag(content, "unvalidated", s),

		loader: l, block: block, attributes: content.Attributes,
	}
	l.noteGoSource(spec)
	l.goAttributes(spec, content, s)
	withArtifacts := scope{each: s.each, change: s.change, artifacts: true}
	refuseChange(l.changeDuring(func() {
		l.staticValues(spec, content, withArtifacts)
		spec.Importers = l.stages(content, withArtifacts)
	}))
	if !l.attribute(content, "static_file", cty.String, s).IsNull() {
		spec.StaticFile = l.resolve(l.requiredText(content, "static_file", s))
	}
	for _, budget := range content.Blocks.OfType("budget") {
		l.budgets(spec, budget, s)
	}
	return spec
}

// staticValues sorts the members of static into those that are written, and those imported.
func (l *loader) staticValues(spec *Spec, content *hcl.BodyContent, s scope) {
	attribute := content.Attributes["static"]
	spec.Imported = map[string]Input{}
	if attribute == nil {
		return
	}
	whole := l.eval(attribute.Expr, s)
	l.refuseEphemeral(attribute.Expr.Range(), "a static value", whole)
	spec.Static = l.members(attribute, whole)
	l.takeGoStatics(spec)
	for name, v := range spec.Static {
		if v.Type() == artifactType {
			l.refuseSecret(within(attribute.Expr, name), "this artifact", v)
		}
		if input, ok := asInput(v); ok {
			input.Place = spec.Place("static", name)
			spec.Imported[name] = input
			delete(spec.Static, name)
		}
	}
}

// Sensitive reports whether a static value comes from a sensitive one, so that no message may show it.
func (s *Spec) Sensitive(parameter string) bool {
	v, written := s.Static[cty.NormalizeString(parameter)]
	return written && v.ContainsMarked() || s.GoStatic[parameter].sensitive
}

// HasSecret reports whether any static value is sensitive.
func (s *Spec) HasSecret() bool {
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.Static)), maps.Keys(s.GoStatic))
	return slices.ContainsFunc(names, s.Sensitive)
}

// budgets leaves a budget of zero, or one past its cap, for a stage to refuse.
func (l *loader) budgets(spec *Spec, block *hcl.Block, s scope) {
	list, schema := spec.Budgets.List(), &hcl.BodySchema{}
	for _, budget := range list {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: budget.Name})
	}
	content := l.body(block.Body, schema)
	for i, budget := range list {
		v := l.attribute(content, budget.Name, cty.Number, s)
		if v.IsNull() {
			continue
		}
		count, accuracy := v.AsBigFloat().Uint64()
		if accuracy != big.Exact || !v.AsBigFloat().IsInt() {
			l.fail(content.Attributes[budget.Name].Expr.Range(),
				diag.New("MistypedValue", "%s is not a count", budget.Name).Try("give a whole number above zero"))
		}
		list[i].Value = count
	}
	spec.Budgets = quota.BudgetsOf(list)
	maps.Copy(spec.attributes, content.Attributes)
}
