package gogen

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/nauxflow/nauxflow/core"
)

// A constant array is a package-level Go array, so its address and length are known to the
// compiler. Go compiles a long list of numbers very slowly, so a large one is printed as base64,
// little-endian, and decoded into the array when the package starts.
const (
	longestList        = 256
	longestInlinedText = 64
)

// A tableKey is equal for arrays that are, so that the keys of a for_each share their tables.
type tableKey struct {
	element core.Kind
	digest  [sha256.Size]byte
}

func (b *body) constantArray(array *core.Array, t *core.Type) []*atom {
	if isText(t) {
		if array.Len() <= longestInlinedText {
			return []*atom{{text: strconv.QuoteToASCII(string(array.Bytes)), goType: "string", constant: true}}
		}
		return []*atom{{text: b.table(array), goType: "string", constant: true}}
	}
	name := b.table(array)
	if array.Len() > longestList {
		// Go initializes a variable before any other whose initializer can reach this mention of it.
		b.statement("_ = " + name + "Filled")
	}
	return b.define(name+"[:]", b.atomType(t))
}

// table returns the name of an array, and declares it if it is new.
func (p *program) table(array *core.Array) string {
	if name := p.tableOf[array]; name != "" {
		return name
	}
	data := littleEndian(array)
	key := tableKey{array.Element, sha256.Sum256(data)}
	name := p.tables[key]
	if name == "" {
		name = fmt.Sprintf("%stable%d", p.function.prefix, len(p.tables))
		p.tables[key] = name
		switch {
		case array.Element == core.KindChar:
			fmt.Fprintf(&p.data, "\nconst %s = %s\n", name, strconv.QuoteToASCII(string(data)))
		case array.Len() > longestList:
			p.declareEncoded(name, array, data)
		default:
			p.declareList(name, array)
		}
	}
	p.tableOf[array] = name
	return name
}

func littleEndian(array *core.Array) []byte {
	if array.Element != core.KindI64 && array.Element != core.KindF64 {
		return array.Bytes
	}
	data := make([]byte, 0, 8*array.Len())
	for _, n := range array.I64 {
		data = binary.LittleEndian.AppendUint64(data, uint64(n))
	}
	for _, x := range array.F64 {
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
	}
	return data
}

func (f *file) declareList(name string, array *core.Array) {
	const perLine = 8
	elements := make([]string, array.Len())
	for i := range elements {
		elements[i] = f.scalarText(array.At(i))
	}
	fmt.Fprintf(&f.data, "\nvar %s = [...]%s{", name, scalarTypes[array.Element])
	for line := range slices.Chunk(elements, perLine) {
		f.data.WriteString("\n\t" + commas(line) + ",")
	}
	if len(elements) > 0 {
		f.data.WriteString("\n")
	}
	f.data.WriteString("}\n")
}

const encodedTable = `
var %[1]s [%[2]d]%[3]s

var %[1]sFilled = func() bool {
	data, _ := %[4]s.StdEncoding.DecodeString(%[1]sData)
	for i := range %[1]s {
		%[1]s[i] = %[5]s
	}
	return true
}()

const %[1]sData = `

func (f *file) declareEncoded(name string, array *core.Array, data []byte) {
	element := "data[i]"
	switch array.Element {
	case core.KindI64:
		element = "int64(" + f.use("encoding/binary") + ".LittleEndian.Uint64(data[8*i:]))"
	case core.KindF64:
		element = f.use("math") + ".Float64frombits(" + f.use("encoding/binary") + ".LittleEndian.Uint64(data[8*i:]))"
	}
	fmt.Fprintf(&f.data, encodedTable, name, array.Len(), scalarTypes[array.Element], f.use("encoding/base64"), element)
	writeBase64(&f.data, data)
}

// writeBase64 writes a raw string literal. Decoding passes over its line ends.
func writeBase64(out *bytes.Buffer, data []byte) {
	const bytesPerLine = 768
	out.Grow(base64.StdEncoding.EncodedLen(len(data)) + len(data)/bytesPerLine + bytesPerLine)
	out.WriteString("`\n")
	for line := range slices.Chunk(data, bytesPerLine) {
		out.Write(base64.StdEncoding.AppendEncode(out.AvailableBuffer(), line))
		out.WriteByte('\n')
	}
	out.WriteString("`\n")
}
