package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// A snapshot is the static memory of one instance. This file matches what it records with the program.
type snapshot struct {
	program *source
	heap    *goinput.Heap
	objects []goinput.Object
}

func (j *job) snapshotOf(instance int) snapshot {
	return snapshot{j.source, j.heaps[instance], j.wanted.Instances[instance].Snapshot.Objects}
}

func isMethodValue(f *goinput.Function) bool { return f.Receiver != 0 && len(f.Captured) == 1 }

// isWellTyped reports whether a value, and the count-1 that follow it, are a part of their
// object's type. Numbers can be read from any memory.
func (s snapshot) isWellTyped(v goinput.Value, count int64) bool {
	numbers := v.Type
	if array, ok := v.Type.Underlying().(*types.Array); ok {
		numbers = array.Elem()
	}
	size := s.program.Sizes.Sizeof(v.Type)
	if is(numbers, types.IsInteger|types.IsFloat|types.IsBoolean) || count == 0 || size == 0 {
		return true
	}
	object := s.objects[v.Address.Object]
	whole := types.NewArray(s.heap.Type(object.Type), object.Len)
	start, length, ok := s.program.FindRun(whole, v.Address.Offset, v.Type)
	return ok && (v.Address.Offset-start)/size+count <= length
}

// codeOf returns the code of a function value, or nil if that is not known. For a method value
// of an interface, it is the method of what the interface holds.
func (s snapshot) codeOf(f *goinput.Function) *ssa.Function {
	program := s.program
	checked := program.Package(f.Package)
	switch {
	case f.Literal != goinput.Place{}:
		return program.literalAt(f.Literal)
	case checked == nil:
		return nil
	case isMethodValue(f):
		receiver, ok := s.receiverOf(f)
		if !ok {
			return nil
		}
		return program.method(receiver.Type, checked.Types, f.Name)
	case f.Receiver != 0:
		return program.method(s.heap.Type(f.Receiver), checked.Types, f.Name)
	}
	function := program.ssa.Package(checked.Types).Func(f.Name)
	if function == nil || function.TypeParams().Len() > 0 {
		return nil
	}
	return function
}

func (s snapshot) captured(c goinput.Capture) goinput.Value {
	return s.heap.At(c.Address, s.heap.Type(c.Type))
}

// receiverOf returns the concrete receiver of a method value.
func (s snapshot) receiverOf(f *goinput.Function) (goinput.Value, bool) {
	receiver := s.captured(f.Captured[0])
	if !types.IsInterface(receiver.Type) {
		return receiver, true
	}
	if receiver.IsNil() || receiver.Opaque() != "" {
		return goinput.Value{}, false
	}
	return receiver.Elem(), true
}

// freeVariable returns the variable that a closure has captured.
func (s snapshot) freeVariable(f *goinput.Function, free *ssa.FreeVar) (goinput.Value, bool) {
	i := slices.IndexFunc(f.Captured, func(c goinput.Capture) bool { return c.Name == free.Name() })
	if i < 0 {
		return goinput.Value{}, false
	}
	variable := s.captured(f.Captured[i])
	return variable, types.Identical(variable.Type, pointee(free.Type())) && s.isWellTyped(variable, 1)
}
