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
		if b.IsStandard(function) && idiom.Formats(function) && b.canKeep(function) && b.mode != exiting {
			return b.callFormatter(v, args)
		}
		return b.call(function, args)
	}
	if call.IsInvoke() {
		if results, ok := b.askReflectType(call, args); ok {
			return results
		}
		return b.invoke(b.leafOf(call.Value), call.Value.Type(), call.Method, args)
	}
	return b.callValue(b.leafOf(call.Value), call.Value.Type(), args)
}

// callFormatter keeps a call of a function such as fmt.Sprintf, unless its format is known and its operands are plain.
// Only speed depends on that.
func (b *builder) callFormatter(v *ssa.Call, args value) value {
	function := v.Call.StaticCallee()
	if !b.canEnter(function) || !idiom.IsWorthFormatting(v) || b.IsStandard(v.Parent()) {
		return b.keep(function, args)
	}
	h := helper{name: b.here(function.String()), results: b.glue.CoreTypes(function.Signature.Results())}
	h.body = func(b *builder, args value) value {
		for _, arg := range args {
			if b.typeOf(arg).Equal(core.Text) {
				b.when(b.not(b.areKnown(b.lengthOfArray(arg))), func() value { return b.keep(function, args) })
			}
		}
		return b.offer(b.function.ID, function, true, args) // each line has an offer of its own
	}
	return b.help(h, args...)
}

// call calls a known function, with its free variables and then its arguments.
func (b *builder) call(function *ssa.Function, args value) value {
	if results, ok := b.callLibrary(function, args); ok {
		return results
	}
	canKeep := b.canKeep(function)
	switch canEnter := b.canEnter(function); {
	case b.mode == exiting && canEnter && b.advice.IsSmall(function):
		return b.callCore(b.startOf(function), args)
	case b.mode == exiting:
		return b.bailOnExit()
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

func (l *lowering) canEnter(function *ssa.Function) bool {
	return l.IsEntered(function) && source.HasBody(function)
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
	if b.mode == caught && call.Operation == core.OpForeignEffect {
		return b.tryCall(b.glue.CoreTypes(call.Results...), b.glue.Body(call), args)
	}
	return b.inGo(call, args)
}
