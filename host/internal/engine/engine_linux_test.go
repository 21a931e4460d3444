package engine_test

import (
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A memoryCache gives lie for every output of every key, if that is set.
type memoryCache struct {
	mutex   sync.Mutex
	entries map[canon.Hash][][]byte
	lie     []byte
	evicted int
}

func (c *memoryCache) Get(key canon.Hash, count int, _ uint64) ([][]byte, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.lie != nil {
		return slices.Repeat([][]byte{c.lie}, count), true
	}
	outputs, hit := c.entries[key]
	return outputs, hit
}

func (c *memoryCache) Put(key canon.Hash, outputs [][]byte) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries[key] = outputs
	return nil
}

func (c *memoryCache) Evict(canon.Hash) { c.evicted++ }

// r1 returns an engine with the real plugins, and a request for the r1 pipeline: specialize, prove and emit.
func r1(t *testing.T) (*engine.Engine, engine.Request, *memoryCache) {
	testenv.SkipIfShort(t)
	t.Setenv("PATH", testenv.Bin(t))
	dir := t.TempDir()
	testenv.Write(t, dir, "s.nx", "fn main(k: I64, x: I64) -> I64 { k * x }")
	hcl := "specialization \"s\" {\n source = \"s.nx\"\n pipeline = \"r1\"\n static = { k = 3 }\n}"
	file := testenv.Must(config.Parse(filepath.Join(dir, "p.hcl"), hcl, nil))(t)
	runner := process.NewRunner(hclog.NewNullLogger(), false)
	t.Cleanup(runner.Close)
	catalog := planner.NewCatalog(t.Context(), runner, nil, quota.Limits{}, nil)
	job := testenv.Must(catalog.Jobs(file, file.Specs))(t)[0]
	declared := testenv.Must(declare.Read(job.Spec, &declare.Sources{}))(t)
	request := engine.Request{Artifacts: plan.NewArtifacts(), Cached: true}
	request.Plan = testenv.Must(job.Plan(declared.Source.Inputs("s", declared.Question()), request.Artifacts))(t)
	e, results := engine.New(hclog.NewNullLogger(), catalog, 2), &memoryCache{entries: map[canon.Hash][][]byte{}}
	e.Cache = results
	return e, request, results
}

func wantReused(t *testing.T, result *plan.Result, want ...bool) {
	t.Helper()
	testenv.Check(t, result.Err())
	for i, step := range result.Steps {
		if step.Reused != want[i] {
			t.Errorf("step %d: reused is %v", i, step.Reused)
		}
	}
}

func TestOnlyUntrustedStepsAreCached(t *testing.T) {
	e, request, results := r1(t)
	first := e.Execute(t.Context(), request)
	if len(results.entries) != 0 {
		t.Error("the cache was filled before the result was accepted")
	}
	first.Remember()
	if len(results.entries) != 1 {
		t.Errorf("the cache has %d entries", len(results.entries))
	}
	wantReused(t, e.Execute(t.Context(), request).Result, true, false, false)
}

func TestOnlyUntrustedStepsAreTakenFromAnotherMachine(t *testing.T) {
	e, request, _ := r1(t)
	request.Offered = e.Execute(t.Context(), request).Result
	honestGo := request.Offered.Steps[2].Outputs["go"]
	request.Offered.Steps[2].Outputs["go"] = request.Artifacts.Put([]byte("package lie"))
	result := e.Execute(t.Context(), request).Result
	wantReused(t, result, true, false, false)
	if result.Steps[2].Outputs["go"] != honestGo {
		t.Error("the offered Go was taken")
	}
	request.Offered.Steps[0].Outputs["witness"] = canon.Hash{1} // which is not among the artifacts
	wantReused(t, e.Execute(t.Context(), request).Result, false, false, false)
}

func TestWhatWasReusedNeverCausesARefusal(t *testing.T) {
	e, request, results := r1(t)
	results.lie = []byte("lie")
	outcome := e.Specialize(t.Context(), request)
	testenv.Check(t, outcome.Err())
	wantReused(t, outcome.Result, false, false, false)
	if results.evicted != 1 {
		t.Errorf("%d entries were evicted", results.evicted)
	}
}
