package testgen

import (
	"bytes"
	"maps"
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

// A mutation changes one block of a program.
type mutation struct {
	*inputs.Source
	program *core.Program
	block   *core.Block
	// types has every local of the block's function.
	types map[core.Local]*core.Type
}

// MutateProgram returns a program that differs a little from a verified one, and
// verifies too. It returns nil if its one try fails.
func MutateProgram(r *inputs.Source, file []byte) []byte {
	p := Mutate(r, file)
	mutant := canon.EncodeProgram(p)
	if core.Verify(p) != nil || bytes.Equal(mutant, file) {
		return nil
	}
	return mutant
}

// Mutate decodes a verified program and tries to change it a little. What it returns need not verify.
func Mutate(r *inputs.Source, file []byte) *core.Program {
	p, _ := canon.DecodeProgram(file)
	f := inputs.Pick(r, p.Functions)
	m := mutation{Source: r, program: p, block: inputs.Pick(r, slices.Collect(f.Body.Blocks())), types: f.LocalTypes()}
	switch i := r.IntN(len(m.block.Lets) + 1); {
	case p.Deep && r.IntN(100) == 0:
		p.Deep = false
	case i < len(m.block.Lets):
		m.changeLet(i)
	default:
		m.changeExit()
	}
	core.Infer(p)
	return p
}

func (m mutation) changeLet(i int) {
	lets := m.block.Lets
	value := &lets[i].Value
	switch roll := m.IntN(10); {
	case roll == 0:
		m.block.Lets = slices.Delete(lets, i, i+1)
	case roll == 1 && i > 0:
		lets[i-1], lets[i] = lets[i], lets[i-1]
	case roll == 2:
		slices.Reverse(value.Args)
	case roll == 3 && value.Kind == core.Operate && value.Operation == core.OpSet:
		*value = core.RValue{Kind: core.Use, Args: value.Args[:1]}
	case roll == 3:
		again := lets[i]
		again.Local = m.freshLocal()
		m.block.Lets = slices.Insert(lets, i, again)
	case roll < 6 && isCheckedRead(value):
		*value = core.RValue{Kind: core.Operate, Operation: core.OpPeek, Args: value.Args}
	case roll < 8 && value.Kind == core.Apply:
		other := core.Primitive(m.IntN(64))
		if other.IsValid() && len(other.Params()) == len(value.Args) {
			value.Primitive = other
		}
	case roll < 7 && value.Kind == core.Operate:
		m.changeOperation(&lets[i])
	case roll < 7 && value.Kind == core.Call:
		value.Callee = inputs.Pick(m.Source, m.program.Functions).ID
	case roll < 7 && (value.Kind == core.Project || value.Kind == core.Construct):
		value.Index ^= 1
	case value.Kind == core.Constant:
		value.Array = m.Value(lets[i].Type).Array()
	default:
		m.changeOperand(value.Args)
	}
}

func isCheckedRead(r *core.RValue) bool {
	reads := []core.Primitive{core.ArrayGetF64, core.ArrayGetI64, core.ArrayGetByte}
	return r.Kind == core.Apply && slices.Contains(reads, r.Primitive) || r.Operation == core.OpGet
}

// changeOperation picks among the operations that have the Let's types.
func (m mutation) changeOperation(let *core.Let) {
	var args []*core.Type
	for _, arg := range let.Value.Args {
		if arg.IsLocal() {
			args = append(args, m.types[arg.Local()])
		} else {
			args = append(args, arg.Value().ScalarType())
		}
	}
	misfits := func(o *core.Operation) bool {
		result := o.Result(args, let.Type)
		return result == nil || !result.Equal(let.Type) || o.NeedsX3() != let.Value.Operation.NeedsX3() ||
			o.IsForeign() != let.Value.Operation.IsForeign()
	}
	let.Value.Operation = inputs.Pick(m.Source, slices.DeleteFunc(core.Operations(), misfits))
}

func (m mutation) changeExit() {
	b, exit := m.block, &m.block.Exit
	switch roll := m.IntN(5); {
	case roll == 0 && exit.Kind == core.If:
		slices.Reverse(exit.Arms)
	case roll == 1 && exit.Kind == core.If:
		arm := inputs.Pick(m.Source, exit.Arms).Body
		b.Lets, b.Exit = append(b.Lets, arm.Lets...), arm.Exit
	case roll == 2 && exit.Kind == core.If:
		m.hoist(&exit.Arms[m.IntN(2)].Body)
	case roll == 0 && exit.Kind == core.TailCall:
		exit.Callee = inputs.Pick(m.Source, m.program.Functions).ID
	case roll == 1 && exit.Kind == core.TailCall: // it now takes stack
		call := core.RValue{Kind: core.Call, Callee: exit.Callee, Args: exit.Args}
		result := core.Let{Local: m.freshLocal(), Type: m.program.Function(exit.Callee).Result, Value: call}
		b.Lets = append(b.Lets, result)
		b.Exit = core.Exit{Kind: core.Return, Args: []core.Operand{core.Read(result.Local)}}
	case roll < 2 && exit.Kind == core.Raise:
		exit.Fault = inputs.Pick(m.Source, []core.Fault{core.Bounds, core.Panic, core.Bail})
	default:
		m.changeOperand(exit.Args)
	}
}

// hoist moves the first Lets of an arm above its branch.
func (m mutation) hoist(arm *core.Block) {
	count := m.IntN(len(arm.Lets) + 1)
	m.block.Lets = append(m.block.Lets, arm.Lets[:count]...)
	arm.Lets = arm.Lets[count:]
}

func (m mutation) freshLocal() core.Local {
	last := core.Local(0)
	for local := range m.types {
		last = max(last, local)
	}
	return last + 1
}

func (m mutation) changeOperand(args []core.Operand) {
	if len(args) == 0 {
		return
	}
	arg := &args[m.IntN(len(args))]
	if !arg.IsLocal() {
		*arg = core.Literal(neighbour(m.Source, arg.Value()))
		return
	}
	t := m.types[arg.Local()]
	if t.IsScalar() && m.IntN(2) == 0 {
		*arg = core.Literal(m.Value(t))
		return
	}
	hasOtherType := func(l core.Local) bool { return !m.types[l].Equal(t) }
	*arg = core.Read(inputs.Pick(m.Source, slices.DeleteFunc(slices.Sorted(maps.Keys(m.types)), hasOtherType)))
}

// neighbour returns a scalar that is close to v.
func neighbour(r *inputs.Source, v core.Value) core.Value {
	switch v.Kind() {
	case core.KindBool:
		return core.BoolValue(!v.Bool())
	case core.KindI64:
		return core.I64Value(v.I64() + 2*r.Int64N(2) - 1)
	case core.KindF64:
		return core.F64Value(inputs.Pick(r, []float64{-v.F64(), math.Nextafter(v.F64(), 1)}))
	default:
		return v
	}
}
