package gogen

import (
	"maps"

	"github.com/nauxflow/nauxflow/core"
)

// arm writes one side of a branch, and then forgets what was learned in it.
func (b *body) arm(block *core.Block) {
	const mostRemembered = 16
	before := b.checked
	if b.checked = map[core.Local]int64{}; len(before) <= mostRemembered {
		maps.Copy(b.checked, before)
	}
	b.block(block)
	b.checked = before
}

func (b *body) branch(e *core.Exit) {
	condition, then, otherwise := b.operand(e.Args[0]), &e.Arms[0].Body, &e.Arms[1].Body
	if b.current.Result == core.F64 && isLeaf(then) && isLeaf(otherwise) {
		// The last split of a tree is the one that a processor can least predict.
		b.give(b.helper("pick", condition, b.operand(then.Exit.Args[0]), b.operand(otherwise.Exit.Args[0])))
		return
	}
	b.braces("if "+condition+" ", func() { b.arm(then) })
	b.block(otherwise)
}

func isLeaf(b *core.Block) bool { return len(b.Lets) == 0 && b.Exit.Kind == core.Return }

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
		b.arm(&e.Arms[i].Body)
		b.indent--
	}
	b.line("}")
}
