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

// take returns wanted if that is a usable name, or else fallback, with a number if need be.
func (n *namer) take(wanted, fallback string) string {
	if !isUsableName(wanted) {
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

func isUsableName(text string) bool {
	const longest = 100
	first, _ := utf8.DecodeRuneInString(text)
	isName := isNameStart(first) && !strings.ContainsFunc(text, func(r rune) bool { return !isNamePart(r) })
	hasMeaning := slices.Contains(keywords, text) || slices.Contains(primitiveFunctions, text) ||
		scalars[text] != nil || text == "as" || text == "return"
	return isName && !hasMeaning && len(text) <= longest
}

// reserveBuiltInNames keeps the program's own declarations from hiding what X2, or X3, has built in.
func (w *printer) reserveBuiltInNames(inX3 bool) {
	w.builtIn.taken["Text"], w.builtIn.taken["raise"] = 1, 1
	for operation := range operationUsage {
		if inX3 || !core.OperationNamed(operation).NeedsX3() {
			w.builtIn.taken[operation] = 1
		}
	}
	for library := range libraries {
		w.builtIn.taken[library] = 1
	}
	w.globals.parent = w.builtIn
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
			w.declareSums(let.Type)
			if let.Value.Kind == core.Constant && w.arrays[let.Value.Array] == "" {
				w.declareArray(let.Value.Array, let.Type.Element())
			}
		}
	}
}

// declareSums prints the sums in t, each after those that it holds.
func (w *printer) declareSums(t *core.Type) {
	if t.IsScalar() || w.visited[t.Key()] {
		return
	}
	w.visited[t.Key()] = true
	for _, field := range t.Fields() {
		w.declareSums(field)
	}
	if t.Kind() != core.KindSum {
		return
	}
	s, constructors := &printedSum{name: w.globals.take(t.Name(), "Sum")}, newNamer(w.builtIn)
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

func labelled(text, inCore string) string {
	if text == inCore {
		return text
	}
	return text + " as " + strconv.Quote(inCore)
}

func (w *printer) declareArray(a *core.Array, element *core.Type) {
	const perLine = 8
	if a.Element == core.KindChar {
		w.declareText(a)
		return
	}
	w.arrays[a] = w.globals.take("", fmt.Sprintf("table%d", len(w.arrays)))
	fmt.Fprintf(w, "const %s: [%s] = [", w.arrays[a], element)
	for i := range a.Len() {
		switch {
		case a.Len() > perLine && i%perLine == 0:
			w.line(1)
		case i > 0:
			w.WriteByte(' ')
		}
		w.WriteString(a.At(i).String())
		if i < a.Len()-1 {
			w.WriteByte(',')
		}
	}
	w.WriteString("];\n")
}

// declareText leaves a short text to be written where it is used.
func (w *printer) declareText(a *core.Array) {
	const longestInPlace = 60
	quoted := strconv.Quote(string(a.Bytes))
	if a.Len() <= longestInPlace {
		w.arrays[a] = quoted
		return
	}
	w.arrays[a] = w.globals.take("", fmt.Sprintf("text%d", len(w.arrays)))
	fmt.Fprintf(w, "const %s = %s;\n", w.arrays[a], quoted)
}

func (w *printer) typ(t *core.Type) string {
	switch t.Kind() {
	case core.KindTuple:
		return tupleOfText(t.Fields(), w.typ)
	case core.KindSum:
		return w.sums[t.Key()].name
	case core.KindBuffer:
		return "Buffer<" + w.typ(t.Element()) + ">"
	default:
		return t.String()
	}
}
