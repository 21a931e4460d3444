//go:build go1.26

package compare

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// A describer writes out values. It names memory by the order in which it was met, so two
// descriptions are equal only if the same parts are shared.
type describer struct {
	strings.Builder
	regions []region
	// showsBits says to tell one NaN from another.
	showsBits bool
}

type region struct{ start, size uintptr }

// isKnown says how some memory overlaps what was met before, and reports whether one region
// has all of it. It notes any other.
func (d *describer) isKnown(address, size uintptr) bool {
	if size == 0 {
		return false
	}
	for i, r := range d.regions {
		if r.start < address+size && address < r.start+r.size {
			fmt.Fprintf(d, "@%d%+d", i, int(address-r.start))
			if r.start <= address && address+size <= r.start+r.size {
				return true
			}
		}
	}
	d.regions = append(d.regions, region{address, size})
	return false
}

func (d *describer) describe(v reflect.Value) {
	defer d.WriteByte(' ')
	switch kind := v.Kind(); {
	case v.CanFloat() && d.showsBits:
		fmt.Fprintf(d, "%#x", math.Float64bits(v.Float()))
	case v.CanInt() || v.CanUint() || v.CanFloat() || v.CanComplex() || kind == reflect.Bool || kind == reflect.String:
		d.WriteString(scalar(v))
	case kind == reflect.Array:
		d.list(v.Len(), v.Index)
	case kind == reflect.Struct:
		d.list(v.NumField(), v.Field)
	case v.IsNil():
		d.WriteString("nil")
	case kind == reflect.Interface:
		fmt.Fprintf(d, "%s:", v.Elem().Type())
		d.describe(v.Elem())
	case kind == reflect.Pointer:
		if !d.isKnown(v.Pointer(), v.Type().Elem().Size()) {
			d.WriteByte('&')
			d.describe(v.Elem())
		}
	case kind == reflect.Slice:
		// The capacity of new memory may be the compiler's choice, so it is left out.
		if d.isKnown(v.Pointer(), uintptr(v.Len())*v.Type().Elem().Size()) {
			fmt.Fprintf(d, "[:%d:%d]", v.Len(), v.Cap())
		} else {
			d.list(v.Len(), v.Index)
		}
	case kind == reflect.Map:
		if !d.isKnown(v.Pointer(), 1) {
			d.describeEntries(v)
		}
	default:
		d.WriteString(kind.String())
	}
}

func (d *describer) describeEntries(table reflect.Value) {
	type entry struct {
		key     string
		element reflect.Value
	}
	alone := func(v reflect.Value) string {
		var own describer
		own.describe(v)
		return own.String()
	}
	var entries []entry
	for key, element := range table.Seq2() {
		entries = append(entries, entry{alone(key), element})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.key == b.key { // as two NaNs are
			return strings.Compare(alone(a.element), alone(b.element))
		}
		return strings.Compare(a.key, b.key)
	})
	d.WriteString("map ")
	for _, e := range entries {
		d.WriteString(e.key)
		d.describe(e.element)
	}
}

// describePanic writes the value of a panic. Go leaves open which of two run-time errors in one
// statement comes first, so they are told apart only if exact is set.
func (d *describer) describePanic(cause any, exact bool) {
	err, isRuntimes := cause.(runtime.Error)
	switch {
	case !isRuntimes:
		fmt.Fprintf(d, "panic %T ", cause)
		d.describe(reflect.ValueOf(cause))
	case exact:
		fmt.Fprintf(d, "panic %T %v", err, err)
	default:
		d.WriteString("a run-time error")
	}
}

// scalar writes all NaNs alike, and calls no String or Error method.
func scalar(v reflect.Value) string {
	switch {
	case v.CanInt():
		return fmt.Sprint(v.Int())
	case v.CanUint():
		return fmt.Sprint(v.Uint())
	case v.CanFloat():
		return fmt.Sprint(v.Float())
	case v.CanComplex():
		return fmt.Sprint(v.Complex())
	case v.Kind() == reflect.Bool:
		return fmt.Sprint(v.Bool())
	}
	return fmt.Sprintf("%q", v.String())
}

func (d *describer) list(length int, part func(int) reflect.Value) {
	d.WriteByte('{')
	for i := range length {
		d.describe(part(i))
	}
	d.WriteByte('}')
}
