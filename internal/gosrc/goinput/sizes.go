package goinput

import (
	"go/types"
	"sync"
)

// rememberedSizes keeps the size of each type. go/types works it out from every field, at any depth, each time.
type rememberedSizes struct {
	types.Sizes
	known sync.Map // from types.Type to int64
}

func (s *rememberedSizes) Sizeof(t types.Type) int64 {
	if basic, isBasic := t.(*types.Basic); isBasic {
		return s.Sizes.Sizeof(basic)
	}
	if size, isKnown := s.known.Load(t); isKnown {
		return size.(int64)
	}
	size := s.Sizes.Sizeof(t)
	s.known.Store(t, size)
	return size
}
