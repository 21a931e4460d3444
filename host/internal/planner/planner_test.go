package planner

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const importing = `
limits { time = "1m" }
plugin "bpf" {
  limits { memory = "3GiB" }
}
specialization "s" {
  source   = "s.nx"
  pipeline = "r0-basic"
  static   = { program = stage.import.value }
  stage "import" {
    run    = "bpf.import"
    inputs = { program = rawfile("filter.txt") }
  }
}`

func importingJob(t *testing.T, dir string) *Job {
	file := testenv.Must(config.Parse(filepath.Join(dir, "p.hcl"), importing, nil))(t)
	catalog := NewCatalog(t.Context(), nil, nil, quota.Limits{Idle: time.Second}, file.Plugins)
	return testenv.Must(catalog.Jobs(file, file.Specs))(t)[0]
}

func TestAPlanHoldsNoPathAndReadsNoFileLater(t *testing.T) {
	dir := t.TempDir()
	testenv.Write(t, dir, "filter.txt", "1\nwrong\n")
	job, artifacts := importingJob(t, dir), plan.NewArtifacts()
	p := testenv.Must(job.Imports.Plan(Binding{Publish: job.Imported, Limits: job.Limits}, artifacts))(t)
	testenv.Check(t, os.RemoveAll(dir))
	if encoded := testenv.Must(json.Marshal(p))(t); bytes.Contains(encoded, []byte("filter.txt")) {
		t.Errorf("the plan is %s", encoded)
	}
	want := quota.Limits{Memory: 3 << 30, Output: quota.DefaultLimits().Output, Time: time.Minute, Idle: time.Second}
	if got := p.Steps[0].Providers[0].Limits; got != want {
		t.Errorf("the limits are %+v", got)
	}

	refusal := diag.List{{Place: diag.Place{Artifact: "program", Line: 2}}}
	job.Imports.PlaceInFiles(p, &plan.Result{Steps: []plan.StepResult{{Diagnostics: refusal}}}, artifacts)
	if place := refusal[0].Place; filepath.Base(place.File) != "filter.txt" || place.Snippet != "wrong" {
		t.Errorf("the refusal is at %+v", place)
	}
}

func TestAMissingFileIsAMistakeWhereItIsNamed(t *testing.T) {
	_, err := importingJob(t, t.TempDir()).Imports.Plan(Binding{}, plan.NewArtifacts())
	if problem.ClassOf(err) != problem.Invalid || diag.From(err)[0].Place.Line != 12 {
		t.Errorf("got %v", err)
	}
}

func TestStagesForTakesOnlyWhatIsNeeded(t *testing.T) {
	pipeline := config.BuiltIn("r0-proved")
	var names []string
	for _, stage := range StagesFor(pipeline.Publish[bundle.Residual], pipeline.Stages) {
		names = append(names, stage.Name)
	}
	if !slices.Equal(names, []string{"certify", "admit", "evaluate", "residualize"}) {
		t.Errorf("got %q", names)
	}
}
