package goprograms

import (
	"fmt"
	"slices"
	"strings"
)

// This file finds what a program can read and write: variables, and the paths that lead on from them.

// A place is a variable, or a part of what a variable leads to.
type place struct {
	// text has a hole in place of each index.
	text string
	typ  *goType
	// fixed says that the place itself must not be written.
	fixed bool
	// readOnly says that what it points to must not be written, as it may be static.
	readOnly bool
	// isPart says that it is no variable.
	isPart bool
	// arrays has, for each hole, the place that is indexed there.
	arrays []place
}

const hole = "\x00"

// A use is what a place is wanted for.
type use int

const (
	toRead   use = iota
	toShare      // it is copied to where writes can go through it
	toAssign     // it is written, or its address is taken
)

func (p place) allows(u use) bool {
	switch u {
	case toShare:
		return !p.readOnly || !p.typ.sharesMemory() && p.typ.kind != mapKind
	case toAssign:
		return !p.fixed
	}
	return true
}

// parts lists the places that are one step on from p.
func (p place) parts() []place {
	part := func(text string, t *goType, fixed bool) place {
		return place{text: text, typ: t, fixed: fixed, readOnly: p.readOnly, isPart: true, arrays: p.arrays}
	}
	var parts []place
	switch p.typ.kind {
	case structKind:
		for _, f := range p.typ.fields {
			parts = append(parts, part(p.text+"."+f.name, f.typ, p.fixed))
		}
	case pointerKind:
		parts = append(parts, part("(*"+p.text+")", p.typ.element, p.readOnly))
	case arrayKind, sliceKind, mapKind:
		if p.typ.kind == mapKind && p.typ.element.sharesMemory() {
			// Most keys would give nil.
			return nil
		}
		fixed := p.typ.kind == mapKind || p.typ.kind == arrayKind && p.fixed || p.typ.kind == sliceKind && p.readOnly
		element := part(p.text+"["+hole+"]", p.typ.element, fixed)
		element.arrays = slices.Concat(p.arrays, []place{p})
		parts = append(parts, element)
	}
	return parts
}

// find picks a place that suits, and fills in its indexes. Each variable is as likely as any other.
func (g *generator) find(suits func(place) bool) (found place, ok bool) {
	const longestPath = 4
	var candidates []place
	var walk func(p place, steps int)
	walk = func(p place, steps int) {
		if suits(p) {
			candidates = append(candidates, p)
		}
		if steps < longestPath {
			for _, part := range p.parts() {
				walk(part, steps+1)
			}
		}
	}
	for _, i := range g.Perm(len(g.variables)) {
		walk(g.variables[i], 0)
		if len(candidates) > 0 {
			return g.withIndexes(pick(g, candidates...)), true
		}
	}
	return place{}, false
}

func (g *generator) placeOf(t *goType, u use) (place, bool) {
	return g.find(func(p place) bool { return p.typ.name == t.name && p.allows(u) })
}

func (g *generator) withIndexes(p place) place {
	var indexes []string
	fill := func(text string) string {
		for _, index := range indexes {
			text = strings.Replace(text, hole, index, 1)
		}
		return text
	}
	for _, array := range p.arrays {
		indexes = append(indexes, g.index(fill(array.text), array.typ.kind))
	}
	p.text, p.arrays = fill(p.text), nil
	return p
}

// index returns an index that is mostly within range.
func (g *generator) index(array string, of kind) string {
	switch {
	case of == mapKind && g.oneIn(2):
		return g.constant(stringType)
	case of == mapKind:
		return g.simple(stringType)
	case g.takesRisk():
		return g.simple(g.integer()) + "%6"
	case of == arrayKind && g.oneIn(2):
		return fmt.Sprint(g.IntN(arrayLength))
	case of == arrayKind:
		return g.simple(g.integer()) + "&3"
	case g.oneIn(3):
		return pick(g, "0", "len("+array+")-1")
	}
	return fmt.Sprintf("within(%s, len(%s))", g.simple(g.integer()), array)
}

// simple returns a variable of a scalar type, or failing that something made from one.
func (g *generator) simple(t *goType) string {
	for _, i := range g.Perm(len(g.variables)) {
		if g.variables[i].typ.name == t.name {
			return g.variables[i].text
		}
	}
	// Every function has the parameter x.
	switch t.kind {
	case boolKind:
		return "(x > 2)"
	case stringKind:
		return `"añb"[x&3:]`
	}
	return t.name + "(x)"
}
