package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/quota"
)

// A Pipeline is a set of stages and what they publish. Package plan checks that they fit.
type Pipeline struct {
	Name   string
	Stages []*Stage
	// Publish is by file name, which may have one folder before it.
	Publish     map[string]Input
	Unvalidated bool
	Place       diag.Place
}

// A Stage is one call of an operation.
type Stage struct {
	Name, Run       string
	Inputs          map[string]Input
	Limits          quota.Limits
	Place, RunPlace diag.Place
}

// Plugin returns the name of the plugin that offers the stage's operation.
func (s *Stage) Plugin() string {
	plugin, _, _ := strings.Cut(s.Run, ".")
	return plugin
}

// A Ref names a stage's output, or with no Stage, one of the host's inputs.
type Ref struct{ Stage, Port string }

func (r Ref) String() string {
	if r.Stage == "" {
		return "input." + r.Port
	}
	return "stage." + r.Stage + "." + r.Port
}

// An Input is a reference if it has a Port, the bytes of File if it has that, and
// otherwise Bytes.
type Input struct {
	Ref
	File  string
	Bytes []byte
	Place diag.Place
}

// artifactType carries an Input through HCL expressions, which cannot look inside it.
var artifactType = cty.Capsule("artifact", reflect.TypeFor[Input]())

func (i Input) value() cty.Value { return cty.CapsuleVal(artifactType, &i) }

func asInput(v cty.Value) (Input, bool) {
	if v.IsNull() || v.Type() != artifactType {
		return Input{}, false
	}
	input, ok := v.EncapsulatedValue().(*Input)
	return *input, ok
}

var (
	pipelineSchema = &hcl.BodySchema{
		Attributes: attributes([]string{"publish"}, "unvalidated"),
		Blocks:     []hcl.BlockHeaderSchema{named("stage")},
	}
	stageSchema = &hcl.BodySchema{
		Attributes: attributes([]string{"run"}, "inputs"),
		Blocks:     []hcl.BlockHeaderSchema{{Type: "limits"}},
	}
)

func (l *loader) pipeline(block *hcl.Block) *Pipeline {
	content, s := l.body(block.Body, pipelineSchema), scope{artifacts: true}
	p := &Pipeline{
		Name: block.Labels[0], Stages: l.stages(content, s), Publish: map[string]Input{},
		Unvalidated: l.flag(content, "unvalidated", scope{}), Place: l.place(block.DefRange),
	}
	publish, expr := l.object(content, "publish", s), content.Attributes["publish"].Expr
	for _, name := range slices.Sorted(maps.Keys(publish)) {
		l.checkName(within(expr, name), "the published name", name)
		if !isObject(publish[name]) {
			p.Publish[name] = l.input(publish[name], within(expr, name))
			continue
		}
		inner := publish[name].AsValueMap()
		for _, file := range slices.Sorted(maps.Keys(inner)) {
			l.checkName(within(expr, name, file), "the published name", file)
			p.Publish[name+"/"+file] = l.input(inner[file], within(expr, name, file))
		}
	}
	if len(p.Publish) == 0 {
		l.fail(expr.Range(), diag.New("NothingPublished", "pipeline %s publishes nothing", p.Name).
			Try(`name a file: publish = { "NAME" = stage.NAME.OUTPUT }`))
	}
	return p
}

func (l *loader) stages(outer *hcl.BodyContent, s scope) (stages []*Stage) {
	for _, block := range outer.Blocks.OfType("stage") {
		content := l.body(block.Body, stageSchema)
		stage := &Stage{
			Name: cty.NormalizeString(l.identifier(block)), Run: l.text(content, "run", s),
			Inputs: map[string]Input{}, Limits: l.limits(content, s),
			Place: l.place(block.DefRange), RunPlace: l.place(content.Attributes["run"].Expr.Range()),
		}
		inputs := l.object(content, "inputs", s)
		for _, port := range slices.Sorted(maps.Keys(inputs)) {
			if !inputs[port].IsNull() {
				stage.Inputs[port] = l.input(inputs[port], within(content.Attributes["inputs"].Expr, port))
			}
		}
		stages = append(stages, stage)
	}
	return stages
}

func (l *loader) input(v cty.Value, at hcl.Range) Input {
	input, ok := asInput(v)
	if !v.IsNull() && v.Type() == cty.String {
		input, ok = Input{Bytes: []byte(v.AsString())}, true
	}
	if !ok {
		l.fail(at, diag.New("MistypedValue", "this is a %s, not an artifact", v.Type().FriendlyName()).
			Try("give input.NAME, stage.NAME.OUTPUT, rawfile(PATH), or a string such as jsonencode(...)"))
	}
	input.Place = l.place(at)
	return input
}
