// Package values reads the values that users write, as JSON or as HCL. The type that
// is expected decides how a value is read.
package values

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

// A Reader reads values from one JSON text. Together they stay within the hard caps
// on static values.
type Reader struct {
	json *jsontext.Decoder
	// path has the keys and indexes that lead to the current value.
	path            []string
	nodes, elements uint64
	// at is the offset of a fault.
	at int64
	// sensitive keeps the value out of errors.
	sensitive bool
}

// NewReader returns a reader of UTF-8 text.
func NewReader(text io.Reader) *Reader {
	r := &Reader{}
	if _, inMemory := text.(*bytes.Buffer); !inMemory {
		text = &tokenLimit{Reader: text, owner: r}
	}
	r.json = jsontext.NewDecoder(text)
	return r
}

// longestToken bounds what the decoder holds at once: a string, a number or a run of spaces.
const longestToken = 16 << 20

var errLongToken = fmt.Errorf("a string, a number or a run of spaces is longer than %d MiB", longestToken>>20)

type tokenLimit struct {
	io.Reader
	owner *Reader
	read  int64
}

func (t *tokenLimit) Read(b []byte) (int, error) {
	if t.read-t.owner.json.InputOffset() > longestToken {
		return 0, errLongToken
	}
	n, err := t.Reader.Read(b)
	t.read += int64(n)
	return n, err
}

// Fault says where the reader met its error: the offset in the text, and the keys
// and indexes that lead there from the last parameter.
func (r *Reader) Fault() (offset int64, path []string) { return r.at, r.path[min(1, len(r.path)):] }

// One reads a text that is the static value of one parameter.
func (r *Reader) One(p core.Parameter) (canon.Value, error) {
	v, err := r.static(p)
	return v, r.end(err)
}

// Object reads a text that gives the static values of some parameters by name. The others are nil.
func (r *Reader) Object(params []core.Parameter) ([]canon.Value, error) {
	const want = "an object with a value for each static parameter"
	values := make([]canon.Value, len(params))
	err := r.object(Names(params), want, "parameter", func(i int) (err error) {
		values[i], err = r.static(params[i])
		return err
	})
	return values, r.end(err)
}

// Argument reads a text that is the value of one parameter, for a call.
func (r *Reader) Argument(p core.Parameter) (canon.Value, error) {
	v, err := r.named(p.Name, p.Type, p.Shape)
	return v, r.end(err)
}

// List reads a text that lists a value for each parameter, for a call.
func (r *Reader) List(params []core.Parameter) ([]canon.Value, error) {
	list, err := r.list(len(params), "a list of the arguments", func(i int) (canon.Value, error) {
		return r.named(params[i].Name, params[i].Type, params[i].Shape)
	})
	return list, r.end(err)
}

func (r *Reader) static(p core.Parameter) (canon.Value, error) {
	if p.Type.HasBuffer() {
		return nil, r.fail(diag.New("MistypedValue", "%s holds a buffer, which cannot be static", p.Name).
			Try("leave it dynamic, or make it a read-only array and copy that into a buffer"))
	}
	v, err := r.named(p.Name, p.Type, p.Shape)
	if err != nil && r.sensitive && problem.ClassOf(err) != problem.Refused {
		return nil, diag.New("MistypedValue", "%s does not have the type %s", p.Name, p.Type).
			Try("the details are withheld, since they could show a sensitive value")
	}
	return v, err
}

// Names returns the name of each parameter.
func Names(params []core.Parameter) (names []string) {
	for _, p := range params {
		names = append(names, p.Name)
	}
	return names
}

// Index finds a name. HCL puts every string into Unicode's form NFC, so failing an
// exact match, a name in any other form matches too.
func Index(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	name = norm.NFC.String(name)
	return slices.IndexFunc(names, func(n string) bool { return norm.NFC.String(n) == name })
}

func (r *Reader) end(err error) error {
	if err != nil {
		return problem.Invalid.Wrap(err)
	}
	switch _, err := r.json.ReadToken(); {
	case errors.Is(err, io.EOF):
		return nil
	case err != nil:
		return problem.Invalid.Wrap(r.malformed(err))
	}
	return problem.Invalid.Wrap(r.fail(diag.New("BadJSON", "there is more text after the value").Try("remove it")))
}

func (r *Reader) named(name string, t *core.Type, shape *core.Shape) (canon.Value, error) {
	r.path = append(r.path, name)
	v, err := r.value(t, shape)
	if err == nil {
		r.path = r.path[:len(r.path)-1]
	}
	return v, err
}

func (r *Reader) value(t *core.Type, shape *core.Shape) (canon.Value, error) {
	r.nodes++
	if most := canon.MaxR0Budget().StaticValueNodes; r.nodes > most {
		tooMany := diag.New("StaticValueBudgetExceeded", "the values have more than %d nodes, the hard cap", most).
			Try("keep bulk data in arrays")
		return nil, problem.Refused.Wrap(r.fail(tooMany))
	}
	switch t.Kind() {
	case core.KindTuple:
		fields, err := r.fields(t.Fields(), shape)
		return canon.Tuple(fields), err
	case core.KindSum:
		return r.sum(t, shape)
	case core.KindArray:
		return r.array(t.Element())
	case core.KindBuffer:
		return r.buffer(t.Element(), shape.Part(0))
	case core.KindForeign:
		return nil, r.mistyped("is one of Go's own values, which cannot be written out").Try("call the generated Go")
	case core.KindI64:
		n, err := r.integer()
		return canon.I64(n), err
	case core.KindF64:
		x, err := r.float()
		return canon.F64(x), err
	case core.KindBool:
		if r.json.PeekKind() == 't' {
			return canon.Bool(true), r.expect('t', "true")
		}
		return canon.Bool(false), r.expect('f', "true or false (Bool)")
	default:
		return canon.Unit{}, r.expect('n', "null (Unit)")
	}
}

// fields reads a list, or an object if the fields have names.
func (r *Reader) fields(types []*core.Type, shape *core.Shape) ([]canon.Value, error) {
	want := "a list of its fields"
	if shape.NamesFields(len(types)) {
		if r.json.PeekKind() != '[' {
			return r.record(types, shape)
		}
	} else if r.json.PeekKind() != '[' {
		want = fmt.Sprintf("a list for %s", core.TupleOf(types...))
	}
	return r.list(len(types), want, func(i int) (canon.Value, error) {
		return r.named(strconv.Itoa(i), types[i], shape.Part(i))
	})
}

func (r *Reader) record(types []*core.Type, shape *core.Shape) ([]canon.Value, error) {
	fields := make([]canon.Value, len(types))
	err := r.object(shape.Fields, "an object with its fields by name", "field", func(i int) (err error) {
		fields[i], err = r.named(shape.Fields[i], types[i], shape.Part(i))
		return err
	})
	if i := slices.Index(fields, nil); err == nil && i >= 0 {
		return nil, r.mistyped("lacks the field %q", shape.Fields[i]).Try("add it, with a value of type %s", types[i])
	}
	return fields, err
}

func (r *Reader) sum(t *core.Type, shape *core.Shape) (canon.Value, error) {
	const form = "an object with one constructor, such as { %q: [...] }"
	var names []string
	for _, c := range t.Constructors() {
		names = append(names, c.Name)
	}
	v, count := canon.Sum{Type: t}, 0
	err := r.object(names, fmt.Sprintf(form, names[0]), "constructor", func(i int) (err error) {
		count++
		if count > 1 {
			return r.mistyped("has more than one constructor").Try("keep one")
		}
		r.path, v.Constructor = append(r.path, names[i]), uint32(i)
		v.Fields, err = r.fields(t.Constructors()[i].Fields, shape.Part(i))
		if err == nil {
			r.path = r.path[:len(r.path)-1]
		}
		return err
	})
	if err == nil && count == 0 {
		return nil, r.mistyped("has no constructor").Try("write "+form, names[0])
	}
	return v, err
}

func (r *Reader) list(count int, want string, item func(int) (canon.Value, error)) ([]canon.Value, error) {
	if err := r.expect('[', want); err != nil {
		return nil, err
	}
	items := make([]canon.Value, count)
	for i := range items {
		if r.json.PeekKind() == ']' {
			return nil, r.mistyped("must list %d, but lists %d", count, i).Try("add what is missing")
		}
		var err error
		if items[i], err = item(i); err != nil {
			return nil, err
		}
	}
	if kind := r.json.PeekKind(); kind != ']' && kind != 0 {
		return nil, r.mistyped("must list %d, but lists more", count).Try("remove what is extra")
	}
	return items, r.expect(']', "closed")
}

func (r *Reader) object(names []string, want, noun string, member func(int) error) error {
	if err := r.expect('{', want); err != nil {
		return err
	}
	for seen := map[int]bool{}; r.json.PeekKind() != '}'; {
		key, err := r.json.ReadToken()
		if err != nil {
			return r.malformed(err)
		}
		i := len(seen) // keys mostly come in order
		if i >= len(names) || names[i] != key.String() {
			i = Index(names, key.String())
		}
		switch {
		case i < 0 && len(r.path) == 0:
			return r.fail(UnknownParameter(key.String(), names))
		case i < 0:
			return r.mistyped("has no %s %.80q", noun, key.String()).Try("%s", diag.Suggest(key.String(), names))
		case seen[i]:
			return r.mistyped("gives %q twice", names[i]).Try("keep one")
		}
		seen[i] = true
		if err := member(i); err != nil {
			return err
		}
	}
	return r.expect('}', "closed")
}
