package traps

import (
	"fmt"
	"reflect"
	"strings"
	"text/template"
)

type (
	// An Account has fields of most kinds, some of them promoted.
	Account struct {
		Name    string `role:"title"`
		Age     int8
		Score   float64
		Visits  uint16
		Active  bool
		Tags    []string
		Limits  map[string]int
		Extra   any
		Label   fmt.Stringer
		private int
		Address
		*Journal
	}
	// An Address is embedded in an Account, whose Name hides its own.
	Address struct{ City, Name string }
	// A Grade prints itself.
	Grade int
)

func (g Grade) String() string {
	if g == 3 {
		panic("no third grade")
	}
	return strings.Repeat("*", int(g&3))
}

// Title is a method of the pointer alone.
func (a *Account) Title() string { return a.Name }

func newAccount(name string, n int, tags []string, extra any) Account {
	a := Account{Name: name, Age: int8(n), Score: float64(n) / 2, Visits: uint16(n), Active: n > 0, Tags: tags}
	a.Extra, a.private, a.City = extra, n, "Lyon"
	if n%2 == 0 {
		a.Limits, a.Label, a.Journal = map[string]int{name: n}, Grade(n&1), &Journal{Steps: n}
	}
	return a
}

// facts lists all that can be asked of a value without a panic.
func facts(v reflect.Value) []any {
	if !v.IsValid() {
		return []any{v.Kind()}
	}
	all := []any{v.Kind(), v.Type().String(), v.CanAddr(), v.CanSet(), v.CanInterface(), v.NumMethod()}
	switch v.Kind() {
	case reflect.Bool:
		all = append(all, v.Bool(), v.IsZero())
	case reflect.Int, reflect.Int8:
		all = append(all, v.Int(), v.IsZero())
	case reflect.Uint16:
		all = append(all, v.Uint())
	case reflect.Float64:
		all = append(all, v.Float())
	case reflect.String:
		all = append(all, v.String(), v.Len(), v.IsZero())
	case reflect.Slice, reflect.Map:
		all = append(all, v.Len(), v.IsNil())
	case reflect.Interface, reflect.Pointer:
		all = append(all, v.IsNil(), v.Elem().Kind(), v.Elem().CanAddr())
	}
	if v.CanInterface() {
		all = append(all, v.Interface())
	}
	return all
}

func trapReflectsOnFields(name string, n int, tags []string, extra any) (all [][]any) {
	v := reflect.ValueOf(newAccount(name, n, tags, extra))
	for i := range v.NumField() {
		all = append(all, facts(v.Field(i)))
	}
	return all
}

func trapReflectsThroughPointer(name string, n int, tags []string, extra any) ([][]any, Account) {
	a := newAccount(name, n, tags, extra)
	v := reflect.Indirect(reflect.ValueOf(&a))
	age := v.Field(1)
	a.Age++ // which the Value must see
	v.Field(0).SetString("set")
	return [][]any{facts(age), facts(v.Field(7)), facts(v.Field(9)), facts(age.Addr().Elem()), facts(v.Field(0))}, a
}

func trapReflectsByName(name string, n int) [][]any {
	a := newAccount(name, n, nil, nil)
	v := reflect.ValueOf(a)
	return [][]any{
		facts(v.FieldByName("Name")), facts(v.FieldByName("City")), facts(v.FieldByName("Absent")),
		facts(v.FieldByName("private")), facts(v.FieldByName(name)),
		{v.MethodByName("Title").IsValid(), reflect.ValueOf(&a).MethodByName("Title").IsValid()},
	}
}

func trapReflectsByIndex(name string, n int) ([]any, error) {
	v := reflect.ValueOf(newAccount(name, n, nil, nil))
	steps, _ := v.Type().FieldByName("Steps")
	field, err := v.FieldByIndexErr(steps.Index)
	return append(facts(field), facts(v.FieldByIndex([]int{10, 1}))...), err
}

func trapReflectsOnElements(tags []string, limits map[string]int, key string, i int8) [][]any {
	return [][]any{
		facts(reflect.ValueOf(limits).MapIndex(reflect.ValueOf(key))),
		facts(reflect.ValueOf(map[string]any{"a": 1}).MapIndex(reflect.ValueOf(key))),
		facts(reflect.ValueOf(tags).Index(int(i))),
	}
}

func trapReflectionPanics(n int, x any) (result any, err error) {
	defer describe(&err)
	v := reflect.ValueOf(newAccount("", n, nil, x))
	switch n % 7 {
	case 0:
		return v.Int(), nil
	case 1:
		return v.Field(9).Interface(), nil
	case 2:
		return v.Field(20), nil
	case 3:
		return v.Field(0).Addr(), nil
	case 4:
		return reflect.ValueOf(nil).Type(), nil
	case 5:
		return v.FieldByIndex([]int{11, 0}).Int(), nil
	}
	return v.Field(6).MapIndex(reflect.ValueOf(Grade(n))).IsValid(), nil
}

type absent struct{}

var (
	stringerType = reflect.TypeFor[fmt.Stringer]()
	knownTypes   = []reflect.Type{reflect.TypeOf(Grade(0)), reflect.TypeOf(""), reflect.TypeOf(Account{}), nil}
	markers      = []reflect.Value{reflect.ValueOf(absent{}), {}, reflect.ValueOf(4), reflect.ValueOf("four")}
)

// Nothing is frozen.
func trapAsksStaticTypes(i uint8, x any) []any {
	t := knownTypes[i%4]
	return []any{
		t == reflect.TypeOf(x), t == reflect.TypeOf(Grade(1)), t.Kind(), t.NumMethod(), t.String(),
		t.Implements(stringerType), reflect.PointerTo(t).NumMethod(), t.AssignableTo(stringerType),
		t.AssignableTo(knownTypes[1]), reflect.Zero(t).IsValid(),
	}
}

// Nothing is frozen.
func trapLoadsStaticValues(i uint8) []any {
	v := markers[i%4]
	return []any{v.IsValid(), v.Kind(), v.CanAddr(), v == reflect.Value{}, v.IsValid() && v.Type() == markers[0].Type()}
}

func trapDescribesFields(name string) (all []any) {
	t := reflect.TypeFor[Account]()
	for _, i := range []int{0, 5, 9, 11} {
		f := t.Field(i)
		all = append(all, f.Name, f.PkgPath, f.Type.String(), f.Tag, f.Offset, f.Index, f.Anonymous, f.IsExported())
	}
	city, hasCity := t.FieldByName("City")
	_, hasName := t.FieldByName(name)
	limits := t.Field(6).Type
	return append(all, t.NumField(), city.Index, city.Offset, hasCity, hasName, limits.Key().Kind(), limits.Elem().Kind())
}

func trapFormats(text string, n int64, u uint8, x float64, is bool) string {
	return fmt.Sprintf("%s|%-6.2q|%+05d|%#x|%8.3f|%v|%t|%c%%|%[1]d", text, text, n, u, x, x, is, u)
}

func trapFormatsNothing(text string) (string, []byte) {
	return fmt.Sprintf("%s", text), fmt.Appendf(nil, "%s%s", text, text)
}

func trapFormatsNamedTypes(n uint8, age int8) string {
	type years int8
	return fmt.Sprintf("%v %d", Grade(n), Grade(n)) + fmt.Sprint(years(age), "", n)
}

var letter = template.Must(template.New("letter").Parse(
	`{{.Name}}{{if .Active}} of {{.City}}{{else}}?{{end}}{{range $i, $tag := .Tags}}{{$i}}={{$tag}} {{end}}` +
		`{{with .Journal}}{{.Steps}}{{end}}`))

// Nothing is frozen.
func trapExecutesTemplate(text *strings.Builder, name string, n int, tags []string) error {
	return letter.Execute(text, newAccount(name, n, tags, nil))
}
