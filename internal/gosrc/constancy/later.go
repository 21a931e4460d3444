package constancy

import (
	"cmp"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// This file starts all the code of a package that can run after its initialization.

func (a *packageAnalysis) followLaterCode() {
	// The standard library's tables count as constant even where its API hands them out.
	handsOut := !a.isStandard(a.pkg.Pkg)
	for _, variable := range a.variables {
		if isOpen(variable) && handsOut {
			a.from(a.later, variable.Pos()).escape(a.pointerTo(a.memory[variable]),
				"it shares memory with %s, which any importer can change", variable.Name())
		}
	}
	a.callEntries()

	code := a.code
	for _, function := range code.declared {
		isMain := function == a.pkg.Func("main")
		isCalledUnseen := isOpen(function.Object()) || code.mayBeInvoked(function)
		switch {
		case isGeneric(function):
			if isCalledUnseen || !code.mentioned[function] {
				a.readGeneric(function, false)
			}
		case !code.touchesVariables[function]:
		case isCalledUnseen:
			a.callFromOutside(function, nil, handsOut)
		case isMain || !code.mentioned[function]:
			a.callFromOutside(function, nil, false)
		}
	}
	a.readUnbuiltFiles()
	a.solve()
}

// callEntries has the callers of the generated functions call their originals, with what the constructors make.
func (a *packageAnalysis) callEntries() {
	if a.pkg.Pkg != a.source.Target().Types {
		return
	}
	var made []typed
	for _, constructor := range a.constructors {
		if results := constructor.Signature.Results(); hasBody(constructor) && results.Len() > 0 {
			made = append(made, typed{a.callFromOutside(constructor, nil, false).results.part(0), results.At(0).Type()})
		}
	}
	for _, entry := range a.entries {
		if !hasBody(entry) {
			continue
		}
		called := a.callFromOutside(entry, nil, true)
		for _, static := range made {
			a.passStatic(static, called)
		}
	}
}

// passStatic gives a value to each parameter that it could be the static value of.
func (a *packageAnalysis) passStatic(static typed, entry *frame) {
	for _, param := range entry.function.Params {
		switch {
		case !types.AssignableTo(static.typ, param.Type()):
		case types.IsInterface(param.Type()) && !types.IsInterface(static.typ):
			a.add(entry.valueOf(a.analysis, param).node, a.box(static).root)
		default:
			a.flow(static.value, entry.valueOf(a.analysis, param))
		}
	}
}

func isGeneric(function *ssa.Function) bool {
	return function.TypeParams().Len() > 0 || function.Signature.RecvTypeParams().Len() > 0
}

// A codeIndex says how the functions of a package refer to each other.
type codeIndex struct {
	// declared has its functions and methods, in the order of the source, but not init.
	declared []*ssa.Function
	byName   map[string][]*ssa.Function
	// mentioned has those that its code names, and invoked the methods that it calls through an interface.
	mentioned map[*ssa.Function]bool
	invoked   map[string]bool
	// touchesVariables has those that name one of its variables, or a function that does. Any other can reach no
	// more than it is given, and what the outside gives it has escaped already.
	touchesVariables map[*ssa.Function]bool
}

func (code *codeIndex) mayBeInvoked(function *ssa.Function) bool {
	return function.Signature.Recv() != nil && (function.Object().Exported() || code.invoked[function.Name()])
}

func indexCode(pkg *ssa.Package) *codeIndex {
	code := &codeIndex{
		declared: declaredFunctions(pkg), mentioned: map[*ssa.Function]bool{}, invoked: map[string]bool{},
		touchesVariables: map[*ssa.Function]bool{}, byName: map[string][]*ssa.Function{},
	}
	for _, function := range code.declared {
		code.byName[function.Name()] = append(code.byName[function.Name()], function)
	}
	mentionedBy := map[*ssa.Function][]*ssa.Function{}
	var touching []*ssa.Function
	visited := map[*ssa.Function]bool{}
	for pending := append(slices.Clone(code.declared), pkg.Func("init")); len(pending) > 0; pending = pending[1:] {
		function := pending[0]
		if visited[function] || packageOf(function) != pkg.Pkg {
			continue
		}
		visited[function] = true
		for _, operand := range code.operandsIn(function) {
			switch operand := operand.(type) {
			case *ssa.Global:
				if operand.Pkg == pkg {
					touching = append(touching, function)
				}
			case *ssa.Function:
				mentionedBy[operand], pending = append(mentionedBy[operand], function), append(pending, operand)
				if operand != function {
					code.mentioned[cmp.Or(operand.Origin(), operand)] = true
				}
			}
		}
	}
	for ; len(touching) > 0; touching = touching[1:] {
		if function := touching[0]; !code.touchesVariables[function] {
			code.touchesVariables[function] = true
			touching = append(touching, mentionedBy[function]...)
		}
	}
	return code
}

// operandsIn lists the operands of a function's instructions, and notes the methods that it invokes.
func (code *codeIndex) operandsIn(function *ssa.Function) (operands []ssa.Value) {
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			if call, isCall := instruction.(ssa.CallInstruction); isCall && call.Common().IsInvoke() {
				code.invoked[call.Common().Method.Name()] = true
			}
			for _, operand := range instruction.Operands(nil) {
				operands = append(operands, *operand)
			}
		}
	}
	return operands
}

func declaredFunctions(pkg *ssa.Package) (functions []*ssa.Function) {
	for member := range maps.Values(pkg.Members) {
		switch member := member.(type) {
		case *ssa.Function:
			if member.Object() != nil && member.Object().Name() != "init" {
				functions = append(functions, member)
			}
		case *ssa.Type:
			if named, isNamed := member.Type().(*types.Named); isNamed {
				for method := range named.Methods() {
					functions = append(functions, pkg.Prog.FuncValue(method))
				}
			}
		}
	}
	slices.SortFunc(functions, func(a, b *ssa.Function) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return functions
}
