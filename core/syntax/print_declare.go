package syntax

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nauxflow/nauxflow/core"
)

// A namer hands out distinct identifiers, none of which its parent has.
type namer struct {
	parent *namer
	// taken counts the times that each was asked for.
	taken map[string]int
}

func newNamer(parent *namer) *namer { return &namer{parent, map[string]int{}} }

// take returns wanted if that is a usable name, or else fallback, with a number if
// need be.
func (n *namer) take(wanted, fallback string) string {
	const longest = 100
	first, _ := utf8.DecodeRuneInString(wanted)
	if len(wanted) > longest || !isNameStart(first) || strings.ContainsFunc(wanted, func(r rune) bool { return !isNamePart(r) }) ||
		slices.Contains(keywords, wanted) || slices.Contains(builtins, wanted) || scalars[wanted] != nil || wanted == "as" || wanted == "return" {
		wanted = fallback
	}
	text := wanted
	for n.taken[text] > 0 || n.parent != nil && n.parent.taken[text] > 0 {
		n.taken[wanted]++
		text = fmt.Sprintf("%s_%d", wanted, n.taken[wanted])
	}
	n.taken[text] = 1
	return text
}

type printedSum struct {
	name         string
	constructors []string
}

// declareAll prints the sums and array constants that f is the first to use.
func (w *printer) declareAll(f *core.Function) {
	for _, param := range f.Params {
		w.declareSums(param.Type)
	}
	w.declareSums(f.Result)
	for b := range f.Body.Blocks() {
		for i := range b.Lets {
			let := &b.Lets[i]
			if w.declareSums(let.Type); let.Value.Kind == core.Constant && w.arrays[let.Value.Array] == "" {
				w.declareArray(let.Value.Array, let.Type.Element())
			}
		}
	}
}

func (w *printer) declareSums(t *core.Type) {
	for _, field := range t.Fields() {
		w.declareSums(field)
	}
	if t.Kind() != core.KindSum || w.sums[t.Key()] != nil {
		return
	}
	labelled := func(text, inCore string) string {
		if text == inCore {
			return text
		}
		return text + " as " + strconv.Quote(inCore)
	}
	s, constructors := &printedSum{name: w.globals.take(t.Name(), "Sum")}, newNamer(nil)
	var alternatives []string
	for i, c := range t.Constructors() {
		s.constructors = append(s.constructors, constructors.take(c.Name, fmt.Sprintf("Case%d", i)))
		text := labelled(s.constructors[i], c.Name)
		for _, field := range c.Fields {
			w.declareSums(field)
		}
		if len(c.Fields) > 0 {
			text += "(" + listOf(c.Fields, w.typ) + ")"
		} else if len(t.Constructors()) == 1 {
			text = "| " + text // or it would read as another name for a type
		}
		alternatives = append(alternatives, text)
	}
	w.sums[t.Key()] = s
	fmt.Fprintf(w, "type %s = %s\n", labelled(s.name, t.Name()), strings.Join(alternatives, " | "))
}

func (w *printer) declareArray(a *core.Array, element *core.Type) {
	const perLine = 8
	w.arrays[a] = w.globals.take("", fmt.Sprintf("table%d", len(w.arrays)))
	fmt.Fprintf(w, "const %s: [%s] = [", w.arrays[a], element)
	for i := range a.Len() {
		switch {
		case a.Len() > perLine && i%perLine == 0:
			w.line(1)
		case i > 0:
			w.WriteByte(' ')
		}
		if w.WriteString(a.At(i).String()); i < a.Len()-1 {
			w.WriteByte(',')
		}
	}
	w.WriteString("];\n")
}

func (w *printer) typ(t *core.Type) string {
	switch t.Kind() {
	case core.KindTuple:
		return tupleOfText(t.Fields(), w.typ)
	case core.KindSum:
		return w.sums[t.Key()].name
	default:
		return t.String()
	}
}
