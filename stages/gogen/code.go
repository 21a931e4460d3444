package gogen

import (
	"bytes"
	"slices"
	"strconv"
)

// code holds the lines of one Go function until it ends. Go refuses a variable or a label that
// nothing reads, and only then is it known which those are.
type code struct {
	lines     []line
	indent    int
	variables int
}

type line struct {
	indent int
	kind   lineKind
	// targets are the variables that the line sets, or its label.
	targets []*atom
	text    string
}

type lineKind uint8

const (
	statementLine  lineKind = iota // text
	definitionLine                 // targets := text
	assignmentLine                 // targets = text
	labelLine                      // targets[0]:
)

func (c *code) add(kind lineKind, targets []*atom, text string) {
	c.lines = append(c.lines, line{c.indent, kind, targets, text})
}

func (c *code) statement(text string) { c.add(statementLine, nil, text) }

// braces prints a line that opens a block, then what is inside, and closes it.
func (c *code) braces(opening string, inside func()) {
	c.statement(opening + "{")
	c.indented(inside)
	c.statement("}")
}

func (c *code) indented(inside func()) {
	c.indent++
	inside()
	c.indent--
}

// fresh returns new variables, which are not yet declared.
func (c *code) fresh(goTypes ...string) []*atom {
	variables := make([]*atom, len(goTypes))
	for i, goType := range goTypes {
		c.variables++
		variables[i] = &atom{text: "v" + strconv.Itoa(c.variables), goType: goType}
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
