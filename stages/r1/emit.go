package r1

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// mostInlinedTerms stops a function from growing further by taking in the variants that
// only it calls.
const mostInlinedTerms = 2 * mostLetsInARun

// An emitter writes variants as Core functions, each with its claim. Functions are
// numbered from the entry, 0, in the order that calls to them are written, and the
// locals of each from 0.
type emitter struct {
	queue    []*variant
	patterns *patternTable
	placed   map[*core.Array]placement
	origins  *originTable
	// terms counts those of the whole program.
	terms      int
	nestsCalls bool

	// Of the function being written:
	firstTerm int
	locals    core.Local
	hints     []canon.Hint
	made      canon.R1Made
}

func (s *specializer) emit(variants []*variant) (*core.Program, *canon.Witness, canon.R1Origins) {
	e := &emitter{patterns: newPatternTable(s.statics), placed: placeConstants(variants), origins: newOriginTable()}
	var made []canon.R1Made
	program, witness := &core.Program{Entry: e.id(s.entry)}, &canon.Witness{}
	for i := 0; i < len(e.queue); i++ {
		v := e.queue[i]
		f := &core.Function{ID: v.id, Result: v.stack.result}
		e.firstTerm, e.locals, e.hints, e.made = e.terms, 0, nil, canon.R1Made{}
		for _, param := range v.params {
			if param.live {
				f.Params = append(f.Params, core.Param{Local: e.bind(param), Type: param.typ})
			}
		}
		claim := e.patterns.claim(v)
		f.Body = e.block(&v.body, 0, 0)
		claim.Hints, made = e.hints, append(made, e.made)
		program.Functions, witness.Claims = append(program.Functions, f), append(witness.Claims, claim)
	}
	witness.Patterns, witness.Kept = e.patterns.all, s.keptCalls()
	// The residual must allow calls to nest as deep as its source does.
	program.Deep = s.inX2 && e.nestsCalls || e.terms > core.MaxTerms
	return program, witness, canon.R1Origins{All: e.origins.all, Residual: made}
}

func (e *emitter) id(v *variant) core.FunctionID {
	if !v.hasID {
		v.hasID, v.id = true, core.FunctionID(len(e.queue))
		e.queue = append(e.queue, v)
	}
	return v.id
}

func (e *emitter) bind(l *local) core.Local {
	l.emitted = core.Read(e.locals)
	e.made.Locals = append(e.made.Locals, e.origins.number(l.origin))
	e.locals++
	return e.locals - 1
}

func (o operand) emitted() core.Operand {
	if o.local == nil {
		return o.literal
	}
	return o.local.emitted
}

// call writes a call that pairs with a source call. unfolded counts the source calls
// since the last pairing that lie before the start of the calling variant.
func (e *emitter) call(c *call, unfolded uint64) (core.FunctionID, []core.Operand) {
	var args []core.Operand
	for i, param := range c.callee.params {
		if param.live {
			args = append(args, c.args[i].emitted())
		}
	}
	e.hints = append(e.hints, canon.Hint(unfolded+c.unfolded))
	return e.id(c.callee), args
}

func (e *emitter) let(l *local, unfolded uint64) core.Let {
	r := core.RValue{Kind: l.kind, Primitive: l.primitive, Index: l.index, Array: l.array, Operation: l.operation}
	if l.call != nil {
		r.Callee, r.Args = e.call(l.call, unfolded)
		e.nestsCalls = true
	} else {
		r.Args = make([]core.Operand, len(l.args))
		for i, arg := range l.args {
			r.Args[i] = arg.emitted()
		}
	}
	if l.kind == core.Construct {
		r.Sum = l.typ
	}
	e.terms++
	return core.Let{Local: e.bind(l), Type: l.typ, Value: r}
}

// canInline reports whether a tail call's variant can be written in the call's place.
func (e *emitter) canInline(c *call, depth int) bool {
	return c != nil && !c.isCut && !c.losesKnowledge && len(c.callee.callers) == 1 &&
		depth+c.callee.height <= core.MaxDepth && e.terms-e.firstTerm < mostInlinedTerms
}

// block writes b, which stands within depth branches.
func (e *emitter) block(b *block, depth int, unfolded uint64) (out core.Block) {
	for {
		for _, l := range b.lets {
			at, isPlaced := e.placed[l.array]
			if l.live && isPlaced {
				out.Lets = append(out.Lets, e.view(l, at)...)
			} else if l.live {
				out.Lets = append(out.Lets, e.let(l, unfolded))
			}
			if l.call != nil {
				unfolded = 0
			}
		}
		if !e.canInline(b.call, depth) {
			break
		}
		// The callee's body takes the call's place, so the checker unfolds that call too.
		callee := b.call.callee
		for i, param := range callee.params {
			param.emitted = b.call.args[i].emitted()
		}
		callee.inlined = true
		unfolded += b.call.unfolded + 1
		b = &callee.body
	}

	e.terms++
	out.Exit.Kind, out.Exit.Fault = b.exit, b.fault
	if b.call != nil {
		e.made.Exits = append(e.made.Exits, e.origins.number(b.call.origin))
		out.Exit.Callee, out.Exit.Args = e.call(b.call, unfolded)
		return out
	}
	e.made.Exits = append(e.made.Exits, e.origins.number(b.origin))
	out.Exit.Args, out.Exit.Arms = []core.Operand{b.operand.emitted()}, make([]core.Arm, len(b.arms))
	for i := range b.arms {
		arm := &out.Exit.Arms[i]
		if b.exit == core.Case {
			arm.Constructor = uint32(i)
		}
		for _, binding := range b.arms[i].bindings {
			arm.Bindings = append(arm.Bindings, e.bind(binding))
		}
		arm.Body = e.block(&b.arms[i].body, depth+1, unfolded)
	}
	return out
}
