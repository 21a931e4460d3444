package helper

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"runtime"
	"strconv"
	"strings"
)

// A Job is the functions of one specialization.
type Job struct {
	Entry any
	// Constructors are the functions that gocall names.
	Constructors Functions
	// Generated is nil until there is a generated function.
	Generated any
	Keyed     bool
}

// Functions are functions by name.
type Functions map[string]any

// generated returns the generated function for a key.
func (job Job) generated(key string) reflect.Value {
	function := reflect.ValueOf(job.Generated)
	if job.Keyed {
		return function.Call([]reflect.Value{reflect.ValueOf(key)})[0]
	}
	return function
}

// A Static says how to make one parameter of an entry, as goinput.Static does.
type Static struct {
	Parameter int
	Call      string
	Args      []Data
}

// Data is JSON, or the bytes of a string or a []byte if it is Raw.
type Data struct {
	Raw   bool
	Bytes []byte
}

// make returns a pointer to the value.
func (static Static) make(job Job) (pointer reflect.Value, err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = fmt.Errorf("%s panicked%s: %v", static.Call, panicPlace(), recovered)
		}
	}()
	want := reflect.TypeOf(job.Entry).In(static.Parameter)
	if static.Call == "" {
		return static.Args[0].decode(want)
	}
	constructor := reflect.ValueOf(job.Constructors[static.Call])
	var args []reflect.Value
	for i, data := range static.Args {
		arg, err := data.decode(argumentType(constructor.Type(), i))
		if err != nil {
			return pointer, fmt.Errorf("argument %d of %s: %w", i+1, static.Call, err)
		}
		args = append(args, arg.Elem())
	}
	results := constructor.Call(args)
	if len(results) == 2 && !results[1].IsNil() {
		return pointer, fmt.Errorf("%s failed: %v", static.Call, results[1].Interface())
	}
	pointer = reflect.New(want)
	pointer.Elem().Set(results[0])
	return pointer, nil
}

func argumentType(function reflect.Type, i int) reflect.Type {
	last := function.NumIn() - 1
	if function.IsVariadic() && i >= last {
		return function.In(last).Elem()
	}
	return function.In(i)
}

// panicPlace says where the panic that is being recovered began.
func panicPlace() string {
	counters := make([]uintptr, 32)
	const thisAndItsCallers = 3
	frames := runtime.CallersFrames(counters[:runtime.Callers(thisAndItsCallers, counters)])
	for {
		frame, more := frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") && !strings.HasPrefix(frame.Function, "internal/") {
			return fmt.Sprintf(" at %s:%d", frame.File[strings.LastIndex(frame.File, "/")+1:], frame.Line)
		}
		if !more {
			return ""
		}
	}
}

// decode returns a pointer to a new value of a type.
func (data Data) decode(t reflect.Type) (reflect.Value, error) {
	pointer := reflect.New(t)
	if data.Raw {
		isBytes := t.Kind() == reflect.Slice && t.Elem() == reflect.TypeFor[byte]()
		if !isBytes && t.Kind() != reflect.String {
			return pointer, fmt.Errorf("a rawfile is a string or a []byte, not a %v", t)
		}
		pointer.Elem().Set(reflect.ValueOf(bytes.Clone(data.Bytes)[:len(data.Bytes):len(data.Bytes)]).Convert(t))
		return pointer, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data.Bytes))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(pointer.Interface()); err != nil {
		return pointer, errors.New(strings.TrimPrefix(err.Error(), "json: ") + data.context(err))
	}
	return pointer, refuseRounding(data.Bytes, pointer)
}

// context shows what leads up to a value of the wrong type, since the error names no element of a list.
func (data Data) context(err error) string {
	const shown = 60
	var mistyped *json.UnmarshalTypeError
	if !errors.As(err, &mistyped) || mistyped.Offset <= 0 || mistyped.Offset > int64(len(data.Bytes)) {
		return ""
	}
	before := data.Bytes[max(0, mistyped.Offset-shown):mistyped.Offset]
	return ", at the end of `" + strings.ToValidUTF8(string(before), "") + "`"
}

// A float is a value as a float32 or a float64 holds it.
type float struct {
	value float64
	bits  int
}

// refuseRounding fails if an integer of the JSON is in the decoded value as a float that is not equal to it.
func refuseRounding(text []byte, decoded reflect.Value) error {
	rounded := map[float]string{}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		number, _ := token.(json.Number)
		const digitsAlwaysExact = 7
		if len(number) <= digitsAlwaysExact {
			continue
		}
		integer, ok := new(big.Int).SetString(string(number), 10)
		if !ok {
			continue
		}
		for _, bits := range []int{32, 64} {
			value, err := strconv.ParseFloat(string(number), bits)
			// HCL writes 1e23 out in full, though it was meant as a float.
			meantAsFloat := integer.BitLen() > 64 && strconv.FormatFloat(value, 'f', -1, bits) == string(number)
			if err == nil && !meantAsFloat && big.NewFloat(value).Cmp(new(big.Float).SetInt(integer)) != 0 {
				rounded[float{value, bits}] = string(number)
			}
		}
	}
	if len(rounded) == 0 {
		return nil
	}
	return findRounded(decoded, rounded, map[uintptr]bool{})
}

func findRounded(v reflect.Value, rounded map[float]string, seen map[uintptr]bool) error {
	var parts []reflect.Value
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		if number, ok := rounded[float{v.Float(), v.Type().Bits()}]; ok {
			return fmt.Errorf("the integer %s would be rounded in a %v", number, v.Kind())
		}
	case reflect.Pointer:
		if !seen[v.Pointer()] {
			seen[v.Pointer()] = true
			parts = append(parts, v.Elem())
		}
	case reflect.Interface:
		parts = append(parts, v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			parts = append(parts, v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, v.Index(i))
		}
	case reflect.Map:
		for entry := v.MapRange(); entry.Next(); {
			parts = append(parts, entry.Value())
		}
	}
	for _, part := range parts {
		if err := findRounded(part, rounded, seen); err != nil {
			return err
		}
	}
	return nil
}
