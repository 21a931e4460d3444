package steering

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// An origin says what a value is computed from. The zero origin is that of a number, or of a loop's counter.
type origin struct {
	// root is the one parameter, captured variable, package-level variable or constant string that decides the value.
	root ssa.Value
	// isContent says that the value was read out of the root, and is not just the root or its length as a string.
	isContent bool
	// varies says that no one root decides it.
	varies bool
}

var varying = origin{varies: true}

func isParameter(root ssa.Value) bool {
	switch root.(type) {
	case *ssa.Parameter, *ssa.FreeVar:
		return true
	}
	return false
}

// rank orders roots by how unlikely each is to be static.
func rank(root ssa.Value) int {
	switch root.(type) {
	case nil:
		return 0
	case *ssa.Const:
		return 1
	case *ssa.Global:
		return 2
	}
	return 3
}

// join gives the origin of a value that is computed from two others.
func (o origin) join(other origin) origin {
	switch {
	case o.varies || other.varies:
		return varying
	case o.root == other.root:
		return origin{root: o.root, isContent: o.isContent || other.isContent}
	case isParameter(o.root) && isParameter(other.root):
		return varying
	case rank(other.root) > rank(o.root):
		return other
	}
	return o
}

// content gives the origin of what is read out of a value.
func (o origin) content() origin {
	o.isContent = o.root != nil
	return o
}

// origins has those of one function's instructions.
type origins struct {
	*Analysis
	known map[ssa.Value]origin
}

// originsIn raises each origin until none changes. An origin only rises, and has few levels.
func (a *Analysis) originsIn(function *ssa.Function) origins {
	o := origins{a, map[ssa.Value]origin{}}
	for changed := true; changed; {
		changed = false
		for _, block := range function.DomPreorder() {
			for _, instruction := range block.Instrs {
				if value, isValue := instruction.(ssa.Value); isValue {
					raised := o.known[value].join(o.compute(value))
					changed = changed || raised != o.known[value]
					o.known[value] = raised
				}
			}
		}
	}
	return o
}

func (o origins) of(value ssa.Value) origin {
	switch value := value.(type) {
	case *ssa.Parameter, *ssa.FreeVar, *ssa.Global:
		return origin{root: value}
	case *ssa.Const:
		if value.Value != nil && value.Value.Kind() == constant.String {
			return origin{root: value}
		}
	}
	return o.known[value]
}

func (o origins) ofAll(values []ssa.Value) (all origin) {
	for _, value := range values {
		all = all.join(o.of(value))
	}
	return all
}

func (o origins) compute(value ssa.Value) origin {
	switch value := value.(type) {
	case *ssa.Phi:
		return o.ofAll(value.Edges)
	case *ssa.BinOp:
		return o.of(value.X).join(o.of(value.Y))
	case *ssa.UnOp:
		if value.Op == token.ARROW {
			return varying
		}
		return o.of(value.X)
	case *ssa.Alloc:
		return o.ofVariable(value)
	case *ssa.Call:
		return o.ofResult(value.Common(), 0)
	case *ssa.Extract:
		if call, isCall := value.Tuple.(*ssa.Call); isCall {
			return o.ofResult(call.Common(), value.Index)
		}
		return o.of(value.Tuple)
	case *ssa.IndexAddr:
		return o.ofElement(value.X, value.Index)
	case *ssa.Index:
		return o.ofElement(value.X, value.Index)
	case *ssa.Lookup:
		return o.ofElement(value.X, value.Index)
	case *ssa.FieldAddr, *ssa.Field, *ssa.TypeAssert, *ssa.Range, *ssa.Next:
		return o.of(firstOperand(value)).content()
	case *ssa.Slice, *ssa.Convert, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface:
		return o.of(firstOperand(value))
	}
	return varying
}

func firstOperand(value ssa.Value) ssa.Value { return *value.(ssa.Instruction).Operands(nil)[0] }

// ofElement mostly ignores the index, since a specializer follows each instruction or rule that it can choose. But a
// table of plain numbers at an index that is known to come from a parameter only maps that input to something else.
func (o origins) ofElement(table, index ssa.Value) origin {
	if holdsNumbers(table.Type()) && isParameter(o.of(index).root) {
		return o.of(table).join(o.of(index)).content()
	}
	return o.of(table).content()
}

func holdsNumbers(table types.Type) bool {
	switch table := table.Underlying().(type) {
	case *types.Pointer:
		return holdsNumbers(table.Elem())
	case interface{ Elem() types.Type }:
		element, isBasic := table.Elem().Underlying().(*types.Basic)
		return isBasic && element.Kind() != types.String
	}
	return isString(table)
}

// ofVariable gives a local variable the origin of what is assigned to it as a whole. One that is filled in part by
// part is taken to vary.
func (o origins) ofVariable(variable *ssa.Alloc) origin {
	var assigned []ssa.Value
	for _, user := range *variable.Referrers() {
		if store, isStore := user.(*ssa.Store); isStore && store.Addr == variable {
			assigned = append(assigned, store.Val)
		}
	}
	if assigned == nil {
		return varying
	}
	return o.ofAll(assigned)
}

func (o origins) ofResult(call *ssa.CallCommon, index int) origin {
	inputs := o.ofAll(call.Args)
	if builtin, isBuiltin := call.Value.(*ssa.Builtin); isBuiltin {
		if builtin.Name() == "len" && !isString(call.Args[0].Type()) {
			return inputs.content()
		}
		return inputs
	}
	callee := calleeOf(call)
	if callee == nil {
		// A function value or a method that is given nothing else, such as the result of sync.OnceValue.
		if inputs == (origin{}) {
			return o.of(call.Value).content()
		}
		return varying
	}
	if !hasBody(callee) {
		return varying
	}
	// A reference may be to new memory, such as a matcher's scratch space, unless the call compiles a constant.
	isReference := index < callee.Signature.Results().Len() && refers(callee.Signature.Results().At(index).Type())
	if _, isConstant := inputs.root.(*ssa.Const); isConstant || inputs.root != nil && !isReference {
		return inputs.content()
	}
	results := o.summaryOf(callee).results
	if index >= len(results) { // it never returns, or is being summed up
		return varying
	}
	switch root := results[index].root.(type) {
	case *ssa.Global:
		return results[index]
	case *ssa.Parameter:
		return o.of(call.Args[slices.Index(callee.Params, root)]).content()
	}
	return varying
}

// calleeOf returns the function that a call names, as it is written if it is generic, or else nil.
func calleeOf(call *ssa.CallCommon) *ssa.Function {
	callee := call.StaticCallee()
	if callee != nil && callee.Origin() != nil {
		return callee.Origin()
	}
	return callee
}

func refers(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface:
		return true
	}
	return false
}

func isString(t types.Type) bool {
	basic, isBasic := t.Underlying().(*types.Basic)
	return isBasic && basic.Info()&types.IsString != 0
}
