package syntax

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

func (p *parser) literal(start span, v core.Value) *expr {
	e := p.node(literalExpr, start, "")
	e.value = v
	return e
}

// number takes a number with its sign, if one is next.
func (p *parser) number() (core.Value, bool) {
	digits, sign, start := p.token, "", p.at
	if p.is("-") {
		digits, _ = p.peek()
		sign = "-"
	}
	if digits.kind != numberToken && digits.text != "inf" && digits.text != "nan" {
		return core.Value{}, false
	}
	p.accept("-")
	p.advance()
	text := sign + digits.text
	v, err := valueOfNumber(sign, digits.text)
	switch {
	case errors.Is(err, errLeadingZero):
		p.fail(digits.at, diag.New(syntaxError, "%v", err).Try("drop the zero, or write 0o for octal"))
	case errors.Is(err, strconv.ErrRange):
		p.fail(join(start, p.last), diag.New(syntaxError, "%.40s does not fit in an %s", text, v.ScalarType()).
			Try("an I64 is at most 9223372036854775807, and an F64 about 1.8e308"))
	case err != nil:
		p.fail(digits.at, diag.New(syntaxError, "%.40s is not a number", text).
			Try("write numbers like 42, 0xff, 1_000, 2.5 or 1e-9"))
	}
	return v, true
}

var errLeadingZero = errors.New("an integer cannot start with 0")

// valueOfNumber gives a value of the right kind even with an error.
func valueOfNumber(sign, digits string) (core.Value, error) {
	floatMarks := ".eEn" // the n is that of inf
	if strings.HasPrefix(digits, "0x") {
		floatMarks = ".pP"
	}
	switch {
	case digits == "nan":
		return core.F64Value(math.NaN()), nil
	case strings.ContainsAny(digits, floatMarks):
		x, err := strconv.ParseFloat(sign+digits, 64)
		return core.F64Value(x), err
	case len(digits) > 1 && digits[0] == '0' && !strings.ContainsAny(digits[1:2], "xob"):
		return core.I64Value(0), errLeadingZero
	default:
		n, err := strconv.ParseInt(sign+digits, 0, 64)
		return core.I64Value(n), err
	}
}

// quoted takes a string, which has Go's escapes.
func (p *parser) quoted() string {
	text, err := strconv.Unquote(p.token.text)
	if p.kind != stringToken || err != nil {
		p.unexpected("a string")
	}
	p.advance()
	return text
}

// array keeps its elements as plain numbers, since there may be millions.
func (p *parser) array() *core.Array {
	a := &core.Array{Element: core.KindF64}
	p.list("]", func() {
		start := p.at
		v, ok := p.number()
		if !ok {
			p.unexpected("a number, since an array holds nothing else")
		}
		if a.Len() > 0 && a.Element != v.Kind() {
			p.fail(start, diag.New(core.TypeMismatch, "this array mixes integers and floats").
				Try("write each float with a point, like 1.0"))
		}
		a.Element = v.Kind()
		if a.Element == core.KindI64 {
			a.I64 = append(a.I64, v.I64())
		} else {
			a.F64 = append(a.F64, v.F64())
		}
	})
	return a
}
