package glue

import (
	"go/token"
	"go/types"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file writes the Go that takes a value apart into its leaves, and puts it together again.

// eachLeaf visits the Go for each leaf of a variable.
func (g *File) eachLeaf(variable string, t types.Type, visit func(leaf string, t types.Type)) {
	parts, hasParts := g.PartsOf(t)
	if !hasParts {
		visit(variable, t)
	}
	for i, part := range parts {
		switch {
		case len(g.LeavesOf(part)) == 0:
		case gotype.IsA[*types.Array](t):
			g.eachLeaf(code("%s[%d]", g.Indexable(variable, t), i), part, visit)
		default:
			g.eachLeaf(g.Selection(variable, t, i), part, visit)
		}
	}
}

// ToCore converts a leaf to its carrier. A long array must be a copy that nothing else uses.
func (g *File) ToCore(leaf string, t types.Type) string {
	switch {
	case gotype.ScalarType(t) != nil:
		return Conversion(g.CarrierName(gotype.ScalarType(t)), g.Name(t), leaf)
	case gotype.IsA[*types.Array](t):
		return g.Indexable(leaf, t) + "[:]"
	}
	return g.Cast(leaf, t, g.CarriedAs(t))
}

// FromCore converts a leaf other than a long array from its carrier.
func (g *File) FromCore(carried string, t types.Type) string {
	if scalar := gotype.ScalarType(t); scalar != nil {
		return Conversion(g.Name(t), g.CarrierName(scalar), carried)
	}
	return g.Cast(carried, g.CarriedAs(t), t)
}

// Unpack lists the leaves of a variable, each in its carrier.
func (g *File) Unpack(variable string, t types.Type) (leaves []string) {
	g.eachLeaf(variable, t, func(leaf string, t types.Type) { leaves = append(leaves, g.ToCore(leaf, t)) })
	return leaves
}

// A Packer puts values together from the Go variables that have their leaves.
type Packer struct {
	*File
	// Leaves are those that have not been used yet.
	Leaves     []string
	Statements strings.Builder
	// Prefix starts the names of the variables that it declares.
	Prefix   string
	declared int
}

// NewPacker takes the leaves from the parameters of a foreign function, from first up to count.
func (g *File) NewPacker(first, count int) *Packer {
	p := &Packer{File: g, Prefix: "v"}
	for i := first; i < count; i++ {
		p.Leaves = append(p.Leaves, Parameter(i))
	}
	return p
}

func (p *Packer) next() string {
	leaf := p.Leaves[0]
	p.Leaves = p.Leaves[1:]
	return leaf
}

// Pack returns an expression for the next value, which is good after the packer's statements.
func (p *Packer) Pack(t types.Type) string {
	if !gotype.IsA[*types.Struct](t) && !gotype.IsA[*types.Array](t) {
		return p.FromCore(p.next(), t)
	}
	variable := code("%s%d", p.Prefix, p.declared)
	p.declared++
	if fields := p.plainFields(t); fields != nil {
		for i, leaf := range p.LeavesOf(t) {
			fields[i] += ": " + p.FromCore(p.next(), leaf)
		}
		p.Statements.WriteString(code("%s := %s{%s}\n", variable, p.Name(t), commas(fields)))
		return variable
	}
	p.Statements.WriteString(code("var %s %s\n", variable, p.Name(t)))
	p.eachLeaf(variable, t, func(leaf string, t types.Type) {
		if gotype.IsA[*types.Array](t) {
			p.Statements.WriteString(code("copy(%s[:], %s)\n", p.Indexable(leaf, t), p.next()))
		} else {
			p.Statements.WriteString(code("%s = %s\n", leaf, p.FromCore(p.next(), t)))
		}
	})
	return variable
}

// plainFields names the fields of a struct whose leaves are all fields of its own, or else returns nil. Such a struct
// is made by a literal. Into a large function Go inlines only the shortest, and each assignment counts.
func (g *File) plainFields(t types.Type) (names []string) {
	isPlain := true
	g.eachLeaf("v", t, func(leaf string, t types.Type) {
		name, isField := strings.CutPrefix(leaf, "v.")
		isPlain = isPlain && isField && token.IsIdentifier(name) && !gotype.IsA[*types.Array](t)
		names = append(names, name)
	})
	if !isPlain {
		return nil
	}
	return names
}

// PackAll is Pack for several values.
func (p *Packer) PackAll(list []types.Type) (expressions []string) {
	for _, t := range list {
		expressions = append(expressions, p.Pack(t))
	}
	return expressions
}

// A Call is one Go expression, on values that Core has as leaves.
type Call struct {
	Operation *core.Operation
	// Params are the types that the expression wants its arguments in. It gives values of the types of the results.
	Params, Results []types.Type
	Expression      func(args []string) string
	// HasRealResults says that the results are of the very types, also where the glue only has a mirror.
	HasRealResults bool
}

// Body returns the body of a function that makes a call. Its parameters are the leaves of the arguments.
func (g *File) Body(call Call) string {
	p := g.NewPacker(0, len(g.CoreTypes(call.Params...)))
	expression := call.Expression(p.PackAll(call.Params))

	var names, casts, returned []string
	for i, t := range call.Results {
		name := code("r%d", i)
		switch {
		case len(g.LeavesOf(t)) == 0:
			name = "_"
		case call.HasRealResults && !g.CanName(t):
			casts = append(casts, code("m%d := %s\n", i, g.Reinterpret(name, t)))
			returned = append(returned, g.Unpack(code("m%d", i), t)...)
		default:
			returned = append(returned, g.Unpack(name, t)...)
		}
		names = append(names, name)
	}
	switch {
	case len(names) == 1 && commas(returned) == names[0]:
		expression = "return " + expression
	case len(returned) > 0:
		expression = code("%s := %s\n%sreturn %s", commas(names), expression, strings.Join(casts, ""), commas(returned))
	case len(names) > 0:
		expression = commas(names) + " = " + expression
	}
	return p.Statements.String() + expression
}
