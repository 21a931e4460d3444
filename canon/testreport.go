package canon

// TestReportDomain opens a [TestReport].
const TestReportDomain Domain = ownPrefix + "difftest-report:v1"

// A TestReport counts the inputs on which a source and its residual were run. There
// is no count of differences: one is a refusal.
type TestReport struct {
	Seed uint64
	// Returned and Raised count the inputs on which the two agreed.
	Returned, Raised uint64
	// Undecided counts those on which either ran out of steps or stack.
	Undecided uint64
}

// Encode returns the encoding of t.
func (t *TestReport) Encode() []byte {
	w := newWriter(TestReportDomain)
	for _, n := range []uint64{t.Seed, t.Returned, t.Raised, t.Undecided} {
		w.u64(n)
	}
	return w.b
}

// DecodeTestReport reads a report.
func DecodeTestReport(b []byte) (*TestReport, error) {
	r := newReader(b, TestReportDomain)
	return decoded(r, &TestReport{r.u64(), r.u64(), r.u64(), r.u64()})
}
