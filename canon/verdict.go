package canon

import (
	"maps"
	"slices"
)

// VerdictDomain opens a [Verdict].
const VerdictDomain Domain = ownPrefix + "verdict:v1"

// A Verdict is a validator's word that it admits exactly these inputs. There is
// no verdict that rejects: a rejection is a refusal.
type Verdict struct {
	// Validator is the operation, such as "r0d.validate".
	Validator string
	// Inputs has the hash of the whole of each input, by port name.
	Inputs map[string]Hash
	// Steps is the work that the validator replayed or proved.
	Steps uint64
}

// Admit returns a validator's verdict on its inputs.
func Admit(validator string, inputs map[string][]byte, steps uint64) *Verdict {
	v := &Verdict{Validator: validator, Inputs: make(map[string]Hash, len(inputs)), Steps: steps}
	for name, b := range inputs {
		v.Inputs[name] = HashOf(b)
	}
	return v
}

// Encode returns the encoding of v.
func (v *Verdict) Encode() []byte {
	w := newWriter(VerdictDomain)
	w.str(v.Validator)
	writeList(w, slices.Sorted(maps.Keys(v.Inputs)), func(name string) {
		w.str(name)
		w.hash(v.Inputs[name])
	})
	w.u64(v.Steps)
	return w.b
}

// DecodeVerdict reads a verdict.
func DecodeVerdict(b []byte) (*Verdict, error) {
	r := newReader(b, VerdictDomain)
	v := &Verdict{Validator: r.str(), Inputs: map[string]Hash{}}
	last := ""
	readList(r, func() struct{} {
		name := r.str()
		if name <= last {
			r.malformed("the inputs are not in order")
		}
		v.Inputs[name], last = r.hash(), name
		return struct{}{}
	})
	v.Steps = r.u64()
	return decoded(r, v)
}
