package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// In Core a branch ends its function. So whatever takes a branch or a loop within one Go instruction is a function of
// its own, a helper, which is written once for each type that it is used at. The specializer unfolds it.

// A helper describes one. Two with the same name and type must have the same body.
type helper struct {
	name    string
	typ     types.Type
	results []*core.Type
	// body is given a builder and arguments of its own, which should hide those of the caller.
	body func(b *builder, args value) value
	// isDispatch says that the body has a case for each type in an interface, or each function value. It is
	// written once those are known.
	isDispatch bool
}

type helperKey struct {
	name string
	typ  types.Type
	// writer gives such an instruction helpers of its own, so that a refusal can name its line.
	writer ssa.Instruction
	mode   mode
}

// The results of many helpers.
var (
	givesBool    = []*core.Type{core.Bool}
	givesInteger = []*core.Type{core.I64}
	givesText    = []*core.Type{core.Text}
)

// help calls a helper.
func (b *builder) help(h helper, args ...operand) value {
	return b.callCore(b.helperFor(h, args), args)
}

// helpToRead is help for a helper that cannot panic and writes nothing. One copy of that serves all code.
func (b *builder) helpToRead(h helper, args ...operand) value {
	before := b.origin
	b.mode, b.writer = direct, nil
	results := b.help(h, args...)
	b.origin = before
	return results
}

func (b *builder) helperFor(h helper, args value) *function {
	key := helperKey{name: h.name, writer: b.writer, mode: b.mode}
	if h.typ != nil {
		key.typ = b.Canonical(h.typ)
	}
	if b.helpers[key] != nil {
		return b.helpers[key]
	}
	l, from, params := b.lowering, b.origin, b.typesOf(args)
	f := l.newFunction(h.name, h.results, b.mode)
	l.helpers[key] = f
	write := func() {
		b, args := l.begin(f, from, params)
		b.follow(func() value { return h.body(b, args) })
	}
	if h.isDispatch {
		l.dispatches = append(l.dispatches, write)
	} else {
		write()
		f.neverThrows = !f.mayThrow
	}
	return f
}

// here returns a helper's name for the current instruction alone, so that a Bail in it has the right line.
func (b *builder) here(name string) string { return code("%s at %s", name, b.Position(b.pos)) }
