package original

import (
	"go/types"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/route"
)

// This file tells package route what a copy has. It goes through a value as rebuild.go does.

// A part is what the copy of a value in one heap has on a path.
type part struct {
	readable *readable
	heap     *goinput.Heap
	path     *access
}

func (p part) on(path *access) route.Part { return part{p.readable, p.heap, path} }

func (p part) IsBlank() bool { return p.path == nil }

func (p part) IsWhole() bool { return p.path == byTypes }

func (p part) Field(record types.Type, number int) route.Part {
	if !p.readable.readsField(record, number) {
		return p.on(nil)
	}
	return p.on(p.path.at(number))
}

func (p part) Element(index int64) route.Part {
	return p.on(p.readable.elementAt(p.path, index, p.heap))
}

func (p part) Inside() route.Part { return p.on(p.path.at(inside)) }

func (p part) Capacity(slice goinput.Value) int64 { return p.readable.capacityRead(slice, p.path) }

func (p part) HasEntry(table, key goinput.Value) bool {
	return p.readable.readsEntry(table.Type, p.path, key, p.heap)
}

func (p part) Shared(reference goinput.Value) route.Part {
	return p.on(sharedPath(reference.Type, p.path))
}
