package gogen

import "github.com/nauxflow/nauxflow/core"

func (b *body) branch(e *core.Exit) {
	if b.exitPicks(e, mostPicked) <= mostPicked {
		b.give("math.Float64frombits(" + b.pick(e) + ")")
		return
	}
	b.braces("if "+b.operand(e.Args[0])+" ", func() { b.block(&e.Arms[0].Body) })
	b.block(&e.Arms[1].Body)
}

func (b *body) match(e *core.Exit) {
	on, s := b.operand(e.Args[0]), b.types.of(b.localTypes[e.Args[0].Local()])
	b.line("switch ", on, ".Tag {")
	for i := range e.Arms {
		if i < len(e.Arms)-1 {
			b.line("case ", s.tags[i], ":")
		} else {
			b.line("default:")
		}
		b.indent++
		for j, local := range e.Arms[i].Bindings {
			if b.reads[local] > 0 {
				b.line(b.bind(local), " := ", on, ".", s.fields[i][j])
			}
		}
		b.block(&e.Arms[i].Body)
		b.indent--
	}
	b.line("}")
}
