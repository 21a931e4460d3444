package core

import "iter"

// A NodeKind tells terms, rvalues and operands apart.
type NodeKind uint8

// The kinds of node, numbered as in a B0 judgment.
const (
	TermNode NodeKind = iota
	RValueNode
	OperandNode
)

// A Node is a term, an rvalue or an operand, as met by [Function.Nodes].
type Node struct {
	Kind NodeKind
	// Depth is the length of the node's path, and Step the last step of it.
	// A body has depth 0 and no step.
	Depth int
	Step  Step
	// Exactly one of Let and Exit is set: the term that the node is, or is in.
	Let  *Let
	Exit *Exit
	// Operand is set for an OperandNode.
	Operand Operand
}

// Nodes yields every node of f in node order, which is preorder: a Let, its
// rvalue, the rvalue's operands, then the next term; an exit, its operands, then
// each arm. A node's position in this order is its number.
func (f *Function) Nodes() iter.Seq[Node] {
	return func(yield func(Node) bool) { walk(&f.Body, 0, Step{}, yield) }
}

// The fields that lead to the operands of each kind of rvalue and exit.
var (
	rvalueFields = [...]Field{
		Use: UseOperand, Tuple: TupleElement, Project: ProjectTuple, Construct: ConstructField,
		Apply: PrimitiveArgument, Call: CallArgument, Operate: PrimitiveArgument,
	}
	exitFields = [...]Field{
		Return: ReturnOperand, If: IfCondition, Case: CaseScrutinee, TailCall: TailCallArgument, Raise: ReturnOperand,
	}
)

func walk(b *Block, depth int, step Step, yield func(Node) bool) bool {
	operands := func(n Node, field Field, args []Operand) bool {
		n.Kind = OperandNode
		n.Depth++
		for i, arg := range args {
			n.Step, n.Operand = Step{field, uint32(i)}, arg
			if !yield(n) {
				return false
			}
		}
		return true
	}
	for i := range b.Lets {
		let := &b.Lets[i]
		term := Node{Depth: depth, Step: step, Let: let}
		value := Node{Kind: RValueNode, Depth: depth + 1, Step: Step{Field: LetValue}, Let: let}
		if !yield(term) || !yield(value) || !operands(value, rvalueFields[let.Value.Kind], let.Value.Args) {
			return false
		}
		depth, step = depth+1, Step{Field: LetNext}
	}
	exit := Node{Depth: depth, Step: step, Exit: &b.Exit}
	if !yield(exit) || !operands(exit, exitFields[b.Exit.Kind], b.Exit.Args) {
		return false
	}
	for i := range b.Exit.Arms {
		step := Step{CaseArm, uint32(i)}
		if b.Exit.Kind == If {
			step = Step{Field: IfThen + Field(i)}
		}
		if !walk(&b.Exit.Arms[i].Body, depth+1, step, yield) {
			return false
		}
	}
	return true
}

// Callee returns the function that n calls, if n is a Call or a TailCall, and
// the arguments.
func (n Node) Callee() (id FunctionID, args []Operand, ok bool) {
	switch {
	case n.Kind == RValueNode && n.Let.Value.Kind == Call:
		return n.Let.Value.Callee, n.Let.Value.Args, true
	case n.Kind == TermNode && n.Exit != nil && n.Exit.Kind == TailCall:
		return n.Exit.Callee, n.Exit.Args, true
	}
	return 0, nil, false
}

// Blocks yields b and every block within it, in node order.
func (b *Block) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) { b.each(yield) }
}

func (b *Block) each(yield func(*Block) bool) bool {
	if !yield(b) {
		return false
	}
	for i := range b.Exit.Arms {
		if !b.Exit.Arms[i].Body.each(yield) {
			return false
		}
	}
	return true
}

// NodeCount returns the number of nodes in b and within it.
func (b *Block) NodeCount() int {
	count := 0
	for b := range b.Blocks() {
		for i := range b.Lets {
			count += 2 + len(b.Lets[i].Value.Args)
		}
		count += 1 + len(b.Exit.Args)
	}
	return count
}

// NodeCount returns the number of nodes in all of p's functions.
func (p *Program) NodeCount() int {
	count := 0
	for _, f := range p.Functions {
		count += f.Body.NodeCount()
	}
	return count
}

// LocalTypes returns the type of every local that f binds. f must be verified.
func (f *Function) LocalTypes() map[Local]*Type {
	types := make(map[Local]*Type, len(f.Params))
	for _, param := range f.Params {
		types[param.Local] = param.Type
	}
	for b := range f.Body.Blocks() {
		for i := range b.Lets {
			types[b.Lets[i].Local] = b.Lets[i].Type
		}
		for i := range b.Exit.Arms {
			for j, local := range b.Exit.Arms[i].Bindings {
				types[local] = types[b.Exit.Args[0].Local()].constructors[i].Fields[j]
			}
		}
	}
	return types
}
