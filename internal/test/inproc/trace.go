package inproc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

// A tracer runs a program as core's interpreter does, and also notes all else that a proof
// promises to keep. It stands in for the host language: what a foreign function gives is
// drawn from a hash of what it was given.
type tracer struct {
	functions []core.Linked
	entry     int
	callLimit int
}

// A trace is one run.
type trace struct {
	*tracer
	core.Outcome
	// events has the foreign steps, the sets of the caller's buffers and the place of a Bail.
	events []string
	// outside numbers the caller's buffers.
	outside   map[core.Value]int
	stepsLeft uint64
}

var errRaised = errors.New("raised")

func newTracer(p *core.Program) *tracer {
	functions, entry := core.Link(p)
	return &tracer{functions, entry, p.CallLimit()}
}

// run does not change args.
func (tr *tracer) run(args []core.Value, steps uint64) (*trace, error) {
	t := &trace{tracer: tr, outside: map[core.Value]int{}, stepsLeft: steps}
	value, err := t.call(&tr.functions[tr.entry], t.copyBuffers(args), 0)
	t.Value = value
	if errors.Is(err, errRaised) {
		err = nil
	}
	return t, err
}

func (t *trace) copyBuffers(values []core.Value) []core.Value {
	values = slices.Clone(values)
	for i, v := range values {
		switch v.Kind() {
		case core.KindTuple:
			values[i] = core.TupleValue(t.copyBuffers(v.Fields())...)
		case core.KindSum:
			values[i] = core.SumValue(v.Constructor(), t.copyBuffers(v.Fields())...)
		case core.KindBuffer:
			values[i] = core.BufferValue(slices.Clone(v.Fields())...)
			t.outside[values[i]] = len(t.outside)
		default:
		}
	}
	return values
}

func (t *trace) spend(steps uint64) error {
	if steps > t.stepsLeft {
		return core.ErrOutOfSteps
	}
	t.stepsLeft -= steps
	return nil
}

func (t *trace) call(f *core.Linked, args []core.Value, depth int) (core.Value, error) {
	if depth > t.callLimit {
		return core.Value{}, core.ErrTooDeep
	}
	t.Depth = max(t.Depth, depth)
	frame, block := make([]core.Value, f.Slots), &f.Body
	copy(frame, args)
	for {
		if err := t.spend(uint64(1 + 2*len(block.Lets))); err != nil {
			return core.Value{}, err
		}
		for i := range block.Lets {
			if err := t.bind(&block.Lets[i], frame, depth); err != nil {
				return core.Value{}, err
			}
		}
		switch exit := &block.Exit; exit.Kind {
		case core.Return:
			return exit.Args[0].In(frame), nil
		case core.Raise:
			t.Fault = exit.Fault
			if exit.Fault == core.Bail {
				t.events = append(t.events, fmt.Sprint("bail at ", exit.Args[0].Value()))
			}
			return core.Value{}, errRaised
		case core.TailCall:
			args, f = core.AppendOperands(args[:0], exit.Args, frame), &t.functions[exit.Callee]
			frame, block = slices.Grow(frame[:0], f.Slots)[:f.Slots], &f.Body
			copy(frame, args)
		default:
			block = exit.Choose(frame)
		}
	}
}

func (t *trace) bind(let *core.Let, frame []core.Value, depth int) (err error) {
	switch r := &let.Value; r.Kind {
	case core.Call:
		frame[let.Local], err = t.call(&t.functions[r.Callee], core.AppendOperands(nil, r.Args, frame), depth+1)
		return err
	case core.Operate:
		args := core.AppendOperands(nil, r.Args, frame)
		if err := t.spend(r.Operation.Cost(args)); err != nil {
			return err
		}
		frame[let.Local], t.Fault = t.operate(r.Operation, args, let.Type)
	default:
		frame[let.Local], t.Fault = r.Evaluate(frame)
	}
	if t.Fault != core.NoFault {
		return errRaised
	}
	return nil
}

func (t *trace) operate(o *core.Operation, args []core.Value, result *core.Type) (core.Value, core.Fault) {
	if o.IsForeign() {
		return t.foreign(o, args, result)
	}
	value, fault := o.Apply(args, result)
	if o == core.OpPeek && fault != core.NoFault {
		t.events = append(t.events, "peek out of range")
	}
	if o == core.OpSet && fault == core.NoFault {
		if number, isOutside := t.outside[args[0]]; isOutside {
			t.events = append(t.events, fmt.Sprint("set of buffer ", number, spell(args[1:])))
		}
	}
	return value, fault
}

func (t *trace) foreign(o *core.Operation, args []core.Value, result *core.Type) (core.Value, core.Fault) {
	given := spell(args)
	if o == core.OpForeignStep {
		// What a step gives also depends on how much has happened before it.
		given = fmt.Sprint("foreign step ", len(t.events), given)
		t.events = append(t.events, given)
	}
	hash := canon.HashOf([]byte(given))
	random := inputs.New(binary.BigEndian.Uint64(hash[:]))
	if o == core.OpForeignStep && random.IntN(20) == 0 {
		return core.Value{}, core.Bounds
	}
	return random.Value(result), core.NoFault
}

// spell writes values in full, with all that lies within an array's capacity.
func spell(values []core.Value) string {
	var words []string
	for _, v := range values {
		switch {
		case v.IsScalar():
			words = append(words, v.String())
		case v.Kind() == core.KindArray:
			all := v.Array().View(0, v.Array().Cap())
			words = append(words, fmt.Sprintf("%d %v %v %x", v.Array().Len(), all.F64, all.I64, all.Bytes))
		default:
			words = append(words, fmt.Sprint("#", v.Constructor(), spell(v.Fields())))
		}
	}
	return " (" + strings.Join(words, ", ") + ")"
}
