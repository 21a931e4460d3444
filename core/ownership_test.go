package core_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/core"
)

var (
	buffers = core.TupleOf(buffer, buffer, core.I64)
	boxed   = core.SumOf("Box", constructor("Box", buffer))
)

// A bufferUse is a Let of some local that uses local 0.
type bufferUse struct {
	name  string
	gives *core.Type
	value core.RValue
}

func (u bufferUse) at(local core.Local) core.Let { return let(local, u.gives, u.value) }

// usesOf returns each Let that moves local 0, of type t, and each that only reads it.
// Function 1 takes that type.
func usesOf(t *core.Type) (moves, borrows []bufferUse) {
	wrapper := core.SumOf("Wrapper", constructor("Wrap", t))
	moves = []bufferUse{
		{"use", t, use(v0)},
		{"tuple", core.TupleOf(t), tuple(v0)},
		{"construct", wrapper, construct(wrapper, 0, v0)},
		{"call", core.Unit, call(1, v0)},
	}
	if t == buffer {
		moves = append(moves, bufferUse{"set", buffer, operate(core.OpSet, v0, one, one)})
		borrows = append(borrows,
			bufferUse{"foreign step", core.Unit, operate(core.OpForeignStep, one, v0)},
			bufferUse{"len", core.I64, operate(core.OpLen, v0)},
			bufferUse{"get", core.I64, operate(core.OpGet, v0, one)})
	}
	return moves, borrows
}

// laterUsesOf returns each way to use local 0 in a function that gives t.
func laterUsesOf(t *core.Type) map[string]core.Block {
	// A block that must not use local 0 ends by raising.
	stop := raiseBounds(one)
	uses := map[string]core.Block{"return": returning(v0), "tail call": tailCall(0, v0)}
	moves, borrows := usesOf(t)
	for _, u := range slices.Concat(moves, borrows) {
		uses[u.name] = before(stop, u.at(2))
		uses[u.name+" in an arm"] = branch(yes, stop, before(stop, u.at(2)))
	}
	switch t {
	case buffers:
		uses["project"] = before(stop, let(2, buffer, project(v0, 0)))
	case boxed:
		uses["match"] = match(v0, arm(0, stop, 2))
	}
	return uses
}

func programOn(t *core.Type, body core.Block) *core.Program {
	f := function(body, t)
	f.Result = t
	return program(f, function(done, t))
}

func TestVerifierRejectsEveryUseAfterEveryMove(t *testing.T) {
	for _, holder := range []*core.Type{buffer, buffers, boxed} {
		moves, borrows := usesOf(holder)
		if holder == buffers {
			moves = append(moves, bufferUse{"project", buffer, project(v0, 0)})
			borrows = append(borrows, bufferUse{"project a number", core.I64, project(v0, 2)})
		}
		for later, rest := range laterUsesOf(holder) {
			for _, first := range moves {
				name := fmt.Sprintf("%s: %s, then %s", holder, first.name, later)
				wantFaults(t, name, programOn(holder, before(rest, first.at(1))), core.UseAfterSet)

				otherArm := before(raiseBounds(one), first.at(1))
				wantFaults(t, name+", on another path", programOn(holder, branch(yes, otherArm, rest)))
			}
			for _, first := range borrows {
				name := fmt.Sprintf("%s: %s, then %s", holder, first.name, later)
				wantFaults(t, name, programOn(holder, before(rest, first.at(1))))
			}
		}
	}
}

func TestVerifierGivesABufferOneOwner(t *testing.T) {
	const moved = core.UseAfterSet
	first, second := let(1, buffer, project(v0, 0)), let(2, buffer, project(v0, 1))
	number := let(3, core.I64, project(v0, 2))
	wantFaults(t, "each field once", single(lets(first, second, number), buffers))
	wantFaults(t, "a number, twice", single(lets(number, let(4, core.I64, project(v0, 2))), buffers))
	wantFaults(t, "a number, after the whole", single(lets(let(1, buffers, use(v0)), number), buffers), moved)
	wantFaults(t, "the whole, after one field and then another in an arm",
		single(before(branch(yes, lets(second), tailCall(0, v0)), first), buffers), moved)
	wantFaults(t, "twice in one tuple", single(lets(let(1, buffers, tuple(v0, v0, one))), buffer), moved)
	wantFaults(t, "twice in one call", single(tailCall(0, v0, v0), buffer, buffer), moved)
	wantFaults(t, "a sum, within its match", single(match(v0, arm(0, tailCall(0, v0), 1)), boxed), moved)

	set := func(local core.Local, o core.Operand) core.Let {
		return let(local, buffer, operate(core.OpSet, o, one, one))
	}
	wantFaults(t, "what a set gives", single(lets(set(1, v0), set(2, v1)), buffer))
	wantFaults(t, "an arm's field", single(match(v0, arm(0, lets(set(2, v1), set(3, v1)), 1)), boxed), moved)
	wantFaults(t, "in the second arm, after a move before both",
		single(before(branch(yes, done, lets(set(2, v0))), set(1, v0)), buffer), moved)
	wantFaults(t, "one local in two functions",
		program(function(lets(set(1, v0)), buffer), function(lets(set(1, v0)), buffer)))
	wantFaults(t, "a literal beside buffer 0", single(lets(set(1, v0), let(2, core.Unit, use(unit))), buffer))
	wantFaults(t, "a read-only array, twice", single(tailCall(0, v0, v0), floats, floats))
}
