package generate

import (
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// Choose picks whole Go files: with each chosen specialization comes every other that shares its file.
func Choose(file *config.File, chosen []*config.Spec, o Options) (*Generation, error) {
	g := &Generation{
		file: file, options: o, outputs: outputsOf(file), leftovers: findLeftovers(file, o),
		programs: map[*config.Spec]gofile.Program{},
	}
	if o.Check && g.leftovers != nil {
		g.outputs = nil // they cannot be made beside the leftovers, which --check may not move
	}
	if o.Partial {
		for _, spec := range chosen {
			if spec.Go == nil {
				return nil, noGoBlock(spec.Place(""), "specialization "+spec.Title)
			}
		}
		g.outputs = slices.DeleteFunc(g.outputs, func(out *output) bool {
			return !slices.ContainsFunc(chosen, out.holds)
		})
	}
	if len(g.outputs) == 0 && g.leftovers == nil {
		return nil, noGoBlock(diag.Place{}, o.File)
	}
	for _, out := range g.outputs {
		if err := out.checkBlocks(); err != nil {
			return nil, err
		}
	}
	if !o.KeepsBundles {
		skipBundledGo(g.Specs())
	}
	return g, nil
}

// Specs lists the specializations that go in the chosen files.
func (g *Generation) Specs() []*config.Spec {
	var specs []*config.Spec
	for _, out := range g.outputs {
		specs = append(specs, out.specs...)
	}
	return specs
}

func noGoBlock(place diag.Place, what string) error {
	return mistakeAt(place, diag.New("NothingToGenerate", "%s has no go block", what).
		Try(`add one to a specialization, with file = "NAME_gen.go" and func = "Name"`))
}

func mistakeAt(place diag.Place, mistake diag.Diagnostic) error {
	mistake.Place = place
	return problem.Invalid.Wrap(mistake)
}

// skipBundledGo saves the built-in r1 pipeline from printing Go for a bundle that is not kept.
func skipBundledGo(specs []*config.Spec) {
	whole := config.BuiltIn("r1")
	lean := *whole
	printsGo := func(stage *config.Stage) bool { return stage.Run == stock.PrintGo }
	lean.Stages = slices.DeleteFunc(slices.Clone(whole.Stages), printsGo)
	lean.Publish = maps.Clone(whole.Publish)
	maps.DeleteFunc(lean.Publish, func(name string, _ config.Input) bool { return strings.HasSuffix(name, ".go") })
	for _, spec := range specs {
		if spec.Pipeline == whole {
			spec.Pipeline = &lean
		}
	}
}
