package gogen

import (
	"math"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// A form is the Go for a primitive or an operation. In its texts, $0 and $1 stand for the
// operands, and <path> for an imported package.
type form struct {
	// guards are tested first, in order. Then value is computed, and fixes amend it.
	guards []guard
	value  string
	fixes  []fix
	// An operand that is a constant goes into a variable first, with two exceptions. An infix
	// form takes any one constant. Others take as $1 a string, or an integer that is in their range.
	infix     bool
	constants *numberRange
	// commutes lets two operands change places.
	commutes bool
}

// A guard raises a fault.
type guard struct {
	when  string
	fault core.Fault
	// native says that the Go operation panics in just this case, so an embedded program
	// needs no test.
	native bool
}

// A fix replaces the result if a condition holds, and then applies further fixes.
type fix struct {
	when, value string
	then        []fix
}

type numberRange struct{ least, most int64 }

var (
	naturals    = &numberRange{0, math.MaxInt64}
	positives   = &numberRange{1, math.MaxInt64}
	shiftCounts = &numberRange{0, 63}
	// A constant index must fit an int on any machine.
	indexes = &numberRange{0, math.MaxInt32}
)

const (
	addOverflows = "($0+$1 < $0) != ($1 < 0)"
	subOverflows = "($0-$1 > $0) != ($1 < 0)"
	mulOverflows = "high, low := <math/bits>.Mul64(uint64($0), uint64($1)); " +
		"int64(high)-$0>>63&$1-$1>>63&$0 != int64(low)>>63"
)

var (
	zeroDivisor       = guard{when: "$1 == 0", fault: core.DivisionByZero, native: true}
	quotientOverflows = guard{when: "$1 == -1 && $0 == <math>.MinInt64", fault: core.Overflow}
	pastLastElement   = guard{when: "uint64($1) >= uint64(len($0))", fault: core.Bounds, native: true}
	pastLength        = guard{when: "uint64($1) > uint64(len($0))", fault: core.Bounds, native: true}
	pastCapacity      = guard{when: "uint64($1) > uint64(cap($0))", fault: core.Bounds, native: true}

	length     = form{value: "int64(len($0))"}
	getElement = form{guards: []guard{pastLastElement}, value: "$0[$1]", constants: indexes}
	getByte    = form{guards: []guard{pastLastElement}, value: "int64($0[$1])", constants: indexes}
)

func infix(value string) form { return form{value: value, infix: true} }

// equal has its constant second, where a linter wants it.
var equal = form{value: "$0 == $1", infix: true, commutes: true}

func checked(value, overflows string) form {
	return form{guards: []guard{{when: overflows, fault: core.Overflow}}, value: value, constants: naturals}
}

// saturating gives, on overflow, the least or the greatest integer, whichever has the sign of sign.
func saturating(value, overflows, sign string) form {
	limit := fix{when: overflows, value: sign + ">>63 ^ <math>.MaxInt64"}
	return form{value: value, fixes: []fix{limit}, constants: naturals}
}

func division(value string, guards ...guard) form {
	return form{guards: guards, value: value, constants: positives}
}

var primitiveForms = map[core.Primitive]form{
	core.I64AddWrapping:   infix("$0 + $1"),
	core.I64SubWrapping:   infix("$0 - $1"),
	core.I64MulWrapping:   infix("$0 * $1"),
	core.I64AddChecked:    checked("$0 + $1", addOverflows),
	core.I64SubChecked:    checked("$0 - $1", subOverflows),
	core.I64MulChecked:    checked("$0 * $1", mulOverflows),
	core.I64AddSaturating: saturating("$0 + $1", addOverflows, "$0"),
	core.I64SubSaturating: saturating("$0 - $1", subOverflows, "$0"),
	core.I64MulSaturating: saturating("$0 * $1", mulOverflows, "($0^$1)"),
	core.I64Div:           division("$0 / $1", zeroDivisor, quotientOverflows),
	core.I64Rem:           division("$0 % $1", zeroDivisor, quotientOverflows),
	core.I64And:           infix("$0 & $1"),
	core.I64Or:            infix("$0 | $1"),
	core.I64Xor:           infix("$0 ^ $1"),
	core.I64Shl:           {value: "$0 << uint64($1)", constants: shiftCounts},
	core.I64Shr:           {value: "$0 >> uint64($1)", constants: shiftCounts},
	core.I64Ushr:          {value: "int64(uint64($0) >> uint64($1))", constants: shiftCounts},
	core.I64CmpLt:         infix("$0 < $1"),
	core.I64CmpGe:         infix("$0 >= $1"),
	core.I64CmpEq:         equal,
	core.I64ToF64:         {value: "float64($0)"},

	// Converting a product stops Go from fusing it with a later sum. A quotient may become one.
	core.F64Add:   infix("$0 + $1"),
	core.F64Sub:   infix("$0 - $1"),
	core.F64Mul:   infix("float64($0 * $1)"),
	core.F64Div:   infix("float64($0 / $1)"),
	core.F64Neg:   {value: "-$0"},
	core.F64Abs:   {value: "<math>.Abs($0)"},
	core.F64Sqrt:  {value: "<math>.Sqrt($0)"},
	core.F64CmpLt: infix("$0 < $1"),
	core.F64CmpLe: infix("$0 <= $1"),
	core.F64CmpEq: equal,
	// Go leaves to the machine a conversion that is out of range.
	core.F64ToI64: {value: "int64($0)", fixes: []fix{{
		when: "!(<math>.Abs($0) < 0x1p63)", value: "int64(0)",
		then: []fix{
			{when: "$0 > 0", value: "int64(<math>.MaxInt64)"},
			{when: "$0 < 0", value: "int64(<math>.MinInt64)"},
		},
	}}},

	core.ArrayLenF64:  length,
	core.ArrayLenI64:  length,
	core.ArrayLenByte: length,
	core.ArrayGetF64:  getElement,
	core.ArrayGetI64:  getElement,
	core.ArrayGetByte: getByte,
}

// apply prints a form, and returns its result.
func (b *body) apply(f form, operands []*atom, goType string) []*atom {
	if f.commutes && operands[0].constant {
		operands = []*atom{operands[1], operands[0]}
	}
	f, operands = converting(f, operands), b.admit(f, operands)
	b.guards(f.guards, operands)
	result := b.define(b.expand(f.value, operands), goType)
	b.fixes(f.fixes, operands, result)
	return result
}

// sum is apply for a wrapping addition or subtraction. Go 1.26 regroups a chain of these in
// quadratic time, and can crash on a few hundred. Reversing the bytes twice cuts the chain.
func (b *body) sum(f form, operands []*atom) []*atom {
	const longestChain = 64
	sums := (max(operands[0].sums, operands[1].sums) + 1) % longestChain
	if sums == 0 {
		f.value = "int64(<math/bits>.ReverseBytes64(<math/bits>.ReverseBytes64(uint64(" + f.value + "))))"
	}
	result := b.apply(f, operands, "int64")
	result[0].sums = sums
	return result
}

// admit puts in variables the constants that a form does not take.
func (b *body) admit(f form, operands []*atom) []*atom {
	admitted := make([]*atom, len(operands))
	for i, operand := range operands {
		switch {
		case f.infix && (i == 1 || !operands[1].constant):
			admitted[i] = operand
		case i == 1 && operand.goType == "string":
			admitted[i] = operand
		case i == 1 && f.constants != nil && operand.isBetween(f.constants.least, f.constants.most):
			admitted[i] = operand
		default:
			admitted[i] = b.variable(operand)
		}
	}
	return admitted
}

func (b *body) guards(guards []guard, operands []*atom) {
	for _, g := range guards {
		if !g.native || !b.embedded {
			b.braces("if "+b.expand(g.when, operands)+" ", func() { b.raise(g.fault) })
		}
	}
}

func (b *body) fixes(fixes []fix, operands, result []*atom) {
	for _, f := range fixes {
		b.braces("if "+b.expand(f.when, operands)+" ", func() {
			b.add(assignmentLine, result, b.expand(f.value, operands))
			b.fixes(f.then, operands, result)
		})
	}
}

// expand fills in a form's text. Go's own < is never followed by a letter there.
func (b *body) expand(text string, operands []*atom) string {
	var out strings.Builder
	for text != "" {
		switch {
		case text[0] == '$':
			out.WriteString(operands[text[1]-'0'].use())
			text = text[2:]
		case text[0] == '<' && 'a' <= text[1] && text[1] <= 'z':
			path, rest, _ := strings.Cut(text[1:], ">")
			out.WriteString(b.use(path))
			text = rest
		default:
			out.WriteByte(text[0])
			text = text[1:]
		}
	}
	return out.String()
}
