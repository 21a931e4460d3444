package golower

import (
	"fmt"
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// A draft is the Core that one pass writes. Its locals are numbered through the whole
// program, so a piece of code can move into a function of its own as it is.
type draft struct {
	functions []*draftFunction
	locals    []draftLocal
	exits     map[*core.Block]token.Pos
	bails     []*bailSite
	bailIndex map[bailKey]int
	// writes has the first position of each foreign step that the caller can see.
	writes map[int64]token.Pos
	// storesThrough remembers, of a parameter, whether its function may write through it.
	storesThrough map[*ssa.Parameter]bool
	// joins has the function of each join that the pass has reached.
	joins map[*join]*draftFunction
	// arguments are the Go expressions for the dynamic parameters of Core's entry, and views
	// lists the Go parameters that are views.
	arguments []string
	views     []origin
}

type draftFunction struct {
	core.Function
	routine *routine
}

type draftLocal struct {
	typ *core.Type
	pos token.Pos
}

// A bailKey tells one Bail from another.
type bailKey struct {
	routine *routine
	at      ssa.Instruction // nil in the code around the entry
	pos     token.Pos
	reason  string
}

type bailSite struct {
	bailKey
	writesStatic bool
}

func newDraft() *draft {
	return &draft{
		exits:         map[*core.Block]token.Pos{},
		bailIndex:     map[bailKey]int{},
		writes:        map[int64]token.Pos{},
		storesThrough: map[*ssa.Parameter]bool{},
		joins:         map[*join]*draftFunction{},
	}
}

func (d *draft) newFunction(r *routine) *draftFunction {
	f := &draftFunction{Function: core.Function{ID: core.FunctionID(len(d.functions))}, routine: r}
	d.functions = append(d.functions, f)
	return f
}

func (d *draft) typeOf(operand core.Operand) *core.Type {
	if operand.IsLocal() {
		return d.locals[operand.Local()].typ
	}
	return operand.Value().ScalarType()
}

func (d *draft) typesOf(operands []core.Operand) []*core.Type {
	list := make([]*core.Type, len(operands))
	for i, operand := range operands {
		list[i] = d.typeOf(operand)
	}
	return list
}

// A path is the open end of a run of Core code.
type path struct {
	block *core.Block
	// depth is at least the number of branches that the block is within.
	depth  int
	memory memory
}

// A builder writes the Core of one join, and of the blocks that only it leads to.
type builder struct {
	*lowering
	path
	routine *routine
	// columns is the tuple of the static columns, which every function is given.
	columns core.Operand
	values  map[ssa.Value]value
	// at is the instruction being lowered, and pos the last position that was known.
	at  ssa.Instruction
	pos token.Pos
}

func (b *builder) newLocal(t *core.Type) core.Local {
	b.draft.locals = append(b.draft.locals, draftLocal{t, b.pos})
	return core.Local(len(b.draft.locals) - 1)
}

// addParams gives a function more parameters, and returns them.
func (b *builder) addParams(f *draftFunction, list ...*core.Type) []core.Operand {
	operands := make([]core.Operand, len(list))
	for i, t := range list {
		local := b.newLocal(t)
		f.Params = append(f.Params, core.Param{Local: local, Type: t})
		operands[i] = core.Read(local)
	}
	return operands
}

func (b *builder) let(t *core.Type, rvalue core.RValue) core.Operand {
	if rvalue.Kind != core.Call && len(rvalue.Faults()) > 0 {
		b.noteMayPanic()
	}
	local := b.newLocal(t)
	b.block.Lets = append(b.block.Lets, core.Let{Local: local, Type: t, Value: rvalue})
	return core.Read(local)
}

func (b *builder) apply(primitive core.Primitive, args ...core.Operand) core.Operand {
	return b.let(primitive.Result(), core.RValue{Kind: core.Apply, Primitive: primitive, Args: args})
}

func (b *builder) operate(operation *core.Operation, args ...core.Operand) core.Operand {
	return b.operateAs(operation.Result(b.draft.typesOf(args), nil), operation, args...)
}

func (b *builder) operateAs(t *core.Type, operation *core.Operation, args ...core.Operand) core.Operand {
	return b.let(t, core.RValue{Kind: core.Operate, Operation: operation, Args: args})
}

func integer(n int64) core.Operand { return core.Literal(core.I64Value(n)) }
func float(x float64) core.Operand { return core.Literal(core.F64Value(x)) }
func truth(is bool) core.Operand   { return core.Literal(core.BoolValue(is)) }

func (b *builder) text(s string) core.Operand {
	return b.let(core.Text, core.RValue{Kind: core.Constant, Array: core.TextValue(s).Array()})
}

func (b *builder) add(x, y core.Operand) core.Operand {
	switch integer(0) {
	case x:
		return y
	case y:
		return x
	}
	return b.apply(core.I64AddWrapping, x, y)
}

func (b *builder) subtract(x, y core.Operand) core.Operand {
	if y == integer(0) {
		return x
	}
	return b.apply(core.I64SubWrapping, x, y)
}

func (b *builder) times(x core.Operand, factor int64) core.Operand {
	if factor == 1 || x == integer(0) {
		return x
	}
	return b.apply(core.I64MulWrapping, x, integer(factor))
}

func (b *builder) not(x core.Operand) core.Operand     { return b.operate(core.OpNot, x) }
func (b *builder) same(x, y core.Operand) core.Operand { return b.apply(core.I64CmpEq, x, y) }
func (b *builder) less(x, y core.Operand) core.Operand { return b.apply(core.I64CmpLt, x, y) }

// below and atMost compare without sign, so a negative x is above every length.
func (b *builder) below(x, y core.Operand) core.Operand  { return b.operate(core.OpUnsignedLess, x, y) }
func (b *builder) atMost(x, y core.Operand) core.Operand { return b.not(b.below(y, x)) }

// pick gives one of two integers with no branch.
func (b *builder) pick(condition, ifTrue, ifFalse core.Operand) core.Operand {
	mask := b.subtract(integer(0), b.operate(core.OpBoolToI64, condition))
	difference := b.apply(core.I64Xor, ifTrue, ifFalse)
	return b.apply(core.I64Xor, ifFalse, b.apply(core.I64And, difference, mask))
}

// bundleType is the type of one Core value that holds a list of them.
func bundleType(list []*core.Type) *core.Type {
	switch len(list) {
	case 0:
		return core.Unit
	case 1:
		return list[0]
	}
	return core.TupleOf(list...)
}

func (b *builder) bundle(operands []core.Operand) core.Operand {
	switch len(operands) {
	case 0:
		return core.Operand{}
	case 1:
		return operands[0]
	}
	return b.let(bundleType(b.draft.typesOf(operands)), core.RValue{Kind: core.Tuple, Args: operands})
}

func (b *builder) unbundle(bundle core.Operand, list []*core.Type) []core.Operand {
	if len(list) == 1 {
		return []core.Operand{bundle}
	}
	operands := make([]core.Operand, len(list))
	for i, t := range list {
		operands[i] = b.project(bundle, i, t)
	}
	return operands
}

func (b *builder) project(tuple core.Operand, i int, t *core.Type) core.Operand {
	return b.let(t, core.RValue{Kind: core.Project, Index: uint32(i), Args: []core.Operand{tuple}})
}

// callFor calls a Core function that gives a value of a shape.
func (b *builder) callFor(result shape, f *draftFunction, args []core.Operand) value {
	list := typesOf(result)
	bundle := b.let(bundleType(list), core.RValue{Kind: core.Call, Callee: f.ID, Args: args})
	return rebuild(result, b.unbundle(bundle, list))
}

// close gives the current block its exit.
func (b *builder) close(exit core.Exit) {
	b.block.Exit = exit
	b.draft.exits[b.block] = b.pos
}

func (b *builder) closeWithReturn(v value, s shape) {
	result := b.bundle(b.flatten(v, s))
	b.close(core.Exit{Kind: core.Return, Args: []core.Operand{result}})
}

// pathEnded is the panic that leaves a path whose block has been closed.
type pathEnded struct{}

// end closes the current block and leaves the path. It does not return.
func (b *builder) end(exit core.Exit) {
	b.close(exit)
	panic(pathEnded{})
}

// attempt runs code that writes a path, and reports whether the path goes on after it.
func (b *builder) attempt(write func()) (goesOn bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (pathEnded{}) {
			panic(cause)
		}
	}()
	write()
	return true
}

// raise ends a path that never gets this far. Whatever panics has done so in a step: see raise.go.
func (b *builder) raise(fault core.Fault) {
	b.noteMayPanic()
	b.end(core.Exit{Kind: core.Raise, Fault: fault, Args: []core.Operand{integer(0)}})
}

// bail ends the path at something that is outside the subset.
func (b *builder) bail(format string, args ...any) {
	b.bailAt(fmt.Sprintf(format, args...), false)
}

// bailOnStaticWrite ends the path at a write that no fall-back can make right.
func (b *builder) bailOnStaticWrite() {
	b.bailAt("a write to a static value or a frozen variable", true)
}

func (b *builder) bailAt(reason string, writesStatic bool) {
	key := bailKey{b.routine, b.at, b.pos, reason}
	number, known := b.draft.bailIndex[key]
	if !known {
		number = len(b.draft.bails)
		b.draft.bailIndex[key] = number
		b.draft.bails = append(b.draft.bails, &bailSite{key, writesStatic})
	}
	b.end(core.Exit{Kind: core.Raise, Fault: core.Bail, Args: []core.Operand{integer(int64(number))}})
}
