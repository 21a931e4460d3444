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

// MutateProgram returns a program that differs a little from a verified one, and
// verifies too. It returns nil if its one try fails.
func MutateProgram(r *inputs.Source, file []byte) []byte {
	p, _ := canon.DecodeProgram(file)
	f := inputs.Pick(r, p.Functions)
	b := inputs.Pick(r, slices.Collect(f.Body.Blocks()))
	types := f.LocalTypes()
	if i := r.IntN(len(b.Lets) + 1); i < len(b.Lets) {
		mutateLet(r, p, b, i, types)
	} else {
		mutateExit(r, p, b, types)
	}
	core.Infer(p)
	if mutant := canon.EncodeProgram(p); core.Verify(p) == nil && !bytes.Equal(mutant, file) {
		return mutant
	}
	return nil
}

func mutateLet(r *inputs.Source, p *core.Program, b *core.Block, i int, types map[core.Local]*core.Type) {
	value := &b.Lets[i].Value
	switch roll := r.IntN(8); {
	case roll == 0:
		b.Lets = slices.Delete(b.Lets, i, i+1)
	case roll == 1 && i > 0:
		b.Lets[i-1], b.Lets[i] = b.Lets[i], b.Lets[i-1]
	case roll == 2:
		slices.Reverse(value.Args)
	case roll < 6 && value.Kind == core.Apply:
		if other := core.Primitive(r.IntN(64)); other.IsValid() && len(other.Params()) == len(value.Args) {
			value.Primitive = other
		}
	case roll < 5 && value.Kind == core.Call:
		value.Callee = inputs.Pick(r, p.Functions).ID
	case roll < 5 && value.Kind == core.Project:
		value.Index ^= 1
	case value.Kind == core.Constant:
		value.Array = r.Value(b.Lets[i].Type).Array()
	default:
		mutateOperand(r, value.Args, types)
	}
}

func mutateExit(r *inputs.Source, p *core.Program, b *core.Block, types map[core.Local]*core.Type) {
	switch exit, roll := &b.Exit, r.IntN(4); {
	case roll == 0 && exit.Kind == core.If:
		slices.Reverse(exit.Arms)
	case roll == 1 && exit.Kind == core.If:
		arm := inputs.Pick(r, exit.Arms).Body
		b.Lets, b.Exit = append(b.Lets, arm.Lets...), arm.Exit
	case roll == 0 && exit.Kind == core.TailCall:
		exit.Callee = inputs.Pick(r, p.Functions).ID
	case roll == 1 && exit.Kind == core.TailCall: // it now takes stack
		const fresh = 1 << 30
		b.Lets = append(b.Lets, core.Let{
			Local: fresh, Type: p.Function(exit.Callee).Result,
			Value: core.RValue{Kind: core.Call, Callee: exit.Callee, Args: exit.Args},
		})
		b.Exit = core.Exit{Kind: core.Return, Args: []core.Operand{core.Read(fresh)}}
	default:
		mutateOperand(r, exit.Args, types)
	}
}

func mutateOperand(r *inputs.Source, args []core.Operand, types map[core.Local]*core.Type) {
	if len(args) == 0 {
		return
	}
	arg := &args[r.IntN(len(args))]
	if !arg.IsLocal() {
		*arg = core.Literal(neighbour(r, arg.Value()))
	} else if t := types[arg.Local()]; t.IsScalar() && r.IntN(2) == 0 {
		*arg = core.Literal(r.Value(t))
	} else {
		*arg = core.Read(inputs.Pick(r, slices.DeleteFunc(slices.Sorted(maps.Keys(types)), func(l core.Local) bool {
			return !types[l].Equal(t)
		})))
	}
}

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

// MutateWitness returns a witness with one part changed, which may not decode.
func MutateWitness(r *inputs.Source, file []byte) []byte {
	w, _ := canon.DecodeWitness(file)
	claim, i := &w.Claims[r.IntN(len(w.Claims))], r.IntN(len(w.Patterns))
	switch roll := r.IntN(7); {
	case roll == 0 && len(claim.Hints) > 0:
		claim.Hints[r.IntN(len(claim.Hints))] = inputs.Pick(r, []canon.Hint{0, 1, 2, canon.Run})
	case roll == 1:
		claim.Source = inputs.Pick(r, w.Claims).Source
	case roll == 2:
		claim.Arguments[r.IntN(len(claim.Arguments))] = uint32(i)
	case roll == 3:
		w.Patterns[i] = canon.Pattern{Kind: canon.AnyPattern}
	case roll == 4:
		w.Patterns[i] = canon.Pattern{Kind: canon.ParameterPattern, Index: uint32(r.IntN(4))}
	case w.Patterns[i].Kind == canon.KnownPattern && canon.ToCore(w.Patterns[i].Value).IsScalar():
		v := neighbour(r, canon.ToCore(w.Patterns[i].Value))
		w.Patterns[i].Value = canon.FromCore(v, v.ScalarType())
	default:
		w.Patterns[i] = canon.Pattern{Kind: canon.KnownPattern, Value: canon.I64(r.IntN(3))}
	}
	return w.Encode()
}
