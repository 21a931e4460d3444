package syntax

import (
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// declaration adds the next one to f.
func (p *parser) declaration(f *file) {
	switch {
	case p.accept("type"):
		f.types = append(f.types, p.typeDecl())
	case p.accept("const"):
		f.constants = append(f.constants, p.constDecl())
	case p.accept("fn"):
		d := p.signature()
		f.functions = append(f.functions, d)
		mistakes := p.mistakes
		body := p.block()
		if p.mistakes == mistakes {
			d.body = body
		}
	case p.accept("profile"):
		p.expect("X2")
		f.asksForX2 = true
	default:
		p.unexpected("fn, type or const")
	}
}

func (p *parser) label() label {
	l := label{name: p.name()}
	l.inCore = l.text
	if p.accept("as") {
		l.inCore = p.quoted()
	}
	return l
}

func (p *parser) typeDecl() *typeDecl {
	d := &typeDecl{label: p.label()}
	p.expect("=")
	next, _ := p.peek()
	atConstructor := p.kind == nameToken && (next.text == "(" || next.text == "|" || next.text == "as")
	if !p.accept("|") && !atConstructor {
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
	p.countPart()
	t := &typeExpr{name: name{at: p.at}}
	part := func() { t.parts = append(t.parts, p.typeExpr()) }
	switch {
	case p.accept("["):
		t.kind = core.KindArray
		part()
		p.expect("]")
		t.region = p.region()
	case p.accept("{"):
		t.kind = core.KindTuple
		p.list("}", func() {
			t.fields = append(t.fields, p.name())
			p.expect(":")
			part()
		})
	case p.accept("("):
		comma := p.list(")", part)
		switch {
		case comma:
			t.kind = core.KindTuple
		case len(t.parts) == 0:
			t.text = "Unit"
		default:
			t = t.parts[0]
		}
	case p.kind == nameToken:
		p.namedType(t)
	default:
		p.unexpected("a type")
	}
	p.depth--
	t.at = join(t.at, p.last)
	return t
}

// namedType parses a type that starts with a name. Buffer, Foreign and Text are not reserved: a file may declare
// types of those names, and they then mean those unless `<` follows.
func (p *parser) namedType(t *typeExpr) {
	t.text = p.advance().text
	switch {
	case t.text == "Buffer" && p.accept("<"):
		t.kind = core.KindBuffer
		t.parts = []*typeExpr{p.typeExpr()}
		p.closeAngle()
	case t.text == "Foreign" && p.accept("<"):
		t.kind = core.KindForeign
		t.number = p.u32()
		p.closeAngle()
	case t.text == "Text":
		t.region = p.region()
	case p.is("<") || p.is("["):
		p.fail(t.at, diag.New(syntaxError, "the type %.40s cannot be followed by `%s`", t.text, p.token.text).
			Try("write [I64] for a read-only array, and Buffer<I64> for one that make gives"))
	}
}

// closeAngle takes a `>`, which the scanner may have taken for the start of a longer sign.
func (p *parser) closeAngle() {
	if strings.HasPrefix(p.token.text, ">") {
		p.token.text, p.at.End = ">", p.at.Start+1
	}
	p.expect(">")
}

func (p *parser) region() core.Region {
	if !p.accept("@") {
		return 0
	}
	return core.Region(p.u32())
}

func (p *parser) constDecl() *constDecl {
	d := &constDecl{name: p.name()}
	if p.accept(":") {
		d.typ = p.typeExpr()
	}
	p.expect("=")
	d.value = p.expr()
	if d.value.kind != literalExpr {
		p.fail(d.value.at,
			diag.New(syntaxError, "a constant must be a number, true, false, a string or an array of numbers").
				Try("write it as a function with no parameters"))
	}
	return d
}

// signature parses a function up to its body.
func (p *parser) signature() *funcDecl {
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
	return d
}

func (p *parser) effect() core.Fault {
	fault := faultNamed(p.token.text)
	if fault == core.NoFault {
		p.unexpected(faultNames)
	}
	p.advance()
	return fault
}

const faultNames = "Overflow, Bounds, DivisionByZero, Panic or Bail"

// faultNamed returns NoFault for any other text.
func faultNamed(text string) core.Fault {
	for fault := core.Overflow; fault <= core.Bail; fault++ {
		if fault.String() == text {
			return fault
		}
	}
	return core.NoFault
}
