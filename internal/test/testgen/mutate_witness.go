package testgen

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

// MutateWitness returns a witness with one part changed, which may not decode.
func MutateWitness(r *inputs.Source, file []byte) []byte {
	w, _ := canon.DecodeWitness(file)
	if len(w.Patterns) == 0 || r.IntN(2) == 0 {
		changeClaim(r, w, &w.Claims[r.IntN(len(w.Claims))])
	} else {
		changePattern(r, &w.Patterns[r.IntN(len(w.Patterns))])
	}
	return w.Encode()
}

func changeClaim(r *inputs.Source, w *canon.Witness, claim *canon.Claim) {
	anyPattern := func() uint32 { return uint32(r.IntN(len(w.Patterns))) }
	switch roll := r.IntN(8); {
	case roll == 0 && len(claim.Hints) > 0:
		claim.Hints[r.IntN(len(claim.Hints))] = inputs.Pick(r, []canon.Hint{0, 1, 2, canon.Run})
	case roll == 1:
		claim.Source = inputs.Pick(r, w.Claims).Source
	case roll == 2 && len(claim.Arguments) > 0:
		claim.Arguments[r.IntN(len(claim.Arguments))] = anyPattern()
	case roll == 3:
		claim.Callers = inputs.Pick(r, w.Claims).Callers
	case roll == 4 && len(claim.Callers) > 0:
		claim.Callers[r.IntN(len(claim.Callers))].Call ^= 1
	case roll == 5 && len(claim.Callers) > 0:
		if locals := inputs.Pick(r, claim.Callers).Locals; len(locals) > 0 {
			locals[r.IntN(len(locals))] = anyPattern()
		}
	case len(claim.Lengths) > 0:
		claim.Lengths[r.IntN(len(claim.Lengths))].Length += uint32(inputs.Pick(r, []int{-1, 1, positions}))
	default:
		claim.Lengths = []canon.LeastLength{{Parameter: uint32(r.IntN(3)), Length: positions}}
	}
}

func changePattern(r *inputs.Source, p *canon.Pattern) {
	switch roll := r.IntN(4); {
	case roll == 0:
		*p = canon.Pattern{Kind: canon.AnyPattern}
	case roll == 1:
		*p = canon.Pattern{Kind: canon.ParameterPattern, Index: uint32(r.IntN(4))}
	case p.Kind == canon.KnownPattern && canon.ToCore(p.Value).IsScalar():
		v := neighbour(r, canon.ToCore(p.Value))
		p.Value = canon.FromCore(v, v.ScalarType())
	case roll == 2 && (p.Kind == canon.ViewPattern || p.Kind == canon.BufferPattern):
		p.Length++
	case p.Kind == canon.ViewPattern || p.Kind == canon.ConstructorPattern || p.Kind == canon.FieldPattern:
		p.Index ^= 1
	default:
		*p = canon.Pattern{Kind: canon.KnownPattern, Value: canon.I64(r.IntN(3))}
	}
}
