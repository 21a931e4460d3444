package core

import (
	"slices"

	"github.com/nauxflow/nauxflow/diag"
)

// NeedsX2 reports whether p is outside profile X1.
func (p *Program) NeedsX2() bool { return p.Deep || slices.ContainsFunc(p.Functions, functionNeedsX2) }

// CallLimit returns how deep calls may nest when p runs.
func (p *Program) CallLimit() int {
	if p.NeedsX2() {
		return MaxCallDepthX2
	}
	return MaxCallDepth
}

func functionNeedsX2(f *Function) bool {
	if f.Result.needsX2 ||
		slices.ContainsFunc(f.Params, func(p Param) bool { return p.Type.needsX2 }) ||
		slices.ContainsFunc(f.Effects, func(fault Fault) bool { return fault > DivisionByZero }) {
		return true
	}
	for b := range f.Body.Blocks() {
		for i := range b.Lets {
			if letNeedsX2(&b.Lets[i]) {
				return true
			}
		}
		if b.Exit.Kind == Raise {
			return true
		}
	}
	return false
}

func letNeedsX2(let *Let) bool {
	r := &let.Value
	return let.Type.needsX2 || r.Kind == Operate ||
		r.Kind == Construct && r.Sum.needsX2 ||
		r.Kind == Constant && r.Array.Element == KindChar
}

// CheckP1V0 returns nil if p fits profile P1V0. Otherwise its error is a
// diag.Diagnostic that names the first construct that does not.
func CheckP1V0(p *Program) error {
	for _, f := range p.Functions {
		if what := signatureInX1(f); what != "" {
			return needsX1(what).At(f.ID.Place())
		}
		path := Path{Function: f.ID}
		for n := range f.Nodes() {
			path.enter(n)
			if n.Kind == TermNode && n.Depth > MaxDepth {
				return diag.New(StructuralLimit,
					"more than %d Lets and branches follow one another here, which needs profile X1", MaxDepth).
					At(path.String()).Try("move part of the function into a function of its own")
			}
			if n.Exit != nil && n.Exit.Kind == Raise {
				return needsX1("raising a fault").At(path.String())
			}
			if n.Kind != RValueNode {
				continue
			}
			if what := letInX1(n.Let); what != "" {
				d := needsX1(what).At(path.String())
				if r := &n.Let.Value; r.Kind == Apply && r.Primitive == I64CmpEq {
					d.Hint = "compare with < and >=, which R0 has"
				}
				return d
			}
		}
	}
	// Effects come last, so that a division is blamed rather than its callers.
	for _, f := range p.Functions {
		for _, effect := range f.Effects {
			if effect >= DivisionByZero {
				return needsX1("the effect " + effect.String()).At(f.ID.Place())
			}
		}
	}
	if p.Deep {
		return needsX1("nesting calls more than 256 deep")
	}
	return nil
}

func needsX1(what string) diag.Diagnostic {
	return diag.New(UnsupportedProfileFeature, "%s is outside P1V0, the only profile that R0 takes", what)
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
	case r.Kind == Operate:
		return "the operation " + r.Operation.String()
	case let.Type.extended:
		return "the type " + let.Type.String()
	case r.Kind == Construct && r.Sum.extended:
		return "the type " + r.Sum.String()
	}
	return ""
}
