package syntax

import (
	"strconv"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// This file parses declarations and types.

type parser struct {
	scanner
	// last is where the token before this one stands.
	last        span
	depth, made int
}

func parse(text string) *file {
	p, f := &parser{scanner: scanner{text: text}}, &file{}
	for p.scan(); p.kind != endToken; p.accept(";") {
		switch {
		case p.accept("type"):
			f.types = append(f.types, p.typeDecl())
		case p.accept("const"):
			f.constants = append(f.constants, p.constDecl())
		case p.accept("fn"):
			f.functions = append(f.functions, p.funcDecl())
		default:
			p.unexpected("fn, type or const")
		}
	}
	return f
}

func (p *parser) advance() token {
	t := p.token
	p.last = t.at
	p.scan()
	return t
}

// is reports whether the current token is a sign, a keyword, or a name with a meaning here.
func (p *parser) is(text string) bool { return p.token.text == text }

func (p *parser) accept(text string) bool {
	if !p.is(text) {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected("`" + text + "`")
	}
}

func (p *parser) unexpected(wanted string) {
	d := diag.New(syntaxError, "expected %s, but found `%.40s`", wanted, p.token.text)
	if p.kind == endToken {
		fail(p.last, diag.New(syntaxError, "expected %s, but the file ends", wanted).Try("look for a bracket that is not closed"))
	}
	fail(p.at, d.Try("docs/language.md shows each form"))
}

// peek returns the tokens after the current one.
func (p *parser) peek() (first, second token) {
	ahead := p.scanner
	ahead.scan()
	first = ahead.token
	ahead.scan()
	return first, ahead.token
}

// deeper counts a level of nesting. The caller puts p.depth back.
func (p *parser) deeper() {
	if p.depth++; p.depth > maxNesting {
		fail(p.at, diag.New(core.StructuralLimit, "brackets, branches and operators nest more than %d deep here", maxNesting).
			Try("name some of the parts with let"))
	}
}

// count notes one more part of the tree.
func (p *parser) count() {
	if p.made++; p.made > maxExpressions {
		fail(p.at, diag.New(core.StructuralLimit, "the file has more than %d expressions, types and names", maxExpressions).
			Try("keep bulk data in an array or in a static value"))
	}
}

// list parses items up to a closing bracket, and reports whether it met a comma.
func (p *parser) list(closing string, item func()) (comma bool) {
	if closing == ")" && p.accept(",") {
		p.expect(closing)
		return true
	}
	for !p.accept(closing) {
		if item(); p.accept(",") {
			comma = true
		} else if !p.is(closing) {
			p.unexpected("`,` or `" + closing + "`")
		}
	}
	return comma
}

func (p *parser) name() name {
	if p.count(); p.kind != nameToken {
		p.unexpected("a name")
	}
	t := p.advance()
	return name{t.text, t.at}
}

func (p *parser) u32() uint32 {
	n, err := strconv.ParseUint(p.token.text, 10, 32)
	if err != nil {
		p.unexpected("a number from 0 to 4294967295")
	}
	p.advance()
	return uint32(n)
}

func (p *parser) binder() binder {
	if p.count(); p.accept("_") {
		return binder{name: name{"_", p.last}}
	}
	p.made--
	b := binder{name: p.name()}
	if p.accept("#") {
		b.id = new(p.u32())
	}
	return b
}

func (p *parser) label() label {
	l := label{name: p.name()}
	if l.inCore = l.text; p.accept("as") {
		if p.kind != stringToken {
			p.unexpected("a string")
		}
		l.inCore, _ = strconv.Unquote(p.advance().text)
	}
	return l
}

func (p *parser) typeDecl() *typeDecl {
	d := &typeDecl{label: p.label()}
	p.expect("=")
	next, _ := p.peek()
	if !p.accept("|") && (p.kind != nameToken || next.text != "(" && next.text != "|" && next.text != "as") {
		d.alias = p.typeExpr()
		return d
	}
	for more := true; more; more = p.accept("|") {
		c := constructorDecl{label: p.label()}
		if p.accept("(") {
			p.list(")", func() { c.fields = append(c.fields, p.typeExpr()) })
		}
		d.constructors = append(d.constructors, c)
	}
	return d
}

func (p *parser) typeExpr() *typeExpr {
	p.deeper()
	p.count()
	t := &typeExpr{name: name{at: p.at}}
	part := func() { t.parts = append(t.parts, p.typeExpr()) }
	switch {
	case p.accept("["):
		t.kind = core.KindArray
		part()
		if p.expect("]"); p.accept("@") {
			t.region = core.Region(p.u32())
		}
	case p.accept("{"):
		t.kind = core.KindTuple
		p.list("}", func() {
			t.fields = append(t.fields, p.name())
			p.expect(":")
			part()
		})
	case p.accept("("):
		switch comma := p.list(")", part); {
		case comma:
			t.kind = core.KindTuple
		case len(t.parts) == 0:
			t.text = "Unit"
		default:
			t = t.parts[0]
		}
	case p.kind == nameToken:
		t.text = p.advance().text
	default:
		p.unexpected("a type")
	}
	p.depth--
	t.at = join(t.at, p.last)
	return t
}

func (p *parser) constDecl() *constDecl {
	d := &constDecl{name: p.name()}
	if p.accept(":") {
		d.typ = p.typeExpr()
	}
	p.expect("=")
	if d.value = p.expr(); d.value.kind != literalExpr {
		fail(d.value.at, diag.New(syntaxError, "a constant must be a number, true, false or an array of numbers").Try("write it as a function with no parameters"))
	}
	return d
}

func (p *parser) funcDecl() *funcDecl {
	d := &funcDecl{binder: p.binder()}
	p.expect("(")
	p.list(")", func() {
		param := paramDecl{static: p.accept("static"), binder: p.binder()}
		p.expect(":")
		param.typ = p.typeExpr()
		d.params = append(d.params, param)
	})
	if !p.accept("->") {
		p.unexpected("`->` and the type of the result")
	}
	d.result = p.typeExpr()
	if p.accept("regions") {
		p.expect("(")
		p.list(")", func() { d.regions = append(d.regions, core.Region(p.u32())) })
	}
	if p.accept("raises") {
		p.expect("(")
		p.list(")", func() { d.effects = append(d.effects, p.effect()) })
	}
	d.body = p.block()
	return d
}

func (p *parser) effect() core.Fault {
	for fault := core.Overflow; fault <= core.DivisionByZero; fault++ {
		if p.accept(fault.String()) {
			return fault
		}
	}
	p.unexpected("Overflow, Bounds or DivisionByZero")
	return core.NoFault
}
