package syntax

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// node makes an expression that runs from start to the last token taken.
func (p *parser) node(kind exprKind, start span, text string, args ...*expr) *expr {
	p.countPart()
	return &expr{name: name{text, join(start, p.last)}, kind: kind, args: args}
}

func (p *parser) expr() *expr { return p.binary(1) }

// binary parses operators of at least this precedence.
func (p *parser) binary(least int) *expr {
	depth, start := p.depth, p.at
	left := p.unary()
	for level := precedence[p.token.text]; level >= least; level = precedence[p.token.text] {
		p.deeper()
		if level < comparison {
			left = p.logical(start, left)
			continue
		}
		operator := p.advance().text
		right := p.binary(level + 1)
		if operator == "!=" {
			left = p.node(notExpr, start, "!=", p.node(operatorExpr, start, "==", left, right))
		} else {
			left = p.node(operatorExpr, start, operator, left, right)
		}
		if level == comparison && precedence[p.token.text] == comparison {
			p.fail(p.at, diag.New(syntaxError, "comparisons cannot be chained").Try("write a < b && b < c"))
		}
	}
	p.depth = depth
	return left
}

// logical parses the rest of a run of && or of ||, as ifs.
//
// A run groups to the left, which makes all but its last two operands nested calls. One that is too long to run
// that way groups to the right instead, which means the same and makes no call.
func (p *parser) logical(start span, first *expr) *expr {
	// An operand has its span with any brackets, and that of the sign before it.
	type operand struct {
		*expr
		whole, sign span
	}
	sign := p.token.text
	operands := []operand{{expr: first, whole: join(start, p.last)}}
	for p.accept(sign) {
		signAt, from := p.last, p.at
		e := p.binary(precedence[sign] + 1)
		operands = append(operands, operand{e, join(from, p.last), signAt})
	}
	combine := func(left, right operand) operand {
		settled := p.literal(right.sign, core.BoolValue(sign == "||"))
		e := p.node(ifExpr, left.whole, sign, left.expr, settled, right.expr)
		if sign == "&&" {
			e.args = []*expr{left.expr, right.expr, settled}
		}
		e.at, settled.at = join(left.whole, right.whole), join(right.sign, right.whole)
		return operand{e, e.at, left.sign}
	}
	last := len(operands) - 1
	if len(operands) > core.MaxCallDepth+2 {
		grouped := operands[last]
		for _, left := range slices.Backward(operands[:last]) {
			grouped = combine(left, grouped)
		}
		return grouped.expr
	}
	grouped := operands[0]
	for _, right := range operands[1:] {
		grouped = combine(grouped, right)
	}
	return grouped.expr
}

func (p *parser) unary() *expr {
	depth, start := p.depth, p.at
	defer func() { p.depth = depth }()
	p.deeper()
	if v, ok := p.number(); ok {
		return p.literal(start, v)
	}
	switch {
	case p.accept("-"):
		return p.node(operatorExpr, start, "-", p.unary())
	case p.accept("!"):
		return p.node(notExpr, start, "!", p.unary())
	default:
		return p.suffixes(start, p.primary())
	}
}

// suffixes parses the calls, indexes and fields that follow e.
func (p *parser) suffixes(start span, e *expr) *expr {
	for {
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
		p.deeper()
	}
}

func (p *parser) primary() *expr {
	start := p.at
	switch {
	case p.accept("true"):
		return p.literal(start, core.BoolValue(true))
	case p.accept("false"):
		return p.literal(start, core.BoolValue(false))
	case p.kind == stringToken:
		return p.literal(start, core.TextValue(p.quoted()))
	case p.accept("("):
		return p.bracketed(start)
	case p.accept("["):
		return p.literal(start, core.ArrayValue(p.array()))
	case p.is("{"):
		return p.block()
	case p.is("if"):
		return p.ifChain()
	case p.accept("match"):
		return p.match(start)
	case p.kind != nameToken:
		p.unexpected("an expression")
	}
	text := p.advance().text
	if p.is("{") {
		// No block, and no arm of a match, starts like a record.
		first, second := p.peek()
		if first.kind == nameToken && (second.text == ":" || second.text == ",") {
			return p.record(start, text)
		}
	}
	return p.node(nameExpr, start, text)
}

// bracketed parses the rest of a tuple, of (), or of an expression in brackets.
func (p *parser) bracketed(start span) *expr {
	var args []*expr
	comma := p.list(")", func() { args = append(args, p.expr()) })
	switch {
	case comma:
		return p.node(tupleExpr, start, "", args...)
	case len(args) == 0:
		return p.literal(start, core.Value{})
	default:
		return args[0]
	}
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

// block parses a block. After a syntax error in it, what it returns is fit only to be dropped.
func (p *parser) block() *expr {
	start := p.at
	p.expect("{")
	braces := p.braces
	var e *expr
	for !p.attempt(func() { e = p.restOfBlock(start) }) {
		if !p.skipStatement(braces) {
			return p.literal(start, core.Value{})
		}
	}
	return e
}

func (p *parser) restOfBlock(start span) *expr {
	var lets []letStmt
	for p.is("let") {
		lets = append(lets, p.let())
	}
	result := p.expr()
	switch {
	case p.is(";"):
		p.fail(p.at, diag.New(syntaxError, "a block ends with its value, which takes no `;`").
			Try("remove the `;`, or start the line with `let name =`"))
	case p.is("="):
		p.fail(p.at, diag.New(syntaxError, "there is no assignment").
			Try("write `let x = value;`, and for an element of a buffer, `let a = set(a, i, value);`"))
	case result.kind == nameExpr && result.text == "return" && !p.is("}"):
		p.fail(result.at, diag.New(syntaxError, "there is no `return`").
			Try("the last expression of a block is its value"))
	}
	p.expect("}")
	if len(lets) == 0 {
		return result
	}
	e := p.node(blockExpr, start, "", result)
	e.more = &exprParts{lets: lets}
	return e
}

func (p *parser) let() letStmt {
	s := letStmt{at: p.advance().at}
	bind := func() { s.binders = append(s.binders, p.binder()) }
	s.apart = p.accept("(")
	if s.apart {
		p.list(")", bind)
	} else {
		bind()
	}
	if p.accept(":") {
		s.typ = p.typeExpr()
	}
	p.expect("=")
	s.value = p.expr()
	if p.kind == badToken {
		p.unexpected("`;`")
	}
	if !p.accept(";") {
		end := span{Start: p.last.End, End: p.last.End}
		p.fail(end, diag.New(syntaxError, "expected `;` to end this let").Try("write `let name = value;`"))
	}
	s.at = join(s.at, p.last)
	return s
}

// ifChain parses an if with all its `else if`s. It loops, since a long chain is not nesting.
func (p *parser) ifChain() *expr {
	type link struct {
		start           span
		condition, then *expr
	}
	var links []link
	for p.accept("if") {
		l := link{start: p.last}
		l.condition = p.expr()
		l.then = p.block()
		if !p.accept("else") {
			p.fail(l.start, diag.New(syntaxError, "this `if` has no `else`").
				Try("an `if` gives a value, so it needs both branches"))
		}
		links = append(links, l)
	}
	e := p.block()
	for _, l := range slices.Backward(links) {
		e = p.suffixes(l.start, p.node(ifExpr, l.start, "if", l.condition, l.then, e))
	}
	return e
}

func (p *parser) match(start span) *expr {
	on, more := p.expr(), &exprParts{}
	p.expect("{")
	for !p.accept("}") {
		more.arms = append(more.arms, p.arm())
	}
	e := p.node(matchExpr, start, "match", on)
	e.more = more
	return e
}

func (p *parser) arm() matchArm {
	var arm matchArm
	for another := true; another; another = p.accept("|") {
		arm.patterns = append(arm.patterns, p.pattern())
	}
	p.expect("=>")
	if p.is("{") {
		p.deeper()
		arm.body = p.block()
		p.depth--
		p.accept(",")
		return arm
	}
	arm.body = p.expr()
	if !p.is("}") {
		p.expect(",")
	}
	return arm
}

func (p *parser) pattern() pattern {
	start := p.at
	if v, ok := p.number(); ok {
		return pattern{name: name{at: join(start, p.last)}, integer: p.literal(start, v)}
	}
	if p.accept(wildcard) {
		p.countPart()
		return pattern{name: name{wildcard, start}}
	}
	pat := pattern{name: p.name()}
	if p.accept(".") {
		pat.qualifier = pat.name
		pat.name = p.name()
	}
	if p.accept("(") {
		p.list(")", func() { pat.binders = append(pat.binders, p.binder()) })
	}
	return pat
}
