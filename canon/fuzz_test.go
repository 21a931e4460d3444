package canon_test

import (
	"bytes"
	"sync"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/conformance"
	"github.com/nauxflow/nauxflow/internal/inputs"
	"github.com/nauxflow/nauxflow/internal/test/heaps"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/testgen"
	"github.com/nauxflow/nauxflow/sdk"
)

// A format is a decoder, followed by its encoder.
type format struct {
	recode  func([]byte) ([]byte, error)
	domains []canon.Domain
}

func formatOf[T any](decode func([]byte) (T, error), encode func(T) []byte, domains ...canon.Domain) format {
	return format{func(b []byte) ([]byte, error) {
		decoded, err := decode(b)
		if err != nil {
			return nil, err
		}
		return encode(decoded), nil
	}, domains}
}

var formats = map[string]format{
	"Program": formatOf(canon.DecodeProgram, func(p *core.Program) []byte {
		_ = core.Verify(p) // which must not panic either
		return canon.EncodeProgram(p)
	}, canon.ProgramDomain, canon.X1ProgramDomain),
	"ProgramX2": formatOf(canon.DecodeProgram, func(p *core.Program) []byte {
		runIfValid(p)
		return canon.EncodeProgram(p)
	}, canon.X2ProgramDomain),
	"ProgramX3": formatOf(canon.DecodeProgram, func(p *core.Program) []byte {
		runIfValid(p)
		return canon.EncodeProgram(p)
	}, canon.X3ProgramDomain),
	"ValueX2":     formatOf(canon.DecodeValue, canon.EncodeValue, canon.X2ValueDomain),
	"Value":       formatOf(canon.DecodeValue, canon.EncodeValue, canon.ValueDomain, canon.X1ValueDomain),
	"Names":       formatOf(canon.DecodeNames, canon.EncodeNames, canon.NamesDomain),
	"B0Request":   formatOf(canon.DecodeB0Request, (*canon.B0Request).Encode, canon.B0RequestDomain),
	"Certificate": formatOf(canon.DecodeCertificate, (*canon.Certificate).Encode, canon.CertificateDomain),
	"R0Request":   formatOf(canon.DecodeR0Request, (*canon.R0Request).Encode, canon.R0RequestDomain),
	"Record":      formatOf(canon.DecodeRecord, (*canon.Record).Encode, canon.RecordDomain),
	"LocalRecord": formatOf(canon.DecodeLocalRecord, (*canon.LocalRecord).Encode, canon.LocalRecordDomain),
	"Evidence":    formatOf(canon.DecodeEvidence, (*canon.Evidence).Encode, canon.EvidenceDomain),
	"Declaration": formatOf(canon.DecodeDeclaration, (*canon.Declaration).Encode, canon.DeclarationDomain),
	"Witness":     formatOf(canon.DecodeWitness, (*canon.Witness).Encode, canon.WitnessDomain),
	"WitnessV2":   formatOf(canon.DecodeWitness, (*canon.Witness).Encode, canon.WitnessV2Domain),
	"WitnessV3":   formatOf(canon.DecodeWitness, (*canon.Witness).Encode, canon.WitnessV3Domain),
	"R1ReportV2":  formatOf(canon.DecodeR1Report, (*canon.R1Report).Encode, canon.R1ReportV2Domain),
	"R1ReportV3":  formatOf(canon.DecodeR1Report, (*canon.R1Report).Encode, canon.R1ReportV3Domain),
	"Verdict":     formatOf(canon.DecodeVerdict, (*canon.Verdict).Encode, canon.VerdictDomain),
	"TestReport":  formatOf(canon.DecodeTestReport, (*canon.TestReport).Encode, canon.TestReportDomain),
	"R1Report":    formatOf(canon.DecodeR1Report, (*canon.R1Report).Encode, canon.R1ReportDomain),
}

// runIfValid shows that what the verifier accepts cannot crash the interpreter.
func runIfValid(p *core.Program) {
	interpreter, err := core.NewInterpreter(p)
	if err == nil {
		_, _ = interpreter.Run(inputs.New(0).Arguments(p), 1000)
	}
}

// samples returns a few small artifacts of each of the format's domains, unsealed.
func (f format) samples(t testing.TB) (all [][]byte) {
	for _, domain := range f.domains {
		if samples()[domain] == nil {
			t.Fatalf("there is no sample of %s", domain)
		}
		all = append(all, samples()[domain]...)
	}
	return all
}

func unsealed(file []byte) []byte {
	if domain := canon.DomainOf(file); domain == canon.CertificateDomain || domain == canon.EvidenceDomain {
		file, _ = canon.Unseal(file)
	}
	return file
}

var samples = sync.OnceValue(func() map[canon.Domain][][]byte {
	byDomain := map[canon.Domain][][]byte{}
	add := func(b []byte) {
		b = unsealed(b)
		domain := canon.DomainOf(b)
		if len(b) < 4000 && len(byDomain[domain]) < 12 {
			byDomain[domain] = append(byDomain[domain], b)
		}
	}
	for seed := range uint64(100) {
		profile := testgen.Profile(seed % 4)
		j := inproc.GeneratedIn(profile, seed)
		_ = j.Run("r1.specialize", "equiv.check")
		for _, b := range j {
			add(b)
		}
		for _, v := range testgen.Generate(seed, profile).Static {
			if v != nil {
				add(canon.EncodeValue(v))
			}
		}
	}
	for seed := range uint64(30) {
		source := heaps.Faithful(seed)
		j := inproc.NewJob(canon.EncodeProgram(source), inproc.Declare(source), canon.MaxB0Budget())
		add(j["source"])
		if len(j["source"]) < 20_000 && j.Run("r1.specialize") == nil {
			add(j["witness"])
			add(j["report"])
		}
	}
	add(canon.EncodeValue(canon.Tuple{canon.Buffer{canon.I64(1), canon.I64(2)}}))
	for _, op := range sdk.StockSignatures() {
		for _, v := range conformance.Vectors(op.Name) {
			for _, b := range v.Outputs {
				add(b)
			}
		}
	}
	const named = `type P = { x: I64 } type S = A(P) | B fn main(s: S, p: P) -> P { let q = p; q }`
	unit, _ := syntax.Compile("a.nx", named, "")
	add(canon.EncodeNames(unit.Names))
	return byDomain
})

func fuzz(f *testing.F, name string) {
	for _, sample := range formats[name].samples(f) {
		if !bytes.Equal(testenv.Must(formats[name].recode(sample))(f), sample) {
			f.Fatal("a sample does not encode back")
		}
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		again, err := formats[name].recode(b)
		if err == nil && !bytes.Equal(again, b) || err != nil && diag.From(err) == nil {
			t.Fatalf("%x gives %x, %v", b, again, err)
		}
	})
}

func FuzzProgram(f *testing.F)     { fuzz(f, "Program") }
func FuzzProgramX2(f *testing.F)   { fuzz(f, "ProgramX2") }
func FuzzValueX2(f *testing.F)     { fuzz(f, "ValueX2") }
func FuzzValue(f *testing.F)       { fuzz(f, "Value") }
func FuzzNames(f *testing.F)       { fuzz(f, "Names") }
func FuzzB0Request(f *testing.F)   { fuzz(f, "B0Request") }
func FuzzCertificate(f *testing.F) { fuzz(f, "Certificate") }
func FuzzR0Request(f *testing.F)   { fuzz(f, "R0Request") }
func FuzzRecord(f *testing.F)      { fuzz(f, "Record") }
func FuzzLocalRecord(f *testing.F) { fuzz(f, "LocalRecord") }
func FuzzEvidence(f *testing.F)    { fuzz(f, "Evidence") }
func FuzzDeclaration(f *testing.F) { fuzz(f, "Declaration") }
func FuzzWitness(f *testing.F)     { fuzz(f, "Witness") }
func FuzzVerdict(f *testing.F)     { fuzz(f, "Verdict") }
func FuzzTestReport(f *testing.F)  { fuzz(f, "TestReport") }
func FuzzR1Report(f *testing.F)    { fuzz(f, "R1Report") }
func FuzzWitnessV2(f *testing.F)   { fuzz(f, "WitnessV2") }
func FuzzR1ReportV2(f *testing.F)  { fuzz(f, "R1ReportV2") }
func FuzzProgramX3(f *testing.F)   { fuzz(f, "ProgramX3") }
func FuzzWitnessV3(f *testing.F)   { fuzz(f, "WitnessV3") }
