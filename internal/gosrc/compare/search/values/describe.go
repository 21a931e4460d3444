package values

import (
	"errors"
	"fmt"
	"hash/maphash"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Outcome describes a call in three parts: its results or its panic, what it left
// in its arguments, and how it called the functions among them.
func (s *Scene) Outcome(arguments, results []reflect.Value, panicked interface{}) []string {
	calls, gave := strings.ReplaceAll(strings.Join(s.calls, ", "), "\n", " "), "("+s.Describe(results...)+")"
	if fault, ok := panicked.(runtime.Error); ok {
		gave = "a run-time error (" + faultKinds.FindString(sameFaults.Replace(fault.Error())) + ")"
	} else if panicked != nil {
		gave = "a panic with " + s.Describe(reflect.ValueOf(&panicked).Elem())
	}
	whole := describer{scene: s, spare: true}
	return []string{gave, whole.all(arguments), calls}
}

// faultKinds finds the kind of a run-time error. Its numbers are no part of what Go promises.
var faultKinds = regexp.MustCompile(`nil pointer|nil map|out of range|divide|interface conversion|shift|unhashable`)

// sameFaults gives one name to errors of the same kind.
var sameFaults = strings.NewReplacer("called using nil", "nil pointer", "cannot convert slice", "out of range")

// Describe gives values the same text only if they count as equal. Each value has a line of its own.
func (s *Scene) Describe(values ...reflect.Value) string {
	return (&describer{scene: s}).all(values)
}

type describer struct {
	scene *Scene
	// spare includes what lies between a slice's length and its capacity.
	spare bool
	text  []byte
	// seen numbers the pointers that are described, and depth counts open values, so that a cycle ends.
	seen  map[uintptr]int
	depth int
}

func (d *describer) all(values []reflect.Value) string {
	for i, v := range values {
		if i > 0 {
			d.write(",\n")
		}
		d.value(v)
	}
	return string(d.text)
}

func (d *describer) write(text string) { d.text = append(d.text, text...) }

// quote gives a very long text by its start, its length and a checksum.
func (d *describer) quote(text string) {
	const longest = 1 << 16
	d.text = strconv.AppendQuote(d.text, text[:min(len(text), longest)])
	if len(text) > longest {
		d.text = fmt.Appendf(d.text, "... (%d bytes, %x)", len(text), maphash.String(seed, text))
	}
}

var seed = maphash.MakeSeed()

func (d *describer) list(before string, n int, element func(int) reflect.Value, after string) {
	d.write(before)
	d.depth++
	for i := 0; i < n && d.depth < 100 && len(d.text) < 1<<22; i++ {
		if i > 0 {
			d.write(", ")
		}
		d.value(element(i))
	}
	d.depth--
	d.write(after)
}

func (d *describer) value(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.CanInt():
		d.text = strconv.AppendInt(d.text, v.Int(), 10)
	case v.CanUint():
		d.text = strconv.AppendUint(d.text, v.Uint(), 10)
	case v.CanFloat():
		// This is exact and keeps the sign of zero, and all NaNs look alike.
		d.text = strconv.AppendFloat(d.text, v.Float(), 'g', -1, 64)
	case v.CanComplex() || kind == reflect.Bool:
		d.text = fmt.Append(d.text, v)
	case kind == reflect.String:
		d.quote(v.String())
	case kind == reflect.Struct && IsOpaque(v.Type()):
		d.write(v.Type().String())
	case kind == reflect.Struct:
		d.list("{", v.NumField(), v.Field, "}")
	case kind == reflect.Array:
		d.list("{", v.Len(), v.Index, "}")
	case v.IsNil():
		d.write("nil")
	case kind == reflect.Interface:
		d.dynamic(v)
	default:
		d.reference(v)
	}
}

func (d *describer) reference(v reflect.Value) {
	d.origin(v)
	switch kind := v.Kind(); {
	case kind == reflect.Slice && d.spare && v.Cap() > v.Len():
		d.elements(v)
		d.write(" and spare ")
		d.elements(v.Slice(v.Len(), v.Cap()))
	case kind == reflect.Slice:
		d.elements(v)
	case kind == reflect.Map:
		var entries []string
		for entry := v.MapRange(); entry.Next(); {
			inner := describer{scene: d.scene, spare: d.spare, depth: d.depth + 10}
			pair := [...]reflect.Value{entry.Key(), entry.Value()}
			inner.list("(", len(pair), func(i int) reflect.Value { return pair[i] }, ")")
			entries = append(entries, string(inner.text))
		}
		slices.Sort(entries)
		d.write("map{" + strings.Join(entries, ", ") + "}")
	case kind == reflect.Pointer && d.seen[v.Pointer()] > 0 && v.Type().Elem().Size() > 0:
		d.write("pointer " + strconv.Itoa(d.seen[v.Pointer()]))
	case kind == reflect.Pointer:
		if d.seen == nil {
			d.seen = map[uintptr]int{}
		}
		d.seen[v.Pointer()] = len(d.seen) + 1
		d.list("&", 1, func(int) reflect.Value { return v.Elem() }, "")
	case kind == reflect.Chan:
		d.write("a channel of " + strconv.Itoa(v.Len()))
	default:
		d.write(kind.String())
	}
}

func (d *describer) elements(slice reflect.Value) {
	if slice.Type().Elem().Kind() == reflect.Uint8 {
		d.quote(string(slice.Bytes()))
	} else {
		d.list("{", slice.Len(), slice.Index, "}")
	}
}

// origin says where a result lies in the arguments' memory, if it does: a copy would not see later writes.
func (d *describer) origin(v reflect.Value) {
	isEmpty := v.Kind() == reflect.Slice && v.Len() == 0
	for i := 0; i < len(d.scene.built) && !d.spare && !isEmpty; i++ {
		size := d.scene.built[i].Type().Elem().Size()
		if d.scene.built[i].Kind() == reflect.Slice {
			size *= uintptr(d.scene.built[i].Len())
		} else if d.scene.built[i].Kind() == reflect.Map {
			size = 1
		}
		if offset := v.Pointer() - d.scene.built[i].Pointer(); offset < size {
			d.write("(in the arguments' object " + strconv.Itoa(i) + " at " + strconv.Itoa(int(offset)) + ") ")
		}
	}
}

// dynamic describes an interface. An error counts by its type, its text, its exported fields, which
// sentinel it is, and what it wraps. Its hidden fields may hold a stack trace.
func (d *describer) dynamic(v reflect.Value) {
	var err error
	if v.CanInterface() {
		err, _ = v.Interface().(error)
	}
	if !d.scene.TextOnly || err == nil {
		d.write(v.Elem().Type().String() + " ")
	}
	if err == nil {
		d.value(v.Elem())
		return
	}
	// Package fmt survives a method that panics.
	d.write(strconv.Quote(fmt.Sprintf("%s", err)))
	var names []string
	for name, sentinel := range d.scene.Sentinels {
		if v.Elem().Comparable() && err == sentinel { //nolint:errorlint // identity is what counts
			names = append(names, " ("+name+")")
		}
	}
	slices.Sort(names)
	d.write(strings.Join(names, ""))
	for i, fields := 0, reflect.Indirect(v.Elem()); fields.Kind() == reflect.Struct && i < fields.NumField(); i++ {
		if fields.Field(i).CanInterface() && !d.scene.TextOnly {
			d.list(" ", 1, func(int) reflect.Value { return fields.Field(i) }, "")
		}
	}
	if wrapped, _ := Call(reflect.ValueOf(errors.Unwrap), []reflect.Value{v}); len(wrapped) > 0 && !wrapped[0].IsNil() {
		d.list(" wrapping ", 1, func(int) reflect.Value { return wrapped[0] }, "")
	}
}

// IsOpaque reports whether a type is one of the standard library's whose fields belong to the runtime or the
// system, or are a cache. What is inside one is neither compared nor restored.
func IsOpaque(t reflect.Type) bool {
	switch t.PkgPath() {
	case "os", "runtime", "reflect", "internal/abi", "internal/poll", "log", "log/slog", "context", "regexp", "weak":
		return true
	case "sync", "time":
		return slices.Contains([]string{"Pool", "Map", "Cond", "Location", "Timer", "Ticker"}, t.Name())
	}
	return false
}
