package gogen

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/nauxflow/nauxflow/core"
)

// A constant array is a package-level Go array, so its address and length are known to the
// compiler. Go compiles a long list of numbers very slowly, so a large one is printed as base64,
// little-endian, and decoded into the array when the package starts.
//
// Beside the user's files, a function may be called before that: Go does not order the initialization of
// variables by calls through interfaces. So there a program also makes sure of its tables on entry.
const (
	longestList        = 256
	longestInlinedText = 64
)

// A table is a constant array, and whether its integers have the narrowest type that holds them.
type table struct {
	*core.Array
	isNarrow bool
}

// element returns the Go type of the elements, which is empty for text, and their size.
func (t table) element() (goType string, size int) {
	switch {
	case t.isNarrow:
		narrowest := narrowestFor(t.I64)
		return narrowest.name, narrowest.size
	case t.Element == core.KindI64 || t.Element == core.KindF64:
		return scalarTypes[t.Element], 8
	}
	return scalarTypes[t.Element], 1
}

// A tableKey is equal for tables that are, so that the keys of a for_each share them.
type tableKey struct {
	goType string
	digest [sha256.Size]byte
}

func (b *body) constantArray(array table, t *core.Type) []*atom {
	if isText(t) {
		text := &atom{goType: "string", constant: true, bytes: array.Bytes}
		if array.Len() <= longestInlinedText {
			text.text = strconv.QuoteToASCII(string(array.Bytes))
		} else {
			text.text = b.table(array)
		}
		return []*atom{text}
	}
	name := b.table(array)
	switch {
	case !b.isEncoded(array):
	case b.isWholePackage:
		// Go initializes a variable before any other whose initializer can reach this mention of it.
		b.statement("_ = " + name + "Filled")
	default:
		b.encodedTables[name] = true
	}
	slice := b.define(name+"[:]", b.atomType(t))
	slice[0].isNarrow = array.isNarrow
	return slice
}

// isEncoded reports whether an array that is not text is filled at run time. So is a list with a number
// that is no Go constant, such as a NaN, but Go would choose when.
func (f *file) isEncoded(array table) bool {
	isComputed := func(x float64) bool { return !isGoConstant(core.F64Value(x)) }
	return array.Len() > longestList || !f.isWholePackage && slices.ContainsFunc(array.F64, isComputed)
}

const programTables = `
var %[1]stablesOnce %[2]s.Once

func %[1]sfillTables() {
%[3]s}

func init() { %[1]stablesOnce.Do(%[1]sfillTables) }
`

// fillTablesFirst has a Go function, which is already printed, start by making sure of the program's tables.
func (p *program) fillTablesFirst(function printedBody) {
	if len(p.encodedTables) == 0 {
		return
	}
	var fills string
	for _, name := range slices.Sorted(maps.Keys(p.encodedTables)) {
		fills += fmt.Sprintf("\t%[1]sOnce.Do(%[1]sFill)\n", name)
	}
	p.data = append(p.data, fmt.Appendf(nil, programTables, p.prefix, p.use("sync"), fills))
	p.outlineFill(p.prefix+"tablesOnce", p.prefix+"fillTables")
	statement := fmt.Appendf(nil, "\t%[1]stablesOnce.Do(%[1]sfillTables)\n", p.prefix)
	bodies := *p.section()
	bodies[function.number] = slices.Insert(bodies[function.number], function.start, statement...)
}

func (f *file) outlineFill(once, function string) {
	f.outline(once, "var "+once+" interface{ Do(func()) }")
	f.outline(function, "func "+function+"()")
}

// table returns the name of an array, and declares it if it is new.
func (p *program) table(array table) string {
	if name := p.tableOf[array]; name != "" {
		return name
	}
	data := littleEndian(array)
	goType, _ := array.element()
	key := tableKey{goType, sha256.Sum256(data)}
	name := p.tables[key]
	if name == "" {
		name = p.function.prefix + p.tableNames.take(fmt.Sprint("table", digitsOf(arrayHash(array.Array))))
		p.tables[key] = name
		switch {
		case array.Element == core.KindChar:
			p.data = append(p.data, fmt.Appendf(nil, "\nconst %s = %s\n", name, strconv.QuoteToASCII(string(data))))
			p.outline(name, "const "+name+` = ""`)
		case p.isEncoded(array):
			p.declareEncoded(name, array, data)
		default:
			p.declareList(name, array)
		}
	}
	p.tableOf[array] = name
	return name
}

func littleEndian(array table) []byte {
	if array.Element != core.KindI64 && array.Element != core.KindF64 {
		return array.Bytes
	}
	_, size := array.element()
	data := make([]byte, 0, size*array.Len()+8)
	for i, n := range array.I64 {
		data = binary.LittleEndian.AppendUint64(data, uint64(n))[:size*(i+1)]
	}
	for _, x := range array.F64 {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
	}
	return data
}

func (f *file) declareList(name string, array table) {
	const perLine = 8
	elements := make([]string, array.Len())
	for i := range elements {
		elements[i] = f.scalarText(array.At(i))
	}
	goType, _ := array.element()
	text := fmt.Appendf(nil, "\nvar %s = [...]%s{", name, goType)
	for line := range slices.Chunk(elements, perLine) {
		text = append(text, "\n\t"+commas(line)+","...)
	}
	if len(elements) > 0 {
		text = append(text, '\n')
	}
	f.data = append(f.data, append(text, "}\n"...))
	f.outlineArray(name, array)
}

func (f *file) outlineArray(name string, array table) {
	goType, _ := array.element()
	f.outline(name, fmt.Sprintf("var %s [%d]%s", name, array.Len(), goType))
}

const encodedTable = `
var %[1]s [%[2]d]%[3]s

%[6]s {
	data, _ := %[4]s.StdEncoding.DecodeString(%[1]sData)
	for i := range %[1]s {
		%[1]s[i] = %[5]s
	}
%[7]s

const %[1]sData = `

func (f *file) declareEncoded(name string, array table, data []byte) {
	goType, size := array.element()
	element := "data[i]"
	if size > 1 {
		element = fmt.Sprintf("%s.LittleEndian.Uint%d(data[%d*i:])", f.use("encoding/binary"), 8*size, size)
	}
	switch array.Element {
	case core.KindI64:
		element = goType + "(" + element + ")"
	case core.KindF64:
		element = f.use("math") + ".Float64frombits(" + element + ")"
	}
	var opening, closing string
	if f.isWholePackage {
		opening, closing = "var "+name+"Filled = func() bool", "\treturn true\n}()"
		f.outline(name+"Filled", "var "+name+"Filled bool")
	} else {
		opening, closing = fmt.Sprintf("var %[1]sOnce %[2]s.Once\n\nfunc %[1]sFill()", name, f.use("sync")), "}"
		f.outlineFill(name+"Once", name+"Fill")
	}
	text := fmt.Appendf(nil, encodedTable,
		name, array.Len(), goType, f.use("encoding/base64"), element, opening, closing)
	f.data = append(f.data, appendBase64(text, data))
	f.outlineArray(name, array)
}

// appendBase64 appends a raw string literal. Decoding passes over its line ends.
func appendBase64(text, data []byte) []byte {
	const bytesPerLine = 768
	text = slices.Grow(text, base64.StdEncoding.EncodedLen(len(data))+len(data)/bytesPerLine+bytesPerLine)
	text = append(text, "`\n"...)
	for line := range slices.Chunk(data, bytesPerLine) {
		text = append(base64.StdEncoding.AppendEncode(text, line), '\n')
	}
	return append(text, "`\n"...)
}
