package hclfunc

import (
	"errors"
	"math/big"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// A cty number is a binary float. One that is written out has 512 bits, but one from a
// function may have only 53 or 64, and cty's arithmetic keeps no more bits than its operands
// have. So a sum of whole numbers can be rounded, though it would fit an I64. This file
// computes as cty does, and then again with more bits if the result may have been rounded.
const (
	fullPrecision = 512
	// exactBits is the size up to which arithmetic on whole numbers is exact.
	exactBits = 500
	// doubleBits is the size from which every double is a whole number.
	doubleBits = 53

	// MaxDigits bounds the text of a number.
	MaxDigits = 2000
	// maxExponent, in bits, keeps a number quick to write out.
	maxExponent = 40_000
)

// ErrNumberOutOfRange is for a number that is too costly to work with.
var ErrNumberOutOfRange = errors.New("the number is far outside the range of any type")

var (
	errTooPrecise = errors.New("the number is not whole, but has so many digits that it would be rounded to one")
	errDigitsLost = errors.New("the result would be rounded, since a number of over 150 digits loses its last ones")
)

// CheckNumber refuses the text of a number that is out of range, or that is not whole and
// would be read as if it were. It passes any text that is no number at all.
func CheckNumber(text string) error {
	const surelyExact = 150 // digits
	if len(text) <= surelyExact && !strings.ContainsAny(text, "eEpP") {
		return nil
	}
	if len(text) > MaxDigits {
		return ErrNumberOutOfRange
	}
	n, _, err := big.ParseFloat(text, 10, fullPrecision, big.ToNearestEven)
	if err != nil {
		return nil //nolint:nilerr // the conversion that follows says what is wrong
	}
	if outOfRange(n) || n.IsInf() {
		return ErrNumberOutOfRange
	}
	if len(text) > surelyExact && n.IsInt() && n.Sign() != 0 && bits(n) <= exactBits {
		if exact, ok := new(big.Rat).SetString(text); ok && !exact.IsInt() {
			return errTooPrecise
		}
	}
	return nil
}

// bits returns the number of binary digits before the point, which is negative for a tiny n.
func bits(n *big.Float) int { return n.MantExp(nil) }

func outOfRange(n *big.Float) bool { return bits(n) > maxExponent || bits(n) < -maxExponent }

// widened returns the same number, with at least full precision.
func widened(n *big.Float) cty.Value {
	return cty.NumberVal(new(big.Float).SetPrec(max(n.Prec(), fullPrecision)).Set(n))
}

// An operator is one of + - * / and %.
type operator struct {
	compute func(a, b cty.Value) cty.Value
	// cancels says that the last digits of large operands can be all of a small result.
	cancels bool
}

var addition = operator{compute: cty.Value.Add, cancels: true}

func (o operator) apply(a, b cty.Value) (cty.Value, error) {
	x, y := a.AsBigFloat(), b.AsBigFloat()
	if outOfRange(x) || outOfRange(y) {
		return cty.NilVal, ErrNumberOutOfRange
	}
	result := o.compute(a, b)
	narrow := min(x.Prec(), y.Prec()) < fullPrecision
	if narrow && (x.IsInt() && y.IsInt() || bits(result.AsBigFloat()) >= doubleBits) {
		// A fraction keeps the digits that Terraform gives it.
		if wide := o.compute(widened(x), widened(y)); wide.AsBigFloat().IsInt() || result.AsBigFloat().IsInt() {
			result = wide
		}
	}
	switch n := result.AsBigFloat(); {
	case outOfRange(n):
		return cty.NilVal, ErrNumberOutOfRange
	case o.cancels && bits(x) > exactBits && bits(n) <= 64:
		return cty.NilVal, errDigitsLost
	}
	return result, nil
}

// operation offers the operator to HCL, in place of its own.
func (o operator) operation() *hclsyntax.Operation {
	operand := function.Parameter{Name: "operand", Type: cty.Number, AllowDynamicType: true}
	return &hclsyntax.Operation{Type: cty.Number, Impl: function.New(&function.Spec{
		Params: []function.Parameter{operand, operand},
		Type:   function.StaticReturnType(cty.Number),
		Impl: func(args []cty.Value, _ cty.Type) (result cty.Value, err error) {
			defer refuseNaN(&err)
			return o.apply(args[0], args[1])
		},
	})}
}

// refuseNaN turns into an error the panic by which package big reports 0/0 and the like.
func refuseNaN(err *error) {
	switch cause := recover().(type) {
	case nil:
	case big.ErrNaN:
		*err = errors.New("the result is not a number")
	default:
		panic(cause)
	}
}

var exactOperations = map[*hclsyntax.Operation]*hclsyntax.Operation{
	hclsyntax.OpAdd:      addition.operation(),
	hclsyntax.OpSubtract: operator{compute: cty.Value.Subtract, cancels: true}.operation(),
	hclsyntax.OpMultiply: operator{compute: cty.Value.Multiply}.operation(),
	hclsyntax.OpDivide:   operator{compute: cty.Value.Divide}.operation(),
	hclsyntax.OpModulo:   operator{compute: cty.Value.Modulo, cancels: true}.operation(),
}

// MakeExact changes an expression's operator to the one that rounds no whole number.
func MakeExact(expr *hclsyntax.BinaryOpExpr) {
	if exact := exactOperations[expr.Op]; exact != nil {
		expr.Op = exact
	}
}

// ofTwoNumbers makes a function that works in doubles, and so may give NaN.
func ofTwoNumbers(first, second string, f func(a, b cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: first, Type: cty.Number}, {Name: second, Type: cty.Number}},
		Type:   function.StaticReturnType(cty.Number),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			result, err := f(args[0], args[1])
			if _, panicked := errors.AsType[function.PanicError](err); panicked {
				return cty.NilVal, errors.New("the result is not a number")
			}
			return result, err
		},
	})
}

var (
	logFunc = ofTwoNumbers("num", "base", stdlib.Log)
	powFunc = ofTwoNumbers("num", "power", pow)
)

// pow works in doubles, unless that gives a whole number, which may be a rounded one.
func pow(base, exponent cty.Value) (cty.Value, error) {
	result, err := stdlib.Pow(base, exponent)
	if err != nil {
		return cty.NilVal, err
	}
	x, y, rough := base.AsBigFloat(), exponent.AsBigFloat(), result.AsBigFloat()
	if !rough.IsInt() || rough.Sign() == 0 || x.IsInf() || y.IsInf() || x.Sign() < 0 && !y.IsInt() {
		return result, nil
	}
	if x.IsInt() && y.IsInt() && y.Sign() >= 0 {
		wholeBase, _ := x.Int(nil)
		wholeExponent, _ := y.Int(nil)
		return widened(new(big.Float).SetInt(wholeBase.Exp(wholeBase, wholeExponent, nil))), nil
	}
	precise := precisePow(x, y)
	if outOfRange(precise) {
		return cty.NilVal, ErrNumberOutOfRange
	}
	return widened(precise), nil
}

// precisePow multiplies together a square of the base for each binary digit of the exponent
// before the point, and a square root for each one after it.
func precisePow(base, exponent *big.Float) *big.Float {
	// The operands may be wrong in their last bits, as 1/3 is. Dropping those from the result
	// lets pow(27, 1/3) be whole.
	const working, trusted = 2 * fullPrecision, fullPrecision - 32
	number := func() *big.Float { return new(big.Float).SetPrec(working) }
	one := big.NewFloat(1)
	whole, _ := number().Abs(exponent).Int(nil)
	fraction := number().Abs(exponent)
	fraction.Sub(fraction, number().SetInt(whole))

	result, square, root := number().Set(one), number().Set(base), number().Set(base)
	for i := range whole.BitLen() {
		if whole.Bit(i) == 1 {
			result.Mul(result, square)
		}
		square.Mul(square, square)
	}
	for i := 0; i < working && fraction.Sign() > 0; i++ {
		root.Sqrt(root)
		fraction.Add(fraction, fraction)
		if fraction.Cmp(one) >= 0 {
			result.Mul(result, root)
			fraction.Sub(fraction, one)
		}
	}
	if exponent.Sign() < 0 {
		result.Quo(one, result)
	}
	return result.SetPrec(trusted)
}
