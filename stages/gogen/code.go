package gogen

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
)

// code holds the lines of one Go function until it ends. Go refuses a variable or a label that
// nothing reads, and only then is it known which those are.
type code struct {
	lines  []line
	indent int
	// directive is the line directive of what is added next, or is empty.
	directive string
	// inScope has the names of the variables, and taken what each was asked for as, in order.
	inScope namer
	taken   []string
	// stem is what the next variable's name is made from.
	stem string
}

type line struct {
	indent int
	kind   lineKind
	// targets are the variables that the line sets, or its label.
	targets         []*atom
	text, directive string
}

type lineKind uint8

const (
	statementLine  lineKind = iota // text
	definitionLine                 // targets := text
	assignmentLine                 // targets = text
	labelLine                      // targets[0]:
)

func (c *code) add(kind lineKind, targets []*atom, text string) {
	c.lines = append(c.lines, line{c.indent, kind, targets, text, c.directive})
}

func (c *code) statement(text string) { c.add(statementLine, nil, text) }

// braces prints a line that opens a block, then what is inside, and closes it.
func (c *code) braces(opening string, inside func()) {
	c.statement(opening + "{")
	c.indented(inside)
	c.statement("}")
}

// indented prints what is inside a Go block. The names of its variables are free again after it.
func (c *code) indented(inside func()) {
	outside, stem := len(c.taken), c.stem
	c.indent++
	inside()
	c.indent--
	for _, wanted := range c.taken[outside:] {
		c.inScope[wanted]--
	}
	c.taken, c.stem = c.taken[:outside], stem
}

func (c *code) placeAt(directive string) { c.directive = cmp.Or(directive, c.directive) }

// nameAfter has the next variables named for a term, unless some in scope already are. So they are counted from the
// last term that was new, and not from the top.
func (c *code) nameAfter(hash uint64) {
	if stem := "v" + strconv.FormatUint(digitsOf(hash), 10); c.inScope[stem] == 0 {
		c.stem = stem
	}
}

// fresh returns new variables, which are not yet declared.
func (c *code) fresh(goTypes ...string) []*atom {
	variables := make([]*atom, len(goTypes))
	for i, goType := range goTypes {
		variables[i] = &atom{text: c.inScope.take(c.stem), goType: goType}
		c.taken = append(c.taken, c.stem)
	}
	return variables
}

// define puts the results of an expression in new variables. With no types, it is a statement.
func (c *code) define(expression string, goTypes ...string) []*atom {
	if len(goTypes) == 0 {
		c.statement(expression)
		return nil
	}
	variables := c.fresh(goTypes...)
	c.add(definitionLine, variables, expression)
	return variables
}

// variable puts a constant in a variable. Go computes on constants exactly, and refuses to
// compile one that overflows, divides by zero or is a bad index. A variable has no such rules.
func (c *code) variable(a *atom) *atom {
	if !a.constant {
		return a
	}
	return c.define(a.useTyped(), a.goType)[0]
}

// assign sets variables all at once.
func (c *code) assign(variables, to []*atom) {
	var targets []*atom
	var texts []string
	for i, variable := range variables {
		if variable != to[i] {
			targets = append(targets, variable)
			texts = append(texts, to[i].useTyped())
		}
	}
	if len(targets) > 0 {
		c.add(assignmentLine, targets, commas(texts))
	}
}

func (c *code) writeTo(out *bytes.Buffer) {
	for _, l := range c.lines {
		anyRead := slices.ContainsFunc(l.targets, func(a *atom) bool { return a.read })
		if l.kind == labelLine {
			if anyRead {
				out.WriteString(l.targets[0].text + ":\n")
			}
			continue
		}
		if l.directive != "" && l.text != "{" && l.text != "}" {
			out.WriteString(l.directive + "\n")
		}
		for range l.indent {
			out.WriteByte('\t')
		}
		writeTargets(out, l.targets)
		switch {
		case l.kind == definitionLine && anyRead:
			out.WriteString(" := ")
		case l.kind != statementLine:
			out.WriteString(" = ")
		}
		out.WriteString(l.text)
		out.WriteByte('\n')
	}
}

func writeTargets(out *bytes.Buffer, targets []*atom) {
	for i, target := range targets {
		if i > 0 {
			out.WriteString(", ")
		}
		if target.read {
			out.WriteString(target.text)
		} else {
			out.WriteByte('_')
		}
	}
}
