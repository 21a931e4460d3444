package e2e

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nauxflow/nauxflow/internal/test/servers"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

var fleetTenants = flag.Int("tenants", 10, "how many tenants the fleet and a local run are compared on")

// TestFleet has all the tests that need the servers, which take seconds to start.
func TestFleet(t *testing.T) {
	t.Parallel()
	tools := fleetTools{
		servers: servers.ForTest(t),
		relay:   testenv.Build(t, "./cmd/nauxflow-fleet"),
		standin: testenv.Build(t, "./host/testprograms/standin"),
	}
	// A case has a rig with each of some kinds of store.
	either, folder, s3 := []string{"folder", "s3"}, []string{"folder"}, []string{"s3"}
	for _, c := range []struct {
		name  string
		kinds []string
		test  func(*rig)
	}{
		{"KilledWorker", folder, (*rig).testKilledWorker},
		{"NoWorker", folder, (*rig).testNoWorker},
		{"DeadWorker", folder, (*rig).testDeadWorker},
		{"OtherStore", folder, (*rig).testWorkerWithOtherStore},
		{"SameAsLocal", either, (*rig).testSameAsLocal},
		{"LargeArtifacts", s3, (*rig).testLargeArtifacts},
		{"Generate", folder, (*rig).testGenerate},
		{"SecondMachine", either, (*rig).testSecondMachine},
		{"DamagedStore", either, (*rig).testDamagedStore},
		{"LyingWorker", folder, (*rig).testLyingWorkers},
		{"Plugins", folder, (*rig).testWorkersPlugins},
		{"KilledSubmitter", s3, (*rig).testKilledSubmitter},
		{"Interrupt", folder, (*rig).testInterrupt},
		{"WrongSettings", s3, (*rig).testWrongSettings},
		{"CredentialsFileAndTLS", s3, (*rig).testCredentialsFileAndTLS},
	} {
		for _, kind := range c.kinds {
			t.Run(c.name+"/"+kind, func(t *testing.T) {
				t.Parallel()
				c.test(newRig(t, tools, kind))
			})
		}
	}
}

// The cache is off, since which tenant first runs a stage that all share is a matter of chance.
func (r *rig) testSameAsLocal() {
	r.declareTenants(*fleetTenants, "r0", true)
	want, _ := r.comparableReport(1, "local", "run", "fleet.hcl", "--no-cache", "--keep", "local-kept")
	if published := len(testenv.Glob(r, r.path("local/s/*"))); published != *fleetTenants {
		r.Fatalf("a local run published %d tenants", published)
	}
	workers := []*background{r.startWorker(), r.startWorker()}
	// Each kind of store tries one kind of trust.
	trusted := strings.HasPrefix(r.store, "s3:")
	arguments := r.onFleet("fleet.hcl", "--no-cache", "--keep", "kept", fmt.Sprint("--trust-fleet=", trusted))
	got, fleet := r.comparableReport(1, "fleet", arguments...)
	r.sameFiles("local", "fleet")
	r.sameFiles("local-kept", "kept")
	if difference := cmp.Diff(want, got); difference != "" {
		r.Errorf("the reports differ:\n%.3000s", difference)
	}
	first, second := fleet.Workers[workers[0].name()], fleet.Workers[workers[1].name()]
	if fleet.Trusted != trusted || first.Specializations+second.Specializations != *fleetTenants+1 {
		r.Errorf("the report says of the fleet: %+v", fleet)
	}
	for _, worker := range workers {
		worker.interrupt()
		worker.endsWith(0)
	}
}

// These artifacts are too large for a parcel, and each is an object of its own.
func (r *rig) testLargeArtifacts() {
	r.write("table.nx", "fn main(table: [F64], k: I64, i: I64) -> F64 { table[i +% k] }")
	r.write("table.json", `{"table": [`+strings.Repeat("0.5, ", 20_000)+"1]}")
	r.write("table.hcl", `specialization "s" {
		for_each    = { a = 1, b = 2 }
		source      = "table.nx"
		static_file = "table.json"
		static      = { k = each.value }
		pipeline    = "r1"
	}`)
	r.run(0, "run", "table.hcl", "--no-cache", "--out", "local")
	r.startWorker()
	r.run(0, r.onFleet("table.hcl", "--out", "checked")...).says("the trusted steps and the gate ran on this machine")
	r.run(0, r.onFleet("table.hcl", "--out", "trusted", "--trust-fleet")...).says("the gate ran on the workers")
	r.sameFiles("local", "checked")
	r.sameFiles("local", "trusted")
}

func (r *rig) testGenerate() {
	r.write("go.hcl", `specialization "s" {
		for_each = { a = 1, b = 2 }
		source   = "scale.nx"
		static   = { k = each.value }
		pipeline = "r1"
		go {
			file    = "scale/scale_gen.go"
			func    = "Scale"
			package = "scale"
		}
	}`)
	r.write("scale/doc.go", "package scale\n")
	r.run(0, "generate", "go.hcl", "--no-cache")
	want := r.read("scale/scale_gen.go")
	generate := func(says string, flags ...string) {
		r.Helper()
		if err := os.Remove(r.path("scale/scale_gen.go")); err != nil {
			r.Fatal(err)
		}
		r.run(0, append([]string{"generate", "go.hcl", "--fleet", r.queue, "--store", r.store}, flags...)...).says(says)
		if got := r.read("scale/scale_gen.go"); got != want {
			r.Errorf("%v: the fleet's Go is:\n%s", flags, got)
		}
	}
	r.startWorker()
	generate("the gate ran on this machine")
	generate("the gate ran on the workers", "--trust-fleet")
	r.queue += "-liar"
	r.startLiar("repeat")
	generate("a worker's result was rejected")
}

func (r *rig) testSecondMachine() {
	const tenants = 2
	r.declareTenants(tenants, "r1", false)
	onlyTrustedStepsRun := func() {
		r.Helper()
		r.cache = r.TempDir()
		ran := operationsRun(r.report(0, "fleet.hcl", "--store", r.store, "--out", "second"))
		if !maps.Equal(ran, map[string]int{"equiv.check": tenants, "gogen.emit": tenants}) {
			r.Errorf("a machine with an empty cache ran %v", ran)
		}
		r.sameFiles("out", "second")
	}
	r.run(0, "run", "fleet.hcl", "--store", r.store)
	onlyTrustedStepsRun()

	// A machine whose own cache is full fills an empty store.
	r.store += "/from-a-cache"
	r.run(0, "run", "fleet.hcl", "--store", r.store)
	onlyTrustedStepsRun()

	r.store += "/from-a-fleet"
	r.startWorker()
	r.run(0, r.onFleet("fleet.hcl")...)
	onlyTrustedStepsRun()
}

func (r *rig) testDamagedStore() {
	r.declareTenants(2, "r1", false)
	r.run(0, "run", "fleet.hcl", "--no-cache", "--out", "local")
	r.startWorker()
	r.run(0, r.onFleet("fleet.hcl")...)
	for folder, arguments := range map[string][]string{
		"alone":   {"run", "fleet.hcl", "--store", r.store},
		"checked": r.onFleet("fleet.hcl"),
		"trusted": r.onFleet("fleet.hcl", "--trust-fleet"),
	} {
		r.damageStore()
		r.cache = r.TempDir()
		if ran := operationsRun(r.report(0, append(arguments[1:], "--out", folder)...)); ran["r1.specialize"] != 2 {
			r.Errorf("%s: with every entry damaged, it ran %v", folder, ran)
		}
		r.sameFiles("local", folder)
	}
}

func (r *rig) testLyingWorkers() {
	r.declareTenants(2, "r1", false)
	r.run(0, "run", "fleet.hcl", "--no-cache", "--out", "local")
	useLiar := func(mode string) {
		r.queue += "-" + mode
		r.startLiar(mode)
	}

	useLiar("repeat")
	r.run(0, r.onFleet("fleet.hcl", "--out", "false-residual")...).says("a worker's result was rejected", "standin")
	r.sameFiles("local", "false-residual")

	useLiar("false-refusal")
	r.run(0, r.onFleet("fleet.hcl", "--out", "false-refusal")...)
	r.sameFiles("local", "false-refusal")

	useLiar("stray-output")
	r.run(3, r.onFleet("fleet.hcl", "--keep", "out/kept")...).says(`worker "standin" does not fit the plan`)
	r.publishedNothing()

	useLiar("false-go")
	r.run(0, r.onFleet("fleet.hcl", "--out", "false-go")...)
	r.sameFiles("local", "false-go")
	// The lie was really told: it is the flag that makes a worker's word count.
	r.run(0, r.onFleet("fleet.hcl", "--trust-fleet")...)
	if got := r.read("out/s/t0/go/residual.go"); got != "package lie\n" {
		r.Errorf("a trusted worker's Go was not taken: %s", got)
	}
}

func (r *rig) testWorkersPlugins() {
	spec := fmt.Sprintf(scaleSpec, 3)
	r.write("swapped.hcl", spec+r.swap("r0b"))
	worker := r.startWorker()
	wanted := digest(r.T, rogue(r))
	r.run(3, r.onFleet("swapped.hcl")...).says("plugin r0b was not started on worker "+worker.name(), wanted)

	r.queue += "-bare"
	bare := r.machine(r.T)
	bare.bin = r.TempDir()
	copyExecutable(r.T, filepath.Join(r.bin, "nauxflow"), filepath.Join(bare.bin, "nauxflow"))
	worker = r.startWorkerOn(bare)
	r.run(3, r.onFleet("p.hcl")...).says("plugin b0 is not installed on worker " + worker.name())

	r.needConfinement()
	r.queue += "-with-plugin"
	worker = r.startWorker("--plugin", "r0b="+rogue(r))
	r.write("reads.hcl", spec+fmt.Sprintf("plugin \"r0b\" {\n  path = %q\n  read = [\".\"]\n}\n", rogue(r)))
	r.run(3, r.onFleet("reads.hcl")...).says("plugin r0b has `read` paths, which worker " + worker.name())
	r.write("forks.hcl", spec+r.swap("r0b", "fork"))
	r.run(3, r.onFleet("forks.hcl")...).says("tried to start another process", worker.name())
	r.publishedNothing()
	r.run(0, r.onFleet("swapped.hcl")...).says("stages confined by")

	r.queue += "-unconfined"
	worker = r.startWorker("--no-sandbox")
	r.run(0, r.onFleet("p.hcl")...).says("stages were NOT confined on "+worker.name(), "stages NOT confined")
}

// The host starts itself for every stage, so it would pay for these libraries' start-up at every stage.
func TestOnlyTheRelayLinksTemporalAndS3(t *testing.T) {
	t.Parallel()
	linked := goCommand(t, testenv.Path(), "list", "-deps", "./cmd/nauxflow")
	for _, library := range []string{"go.temporal.io", "github.com/minio", "github.com/aws"} {
		if strings.Contains(linked, library) {
			t.Errorf("nauxflow links %s", library)
		}
	}
}

func TestAStoreNeedsNoServer(t *testing.T) {
	t.Parallel()
	testenv.SkipIfShort(t)
	p := newProject(t)
	p.run(0, "run", "p.hcl", "--store", "shared store")
	p.cache = t.TempDir()
	ran := operationsRun(p.report(0, "p.hcl", "--store", "shared store"))
	if len(ran) != 1 || ran["r0d.validate"] != 1 {
		t.Errorf("a machine with an empty cache ran %v", ran)
	}
	p.run(0, "run", "p.hcl", "--store", "p.hcl").says("going on without the store", "not a directory")
	p.run(3, "run", "p.hcl", "--store", "p.hcl", "--fleet", "queue").says("error[StoreUnavailable]")

	p.run(2, "run", "p.hcl", "--store", "gs://bucket").says("neither a folder nor s3://")
	p.run(2, "run", "p.hcl", "--fleet", "queue").says("--fleet needs a store")
	p.run(2, "run", "p.hcl", "--trust-fleet").says("--trust-fleet needs a fleet")
	p.run(2, "worker", "--fleet", "queue").says("a worker needs a queue and a store")

	p.cache = "s3://bucket/prefix"
	p.run(0, "run", "p.hcl").says("NAUXFLOW_CACHE is a URL", "--store")
	if _, err := os.Stat(p.path("s3:")); err == nil {
		t.Error("a URL was taken for a folder")
	}
}
