package heaps

import (
	"bytes"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

// This file makes the mistakes that a specializer could make about memory: it takes two objects for one or one
// for two, loses or moves a store, or uses what a cell held earlier.

// A forgery changes one block of a program.
type forgery struct {
	*inputs.Source
	block *core.Block
	// types has every local of the block's function.
	types map[core.Local]*core.Type
}

// Forge returns a verified program that treats memory a little otherwise than the given one, or nil if it finds none.
func Forge(r *inputs.Source, file []byte) []byte {
	const tries = 20
	for range tries {
		p, _ := canon.DecodeProgram(file)
		// A function or a block is the likelier to run, the earlier it is.
		f := p.Functions[min(r.IntN(len(p.Functions)), r.IntN(len(p.Functions)))]
		blocks := slices.Collect(f.Body.Blocks())
		block := blocks[min(r.IntN(len(blocks)), r.IntN(len(blocks)))]
		forgery{r, block, f.LocalTypes()}.change()
		core.Infer(p)
		if forged := canon.EncodeProgram(p); core.Verify(p) == nil && !bytes.Equal(forged, file) {
			return forged
		}
	}
	return nil
}

// change changes a Let or the exit. It favours calls and stores, which decide what is handed over.
func (f forgery) change() {
	lets := f.block.Lets
	i := f.IntN(len(lets) + 1)
	for f.IntN(4) > 0 && i < len(lets) && lets[i].Value.Kind != core.Call && lets[i].Value.Operation != core.OpStore {
		i++
	}
	if i == len(lets) {
		f.changeReference(i, f.block.Exit.Args)
		return
	}
	let, op := &lets[i], lets[i].Value.Operation
	switch roll := f.IntN(4); {
	case let.Value.Kind == core.Call && roll > 0:
		f.changeReference(i, let.Value.Args)
	case roll == 0:
		moved := *let
		f.block.Lets = slices.Insert(slices.Delete(lets, i, i+1), f.IntN(len(lets)), moved)
	case roll == 1 && op == core.OpSame:
		let.Value = core.RValue{Kind: core.Use, Args: []core.Operand{core.Literal(core.BoolValue(f.IntN(2) == 0))}}
	case roll < 3 && let.Type.Kind() == core.KindUnit: // the Let stays, so that claims still fit the locals
		let.Value = core.RValue{Kind: core.Use, Args: []core.Operand{{}}}
	case roll == 1 || op == core.OpNew:
		let.Value = core.RValue{Kind: core.Use, Args: []core.Operand{f.earlier(let.Type, let.Local)}}
	default:
		f.changeReference(i, let.Value.Args)
	}
}

// changeReference changes one of the operands of Let i to another of its type, which for a node may be a new one.
func (f forgery) changeReference(i int, args []core.Operand) {
	var references []*core.Operand
	for j, arg := range args {
		if arg.IsLocal() && f.types[arg.Local()].Kind() == core.KindForeign {
			references = append(references, &args[j])
		}
	}
	if len(references) == 0 {
		return
	}
	arg, fresh := inputs.Pick(f.Source, references), slices.Max(slices.Collect(maps.Keys(f.types)))+1
	if t := f.types[arg.Local()]; !t.Equal(NodeType) || f.IntN(2) == 0 {
		*arg = f.earlier(t, fresh)
		return
	}
	one := []core.Operand{Number(newNode), Number(1)}
	allocation := core.RValue{Kind: core.Operate, Operation: core.OpNew, Args: one}
	*arg = core.Read(fresh)
	f.block.Lets = slices.Insert(f.block.Lets, i, core.Let{Local: fresh, Type: NodeType, Value: allocation})
}

// earlier returns a local of a type whose number is below a limit, or else a zero. Neither need be allowed there.
func (f forgery) earlier(t *core.Type, limit core.Local) core.Operand {
	misfits := func(l core.Local) bool { return l >= limit || !f.types[l].Equal(t) }
	candidates := slices.DeleteFunc(slices.Sorted(maps.Keys(f.types)), misfits)
	if len(candidates) == 0 {
		return Number(0)
	}
	return core.Read(inputs.Pick(f.Source, candidates))
}

// ForgeWitness returns a witness that says something else of the heap, if it can find one, and which may not decode.
func ForgeWitness(r *inputs.Source, file []byte) []byte {
	w, _ := canon.DecodeWitness(file)
	claim := &w.Claims[r.IntN(len(w.Claims))]
	// uses has each place where the claim names a pattern.
	var uses []*uint32
	for i := range claim.Arguments {
		uses = append(uses, &claim.Arguments[i])
	}
	for _, caller := range claim.Callers {
		for i := range caller.Locals {
			uses = append(uses, &caller.Locals[i])
		}
	}
	for _, object := range claim.Objects {
		for i := range object.Cells {
			uses = append(uses, &object.Cells[i].Value)
		}
	}
	use := inputs.Pick(r, uses)
	replace := func(p canon.Pattern) { *use, w.Patterns = uint32(len(w.Patterns)), append(w.Patterns, p) }
	switch roll, old := r.IntN(7), w.Patterns[*use]; {
	case roll < 3 && old.Kind == canon.ObjectPattern: // one object becomes two
		replace(canon.Pattern{Kind: canon.ObjectPattern, Index: uint32(len(claim.Objects))})
		claim.Objects = append(claim.Objects, claim.Objects[old.Index])
	case roll == 0 && len(claim.Objects) > 0:
		object := &claim.Objects[r.IntN(len(claim.Objects))]
		object.Cells = object.Cells[:r.IntN(len(object.Cells)+1)]
	case roll == 1 && len(w.Kept) > 0:
		w.Kept = w.Kept[1:]
	case roll == 3:
		replace(canon.Pattern{Kind: canon.AnyPattern})
	case roll == 4:
		replace(canon.Pattern{Kind: canon.ZeroPattern})
	default:
		*use = *inputs.Pick(r, uses)
	}
	return w.Encode()
}
