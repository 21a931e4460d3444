package r0c

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// substitute is C1.
func (j *job) substitute() (*core.Program, error) {
	const hint = `this pipeline takes scalars only: set pipeline = "r0" or "r1"`
	var prologue []core.Let
	for _, local := range j.staticParams() {
		value, ok := scalar(j.facts[local])
		if !ok {
			place := j.entry.ID.LocalPlace(local)
			return nil, diag.New("UnsupportedStaticSlot", "%s is static, and of type %s", place, j.types[local]).
				At(place).Try(hint)
		}
		prologue = append(prologue, use(local, value))
	}
	var body core.Block
	switch result, ok := scalar(j.result); {
	case ok:
		body.Exit = returning(core.Literal(result))
	case j.result != nil:
		return nil, diag.New("UnsupportedCompleteResult", "the result is known, and of type %s", j.entry.Result).
			At(j.entry.ID.Place()).Try(hint)
	default:
		body = j.withScalarFacts(j.entry.Body)
		body.Lets = append(prologue, body.Lets...)
	}
	residual := j.withBody(body)
	return residual, j.check(residual)
}

func (j *job) withScalarFacts(b core.Block) core.Block {
	b.Lets, b.Exit.Arms = slices.Clone(b.Lets), slices.Clone(b.Exit.Arms)
	for i, let := range b.Lets {
		if value, ok := scalar(j.facts[let.Local]); ok {
			b.Lets[i] = use(let.Local, value)
		}
	}
	for i := range b.Exit.Arms {
		b.Exit.Arms[i].Body = j.withScalarFacts(b.Exit.Arms[i].Body)
	}
	return b
}
