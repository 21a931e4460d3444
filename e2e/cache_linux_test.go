package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func (p *project) tenants(count int) {
	p.write("p.hcl", `specialization "t" {
		for_each    = fileset("tenants", "*.json")
		source      = "scale.nx"
		static_file = "tenants/${each.key}"
	}`)
	for i := range count {
		p.write(fmt.Sprintf("tenants/%03d.json", i), fmt.Sprintf(`{"k": %d}`, i))
	}
}

// started lists the stages that ran, but for validators, which must all have run.
func (p *project) started(r report) (stages []string) {
	for _, s := range r.Specializations {
		for _, stage := range s.Stages {
			if validator := stage.Operation == "r0d.validate"; validator && stage.Status != "ran" {
				p.Errorf("the validator of %s is %s", s.Name, stage.Status)
			} else if !validator && stage.Status != "cached" {
				stages = append(stages, s.Name+" "+stage.Name)
			}
		}
	}
	return stages
}

func TestFiveHundredTenants(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := newProject(t)
	p.tenants(500)
	first := p.report(0, "p.hcl")
	for i, s := range first.Specializations {
		if s.Name != fmt.Sprintf("t/%03d.json", i) || s.Status != "admitted" {
			t.Fatalf("result %d is %+v", i, s)
		}
	}
	original := p.tree("out")
	got := p.run(0, "eval", "out/t/499.json", "--arg", "x=10").stdout
	if len(first.Specializations) != 500 || got != "9980\n" {
		t.Fatalf("there are %d results, and the last gives %s", len(first.Specializations), got)
	}
	if started := p.started(p.report(0, "p.hcl")); started != nil {
		t.Errorf("the second run started %v", started)
	}
	p.write("tenants/007.json", `{"k": -1}`)
	started := p.started(p.report(0, "p.hcl"))
	if !slices.Equal(started, []string{"t/007.json admit", "t/007.json evaluate", "t/007.json residualize"}) {
		t.Errorf("after an edit it started %v", started)
	}
	p.write("tenants/007.json", `{"k": 7}`)
	if started := p.started(p.report(0, "p.hcl")); started != nil || !maps.Equal(p.tree("out"), original) {
		t.Errorf("after undoing the edit it started %v, or gave other bytes", started)
	}
}

func TestACachedRunStartsOnlyValidators(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.copyBin(t.TempDir())
	for _, name := range []string{"b0", "r0a", "r0b", "r0c", "r0d"} {
		script := fmt.Sprintf("#!/bin/sh\necho %s >> '%s'\nexec '%s/nauxflow-%[1]s'\n",
			name, p.path("log"), testenv.Bin(t))
		testenv.Write(t, p.bin, "nauxflow-"+name, script)
	}
	p.run(0, "run", "p.hcl", "--no-sandbox")
	started := slices.Sorted(strings.FieldsSeq(p.read("log")))
	if !slices.Equal(started, []string{"b0", "r0a", "r0b", "r0c", "r0d"}) {
		t.Errorf("the first run started %v", started)
	}
	p.write("log", "")
	p.run(0, "run", "p.hcl", "--no-sandbox")
	if p.read("log") != "r0d\n" {
		t.Errorf("the second run started %q", p.read("log"))
	}
}

func TestADamagedOrSharedCacheGivesTheSameBytes(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := newProject(t)
	p.tenants(6)
	p.run(0, "run", "p.hcl", "--no-cache", "--out", "want")
	want := p.tree("want")
	if entries, _ := os.ReadDir(p.cache); len(entries) > 0 {
		t.Error("--no-cache wrote to the cache")
	}
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if out, err := p.command("run", "p.hcl").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	both.Wait()
	if !maps.Equal(p.tree("out"), want) {
		t.Error("two runs at once gave other bytes")
	}
	entries := testenv.Glob(t, p.cache, "*")
	another := testenv.Read(t, entries[0])
	for name, damage := range map[string]func([]byte) []byte{
		"flipped": func(b []byte) []byte {
			b[len(b)/2] ^= 1
			return b
		},
		"cut":     func(b []byte) []byte { return b[:len(b)/2] },
		"emptied": func([]byte) []byte { return nil }, "swapped": func([]byte) []byte { return another },
	} {
		for _, path := range entries {
			testenv.Write(t, "", path, damage(testenv.Read(t, path)))
		}
		if started := p.started(p.report(0, "p.hcl")); len(started) < 17 || !maps.Equal(p.tree("out"), want) {
			t.Errorf("with every entry %s, it started %d stages, or gave other bytes", name, len(started))
		}
	}
	p.run(0, "cache").says("holds 19 results")
	p.run(0, "cache", "prune", "--older-than", "1h").says("holds 19 results")
	testenv.Write(t, p.cache, "notes.txt", "mine")
	p.run(0, "cache", "prune").says("removed 19 results", "holds 0 results")
	testenv.Read(t, p.cache, "notes.txt")
}

func TestALyingCacheIsEvicted(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run(0, "run", "p.hcl", "--keep", "kept")
	want, record := p.tree("out"), testenv.Read(t, p.dir, "kept/s/evaluate/record")
	lie := testenv.Must(canon.DecodeRecord(record))(t)
	lie.Outcome.Facts[len(lie.Outcome.Facts)-1].Value = canon.I64(1000)
	forge := func() (path string) {
		for _, entry := range testenv.Glob(t, p.cache, "*") {
			if body, _ := canon.Unseal(testenv.Read(t, entry)); bytes.Contains(body, record) {
				body = bytes.Replace(body, record, lie.Encode(), 1)
				seal := sha256.Sum256(append(testenv.Must(hex.DecodeString(filepath.Base(entry)[:64]))(t), body...))
				path = testenv.Write(t, "", entry, append(body, seal[:]...))
			}
		}
		return path
	}
	path := forge()
	forged := testenv.Read(t, path)
	p.run(0, "run", "p.hcl", "--log-level", "debug").says("refused: specialization=s stage=validate")
	if !maps.Equal(p.tree("out"), want) || bytes.Equal(testenv.Read(t, path), forged) {
		t.Error("the lie was published, or is still cached")
	}

	// A rejection evicts what fed it even if the run then fails.
	p.write("p.hcl", p.swap("r0d", "refuse")+p.read("p.hcl"))
	p.run(1, "run", "p.hcl", "--no-sandbox")
	p.run(0, "cache").says("holds 0 results")
}

func TestOneFailureDoesNotStopTheOthers(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.tenants(10)
	p.write("tenants/003.json", "{\n  \"k\": 1.5\n}")
	overBudget := strings.Replace(fmt.Sprintf(scaleSpec, 3), "\n}", "\n  budget { max_residual_nodes = 1 }\n}", 1)
	p.write("p.hcl", p.read("p.hcl")+"\n"+overBudget)
	p.run(2, "run", "p.hcl", "--jobs", "3").says("tenants/003.json:2:", "9 admitted, 1 invalid, 1 refused",
		"max_residual_nodes = 1")
	p.run(1, "run", "p.hcl", "--only", "s", "--only", "t/001.json").says("1 admitted, 1 refused")
	if published := testenv.Glob(t, p.dir, "out", "*", "*"); len(published) != 9 {
		t.Errorf("it published %v", published)
	}
}
