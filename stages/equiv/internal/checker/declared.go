package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file checks what a residual says about itself, in all of its code, whether that can
// run or not. The printer and the host act on these things without following any path.

// A foreignUse is a part of the host language that a program names: a foreign type, a place
// that it bails at, or a foreign function, with the kind of the call and its types.
type foreignUse struct {
	what string
	// number is that of the type, the place or the function.
	number int64
	// signature has the types of a call's operands, and then of its result.
	signature core.TypeKey
	// length is that of a field.
	length int64
}

const bailing = "Bail at place"

// admitDeclarations checks that the residual names nothing of the host language that the
// source does not, and that its entry declares no fault that it has no right to.
func admitDeclarations(source, residual *core.Program) error {
	allowed := map[foreignUse]bool{}
	for _, use := range surveyOf(source).uses {
		allowed[use] = true
	}
	found, bailsAnywhere := surveyOf(residual), source.NeedsX3()
	if found.unprintable != nil {
		return onlyInSource(found.unprintable)
	}
	for _, use := range found.uses {
		if !allowed[use] && (!bailsAnywhere || use.what != bailing || use.number < 0) {
			return notOfSource(use)
		}
	}
	needed := leastEffects(residual)
	for _, fault := range residual.Function(residual.Entry).Effects {
		// A residual may keep its source's declarations, but for Bail: that one puts a call of the
		// original, and its static values, into the generated Go.
		isKept := fault != core.Bail && slices.Contains(source.Function(source.Entry).Effects, fault)
		if !isKept && !slices.Contains(needed, fault) {
			return falseEffect(fault)
		}
	}
	return nil
}

// leastEffects returns the faults that the code under a program's entry calls for.
func leastEffects(p *core.Program) []core.Fault {
	bare := &core.Program{Entry: p.Entry}
	for _, f := range p.Functions {
		withoutEffects := *f
		withoutEffects.Effects = nil
		bare.Functions = append(bare.Functions, &withoutEffects)
	}
	core.Infer(bare)
	return bare.Function(bare.Entry).Effects
}

// A survey lists the foreign uses of a program, in the order of its code.
type survey struct {
	uses      []foreignUse
	seenTypes map[core.TypeKey]bool
	// unprintable is a question that the program asks, or a wrap whose site is not a negative literal, or nil.
	unprintable *core.Operation
}

func surveyOf(p *core.Program) survey {
	s := survey{seenTypes: map[core.TypeKey]bool{}}
	for _, f := range p.Functions {
		s.addTypes(typesOf(f.Params))
		s.addTypes([]*core.Type{f.Result})
		locals := f.LocalTypes()
		for block := range f.Body.Blocks() {
			for i := range block.Lets {
				s.addLet(&block.Lets[i], locals)
			}
			if block.Exit.Fault == core.Bail {
				s.uses = append(s.uses, foreignUse{what: bailing, number: block.Exit.Args[0].Value().I64()})
			}
		}
	}
	return s
}

func (s *survey) addLet(let *core.Let, locals map[core.Local]*core.Type) {
	s.addTypes([]*core.Type{let.Type})
	r := &let.Value
	if r.Kind != core.Operate {
		return
	}
	lacksSite := r.Operation == core.OpWrap && (r.Args[1].IsLocal() || r.Args[1].Value().I64() >= 0)
	if lacksSite || r.Operation.IsQuestion() {
		s.unprintable = r.Operation
	}
	if r.Operation.NamesGlue() {
		glue := core.GlueOf(let, locals)
		signature := core.TupleOf(append(glue.Params, glue.Result)...).Key()
		s.uses = append(s.uses, foreignUse{r.Operation.String(), r.Args[0].Value().I64(), signature, glue.Length})
	}
}

// addTypes looks into each type once, since types can share their parts.
func (s *survey) addTypes(types []*core.Type) {
	for _, t := range types {
		if s.seenTypes[t.Key()] {
			continue
		}
		s.seenTypes[t.Key()] = true
		if t.Kind() == core.KindForeign {
			s.uses = append(s.uses, foreignUse{what: "foreign type", number: int64(t.Number())})
		}
		s.addTypes(t.Fields()) // of a tuple, or the element of a buffer
		for _, constructor := range t.Constructors() {
			s.addTypes(constructor.Fields)
		}
	}
}
