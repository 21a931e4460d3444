package gogen

import (
	"fmt"

	"github.com/nauxflow/nauxflow/core"
)

// A frame has the values of one Core function's locals.
type frame map[core.Local]value

func (b *body) operands(locals frame, args []core.Operand) []value {
	values := make([]value, len(args))
	for i, arg := range args {
		if arg.IsLocal() {
			values[i] = locals[arg.Local()]
		} else {
			values[i] = b.literal(arg.Value())
		}
	}
	return values
}

// block prints statements that end in a return, a goto or a panic on every path.
func (b *body) block(locals frame, block *core.Block) {
	for i := range block.Lets {
		let := &block.Lets[i]
		b.startLet(let)
		locals[let.Local] = value{let.Type, b.rvalue(let, b.operands(locals, let.Value.Args))}
	}
	exit := &block.Exit
	b.startExit(exit)
	args := b.operands(locals, exit.Args)
	switch exit.Kind {
	case core.Return:
		b.give(args[0].atoms)
	case core.Raise:
		b.raise(exit.Fault)
	case core.TailCall:
		b.tailCall(b.position(exit.Callee), atomsOf(args))
	case core.If:
		b.branch(locals, exit, args[0])
	case core.Case:
		b.match(locals, exit, args[0])
	default:
		panic(fmt.Sprint("gogen: no form for the exit ", exit.Kind))
	}
}

func (b *body) rvalue(let *core.Let, args []value) []*atom {
	r := &let.Value
	switch r.Kind {
	case core.Use, core.Tuple:
		return atomsOf(args)
	case core.Project:
		return b.field(args[0], 0, int(r.Index)).atoms
	case core.Construct:
		return b.construct(let.Type, r.Index, args)
	case core.Constant:
		return b.constantArray(table{r.Array, b.narrowable[let]}, let.Type)
	case core.Apply:
		if r.Primitive == core.I64AddWrapping || r.Primitive == core.I64SubWrapping {
			return b.sum(primitiveForms[r.Primitive], atomsOf(args))
		}
		return b.apply(primitiveForms[r.Primitive], atomsOf(args), b.atomType(let.Type))
	case core.Operate:
		return b.operate(r.Operation, args, let.Type)
	case core.Call:
		return b.nestedCall(b.position(r.Callee), atomsOf(args))
	}
	panic(fmt.Sprint("gogen: no form for the rvalue ", r.Kind))
}

func (b *body) branch(locals frame, exit *core.Exit, condition value) {
	if isChoice(exit) {
		b.give(b.choice(locals, exit))
		return
	}
	b.braces("if "+condition.atoms[0].use()+" ", func() { b.block(locals, &exit.Arms[0].Body) })
	b.block(locals, &exit.Arms[1].Body)
}

// match takes the last arm for any tag that is not another's, since a caller may pass any.
func (b *body) match(locals frame, exit *core.Exit, sum value) {
	b.statement("switch " + sum.atoms[0].use() + " {")
	for i := range exit.Arms {
		b.startExit(exit)
		if i < len(exit.Arms)-1 {
			b.statement(fmt.Sprintf("case %d:", i))
		} else {
			b.statement("default:")
		}
		for j, local := range exit.Arms[i].Bindings {
			locals[local] = b.field(sum, i, j)
		}
		b.indented(func() { b.block(locals, &exit.Arms[i].Body) })
	}
	b.statement("}")
}
