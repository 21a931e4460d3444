package core

import (
	"fmt"
	"slices"
	"strings"
)

// A Field says which child of a node a step goes to.
type Field uint8

// The fields, numbered as in an encoded node.
const (
	LetValue Field = iota
	LetNext
	IfCondition
	IfThen
	IfElse
	CaseScrutinee
	CaseArm
	ReturnOperand
	UseOperand
	TupleElement
	ProjectTuple
	ConstructField
	PrimitiveArgument
	CallArgument
	TailCallArgument
)

var fieldNames = []string{
	"LetValue", "LetNext", "IfCondition", "IfThen", "IfElse", "CaseScrutinee", "CaseArm", "ReturnOperand",
	"UseOperand", "TupleElement", "ProjectTuple", "ConstructField", "PrimitiveArgument", "CallArgument",
	"TailCallArgument",
}

func (f Field) String() string { return fieldNames[f] }

// A Step goes from a node to a child. Index is the position in a list of arms or
// operands, and 0 otherwise.
type Step struct {
	Field Field
	Index uint32
}

// A Path names a node by the steps from its function's body.
type Path struct {
	Function FunctionID
	Steps    []Step
}

// String gives "function[2].body" or "function[2].LetNext[0].LetValue[0]".
func (p Path) String() string {
	var b strings.Builder
	b.WriteString(p.Function.Place())
	if len(p.Steps) == 0 {
		b.WriteString(".body")
	}
	for _, s := range p.Steps {
		fmt.Fprintf(&b, ".%s[%d]", s.Field, s.Index)
	}
	return b.String()
}

// Place names the function in a diagnostic: "function[2]".
func (id FunctionID) Place() string { return fmt.Sprintf("function[%d]", id) }

// LocalPlace names one of its locals in a diagnostic: "function[2].local[7]".
func (id FunctionID) LocalPlace(l Local) string { return fmt.Sprintf("%s.local[%d]", id.Place(), l) }

// parsePath reads what [Path.String] writes.
func parsePath(s string) (Path, bool) {
	var p Path
	for i, part := range strings.Split(strings.TrimSuffix(s, ".body"), ".") {
		name, rest, _ := strings.Cut(part, "[")
		var index uint32
		field := slices.Index(fieldNames, name)
		if _, err := fmt.Sscanf(rest, "%d]", &index); err != nil || i > 0 && field < 0 {
			return Path{}, false
		}
		if i == 0 {
			p.Function = FunctionID(index)
		} else {
			p.Steps = append(p.Steps, Step{Field(field), index})
		}
	}
	return p, p.String() == s
}

// enter moves p to n. Called on each node of [Function.Nodes] in turn, it keeps
// p the path of the current node in constant time.
func (p *Path) enter(n Node) {
	if n.Depth == 0 {
		p.Steps = p.Steps[:0]
		return
	}
	p.Steps = append(p.Steps[:n.Depth-1], n.Step)
}

// PathOf returns the path of the node with this number. It walks f.
func (f *Function) PathOf(number int) Path {
	return f.Find(func(Node) bool {
		number--
		return number < 0
	})
}

// Find returns the path of the first node that matches, or of the body if none does.
func (f *Function) Find(match func(Node) bool) Path {
	path := Path{Function: f.ID}
	for n := range f.Nodes() {
		path.enter(n)
		if match(n) {
			return path
		}
	}
	return Path{Function: f.ID}
}

// NumberOf returns the number of the node at a path, if there is one. It walks f.
func (f *Function) NumberOf(path Path) (int, bool) {
	number, matched := 0, 0
	for n := range f.Nodes() {
		if n.Depth > 0 && n.Depth <= matched {
			break // the walk has left the part that the path leads into
		}
		if n.Depth == matched+1 && n.Step == path.Steps[matched] {
			matched++
		}
		if matched == len(path.Steps) {
			return number, true
		}
		number++
	}
	return 0, false
}
