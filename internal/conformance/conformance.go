// Package conformance holds what the stock operations give on a set of inputs, and
// compares another implementation with that.
package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/sdk"
)

// A Vector is one call. It has Outputs, or else the Codes of a refusal.
type Vector struct {
	Name, Operation string
	Inputs, Outputs sdk.Artifacts
	Codes           []diag.Code
}

// NeedsProof reports whether an operation may give any residual or witness that
// equiv.check admits.
func NeedsProof(operation string) bool {
	return operation == "r1.specialize" || operation == "equiv.derive"
}

// exact reports whether an operation has only one right answer.
func exact(operation string) bool {
	free := []string{"equiv.check", "difftest.compare", "gogen.emit"}
	return !NeedsProof(operation) && !slices.Contains(free, operation)
}

// A Difference is the first output that is not as it should be.
type Difference struct {
	Port      string
	Got, Want []byte
}

func (d *Difference) Error() string {
	at := 0
	for at < min(len(d.Got), len(d.Want)) && d.Got[at] == d.Want[at] {
		at++
	}
	return fmt.Sprintf(
		"the output %s differs at byte %d: it has %d bytes, with [% .8x] there, and should have %d, with [% .8x]",
		d.Port, at, len(d.Got), d.Got[at:], len(d.Want), d.Want[at:])
}

// Compare says how the result of a call departs from the vector, if it does.
func (v *Vector) Compare(outputs sdk.Artifacts, refusal diag.List) error {
	switch {
	case refusal != nil && v.Codes == nil:
		return fmt.Errorf("it refused, and should not have: %w", refusal[0])
	case refusal == nil && v.Codes != nil:
		return fmt.Errorf("it gave a result, and should have refused with %v", v.Codes)
	case refusal == nil && v.Operation == "gogen.emit":
		return checkGo(outputs["go"], v.Inputs["program"])
	case !exact(v.Operation):
		return nil
	case !slices.Equal(refusal.Codes(), v.Codes):
		return fmt.Errorf("it refused with %v, and should have with %v", refusal.Codes(), v.Codes)
	case len(outputs) > len(v.Outputs):
		return errors.New("it gave an extra output")
	}
	for _, port := range slices.Sorted(maps.Keys(v.Outputs)) {
		if !bytes.Equal(outputs[port], v.Outputs[port]) {
			return &Difference{port, outputs[port], v.Outputs[port]}
		}
	}
	return nil
}
