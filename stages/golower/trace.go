package golower

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// This file finds the instructions that may write something static, in all the Go that the
// entry can reach, whether or not it is in the subset. It marks each SSA value that may lead
// to static memory, and errs towards marking: it ignores the order of instructions, and
// tells local memory apart only by field and by type. It does not see what is written by
// reflection, through unsafe, or in a package without bodies other than sync/atomic.

type staticTrace struct {
	*lowering
	functions []*ssa.Function
	entered   map[*ssa.Function]bool
	// values and boxed are what a dynamic call may reach: function values, and types in interfaces.
	values []*ssa.Function
	boxed  []types.Type

	marked        map[ssa.Value]bool
	markedResults map[*ssa.Function]bool
	markedCells   map[cell]bool

	callees map[ssa.Instruction][]*ssa.Function
	writes  map[ssa.Instruction]bool
	changed bool
}

// A cell is a field, or else all the other variables and elements of a type.
type cell struct {
	field *types.Var
	typ   types.Type
}

func traceStatics(l *lowering) *staticTrace {
	t := &staticTrace{
		lowering:      l,
		entered:       map[*ssa.Function]bool{},
		marked:        map[ssa.Value]bool{},
		markedResults: map[*ssa.Function]bool{},
		markedCells:   map[cell]bool{},
		callees:       map[ssa.Instruction][]*ssa.Function{},
		writes:        map[ssa.Instruction]bool{},
	}
	t.enter(l.entry)
	for i, param := range l.entry.Params {
		t.markIf(l.staticPosition(l.entry.Signature.Params().At(i)) >= 0, param)
	}
	t.addStaticCode()
	for t.changed = true; t.changed; {
		t.changed = false
		for i := 0; i < len(t.functions); i++ {
			for _, block := range t.functions[i].Blocks {
				for _, instruction := range block.Instrs {
					t.visit(instruction)
				}
			}
		}
	}
	return t
}

// addStaticCode adds the functions and the types that the snapshots hold, also where only
// code past a Bail leads to them.
func (t *staticTrace) addStaticCode() {
	for _, layout := range t.statics.layouts {
		for _, reference := range layout.snapshot.References {
			if reference.Type != 0 {
				addOnce(t, &t.boxed, t.canonical(layout.heap.Type(reference.Type)))
			}
			if reference.Function == nil {
				continue
			}
			if function := layout.codeOf(reference.Function); function != nil {
				addOnce(t, &t.values, function)
				for _, free := range function.FreeVars {
					t.markIf(true, free)
				}
			}
		}
	}
}

func addOnce[T comparable](t *staticTrace, list *[]T, item T) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
		t.changed = true
	}
}

func setIf[K comparable](t *staticTrace, condition bool, set map[K]bool, key K) {
	if condition && !set[key] {
		set[key] = true
		t.changed = true
	}
}

func (t *staticTrace) enter(function *ssa.Function) {
	if !t.entered[function] {
		t.entered[function], t.changed = true, true
		t.functions = append(t.functions, function)
	}
}

func (t *staticTrace) isMarked(v ssa.Value) bool {
	if global, ok := v.(*ssa.Global); ok {
		return !t.standard[global.Pkg.Pkg]
	}
	return t.marked[v]
}

func (t *staticTrace) markIf(condition bool, v ssa.Value) {
	_, isTuple := v.Type().(*types.Tuple)
	_, isIterator := v.(*ssa.Range)
	setIf(t, condition && (isTuple || isIterator || holds(v.Type(), isReference)), t.marked, v)
}

// cellsOf lists the cells that hold the references in a value of a type, which is itself in a cell.
func (t *staticTrace) cellsOf(whole cell, typ types.Type) []cell {
	switch under := typ.Underlying().(type) {
	case *types.Struct:
		var cells []cell
		for field := range under.Fields() {
			cells = append(cells, t.cellsOf(cell{field: field.Origin()}, field.Type())...)
		}
		return cells
	case *types.Array:
		return t.cellsOf(cell{}, under.Elem())
	}
	if whole.field == nil {
		return []cell{{typ: t.canonical(typ.Underlying())}}
	}
	return []cell{whole}
}

func (t *staticTrace) cellsAt(address ssa.Value) []cell {
	var whole cell
	if field, ok := address.(*ssa.FieldAddr); ok {
		whole.field = pointee(field.X.Type()).Underlying().(*types.Struct).Field(field.Field).Origin()
	}
	return t.cellsOf(whole, pointee(address.Type()))
}

func (t *staticTrace) markCellsIf(condition bool, cells []cell) {
	for _, c := range cells {
		setIf(t, condition, t.markedCells, c)
	}
}

func (t *staticTrace) visit(instruction ssa.Instruction) {
	operands := operandsOf(instruction)
	call, isCall := instruction.(ssa.CallInstruction)
	for _, operand := range operands {
		if function, ok := operand.(*ssa.Function); ok && (!isCall || call.Common().Value != operand) {
			addOnce(t, &t.values, function)
		}
	}
	switch instruction := instruction.(type) {
	case ssa.CallInstruction:
		t.visitCall(instruction)
	case *ssa.Store:
		setIf(t, t.isMarked(instruction.Addr), t.writes, ssa.Instruction(instruction))
		t.markCellsIf(t.isMarked(instruction.Val), t.cellsAt(instruction.Addr))
	case *ssa.MapUpdate:
		setIf(t, t.isMarked(instruction.Map), t.writes, ssa.Instruction(instruction))
		t.markCellsIf(t.isMarked(instruction.Value), t.cellsOf(cell{}, instruction.Value.Type()))
	case *ssa.Return:
		setIf(t, slices.ContainsFunc(operands, t.isMarked), t.markedResults, instruction.Parent())
	case *ssa.MakeClosure:
		for i, free := range instruction.Fn.(*ssa.Function).FreeVars {
			t.markIf(t.isMarked(instruction.Bindings[i]), free)
		}
	case ssa.Value:
		t.markIf(slices.ContainsFunc(operands, t.isMarked) || t.readsMarkedCell(instruction), instruction)
		if box, ok := instruction.(*ssa.MakeInterface); ok {
			addOnce(t, &t.boxed, t.canonical(box.X.Type()))
		}
	}
}

func (t *staticTrace) readsMarkedCell(v ssa.Value) bool {
	var cells []cell
	switch v := v.(type) {
	case *ssa.UnOp:
		if v.Op == token.MUL {
			cells = t.cellsAt(v.X)
		}
	case *ssa.Lookup:
		cells = t.cellsOf(cell{}, v.X.Type().Underlying().(*types.Map).Elem())
	}
	return slices.ContainsFunc(cells, func(c cell) bool { return t.markedCells[c] })
}

func (t *staticTrace) visitCall(instruction ssa.CallInstruction) {
	call := instruction.Common()
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		t.visitBuiltin(instruction, builtin.Name(), call.Args)
		return
	}
	// The receiver, if it is not among the arguments, is within the interface or the function value.
	isGivenStatic := slices.ContainsFunc(operandsOf(instruction), t.isMarked)
	givesStatic := false
	for _, callee := range t.targetsOf(call) {
		if t.isStandard(callee) && !isGivenStatic || !hasBody(callee) {
			setIf(t, isGivenStatic && writesAtomically(callee), t.writes, ssa.Instruction(instruction))
			t.assumeCallsBack(instruction)
			continue
		}
		t.addCallee(instruction, callee)
		implicit := len(callee.Params) - len(call.Args)
		for i, param := range callee.Params {
			given := call.Value
			if i >= implicit {
				given = call.Args[i-implicit]
			}
			t.markIf(t.isMarked(given), param)
		}
		givesStatic = givesStatic || t.markedResults[callee]
	}
	if result := instruction.Value(); result != nil {
		t.markIf(givesStatic, result)
	}
}

func (t *staticTrace) addCallee(instruction ssa.Instruction, callee *ssa.Function) {
	t.enter(callee)
	callees := t.callees[instruction]
	addOnce(t, &callees, callee)
	t.callees[instruction] = callees
}

// assumeCallsBack has a function that is not entered call the function values that it is given.
func (t *staticTrace) assumeCallsBack(instruction ssa.CallInstruction) {
	for _, arg := range instruction.Common().Args {
		if _, isFunction := arg.Type().Underlying().(*types.Signature); !isFunction {
			continue
		}
		for _, callee := range t.targetsOf(&ssa.CallCommon{Value: arg}) {
			if hasBody(callee) {
				t.addCallee(instruction, callee)
			}
		}
	}
}

func writesAtomically(function *ssa.Function) bool {
	object := function.Object()
	return object != nil && object.Pkg() != nil && object.Pkg().Path() == "sync/atomic" &&
		!strings.HasPrefix(object.Name(), "Load")
}

func (t *staticTrace) targetsOf(call *ssa.CallCommon) []*ssa.Function {
	if callee := call.StaticCallee(); callee != nil {
		return []*ssa.Function{callee}
	}
	var targets []*ssa.Function
	if call.IsInvoke() {
		for _, concrete := range t.boxed {
			if types.AssignableTo(concrete, call.Value.Type()) {
				targets = append(targets, t.method(concrete, call.Method.Pkg(), call.Method.Name()))
			}
		}
		return targets
	}
	for _, function := range t.values {
		if types.Identical(function.Signature, call.Signature()) {
			targets = append(targets, function)
		}
	}
	return targets
}

func (t *staticTrace) visitBuiltin(instruction ssa.CallInstruction, name string, args []ssa.Value) {
	switch name {
	case "append", "copy":
		t.markCellsIf(t.isMarked(args[1]), t.cellsOf(cell{}, elementOf(args[0].Type())))
	case "clear", "delete", "ssa:wrapnilchk":
	default:
		return
	}
	// An append to s[:n:n] makes a new array.
	cut, isCut := args[0].(*ssa.Slice)
	isFull := name == "append" && isCut && cut.Max != nil && isSameValue(cut.High, cut.Max)
	isStatic := t.isMarked(args[0]) && !isFull
	setIf(t, isStatic && name != "ssa:wrapnilchk", t.writes, ssa.Instruction(instruction))
	if result := instruction.Value(); result != nil && (name == "append" || name == "ssa:wrapnilchk") {
		t.markIf(isStatic, result)
	}
}

func isSameValue(x, y ssa.Value) bool {
	a, xIsConstant := x.(*ssa.Const)
	b, yIsConstant := y.(*ssa.Const)
	return x == y || xIsConstant && yIsConstant && a.Int64() == b.Int64()
}
