package values

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

func (r *Reader) array(element *core.Type) (canon.Value, error) {
	const want = "a list of numbers"
	switch element.Kind() {
	case core.KindF64:
		a, err := elements(r, want, r.float)
		return canon.ArrayF64(a), err
	case core.KindI64:
		a, err := elements(r, want, r.integer)
		return canon.ArrayI64(a), err
	case core.KindChar:
		a, err := r.text()
		return canon.ArrayChar(a), err
	default:
		a, err := elements(r, want, r.octet)
		return canon.ArrayByte(a), err
	}
}

// text reads a string, or a list of bytes, which need not be UTF-8.
func (r *Reader) text() ([]byte, error) {
	if r.json.PeekKind() != '"' {
		return elements(r, "a string (Text)", r.octet)
	}
	token, err := r.json.ReadToken()
	if err != nil {
		return nil, r.malformed(err)
	}
	text := []byte(token.String())
	return text, r.countElements(len(text))
}

func (r *Reader) buffer(element *core.Type, shape *core.Shape) (canon.Value, error) {
	list, err := elements(r, "a list", func() (canon.Value, error) {
		if element.Kind() == core.KindByte {
			b, err := r.octet()
			return canon.I64(b), err
		}
		r.nodes-- // it has been counted as an element
		return r.value(element, shape)
	})
	return canon.Buffer(list), err
}

func (r *Reader) countElements(more int) error {
	r.elements += uint64(more)
	if most := canon.MaxR0Budget().StaticArrayElements; r.elements > most {
		tooMany := diag.New("StaticArrayBudgetExceeded", "the arrays have more than %d elements, the hard cap", most).
			Try("make an array smaller, or dynamic")
		return problem.Refused.Wrap(r.fail(tooMany))
	}
	return nil
}

// elements gathers a list in pieces, so that growing it leaves no copies behind.
func elements[T any](r *Reader, want string, next func() (T, error)) ([]T, error) {
	const pieceSize = 1 << 16
	if err := r.expect('[', want); err != nil {
		return nil, err
	}
	var pieces [][]T
	var piece []T
	for depth := len(r.path); r.json.PeekKind() != ']'; {
		if err := r.countElements(1); err != nil {
			return nil, err
		}
		x, err := next()
		if err != nil {
			return nil, r.atIndex(err, depth, len(pieces)*pieceSize+len(piece))
		}
		piece = append(piece, x)
		if len(piece) == pieceSize {
			pieces, piece = append(pieces, piece), make([]T, 0, pieceSize)
		}
	}
	return slices.Concat(append(pieces, piece)...), r.expect(']', "closed")
}

// atIndex adds to a fault the index of an element, which is too costly to track on the way.
// depth is the length of the path to the list.
func (r *Reader) atIndex(err error, depth, index int) error {
	d, ok := errors.AsType[diag.Diagnostic](err)
	if !ok || d.Code != "MistypedValue" {
		return err
	}
	rest := strings.TrimPrefix(d.Message, r.mistyped("").Message)
	r.path = slices.Insert(r.path, depth, strconv.Itoa(index))
	d.Message = r.mistyped("%s", rest).Message
	return d
}
