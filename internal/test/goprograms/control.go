package goprograms

import (
	"fmt"
	"strings"
)

// This file writes the statements that branch. Every loop has a bound.

// block writes a few statements, one level deeper.
func (g *generator) block(declared ...place) {
	g.nesting++
	g.statements(1+g.IntN(3), declared...)
	g.nesting--
}

// inHelperLoop keeps loops from nesting deeply through calls.
func (g *generator) inHelperLoop() bool { return g.isHelper && len(g.loops) > 0 }

func (g *generator) ifElse() {
	g.line("if %s {", g.condition(1))
	g.block()
	if g.oneIn(2) {
		g.line("} else {")
		g.block()
	}
	g.line("}")
}

func (g *generator) valueSwitch() {
	g.line("switch %s & 3 {", g.expression(g.integer(), 1))
	g.cases()
}

// cases writes the rest of a switch on a number from 0 to 3.
func (g *generator) cases() {
	for _, value := range g.Perm(4)[:1+g.IntN(3)] {
		g.line("case %d:", value)
		g.block()
		if g.oneIn(5) {
			g.line("fallthrough")
		}
	}
	g.line("default:\nh++\n}")
}

func (g *generator) typeSwitch() {
	boxed := g.expression(pick(g, anyType, shapeType), g.IntN(2))
	name := g.newName("v")
	types := []*goType{intType, g.float, stringType, g.record, pointerTo(g.record), shapeType}
	if g.oneIn(3) {
		t := pick(g, types...)
		g.line("if %s, ok := any(%s).(%s); ok {", name, boxed, t.name)
		g.block(place{text: name, typ: t, readOnly: true})
		g.line("}")
		return
	}
	g.line("switch %s := any(%s).(type) {", name, boxed)
	for _, i := range g.Perm(len(types))[:2] {
		g.line("case %s:", types[i].name)
		g.block(place{text: name, typ: types[i], readOnly: true})
	}
	g.line("case nil, bool:\nh += 7\n}")
}

// loop writes a loop with a label, which its body may use.
func (g *generator) loop(header string, body func()) {
	label := g.newName("loop")
	start := len(g.lines)
	g.line("for %s {", header)
	g.loops = append(g.loops, label)
	body()
	g.loops = g.loops[:len(g.loops)-1]
	g.line("}")
	if strings.Contains(strings.Join(g.lines[start:], "\n"), " "+label+"\n") {
		g.lines[start] = label + ":\n" + g.lines[start]
	}
}

func (g *generator) countedLoop() {
	i := place{text: g.newName("i"), typ: intType, fixed: true}
	bound := pick(g, fmt.Sprint(2+g.IntN(3)), fmt.Sprintf("int(%s&3)", g.simple(g.integer())))
	header := pick(g, "%s := range %s", "%s := 0; %[1]s < %s; %[1]s++", "%s := %s; %[1]s > 0; %[1]s--")
	g.loop(fmt.Sprintf(header, i.text, bound), func() { g.block(i) })
}

func (g *generator) rangeLoop() {
	i := place{text: g.newName("i"), typ: intType}
	element := place{text: g.newName("v"), typ: runeType}
	over := "short(" + g.expression(stringType, 1) + ")"
	sequence, ok := g.find(func(p place) bool { return p.typ.kind == arrayKind || p.typ.kind == sliceKind })
	if ok && !g.oneIn(4) {
		over, element.typ, element.readOnly = sequence.text, sequence.typ.element, sequence.readOnly
	}
	g.loop(fmt.Sprintf("%s, %s := range %s", i.text, element.text, over), func() { g.block(i, element) })
}

// interpret runs the static code as a machine would, with jumps that the inputs decide.
func (g *generator) interpret() {
	if g.isHelper {
		g.countedLoop()
		return
	}
	pc := g.newName("pc")
	g.loop(fmt.Sprintf("%s := 0; %[1]s < len(c.Code); %[1]s++", pc), func() {
		g.line("switch c.Code[%s] & 7 {\ncase 4, 5:\nif %s {\n%[1]s += int(c.Code[%[1]s] & 1) + 1\n}",
			pc, g.condition(1))
		g.cases()
	})
}

// jumps writes a loop of gotos, which may have two ways in.
func (g *generator) jumps() {
	first, second, rounds := g.newName("first"), g.newName("second"), g.newName("rounds")
	g.line("{\n%s := 0\nif %s {\ngoto %s\n}", rounds, g.condition(1), second)
	for _, label := range []string{first, second} {
		g.line("%s:\n{", label)
		g.nesting++
		g.loops = append(g.loops, "")
		g.statements(1)
		g.loops = g.loops[:len(g.loops)-1]
		g.nesting--
		g.line("}")
	}
	g.line("%s++\nif %[1]s < 3 && %s {\ngoto %s\n}\n}", rounds, g.condition(1), first)
}

// leave writes a way out of a loop or of the function.
func (g *generator) leave() {
	label := pick(g, append([]string{""}, g.loops...)...)
	switch {
	case label != "":
		g.line("if %s {\n%s %s\n}", g.condition(1), pick(g, "break", "continue"), label)
	case g.oneIn(3):
		g.line("if h%%8 == 0 && %s {\npanic(\"as planned\")\n}", g.condition(1))
	default:
		g.line("if h%%4 == 1 && %s {\nreturn %s\n}", g.condition(1), g.results())
	}
}
