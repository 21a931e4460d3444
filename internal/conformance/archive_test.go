package conformance_test

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/conformance"
	"github.com/nauxflow/nauxflow/internal/inputs"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/testgen"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/sdk/sdktest"
)

var update = flag.Bool("update", false, "write the archive again")

type recorder []conformance.Vector

// record runs operations up to the first refusal, and reports whether there was none.
func (r *recorder) record(name string, j inproc.Job, operations ...string) bool {
	for _, operation := range operations {
		v := conformance.Vector{Name: name, Operation: operation, Inputs: j.Inputs(operation)}
		outputs, err := j.Call(operation)
		if v.Outputs, v.Codes = outputs, diag.From(err).Codes(); err == nil || !conformance.NeedsProof(operation) {
			*r = append(*r, v)
		}
		if err != nil {
			return false
		}
	}
	return true
}

// current takes R0's vectors from NAUX's cases, on which the stock stages are tested
// to agree with NAUX.
func current(t *testing.T) (r recorder) {
	const largest = 24 << 10
	for i, c := range vectors.Cases(t) {
		d, budget := c.Declare(t)
		j := inproc.NewJob(c.Source, d, budget)
		if trial := maps.Clone(j); trial.Run("b0.certify") == nil && len(trial["certificate"]) > largest {
			continue
		}
		if !r.record(c.Name, j, "b0.certify", "r0a.admit") {
			continue
		}
		if r.record(c.Name, j, "r0b.evaluate_local"); !r.record(c.Name, j, "r0b.evaluate") {
			continue
		}
		if r.record(c.Name, j, "r0c.substitute"); r.record(c.Name, j, "r0c.residualize") && i%4 == 0 {
			r.record(c.Name, j, "r0d.validate", "equiv.derive", "equiv.check")
		}
	}
	for _, f := range vectors.Forgeries(t) {
		r.record(f.Name, f.Inputs(t), "r0d.validate")
	}
	for seed := range uint64(100) {
		name, j, random := fmt.Sprint("generated-", seed), inproc.Generated(seed, true), inputs.New(seed)
		if !r.record(name, j, "r1.specialize", "equiv.check", "difftest.compare", "gogen.emit") {
			continue
		}
		for range 10 {
			if m := j.With("residual", testgen.MutateProgram(random, j["residual"])); m["residual"] != nil && m.Run("difftest.compare") != nil {
				r.record(name+"-wrong", m, "equiv.check")
				break
			}
		}
	}
	for port, file := range map[string]string{"model": "lightgbm/model.txt", "program": "bpf/ipv4-udp.txt"} {
		text, operation := testenv.Read(t, testenv.Path("examples", file)), map[string]string{"model": "lightgbm.import", "program": "bpf.import"}[port]
		r.record("example", inproc.Job{port: text}, operation)
		r.record("cut-short", inproc.Job{port: text[:len(text)/2]}, operation)
	}
	slices.SortStableFunc(r, func(a, b conformance.Vector) int { return strings.Compare(a.Name, b.Name) })
	for i, v := range r {
		if v.Operation == "gogen.emit" || conformance.NeedsProof(v.Operation) {
			r[i].Outputs = nil // never compared
		}
	}
	return r
}

func TestTheArchiveIsUpToDate(t *testing.T) {
	all := current(t)
	if *update {
		var b bytes.Buffer
		w, _ := gzip.NewWriterLevel(&b, gzip.BestCompression)
		if err := gob.NewEncoder(w).Encode(all); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		testenv.Write(t, ".", "vectors.gob.gz", b.Bytes())
		t.Skip("written")
	}
	for _, op := range sdk.StockSignatures() {
		want := slices.DeleteFunc(slices.Clone(all), func(v conformance.Vector) bool { return v.Operation != op.Name })
		if !slices.EqualFunc(want, conformance.Vectors(op.Name), func(a, b conformance.Vector) bool {
			return a.Name == b.Name && slices.Equal(a.Codes, b.Codes) && maps.EqualFunc(a.Inputs, b.Inputs, bytes.Equal) && maps.EqualFunc(a.Outputs, b.Outputs, bytes.Equal)
		}) {
			t.Errorf("%s has changed: if that is meant, run go test ./internal/conformance -update", op.Name)
		}
	}
}

func TestTheStockOperationsConform(t *testing.T) {
	for _, op := range inproc.Operations() {
		sdktest.Conform(t, op)
	}
}
