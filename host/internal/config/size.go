package config

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/hclfunc"
)

// MaxFileSize bounds a pipeline file, and a file of variables.
const MaxFileSize = 2 << 20

const (
	maxNesting   = 600 // a sum nested to Core's limit has two brackets a level
	maxOperators = 10_000
	maxInstances = 100_000
)

// checkTokens bounds how deep the parser and the evaluator will recurse, and notes the text that they will change.
func (l *loader) checkTokens(tokens hclsyntax.Tokens, _ hcl.Diagnostics) {
	l.findChangedLiterals(tokens)
	var outer []int // the operators pending outside each open bracket
	operators := 0
	for _, t := range tokens {
		switch t.Type {
		case hclsyntax.TokenOBrack, hclsyntax.TokenTemplateControl: // these also chain
			operators++
			outer = append(outer, operators)
		case hclsyntax.TokenOBrace, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp:
			outer = append(outer, operators)
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if last := len(outer) - 1; last >= 0 {
				operators, outer = outer[last], outer[:last]
			}
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			operators = 0
			if len(outer) > 0 {
				operators = outer[len(outer)-1]
			}
		case hclsyntax.TokenNumberLit:
			l.checkNumber(t)
		case hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
			hclsyntax.TokenPercent, hclsyntax.TokenBang, hclsyntax.TokenAnd, hclsyntax.TokenOr,
			hclsyntax.TokenQuestion, hclsyntax.TokenDot, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
			hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
			hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			operators++
		default:
		}
		if len(outer) > maxNesting {
			l.fail(t.Range, tooComplex("brackets nest more than %d deep", maxNesting))
		}
		if operators > maxOperators {
			l.fail(t.Range, tooComplex("an expression has more than %d operators", maxOperators))
		}
	}
}

func (l *loader) checkNumber(t hclsyntax.Token) {
	_, exponent, _ := bytes.Cut(bytes.ToLower(t.Bytes), []byte("e"))
	if len(t.Bytes) > hclfunc.MaxDigits || len(bytes.TrimLeft(exponent, "+-0")) > 3 {
		l.fail(t.Range, numberOutOfRange())
	}
	if err := hclfunc.CheckNumber(string(t.Bytes)); err != nil {
		l.fail(t.Range, diag.New("HCLLimit", "%v", err).Try("write at most 150 digits"))
	}
}

func numberOutOfRange() diag.Diagnostic {
	return diag.New("HCLLimit", "this number is far outside the range of any type").
		Try("write at most %d digits, and an exponent of at most 999", hclfunc.MaxDigits)
}

// checkSize bounds a value as it would be written out, however much of it is shared.
func (l *loader) checkSize(at hcl.Range, v cty.Value) {
	parts, size := 0, 0
	var walk func(v cty.Value, depth int)
	walk = func(v cty.Value, depth int) {
		parts, size = parts+1, size+len(hclfunc.TextOf(v))
		if parts > hclfunc.MaxValueParts || size > hclfunc.MaxValueText || depth > maxNesting {
			l.fail(at, tooComplex("this value has more than %d parts, %d MiB of text or %d levels",
				hclfunc.MaxValueParts, hclfunc.MaxValueText>>20, maxNesting))
		}
		v, _ = v.Unmark()
		switch {
		case !v.IsKnown():
			l.fail(at, diag.New("BadHCL", "this value is not known").Try("simplify it"))
		case v.IsNull():
		case isObject(v):
			for key, element := range v.Elements() {
				size += len(key.AsString())
				walk(element, depth+1)
			}
		case v.CanIterateElements():
			for _, element := range v.Elements() {
				walk(element, depth+1)
			}
		}
	}
	walk(v, 0)
}

// sizeTemplates has each template that joins several values refuse too long a result before it is made.
func (l *loader) sizeTemplates(root hclsyntax.Node) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		template, ok := node.(*hclsyntax.TemplateExpr)
		if !ok || len(template.Parts) < 2 {
			return nil
		}
		size := new(int)
		for i, part := range template.Parts {
			template.Parts[i] = sizedPart{Expression: inParentheses(part), loader: l, isFirst: i == 0, size: size}
		}
		return nil
	})
}

// A sizedPart adds its length to that of the parts before it in a template.
type sizedPart struct {
	hclsyntax.Expression
	loader  *loader
	isFirst bool
	size    *int
}

func (p sizedPart) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if p.isFirst {
		*p.size = 0
	}
	v, diagnostics := p.Expression.Value(ctx)
	*p.size += len(hclfunc.TextOf(v))
	if *p.size > hclfunc.MaxValueText {
		p.loader.fail(p.Range(), tooComplex("this template would give more than %d MiB", hclfunc.MaxValueText>>20))
	}
	return v, diagnostics
}
