package golower

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// This file writes the Go that takes a value apart into its leaves, and puts it together again.

// eachLeaf visits the Go for each leaf of a variable.
func (g *glue) eachLeaf(variable string, t types.Type, visit func(leaf string, t types.Type)) {
	parts, hasParts := g.partsOf(t)
	if !hasParts {
		visit(variable, t)
	}
	for i, part := range parts {
		switch {
		case len(g.leavesOf(part)) == 0:
		case isA[*types.Array](t):
			g.eachLeaf(code("%s[%d]", g.indexable(variable, t), i), part, visit)
		default:
			g.eachLeaf(g.selection(variable, t, i), part, visit)
		}
	}
}

// toCore converts a leaf to its carrier. A long array must be a copy that nothing else uses.
func (g *glue) toCore(leaf string, t types.Type) string {
	switch {
	case scalarType(t) != nil:
		return conversion(g.carrierName(scalarType(t)), g.name(t), leaf)
	case isA[*types.Array](t):
		return g.indexable(leaf, t) + "[:]"
	}
	return g.cast(leaf, t, g.carriedAs(t))
}

// fromCore converts a leaf other than a long array from its carrier.
func (g *glue) fromCore(carried string, t types.Type) string {
	if scalar := scalarType(t); scalar != nil {
		return conversion(g.name(t), g.carrierName(scalar), carried)
	}
	return g.cast(carried, g.carriedAs(t), t)
}

// unpack lists the leaves of a variable, each in its carrier.
func (g *glue) unpack(variable string, t types.Type) (leaves []string) {
	g.eachLeaf(variable, t, func(leaf string, t types.Type) { leaves = append(leaves, g.toCore(leaf, t)) })
	return leaves
}

// A packer puts values together from the Go variables that have their leaves.
type packer struct {
	*glue
	// leaves are those that have not been used yet.
	leaves     []string
	statements strings.Builder
	// prefix starts the names of the variables that it declares.
	prefix   string
	declared int
}

// newPacker takes the leaves from the parameters of a foreign function, from first up to count.
func (g *glue) newPacker(first, count int) *packer {
	p := &packer{glue: g, prefix: "v"}
	for i := first; i < count; i++ {
		p.leaves = append(p.leaves, parameterName(i))
	}
	return p
}

func (p *packer) next() string {
	leaf := p.leaves[0]
	p.leaves = p.leaves[1:]
	return leaf
}

// pack returns an expression for the next value, which is good after the packer's statements.
func (p *packer) pack(t types.Type) string {
	if !isA[*types.Struct](t) && !isA[*types.Array](t) {
		return p.fromCore(p.next(), t)
	}
	variable := code("%s%d", p.prefix, p.declared)
	p.declared++
	p.statements.WriteString(code("var %s %s\n", variable, p.name(t)))
	p.eachLeaf(variable, t, func(leaf string, t types.Type) {
		if isA[*types.Array](t) {
			p.statements.WriteString(code("copy(%s[:], %s)\n", p.indexable(leaf, t), p.next()))
		} else {
			p.statements.WriteString(code("%s = %s\n", leaf, p.fromCore(p.next(), t)))
		}
	})
	return variable
}

func (p *packer) packAll(list []types.Type) (expressions []string) {
	for _, t := range list {
		expressions = append(expressions, p.pack(t))
	}
	return expressions
}

// A realCall is one Go expression, on values that Core has as leaves.
type realCall struct {
	operation *core.Operation
	// params are the types that the expression wants its arguments in. It gives values of the types of the results.
	params, results []types.Type
	expression      func(args []string) string
	// hasRealResults says that the results are of the very types, also where the glue only has a mirror.
	hasRealResults bool
}

// inGo has the glue evaluate an expression.
func (b *builder) inGo(call realCall, args ...value) value {
	leaves := slices.Concat(args...)
	p := b.glue.newPacker(0, len(leaves))
	expression := call.expression(p.packAll(call.params))

	var names, casts, returned []string
	for i, t := range call.results {
		name := code("r%d", i)
		switch {
		case len(b.glue.leavesOf(t)) == 0:
			name = "_"
		case call.hasRealResults && !b.glue.CanName(t):
			casts = append(casts, code("m%d := %s\n", i, b.glue.reinterpret(name, t)))
			returned = append(returned, b.glue.unpack(code("m%d", i), t)...)
		default:
			returned = append(returned, b.glue.unpack(name, t)...)
		}
		names = append(names, name)
	}
	switch {
	case len(returned) > 0:
		expression = code("%s := %s\n%sreturn %s", commas(names), expression, strings.Join(casts, ""), commas(returned))
	case len(names) > 0:
		expression = commas(names) + " = " + expression
	}
	return b.callGo(call.operation, b.glue.coreTypes(call.results...), p.statements.String()+expression, leaves...)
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
	call := realCall{operation: core.OpForeign, params: params, results: listOf(result), expression: formatted(format)}
	return b.inGo(call, args...)
}

// doInGo has Go do an instruction, whose operands go into a format. The result is nil if there is none.
func (b *builder) doInGo(operation *core.Operation, format string, result types.Type, operands ...ssa.Value) value {
	call := realCall{operation: operation, results: listOf(result), expression: formatted(format)}
	for _, v := range operands {
		call.params = append(call.params, types.Default(v.Type()))
	}
	return b.inGo(call, b.valuesOf(operands)...)
}

// listOf lists the types of an instruction's results.
func listOf(result types.Type) []types.Type {
	switch result := result.(type) {
	case nil:
		return nil
	case *types.Tuple:
		return typesIn(result)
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
