package checker_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
)

// The examples of the heap share one glue, and call it by name: `@get(@number(a))` reads the number of node a.
// A node has two numbers, a next node, and a row of two more numbers.

const heapTypes = `type Node = Foreign<0> type Box = Foreign<1> type Row = Foreign<2>
	type Cell = Foreign<3> type Link = Foreign<4> `

// The numbers of the glue that claims name.
const (
	newNode = iota
	newTwin
	newRow
	numberField
	spareField
	nextField
	rowField
	rowElement
	setNumber
	setFloat
	setNext
	boxOfNode
	crateOfNode
	getNumber
)

// vocabulary has for each name the type of its result, and its operation with a $ for the arguments.
var vocabulary = map[string][2]string{
	"node": {"Node", "new(0, 1)"}, "twin": {"Node", "new(1, 1)"}, "row": {"Row", "new(2, $)"},
	"number": {"Cell", "field(3, $, 0)"}, "spare": {"Cell", "field(4, $, 0)"},
	"next": {"Link", "field(5, $, 0)"}, "rowOf": {"Row", "field(6, $, 2)"}, "at": {"Cell", "element(7, $)"},
	"set": {"()", "store(8, $)"}, "setFloat": {"()", "store(9, $)"}, "link": {"()", "store(10, $)"},
	"box": {"Box", "wrap(11, -1, $)"}, "crate": {"Box", "wrap(12, -1, $)"},
	"get": {"I64", "load(13, $)"}, "getFloat": {"F64", "load(14, $)"}, "follow": {"Node", "load(15, $)"},
	"getBool": {"Bool", "load(16, $)"}, "getText": {"Text", "load(17, $)"},
	"same": {"Bool", "same(18, $)"}, "sameCell": {"Bool", "same(19, $)"}, "require": {"()", "require(20, $)"},
	"show": {"()", "foreign_effect(21, $)"}, "tick": {"()", "foreign_effect(22)"}, "step": {"()", "foreign_step(23)"},
	"pure": {"Node", "foreign(24, $)"}, "sum": {"I64", "foreign(25, $)"},
	// These wraps are nodes themselves.
	"alias": {"Node", "wrap(26, -1, $)"}, "numbered": {"Node", "wrap(27, -1, $)"}, "pair": {"Node", "wrap(28, -1, $)"},
	"boxAt": {"Box", "wrap(11, $)"}, "nil": {"Node", "zero(0)"},
	"kind": {"I64", "kind($)"}, "unbox": {"(I64, Node)", "unwrap(11, $)"},
	"holds": {"Bool", "holds($)"}, "known": {"Bool", "known($)"}, "keep": {"Bool", "keep($)"},
}

// expand writes out each name of the vocabulary. A statement `do e;` drops the value of e.
func expand(text string) string {
	start := strings.LastIndex(text, "@")
	if start < 0 {
		return strings.ReplaceAll(text, "do {", "let _ = {")
	}
	open := start + strings.Index(text[start:], "(")
	end := open
	for depth := 1; depth > 0; depth += map[byte]int{'(': 1, ')': -1}[text[end]] {
		end++
	}
	meaning := vocabulary[text[start+1:open]]
	operation := strings.Replace(meaning[1], "$", text[open+1:end], 1)
	return expand(fmt.Sprintf("%s{ let r: %s = %s; r }%s", text[:start], meaning[0], operation, text[end+1:]))
}

// heapOf is mainOf with the types of the heap.
func heapOf(t *testing.T, signature string, others ...string) template {
	return mainOf(t, signature, append(others, heapTypes)...)
}

// An object and its cells hold their patterns, where those of package canon refer to them.
type object struct {
	glue, count uint32
	cells       []cell
}

type cell struct {
	path  []canon.PathStep
	store uint32
	value pattern
}

func node(cells ...cell) object { return object{newNode, 1, cells} }

func numberIs(value pattern) cell {
	return cell{[]canon.PathStep{{Glue: numberField}}, setNumber, value}
}

func nextIs(value pattern) cell { return cell{[]canon.PathStep{{Glue: nextField}}, setNext, value} }

func objectAt(i uint32) pattern { return indexed(canon.ObjectPattern, i) }

func made(glue uint32, parts ...pattern) pattern { return indexed(canon.WrapPattern, glue, parts...) }

var nilPattern = indexed(canon.ZeroPattern, 0)

func (o object) addTo(w *canon.Witness) canon.Object {
	encoded := canon.Object{New: o.glue, Count: o.count}
	for _, c := range o.cells {
		value := addPatterns(w, patterns(c.value))[0]
		encoded.Cells = append(encoded.Cells, canon.Cell{Path: c.path, Store: c.store, Value: value})
	}
	return encoded
}
