package goprograms

import (
	"fmt"
	"slices"
)

// This file writes the statements that do not branch. Each function has a hash h, which takes in
// every variable as it goes out of scope, so that no wrong value goes unseen.

// statements writes some statements in a scope of their own, which has the given variables too.
func (g *generator) statements(count int, declared ...place) {
	outer := len(g.variables)
	g.variables = append(g.variables, declared...)
	for range count {
		g.statement()
	}
	for _, variable := range g.variables[outer:] {
		g.observe(variable.text, variable.typ)
	}
	g.variables = g.variables[:outer]
}

func (g *generator) statement() {
	g.fuel--
	choices := []func(){
		g.declare, g.declare, g.declare, g.assign, g.assign, g.assign, g.update, g.update, g.swap, g.changeSlice,
		g.changeSlice, g.call, g.call, g.leave,
	}
	if g.fuel > 0 && g.nesting < 3 {
		choices = append(choices, g.ifElse, g.ifElse, g.valueSwitch, g.typeSwitch, g.closure, g.closure)
	}
	if g.fuel > 0 && len(g.loops) < 2 && !g.inHelperLoop() {
		choices = append(choices, g.countedLoop, g.rangeLoop, g.rangeLoop, g.jumps, g.interpret)
	}
	if g.shares && g.oneIn(2) {
		choices = append(g.sharingStatements(), g.call, g.call)
	}
	pick(g, choices...)()
}

// observe adds a value to the hash.
func (g *generator) observe(value string, t *goType) {
	switch t.kind {
	case integerKind:
		g.line("h = h*31 + uint64(%s)", value)
	case floatKind:
		g.line("h = hashFloat(h, float64(%s))", value)
	case boolKind:
		g.line("h = hashBool(h, %s)", value)
	case stringKind:
		g.line("h = hashString(h, %s)", value)
	case arrayKind:
		g.observe(fmt.Sprintf("%s[%d]", value, g.IntN(arrayLength)), t.element)
		g.observe(value+"[h&3]", t.element)
	case structKind:
		for _, f := range t.fields {
			if f.typ.kind <= structKind {
				g.observe(value+"."+f.name, f.typ)
			}
		}
	case sliceKind:
		g.line("if h += uint64(cap(%s)); len(%[1]s) > 0 {", value)
		g.observe(fmt.Sprintf("%s[within(h, len(%[1]s))]", value), t.element)
		g.line("}")
	case pointerKind:
		g.line("if %s != nil {", value)
		g.observe("(*"+value+")", t.element)
		g.line("}")
	case errorKind:
		g.line("h = hashError(h, %s)", value)
	default:
		g.observe(value+" == nil", boolType)
	}
}

func (g *generator) anyLocalType() *goType {
	if g.shares && g.oneIn(2) {
		return g.sharedType()
	}
	return pick(g, g.scalar(), g.scalar(), g.scalar(), g.record, arrayOf(g.element), sliceOf(g.element),
		sliceOf(g.element), pointerTo(g.element), pointerTo(g.record), pointerTo(g.integer()),
		pick(g, shapeType, anyType), pick(g, g.node, pointerTo(g.node), sliceOf(g.record)))
}

// valueFor returns what may be assigned to a place.
func (g *generator) valueFor(p place) string {
	if p.readOnly && p.typ.sharesMemory() {
		if p.typ.kind == sliceKind {
			return g.slice(p.typ, toRead)
		}
		if other, ok := g.placeOf(p.typ, toRead); ok {
			return other.text
		}
	}
	return g.expression(p.typ, expressionDepth)
}

func (g *generator) declare() {
	variable := place{text: g.newName("v"), typ: g.anyLocalType()}
	variable.readOnly = variable.typ.sharesMemory() && g.oneIn(3)
	g.line("%s := %s", variable.text, g.valueFor(variable))
	g.variables = append(g.variables, variable)
}

// target returns a place to assign to.
func (g *generator) target(suits func(*goType) bool) (place, bool) {
	return g.find(func(p place) bool { return !p.fixed && p.typ.kind != functionKind && suits(p.typ) })
}

func (g *generator) assign() {
	if target, ok := g.target(func(*goType) bool { return true }); ok {
		g.line("%s = %s", target.text, g.valueFor(target))
	}
}

func (g *generator) update() {
	target, ok := g.target(func(t *goType) bool { return t.kind <= floatKind })
	switch {
	case !ok:
	case g.oneIn(4):
		g.line("%s%s", target.text, pick(g, "++", "--"))
	case target.typ.kind == floatKind:
		g.line("%s %s %s", target.text, pick(g, "+=", "-="), g.operand(target.typ, expressionDepth))
	default:
		operator := pick(g, "+=", "-=", "*=", "^=", "|=", "&^=")
		g.line("%s %s %s", target.text, operator, g.operand(target.typ, expressionDepth))
	}
}

// swap exchanges two places, which may be the same or overlap.
func (g *generator) swap() {
	first, ok := g.target(func(t *goType) bool { return !t.sharesMemory() })
	if !ok {
		return
	}
	second, _ := g.placeOf(first.typ, toAssign)
	// Go leaves open whether the first is written if the second is out of range.
	g.line("_, _ = %s, %s", first.text, second.text)
	g.line("%s, %s = %[2]s, %[1]s", first.text, second.text)
}

func (g *generator) changeSlice() {
	target, ok := g.find(func(p place) bool { return p.typ.kind == sliceKind && !p.readOnly && !p.fixed })
	if !ok {
		g.line("copy(%s, %s)", g.slice(sliceOf(g.element), toShare), g.slice(sliceOf(g.element), toRead))
		return
	}
	s := target.text
	switch g.IntN(6) {
	case 0:
		g.line("clear(%s[len(%[1]s)/2:])", s)
	case 1, 2:
		g.line("h += uint64(copy(%s, %s))", g.slice(target.typ, toShare), g.slice(target.typ, toRead))
	case 3:
		g.line("if len(%s) > 1 {\n%[1]s = append(%[1]s[:1], %[1]s[2:]...)\n}", s)
	default:
		g.line("if len(%s) < cap(%[1]s) {\n%[1]s = append(%[1]s, %s)\n}", s, g.operand(target.typ.element, 1))
	}
}

// call calls something that may write, so the call is a statement of its own.
func (g *generator) call() {
	argument := g.operand(intType, 1)
	function, hasFunction := g.placeOf(functionType, toRead)
	switch {
	case len(g.helpers) > 0 && g.oneIn(2):
		g.callHelper(pick(g, g.helpers...), g.simple(intType)+"&3")
	case hasFunction && !g.oneIn(4):
		g.result(fmt.Sprintf("%s(%s)", function.text, argument), intType)
	case g.hasUpdate:
		g.result(fmt.Sprintf("%s.update(%s)", g.pointer(pointerTo(g.record)), argument), intType)
	}
}

func (g *generator) callHelper(callee helper, x string) {
	for _, t := range callee.params {
		x += ", " + g.operand(t, 1)
	}
	value, hash := g.newName("v"), g.newName("hash")
	g.line("%s, %s := %s(%s)\nh ^= %[2]s", value, hash, callee.name, x)
	g.variables = append(g.variables, place{text: value, typ: callee.result})
}

func (g *generator) result(call string, t *goType) {
	name := g.newName("v")
	g.line("%s := %s", name, call)
	g.variables = append(g.variables, place{text: name, typ: t})
}

// closure declares a function value, or changes one.
func (g *generator) closure() {
	isFunction := func(p place) bool { return p.typ == functionType }
	name := g.newName("f")
	if g.hasUpdate && g.oneIn(4) {
		g.line("%s := %s.%s", name, g.pointer(pointerTo(g.record)), pick(g, "update", "measure"))
	} else {
		// It calls no function variable, since that could come to hold the closure itself.
		outer := g.function
		g.function = function{
			variables: slices.DeleteFunc(slices.Clone(g.variables), isFunction),
			nesting:   g.nesting + 1, isHelper: true, results: func() string { return "int(h)" },
		}
		g.line("%s := func(x int) int {\nh := uint64(x)", name)
		g.statements(1 + g.IntN(2))
		g.line("return int(h) + %s\n}", g.expression(intType, 1))
		g.function = outer
	}
	if earlier, ok := g.placeOf(functionType, toAssign); ok && g.oneIn(2) {
		g.line("if %s {\n%s = %s\n}", g.condition(1), earlier.text, name)
	}
	g.variables = append(g.variables, place{text: name, typ: functionType})
	g.result(fmt.Sprintf("%s(%s)", name, g.operand(intType, 1)), intType)
}
