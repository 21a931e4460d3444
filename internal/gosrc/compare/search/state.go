package search

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"unsafe"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/values"
)

// A state is the package-level variables that a call may write, and a copy of all the memory that they reach.
// Restoring writes that memory in place, so pointers into it from elsewhere stay right.
type state struct {
	variables []*variable
	// cost is the work of looking at the watched variables once.
	cost int
}

type variable struct {
	name  string
	value reflect.Value
	// blocks are slices over its memory, and tables its maps.
	blocks, tables []saved
	size           int
	// watched says that it is looked at after each call. A large one is not, until an audit finds it changed.
	watched bool
	// description is that of its first value, once that is needed.
	description string
}

type saved struct{ live, copy reflect.Value }

func saveState(pointers map[string]any) *state {
	const small = 64
	s := &state{}
	for _, name := range slices.Sorted(maps.Keys(pointers)) {
		v := &variable{name: name, value: reflect.ValueOf(pointers[name]).Elem()}
		(&saver{variable: v, seen: map[visit]bool{}}).saveAll(v.value)
		if v.size <= small {
			s.watch(v)
		}
		s.variables = append(s.variables, v)
	}
	return s
}

func (s *state) watch(v *variable) { v.watched, s.cost = true, s.cost+v.size }

// restore puts the watched variables back. It describes each as it was left, or with "" if it had not changed.
func (s *state) restore(scene *values.Scene) []string {
	left := make([]string, len(s.variables))
	var changed []int
	for i, v := range s.variables {
		if v.watched && v.hasChanged() {
			left[i], changed = scene.Describe(v.value), append(changed, i)
		}
	}
	// Variables may share memory, so none is restored until all are described.
	for _, i := range changed {
		s.variables[i].restore()
	}
	for _, i := range changed {
		v := s.variables[i]
		if v.description == "" {
			v.description = scene.Describe(v.value)
		}
		if left[i] == v.description {
			left[i] = ""
		}
	}
	return left
}

// audit restores and watches each other variable that has changed, and reports whether there was one.
func (s *state) audit() (found bool) {
	for _, v := range s.variables {
		if !v.watched && v.hasChanged() {
			s.watch(v)
			v.restore()
			found = true
		}
	}
	return found
}

func (v *variable) hasChanged() bool {
	return slices.ContainsFunc(v.blocks, saved.blockDiffers) || slices.ContainsFunc(v.tables, saved.tableDiffers)
}

// restore writes only what has changed, since some memory is read-only.
func (v *variable) restore() {
	for _, block := range v.blocks {
		if block.blockDiffers() {
			reflect.Copy(block.live, block.copy)
		}
	}
	for _, table := range v.tables {
		if table.tableDiffers() {
			table.live.Clear()
			copyEntries(table.live, table.copy)
		}
	}
}

func (s saved) blockDiffers() bool {
	size := s.live.Len() * int(s.live.Type().Elem().Size())
	return !sameBytes(s.live.UnsafePointer(), s.copy.UnsafePointer(), size)
}

func (s saved) tableDiffers() bool {
	if s.live.Len() != s.copy.Len() {
		return true
	}
	was, is := reflect.New(s.live.Type().Elem()), reflect.New(s.live.Type().Elem())
	for entry := s.copy.MapRange(); entry.Next(); {
		element := s.live.MapIndex(entry.Key())
		if !element.IsValid() {
			return true
		}
		was.Elem().SetIterValue(entry)
		is.Elem().Set(element)
		if !sameBytes(was.UnsafePointer(), is.UnsafePointer(), int(element.Type().Size())) {
			return true
		}
	}
	return false
}

func sameBytes(a, b unsafe.Pointer, size int) bool {
	return bytes.Equal(unsafe.Slice((*byte)(a), size), unsafe.Slice((*byte)(b), size))
}

func copyEntries(to, from reflect.Value) {
	for entry := from.MapRange(); entry.Next(); {
		to.SetMapIndex(entry.Key(), entry.Value())
	}
}

// setAside returns a function that gives some variables their present values again.
func setAside(pointers Named) (putBack func()) {
	var all []saved
	for _, pointer := range pointers {
		live := reflect.ValueOf(pointer).Elem()
		all = append(all, saved{live, copyOf(live)})
	}
	return func() {
		for _, variable := range all {
			variable.live.Set(variable.copy)
		}
	}
}

// zeroVariables makes each of the Zeroed zero, or if it is a pointer, makes it point to a new zero.
func (p *pair) zeroVariables() {
	for _, pointer := range p.Zeroed {
		if variable := reflect.ValueOf(pointer).Elem(); variable.Kind() == reflect.Pointer {
			variable.Set(reflect.New(variable.Type().Elem()))
		} else {
			variable.SetZero()
		}
	}
}

// A saver copies all that one variable reaches.
type saver struct {
	*variable
	seen map[visit]bool
	// pending are values whose references are still to be followed.
	pending []reflect.Value
}

type visit struct {
	address uintptr
	length  int
	of      reflect.Type
}

func (s *saver) saveAll(value reflect.Value) {
	for s.save(sliceOver(value)); len(s.pending) > 0; {
		last := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		s.follow(last)
	}
}

// sliceOver returns a slice whose one element is a value that has an address.
func sliceOver(v reflect.Value) reflect.Value {
	return reflect.SliceAt(v.Type(), v.Addr().UnsafePointer(), 1)
}

func (s *saver) isNew(v reflect.Value, length int) bool {
	key := visit{v.Pointer(), length, v.Type()}
	isNew := !s.seen[key]
	s.seen[key] = true
	return isNew
}

// save copies the elements of a slice, but for what is opaque in them.
func (s *saver) save(block reflect.Value) {
	element := block.Type().Elem()
	if block.Len() == 0 || values.IsOpaque(element) || !s.isNew(block, block.Len()) {
		return
	}
	if holdsOpaque(element) {
		for i := range block.Len() {
			s.saveParts(block.Index(i))
		}
		return
	}
	duplicate := reflect.MakeSlice(block.Type(), block.Len(), block.Len())
	reflect.Copy(duplicate, block)
	s.blocks = append(s.blocks, saved{block, duplicate})
	s.size += 2 + block.Len()*int(element.Size())/256
	for i := 0; i < block.Len() && element.Kind() > reflect.Complex128 && element.Kind() != reflect.String; i++ {
		s.pending = append(s.pending, block.Index(i))
	}
}

func (s *saver) saveParts(v reflect.Value) {
	if v.Kind() == reflect.Array {
		s.save(v.Slice(0, v.Len()))
		return
	}
	for i := range v.NumField() {
		s.save(sliceOver(fieldOf(v, i)))
	}
}

func holdsOpaque(t reflect.Type) bool {
	if t.Kind() == reflect.Array {
		return holdsOpaque(t.Elem())
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if holdsOpaque(t.Field(i).Type) {
			return true
		}
	}
	return values.IsOpaque(t)
}

// follow saves what a value refers to.
func (s *saver) follow(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		v = addressable(v)
		for i := 0; i < v.NumField() && !values.IsOpaque(v.Type()); i++ {
			s.pending = append(s.pending, fieldOf(v, i))
		}
	case reflect.Array:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() > reflect.Complex128; i++ {
			s.pending = append(s.pending, v.Index(i))
		}
	case reflect.Slice:
		s.save(v.Slice(0, v.Cap()))
	case reflect.Pointer:
		if !v.IsNil() {
			s.save(sliceOver(v.Elem()))
		}
	case reflect.Interface:
		s.pending = append(s.pending, v.Elem())
	case reflect.Map:
		if v.IsNil() || !s.isNew(v, 0) {
			return
		}
		duplicate := reflect.MakeMap(v.Type())
		copyEntries(duplicate, v)
		s.tables, s.size = append(s.tables, saved{copyOf(v), duplicate}), s.size+8*(1+v.Len())
		for entry := v.MapRange(); entry.Next(); {
			s.pending = append(s.pending, entry.Key(), entry.Value())
		}
	}
}
