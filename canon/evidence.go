package canon

// EvidenceDomain opens [Evidence].
const EvidenceDomain Domain = nauxPrefix + "residual-evidence:r0d:v1"

// Evidence ties a residual to all that it was made from. Its file is sealed: see [Seal].
type Evidence struct {
	Schema        Version
	ReplayPolicy  Version
	Source        Hash
	Semantics     Hash
	B0Request     Hash
	Certificate   Hash
	Request       Hash
	Evaluation    Hash
	Steps         uint64
	Residual      Hash
	ResidualNodes uint64
	ResidualBytes uint64
}

// Encode returns the encoding of e, without a seal.
func (e *Evidence) Encode() []byte {
	w := newWriter(EvidenceDomain)
	w.version(e.Schema)
	w.version(e.ReplayPolicy)
	for _, h := range []Hash{e.Source, e.Semantics, e.B0Request, e.Certificate, e.Request, e.Evaluation} {
		w.hash(h)
	}
	w.u64(e.Steps)
	w.hash(e.Residual)
	w.u64(e.ResidualNodes)
	w.u64(e.ResidualBytes)
	return w.b
}

// DecodeEvidence reads evidence, without its seal.
func DecodeEvidence(b []byte) (*Evidence, error) {
	r := newReader(b, EvidenceDomain)
	return decoded(r, &Evidence{
		Schema: r.version(), ReplayPolicy: r.version(), Source: r.hash(), Semantics: r.hash(),
		B0Request: r.hash(), Certificate: r.hash(), Request: r.hash(), Evaluation: r.hash(), Steps: r.u64(),
		Residual: r.hash(), ResidualNodes: r.u64(), ResidualBytes: r.u64(),
	})
}
