// Package show prints artifacts for people.
package show

import (
	"fmt"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/jsonform"
)

// Value returns v as JSON. shape may be nil.
func Value(v canon.Value, shape *core.Shape) string {
	return string(jsonform.Of(canon.ToCore(v), typeOf(v), shape))
}

// Brief is [Value] for a small value, and describes a large one.
func Brief(v canon.Value, shape *core.Shape) string {
	const most = 40
	if nodes, elements := canon.Measure(v); nodes+elements > most {
		return Summary(v)
	}
	return text.Cut(Value(v, shape), 400)
}

// Summary gives the size and the identity of a value.
func Summary(v canon.Value) string {
	nodes, elements := canon.Measure(v)
	return fmt.Sprintf("(%s, %s, identity %.12s)",
		text.Count(nodes, "node"), text.Count(elements, "array element"), canon.HashOf(canon.EncodeValue(v)))
}

func typeOf(v canon.Value) *core.Type {
	switch v := v.(type) {
	case canon.Tuple:
		fields := make([]*core.Type, len(v))
		for i, field := range v {
			fields[i] = typeOf(field)
		}
		return core.TupleOf(fields...)
	case canon.Buffer: // nobody has checked that its elements have one type, and it is written as a tuple is
		return typeOf(canon.Tuple(v))
	case canon.Sum:
		if !canon.Fits(v, v.Type) { // nobody has checked it
			return core.Unit
		}
		return v.Type
	case canon.ArrayF64:
		return core.ArrayOf(core.F64, 0)
	case canon.ArrayI64:
		return core.ArrayOf(core.I64, 0)
	case canon.ArrayChar:
		return core.Text
	case canon.ArrayByte:
		return core.ArrayOf(core.Byte, 0)
	}
	return canon.ToCore(v).ScalarType()
}

// Residual prints a residual with what still applies of its source's names: all of
// them if it kept the source's ids, and otherwise those of its parameters.
func Residual(residual *core.Program, names *core.Names, keptIDs bool) string {
	if keptIDs {
		return syntax.Print(residual, names)
	}
	entry := core.FunctionNames{ID: residual.Entry}
	params, _ := names.Signature(residual)
	for i, param := range residual.Function(residual.Entry).Params {
		entry.Locals = append(entry.Locals, core.LocalName{Local: param.Local, Name: params[i].Name})
	}
	return syntax.Print(residual, &core.Names{Functions: []core.FunctionNames{entry}})
}

// A Binding is one of the entry's parameters.
type Binding struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Value is empty for a dynamic parameter.
	Value string `json:"static_value,omitempty"`
}

// Bindings describes the slots of some parameters.
func Bindings(params []core.Parameter, slots []canon.Slot) []Binding {
	bindings := make([]Binding, len(slots))
	for i, slot := range slots {
		bindings[i] = Binding{Name: params[i].Name, Type: params[i].Type.String()}
		if slot.Static != nil {
			bindings[i].Value = Brief(slot.Static, params[i].Shape)
		}
	}
	return bindings
}

func (b Binding) String() string {
	if b.Value == "" {
		return "dynamic  " + b.Name + ": " + b.Type
	}
	return "static   " + b.Name + " = " + b.Value
}
