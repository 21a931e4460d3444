package idiom

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// OpenedTypes are those that reflection is likely to go into: the user's data, and not a library's own. Each adds to
// the code of every dispatch. Only speed depends on which they are.
type OpenedTypes struct {
	structs typeutil.Map
}

// mostOpened bounds the structs among them.
const mostOpened = 64

// NewOpenedTypes starts with the types of an entry's parameters.
func NewOpenedTypes(entry *ssa.Function) *OpenedTypes {
	opened := &OpenedTypes{}
	for _, param := range entry.Params {
		if named, isNamed := types.Unalias(withoutContainers(param.Type())).(*types.Named); isNamed {
			if named.Obj().Pkg() == entry.Pkg.Pkg {
				opened.Add(named)
			}
		}
	}
	return opened
}

// Add adds a type, and those that its exported fields lead to, the nearest first.
func (o *OpenedTypes) Add(t types.Type) {
	for pending := []types.Type{t}; len(pending) > 0 && o.structs.Len() < mostOpened; pending = pending[1:] {
		inner := withoutContainers(pending[0])
		fields, isStruct := inner.Underlying().(*types.Struct)
		if !isStruct || o.structs.Set(inner, true) != nil {
			continue
		}
		for field := range fields.Fields() {
			if field.Exported() {
				pending = append(pending, field.Type())
			}
		}
	}
}

// Has reports whether a type leads to no struct with fields, or to one that was added.
func (o *OpenedTypes) Has(t types.Type) bool {
	inner := withoutContainers(t)
	fields, isStruct := inner.Underlying().(*types.Struct)
	return !isStruct || fields.NumFields() == 0 || o.structs.At(inner) != nil
}

// withoutContainers returns what some pointers, slices, arrays and maps lead to in the end.
func withoutContainers(t types.Type) types.Type {
	const deepest = 8 // such a type can lead to itself
	for range deepest {
		container, isContainer := t.Underlying().(interface{ Elem() types.Type })
		if !isContainer {
			break
		}
		t = container.Elem()
	}
	return t
}
