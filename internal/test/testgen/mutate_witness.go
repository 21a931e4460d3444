package testgen

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

// MutateWitness returns a witness with one part changed, which may not decode.
func MutateWitness(r *inputs.Source, file []byte) []byte {
	w, _ := canon.DecodeWitness(file)
	claim, i := &w.Claims[r.IntN(len(w.Claims))], r.IntN(len(w.Patterns))
	switch roll := r.IntN(7); {
	case roll == 0 && len(claim.Hints) > 0:
		claim.Hints[r.IntN(len(claim.Hints))] = inputs.Pick(r, []canon.Hint{0, 1, 2, canon.Run})
	case roll == 1:
		claim.Source = inputs.Pick(r, w.Claims).Source
	case roll == 2:
		claim.Arguments[r.IntN(len(claim.Arguments))] = uint32(i)
	case roll == 3:
		w.Patterns[i] = canon.Pattern{Kind: canon.AnyPattern}
	case roll == 4:
		w.Patterns[i] = canon.Pattern{Kind: canon.ParameterPattern, Index: uint32(r.IntN(4))}
	case w.Patterns[i].Kind == canon.KnownPattern && canon.ToCore(w.Patterns[i].Value).IsScalar():
		v := neighbour(r, canon.ToCore(w.Patterns[i].Value))
		w.Patterns[i].Value = canon.FromCore(v, v.ScalarType())
	default:
		w.Patterns[i] = canon.Pattern{Kind: canon.KnownPattern, Value: canon.I64(r.IntN(3))}
	}
	return w.Encode()
}
