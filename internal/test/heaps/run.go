package heaps

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// A run interprets a program whose glue is the host's.
type run struct {
	*host
	program *core.Program
	// answers decides the questions that may go either way.
	answers *rand.Rand
	steps   int
}

const mostSteps = 20_000

// How a run can end, other than with a result or another fault.
var (
	errBail    = errors.New("bails")
	errTooLong = errors.New("does not end")
)

// behaviour returns what a host sees of a program, and whether it bailed.
func behaviour(p *core.Program, input, answers uint64) (log []string, end error) {
	r := &run{host: newHost(input), program: p, answers: rand.New(rand.NewPCG(answers, input))}
	result, end := r.call(p.Entry, r.arguments(len(p.Function(p.Entry).Params)))
	if !errors.Is(end, errBail) {
		r.look(fmt.Sprint("ends with the fault ", end), result)
	}
	return r.log, end
}

// Differs runs a faithful source and a residual on some inputs, and describes the first difference. It returns
// "" if there is none. A residual may bail at any time, so long as it has done nothing that the source does not.
// Either program's questions are answered at random.
func Differs(source, residual *core.Program, inputs uint64) string {
	for input := range inputs {
		want, sourceEnd := behaviour(source, input, 1)
		got, residualEnd := behaviour(residual, input, 2)
		if errors.Is(residualEnd, errBail) {
			want = want[:min(len(want), len(got))]
		}
		if !errors.Is(sourceEnd, errTooLong) && !slices.Equal(got, want) {
			return fmt.Sprintf("on input %d the host sees %q, and not %q", input, got, want)
		}
	}
	return ""
}

type frame map[core.Local]value

func (f frame) read(operands []core.Operand) []value {
	values := make([]value, len(operands))
	for i, o := range operands {
		values[i] = o.Value()
		if o.IsLocal() {
			values[i] = f[o.Local()]
		}
	}
	return values
}

func (r *run) call(id core.FunctionID, args []value) (result value, err error) {
	f, locals := r.program.Function(id), frame{}
	for i, param := range f.Params {
		locals[param.Local] = args[i]
	}
	for block := &f.Body; ; {
		r.steps += 1 + len(block.Lets)
		if r.steps > mostSteps {
			return nil, errTooLong
		}
		for _, let := range block.Lets {
			if locals[let.Local], err = r.evaluate(&let, locals.read(let.Value.Args)); err != nil {
				return nil, err
			}
		}
		switch exit, args := &block.Exit, locals.read(block.Exit.Args); exit.Kind {
		case core.Return:
			return args[0], nil
		case core.Raise:
			return nil, raised(exit.Fault)
		case core.TailCall:
			return r.call(exit.Callee, args)
		default:
			block = &exit.Arms[args[0].(core.Value).Arm()].Body
		}
	}
}

func raised(fault core.Fault) error {
	switch fault {
	case core.NoFault:
		return nil
	case core.Bail:
		return errBail
	default:
		return errors.New(fault.String())
	}
}

func (r *run) evaluate(let *core.Let, args []value) (value, error) {
	switch v := &let.Value; {
	case v.Kind == core.Use:
		return args[0], nil
	case v.Kind == core.Project:
		return args[0].([]value)[v.Index], nil
	case v.Kind == core.Call:
		return r.call(v.Callee, args)
	case v.Kind == core.Constant:
		return core.ArrayValue(v.Array), nil
	case v.Kind == core.Apply:
		result, fault := v.Primitive.Apply(current(args[0]), current(args[len(args)-1]))
		return result, raised(fault)
	case v.Operation == core.OpZero:
		return nil, nil
	case v.Operation == core.OpRequire:
		if !args[1].(core.Value).Bool() {
			return nil, errors.New("a requirement that fails")
		}
		return core.Value{}, nil
	case v.Operation.IsQuestion():
		return r.answer(v.Operation, args), nil
	case v.Operation.NamesGlue():
		return r.host.call(int(args[0].(core.Value).I64()), args[1:]), nil
	}
	var values []core.Value
	for _, arg := range args {
		values = append(values, current(arg))
	}
	result, fault := let.Value.Operation.Apply(values, let.Type)
	return result, raised(fault)
}

// current returns a scalar, or an array as it is now.
func current(v value) core.Value {
	elements, isView := v.(*row)
	if !isView {
		return v.(core.Value)
	}
	array := &core.Array{Element: core.KindI64}
	for _, element := range elements {
		array.I64 = append(array.I64, element.(core.Value).I64())
	}
	return core.ArrayValue(array)
}

func (r *run) answer(question *core.Operation, args []value) value {
	switch isTold := r.answers.IntN(2) == 0; question {
	case core.OpUnwrap:
		return []value{args[1].(*box).site, args[1].(*box).content}
	case core.OpKind:
		if b, isBox := args[0].(*box); isBox && isTold {
			return integer(boxOf + b.cell)
		}
		return integer(core.KindOfOther)
	default:
		return core.BoolValue(isTold)
	}
}
