package golower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file has the ways to let Go do something, in a function of the glue.

// code formats a piece of Go.
func code(format string, args ...any) string { return fmt.Sprintf(format, args...) }

func commas(list []string) string { return strings.Join(list, ", ") }

// callGo does an operation whose meaning is some Go. The arguments are named there by glue.Parameter.
func (b *builder) callGo(op *core.Operation, results []*core.Type, body string, args ...operand) value {
	switch mayPanic := op == core.OpForeignStep || op == core.OpForeignEffect; {
	case mayPanic && b.mode == caught:
		return b.tryGo(op, results, body, args)
	case mayPanic && b.mode == exiting:
		return b.bailOnExit()
	}
	return b.callGlue(op, results, body, args)
}

// callGlue is callGo for a panic that is to stay a real one.
func (b *builder) callGlue(op *core.Operation, results []*core.Type, body string, args value) value {
	number := b.glue.Function(glue.Key{Operation: op, Text: body}, b.typesOf(args), results)
	if _, known := b.effects[number]; !known && (op == core.OpStore || op == core.OpForeignEffect) {
		b.effects[number] = b.pos
	}
	return b.unbundle(b.operateAs(bundleType(results), op, slices.Concat(value{integer(number)}, args)...), results)
}

// pure runs Go that cannot panic, and that reads no memory which may change.
func (b *builder) pure(result *core.Type, body string, args ...operand) operand {
	return b.callGo(core.OpForeign, []*core.Type{result}, body, args...)[0]
}

// step runs Go that may panic, read and allocate, once and in its turn.
func (b *builder) step(result *core.Type, body string, args ...operand) operand {
	return b.callGo(core.OpForeignStep, []*core.Type{result}, body, args...)[0]
}

// effect runs any Go statements.
func (b *builder) effect(body string, args ...operand) value {
	return b.callGo(core.OpForeignEffect, nil, body, args...)
}

// inGo has the glue evaluate an expression.
func (b *builder) inGo(call glue.Call, args ...value) value {
	return b.callGo(call.Operation, b.glue.CoreTypes(call.Results...), b.glue.Body(call), slices.Concat(args...)...)
}

// formatted returns an expression that puts its arguments into a format, as in "%s[%s]".
func formatted(format string) func(args []string) string {
	return func(args []string) string {
		texts := make([]any, len(args))
		for i, arg := range args {
			texts[i] = arg
		}
		return code(format, texts...)
	}
}

func list(all ...types.Type) []types.Type { return all }

// calculate has Go work out an expression that cannot panic, and that reads no memory which may change.
func (b *builder) calculate(format string, params []types.Type, result types.Type, args ...value) value {
	call := glue.Call{Operation: core.OpForeign, Params: params, Results: listOf(result), Expression: formatted(format)}
	return b.inGo(call, args...)
}

// doInGo has Go do an instruction, whose operands go into a format. The result is nil if there is none.
func (b *builder) doInGo(operation *core.Operation, format string, result types.Type, operands ...ssa.Value) value {
	call := glue.Call{Operation: operation, Results: listOf(result), Expression: formatted(format)}
	for _, v := range operands {
		call.Params = append(call.Params, types.Default(v.Type()))
	}
	return b.inGo(call, b.valuesOf(operands)...)
}

// listOf lists the types of an instruction's results.
func listOf(result types.Type) []types.Type {
	switch result := result.(type) {
	case nil:
		return nil
	case *types.Tuple:
		return gotype.TypesIn(result)
	}
	return list(result)
}

func tupleOf(all ...types.Type) *types.Tuple {
	variables := make([]*types.Var, len(all))
	for i, t := range all {
		variables[i] = types.NewParam(token.NoPos, nil, "", t)
	}
	return types.NewTuple(variables...)
}
