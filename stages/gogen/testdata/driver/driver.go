// The driver calls generated functions by reflection. Each line of its input has a function's
// name and its arguments as words, and it prints each result as words.
package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"reflect"
	"runtime/debug"
	"strconv"
	"strings"
)

type words []string

func (w *words) next() uint64 {
	word, _ := strconv.ParseUint((*w)[0], 10, 64)
	*w = (*w)[1:]
	return word
}

func (w *words) fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(w.next() == 1)
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(w.next()))
	case reflect.Uint8:
		v.SetUint(w.next())
	case reflect.Float64:
		v.SetFloat(math.Float64frombits(w.next()))
	case reflect.String:
		text := make([]byte, w.next())
		for i := range text {
			text[i] = byte(w.next())
		}
		v.SetString(string(text))
	case reflect.Slice:
		length := int(w.next())
		v.Set(reflect.MakeSlice(v.Type(), length, length))
		for i := range length {
			w.fill(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			w.fill(v.Field(i))
		}
	}
}

func flatten(v reflect.Value) (all []uint64) {
	switch v.Kind() {
	case reflect.Bool:
		if v.Bool() {
			return []uint64{1}
		}
		return []uint64{0}
	case reflect.Int, reflect.Int64:
		return []uint64{uint64(v.Int())}
	case reflect.Uint8:
		return []uint64{v.Uint()}
	case reflect.Float64:
		if math.IsNaN(v.Float()) {
			return []uint64{0x7ff8000000000000}
		}
		return []uint64{math.Float64bits(v.Float())}
	case reflect.Slice, reflect.String:
		all = []uint64{uint64(v.Len())}
		for i := range v.Len() {
			all = append(all, flatten(v.Index(i))...)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			all = append(all, flatten(v.Field(i))...)
		}
	}
	return all
}

// spoil clears the slices in a result. A later call must not notice.
func spoil(v reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		v.Clear()
	case reflect.Struct:
		for i := range v.NumField() {
			spoil(v.Field(i))
		}
	}
}

func call(function reflect.Value, given words) (outcome any) {
	var args []reflect.Value
	for t := range function.Type().Ins() {
		arg := reflect.New(t).Elem()
		given.fill(arg)
		args = append(args, arg)
	}
	defer func() {
		if recover() != nil {
			outcome = "panic"
		}
	}()
	results := function.Call(args)
	results, status := results[:len(results)-1], results[len(results)-1]
	embedded := status.Kind() == reflect.Bool
	switch {
	case embedded && status.Bool():
		return "Bail"
	case !embedded && !status.IsNil():
		return status.Interface()
	}
	var all []uint64
	for _, result := range results {
		all = append(all, flatten(result)...)
		if !embedded {
			spoil(result)
		}
	}
	return all
}

func main() {
	debug.SetMaxStack(16 << 20)
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<28)
	for lines.Scan() {
		fields := strings.Fields(lines.Text())
		fmt.Println(fields[0], call(reflect.ValueOf(functions[fields[0]]), fields[1:]))
	}
}
