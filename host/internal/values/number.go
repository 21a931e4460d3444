package values

import (
	"math"
	"math/big"
	"strconv"
	"strings"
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
	return 0, r.mistyped("is %.40s, which is not an I64", number).
		Try("give a whole number from %d to %d", math.MinInt64, math.MaxInt64)
}

func (r *Reader) float() (float64, error) {
	const hint = `give a number within the range of a double, ` +
		`or "nan", "inf", "-inf", "-0.0" or a hexadecimal float such as "0x1.8p1"`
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
