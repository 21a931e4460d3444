package planner

import (
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/sdk"
)

// A Binding is what turns a graph into a plan.
type Binding struct {
	// Inputs are the artifacts for the graph's input ports.
	Inputs sdk.Artifacts
	// Publish names the artifacts that are wanted.
	Publish map[string]config.Input
	// Limits are the specialization's.
	Limits quota.Limits
}

// Plan reads every file that the graph names, puts all that the plan starts from in artifacts, and returns the plan.
func (g *Graph) Plan(binding Binding, artifacts *plan.Artifacts) (*plan.Plan, error) {
	p := &plan.Plan{Inputs: artifacts.PutAll(binding.Inputs)}
	rest := binding.Limits.Or(quota.DefaultLimits())
	for _, step := range g.Steps {
		planned := plan.Step{Name: step.Name, Signature: step.Signature}
		for _, provider := range step.Providers {
			planned.Providers = append(planned.Providers, plan.Provider{
				Plugin: plan.Plugin{Name: provider.Name, Stock: provider.Stock},
				Limits: g.limits.Or(step.Limits).Or(provider.Limits).Or(rest),
			})
		}
		var err error
		planned.Inputs, err = g.refs(step.Inputs, planned.Providers[0].Limits, artifacts)
		if err != nil {
			return nil, err
		}
		p.Steps = append(p.Steps, planned)
	}
	var err error
	p.Publish, err = g.refs(binding.Publish, g.limits.Or(rest), artifacts)
	return p, err
}

func (g *Graph) refs(
	inputs map[string]config.Input, limits quota.Limits, artifacts *plan.Artifacts,
) (map[string]plan.Ref, error) {
	refs := map[string]plan.Ref{}
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		input := inputs[name]
		kind, err := g.Kind(input)
		if err != nil {
			return nil, err
		}
		ref := plan.Ref{Step: input.Stage, Port: input.Port, Kind: kind}
		if input.Port == "" {
			content, err := contentOf(input, limits)
			if err != nil {
				return nil, err
			}
			ref.Digest = artifacts.Put(content)
		}
		refs[name] = ref
	}
	return refs, nil
}

// contentOf returns the bytes of a string or a rawfile.
func contentOf(input config.Input, limits quota.Limits) ([]byte, error) {
	if input.File == "" {
		return input.Bytes, nil
	}
	content, err := text.ReadBytes(input.File, int64(limits.Output))
	return content, problem.Rewrite(err, func(d *diag.Diagnostic) { d.Place = input.Place })
}

// PlaceInFiles completes what the steps of the graph's plan said of a file that they were given, with its path, and
// with the line itself if the file is still among the artifacts.
func (g *Graph) PlaceInFiles(p *plan.Plan, result *plan.Result, artifacts *plan.Artifacts) {
	for i, step := range g.Steps[:min(len(g.Steps), len(result.Steps))] {
		for _, list := range []diag.List{result.Steps[i].Diagnostics, result.Steps[i].Warnings} {
			for j := range list {
				place := &list[j].Place
				file := step.Inputs[place.Artifact].File
				if place.File == "" && file != "" {
					content, _ := artifacts.Get(p.Steps[i].Inputs[place.Artifact].Digest)
					place.File, place.Snippet = file, snippetOf(content, place.Line)
				}
			}
		}
	}
}

func snippetOf(content []byte, number int) string {
	for line := range strings.Lines(text.Of(content)) {
		number--
		if number == 0 {
			return diag.PlaceIn("", line, 0).Snippet
		}
	}
	return ""
}

// Single returns the graph of one stock operation on some inputs, run as a pipeline would run it.
func (c *Catalog) Single(operation string, inputs sdk.Artifacts) (*Graph, error) {
	stage, ports := singleStage(operation, inputs)
	return c.Graph([]*config.Stage{stage}, ports)
}

// SingleStock is like [Catalog.Single], but the installed plugin runs the operation even if it has been swapped.
func (c *Catalog) SingleStock(operation string, inputs sdk.Artifacts) *Graph {
	stage, ports := singleStage(operation, inputs)
	step := &Step{Stage: stage, Signature: sdk.Stock(operation), Providers: []*Provider{c.Installed(stage.Plugin())}}
	return &Graph{Steps: []*Step{step}, byName: map[string]*Step{stage.Name: step}, inputs: ports, limits: c.limits}
}

func singleStage(operation string, inputs sdk.Artifacts) (*config.Stage, []sdk.Port) {
	_, name, _ := strings.Cut(operation, ".")
	stage := &config.Stage{Name: name, Run: operation, Inputs: map[string]config.Input{}}
	var ports []sdk.Port
	for _, port := range sdk.Stock(operation).Inputs {
		if _, given := inputs[port.Name]; given {
			stage.Inputs[port.Name] = config.Input{Ref: config.Ref{Port: port.Name}}
			ports = append(ports, port)
		}
	}
	return stage, ports
}

// StagesFor returns those of some stages that it takes to make an artifact, in their order.
func StagesFor(wanted config.Input, stages []*config.Stage) []*config.Stage {
	needed := map[string]bool{}
	for work := []config.Input{wanted}; len(work) > 0; work = work[1:] {
		name := work[0].Stage
		i := slices.IndexFunc(stages, func(s *config.Stage) bool { return s.Name == name })
		if i >= 0 && !needed[name] {
			needed[name] = true
			work = slices.AppendSeq(work, maps.Values(stages[i].Inputs))
		}
	}
	return slices.DeleteFunc(slices.Clone(stages), func(s *config.Stage) bool { return !needed[s.Name] })
}
