package r0c

import (
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/stages/r0a"
)

// Residualize is C2. Its error holds diagnostics.
func Residualize(a *r0a.Admitted, record *canon.Record) (*core.Program, error) {
	j, err := newJob(a, record)
	if err != nil {
		return nil, err
	}
	w := &rewriter{job: j, read: map[core.Local]bool{}}
	for local := range j.types {
		w.fresh = max(w.fresh, uint64(local)+1)
	}
	var body core.Block
	if j.result != nil {
		w.place = j.entry.ID.Place()
		body.Exit = returning(w.build(&body.Lets, j.result, j.entry.Result, nil))
	} else {
		body = w.rewrite(&j.entry.Body)
		static := j.staticParams()
		w.prepend(&body, static, func(i int) canon.Value { return j.facts[static[i]] })
		slices.Reverse(body.Lets)
	}
	if w.err != nil {
		return nil, w.err
	}
	residual := prune(j.withBody(body))
	return residual, j.check(residual)
}

// A rewriter goes from the end of the entry to its start, so that it knows what is
// read. The Lets of a block that it is still adding to are in reverse.
type rewriter struct {
	*job
	read  map[core.Local]bool
	fresh uint64
	// place names what is being built, and err is the first refusal.
	place string
	err   error
}

func (w *rewriter) refuse(d diag.Diagnostic) {
	if w.err == nil {
		w.err = d.At(w.place)
	}
}

// build appends the Lets that make v, and returns the operand that holds it.
func (w *rewriter) build(lets *[]core.Let, v canon.Value, t *core.Type, target *core.Local) core.Operand {
	if value, ok := scalar(v); ok {
		if target != nil {
			*lets = append(*lets, use(*target, value))
		}
		return core.Literal(value)
	}
	var r core.RValue
	fields, types := []canon.Value(nil), t.Fields()
	switch v := v.(type) {
	case canon.Tuple:
		r.Kind, fields = core.Tuple, v
	case canon.Sum:
		r = core.RValue{Kind: core.Construct, Sum: t, Index: v.Constructor}
		fields, types = v.Fields, t.Constructors()[v.Constructor].Fields
	default:
		w.refuse(diag.New("UnsupportedLiveStaticValue",
			"the residual still needs a static array, from %s, and R0 cannot write one", w.place).
			Try("%s, which reads static arrays; or make the array dynamic", useR1))
	}
	for i, field := range fields {
		r.Args = append(r.Args, w.build(lets, field, types[i], nil))
	}
	if target == nil {
		if w.fresh > math.MaxUint32 {
			w.refuse(diag.New("FreshLocalExhausted", "no local id is left for a part of %s", w.place).
				Try("number the entry's locals from 0"))
		}
		target = new(core.Local(w.fresh))
		w.fresh++
	}
	*lets = append(*lets, core.Let{Local: *target, Type: t, Value: r})
	return core.Read(*target)
}

// prepend puts before b the Lets that make each of the locals, if it is read.
func (w *rewriter) prepend(b *core.Block, locals []core.Local, value func(i int) canon.Value) {
	var lets []core.Let
	for i, local := range locals {
		if w.read[local] {
			w.place = w.entry.ID.LocalPlace(local)
			w.build(&lets, value(i), w.types[local], &local)
		}
	}
	slices.Reverse(lets)
	b.Lets = append(b.Lets, lets...)
}

// reads notes the locals among args as read.
func (w *rewriter) reads(args []core.Operand) {
	for _, arg := range args {
		if arg.IsLocal() {
			w.read[arg.Local()] = true
		}
	}
}

func (w *rewriter) rewrite(b *core.Block) core.Block {
	out := w.rewriteExit(&b.Exit)
	for _, let := range slices.Backward(b.Lets) {
		if fact := w.facts[let.Local]; fact != nil {
			w.prepend(&out, []core.Local{let.Local}, func(int) canon.Value { return fact })
		} else {
			w.reads(let.Value.Args)
			out.Lets = append(out.Lets, let)
		}
	}
	return out
}

func (w *rewriter) rewriteExit(e *core.Exit) core.Block {
	if e.Kind == core.If || e.Kind == core.Case {
		on := e.Args[0]
		if !on.IsLocal() {
			return w.rewrite(&e.Arms[on.Value().Arm()].Body)
		}
		switch fact := w.facts[on.Local()].(type) {
		case canon.Bool:
			return w.rewrite(&e.Arms[core.BoolValue(bool(fact)).Arm()].Body)
		case canon.Sum:
			arm := &e.Arms[fact.Constructor]
			out := w.rewrite(&arm.Body)
			w.prepend(&out, arm.Bindings, func(i int) canon.Value { return fact.Fields[i] })
			return out
		}
	}
	w.reads(e.Args)
	out := core.Block{Exit: *e}
	out.Exit.Arms = slices.Clone(e.Arms)
	for i := range out.Exit.Arms {
		arm := &out.Exit.Arms[i]
		arm.Body = w.rewrite(&arm.Body)
		slices.Reverse(arm.Body.Lets)
	}
	return out
}

// prune drops the functions that the entry cannot reach.
func prune(p *core.Program) *core.Program {
	reached := map[core.FunctionID]bool{p.Entry: true}
	for work := []core.FunctionID{p.Entry}; len(work) > 0; work = work[1:] {
		for n := range p.Function(work[0]).Nodes() {
			if callee, _, ok := n.Callee(); ok && !reached[callee] {
				reached[callee] = true
				work = append(work, callee)
			}
		}
	}
	p.Functions = slices.DeleteFunc(p.Functions, func(f *core.Function) bool { return !reached[f.ID] })
	return p
}
