package values

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

// longestNumber is above the 1,100 characters of the longest double written out exactly.
const longestNumber = 2000

// number returns the text of the next number, which is good until the next read.
func (r *Reader) number(want string) ([]byte, error) {
	if r.json.PeekKind() != '0' {
		return nil, r.expect('0', want)
	}
	number, err := r.json.ReadValue()
	if err != nil {
		return nil, r.malformed(err)
	}
	if len(number) > longestNumber {
		return nil, r.mistyped("has more than %d digits", longestNumber).Try("shorten it")
	}
	return number, nil
}

func (r *Reader) integer() (int64, error) {
	number, err := r.number("a whole number (I64)")
	if err != nil {
		return 0, err
	}
	if n, err := strconv.ParseInt(string(number), 10, 64); err == nil {
		return n, nil
	}
	// 1.0 and 1e3 are whole too. The float bounds the exponent before the exact test.
	x, fits := parseFloat(string(number))
	if fits && x == 0 {
		return 0, nil
	}
	if fits {
		if exact, ok := new(big.Rat).SetString(string(number)); ok && exact.IsInt() && exact.Num().IsInt64() {
			return exact.Num().Int64(), nil
		}
	}
	return 0, r.mistyped("is %.40s, which is not an I64", number).Try("give a whole number from %d to %d", math.MinInt64, math.MaxInt64)
}

func (r *Reader) float() (float64, error) {
	const hint = `give a number within the range of a double, or "nan", "inf", "-inf", "-0.0" or a hexadecimal float such as "0x1.8p1"`
	if r.json.PeekKind() == '"' {
		token, err := r.json.ReadToken()
		if err != nil {
			return 0, r.malformed(err)
		}
		if x, fits := parseFloat(token.String()); fits {
			return x, nil
		}
		return 0, r.mistyped("is %.40q, which is not an F64", token.String()).Try(hint)
	}
	number, err := r.number("a number (F64)")
	if err != nil {
		return 0, err
	}
	if x, fits := parseFloat(string(number)); fits {
		return x, nil
	}
	return 0, r.mistyped("is %.40s, which does not fit an F64", number).Try(hint)
}

// parseFloat rounds to the nearest double, but never to zero or to infinity.
func parseFloat(s string) (x float64, fits bool) {
	x, err := strconv.ParseFloat(s, 64)
	if err != nil || x != 0 {
		return x, err == nil
	}
	exponent := "eE"
	if strings.ContainsAny(s, "xX") {
		exponent = "pP"
	}
	if i := strings.IndexAny(s, exponent); i >= 0 {
		s = s[:i]
	}
	return x, strings.Trim(s, "+-0.xX_") == ""
}

func (r *Reader) octet() (byte, error) {
	n, err := r.integer()
	if err == nil && n != int64(byte(n)) {
		err = r.mistyped("is %d, which is not a byte", n).Try("give a whole number from 0 to 255")
	}
	return byte(n), err
}

func (r *Reader) array(element *core.Type) (canon.Value, error) {
	switch element.Kind() {
	case core.KindF64:
		a, err := elements(r, r.float)
		return canon.ArrayF64(a), err
	case core.KindI64:
		a, err := elements(r, r.integer)
		return canon.ArrayI64(a), err
	default:
		a, err := elements(r, r.octet)
		return canon.ArrayByte(a), err
	}
}

// elements gathers an array in pieces, so that growing it leaves no copies behind.
func elements[T byte | int64 | float64](r *Reader, next func() (T, error)) ([]T, error) {
	const pieceSize = 1 << 16
	if err := r.expect('[', "a list of numbers"); err != nil {
		return nil, err
	}
	var pieces [][]T
	var piece []T
	for most := canon.MaxR0Budget().StaticArrayElements; r.json.PeekKind() != ']'; r.elements++ {
		if r.elements == most {
			return nil, problem.Refused.Wrap(r.fail(diag.New("StaticArrayBudgetExceeded", "the arrays have more than %d elements, the hard cap", most).
				Try("make an array smaller, or dynamic")))
		}
		x, err := next()
		if err != nil {
			return nil, r.atIndex(err, len(pieces)*pieceSize+len(piece))
		}
		if piece = append(piece, x); len(piece) == pieceSize {
			pieces, piece = append(pieces, piece), make([]T, 0, pieceSize)
		}
	}
	return slices.Concat(append(pieces, piece)...), r.expect(']', "closed")
}

// atIndex adds to a fault the element's index, which is too costly to track on the way.
func (r *Reader) atIndex(err error, index int) error {
	d, ok := errors.AsType[diag.Diagnostic](err)
	if ok && d.Code == "MistypedValue" {
		rest := strings.TrimPrefix(d.Message, r.mistyped("").Message)
		r.path = append(r.path, strconv.Itoa(index))
		d.Message = r.mistyped("%s", rest).Message
		return d
	}
	return err
}
