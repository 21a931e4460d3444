package core

import (
	"errors"
	"slices"
)

// Running out of a resource is a failure of the run, and no outcome of the program.
var (
	ErrOutOfSteps = errors.New("the run used up its steps")
	ErrTooDeep    = errors.New("calls nest more than 256 deep")
	// ErrForeign is for a program that needs values or functions of its host language.
	ErrForeign = errors.New("the program uses Go's own values, so it runs only as generated Go")
)

// tooDeepX2 is [ErrTooDeep], worded for the limit of profile X2.
type tooDeepX2 struct{}

func (tooDeepX2) Error() string { return "calls nest more than 10,000 deep" }
func (tooDeepX2) Unwrap() error { return ErrTooDeep }

// An Outcome is how a run ended: with a Value if Fault is NoFault.
type Outcome struct {
	Value Value
	Fault Fault
	// Steps counts each term and each rvalue entered.
	Steps uint64
	// Depth is that of the deepest call. The entry runs at 0.
	Depth int
}

// An Interpreter runs one verified program. It is not for concurrent use.
type Interpreter struct {
	functions []Linked
	entry     int
	// frames has the slots of the call at each depth, kept between calls.
	frames    [][]Value
	callLimit int
	args      []Value
	maxSteps  uint64
	outcome   Outcome
}

// NewInterpreter verifies p and prepares to run it.
func NewInterpreter(p *Program) (*Interpreter, error) {
	if err := Verify(p); err != nil {
		return nil, err
	}
	in := &Interpreter{callLimit: p.CallLimit()}
	in.functions, in.entry = Link(p)
	return in, nil
}

// Run calls the entry, for at most maxSteps steps. It does not change args.
func (in *Interpreter) Run(args []Value, maxSteps uint64) (Outcome, error) {
	entry := &in.functions[in.entry]
	if slices.ContainsFunc(entry.Params, func(p Param) bool { return p.Type.hasForeign }) {
		return Outcome{}, ErrForeign
	}
	if !slices.EqualFunc(args, entry.Params, func(v Value, p Param) bool { return v.Fits(p.Type) }) {
		return Outcome{}, errors.New("the arguments do not fit the entry's parameters")
	}
	in.maxSteps, in.outcome = maxSteps, Outcome{}
	in.args = in.args[:0]
	for i, arg := range args {
		in.args = append(in.args, arg.withOwnBuffers(entry.Params[i].Type))
	}
	result, err := in.call(entry, 0)
	if errors.Is(err, errRaised) {
		err = nil
	}
	in.outcome.Value = result
	return in.outcome, err
}

// errRaised unwinds the calls once outcome.Fault is set.
var errRaised = errors.New("raised")

// enter makes the frame at a depth, from in.args.
func (in *Interpreter) enter(f *Linked, depth int) []Value {
	if depth == len(in.frames) {
		in.frames = append(in.frames, nil)
	}
	if len(in.frames[depth]) < f.Slots {
		in.frames[depth] = make([]Value, f.Slots)
	}
	copy(in.frames[depth], in.args)
	return in.frames[depth]
}

func (in *Interpreter) step(count uint64) error {
	if in.maxSteps-in.outcome.Steps < count {
		in.outcome.Steps = in.maxSteps
		return ErrOutOfSteps
	}
	in.outcome.Steps += count
	return nil
}

func (in *Interpreter) call(f *Linked, depth int) (Value, error) {
	if depth > MaxCallDepthX2 {
		return Value{}, tooDeepX2{}
	}
	if depth > in.callLimit {
		return Value{}, ErrTooDeep
	}
	in.outcome.Depth = max(in.outcome.Depth, depth)
	frame, block := in.enter(f, depth), &f.Body
	for {
		for i := range block.Lets {
			if err := in.let(&block.Lets[i], frame, depth); err != nil {
				return Value{}, err
			}
		}
		if err := in.step(1); err != nil {
			return Value{}, err
		}
		switch exit := &block.Exit; exit.Kind {
		case Return:
			return exit.Args[0].In(frame), nil
		case Raise:
			in.outcome.Fault = exit.Fault
			return Value{}, errRaised
		case TailCall:
			in.args = AppendOperands(in.args[:0], exit.Args, frame)
			f = &in.functions[exit.Callee]
			frame, block = in.enter(f, depth), &f.Body
		default:
			block = exit.Choose(frame)
		}
	}
}

func (in *Interpreter) let(let *Let, frame []Value, depth int) (err error) {
	if err := in.step(2); err != nil {
		return err
	}
	switch r := &let.Value; r.Kind {
	case Call:
		in.args = AppendOperands(in.args[:0], r.Args, frame)
		frame[let.Local], err = in.call(&in.functions[r.Callee], depth+1)
		return err
	case Operate:
		if r.Operation.IsForeign() {
			return ErrForeign
		}
		in.args = AppendOperands(in.args[:0], r.Args, frame)
		if err := in.step(r.Operation.Cost(in.args)); err != nil {
			return err
		}
		frame[let.Local], in.outcome.Fault = r.Operation.Apply(in.args, let.Type)
	default:
		frame[let.Local], in.outcome.Fault = r.Evaluate(frame)
	}
	if in.outcome.Fault != NoFault {
		return errRaised
	}
	return nil
}

// In returns the value of a linked operand, given its function's slots.
func (o Operand) In(frame []Value) Value {
	if o.isLocal {
		return frame[o.bits]
	}
	return o.Value()
}

// AppendOperands appends the values of linked operands to values.
func AppendOperands(values []Value, operands []Operand, frame []Value) []Value {
	for _, o := range operands {
		values = append(values, o.In(frame))
	}
	return values
}

// Evaluate computes a linked rvalue, which must not be a Call or an Operate.
func (r *RValue) Evaluate(frame []Value) (Value, Fault) {
	switch r.Kind {
	case Apply:
		return r.Primitive.Apply(r.Args[0].In(frame), r.Args[len(r.Args)-1].In(frame))
	case Use:
		return r.Args[0].In(frame), NoFault
	case Project:
		return r.Args[0].In(frame).Fields()[r.Index], NoFault
	case Tuple:
		return TupleValue(AppendOperands(make([]Value, 0, len(r.Args)), r.Args, frame)...), NoFault
	case Construct:
		return SumValue(r.Index, AppendOperands(make([]Value, 0, len(r.Args)), r.Args, frame)...), NoFault
	case Constant:
		return ArrayValue(r.Array), NoFault
	default:
		panic("core: a Call or an Operate cannot be evaluated in place")
	}
}

// Choose takes a linked If or Case: it binds the fields of the arm that the
// operand selects, and returns that arm's body.
func (e *Exit) Choose(frame []Value) *Block {
	v := e.Args[0].In(frame)
	arm := &e.Arms[v.Arm()]
	for i, slot := range arm.Bindings {
		frame[slot] = v.Fields()[i]
	}
	return &arm.Body
}
