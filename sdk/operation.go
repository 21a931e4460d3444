package sdk

import "context"

// A Kind says what an artifact holds. The host connects an output only to an
// input of the same kind, or of kind [KindBytes].
type Kind string

// The kinds that the stock stages exchange. A plugin may add its own.
const (
	KindBytes       Kind = "bytes" // anything at all
	KindProgram     Kind = "program"
	KindValue       Kind = "value"
	KindNames       Kind = "names"
	KindDeclaration Kind = "declaration"
	KindB0Request   Kind = "b0.request"
	KindCertificate Kind = "b0.certificate"
	KindR0Request   Kind = "r0.request"
	KindRecord      Kind = "r0b.record"
	KindLocalRecord Kind = "r0b.local_record"
	KindEvidence    Kind = "r0d.evidence"
	KindWitness     Kind = "equiv.witness"
	KindVerdict     Kind = "verdict"
	KindTestReport  Kind = "difftest.report"
	KindR1Report    Kind = "r1.report"
	KindGo          Kind = "go"
)

// A Port is one named input or output of an operation.
type Port struct {
	Name string
	Kind Kind
	// Optional marks an input that a pipeline may leave out.
	Optional bool
}

// A Signature describes an operation. Its name has the form PLUGIN.OPERATION.
type Signature struct {
	Name    string
	Summary string
	Inputs  []Port
	Outputs []Port
}

// Artifacts are canonical bytes by port name. Nobody may change the bytes.
type Artifacts map[string][]byte

// An Operation is a pure function from artifacts to artifacts.
type Operation struct {
	Signature
	// Run refuses by returning a diag.Diagnostic or a diag.List. Any other error
	// is a failure of the stage, and never a verdict. hclog.FromContext gives a
	// logger whose lines reach the host.
	Run func(ctx context.Context, inputs Artifacts) (Artifacts, error)
}
