package goprograms

import (
	"fmt"
	"strings"
)

// This file writes expressions. None has an effect other than a panic, so the order in which Go
// evaluates their parts does not matter. None is constant, so none overflows as it is compiled.

const expressionDepth = 2

// takesRisk says when to leave out the guard of an operation that can panic.
func (g *generator) takesRisk() bool { return g.oneIn(40) }

func (g *generator) integer() *goType { return pick(g, g.integers...) }

func (g *generator) scalar() *goType {
	return pick(g, g.integer(), g.integer(), g.integer(), g.element, g.float, boolType, stringType)
}

// expression returns a value of type t that may be written through.
func (g *generator) expression(t *goType, depth int) string {
	if depth <= 0 || g.oneIn(4) {
		if p, ok := g.placeOf(t, toShare); ok {
			return p.text
		}
		if t.isScalar() {
			return g.simple(t)
		}
	}
	switch t.kind {
	case integerKind:
		return g.integerExpression(t, depth-1)
	case floatKind:
		return g.floatExpression(t, depth-1)
	case boolKind:
		return g.condition(depth - 1)
	case stringKind:
		return g.stringExpression(depth - 1)
	case sliceKind:
		return g.slice(t, toShare)
	case pointerKind:
		return g.pointer(t)
	case shapeKind:
		return g.shape()
	case mapKind:
		return g.mapLiteral(t)
	case errorKind:
		return g.errorValue(depth - 1)
	case functionKind:
		return g.functionValue()
	case anyKind:
		boxed := pick(g, g.scalar(), g.scalar(), g.record, pointerTo(g.record), shapeType)
		return "any(" + g.expression(boxed, depth-1) + ")"
	}
	return g.composite(t, depth-1)
}

// operand is an expression or a constant.
func (g *generator) operand(t *goType, depth int) string {
	if t.isScalar() && g.oneIn(3) {
		return "(" + g.constant(t) + ")"
	}
	return g.expression(t, depth)
}

func (g *generator) binary(t *goType, depth int, operators ...string) string {
	left, right := g.expression(t, depth), g.operand(t, depth)
	if g.oneIn(4) {
		left, right = right, left
	}
	return fmt.Sprintf("(%s %s %s)", left, pick(g, operators...), right)
}

func (g *generator) extreme(t *goType, depth int) string {
	return fmt.Sprintf("%s(%s, %s)", pick(g, "min", "max"), g.expression(t, depth), g.operand(t, depth))
}

func (g *generator) integerExpression(t *goType, depth int) string {
	switch g.IntN(12) {
	case 0:
		divisor := pick(g, "1", "2", "3", "8", "100", "("+g.expression(t, depth)+" | 1)")
		if g.takesRisk() {
			divisor = g.expression(t, depth)
		}
		return fmt.Sprintf("(%s %s %s)", g.expression(t, depth), pick(g, "/", "%"), divisor)
	case 1:
		count := fmt.Sprintf("(%s & %s)", g.expression(g.integer(), depth), pick(g, "7", "31", "63", "127"))
		if g.oneIn(2) {
			count = pick(g, "1", "3", "7", "8", "16", "31", "32", "63", "64")
		} else if g.takesRisk() {
			count = g.expression(g.integer(), depth)
		}
		return fmt.Sprintf("(%s %s %s)", g.expression(t, depth), pick(g, "<<", ">>"), count)
	case 2:
		return "(" + pick(g, "-", "^") + g.expression(t, depth) + ")"
	case 3, 4:
		return t.name + "(" + g.expression(pick(g, g.integer(), pick(g, integerTypes...), g.float), depth) + ")"
	case 5:
		return g.extreme(t, depth)
	case 6, 7:
		return t.name + "(" + g.measure(depth) + ")"
	}
	return g.binary(t, depth, "+", "+", "-", "*", "&", "|", "^", "&^")
}

// measure returns an integer that comes from something other than arithmetic.
func (g *generator) measure(depth int) string {
	switch g.IntN(6) {
	case 0:
		return pick(g, "len", "cap") + "(" + g.slice(sliceOf(g.element), toRead) + ")"
	case 1:
		return fmt.Sprintf("byteOf(%s, %s)", g.expression(stringType, depth), g.expression(intType, depth))
	case 2:
		function := pick(g, "strings.Index", "strings.Compare", "strings.LastIndex")
		return fmt.Sprintf("%s(%s, %s)", function, g.expression(stringType, depth), g.operand(stringType, depth))
	case 3:
		function := pick(g, "bits.OnesCount64", "bits.Len64", "bits.TrailingZeros64", "bits.ReverseBytes64")
		return fmt.Sprintf("%s(uint64(%s))", function, g.expression(g.integer(), depth))
	case 4:
		if shape, ok := g.placeOf(shapeType, toRead); ok {
			return fmt.Sprintf("%s.measure(%s)", shape.text, g.expression(intType, depth))
		}
	}
	if g.generic != "" {
		t := g.integer()
		return fmt.Sprintf("%s(%s, %s)", g.generic, g.operand(intType, depth), g.expression(t, depth))
	}
	return "len(" + g.expression(stringType, depth) + ")"
}

func (g *generator) floatExpression(t *goType, depth int) string {
	switch g.IntN(8) {
	case 0, 1:
		return t.name + "(" + g.expression(pick(g, g.integer(), g.float), depth) + ")"
	case 2:
		return "(-" + g.expression(t, depth) + ")"
	case 3:
		return g.extreme(t, depth)
	case 4:
		function := pick(g, "Abs", "Sqrt", "Floor", "Trunc", "Round")
		return fmt.Sprintf("%s(math.%s(float64(%s)))", t.name, function, g.expression(t, depth))
	case 5:
		// The conversion keeps the compiler from fusing the product with a sum.
		return t.name + g.binary(t, depth, "*")
	}
	return g.binary(t, depth, "+", "-", "/")
}

func (g *generator) condition(depth int) string {
	if g.shares && g.oneIn(5) {
		if left, ok := g.find(func(p place) bool { return p.typ.kind == pointerKind }); ok {
			right, _ := g.placeOf(left.typ, toRead)
			return fmt.Sprintf("(%s == %s)", left.text, pick(g, right.text, g.pointer(left.typ)))
		}
	}
	switch g.IntN(10) {
	case 0, 1:
		return g.binary(boolType, depth, "&&", "||", "!=")
	case 2:
		return "(!" + g.expression(boolType, depth) + ")"
	case 3:
		compared := pick(g, g.record, arrayOf(g.element), anyType)
		return g.binary(compared, 0, "==", "!=")
	case 4:
		isReference := func(p place) bool { return p.typ.kind >= sliceKind }
		if reference, ok := g.find(isReference); ok {
			return fmt.Sprintf("(%s %s nil)", reference.text, pick(g, "==", "!="))
		}
	case 5, 6:
		return fmt.Sprintf("(%s&%d == 0)", g.expression(g.integer(), depth), 1<<g.IntN(3))
	}
	return g.binary(pick(g, g.integer(), g.integer(), g.float, stringType), depth, "<", "<=", ">", ">=", "==", "!=")
}

func (g *generator) stringExpression(depth int) string {
	text := g.expression(stringType, depth)
	switch g.IntN(6) {
	case 0:
		return "string(rune(" + g.expression(g.integer(), depth) + "))"
	case 1:
		return g.extreme(stringType, depth)
	case 2:
		if bytes, ok := g.placeOf(sliceOf(byteType), toRead); ok {
			return "string(" + bytes.text + ")"
		}
		return fmt.Sprintf("strings.TrimPrefix(%s, %s)", text, g.operand(stringType, depth))
	case 3, 4:
		bound := fmt.Sprintf("within(%s, len(%s)+1)", g.simple(g.integer()), text)
		if g.takesRisk() {
			bound = g.simple(g.integer()) + "%4"
		}
		return text + pick(g, "["+bound+":]", "[:"+bound+"]")
	}
	return fmt.Sprintf("short(%s + %s)", text, g.operand(stringType, depth))
}

// slice returns a slice that is seldom empty.
func (g *generator) slice(t *goType, u use) string {
	whole, ok := g.find(func(p place) bool {
		isArray := p.typ.name == arrayOf(t.element).name && !p.fixed
		return (isArray || p.typ.name == t.name) && p.allows(u)
	})
	switch {
	case !ok || g.oneIn(8):
		return g.composite(t, 0)
	case g.oneIn(8):
		return fmt.Sprintf("make(%s, %d, %d)", t.name, 1+g.IntN(3), 3+g.IntN(6))
	}
	s, n := whole.text, g.simple(g.integer())
	if g.takesRisk() {
		return fmt.Sprintf("%s[%s%%3:%s%%7]", s, n, g.simple(g.integer()))
	}
	return s + pick(g,
		"[:]",
		fmt.Sprintf("[within(%s, len(%s)):]", n, s),
		fmt.Sprintf("[:1+within(%s, cap(%s))]", n, s),
		fmt.Sprintf("[len(%s)/2:cap(%[1]s)]", s),
		fmt.Sprintf("[:1:1+within(%s, cap(%s))]", n, s))
}

func (g *generator) pointer(t *goType) string {
	target, ok := g.find(func(p place) bool {
		return p.typ.name == t.element.name && !p.fixed && p.allows(toShare)
	})
	switch {
	case g.takesRisk():
		return "(" + t.name + ")(nil)"
	case ok && !g.oneIn(6):
		return "(&" + target.text + ")"
	case t.element.kind == structKind || t.element.kind == sliceKind:
		return "(&" + g.composite(t.element, 0) + ")"
	}
	return "new(" + t.element.name + ")"
}

func (g *generator) shape() string {
	switch g.IntN(3) {
	case 0:
		return fmt.Sprintf("shape(%s(%s))", g.counter, g.simple(g.integer()))
	case 1:
		return "shape(" + g.pointer(pointerTo(g.record)) + ")"
	}
	return "shape(" + g.expression(g.record, 0) + ")"
}

// composite returns a literal of a struct, an array or a slice.
func (g *generator) composite(t *goType, depth int) string {
	var parts []string
	for _, f := range t.fields {
		if f.typ.kind == pointerKind && f.typ.element == t {
			parts = append(parts, f.name+": "+g.nextNode())
		} else if f.typ.kind >= sliceKind || !g.oneIn(3) {
			parts = append(parts, f.name+": "+g.operand(f.typ, depth))
		}
	}
	if t.kind != structKind {
		for range 1 + g.IntN(arrayLength) {
			parts = append(parts, g.operand(t.element, depth))
		}
	}
	return "(" + t.name + "{" + strings.Join(parts, ", ") + "})"
}

// nextNode returns a node for another to point to.
func (g *generator) nextNode() string {
	if other, ok := g.placeOf(pointerTo(g.node), toShare); ok {
		return other.text
	}
	return fmt.Sprintf("%sRing(%s)", g.node.name, g.simple(intType))
}
