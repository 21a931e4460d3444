package values

import (
	"bytes"
	"math"
	"math/big"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
)

// FromHCL returns a reader of v, which the caller has bounded in size. HCL values go
// by way of JSON so that both are read by the same rules.
//
// A value that has a mark, anywhere in it, is sensitive, and no error shows any of it.
func FromHCL(v cty.Value) *Reader {
	v, marks := v.UnmarkDeep()
	r := NewReader(bytes.NewBuffer(encode(v, appendNumber)))
	r.sensitive = len(marks) > 0
	return r
}

// JSON returns a value that has no marks as JSON, for Go to decode.
func JSON(v cty.Value) []byte { return encode(v, appendAsWritten) }

// encode gives JSON that is cut short, which every reader refuses, if v nests deeper than JSON may.
func encode(v cty.Value, number func([]byte, *big.Float) []byte) []byte {
	var out bytes.Buffer
	_ = write(jsontext.NewEncoder(&out, jsontext.AllowInvalidUTF8(true)), v, number)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func write(to *jsontext.Encoder, v cty.Value, number func([]byte, *big.Float) []byte) error {
	switch t := v.Type(); {
	case v.IsNull():
		return to.WriteToken(jsontext.Null)
	case t == cty.Bool:
		return to.WriteToken(jsontext.Bool(v.True()))
	case t == cty.Number:
		return to.WriteValue(number(to.AvailableBuffer(), v.AsBigFloat()))
	case t == cty.String:
		return to.WriteToken(jsontext.String(v.AsString()))
	case t.IsCapsuleType():
		return to.WriteToken(jsontext.String("(an artifact, which must be a whole parameter)"))
	}
	keyed := v.Type().IsObjectType() || v.Type().IsMapType()
	begin, end := jsontext.BeginArray, jsontext.EndArray
	if keyed {
		begin, end = jsontext.BeginObject, jsontext.EndObject
	}
	if err := to.WriteToken(begin); err != nil {
		return err
	}
	for key, element := range v.Elements() {
		if keyed {
			if err := write(to, key, number); err != nil {
				return err
			}
		}
		if err := write(to, element, number); err != nil {
			return err
		}
	}
	return to.WriteToken(end)
}

// appendAsWritten keeps the digits that a float64 lacks, since Go may decode into a decimal type. A number with
// very many came from arithmetic, such as 1/3, and is meant as a float.
func appendAsWritten(b []byte, n *big.Float) []byte {
	const mostWritten = 100
	if x, _ := n.Float64(); n.IsInt() && !math.IsInf(x, 0) {
		return appendNumber(b, n)
	}
	if written := n.Text('g', -1); len(written) <= mostWritten && !n.IsInf() {
		return append(b, written...)
	}
	return appendNumber(b, n)
}

// appendNumber keeps what the reader must judge: whether n is whole, and whether it
// is within range.
func appendNumber(b []byte, n *big.Float) []byte {
	const digits = 160 // all that cty's 512 bits hold
	if i, accuracy := n.Int64(); accuracy == big.Exact && i != 0 {
		return strconv.AppendInt(b, i, 10)
	}
	switch x, _ := n.Float64(); {
	case math.IsInf(x, 0):
		return append(b, "1e999"...)
	case x == 0 && n.Sign() != 0:
		return append(b, "1e-999"...)
	case x == 0 || x != math.Trunc(x):
		return strconv.AppendFloat(b, x, 'g', -1, 64)
	}
	return n.Append(b, 'g', digits)
}
