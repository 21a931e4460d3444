package goprograms

import "fmt"

// This file writes the statements that only the programs of GenerateSharing have: they make memory
// grow, link it, and let it escape.

func (g *generator) sharingStatements() []func() {
	choices := []func(){g.grow, g.changeMap, g.storeReference, g.storeReference, g.callBesideOperand, g.fail}
	if g.fuel > 0 && len(g.loops) < 2 && !g.inHelperLoop() {
		choices = append(choices, g.gather, g.link, g.walk, g.sumMap, g.lookUp, g.buildString)
	}
	return choices
}

// sharedType returns a type whose values lead to memory.
func (g *generator) sharedType() *goType {
	return pick(g, pointerTo(g.node), pointerTo(g.node), pointerTo(g.record), pointerTo(g.element), sliceOf(g.element),
		sliceOf(pointerTo(g.record)), pointerTo(sliceOf(g.element)), g.table, g.table, errorType, functionType,
		pick(g, shapeType, anyType))
}

// declareState writes a package-level variable that the program may write, and a function that resets it.
func (g *generator) declareState(program *Program) {
	state := &goType{name: g.prefix + "State", kind: structKind, fields: []field{
		{"Record", g.record}, {"Node", pointerTo(g.node)}, {"Items", sliceOf(g.element)}, {"Err", errorType},
	}}
	g.state = []place{{text: g.prefix + "Shared", typ: state}}
	fresh := fmt.Sprintf("%s{Node: %sRing(1), Items: make(%s, 2, 4)}", state.name, g.node.name, sliceOf(g.element).name)
	program.Reset = g.prefix + "Reset"
	g.line("%s\nvar %s = %s\n", state.declaration(), g.state[0].text, fresh)
	g.line("func %s() any {\n%s = %s\nreturn &%[2]s\n}\n", program.Reset, g.state[0].text, fresh)
}

// grow appends, whether or not there is room. What has grown is clipped, as Go promises no capacity for it.
func (g *generator) grow() {
	target, ok := g.find(func(p place) bool { return p.typ.kind == sliceKind && !p.readOnly && !p.fixed })
	if !ok {
		return
	}
	more := g.operand(target.typ.element, 1)
	if g.oneIn(3) {
		more = g.slice(target.typ, toShare) + "..."
	}
	old, grown := g.newName("old"), g.newName("v")
	g.line("if %s := %s; len(%[1]s) < 9 {\n%[3]s := append(%[1]s, %[4]s)", old, target.text, grown, more)
	g.line("if len(%s) > cap(%s) {\n%[1]s = %[1]s[:len(%[1]s):len(%[1]s)]\n}", grown, old)
	g.line("%s = %s\n}", target.text, grown)
}

// gather makes a slice by appending in a loop.
func (g *generator) gather() {
	t, list := sliceOf(pick(g, g.element, g.element, g.record, pointerTo(g.record))), g.newName("list")
	g.line("%s := %s", list, pick(g, t.name+"(nil)", t.name+"{}", "make("+t.name+", 0, 2)"))
	g.loop("range "+g.fewTimes(), func() {
		g.block()
		g.line("if %s {\n%s = append(%[2]s, %s)\n}", g.condition(1), list, g.operand(t.element, 1))
	})
	g.line("%s = append(%[1]s, %s)", list, g.operand(t.element, 1))
	g.result(fmt.Sprintf("%s[:len(%[1]s):len(%[1]s)]", list), t)
}

func (g *generator) fewTimes() string {
	return pick(g, fmt.Sprint(1+g.IntN(4)), fmt.Sprintf("int(%s&3)", g.simple(g.integer())))
}

// storeReference writes a reference to where it may outlive its function.
func (g *generator) storeReference() {
	target, ok := g.find(func(p place) bool { return p.isPart && !p.fixed && p.typ.kind >= sliceKind })
	if ok {
		g.line("%s = %s", target.text, g.valueFor(target))
	}
}

// link puts new nodes in front of one, or behind it.
func (g *generator) link() {
	head := g.newName("v")
	g.line("%s := %s", head, g.nextNode())
	fresh := fmt.Sprintf("&%s{%s, %s, ", g.node.name, g.expression(g.record, 1), g.slice(sliceOf(g.element), toShare))
	g.line("for range %s {", g.fewTimes())
	g.line(pick(g, "%s = %s%[1]s}", "%s.Next = %s%[1]s.Next}"), head, fresh)
	g.line("%s.Value.A++\n}", head)
	g.variables = append(g.variables, place{text: head, typ: pointerTo(g.node)})
}

// walk follows the nodes from one on, until it is back there.
func (g *generator) walk() {
	start, ok := g.placeOf(pointerTo(g.node), toRead)
	if !ok {
		return
	}
	first, steps := g.newName("first"), g.newName("steps")
	at := place{text: g.newName("v"), typ: start.typ, fixed: true, readOnly: start.readOnly}
	header := fmt.Sprintf("%s, %s, %s := %s, %[4]s.Next, 0; ", first, at.text, steps, start.text) +
		fmt.Sprintf("%s != nil && %[1]s != %s && %s < 3; %[1]s, %[3]s = %[1]s.Next, %[3]s+1", at.text, first, steps)
	g.loop(header, func() { g.block(at) })
}

func (g *generator) mapLiteral(t *goType) string {
	if g.oneIn(3) {
		return "make(" + t.name + ")"
	}
	return fmt.Sprintf("(%s{%s: %s})", t.name, g.operand(stringType, 0), g.operand(t.element, 0))
}

// someMap returns a map, which it declares if there is none.
func (g *generator) someMap(u use) place {
	found, ok := g.find(func(p place) bool { return p.typ.kind == mapKind && p.allows(u) })
	if !ok || g.oneIn(5) {
		g.result(g.mapLiteral(g.table), g.table)
		return g.variables[len(g.variables)-1]
	}
	return found
}

func (g *generator) changeMap() {
	table := g.someMap(toShare)
	key := g.index(table.text, mapKind)
	switch {
	case g.oneIn(5):
		g.line("delete(%s, %s)", table.text, key)
	case g.oneIn(12):
		g.line("clear(%s)", table.text)
	case table.typ.element.kind == integerKind && g.oneIn(2):
		g.line("%s[%s]++", table.text, key)
	default:
		g.line("%s[%s] = %s", table.text, key, g.operand(table.typ.element, 1))
	}
}

func (g *generator) lookUp() {
	table := g.someMap(toRead)
	found := place{text: g.newName("v"), typ: table.typ.element, readOnly: table.readOnly}
	g.line("if %s, ok := %s[%s]; ok {", found.text, table.text, g.index(table.text, mapKind))
	g.block(found)
	g.line("}")
}

// sumMap ranges over a map in a way that does not depend on the order.
func (g *generator) sumMap() {
	table := g.someMap(toRead)
	sum := g.newName("v")
	g.line("%s := uint64(0)\nfor key, value := range %s {\nh := hashString(1, key)", sum, table.text)
	g.observe("value", table.typ.element)
	g.line("_ = value\n%s += h\n}\nh ^= %[1]s", sum)
}

func (g *generator) buildString() {
	builder := g.newName("text")
	write := func() {
		g.line("%s.%s", builder, pick(g, "WriteString("+g.operand(stringType, 1)+")",
			"WriteByte(byte("+g.expression(g.integer(), 1)+"))", "WriteRune(rune("+g.simple(g.integer())+"))"))
	}
	g.line("var %s strings.Builder", builder)
	write()
	g.result(builder+".String()", stringType)
	g.line("for range %s {", g.fewTimes())
	write()
	g.line("}")
	g.result("short("+builder+".String())", stringType)
}

func (g *generator) errorValue(depth int) string {
	switch g.IntN(6) {
	case 0:
		return "error(nil)"
	case 1:
		return "errPlanned"
	case 2:
		return "errors.New(" + g.operand(stringType, depth) + ")"
	case 3:
		return fmt.Sprintf("error(&problem{%s, errPlanned})", g.operand(intType, depth))
	case 4:
		return fmt.Sprintf(`fmt.Errorf("at %%d: %%w", %s, %s)`, g.simple(g.integer()), g.expression(errorType, 0))
	}
	return fmt.Sprintf(`fmt.Errorf("bad %%v", %s)`, g.expression(g.scalar(), depth))
}

// fail makes an error on some paths.
func (g *generator) fail() {
	name := g.newName("err")
	g.line("var %s error\nif %s {\n%[1]s = %[3]s\n}", name, g.condition(1), g.errorValue(1))
	g.variables = append(g.variables, place{text: name, typ: errorType})
}

// functionValue returns a method value, or a closure that changes a variable.
func (g *generator) functionValue() string {
	if g.hasUpdate && g.oneIn(3) {
		return g.pointer(pointerTo(g.record)) + ".update"
	}
	counter, ok := g.target(func(t *goType) bool { return t.kind == integerKind })
	if !ok {
		return "func(y int) int { return x ^ y }"
	}
	return fmt.Sprintf("func(y int) int {\n%s += %s(y)\nreturn int(%[1]s)\n}", counter.text, counter.typ.name)
}

// callBesideOperand has a call that may write what its statement reads. Go leaves their order open,
// and the generated function must keep to the compiler's.
func (g *generator) callBesideOperand() {
	if function, ok := g.placeOf(functionType, toRead); ok {
		read := "int(" + g.expression(g.integer(), 0) + ")"
		g.result(fmt.Sprintf("%s*3 + %s(%[1]s) - %[1]s", read, function.text), intType)
	}
}

// entryResults returns the types of what an entry gives besides its first result and its hash.
// They may share memory with each other, with the arguments and with the static value.
func (g *generator) entryResults() (types []*goType) {
	for range g.IntN(3) {
		types = append(types, g.sharedType())
		if g.oneIn(3) {
			types = append(types, types[len(types)-1])
		}
	}
	return types
}
