package syntax

import (
	"strconv"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A parser reads by recursive descent. At a syntax error it unwinds to the nearest block or to the top of the file,
// skips to the next statement or declaration, and goes on.
type parser struct {
	scanner
	*problems
	// last is where the token before this one stands.
	last span
	// braces counts those that are open.
	braces int
	// depth is how deep the tree nests here, and parts how many it has so far.
	depth, parts int
	unwinding    bool
}

func parse(text string, found *problems) *file {
	p, f := &parser{scanner: scanner{text: text}, problems: found}, &file{}
	p.scan()
	for p.kind != endToken {
		start := p.scanner
		if !p.attempt(func() { p.declaration(f) }) {
			p.skipDeclaration(start)
		}
		p.accept(";")
	}
	return f
}

// fail reports a syntax error, and unwinds.
func (p *parser) fail(at span, d diag.Diagnostic) {
	p.report(at, d)
	p.unwind()
}

// unwind leaves the innermost attempt. It does not return.
func (p *parser) unwind() {
	p.unwinding = true
	panic(syntaxError)
}

// attempt reports whether some parsing came to its end.
func (p *parser) attempt(work func()) (finished bool) {
	depth := p.depth
	defer func() {
		if p.unwinding {
			_ = recover()
			p.unwinding, p.depth = false, depth
		}
	}()
	work()
	return true
}

// skipDeclaration moves past a declaration that could not be parsed, and notes the names that it may have declared.
func (p *parser) skipDeclaration(start scanner) {
	for p.at == start.at || !p.atDeclaration() {
		p.advance()
	}
	p.braces = 0
	for braces := 0; start.at.Start < p.at.Start; start.scan() {
		braces += braceChange(start.token)
		if braces == 0 && start.kind == nameToken {
			p.unparsed[start.token.text] = true
		}
	}
}

// atDeclaration reports whether the file ends here, or a declaration most likely starts.
func (p *parser) atDeclaration() bool {
	if !p.is("fn") && !p.is("type") && !p.is("const") {
		return p.kind == endToken
	}
	next, _ := p.peek()
	startsLine := p.at.Start == 0 || p.text[p.at.Start-1] == '\n'
	return next.kind == nameToken && (p.is("fn") || p.braces <= 0 || startsLine)
}

// skipStatement moves to the next statement of the block that lies within this many braces. If there is none, it
// moves past the block's end.
func (p *parser) skipStatement(braces int) (found bool) {
	for !p.atDeclaration() {
		switch {
		case p.braces > braces:
			p.advance()
		case p.is("let"):
			return true
		case p.accept("}"):
			return false
		case p.advance().text == ";" && !p.is("}"):
			return true
		}
	}
	p.unwind()
	return false
}

func braceChange(t token) int {
	switch t.text {
	case "{":
		return 1
	case "}":
		return -1
	default:
		return 0
	}
}

// advance returns the current token, and moves to the next.
func (p *parser) advance() token {
	t := p.token
	p.last = t.at
	p.braces += braceChange(t)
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
	switch p.kind {
	case endToken:
		p.fail(p.last, diag.New(syntaxError, "expected %s, but the file ends", wanted).
			Try("look for a bracket that is not closed"))
	case badToken:
		p.fail(p.at, p.whyBad())
	default:
		p.fail(p.at, diag.New(syntaxError, "expected %s, but found `%.40s`", wanted, p.token.text).
			Try("docs/language.md shows each form"))
	}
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
	p.depth++
	if p.depth > maxNesting {
		p.giveUp(p.at, nestsTooDeep())
	}
}

func nestsTooDeep() diag.Diagnostic {
	return diag.New(core.StructuralLimit, "brackets, branches and operators nest more than %d deep here", maxNesting).
		Try("name some of the parts with let")
}

// countPart notes one more part of the tree.
func (p *parser) countPart() {
	p.parts++
	if p.parts > maxExpressions {
		d := diag.New(core.StructuralLimit, "the file has more than %d expressions, types and names", maxExpressions)
		p.giveUp(p.at, d.Try("keep bulk data in an array or in a static value"))
	}
}

// list parses items up to a closing bracket, and reports whether it met a comma.
func (p *parser) list(closing string, item func()) (comma bool) {
	if closing == ")" && p.accept(",") {
		p.expect(closing)
		return true
	}
	for !p.accept(closing) {
		item()
		if p.accept(",") {
			comma = true
		} else if !p.is(closing) {
			p.unexpected("`,` or `" + closing + "`")
		}
	}
	return comma
}

func (p *parser) name() name {
	p.countPart()
	if p.kind != nameToken {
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
	if p.accept(wildcard) {
		p.countPart()
		return binder{name: name{wildcard, p.last}}
	}
	b := binder{name: p.name()}
	if p.accept("#") {
		b.id = new(p.u32())
	}
	return b
}
