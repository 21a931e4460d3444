package source

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// A Snapshot is the static memory of one instance. This file matches what it records with the program.
type Snapshot struct {
	program *Source
	Heap    *goinput.Heap
	objects []goinput.Object
}

// Snapshot pairs a snapshot with the heap that was opened from it.
func (s *Source) Snapshot(heap *goinput.Heap, recorded *goinput.Snapshot) Snapshot {
	return Snapshot{s, heap, recorded.Objects}
}

// IsMethodValue reports whether a function value is a method with its receiver.
func IsMethodValue(f *goinput.Function) bool { return f.Receiver != 0 && len(f.Captured) == 1 }

// IsWellTyped reports whether a value, and the count-1 that follow it, are a part of their
// object's type. Numbers can be read from any memory.
func (s Snapshot) IsWellTyped(v goinput.Value, count int64) bool {
	numbers := v.Type
	if array, ok := v.Type.Underlying().(*types.Array); ok {
		numbers = array.Elem()
	}
	size := s.program.Sizes.Sizeof(v.Type)
	if gotype.Is(numbers, types.IsInteger|types.IsFloat|types.IsBoolean) || count == 0 || size == 0 {
		return true
	}
	object := s.objects[v.Address.Object]
	whole := types.NewArray(s.Heap.Type(object.Type), object.Len)
	start, length, ok := s.program.FindRun(whole, v.Address.Offset, v.Type)
	return ok && (v.Address.Offset-start)/size+count <= length
}

// CodeOf returns the code of a function value, or nil if that is not known. For a method value
// of an interface, it is the method of what the interface holds.
func (s Snapshot) CodeOf(f *goinput.Function) *ssa.Function {
	program := s.program
	checked := program.Package(f.Package)
	switch {
	case f.Literal != goinput.Place{}:
		return program.LiteralAt(f.Literal)
	case checked == nil:
		return nil
	case IsMethodValue(f):
		receiver, ok := s.ReceiverOf(f)
		if !ok {
			return nil
		}
		return program.Method(receiver.Type, checked.Types, f.Name)
	case f.Receiver != 0:
		return program.Method(s.Heap.Type(f.Receiver), checked.Types, f.Name)
	}
	function := program.SSA.Package(checked.Types).Func(f.Name)
	if function == nil || function.TypeParams().Len() > 0 {
		return nil
	}
	return function
}

func (s Snapshot) captured(c goinput.Capture) goinput.Value {
	return s.Heap.At(c.Address, s.Heap.Type(c.Type))
}

// ReceiverOf returns the concrete receiver of a method value.
func (s Snapshot) ReceiverOf(f *goinput.Function) (goinput.Value, bool) {
	receiver := s.captured(f.Captured[0])
	if !types.IsInterface(receiver.Type) {
		return receiver, true
	}
	if receiver.IsNil() || receiver.Opaque() != "" {
		return goinput.Value{}, false
	}
	return receiver.Elem(), true
}

// FreeVariable returns the variable that a closure has captured.
func (s Snapshot) FreeVariable(f *goinput.Function, free *ssa.FreeVar) (goinput.Value, bool) {
	i := slices.IndexFunc(f.Captured, func(c goinput.Capture) bool { return c.Name == free.Name() })
	if i < 0 {
		return goinput.Value{}, false
	}
	variable := s.captured(f.Captured[i])
	return variable, types.Identical(variable.Type, gotype.Pointee(free.Type())) && s.IsWellTyped(variable, 1)
}
