package show

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/sdk"
)

// An Artifact is described by its Text if it is a program, and otherwise by Fields.
type Artifact struct {
	Kind     sdk.Kind   `json:"kind"`
	Identity canon.Hash `json:"identity"`
	Fields   []Field    `json:"fields,omitempty"`
	Text     string     `json:"text,omitempty"`
	Warnings diag.List  `json:"warnings,omitempty"`
}

// A Field is one line. A list has a field for each item, all under one name.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (a *Artifact) String() string {
	if a.Kind == sdk.KindProgram {
		return a.Text
	}
	var b strings.Builder
	for _, f := range append([]Field{{"kind", string(a.Kind)}, {"identity", a.Identity.String()}}, a.Fields...) {
		fmt.Fprintf(&b, "%-25s %s\n", f.Name, strings.ReplaceAll(f.Value, "\n", `\n`))
	}
	return b.String() + a.Text
}

func (a *Artifact) add(name, format string, args ...any) {
	a.Fields = append(a.Fields, Field{name, fmt.Sprintf(format, args...)})
}

// Of decodes an artifact of any kind. It checks nothing but the encoding, and that a
// program verifies.
func Of(file []byte) (*Artifact, error) {
	a := &Artifact{Identity: canon.IdentityOf(file)}
	unsealed, _ := canon.Unseal(file)
	switch domain := canon.DomainOf(file); domain {
	case canon.ProgramDomain, canon.X1ProgramDomain, canon.X2ProgramDomain, canon.X3ProgramDomain:
		return describe(a, sdk.KindProgram, canon.DecodeVerified, file, a.program)
	case canon.ValueDomain, canon.X1ValueDomain, canon.X2ValueDomain:
		return describe(a, sdk.KindValue, canon.DecodeValue, file, a.value)
	case canon.B0RequestDomain:
		return describe(a, sdk.KindB0Request, canon.DecodeB0Request, file, a.b0Request)
	case canon.CertificateDomain:
		return describe(a, sdk.KindCertificate, canon.DecodeCertificate, unsealed, a.certificate)
	case canon.R0RequestDomain:
		return describe(a, sdk.KindR0Request, canon.DecodeR0Request, file, a.r0Request)
	case canon.RecordDomain:
		return describe(a, sdk.KindRecord, canon.DecodeRecord, file, a.record)
	case canon.LocalRecordDomain:
		return describe(a, sdk.KindLocalRecord, canon.DecodeLocalRecord, file, a.localRecord)
	case canon.EvidenceDomain:
		return describe(a, sdk.KindEvidence, canon.DecodeEvidence, unsealed, a.evidence)
	case canon.DeclarationDomain:
		return describe(a, sdk.KindDeclaration, canon.DecodeDeclaration, file, a.declaration)
	case canon.WitnessDomain, canon.WitnessV2Domain, canon.WitnessV3Domain:
		return describe(a, sdk.KindWitness, canon.DecodeWitness, file, a.witness)
	case canon.VerdictDomain:
		return describe(a, sdk.KindVerdict, canon.DecodeVerdict, file, a.verdict)
	case canon.NamesDomain:
		return describe(a, sdk.KindNames, canon.DecodeNames, file, a.names)
	case canon.TestReportDomain:
		return describe(a, sdk.KindTestReport, canon.DecodeTestReport, file, a.testReport)
	case canon.R1ReportDomain, canon.R1ReportV2Domain, canon.R1ReportV3Domain:
		return describe(a, sdk.KindR1Report, canon.DecodeR1Report, file, a.r1Report)
	case "":
		return nil, diag.New(canon.Malformed, "this is no artifact of nauxflow's").
			Try("name a file of a bundle, or one that --keep saved")
	default:
		return nil, diag.New(canon.Malformed, "this is an artifact of the unknown kind %q", domain).
			Try("a later nauxflow may read it")
	}
}

// describe decodes a file, and has fill write what it holds into a.
func describe[T any](
	a *Artifact, kind sdk.Kind, decode func([]byte) (T, error), file []byte, fill func(T),
) (*Artifact, error) {
	decoded, err := decode(file)
	if err != nil {
		return nil, err
	}
	a.Kind = kind
	fill(decoded)
	return a, nil
}

// Tested says what a differential test found.
func Tested(r *canon.TestReport) string {
	return fmt.Sprintf("%d agreed (%d of them on a fault), and %d ran out of steps or stack",
		r.Returned+r.Raised, r.Raised, r.Undecided)
}

func (a *Artifact) program(p *core.Program) { a.Text = syntax.Print(p, nil) }

func (a *Artifact) value(v canon.Value) { a.add("value", "%s", Value(v, nil)) }

func (a *Artifact) localRecord(r *canon.LocalRecord) { a.outcome(r.Request, r.Steps, r.Outcome) }

func (a *Artifact) testReport(r *canon.TestReport) {
	a.add("seed", "%d", r.Seed)
	a.add("inputs", "%s", Tested(r))
}

func (a *Artifact) budgets(list []quota.Budget) {
	for _, b := range list {
		a.add(b.Name, "%d", b.Value)
	}
}

func (a *Artifact) b0Request(q *canon.B0Request) {
	a.add("source", "%s", q.Source)
	a.add("parameters", "%v", q.Times)
	a.budgets(quota.Budgets{B0: q.Budget}.List()[:3])
}

func (a *Artifact) certificate(c *canon.Certificate) {
	a.add("source", "%s", c.Source)
	a.add("b0 request", "%s", c.Request)
	a.add("entry", "%s %v", c.Entry.Place(), c.Times)
	a.add("used", "%d nodes, %d call edges, %d iterations", c.Used.Nodes, c.Used.CallEdges, c.Used.Iterations)
	for _, s := range c.Summaries {
		a.add("summary", "%s: reachable %v, parameters %v, control %v, result %v, %v",
			s.Function.Place(), s.Reachable, s.Params, s.Control, s.Result, s.Eligibility)
	}
	for j := range c.Judgments.All() {
		a.add("judgment", "%v %v %v", j.Time, j.Eligibility, j.Node)
	}
}

func (a *Artifact) slots(slots []canon.Slot) {
	for i, slot := range slots {
		if slot.Static != nil {
			a.add("slot", "%d: static %s", i, Value(slot.Static, nil))
		} else {
			a.add("slot", "%d: dynamic %s", i, slot.Dynamic)
		}
	}
}

func (a *Artifact) r0Request(q *canon.R0Request) {
	a.add("source", "%s", q.Source)
	a.add("b0 request", "%s", q.B0Request)
	a.add("certificate", "%s", q.Certificate)
	a.add("entry", "%s", q.Entry.Place())
	a.slots(q.Slots)
	a.budgets(quota.Budgets{R0: q.Budget}.List()[3:8])
}

func (a *Artifact) declaration(d *canon.Declaration) {
	a.slots(d.Slots)
	a.budgets(quota.Budgets{R0: d.R0, Proof: d.Proof}.List()[3:])
	for _, mark := range d.Marks {
		a.add("marked static", "parameter %d of %s", mark.Position, mark.Function.Place())
	}
}

func (a *Artifact) outcome(request canon.Hash, steps uint64, o canon.Outcome) {
	a.add("r0 request", "%s", request)
	a.add("steps", "%d", steps)
	if o.Value != nil {
		a.add("complete", "%s", Value(o.Value, nil))
	} else {
		a.add("frontier", "%v at %v", o.Frontier.Reason, o.Frontier.Node)
	}
	for _, fact := range o.Facts {
		a.add("fact", "v%d = %s", fact.Local, Value(fact.Value, nil))
	}
}

func (a *Artifact) record(r *canon.Record) {
	a.outcome(r.Request, r.Steps, r.Outcome)
	for _, skip := range r.Skipped {
		a.add("skipped", "%v at %v", skip.Reason, skip.Node)
	}
	a.add("evaluation", "%s", r.Evaluation)
}

func (a *Artifact) evidence(e *canon.Evidence) {
	a.add("source", "%s", e.Source)
	a.add("b0 request", "%s", e.B0Request)
	a.add("certificate", "%s", e.Certificate)
	a.add("r0 request", "%s", e.Request)
	a.add("evaluation", "%s", e.Evaluation)
	a.add("steps", "%d", e.Steps)
	a.add("residual", "%s", e.Residual)
	a.add("residual size", "%d nodes, %d bytes", e.ResidualNodes, e.ResidualBytes)
}

func (a *Artifact) witness(w *canon.Witness) {
	for i, p := range w.Patterns {
		text := "anything"
		switch p.Kind {
		case canon.KnownPattern:
			text = Brief(p.Value, nil)
		case canon.ParameterPattern:
			text = fmt.Sprintf("residual parameter %d", p.Index)
		case canon.TuplePattern:
			text = fmt.Sprintf("tuple of patterns %v", p.Parts)
		case canon.ConstructorPattern:
			text = fmt.Sprintf("constructor %d of patterns %v", p.Index, p.Parts)
		case canon.StaticPattern:
			text = fmt.Sprintf("static slot %d", p.Index)
		case canon.FieldPattern:
			text = fmt.Sprintf("field %d of pattern %v", p.Index, p.Parts)
		case canon.ViewPattern:
			text = fmt.Sprintf("%d elements from %d, of pattern %v", p.Length, p.Index, p.Parts)
		case canon.BufferPattern:
			text = fmt.Sprintf("buffer of %d, with patterns %v at %v and pattern %d elsewhere",
				p.Length, p.Parts[1:], p.Indexes, p.Parts[0])
		case canon.ZeroPattern:
			text = "the zero of a foreign type"
		case canon.WrapPattern:
			text = fmt.Sprintf("reference that glue %d makes of patterns %v", p.Index, p.Parts)
		case canon.ObjectPattern:
			text = fmt.Sprintf("object %d of the claim", p.Index)
		case canon.AnyPattern:
		}
		a.add("pattern", "%d: %s", i, text)
	}
	for _, c := range w.Claims {
		hints := strings.ReplaceAll(fmt.Sprint(c.Hints), fmt.Sprint(canon.Run), "run")
		a.add("claim", "residual function %d is source function %d on patterns %v; hints %s",
			c.Residual, c.Source, c.Arguments, hints)
		for _, caller := range c.Callers {
			a.add("caller", "source function %d waits at its call %d, with patterns %v",
				caller.Function, caller.Call, caller.Locals)
		}
		for _, least := range c.Lengths {
			a.add("assumes", "parameter %d has at least %d elements", least.Parameter, least.Length)
		}
		for i, object := range c.Objects {
			a.add("object", "%d: made by glue %d, with %d elements", i, object.New, object.Count)
			for _, cell := range object.Cells {
				a.add("cell", "%v holds pattern %d, and is set by glue %d", cell.Path, cell.Value, cell.Store)
			}
		}
	}
	for _, kept := range w.Kept {
		a.add("kept", "call %d, where the mask of opaque arguments is %#b", kept.Call, kept.Opaque)
	}
}

func (a *Artifact) verdict(v *canon.Verdict) {
	a.add("admitted by", "%s", v.Validator)
	for _, port := range slices.Sorted(maps.Keys(v.Inputs)) {
		a.add("input", "%s %s", v.Inputs[port], port)
	}
	a.add("steps", "%d", v.Steps)
}

func (a *Artifact) names(n *core.Names) {
	a.add("specialization", "%s", n.Title)
	a.add("file", "%s", n.File)
	for _, f := range n.Functions {
		a.add("function", "%d: %s", f.ID, f.Name)
	}
	a.Text = n.Text
}

func (a *Artifact) r1Report(r *canon.R1Report) {
	a.add("steps", "%d", r.Steps)
	for _, f := range r.Functions {
		a.add("function", "%d: unfolded %d times, %d variants, %d parameters made unknown",
			f.ID, f.Unfolded, len(f.Variants), len(f.Widened))
		for _, lookup := range f.Lookups {
			a.add("lookup", "node %d of function %d reads static data at an unknown index", lookup.Node, f.ID)
		}
		for _, v := range f.Variants {
			a.add("variant", "%d(%s)", f.ID, strings.Join(v.Arguments, ", "))
		}
	}
}
