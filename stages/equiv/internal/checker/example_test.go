package checker_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/stages/equiv/internal/checker"
)

// Each rule of the checker has a smallest example here that only it rejects, beside one that
// is proved. testdata/switchoff.txt has what is needed to show that none is missing.

// A question is a source, with its static values and its budget of steps.
type question struct {
	t      *testing.T
	source *syntax.Unit
	static []canon.Value
	steps  uint64
	// kept is what each witness answers to keep.
	kept []canon.KeptCall
}

// ask compiles a source. Its first parameters are static, if values are given.
func ask(t *testing.T, source string, static ...canon.Value) *question {
	t.Helper()
	return &question{t: t, source: compile(t, source), static: static, steps: 100_000}
}

func compile(t *testing.T, text string) *syntax.Unit {
	t.Helper()
	return testenv.Must(syntax.Compile("test.nx", expand(text), ""))(t)
}

// A claim is for the residual function with a name. What is left out is as in the plain
// claim: the source function has the same name and arguments, and each hint is 0.
type claim struct {
	of, source string
	args       []pattern
	hints      []canon.Hint
	callers    []caller
	lengths    []canon.LeastLength
	objects    []object
}

type caller struct {
	function string
	call     uint32
	locals   []pattern
}

// A pattern holds its parts, where a canon.Pattern refers to them.
type pattern struct {
	canon.Pattern
	parts []pattern
}

func patterns(all ...pattern) []pattern { return append([]pattern{}, all...) }

func indexed(kind canon.PatternKind, index uint32, parts ...pattern) pattern {
	return pattern{canon.Pattern{Kind: kind, Index: index}, parts}
}

func known(v canon.Value) pattern { return pattern{Pattern: canon.Pattern{Value: v}} }

func number(n int64) pattern { return known(canon.I64(n)) }

func param(i uint32) pattern { return indexed(canon.ParameterPattern, i) }

func slot(i uint32) pattern { return indexed(canon.StaticPattern, i) }

func field(whole pattern, i uint32) pattern { return indexed(canon.FieldPattern, i, whole) }

func tuple(parts ...pattern) pattern { return indexed(canon.TuplePattern, 0, parts...) }

func construct(i uint32, parts ...pattern) pattern {
	return indexed(canon.ConstructorPattern, i, parts...)
}

func view(whole pattern, start, length uint32) pattern {
	p := indexed(canon.ViewPattern, start, whole)
	p.Length = length
	return p
}

func buffer(length uint32, fill pattern, elements map[uint32]pattern) pattern {
	p := indexed(canon.BufferPattern, 0, fill)
	p.Length, p.Indexes = length, slices.Sorted(maps.Keys(elements))
	for _, index := range p.Indexes {
		p.parts = append(p.parts, elements[index])
	}
	return p
}

var anything = indexed(canon.AnyPattern, 0)

func addPatterns(w *canon.Witness, all []pattern) (positions []uint32) {
	for _, p := range all {
		p.Parts = addPatterns(w, p.parts)
		positions = append(positions, uint32(len(w.Patterns)))
		w.Patterns = append(w.Patterns, p.Pattern)
	}
	return positions
}

// sourceID gives a name that the source lacks an id that it lacks too.
func (q *question) sourceID(name string) core.FunctionID {
	for _, f := range q.source.Names.Functions {
		if f.Name == name {
			return f.ID
		}
	}
	return 99
}

func (q *question) witness(residual *syntax.Unit, claims []claim) *canon.Witness {
	w := &canon.Witness{Kept: q.kept}
	for _, f := range residual.Program.Functions {
		c := claim{of: residual.Names.Function(f.ID).Name}
		if i := slices.IndexFunc(claims, func(given claim) bool { return given.of == c.of }); i >= 0 {
			c = claims[i]
		}
		if c.args == nil {
			c.args = q.plainArguments(f, f.ID == residual.Program.Entry)
		}
		if c.hints == nil {
			c.hints = make([]canon.Hint, countCalls(f))
		}
		encoded := canon.Claim{
			Residual: f.ID, Source: q.sourceID(cmp.Or(c.source, c.of)),
			Arguments: addPatterns(w, c.args), Hints: c.hints, Lengths: c.lengths,
		}
		for _, waiting := range c.callers {
			encoded.Callers = append(encoded.Callers, canon.Caller{
				Function: q.sourceID(waiting.function), Call: waiting.call, Locals: addPatterns(w, waiting.locals),
			})
		}
		for _, described := range c.objects {
			encoded.Objects = append(encoded.Objects, described.addTo(w))
		}
		w.Claims = append(w.Claims, encoded)
	}
	return w
}

func (q *question) plainArguments(f *core.Function, isEntry bool) (args []pattern) {
	if isEntry {
		for i := range q.static {
			args = append(args, slot(uint32(i)))
		}
	}
	for i := range f.Params {
		args = append(args, param(uint32(i)))
	}
	return args
}

func countCalls(f *core.Function) (count int) {
	for n := range f.Nodes() {
		if _, _, isCall := n.Callee(); isCall {
			count++
		}
	}
	return count
}

// check takes the witness through its encoding, as equiv.check does.
func (q *question) check(residual *core.Program, w *canon.Witness) (steps uint64, err error) {
	q.t.Helper()
	source := q.source.Program
	declaration := &canon.Declaration{Proof: canon.ProofBudget{ProofSteps: q.steps}}
	for i, p := range source.Function(source.Entry).Params {
		if i < len(q.static) {
			declaration.Slots = append(declaration.Slots, canon.Slot{Static: q.static[i]})
		} else {
			declaration.Slots = append(declaration.Slots, canon.Slot{Dynamic: p.Type})
		}
	}
	w = testenv.Must(canon.DecodeWitness(w.Encode()))(q.t)
	return checker.Check(checker.Problem{Source: source, Residual: residual, Declaration: declaration}, w)
}

// A verdict is the code of a rejection, and optionally a part of its message after ": ".
type verdict string

const (
	proved        verdict = "proved"
	notEquivalent         = verdict(checker.NotEquivalent)
	invalid               = verdict(checker.InvalidWitness)
	needsStack            = verdict(checker.ResidualNeedsStack)
	uncheckedRead         = verdict(checker.UncheckedRead)
	unknown               = verdict(checker.Unknown)
)

func (v verdict) saying(part string) verdict { return v + ": " + verdict(part) }

func (v verdict) is(err error) bool {
	if err == nil {
		return v == proved
	}
	code, part, _ := strings.Cut(string(v), ": ")
	first := diag.From(err)[0]
	return string(first.Code) == code && strings.Contains(first.Message, part)
}

// want checks a residual with the plain witness, but for some claims.
func (q *question) want(v verdict, residual string, claims ...claim) {
	q.t.Helper()
	unit := compile(q.t, residual)
	if _, err := q.check(unit.Program, q.witness(unit, claims)); !v.is(err) {
		q.t.Errorf("got %v, want %s, for\n%s", err, v, residual)
	}
}

// A template is a program with a $ where its source and its residual differ.
type template struct {
	t    *testing.T
	text string
}

// mainOf returns the template for the body of main, with a signature, after other declarations.
func mainOf(t *testing.T, signature string, others ...string) template {
	return template{t, strings.Join(others, "\n") + "\nfn main" + signature + " { $ }"}
}

func (p template) with(part string) string { return strings.Replace(p.text, "$", part, 1) }

// want checks one filling against another, once the source is seen to be proved against itself.
func (p template) want(v verdict, source, residual string, claims ...claim) {
	p.t.Helper()
	q := ask(p.t, p.with(source))
	q.want(proved, p.with(source))
	q.want(v, p.with(residual), claims...)
}
