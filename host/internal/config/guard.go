package config

import (
	"bytes"
	"runtime/metrics"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/diag"
)

// MaxFileSize bounds a pipeline file.
const MaxFileSize = 2 << 20

// HCL has no limits of its own: its parser recurses, and a short expression can take
// any time or memory.
const (
	maxNesting    = 600 // a sum nested to Core's limit has two brackets a level
	maxOperators  = 10_000
	maxNumberSize = 2000
	maxValueParts = 2_000_000
	maxValueText  = 64 << 20
	maxInstances  = 100_000
	maxTime       = 3 * time.Second
	maxMemory     = 256 << 20 // one more growth of the lexer's list of tokens may add 200 MiB
)

const useStaticFile = "simplify it, or keep bulk data in a static_file, which has no such limit"

func tooComplex(format string, args ...any) diag.Diagnostic {
	return diag.New("HCLLimit", format, args...).Try(useStaticFile)
}

// guarded runs work until it ends or passes a limit. Go cannot stop it, so in that
// case it runs on until the command exits.
func (l *loader) guarded(work func()) error {
	const interval = 5 * time.Millisecond
	limit, done := memoryInUse()+maxMemory, make(chan error, 1)
	go func() {
		defer func() {
			switch cause := recover().(type) {
			case nil:
				done <- nil
			case diag.List:
				done <- cause
			default: // cty panics on some values that users can write
				done <- l.here(diag.New("BadHCL", "this cannot be evaluated: %.200v", cause).Try("check the types of its values"))
			}
		}()
		work()
	}()
	tick := time.NewTicker(interval)
	defer tick.Stop()
	for deadline, allowed := time.Now().Add(maxTime), workDone()+maxTime; ; {
		select {
		case err := <-done:
			return err
		case now := <-tick.C:
			if now.After(deadline) && workDone() > allowed {
				return l.here(tooComplex("evaluating the file takes more than %v", maxTime))
			}
			if memoryInUse() > limit {
				return l.here(tooComplex("evaluating the file takes more than %d MiB", maxMemory>>20))
			}
		}
	}
}

func (l *loader) here(d diag.Diagnostic) error {
	if at := l.current.Load(); at != nil {
		d.Place = l.place(*at)
	}
	return d
}

func memoryInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() - samples[1].Value.Uint64()
}

// checkTokens bounds how deep the parser and the evaluator will recurse.
func (l *loader) checkTokens(tokens hclsyntax.Tokens, _ hcl.Diagnostics) {
	var outer []int // the operators pending outside each open bracket
	operators := 0
	for _, t := range tokens {
		switch t.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			if t.Type == hclsyntax.TokenOBrack || t.Type == hclsyntax.TokenTemplateControl {
				operators++ // these also chain
			}
			if outer = append(outer, operators); len(outer) > maxNesting {
				l.fail(t.Range, tooComplex("brackets nest more than %d deep", maxNesting))
			}
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if last := len(outer) - 1; last >= 0 {
				operators, outer = outer[last], outer[:last]
			}
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			if operators = 0; len(outer) > 0 {
				operators = outer[len(outer)-1]
			}
		case hclsyntax.TokenNumberLit:
			_, exponent, _ := bytes.Cut(bytes.ToLower(t.Bytes), []byte("e"))
			if len(t.Bytes) > maxNumberSize || len(bytes.TrimLeft(exponent, "+-0")) > 3 {
				l.fail(t.Range, diag.New("HCLLimit", "this number is far outside the range of any type").Try("write at most %d digits, and an exponent of at most 999", maxNumberSize))
			}
		case hclsyntax.TokenPlus, hclsyntax.TokenMinus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent, hclsyntax.TokenBang,
			hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenQuestion, hclsyntax.TokenDot, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
			hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			operators++
		default:
		}
		if operators > maxOperators {
			l.fail(t.Range, tooComplex("an expression has more than %d operators", maxOperators))
		}
	}
}

// checkSize bounds a value as it would be written out, however much of it is shared.
func (l *loader) checkSize(at hcl.Range, v cty.Value) {
	parts, size := 0, 0
	var walk func(v cty.Value, depth int)
	walk = func(v cty.Value, depth int) {
		if parts++; parts > maxValueParts || size > maxValueText || depth > maxNesting {
			l.fail(at, tooComplex("this value has more than %d parts, %d MiB of text or %d levels", maxValueParts, maxValueText>>20, maxNesting))
		}
		switch {
		case !v.IsKnown():
			l.fail(at, diag.New("BadHCL", "this value is not known").Try("simplify it"))
		case v.IsNull():
		case v.Type() == cty.String:
			size += len(v.AsString())
		case v.CanIterateElements():
			for it := v.ElementIterator(); it.Next(); {
				key, element := it.Element()
				if key.Type() == cty.String && !key.IsNull() {
					size += len(key.AsString())
				}
				walk(element, depth+1)
			}
		}
	}
	walk(v, 0)
}
