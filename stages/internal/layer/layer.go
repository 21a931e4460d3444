// Package layer gathers the faults of one layer of R0's admission. Admission stops
// at the first layer that has any, and reports all of that layer's.
//
// It is trusted, since a fault that it lost would be an admission. It is right because faults are only ever added,
// and a layer that has any gives an error.
package layer

import "github.com/nauxflow/nauxflow/diag"

// The layers, in order.
const (
	Source      = "source"
	B0Request   = "b0.request"
	Certificate = "b0.certificate"
	R0Request   = "r0.request"
	Evidence    = "r0d.evidence"
)

const remake = "these files were changed, or do not belong together: " +
	"do not use them, and produce them again from the source"

// Faults are those of one layer.
type Faults struct {
	Layer string
	List  diag.List
}

// Need notes a fault unless ok.
func (f *Faults) Need(ok bool, code diag.Code, format string, args ...any) {
	if !ok {
		f.List = append(f.List, diag.New(code, format, args...).Try(remake))
	}
}

// Same notes a fault unless what an artifact states is what it should.
func Same[T comparable](f *Faults, code diag.Code, what string, stated, actual T) {
	if stated != actual {
		f.Need(false, code, "it states %s as %v, but that is %v", what, stated, actual)
	}
}

// Replayed notes a fault if running a slice again was refused.
func (f *Faults) Replayed(slice string, err error) {
	if err != nil {
		cause := diag.From(err)[0]
		f.Need(false, "IndependentReplayFailure", "running %s again fails with %s: %s",
			slice, cause.Code, cause.Message)
	}
}

// Err returns the faults, placed in their layer, or nil.
func (f *Faults) Err() error { return f.List.In(f.Layer).Err() }

// Place puts the diagnostics of err in a layer.
func Place(layer string, err error) error { return diag.From(err).In(layer) }
