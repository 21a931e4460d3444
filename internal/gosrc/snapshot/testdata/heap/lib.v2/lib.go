// Package lib has variables that another package cannot name.
package lib

type hidden struct{ weight int16 }

var (
	weights = map[string]hidden{"b": {-2}, "a": {1}, "": {0}}
	scale   = 3
	unused  = 4
)

// Weight reads a map of unexported types.
func Weight(name string) int { return int(weights[name].weight) }

// Scaler is reached only through the heap.
type Scaler struct{}

// Apply reads a variable.
func (Scaler) Apply(x int) int { return x * scale }

// Unused is never reached.
func Unused() int { return unused }
