package golower

import (
	gopath "path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// This file lowers a function of the library, such as bytes.IndexByte, on bytes that may change. Core's
// operation takes a read-only array, and making one would copy the whole slice for each call.

// callInPlace has Go call such a function, in its turn. It reports false, and writes nothing, for
// any other function, and if all the arguments are read-only.
func (b *builder) callInPlace(function *ssa.Function, args []value) (results value, ok bool) {
	if function.Pkg == nil || !b.standard[function.Pkg.Pkg] || function.Signature.Recv() != nil {
		return value{}, false
	}
	name := function.String()
	if exported, ok := sameAs[name]; ok {
		name = exported
	}
	operation := core.OperationNamed(gopath.Base(name))
	if operation == nil || !strings.HasPrefix(name, operation.Library().ImportPath+".") ||
		!slices.ContainsFunc(args, mayChange) {
		return value{}, false
	}
	return b.passInPlace(operation, args, nil, nil), true
}

func mayChange(slice value) bool {
	return slices.ContainsFunc(slice.variants, func(v *variant) bool {
		_, isHost := v.kind.(hostSliceKind)
		_, isLocal := v.kind.(localSliceKind)
		return isHost || isLocal
	})
}

// passInPlace adds the rest of the arguments to those that have been written in Go, and makes the call.
func (b *builder) passInPlace(
	operation *core.Operation, rest []value, written []string, operands []core.Operand,
) value {
	if len(rest) == 0 {
		isMemory := func(t *core.Type) bool { return t.Kind() == core.KindForeign || t.Kind() == core.KindBuffer }
		if !slices.ContainsFunc(b.draft.typesOf(operands), isMemory) {
			return b.operateForResults(operation, operands...) // these variants are all read-only
		}
		return b.stepInLibrary(operation, written, operands)
	}
	goOn := func(argument string, with ...core.Operand) value {
		return b.passInPlace(operation, rest[1:], append(slices.Clip(written), argument), slices.Concat(operands, with))
	}
	next := func(i int) string { return parameterName(len(operands) + i) }
	if rest[0].form != referenceForm {
		return goOn(code("%s(%s)", operation.Library().Params[len(written)], next(0)), b.look(rest[0]))
	}
	return b.match(rest[0], func(one value) value {
		switch kind := one.kind().(type) {
		case hostSliceKind:
			b.noteRead(callersMemory)
			return goOn(next(0), one.parts[0].operand)
		case localSliceKind:
			buffer := b.stateOf(kind.of).operand
			b.mustHold(kind.of.content.shape)
			b.noteRead(kind.of)
			part := code("%s[%s : %[2]s+%s]", next(0), next(1), next(2))
			return goOn(part, buffer, one.parts[0].operand, one.parts[1].operand)
		}
		return goOn(next(0), b.bytesOf(one))
	})
}

// stepInLibrary calls a function whose results are integers and bools.
func (b *builder) stepInLibrary(operation *core.Operation, arguments []string, operands []core.Operand) value {
	library := operation.Library()
	var results []*core.Type
	var names, converted []string
	for i, goType := range library.Results {
		t := core.I64
		if goType == "bool" {
			t = core.Bool
		}
		results, names = append(results, t), append(names, code("r%d", i))
		converted = append(converted, conversion(b.glue.carrierName(t), goType, names[i]))
	}
	_, own, _ := strings.Cut(operation.String(), ".")
	body := code("%s := %s.%s(%s)\nreturn %s", strings.Join(names, ", "), b.glue.Import(library.ImportPath), own,
		strings.Join(arguments, ", "), strings.Join(converted, ", "))
	return record(b.plains(b.callGo(core.OpForeignStep, results, body, operands)...)...)
}
