// Package values builds the arguments of a call from a tree, and describes what the call did.
//
// A kept test holds a copy of as much of this package as it needs, which leaves out describe.go. So the rest
// is short, and does without min and max, which many packages declare for themselves.
package values

import (
	"math"
	"reflect"
	"regexp"
	"strconv"
)

// A Node says how to build a value, whose type is known from elsewhere. Any node suits any type.
type Node struct {
	// Bits is a bool, an integer, the bits of a float64, or a slice's spare capacity.
	Bits uint64
	// Text is a string, the bytes of a slice, or the encoding of a type with hidden fields.
	Text string
	// Parts has fields, elements, a map's pairs, what a pointer points to, or the results of a function's
	// calls in turn. For an interface it has the name of a type, and a value.
	Parts []Node
	// Given, if set, is the value itself.
	Given *reflect.Value
	// Shared, if positive, makes the value the last one of its type that was built. A slice starts Shared-1
	// elements into that one.
	Shared int32
	Nil    bool
}

// Parse reads a node: nil, a number, a quoted text, or nodes in braces. After one, +N is its spare
// capacity, and @N says that it is shared. It makes some node of any text, since a fuzzer changes them.
func Parse(text string) Node {
	open := []Node{{}}
	for _, word := range words.FindAllString(text, 1<<16) {
		top := &open[len(open)-1]
		number, _ := strconv.ParseUint(word[1:], 10, 12)
		switch {
		case word == "{":
			open = append(open, Node{})
		case word == "}" && len(open) > 1:
			open = open[:len(open)-1]
			open[len(open)-1].Parts = append(open[len(open)-1].Parts, *top)
		case word[0] == '+' && len(top.Parts) > 0:
			top.Parts[len(top.Parts)-1].Bits = number
		case word[0] == '@' && len(top.Parts) > 0:
			top.Parts[len(top.Parts)-1].Shared = int32(number)
		default:
			top.Parts = append(top.Parts, parseWord(word))
		}
	}
	return open[0]
}

var words = regexp.MustCompile(`"(\\.|[^"\\])*"|[{}]|[^\s{}"]+`)

func parseWord(word string) Node {
	if integer, err := strconv.ParseInt(word, 10, 64); err == nil {
		return Node{Bits: uint64(integer)}
	}
	float, _ := strconv.ParseFloat(word, 64)
	text, _ := strconv.Unquote(word)
	return Node{Bits: math.Float64bits(float), Text: text, Nil: word == "nil"}
}

// Part returns one of the parts, or an empty node if there are too few.
func (n *Node) Part(i int) *Node {
	if i < len(n.Parts) {
		return &n.Parts[i]
	}
	return &Node{}
}
