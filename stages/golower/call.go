package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
	"github.com/nauxflow/nauxflow/internal/gosrc/source"
)

// This file lowers calls. If the generated file can name the callee, the code offers both the lowered function and a
// call of the real one. They mean the same, so the specializer may take either.

func (b *builder) lowerCall(v *ssa.Call) value {
	call := v.Common()
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return b.callBuiltin(builtin.Name(), v)
	}
	if call.StaticCallee() != nil && len(call.Args) > 0 {
		if pool, index := b.hiddenPool(call.Args[0]); pool != nil {
			return b.callPool(call, pool, index)
		}
	}
	args := slices.Concat(b.valuesOf(call.Args)...)
	if function, ok := call.Value.(*ssa.Function); ok {
		return b.call(function, args)
	}
	if call.IsInvoke() {
		return b.invoke(b.leafOf(call.Value), call.Value.Type(), call.Method, args)
	}
	return b.callValue(b.leafOf(call.Value), call.Value.Type(), args)
}

// call calls a known function, with its free variables and then its arguments.
func (b *builder) call(function *ssa.Function, args value) value {
	if results, ok := b.callLibrary(function, args); ok {
		return results
	}
	canKeep := b.canKeep(function)
	switch canEnter := b.IsEntered(function) && source.HasBody(function); {
	case !canEnter && !canKeep:
		return b.bail("a call to %s", b.NameOf(function))
	case !canEnter:
		return b.keep(function, args)
	case idiom.IsIndicator(function):
		return value{b.operate(core.OpBoolToI64, args[0])}
	case !canKeep || b.writes.canFollow(function):
		return b.callCore(b.startOf(function), args)
	}
	start := b.startOf(function)
	name := code("offer %d", start.ID)
	return b.help(helper{name: name, results: start.results, body: func(b *builder, args value) value {
		return b.offer(start.ID, function, b.advice.IsWorthEntering(function), args)
	}}, args...)
}

// offer ends the path with either form of a call.
func (b *builder) offer(number core.FunctionID, function *ssa.Function, isAdvised bool, args value) value {
	question := slices.Concat(value{integer(int64(number)), truth(isAdvised)}, args)
	b.when(b.operateAs(core.Bool, core.OpKeep, question...), func() value { return b.keep(function, args) })
	return b.jump(b.startOf(function), args)
}

// canKeep reports whether the generated file can call a function.
func (l *lowering) canKeep(function *ssa.Function) bool {
	object, isDeclared := function.Object().(*types.Func)
	signature := function.Signature
	if !isDeclared || source.IsWrapper(function) || l.ProbesRuntime(function) {
		return false
	}
	named := slices.Concat(gotype.TypesIn(signature.Params()), function.TypeArgs())
	isHidden := func(t types.Type) bool { return !l.glue.CanName(t) }
	if signature.Recv() != nil {
		named = append(named, signature.Recv().Type())
		return l.glue.CanSelect(object) && !slices.ContainsFunc(named, isHidden)
	}
	return l.glue.CanRefer(object.Origin()) && !slices.ContainsFunc(named, isHidden)
}

// keep calls the real function.
func (b *builder) keep(function *ssa.Function, args value) value {
	call := b.realCallOf(function)
	if b.HasNoEffect(function) {
		call.Operation = core.OpForeignStep
	}
	return b.makeCall(call, args)
}

func (l *lowering) realCallOf(function *ssa.Function) glue.Call {
	object := function.Object()
	if receiver := function.Signature.Recv(); receiver != nil {
		return newCall(function.Signature, receiver.Type(), "(%s)."+object.Name())
	}
	name := l.glue.Object(object)
	if len(function.TypeArgs()) > 0 {
		var names []string
		for _, t := range function.TypeArgs() {
			names = append(names, l.glue.Name(t))
		}
		name += code("[%s]", commas(names))
	}
	return newCall(function.Signature, nil, name)
}

// callReal calls something that is got from the first argument, whose type is first and which goes into the format.
func (b *builder) callReal(signature *types.Signature, first types.Type, format string, args value) value {
	return b.makeCall(newCall(signature, first, format), args)
}

func newCall(signature *types.Signature, first types.Type, format string) glue.Call {
	leading := listOf(first)
	return glue.Call{
		Operation: core.OpForeignEffect, HasRealResults: true,
		Params: append(leading, gotype.TypesIn(signature.Params())...), Results: gotype.TypesIn(signature.Results()),
		Expression: func(args []string) string {
			passed := commas(args[len(leading):])
			if signature.Variadic() {
				passed += "..."
			}
			return code("%s(%s)", formatted(format)(args[:len(leading)]), passed)
		},
	}
}

func (b *builder) makeCall(call glue.Call, args value) value {
	if b.writer != nil {
		return b.bailOnStaticWrite()
	}
	return b.inGo(call, args)
}
