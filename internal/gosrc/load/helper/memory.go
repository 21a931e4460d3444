package helper

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime/debug"
	"unsafe"
)

// A Layout is the size and alignment of a type.
type Layout struct{ Size, Align int }

// A Type describes a type of the running program.
type Type struct {
	Kind reflect.Kind
	// Package and Name are set if the type has a name, which includes its type arguments.
	// The rest then describes nothing but the size, and the names of a struct's fields.
	Package, Name string
	Size          int64
	// Direct says that an interface holds a value of the type itself, not a pointer to it.
	Direct bool
	// Number is an array's length, a reflect.ChanDir, or how many of a function's Parts are parameters.
	Number   int
	Variadic bool
	Parts    []*Type
	Members  []Member
}

// A Member is a struct's field or an interface's method.
type Member struct {
	Package, Name, Tag string
	Embedded           bool
	Type               *Type
}

// pointerAt makes a pointer of an address. What it points to is alive, and Go never moves it.
func pointerAt(address uint64) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }

func read(address, size uint64) (answer Answer, payload []byte) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recovered := recover(); recovered != nil {
			answer.Error = fmt.Sprint(recovered)
		}
	}()
	return answer, bytes.Clone(unsafe.Slice((*byte)(pointerAt(address)), size))
}

// entries reads a map as one whose keys and values are plain numbers of the same
// layout, because reflection may not know the map's own type. Ranging over a map
// that does not change never hashes or compares a key.
func entries(address uint64, keys, values Layout) (Answer, []byte) {
	pointer := pointerAt(address)
	table := reflect.NewAt(reflect.MapOf(keys.standIn(), values.standIn()), unsafe.Pointer(&pointer)).Elem()
	key, value := reflect.New(keys.standIn()), reflect.New(values.standIn())
	var keyBytes, valueBytes []byte
	for entry := table.MapRange(); entry.Next(); {
		key.Elem().SetIterKey(entry)
		value.Elem().SetIterValue(entry)
		keyBytes = append(keyBytes, unsafe.Slice((*byte)(key.UnsafePointer()), keys.Size)...)
		valueBytes = append(valueBytes, unsafe.Slice((*byte)(value.UnsafePointer()), values.Size)...)
	}
	return Answer{Count: table.Len()}, append(keyBytes, valueBytes...)
}

func (layout Layout) standIn() reflect.Type {
	units := map[int]any{1: uint8(0), 2: uint16(0), 4: uint32(0), 8: uint64(0)}
	return reflect.ArrayOf(layout.Size/layout.Align, reflect.TypeOf(units[layout.Align]))
}

// An emptyInterface is how the runtime holds a value of the type any.
type emptyInterface struct{ dynamicType, data unsafe.Pointer }

func describeAt(address uint64) *Type {
	var value any
	(*emptyInterface)(unsafe.Pointer(&value)).dynamicType = pointerAt(address)
	t := reflect.TypeOf(value)
	described := describe(t)
	// Only a zero value that is held directly leaves the data word nil.
	zero := reflect.Zero(t).Interface()
	described.Direct = (*emptyInterface)(unsafe.Pointer(&zero)).data == nil
	return described
}

func describe(t reflect.Type) *Type {
	described := &Type{Kind: t.Kind(), Package: t.PkgPath(), Name: t.Name(), Size: int64(t.Size())}
	if t.Kind() == reflect.Struct {
		for i := range t.NumField() {
			field := t.Field(i)
			member := Member{Package: field.PkgPath, Name: field.Name, Tag: string(field.Tag)}
			member.Embedded = field.Anonymous
			if t.Name() == "" {
				member.Type = describe(field.Type)
			}
			described.Members = append(described.Members, member)
		}
	}
	if t.Name() != "" {
		return described
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		described.Parts = []*Type{describe(t.Elem())}
	case reflect.Array:
		described.Number, described.Parts = t.Len(), []*Type{describe(t.Elem())}
	case reflect.Chan:
		described.Number, described.Parts = int(t.ChanDir()), []*Type{describe(t.Elem())}
	case reflect.Map:
		described.Parts = []*Type{describe(t.Key()), describe(t.Elem())}
	case reflect.Func:
		described.Number, described.Variadic = t.NumIn(), t.IsVariadic()
		for i := range t.NumIn() {
			described.Parts = append(described.Parts, describe(t.In(i)))
		}
		for i := range t.NumOut() {
			described.Parts = append(described.Parts, describe(t.Out(i)))
		}
	case reflect.Interface:
		for i := range t.NumMethod() {
			method := t.Method(i)
			member := Member{Package: method.PkgPath, Name: method.Name, Type: describe(method.Type)}
			described.Members = append(described.Members, member)
		}
	}
	return described
}
