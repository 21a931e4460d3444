// Package vectors reads the results of NAUX's own implementation, for tests.
// testdata/vectors/README.md describes them.
package vectors

import (
	"encoding/hex"
	"encoding/json"
	"maps"
	"os"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// Bytes are written in hexadecimal.
type Bytes []byte

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Bytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.AppendDecode(nil, text)
	return err
}

// A Case is one request, taken through every slice. A slice that could not run is nil.
type Case struct {
	Name                                 string
	Source                               Bytes
	Slots                                []Bytes
	B0Budget                             [3]uint64 `json:"b0_budget"`
	R0Budget                             [5]uint64 `json:"r0_budget"`
	B0, R0A, R0B1, R0B2, R0C1, R0C2, R0D *Slice
	Runs                                 []Run
}

// A Slice has those of its fields set that the slice gives.
type Slice struct {
	Error                                                diag.Code
	Request, Certificate, Evaluation, Residual, Evidence string
	Usage                                                []uint64
	Steps                                                uint64
	Skipped, Nodes, Bytes                                int
	Node, Reason                                         string
	Value                                                Bytes
	Facts                                                []uint32
}

// A Run is what both the source and the C2 residual give for some dynamic arguments.
type Run struct {
	Dynamic       []Bytes
	Returns       Bytes
	Raises        string
	SourceSteps   uint64 `json:"source_steps"`
	ResidualSteps uint64 `json:"residual_steps"`
}

// A Program is valid if it has no Codes.
type Program struct {
	Name   string
	Codes  []diag.Code
	Source Bytes
}

// A Forgery is a bundle with some files replaced.
type Forgery struct {
	Name, Bundle string
	RejectedAt   string `json:"rejected_at"`
	Codes        []diag.Code
	Replace      map[string]Bytes
}

// Path returns the path of a file among the vectors.
func Path(elements ...string) string {
	return testenv.Path(append([]string{"testdata", "vectors"}, elements...)...)
}

// Cases returns the generated and edge cases.
func Cases(t testing.TB) []Case { return lines[Case](t, Path("cases.jsonl")) }

// Programs returns the verifier's vectors.
func Programs(t testing.TB) []Program { return lines[Program](t, Path("verifier.jsonl")) }

// Forgeries returns the attacks on bundles.
func Forgeries(t testing.TB) []Forgery { return lines[Forgery](t, Path("forgeries.jsonl")) }

// EachCase runs a subtest for each case, and for each request of NAUX's own suite
// if the shared material is there.
func EachCase(t *testing.T, test func(*testing.T, Case)) {
	each := func(t *testing.T, cases []Case) {
		for _, c := range cases {
			t.Run(c.Name, func(t *testing.T) { test(t, c) })
		}
	}
	each(t, Cases(t))
	t.Run("naux-suite", func(t *testing.T) {
		each(t, lines[Case](t, testenv.Shared(t, "vectors", "naux-suite.jsonl")))
	})
}

func lines[T Case | Program | Forgery](t testing.TB, path string) (all []T) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	decoder.DisallowUnknownFields()
	for decoder.More() {
		var line T
		if err := decoder.Decode(&line); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		all = append(all, line)
	}
	return all
}

// Declare returns the case's declaration and B0's budget.
func (c *Case) Declare(t testing.TB) (*canon.Declaration, canon.B0Budget) {
	t.Helper()
	source := testenv.Must(canon.DecodeProgram(c.Source))(t)
	b := c.R0Budget
	d := &canon.Declaration{
		R0: canon.R0Budget{
			StaticValueNodes: b[0], StaticArrayElements: b[1], Steps: b[2], ResidualNodes: b[3], ResidualBytes: b[4],
		},
		Proof: canon.ProofBudget{Variants: 1000, ProofSteps: 10_000_000, TestInputs: 50, TestSteps: 10_000},
	}
	for i, param := range source.Function(source.Entry).Params {
		slot := canon.Slot{Dynamic: param.Type}
		if c.Slots[i] != nil {
			slot = canon.Slot{Static: testenv.Must(canon.DecodeValue(c.Slots[i]))(t)}
		}
		d.Slots = append(d.Slots, slot)
	}
	return d, canon.B0Budget{Nodes: c.B0Budget[0], CallEdges: c.B0Budget[1], Iterations: uint32(c.B0Budget[2])}
}

var ports = map[string]string{
	"source.core": "source", "b0.request": "b0_request", "b0.certificate": "certificate",
	"r0.request": "r0_request", "residual.core": "residual", "r0d.evidence": "evidence",
}

// Files returns the six files of the forged bundle, by name.
func (f *Forgery) Files(t testing.TB) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	for name := range maps.Keys(ports) {
		files[name] = f.Replace[name]
		if files[name] == nil {
			files[name] = testenv.Read(t, Path("bundles", f.Bundle, name))
		}
	}
	return files
}

// Inputs returns the same files as r0d.validate takes them.
func (f *Forgery) Inputs(t testing.TB) map[string][]byte {
	t.Helper()
	inputs := map[string][]byte{}
	for name, file := range f.Files(t) {
		inputs[ports[name]] = file
	}
	return inputs
}
