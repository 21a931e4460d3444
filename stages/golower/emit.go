package golower

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
)

// This file writes Core, one function at a time.

type operand = core.Operand

// A value is a Go value, or several, as the Core values of its leaves.
type value = []operand

// A function is a Core function that is being written. Its first parameter is the static columns.
type function struct {
	core.Function
	// name is that of the Go function that it is part of.
	name    string
	results []*core.Type
	// mode is that of its body. If that is caught, it gives one more result, which is what was thrown.
	mode mode
	// neverThrows is set once the whole of it is known not to.
	mayThrow, neverThrows bool
	locals                []local
	exits                 map[*core.Block]token.Pos
}

type local struct {
	typ *core.Type
	pos token.Pos
}

// A builder adds to the open end of a function.
type builder struct {
	*lowering
	origin
	function *function
	block    *core.Block
	// depth is the number of branches that the block is within.
	depth int
	// values is nil in a helper, whose code has no line of its own.
	values map[ssa.Value]value
}

// An origin is the Go for which some Core is written.
type origin struct {
	routine *routine
	pos     token.Pos
	// writer is the instruction, if it is one that may write to a static value.
	writer ssa.Instruction
	mode   mode
}

func (l *lowering) newFunction(name string, results []*core.Type, m mode) *function {
	f := &function{name: name, results: results, mode: m}
	f.ID, f.Result = core.FunctionID(len(l.functions)), bundleType(l.allResultsOf(f))
	l.functions = append(l.functions, f)
	return f
}

// begin starts the body of a function afresh. It returns the parameters, less those that every function takes.
func (l *lowering) begin(f *function, from origin, params []*core.Type) (*builder, value) {
	l.written -= max(len(f.locals)-len(f.Params), 0)
	f.Params, f.Body, f.locals, f.exits = nil, core.Block{}, nil, map[*core.Block]token.Pos{}
	from.mode = f.mode
	b := &builder{lowering: l, origin: from, function: f, block: &f.Body}
	var given value
	for _, t := range slices.Concat([]*core.Type{columns.Type}, l.deferredArgument(), params) {
		param := b.newLocal(t)
		f.Params, given = append(f.Params, core.Param{Local: param, Type: t}), append(given, core.Read(param))
	}
	return b, given[len(given)-len(params):]
}

// staticArgument is the first parameter of every function.
var staticArgument = core.Read(0)

// withHidden puts before some arguments those that every function takes.
func (l *lowering) withHidden(args value) value {
	return slices.Concat(value{staticArgument, deferredCalls}[:1+len(l.deferredArgument())], args)
}

func (b *builder) linePos() token.Pos {
	if b.values == nil {
		return token.NoPos
	}
	return b.pos
}

func (b *builder) newLocal(t *core.Type) core.Local {
	b.function.locals = append(b.function.locals, local{t, b.linePos()})
	return core.Local(len(b.function.locals) - 1)
}

func (b *builder) typeOf(o operand) *core.Type {
	if o.IsLocal() {
		return b.function.locals[o.Local()].typ
	}
	return o.Value().ScalarType()
}

func (b *builder) typesOf(v value) []*core.Type {
	list := make([]*core.Type, len(v))
	for i, o := range v {
		list[i] = b.typeOf(o)
	}
	return list
}

func (b *builder) let(t *core.Type, rvalue core.RValue) operand {
	bound := b.newLocal(t)
	b.written++
	b.block.Lets = append(b.block.Lets, core.Let{Local: bound, Type: t, Value: rvalue})
	return core.Read(bound)
}

func (b *builder) apply(primitive core.Primitive, args ...operand) operand {
	return b.let(primitive.Result(), core.RValue{Kind: core.Apply, Primitive: primitive, Args: args})
}

func (b *builder) operate(operation *core.Operation, args ...operand) operand {
	return b.operateAs(operation.Result(b.typesOf(args), nil), operation, args...)
}

func (b *builder) operateAs(t *core.Type, operation *core.Operation, args ...operand) operand {
	return b.let(t, core.RValue{Kind: core.Operate, Operation: operation, Args: args})
}

func integer(n int64) operand { return core.Literal(core.I64Value(n)) }
func float(x float64) operand { return core.Literal(core.F64Value(x)) }
func truth(is bool) operand   { return core.Literal(core.BoolValue(is)) }

func (b *builder) text(s string) operand {
	return b.let(core.Text, core.RValue{Kind: core.Constant, Array: core.TextValue(s).Array()})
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

func (b *builder) unbundle(bundle operand, list []*core.Type) value {
	if len(list) == 1 {
		return value{bundle}
	}
	return b.fieldsOf(bundle, list)
}

func (b *builder) fieldsOf(tuple operand, list []*core.Type) value {
	fields := make(value, len(list))
	for i, t := range list {
		fields[i] = b.project(tuple, i, t)
	}
	return fields
}

func (b *builder) project(tuple operand, i int, t *core.Type) operand {
	return b.let(t, core.RValue{Kind: core.Project, Index: uint32(i), Args: value{tuple}})
}

// callCore calls a function. If that throws, so does this one.
func (b *builder) callCore(f *function, args value) value {
	all := b.callAndCatch(f, args)
	if f.mode == caught && !f.neverThrows {
		b.throwAgain(all[len(f.results)])
	}
	return all[:len(f.results):len(f.results)]
}

// callAndCatch gives all that [lowering.allResultsOf] lists.
func (b *builder) callAndCatch(f *function, args value) value {
	call := core.RValue{Kind: core.Call, Callee: f.ID, Args: b.withHidden(args)}
	return b.unbundle(b.let(f.Result, call), b.allResultsOf(f))
}

// pathEnded is the panic that leaves a path whose block has its exit.
type pathEnded struct{}

func (b *builder) close(exit core.Exit) {
	b.block.Exit, b.function.exits[b.block] = exit, b.linePos()
}

// end gives the block its exit, and unwinds to the [builder.follow] that began the path. It does not return. It has a
// result only so that its callers can end in a return statement.
func (b *builder) end(exit core.Exit) value {
	b.close(exit)
	b.isEndingPath = true
	panic(pathEnded{})
}

// jump ends the path with a tail call.
func (b *builder) jump(f *function, args value) value {
	if f.mode != b.function.mode {
		return b.callCore(f, args)
	}
	b.function.mayThrow = b.function.mayThrow || f != b.function
	return b.end(core.Exit{Kind: core.TailCall, Callee: f.ID, Args: b.withHidden(args)})
}

// again ends the path with the next round of a loop, which is the function itself.
func (b *builder) again(args ...operand) value { return b.jump(b.function, args) }

// follow writes a path. Unless that ends in some other way, the function returns what it gives.
func (b *builder) follow(path func() value) {
	defer func() {
		if b.isEndingPath { // any other panic keeps its stack
			b.isEndingPath = false
			_ = recover()
		}
	}()
	results := path()
	if b.function.mode == caught {
		results = slices.Concat(results, b.zero(anyType))
	}
	b.close(b.returning(results))
}

func (b *builder) returning(results value) core.Exit {
	var result operand
	switch len(results) {
	case 0:
	case 1:
		result = results[0]
	default:
		result = b.let(b.function.Result, core.RValue{Kind: core.Tuple, Args: results})
	}
	return core.Exit{Kind: core.Return, Args: value{result}}
}

// when is `if condition { return path() }`. What is written next runs if the condition is false.
func (b *builder) when(condition operand, path func() value) {
	arms := make([]core.Arm, 2)
	b.close(core.Exit{Kind: core.If, Args: value{condition}, Arms: arms})
	depth, from := b.depth+1, b.origin
	b.block, b.depth = &arms[0].Body, depth
	b.follow(path)
	b.block, b.depth, b.origin = &arms[1].Body, depth, from
}

// giveIf is `if condition { return results }`.
func (b *builder) giveIf(condition operand, results ...operand) {
	b.when(condition, func() value { return results })
}

// search writes a path for each of some ascending numbers, and takes that of the last which is not above n. The
// function returns what that gives.
func (b *builder) search(n operand, numbers []int64, path func(i int) value) value {
	if len(numbers) == 0 {
		return b.raise(core.Panic, 0) // nothing gets here
	}
	if len(numbers) == 1 {
		return path(0)
	}
	middle := len(numbers) / 2
	b.when(b.less(n, integer(numbers[middle])), func() value { return b.search(n, numbers[:middle], path) })
	return b.search(n, numbers[middle:], func(i int) value { return path(middle + i) })
}

func (b *builder) raise(fault core.Fault, place int64) value {
	return b.end(core.Exit{Kind: core.Raise, Fault: fault, Args: value{integer(place)}})
}
