package route

import (
	"strings"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// This file makes a static value cheaper where the residual has only literals for it. Such a value gets a function of
// its own, which Go inlines. That has the route as it is written, if it starts from a variable. Otherwise a value that
// is compared is found before the first call goes on, and kept in a variable.

// A Fixed is a static value whose operands are all literals. They are as [Body] says.
type Fixed struct {
	Need
	Foreign  int64
	Operands []int64
	// IsCompared says that the residual compares it, which it may do many times in a call.
	IsCompared bool
}

const (
	fixedFunction = "func $%s() %s {\n%s}\n\n"
	// keptValue takes the name of a function, and its type.
	keptValue = "var $%s_value %s\n\n"
	// The comparison knows a function that fills variables by the end of its name.
	fillValues  = "var $valuesFilled $tableOnce\n\nfunc $values_fill() {\n%s}\n\n"
	awaitValues = "$valuesFilled.Do($values_fill)\n"
)

func (w *writer) writeFixed(values []Fixed) {
	var assignments strings.Builder
	for _, value := range values {
		name, form := gofile.FixedName(value.Foreign, value.Operands), w.Forms[value.Form]
		statement := w.fromVariable(value)
		if statement == "" && value.IsCompared {
			statement = spell.Template("return $%s_value\n", name)
			w.text.WriteString(spell.Template(keptValue, name, form.Type))
			site, first, count, index := value.Operands[0], value.Operands[2], value.Operands[3], value.Operands[4]
			assignments.WriteString(
				spell.Template("$%s_value = $find%d(%d, %d, %d, %d)\n", name, value.Form, site, first, count, index))
		}
		if statement != "" {
			w.text.WriteString(spell.Template(fixedFunction, name, form.Type, statement))
		}
	}
	if assignments.Len() > 0 {
		w.text.WriteString(spell.Template(fillValues, &assignments))
		w.First = spell.Template(awaitValues)
	}
}

// fromVariable returns a statement that gives a value by a short route from a variable, or is empty.
func (w *writer) fromVariable(value Fixed) string {
	form := w.Forms[value.Form]
	if form.IsSlice {
		return ""
	}
	column := form.Columns[value.Column]
	pieces, _ := narrow(column.Segments, []Rows{value.Rows}) // writeForm has found it
	root := w.Nodes[pieces[0].Node]
	for root.From != 0 {
		root = w.Nodes[root.From]
	}
	if w.Steps[root.Step].Parameter != "" {
		return ""
	}
	return w.writtenOut(form, column.Conversion, pieces)
}
