package syntax

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// An operator is one meaning of a sign or of a built-in function: the primitive that it applies.
type operator struct {
	text      string
	primitive core.Primitive
	// swapped says that the primitive takes the operands the other way round.
	swapped bool
}

// operators serves the compiler and the printer, which writes a primitive in the first way listed.
var operators = []operator{
	{"+", core.I64AddChecked, false}, {"+%", core.I64AddWrapping, false}, {"+|", core.I64AddSaturating, false},
	{"-", core.I64SubChecked, false}, {"-%", core.I64SubWrapping, false}, {"-|", core.I64SubSaturating, false},
	{"*", core.I64MulChecked, false}, {"*%", core.I64MulWrapping, false}, {"*|", core.I64MulSaturating, false},
	{"/", core.I64Div, false}, {"%", core.I64Rem, false},
	{"&", core.I64And, false}, {"|", core.I64Or, false}, {"^", core.I64Xor, false},
	{"<<", core.I64Shl, false}, {">>", core.I64Shr, false}, {">>>", core.I64Ushr, false},
	{"<", core.I64CmpLt, false}, {">=", core.I64CmpGe, false}, {"==", core.I64CmpEq, false},
	{">", core.I64CmpLt, true}, {"<=", core.I64CmpGe, true},
	{"+", core.F64Add, false}, {"-", core.F64Sub, false}, {"*", core.F64Mul, false}, {"/", core.F64Div, false},
	{"<", core.F64CmpLt, false}, {"<=", core.F64CmpLe, false}, {"==", core.F64CmpEq, false},
	{">", core.F64CmpLt, true}, {">=", core.F64CmpLe, true},
	{"-", core.F64Neg, false}, {"abs", core.F64Abs, false}, {"sqrt", core.F64Sqrt, false},
	{"to_f64", core.I64ToF64, false}, {"to_i64", core.F64ToI64, false},
	{"len", core.ArrayLenF64, false}, {"len", core.ArrayLenI64, false}, {"len", core.ArrayLenByte, false},
	{"[]", core.ArrayGetF64, false}, {"[]", core.ArrayGetI64, false}, {"[]", core.ArrayGetByte, false},
}

// primitiveFunctions are the operators that are written as calls.
var primitiveFunctions = []string{"abs", "sqrt", "to_f64", "to_i64", "len"}

// meaningOf finds an operator by its text, its count of operands, and the type of the first.
func meaningOf(text string, count int, first typ) (operator, bool) {
	for _, op := range operators {
		params := op.primitive.Params()
		if op.text != text || len(params) != count || !first.is(params[0].Kind()) {
			continue
		}
		if !first.is(core.KindArray) || first.Element() == params[0].Element() {
			return op, true
		}
	}
	return operator{}, false
}

// Operator returns the operator or built-in function that applies a primitive.
// Indexing is "[]".
func Operator(p core.Primitive) string {
	return operators[slices.IndexFunc(operators, func(op operator) bool { return op.primitive == p })].text
}

// comparison is the precedence of the comparisons. Only && and || have less.
const comparison = 3

// precedence is higher for the operators that bind tighter, and 0 for anything else.
var precedence = map[string]int{
	"||": 1, "&&": 2,
	"<": comparison, "<=": comparison, ">": comparison, ">=": comparison, "==": comparison, "!=": comparison,
	"|": 4, "^": 5, "&": 6, "<<": 7, ">>": 7, ">>>": 7,
	"+": 8, "+%": 8, "+|": 8, "-": 8, "-%": 8, "-|": 8,
	"*": 9, "*%": 9, "*|": 9, "/": 9, "%": 9,
}
