package core

import (
	"slices"

	"github.com/nauxflow/nauxflow/diag"
)

// CheckP1V0 returns nil if p fits profile P1V0. Otherwise its error is a
// diag.Diagnostic that names the first construct that needs X1.
func CheckP1V0(p *Program) error {
	for _, f := range p.Functions {
		if what := signatureInX1(f); what != "" {
			return needsX1(what).At(f.ID.Place())
		}
		path := Path{Function: f.ID}
		for n := range f.Nodes() {
			path.enter(n)
			if n.Kind == TermNode && n.Depth > MaxDepth {
				return diag.New(StructuralLimit, "more than %d Lets and branches follow one another here, which needs profile X1", MaxDepth).
					At(path.String()).Try("move part of the function into a function of its own, or %s", useR1)
			}
			if n.Kind != RValueNode {
				continue
			}
			if what := letInX1(n.Let); what != "" {
				d := needsX1(what).At(path.String())
				if r := &n.Let.Value; r.Kind == Apply && r.Primitive == I64CmpEq {
					d.Hint += "; or compare with < and >=, which R0 has"
				}
				return d
			}
		}
	}
	// Effects come last, so that a division is blamed rather than its callers.
	for _, f := range p.Functions {
		if slices.Contains(f.Effects, DivisionByZero) {
			return needsX1("the effect DivisionByZero").At(f.ID.Place())
		}
	}
	return nil
}

const useR1 = `set pipeline = "r1", which takes profile X1`

func needsX1(what string) diag.Diagnostic {
	return diag.New(UnsupportedProfileFeature, "%s is outside P1V0, the only profile that R0 takes", what).Try(useR1)
}

func signatureInX1(f *Function) string {
	for _, param := range f.Params {
		if param.Type.extended {
			return "the type " + param.Type.String()
		}
	}
	if f.Result.extended {
		return "the type " + f.Result.String()
	}
	return ""
}

func letInX1(let *Let) string {
	switch r := &let.Value; {
	case r.Kind == Constant:
		return "an array constant"
	case r.Kind == Apply && r.Primitive.NeedsX1():
		return "the operation " + r.Primitive.String()
	case let.Type.extended:
		return "the type " + let.Type.String()
	case r.Kind == Construct && r.Sum.extended:
		return "the type " + r.Sum.String()
	}
	return ""
}
