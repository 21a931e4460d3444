package goinput

import (
	"go/types"
	"slices"
	"strings"
)

// Entry returns the function or the method of the target that an entry's name stands for, such as
// "parse" or "Router.Find". It is nil if there is none.
func (p *Program) Entry(name string) *types.Func {
	typeName, methodName, isMethod := strings.Cut(name, ".")
	object := p.Target().Types.Scope().Lookup(typeName)
	if !isMethod {
		function, _ := object.(*types.Func)
		return function
	}
	if _, isType := object.(*types.TypeName); !isType {
		return nil
	}
	named, isNamed := types.Unalias(object.Type()).(*types.Named)
	if !isNamed || named.Obj().Pkg() != p.Target().Types {
		return nil
	}
	for method := range named.Methods() {
		if method.Name() == methodName {
			return method
		}
	}
	return nil
}

// ParametersOf lists the parameters of a function. A method's receiver is the first.
func ParametersOf(function *types.Func) []*types.Var {
	params := slices.Collect(function.Signature().Params().Variables())
	if receiver := function.Signature().Recv(); receiver != nil {
		return slices.Insert(params, 0, receiver)
	}
	return params
}
