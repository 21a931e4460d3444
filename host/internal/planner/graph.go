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
	"github.com/nauxflow/nauxflow/sdk"
)

// HostInputs are the artifacts that the host makes of a specialization.
var HostInputs = []sdk.Port{
	{Name: plan.SourcePort, Kind: sdk.KindProgram},
	{Name: plan.B0RequestPort, Kind: sdk.KindB0Request},
	{Name: plan.DeclarationPort, Kind: sdk.KindDeclaration},
	{Name: plan.NamesPort, Kind: sdk.KindNames},
}

// A Step is a stage that can run.
type Step struct {
	*config.Stage
	Signature sdk.Signature
	// Providers run it in turn, and the first one's outputs count. Only a swapped
	// validator has two.
	Providers []*Provider
	// Needs has the steps whose outputs it takes.
	Needs []*Step
}

// A Graph has steps that fit together, each after those that it needs.
type Graph struct {
	Steps  []*Step
	byName map[string]*Step
	inputs []sdk.Port
	// limits are those of the command line.
	limits quota.Limits
}

// Graph checks stages that may refer to one another and to some inputs.
func (c *Catalog) Graph(stages []*config.Stage, inputs []sdk.Port) (*Graph, error) {
	g := &Graph{byName: map[string]*Step{}, inputs: inputs, limits: c.limits}
	for _, stage := range stages {
		step, err := c.resolve(stage)
		if err != nil {
			return nil, err
		}
		g.byName[stage.Name] = step
	}
	var mistakes diag.List
	for _, stage := range stages {
		mistakes = append(mistakes, g.connect(g.byName[stage.Name])...)
	}
	if mistakes != nil {
		return nil, problem.Invalid.Wrap(mistakes)
	}
	done := map[*Step]bool{}
	for _, stage := range stages {
		if err := g.order(g.byName[stage.Name], nil, done); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// Step returns the step that gives an output, or nil.
func (g *Graph) Step(ref config.Ref) *Step { return g.byName[ref.Stage] }

// connect checks a step's inputs, and notes which steps it needs.
func (g *Graph) connect(step *Step) (mistakes diag.List) {
	note := func(err error) { mistakes = append(mistakes, diag.From(err)...) }
	for _, name := range slices.Sorted(maps.Keys(step.Inputs)) {
		if _, ok := portOf(step.Signature.Inputs, name); !ok {
			unknown := diag.New("UnknownInput", "%s takes no input %.80q", step.Run, name)
			note(mistake(step.Inputs[name].Place, unknown.Try("%s", suggestPort(name, step.Signature.Inputs))))
		}
	}
	misspelt := mistakes != nil // which is likely why another input is missing
	for _, port := range step.Signature.Inputs {
		input, given := step.Inputs[port.Name]
		if !given {
			if !port.Optional && !misspelt {
				missing := diag.New("MissingInput", "stage %s lacks the input %s, which %s needs",
					step.Name, port.Name, step.Run)
				note(mistake(step.Place, missing.Try("add it to inputs; %s", g.offer(port.Kind, step))))
			}
			continue
		}
		note(g.expect(input, port.Kind, "input "+port.Name+" of "+step.Run))
		if from := g.Step(input.Ref); from != nil && !slices.Contains(step.Needs, from) {
			step.Needs = append(step.Needs, from)
		}
	}
	return mistakes
}

// expect checks that an input exists, and is of some kind.
func (g *Graph) expect(input config.Input, want sdk.Kind, user string) error {
	kind, err := g.Kind(input)
	if err != nil || kind == want || want == sdk.KindBytes || input.File != "" {
		return err
	}
	what := "a string"
	if input.Port != "" {
		what = input.String()
	}
	wrong := diag.New("WrongKind", "%s must be of kind %s, but %s is of kind %s", user, want, what, kind)
	return mistake(input.Place, wrong.Try("%s", g.offer(want, nil)))
}

// Kind returns what an input holds.
func (g *Graph) Kind(input config.Input) (sdk.Kind, error) {
	if input.Port == "" {
		return sdk.KindBytes, nil
	}
	ports := g.inputs
	if input.Stage != "" {
		from := g.Step(input.Ref)
		if from == nil {
			return "", mistake(input.Place, diag.New("UnknownStage", "there is no stage %.80q", input.Stage).
				Try("%s", diag.Suggest(input.Stage, slices.Collect(maps.Keys(g.byName)))))
		}
		ports = from.Signature.Outputs
	}
	port, ok := portOf(ports, input.Port)
	if !ok {
		return "", mistake(input.Place, diag.New("UnknownOutput", "there is no %.120s", input.String()).
			Try("%s", suggestPort(input.Port, ports)))
	}
	return port.Kind, nil
}

// offer says which artifacts are of a kind.
func (g *Graph) offer(kind sdk.Kind, except *Step) string {
	var refs []string
	add := func(stage string, ports []sdk.Port) {
		for _, port := range ports {
			if port.Kind == kind {
				refs = append(refs, config.Ref{Stage: stage, Port: port.Name}.String())
			}
		}
	}
	add("", g.inputs)
	for _, name := range slices.Sorted(maps.Keys(g.byName)) {
		if g.byName[name] != except {
			add(name, g.byName[name].Signature.Outputs)
		}
	}
	if refs == nil {
		return "give rawfile(PATH), or add a stage that gives the kind " + string(kind)
	}
	return "of kind " + string(kind) + " there is " + strings.Join(refs[:min(len(refs), 5)], ", ")
}

// order adds a step after all that it needs. trail is the path to it.
func (g *Graph) order(step *Step, trail []*Step, done map[*Step]bool) error {
	finished, started := done[step]
	if finished {
		return nil
	}
	if started {
		var names []string
		for _, s := range append(trail[slices.Index(trail, step):], step) {
			names = append(names, s.Name)
		}
		cycle := diag.New("Cycle", "stages need one another's outputs: %.500s", strings.Join(names, " needs "))
		return mistake(step.Place, cycle.Try("give one of them another input"))
	}
	done[step], trail = false, append(trail, step)
	for _, need := range step.Needs {
		if err := g.order(need, trail, done); err != nil {
			return err
		}
	}
	done[step], g.Steps = true, append(g.Steps, step)
	return nil
}

func portOf(ports []sdk.Port, name string) (sdk.Port, bool) {
	if i := slices.IndexFunc(ports, func(p sdk.Port) bool { return p.Name == name }); i >= 0 {
		return ports[i], true
	}
	return sdk.Port{}, false
}

func suggestPort(name string, ports []sdk.Port) string {
	var names []string
	for _, port := range ports {
		names = append(names, port.Name)
	}
	return diag.Suggest(name, names)
}
