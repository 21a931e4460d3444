package snapshot

import (
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// A layout says where in a value of a type the references and the padding are. Identical
// types have the very same layout, so a pointer to one can stand for its type.
type layout struct {
	t          types.Type
	size       int64
	references []slot
	padding    []span
	// element is the layout of what a pointer or a slice refers to, once it has been asked for.
	element *layout
}

// A slot is a string, pointer, slice, map, interface, function or channel within a value.
type slot struct {
	offset int64
	// layout is that of its underlying type.
	layout *layout
}

type span struct{ start, end int64 }

type layouts struct {
	program *goinput.Program
	known   typeutil.Map
}

func (l *layouts) of(t types.Type) *layout {
	if known, ok := l.known.At(t).(*layout); ok {
		return known
	}
	made := &layout{t: types.Unalias(t), size: l.program.Sizes.Sizeof(t)}
	l.known.Set(t, made)
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		end := int64(0)
		for i, offset := range l.program.Offsets(underlying) {
			field := l.of(underlying.Field(i).Type())
			if underlying.Field(i).Name() == "_" {
				continue
			}
			made.pad(end, offset)
			made.include(field, offset)
			end = offset + field.size
		}
		made.pad(end, made.size)
	case *types.Array:
		element := l.of(underlying.Elem())
		for i := int64(0); i < underlying.Len() && len(element.references)+len(element.padding) > 0; i++ {
			made.include(element, i*element.size)
		}
	case *types.Basic:
		if underlying.Kind() == types.String || underlying.Kind() == types.UnsafePointer {
			made.references = []slot{{0, l.of(underlying)}}
		}
	default:
		made.references = []slot{{0, l.of(underlying)}}
	}
	return made
}

// elementOf returns the layout of what a pointer or a slice refers to.
func (l *layouts) elementOf(reference *layout) *layout {
	if reference.element == nil {
		reference.element = l.of(reference.t.(interface{ Elem() types.Type }).Elem())
	}
	return reference.element
}

func (l *layout) pad(start, end int64) {
	if start < end {
		l.padding = append(l.padding, span{start, end})
	}
}

func (l *layout) include(part *layout, offset int64) {
	for _, reference := range part.references {
		l.references = append(l.references, slot{offset + reference.offset, reference.layout})
	}
	for _, gap := range part.padding {
		l.pad(offset+gap.start, offset+gap.end)
	}
}
