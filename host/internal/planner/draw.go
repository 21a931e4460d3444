package planner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Drawing is a plan as it is shown. docs/commands.md describes its JSON.
type Drawing struct {
	// Warnings are about the file and its sources.
	Warnings        diag.List       `json:"warnings"`
	Specializations []DrawnSpec     `json:"specializations"`
	Pipelines       []DrawnPipeline `json:"pipelines"`
}

// A DrawnSpec is a specialization.
type DrawnSpec struct {
	Name      string       `json:"name"`
	Source    string       `json:"source"`
	Pipeline  string       `json:"pipeline"`
	Static    []string     `json:"static"`
	Dynamic   []string     `json:"dynamic"`
	Importers []DrawnStage `json:"importers,omitempty"`
}

// A DrawnPipeline is one that some specialization runs.
type DrawnPipeline struct {
	Name    string            `json:"name"`
	Stages  []DrawnStage      `json:"stages"`
	Publish map[string]string `json:"publish"`
}

// A DrawnStage is a step.
type DrawnStage struct {
	Name      string            `json:"name"`
	Operation string            `json:"operation"`
	Plugins   []string          `json:"plugins"`
	Inputs    map[string]string `json:"inputs"`
}

// NewDrawing returns an empty drawing.
func NewDrawing() *Drawing {
	return &Drawing{Warnings: diag.List{}, Specializations: []DrawnSpec{}, Pipelines: []DrawnPipeline{}}
}

// Warn adds those of some warnings that are new.
func (d *Drawing) Warn(warnings diag.List) {
	for _, warning := range warnings {
		if !slices.Contains(d.Warnings, warning) {
			d.Warnings = append(d.Warnings, warning)
		}
	}
}

// Add draws a job, and its pipeline if that is new.
func (d *Drawing) Add(job *Job, static, dynamic []string) {
	p := job.Pipeline
	spec := DrawnSpec{job.Name, job.Source, p.Name, static, dynamic, drawStages(job.Imports)}
	d.Specializations = append(d.Specializations, spec)
	if !slices.ContainsFunc(d.Pipelines, func(drawn DrawnPipeline) bool { return drawn.Name == p.Name }) {
		d.Pipelines = append(d.Pipelines, DrawnPipeline{p.Name, drawStages(job.Graph), drawInputs(p.Publish)})
	}
}

func drawStages(g *Graph) []DrawnStage {
	stages := []DrawnStage{}
	for _, step := range g.Steps {
		stage := DrawnStage{Name: step.Name, Operation: step.Run, Inputs: drawInputs(step.Inputs)}
		for _, p := range step.Providers {
			stage.Plugins = append(stage.Plugins, cmp.Or(p.Path, "nauxflow-"+p.Name))
		}
		stages = append(stages, stage)
	}
	return stages
}

func drawInputs(inputs map[string]config.Input) map[string]string {
	drawn := map[string]string{}
	for name, input := range inputs {
		switch {
		case input.Port != "":
			drawn[name] = input.String()
		case input.File != "":
			drawn[name] = fmt.Sprintf("rawfile(%q)", input.File)
		default:
			drawn[name] = fmt.Sprintf("%q", text.Cut(string(input.Bytes), 40))
		}
	}
	return drawn
}

// Print writes the plan as text.
func (d *Drawing) Print(p *text.Printer) {
	list := func(names []string) string { return cmp.Or(strings.Join(names, ", "), "nothing") }
	edges := func(inputs map[string]string) {
		for _, name := range slices.Sorted(maps.Keys(inputs)) {
			p.Printf("      %-15s <- %s", name, inputs[name])
		}
	}
	stages := func(stages []DrawnStage) {
		for _, s := range stages {
			p.Printf("  %s runs %s, in %s", s.Name, s.Operation, strings.Join(s.Plugins, " and then "))
			edges(s.Inputs)
		}
	}
	for _, s := range d.Specializations {
		p.Printf("specialization %s: %s through %s; static: %s; dynamic: %s",
			s.Name, s.Source, s.Pipeline, list(s.Static), list(s.Dynamic))
		stages(s.Importers)
	}
	for _, pipeline := range d.Pipelines {
		p.Printf("\npipeline %s", pipeline.Name)
		stages(pipeline.Stages)
		p.Printf("  publish")
		edges(pipeline.Publish)
	}
	p.Printf("\n%s, and no mistakes found", text.Count(len(d.Specializations), "specialization"))
}

// PrintMermaid writes the plan as a flowchart.
func (d *Drawing) PrintMermaid(p *text.Printer) {
	p.Printf("flowchart TD")
	index := map[string]int{}
	for i, pipeline := range d.Pipelines {
		index[pipeline.Name] = i
		p.Printf(`  subgraph p%d ["pipeline %s"]`, i, label(pipeline.Name))
		ids := map[string]string{"input": fmt.Sprintf("p%dinput", i)}
		p.Printf(`    %s(["input"])`, ids["input"])
		edges := func(to string, inputs map[string]string) {
			labels := map[string][]string{}
			for _, name := range slices.Sorted(maps.Keys(inputs)) {
				from, _, _ := strings.Cut(strings.TrimPrefix(inputs[name], "stage."), ".")
				if strings.HasPrefix(inputs[name], "stage.") {
					from = "stage." + from
				}
				id := cmp.Or(ids[from], ids["input"])
				labels[id] = append(labels[id], name)
			}
			for _, from := range slices.Sorted(maps.Keys(labels)) {
				p.Printf(`    %s -->|"%s"| %s`, from, label(strings.Join(labels[from], ", ")), to)
			}
		}
		for j, s := range pipeline.Stages {
			id := fmt.Sprintf("p%ds%d", i, j)
			ids["stage."+s.Name] = id
			p.Printf(`    %s["%s<br>%s"]`, id, label(s.Name), label(s.Operation))
			edges(id, s.Inputs)
		}
		p.Printf(`    p%dpublish(["publish"])`, i)
		edges(fmt.Sprintf("p%dpublish", i), pipeline.Publish)
		p.Printf("  end")
	}
	for i, s := range d.Specializations {
		p.Printf(`  s%d[/"%s"/] --> p%dinput`, i, label(s.Name), index[s.Pipeline])
		for j, importer := range s.Importers {
			p.Printf(`  s%di%d["%s<br>%s"] --> s%[1]d`, i, j, label(importer.Name), label(importer.Operation))
		}
	}
}

// label writes as an entity whatever Mermaid could take for its own syntax, or for HTML.
func label(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,-_/", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}
