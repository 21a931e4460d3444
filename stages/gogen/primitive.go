package gogen

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// Go works on constants exactly, and refuses one that overflows, so no Go operator is
// ever given two of them.

// literal has no type of its own if it is a plain number.
func literal(v core.Value) string {
	switch x := v.F64(); {
	case v.Kind() == core.KindUnit:
		return "struct{}{}"
	case v.Kind() != core.KindF64:
	case math.IsNaN(x):
		return "math.NaN()"
	case math.IsInf(x, 0):
		return fmt.Sprintf("math.Inf(%v)", math.Copysign(1, x))
	case x == 0 && math.Signbit(x):
		return "math.Copysign(0, -1)"
	}
	return v.String()
}

// typed is an operand that may stand where nothing else gives it a type.
func (b *body) typed(o core.Operand) string {
	if !o.IsLocal() && o.Value().Kind() == core.KindI64 {
		return "int64(" + b.operand(o) + ")"
	}
	return b.operand(o)
}

func (b *body) helper(name string, args ...string) string {
	b.helpers[name] = true
	return name + "(" + strings.Join(args, ", ") + ")"
}

// forms has the primitives that are Go expressions. Converting a product stops
// Go from fusing it with a later sum.
var forms = map[core.Primitive]string{
	core.I64AddWrapping: "%s + %s", core.I64SubWrapping: "%s - %s", core.I64MulWrapping: "%s * %s",
	core.I64And: "%s & %s", core.I64Or: "%s | %s", core.I64Xor: "%s ^ %s",
	core.I64CmpLt: "%s < %s", core.I64CmpGe: "%s >= %s", core.I64CmpEq: "%s == %s",
	core.F64Add: "%s + %s", core.F64Sub: "%s - %s", core.F64Mul: "float64(%s * %s)", core.F64Div: "float64(%s / %s)",
	core.F64CmpLt: "%s < %s", core.F64CmpLe: "%s <= %s", core.F64CmpEq: "%s == %s",
	core.F64Neg: "-%s", core.F64Abs: "math.Abs(%s)", core.F64Sqrt: "math.Sqrt(%s)", core.I64ToF64: "float64(%s)",
	core.ArrayLenF64: "int64(len(%s))", core.ArrayLenI64: "int64(len(%s))", core.ArrayLenByte: "int64(len(%s))",
	core.ArrayGetF64: "%s[%s]", core.ArrayGetI64: "%s[%s]", core.ArrayGetByte: "int64(%s[%s])",
}

// helperOf has the primitives that are calls.
var helperOf = map[core.Primitive]string{
	core.I64AddChecked: "addChecked", core.I64SubChecked: "subChecked", core.I64MulChecked: "mulChecked",
	core.I64AddSaturating: "addSaturating", core.I64SubSaturating: "subSaturating", core.I64MulSaturating: "mulSaturating",
	core.I64Shl: "shiftLeft", core.I64Shr: "shiftRight", core.I64Ushr: "shiftRightZero", core.F64ToI64: "truncate",
	core.I64Div: "divide", core.I64Rem: "remainder",
}

func (b *body) total(r *core.RValue) string {
	args, last := b.operands(r.Args), r.Args[len(r.Args)-1]
	switch {
	case !slices.ContainsFunc(r.Args, core.Operand.IsLocal):
		result, _ := r.Primitive.Apply(r.Args[0].Value(), last.Value())
		return b.typed(core.Literal(result))
	case r.Primitive == core.I64Shl && !last.IsLocal() && uint64(last.Value().I64()) < 64:
		return args[0] + " << " + args[1]
	case helperOf[r.Primitive] != "":
		return b.helper(helperOf[r.Primitive], args...)
	case len(args) == 1:
		return fmt.Sprintf(forms[r.Primitive], args[0])
	}
	return fmt.Sprintf(forms[r.Primitive], args[0], args[1])
}

// partial writes a primitive that may raise.
func (b *body) partial(let *core.Let) {
	r := &let.Value
	if helperOf[r.Primitive] == "" {
		b.index(let)
		return
	}
	call := b.helper(helperOf[r.Primitive], b.operands(r.Args)...)
	if result := b.bind(let.Local); result == "_" {
		b.raiseIf("_, fault := "+call+"; fault != 0", "fault")
	} else {
		b.line(result, ", fault := ", call)
		b.raiseIf("fault != 0", "fault")
	}
}

func (b *body) index(let *core.Let) {
	name, index := b.operand(let.Value.Args[0]), b.operand(let.Value.Args[1])
	if _, constant := constantIndex(&let.Value); constant {
		b.raiseIf("len("+name+") <= "+index, "bounds")
	} else {
		if !let.Value.Args[1].IsLocal() {
			index = b.variable()
			b.line(index, " := ", b.typed(let.Value.Args[1]))
		}
		b.raiseIf("uint64("+index+") >= uint64(len("+name+"))", "bounds")
	}
	if b.reads[let.Local] > 0 {
		b.line(b.bind(let.Local), " := ", fmt.Sprintf(forms[let.Value.Primitive], name, index))
	}
}
