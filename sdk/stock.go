package sdk

import (
	"slices"
	"strings"
)

// Stock returns the signature of a stock operation, such as "r0b.evaluate".
// A plugin that replaces the operation offers this very signature. Stock panics
// if there is no such operation.
func Stock(name string) Signature {
	for _, s := range StockSignatures() {
		if s.Name == name {
			return s
		}
	}
	panic("sdk: no stock operation is named " + name)
}

// Plugin returns the name of the plugin that offers the operation.
func (s Signature) Plugin() string {
	plugin, _, _ := strings.Cut(s.Name, ".")
	return plugin
}

// StockSignatures lists every operation that ships with nauxflow.
func StockSignatures() []Signature {
	var (
		source      = Port{Name: "source", Kind: KindProgram}
		declaration = Port{Name: "declaration", Kind: KindDeclaration}
		b0Request   = Port{Name: "b0_request", Kind: KindB0Request}
		certificate = Port{Name: "certificate", Kind: KindCertificate}
		r0Request   = Port{Name: "r0_request", Kind: KindR0Request}
		record      = Port{Name: "record", Kind: KindRecord}
		residual    = Port{Name: "residual", Kind: KindProgram}
		evidence    = Port{Name: "evidence", Kind: KindEvidence}
		witness     = Port{Name: "witness", Kind: KindWitness}
		verdict     = Port{Name: "verdict", Kind: KindVerdict}
		value       = Port{Name: "value", Kind: KindValue}
	)
	admitted := func(more ...Port) []Port {
		return slices.Concat([]Port{source, b0Request, certificate, r0Request}, more)
	}
	return []Signature{
		{
			"b0.certify", "decide which nodes are static and safe to run early",
			[]Port{source, {Name: "request", Kind: KindB0Request}}, []Port{certificate},
		},
		{
			"r0a.admit", "bind static values and budgets to a certificate",
			[]Port{source, b0Request, certificate, declaration}, []Port{{Name: "request", Kind: KindR0Request}},
		},
		{"r0b.evaluate", "run the static part of the program (B2)", admitted(), []Port{record}},
		{
			"r0b.evaluate_local", "run the entry alone, up to its first call (B1)",
			admitted(), []Port{{Name: "record", Kind: KindLocalRecord}},
		},
		{
			"r0c.residualize", "fold and prune the program, and seal the evidence (C2)", admitted(record),
			[]Port{residual, evidence},
		},
		{"r0c.substitute", "put scalar facts into the entry (C1)", admitted(record), []Port{residual}},
		{"r0d.validate", "replay R0 and compare every byte", admitted(residual, evidence), []Port{verdict}},
		{
			"difftest.compare", "run source and residual on seeded inputs",
			[]Port{source, declaration, residual}, []Port{{Name: "report", Kind: KindTestReport}},
		},
		{
			"r1.specialize", "unfold calls and loops into variants",
			[]Port{source, declaration}, []Port{residual, witness, {Name: "report", Kind: KindR1Report}},
		},
		{"equiv.derive", "make the witness for an R0 residual", []Port{source, declaration, residual}, []Port{witness}},
		{
			"equiv.check", "prove the residual equivalent for all inputs",
			[]Port{source, declaration, residual, witness}, []Port{verdict},
		},
		{
			"gogen.emit", "write a program as a Go package",
			[]Port{{Name: "program", Kind: KindProgram}, {Name: "names", Kind: KindNames, Optional: true}},
			[]Port{{Name: "go", Kind: KindGo}},
		},
		{
			"gogen.file", "write admitted programs as one Go file, for `nauxflow generate`",
			[]Port{{Name: "request", Kind: KindBytes}}, []Port{{Name: "go", Kind: KindGo}},
		},
		{
			"lightgbm.import", "read LightGBM's model.txt as a static value",
			[]Port{{Name: "model", Kind: KindBytes}, {Name: "options", Kind: KindBytes, Optional: true}}, []Port{value},
		},
		{
			"bpf.import", "read the output of tcpdump -ddd as a static value",
			[]Port{{Name: "program", Kind: KindBytes}}, []Port{value},
		},
		{
			"golower.lower", "lower Go functions and their static values to Core",
			[]Port{{Name: "request", Kind: KindBytes}}, []Port{{Name: "lowered", Kind: KindBytes}},
		},
	}
}
