package syntax

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// node makes an expression that runs from start to the last token taken.
func (p *parser) node(kind exprKind, start span, text string, args ...*expr) *expr {
	p.count()
	return &expr{name: name{text, join(start, p.last)}, kind: kind, args: args}
}

func (p *parser) literal(start span, v core.Value) *expr {
	e := p.node(literalExpr, start, "")
	e.value = v
	return e
}

func (p *parser) expr() *expr { return p.binary(1) }

func (p *parser) binary(least int) *expr {
	depth, start := p.depth, p.at
	left := p.unary()
	for level := precedence[p.token.text]; level >= least; level = precedence[p.token.text] {
		p.deeper()
		operator := p.advance()
		right := p.binary(level + 1)
		switch operator.text {
		case "&&":
			left = p.node(ifExpr, start, "&&", left, right, p.literal(operator.at, core.BoolValue(false)))
		case "||":
			left = p.node(ifExpr, start, "||", left, p.literal(operator.at, core.BoolValue(true)), right)
		case "!=":
			left = p.node(notExpr, start, "!=", p.node(operatorExpr, start, "==", left, right))
		default:
			left = p.node(operatorExpr, start, operator.text, left, right)
		}
		if level == comparison && precedence[p.token.text] == comparison {
			fail(p.at, diag.New(syntaxError, "comparisons cannot be chained").Try("write a < b && b < c"))
		}
	}
	p.depth = depth
	return left
}

func (p *parser) unary() *expr {
	depth, start := p.depth, p.at
	defer func() { p.depth = depth }()
	p.deeper()
	if v, ok := p.number(); ok {
		return p.literal(start, v)
	}
	if p.accept("-") {
		return p.node(operatorExpr, start, "-", p.unary())
	}
	if p.accept("!") {
		return p.node(notExpr, start, "!", p.unary())
	}
	for e := p.primary(); ; p.deeper() {
		switch {
		case p.accept("("):
			args := []*expr{e}
			p.list(")", func() { args = append(args, p.expr()) })
			e = p.node(callExpr, start, "", args...)
		case p.accept("["):
			index := p.expr()
			p.expect("]")
			e = p.node(operatorExpr, start, "[]", e, index)
		case p.accept("."):
			if p.kind != nameToken && p.kind != numberToken {
				p.unexpected("the name or number of a field")
			}
			e = p.node(fieldExpr, start, p.advance().text, e)
		default:
			return e
		}
	}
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
	text, floatMarks := sign+digits.text, ".eEn"
	if strings.HasPrefix(digits.text, "0x") {
		floatMarks = ".pP"
	}
	var (
		v   core.Value
		err error
	)
	switch {
	case digits.text == "nan":
		v = core.F64Value(math.NaN())
	case strings.ContainsAny(digits.text, floatMarks):
		var x float64
		x, err = strconv.ParseFloat(text, 64)
		v = core.F64Value(x)
	case len(digits.text) > 1 && digits.text[0] == '0' && !strings.ContainsAny(digits.text[1:2], "xob"):
		fail(digits.at, diag.New(syntaxError, "an integer cannot start with 0").Try("drop the zero, or write 0o for octal"))
	default:
		var n int64
		n, err = strconv.ParseInt(text, 0, 64)
		v = core.I64Value(n)
	}
	if errors.Is(err, strconv.ErrRange) {
		fail(join(start, p.last), diag.New(syntaxError, "%.40s does not fit in an %s", text, v.ScalarType()).Try("an I64 is at most 9223372036854775807, and an F64 about 1.8e308"))
	} else if err != nil {
		fail(digits.at, diag.New(syntaxError, "%.40s is not a number", text).Try("write numbers like 42, 0xff, 1_000, 2.5 or 1e-9"))
	}
	return v, true
}

func (p *parser) primary() *expr {
	start := p.at
	switch {
	case p.accept("true"):
		return p.literal(start, core.BoolValue(true))
	case p.accept("false"):
		return p.literal(start, core.BoolValue(false))
	case p.accept("("):
		var args []*expr
		switch comma := p.list(")", func() { args = append(args, p.expr()) }); {
		case comma:
			return p.node(tupleExpr, start, "", args...)
		case len(args) == 0:
			return p.literal(start, core.Value{})
		}
		return args[0]
	case p.accept("["):
		return p.literal(start, core.ArrayValue(p.array()))
	case p.is("{"):
		return p.block()
	case p.accept("if"):
		return p.ifExpr(start)
	case p.accept("match"):
		return p.match(start)
	case p.kind != nameToken:
		p.unexpected("an expression")
	}
	text := p.advance().text
	if p.is("{") {
		// No block, and no arm of a match, starts like this.
		if first, second := p.peek(); first.kind == nameToken && (second.text == ":" || second.text == ",") {
			return p.record(start, text)
		}
	}
	return p.node(nameExpr, start, text)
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
			fail(start, diag.New(core.TypeMismatch, "this array mixes integers and floats").Try("write each float with a point, like 1.0"))
		}
		if a.Element = v.Kind(); a.Element == core.KindI64 {
			a.I64 = append(a.I64, v.I64())
		} else {
			a.F64 = append(a.F64, v.F64())
		}
	})
	return a
}

func (p *parser) record(start span, typeName string) *expr {
	more := &exprParts{}
	var args []*expr
	p.expect("{")
	p.list("}", func() {
		field := p.name()
		more.fields = append(more.fields, field)
		if p.accept(":") {
			args = append(args, p.expr())
		} else {
			args = append(args, p.node(nameExpr, field.at, field.text))
		}
	})
	e := p.node(recordExpr, start, typeName, args...)
	e.more = more
	return e
}

func (p *parser) block() *expr {
	start, more := p.at, &exprParts{}
	for p.expect("{"); p.is("let"); {
		more.lets = append(more.lets, p.let())
	}
	result := p.expr()
	if p.is(";") {
		fail(p.at, diag.New(syntaxError, "a block ends with its value, which takes no `;`").Try("remove the `;`, or start the line with `let _ =`"))
	}
	if result.kind == nameExpr && result.text == "return" && !p.is("}") {
		fail(result.at, diag.New(syntaxError, "there is no `return`").Try("the last expression of a block is its value"))
	}
	if p.expect("}"); len(more.lets) == 0 {
		return result
	}
	e := p.node(blockExpr, start, "", result)
	e.more = more
	return e
}

func (p *parser) let() letStmt {
	s := letStmt{at: p.advance().at}
	bind := func() { s.binders = append(s.binders, p.binder()) }
	if s.apart = p.accept("("); s.apart {
		p.list(")", bind)
	} else {
		bind()
	}
	if p.accept(":") {
		s.typ = p.typeExpr()
	}
	p.expect("=")
	if s.value = p.expr(); !p.accept(";") {
		fail(span{Start: p.last.End, End: p.last.End}, diag.New(syntaxError, "expected `;` to end this let").Try("write `let name = value;`"))
	}
	s.at = join(s.at, p.last)
	return s
}

func (p *parser) ifExpr(start span) *expr {
	condition, then := p.expr(), p.block()
	if !p.accept("else") {
		fail(start, diag.New(syntaxError, "this `if` has no `else`").Try("an `if` gives a value, so it needs both branches"))
	}
	if p.is("if") {
		return p.node(ifExpr, start, "if", condition, then, p.unary())
	}
	return p.node(ifExpr, start, "if", condition, then, p.block())
}

func (p *parser) match(start span) *expr {
	on, more := p.expr(), &exprParts{}
	for p.expect("{"); !p.accept("}"); {
		var arm matchArm
		for another := true; another; another = p.accept("|") {
			arm.patterns = append(arm.patterns, p.pattern())
		}
		if p.expect("=>"); p.is("{") {
			p.deeper()
			arm.body = p.block()
			p.depth--
			p.accept(",")
		} else if arm.body = p.expr(); !p.is("}") {
			p.expect(",")
		}
		more.arms = append(more.arms, arm)
	}
	e := p.node(matchExpr, start, "match", on)
	e.more = more
	return e
}

func (p *parser) pattern() pattern {
	start := p.at
	if v, ok := p.number(); ok {
		return pattern{name: name{at: join(start, p.last)}, integer: p.literal(start, v)}
	}
	if p.count(); p.accept("_") {
		return pattern{name: name{"_", start}}
	}
	pat := pattern{name: p.name()}
	if p.accept(".") {
		pat.name = p.name() // the matched value already says which type is meant
	}
	if p.accept("(") {
		p.list(")", func() { pat.binders = append(pat.binders, p.binder()) })
	}
	return pat
}
