package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
)

// plainTrees writes a model as a person would: a function of nested ifs for each tree.
// It leaves out LightGBM's rule for tiny values, which can only make it faster.
func plainTrees(model canon.Tuple) string {
	ints := func(i int) canon.ArrayI64 { a, _ := model[i].(canon.ArrayI64); return a }
	floats := func(i int) canon.ArrayF64 { a, _ := model[i].(canon.ArrayF64); return a }
	roots, feature, decision, threshold := ints(0), ints(1), ints(2), floats(3)
	left, right, leaf := ints(4), ints(5), floats(6)
	setStart, setLength, sets := ints(7), ints(8), ints(9)
	var w strings.Builder
	var node func(n int64)
	node = func(n int64) {
		if n < 0 {
			fmt.Fprintf(&w, "return %v\n", leaf[^n])
			return
		}
		x, t := fmt.Sprintf("row[%d]", feature[n]), fmt.Sprint(threshold[n])
		missing, defaultLeft := decision[n]>>2, decision[n]&2 != 0
		if math.IsInf(threshold[n], 1) {
			t = "math.Inf(1)"
		}
		test := x + " <= " + t
		if missing == 0 && threshold[n] >= 0 || missing != 0 && defaultLeft {
			test = "!(" + x + " > " + t + ")" // NaN goes left
		}
		switch {
		case decision[n]&1 != 0:
			test = fmt.Sprintf("in(%s, sets[%d:%d])", x, setStart[n], setStart[n]+setLength[n])
		case missing == 1 && defaultLeft && threshold[n] < 0:
			test += " || " + x + " == 0"
		case missing == 1 && !defaultLeft && threshold[n] >= 0:
			test += " && " + x + " != 0"
		}
		fmt.Fprintf(&w, "if %s {\n", test)
		node(left[n])
		w.WriteString("}\n")
		node(right[n])
	}
	fmt.Fprintf(&w, `package plain
		import "math"
		var _, sets = math.Inf, %#v
		func in(x float64, set []int64) bool {
			return x > -1 && x < float64(32*len(set)) && set[int(x)/32]>>(int(x)%%32)&1 == 1
		}
		func Run(row []float64) (sum float64) {
		`, []int64(sets))
	for i := range roots {
		fmt.Fprintf(&w, "sum += tree%d(row)\n", i)
	}
	w.WriteString("return sum\n}\n")
	for i, root := range roots {
		fmt.Fprintf(&w, "func tree%d(row []float64) float64 {\n", i)
		node(root)
		w.WriteString("}\n")
	}
	return w.String()
}

// These give the Go for parts of a BPF opcode.
var (
	packetLoads = map[uint32]string{
		0:  "if len(p) < %[1]s+4 { return 0 }; a = be.Uint32(p[%[1]s:])",
		8:  "if len(p) < %[1]s+2 { return 0 }; a = uint32(be.Uint16(p[%[1]s:]))",
		16: "if len(p) < %[1]s+1 { return 0 }; a = uint32(p[%[1]s])",
	}
	operators = map[uint32]string{0: "+", 1: "-", 2: "*", 3: "/", 4: "|", 5: "&", 6: "<<", 7: ">>", 9: "%", 10: "^"}
)

const filterHead = `package plain
import "encoding/binary"
var be = binary.BigEndian
func Run(p []byte) uint32 {
var a, x uint32
var m [16]uint32
_, _ = x, m
`

// plainFilter writes a filter as a person would: a statement for each instruction.
func plainFilter(program [][4]uint32) string {
	targets, statements := map[int]bool{}, make([]string, len(program))
	for pc, in := range program {
		jump := func(offset uint32) string {
			targets[pc+1+int(offset)] = true
			return fmt.Sprint("goto L", pc+1+int(offset))
		}
		code, k := in[0], fmt.Sprint(in[3])
		operand := map[uint32]string{0: k, 8: "x"}[code&8]
		switch class := code & 7; {
		case code == 0xb1:
			statements[pc] = fmt.Sprintf("if len(p) <= %s { return 0 }; x = uint32(p[%[1]s]&15) << 2", k)
		case class == 0 && (code&0xe0 == 0x20 || code&0xe0 == 0x40):
			at := map[uint32]string{0x20: k, 0x40: "int(x)+" + k}[code&0xe0]
			statements[pc] = fmt.Sprintf(packetLoads[code&0x18], at)
		case code == 0x84:
			statements[pc] = "a = -a"
		case code == 0x3c || code == 0x9c:
			statements[pc] = "if x == 0 { return 0 }; a " + map[uint32]string{0x3c: "/", 0x9c: "%"}[code] + "= x"
		case class == 4:
			statements[pc] = "a " + operators[code>>4] + "= " + operand
		case class == 5:
			test := map[uint32]string{1: "a == %s", 2: "a > %s", 3: "a >= %s", 4: "a&%s != 0"}[code>>4]
			statements[pc] = fmt.Sprintf("if "+test+" { %s }; %s", operand, jump(in[1]), jump(in[2]))
		case class < 2:
			loaded := map[uint32]string{0: k, 0x60: "m[" + k + "]", 0x80: "uint32(len(p))"}[code&0xe0]
			statements[pc] = "ax"[class:class+1] + " = " + loaded
		case class < 4:
			statements[pc] = "m[" + k + "] = " + "ax"[class-2:class-1]
		case class == 7:
			statements[pc] = map[uint32]string{0x07: "x = a", 0x87: "a = x"}[code]
		case code == 6:
			statements[pc] = "return " + k
		default:
			panic(fmt.Sprint("no plain form of opcode ", code))
		}
	}
	text := filterHead
	for pc, statement := range statements {
		if targets[pc] {
			text += fmt.Sprintf("L%d:\n", pc)
		}
		text += statement + "\n"
	}
	return text + "}\n"
}
