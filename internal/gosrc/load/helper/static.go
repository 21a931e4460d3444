package helper

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"runtime"
	"slices"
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
	audit := lossAudit{json.NewDecoder(bytes.NewReader(data.Bytes)), map[reflect.Type][]jsonField{}}
	audit.tokens.UseNumber()
	return pointer, audit.value(t, "")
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

// A lossAudit reads JSON that encoding/json has decoded, beside the type that it went into, and
// finds what was silently dropped or changed.
type lossAudit struct {
	tokens   *json.Decoder
	fieldsOf map[reflect.Type][]jsonField
}

// value reads one value. path says where it is, in Go's notation.
func (a lossAudit) value(t reflect.Type, path string) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if decodesItself(t) {
		return a.tokens.Decode(new(json.RawMessage))
	}
	token, err := a.tokens.Token()
	switch token {
	case json.Delim('['):
		return a.elements(t, path)
	case json.Delim('{'):
		return a.members(t, path)
	}
	// A string goes into a float only if its field has the option "string".
	_, isNumber := token.(json.Number)
	_, isString := token.(string)
	switch {
	case isNumber && t.Kind() == reflect.Interface:
		return lossInFloat(fmt.Sprint(token), 64, path)
	case (isNumber || isString) && (t.Kind() == reflect.Float32 || t.Kind() == reflect.Float64):
		return lossInFloat(fmt.Sprint(token), t.Bits(), path)
	}
	return err
}

func decodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) ||
		reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func lossAt(path, format string, args ...any) error {
	if path != "" {
		format, args = format+", at %.200s", append(args, path)
	}
	return fmt.Errorf(format, args...)
}

func (a lossAudit) elements(t reflect.Type, path string) error {
	element := t // which is so for an interface
	if t.Kind() != reflect.Interface {
		element = t.Elem()
	}
	count := 0
	for ; a.tokens.More(); count++ {
		if t.Kind() == reflect.Array && count == t.Len() {
			return lossAt(path, "the list has more than the %d elements of a %v", t.Len(), t)
		}
		if err := a.value(element, path+"["+strconv.Itoa(count)+"]"); err != nil {
			return err
		}
	}
	if t.Kind() == reflect.Array && count < t.Len() {
		return lossAt(path, "the list has only %d of the %d elements of a %v", count, t.Len(), t)
	}
	_, err := a.tokens.Token()
	return err
}

func (a lossAudit) members(t reflect.Type, path string) error {
	// earlier has the key that went to each field of a struct, or to each key of a map.
	earlier := map[any]string{}
	for a.tokens.More() {
		token, err := a.tokens.Token()
		if err != nil {
			return err
		}
		key := token.(string)
		destination, member := a.destination(t, key)
		if first, taken := earlier[destination]; taken {
			return lossAt(path, "the keys %.80q and %.80q are one in a %v, so a value would be lost", first, key, t)
		}
		earlier[destination] = key
		if err := a.value(member, path+"["+strconv.Quote(key)+"]"); err != nil {
			return err
		}
	}
	_, err := a.tokens.Token()
	return err
}

// destination returns what is equal for two keys that go to the same place, and the type of that place.
func (a lossAudit) destination(t reflect.Type, key string) (any, reflect.Type) {
	switch {
	case t.Kind() == reflect.Struct:
		if a.fieldsOf[t] == nil {
			a.fieldsOf[t] = jsonFields(t)
		}
		field := fieldFor(a.fieldsOf[t], key)
		return field.name, field.valueType
	case t.Kind() == reflect.Interface:
		return key, t
	case t.Key().Kind() == reflect.String && !decodesItself(t.Key()):
		return key, t.Elem()
	}
	// encoding/json is asked what it makes of this key alone.
	object, _ := json.Marshal(map[string]bool{key: true})
	alone := reflect.New(reflect.MapOf(t.Key(), reflect.TypeFor[bool]()))
	if err := json.Unmarshal(object, alone.Interface()); err != nil {
		return key, t.Elem()
	}
	return alone.Elem().MapKeys()[0].Interface(), t.Elem()
}

// A jsonField is a field of a struct, or of one that it embeds, as encoding/json names it.
type jsonField struct {
	name      string
	valueType reflect.Type
	// rank is least for the field that hides the others of its name.
	rank int
}

// jsonFields returns the fields that encoding/json decodes into, in its order.
func jsonFields(t reflect.Type) []jsonField {
	all := appendJSONFields(nil, []reflect.Type{t})
	return slices.DeleteFunc(slices.Clone(all), func(field jsonField) bool {
		rivals := 0
		for _, other := range all {
			if other.name == field.name && other.rank <= field.rank {
				rivals++
			}
		}
		return rivals > 1
	})
}

// appendJSONFields appends those of the last of some structs, each of which embeds the next.
func appendJSONFields(all []jsonField, structs []reflect.Type) []jsonField {
	t, depth := structs[len(structs)-1], len(structs)
	for i := range t.NumField() {
		field := t.Field(i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		embedsStruct := field.Anonymous && inner.Kind() == reflect.Struct
		switch {
		case field.Tag.Get("json") == "-", !field.IsExported() && !embedsStruct:
		case name != "":
			all = append(all, jsonField{name, field.Type, 2 * depth})
		case !embedsStruct:
			all = append(all, jsonField{field.Name, field.Type, 2*depth + 1})
		case !slices.Contains(structs, inner):
			all = appendJSONFields(all, append(slices.Clip(structs), inner))
		}
	}
	return all
}

// fieldFor prefers the exact name, and then takes the first that differs only in case.
func fieldFor(fields []jsonField, key string) jsonField {
	i := slices.IndexFunc(fields, func(field jsonField) bool { return field.name == key })
	if i < 0 {
		i = slices.IndexFunc(fields, func(field jsonField) bool { return strings.EqualFold(field.name, key) })
	}
	if i < 0 { // its tag is not one that encoding/json takes
		return jsonField{name: strings.ToLower(key), valueType: reflect.TypeFor[any]()}
	}
	return fields[i]
}

// lossInFloat refuses an integer that a float would round, and any number that it would make zero.
func lossInFloat(number string, bits int, path string) error {
	value, _ := strconv.ParseFloat(number, bits)
	digits, _, _ := strings.Cut(strings.ToLower(number), "e")
	if value == 0 && strings.ContainsAny(digits, "123456789") {
		return lossAt(path, "the number %.80s would be 0 in a float%d", number, bits)
	}
	const digitsAlwaysExact = 7
	if len(number) <= digitsAlwaysExact {
		return nil
	}
	integer, isInteger := new(big.Int).SetString(number, 10)
	if !isInteger {
		return nil
	}
	// HCL writes 1e23 out in full, though it was meant as a float.
	meantAsFloat := integer.BitLen() > 64 && strconv.FormatFloat(value, 'f', -1, bits) == number
	if !meantAsFloat && big.NewFloat(value).Cmp(new(big.Float).SetInt(integer)) != 0 {
		return lossAt(path, "the integer %.80s would be rounded in a float%d", number, bits)
	}
	return nil
}
