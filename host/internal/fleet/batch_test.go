package fleet

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/store"
	"github.com/nauxflow/nauxflow/internal/relay"
	"github.com/nauxflow/nauxflow/internal/test/servers"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

var heavyJobs = flag.Int("heavy", 3, "how many jobs fill a batch each; past 1500, the workflow continues as new")

var heavyInput = bytes.Repeat([]byte("heavy "), heavyBatch/6+1)

// numbers are jobs whose answer is their own input, backwards. Every seventh light one is not sent.
type numbers struct {
	t *testing.T
	// The first jobs, up to heavy, have an input that fills a batch.
	count, heavy int
	collected    atomic.Int32
}

func (n *numbers) Count() int { return n.count }

func (n *numbers) input(index int) []byte {
	if index < n.heavy {
		return heavyInput
	}
	return []byte("job " + strconv.Itoa(index))
}

func (n *numbers) Prepare(_ context.Context, index int) (Item, bool) {
	if index >= n.heavy && index%7 == 0 {
		n.collected.Add(1)
		return Item{}, false
	}
	return itemOf(n.input(index)), true
}

func (n *numbers) Collect(ctx context.Context, index int, delivery Delivery) {
	n.collected.Add(1)
	output, err := delivery.Output(ctx, digestIn(delivery.Result), 2*heavyBatch)
	if err != nil || !bytes.Equal(output, backwards(n.input(index))) {
		n.t.Errorf("job %d got %.40q: %v", index, output, err)
	}
}

func (n *numbers) Fail(_ context.Context, index int, err error) {
	n.t.Errorf("job %d: %v", index, err)
}

// itemOf returns an item whose body is the digest of its one artifact.
func itemOf(content []byte) Item {
	digest := canon.HashOf(content)
	return Item{Body: fmt.Appendf(nil, "%q", digest), Artifacts: map[canon.Hash][]byte{digest: content}}
}

func digestIn(body json.RawMessage) (digest canon.Hash) {
	_ = json.Unmarshal(body, &digest) // no artifact has the zero digest
	return digest
}

func backwards(content []byte) []byte {
	reversed := make([]byte, len(content))
	for i, b := range content {
		reversed[len(content)-1-i] = b
	}
	return reversed
}

func reverseInput(_ context.Context, job Delivery) (Item, error) {
	input, err := job.Input(digestIn(job.Job))
	return itemOf(backwards(input)), err
}

func folderStore(t *testing.T) *store.Store {
	return testenv.Must(store.Open(t.Context(), t.TempDir(), nil))(t)
}

func TestEachJobGetsItsOwnResult(t *testing.T) {
	for _, setting := range servers.ForTest(t).Environment() {
		if name, value, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "TEMPORAL_") {
			t.Setenv(name, value)
		}
	}
	t.Setenv("TEMPORAL_CONFIG_FILE", filepath.Join(t.TempDir(), "absent"))
	client := testenv.Must(relay.Start(testenv.Build(t, "./cmd/nauxflow-fleet"), os.Stderr))(t)
	defer client.Close()
	if err := client.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	fleet := &Fleet{Queue: "queue", Relay: client, Store: folderStore(t), Log: hclog.NewNullLogger(), Parallel: 4}
	serving, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- fleet.Serve(serving, "worker", reverseInput) }()

	// That is more batches than may be pending at once, with several jobs in each.
	jobs := &numbers{t: t, count: 3*wantedBatches + 20 + *heavyJobs, heavy: *heavyJobs}
	err := fleet.Submit(t.Context(), jobs)
	if err != nil || int(jobs.collected.Load()) != jobs.count {
		t.Errorf("%d of %d jobs were collected: %v", jobs.collected.Load(), jobs.count, err)
	}
	stop()
	if err := <-served; err != nil {
		t.Error(err)
	}
}

// A submitter finds its earlier run by the manifest's digest.
func TestTheSameJobsGiveTheSameBatches(t *testing.T) {
	shared := folderStore(t)
	pack := func(count, parallel int) ([]packedBatch, canon.Hash) {
		fleet := &Fleet{Store: shared, Parallel: parallel}
		batches := testenv.Must(fleet.packAll(t.Context(), &numbers{t: t, count: count, heavy: 2}))(t)
		return batches, testenv.Must(writeManifest(t.Context(), shared, batches))(t)
	}
	batches, manifest := pack(1000, 1)
	if _, again := pack(1000, 8); again != manifest {
		t.Error("the manifest depends on the number of goroutines")
	}
	if _, other := pack(1001, 1); other == manifest {
		t.Error("other jobs have the same manifest")
	}
	// Two heavy jobs are alone, and then come the rest of their stretch of five, and a whole one without job 7.
	if got := fmt.Sprint(batches[0].jobs, batches[1].jobs, batches[2].jobs, batches[3].jobs); got != firstBatches {
		t.Errorf("the first batches are %s", got)
	}
}

const firstBatches = "[0] [1] [2 3 4] [5 6 8 9]"

func TestAMalformedParcelIsAnError(t *testing.T) {
	shared := folderStore(t)
	for _, content := range []string{
		"",
		"NAUXFLOW:fleet-parcel:v0\n{}\n",
		parcelDomain + "not JSON\n",
		parcelDomain + `{"PackedSizes": [4]}` + "\nabc",
		parcelDomain + `{"PackedSizes": [-1]}` + "\nabc",
	} {
		digest := testenv.Must(shared.PutObject(t.Context(), []byte(content)))(t)
		if _, err := readParcel(t.Context(), shared, digest); err == nil {
			t.Errorf("%q was read", content)
		}
	}
}
