// Package sdktest tests operations within `go test`. `nauxflow plugins test` runs the
// same vectors against a built plugin, and also proves what r1.specialize and
// equiv.derive give.
package sdktest

import (
	"testing"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/conformance"
	"github.com/nauxflow/nauxflow/sdk"
)

// Conform fails the test at the first vector on which an operation departs from the
// stock operation of the same name.
func Conform(t testing.TB, op sdk.Operation) {
	t.Helper()
	vectors := conformance.Vectors(op.Name)
	if len(vectors) == 0 {
		t.Fatalf("%s has no vectors: it is not a stock operation that a plugin can replace", op.Name)
	}
	for _, v := range vectors {
		outputs, err := op.Run(t.Context(), v.Inputs)
		if refusal := diag.From(err); err == nil || refusal != nil {
			err = v.Compare(outputs, refusal)
		}
		if err != nil {
			t.Fatalf("%s on %s: %v", op.Name, v.Name, err)
		}
	}
}
