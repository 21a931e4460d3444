package constancy

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// This file shows that a loop over a map does the same in any order. That holds if it runs to its end, and no round
// can see what another does. A round may compute what it likes in memory of its own, and hand on its result by
//
//	table[key] = anything       for a map, a slice or an array
//	set[anything] = constant    for a map
//	table[element] = anything   if no two elements of the map are equal
//	sum += anything             for an integer, and with |, &, ^, min or max
//	list = append(list, ...)    for a new slice, which is sorted right after the loop
//
// Memory is told apart only by its type: the loop may not read what has the type of a table that it fills.

// An order says whether the order of a loop's rounds can show.
type order int

const (
	orderMatters order = iota
	orderMattersUnlessDistinct
	anyOrder
)

// A loop is what is known of the rounds of a loop over a map.
type loop struct {
	*Program
	next *ssa.Next
	// blocks are those of the loop, and of the functions that it calls.
	blocks map[*ssa.BasicBlock]bool
	fills  []fill
	// reads has the types of what it reads, other than in the memory of one round.
	reads []types.Type
	// appends are those that gather the lists.
	appends map[ssa.Instruction]bool
}

// A fill writes to a map of some type, or to an element of some type. by is "key", "element" or a constant's text.
type fill struct {
	typ types.Type
	by  string
}

func (p *Program) orderOf(next *ssa.Next) order {
	l := &loop{Program: p, next: next, blocks: map[*ssa.BasicBlock]bool{}, appends: map[ssa.Instruction]bool{}}
	body := l.findBlocks()
	if !l.runsToItsEnd(body) || !l.carriesOnlyTotals() || !l.isApart(body) {
		return orderMatters
	}
	result := anyOrder
	for _, f := range l.fills {
		isRead := func(t types.Type) bool { return hasPart(t, f.typ) }
		clashes := func(other fill) bool { return other.by != f.by && hasPart(other.typ, f.typ) }
		// The table may be the very map that is ranged over. To set the entry of the round's own key then changes no
		// later round, and to set any but a constant one keeps the elements from being shown distinct.
		addsRounds := f.by != "key" && f.by != "element" && isRead(next.Iter.(*ssa.Range).X.Type())
		if addsRounds || slices.ContainsFunc(l.reads, isRead) || slices.ContainsFunc(l.fills, clashes) {
			return orderMatters
		}
		if f.by == "element" {
			result = orderMattersUnlessDistinct
		}
	}
	return result
}

func isMap(t types.Type) bool {
	_, is := t.Underlying().(*types.Map)
	return is
}

// hasPart reports whether memory of one type may overlap memory of another.
func hasPart(a, b types.Type) bool {
	var within func(whole, part types.Type) bool
	within = func(whole, part types.Type) bool {
		return types.IdenticalIgnoreTags(withoutArrays(whole), withoutArrays(part)) ||
			slices.ContainsFunc(partsOf(whole), func(inner types.Type) bool { return within(inner, part) })
	}
	return within(a, b) || within(b, a)
}

// findBlocks returns the loop's header, and the blocks that lead back to it.
func (l *loop) findBlocks() []*ssa.BasicBlock {
	header := l.next.Block()
	body := []*ssa.BasicBlock{header}
	l.blocks[header] = true
	for i := 0; i < len(body); i++ {
		for _, before := range body[i].Preds {
			if !l.blocks[before] && header.Succs[0].Dominates(before) {
				l.blocks[before], body = true, append(body, before)
			}
		}
	}
	return body
}

// runsToItsEnd reports whether a round can leave the loop only by ending the process. A panic does that, unless
// something recovers.
func (l *loop) runsToItsEnd(body []*ssa.BasicBlock) bool {
	leaves := func(to *ssa.BasicBlock) bool { return !l.blocks[to] && !isFatal(to) }
	hasExit := func(block *ssa.BasicBlock) bool { return slices.ContainsFunc(block.Succs, leaves) }
	return len(body) > 1 && !slices.ContainsFunc(body[1:], hasExit)
}

func isFatal(block *ssa.BasicBlock) bool {
	_, panics := block.Instrs[len(block.Instrs)-1].(*ssa.Panic)
	return panics || slices.ContainsFunc(block.Instrs, endsProcess)
}

// carriesOnlyTotals reports whether each variable that goes from round to round is a total, or a list to be sorted.
func (l *loop) carriesOnlyTotals() bool {
	for _, instruction := range l.next.Block().Instrs {
		carried, isCarried := instruction.(*ssa.Phi)
		if isCarried && !l.isTotal(carried) {
			return false
		}
	}
	return true
}

// isTotal reports whether the rounds only add to a variable, all by one operation, and never look at it.
func (l *loop) isTotal(carried *ssa.Phi) bool {
	states, operation := []ssa.Value{carried}, ""
	for i := 0; i < len(states); i++ {
		for _, user := range *states[i].Referrers() {
			if !l.blocks[user.Block()] {
				continue
			}
			if _, isPhi := user.(*ssa.Phi); !isPhi {
				adds := addsTo(user, states[i])
				// Two appends to one list could share its spare capacity.
				if adds == "" || operation != "" && (adds != operation || adds == "append") {
					return false
				}
				operation, l.appends[user] = adds, adds == "append"
			}
			if state := user.(ssa.Value); !slices.Contains(states, state) {
				states = append(states, state)
			}
		}
	}
	for _, state := range states {
		if !l.comesFromOne(state, states) {
			return false
		}
	}
	return operation != "append" || l.isSortedAfter(carried)
}

// addsTo names the operation by which an instruction adds to a total, or returns "" if it does something else.
func addsTo(instruction ssa.Instruction, total ssa.Value) string {
	switch instruction := instruction.(type) {
	case *ssa.BinOp:
		commutes := slices.Contains([]token.Token{token.ADD, token.OR, token.AND, token.XOR}, instruction.Op)
		if commutes && isOfKind(total.Type(), types.IsInteger) {
			return instruction.Op.String()
		}
	case *ssa.Call:
		name := calleeName(instruction)
		if (name == "min" || name == "max") && isExact(total.Type()) ||
			name == "append" && instruction.Call.Args[0] == total {
			return name
		}
	}
	return ""
}

// comesFromOne reports whether a state of a total comes from exactly one other, whichever way a round goes.
func (l *loop) comesFromOne(state ssa.Value, states []ssa.Value) bool {
	if merged, isPhi := state.(*ssa.Phi); isPhi {
		for i, edge := range merged.Edges {
			isStart := state == states[0] && !l.blocks[merged.Block().Preds[i]]
			if !isStart && !slices.Contains(states, edge) {
				return false
			}
		}
		return true
	}
	isOther := func(operand *ssa.Value) bool { return !slices.Contains(states, *operand) }
	return len(slices.DeleteFunc(state.(ssa.Instruction).Operands(nil), isOther)) == 1
}

// isSortedAfter reports whether a list starts as nil or as a new slice, and is sorted before anything else is done.
func (l *loop) isSortedAfter(list *ssa.Phi) bool {
	for i, start := range list.Edges {
		if !l.blocks[list.Block().Preds[i]] && !isNewSlice(start) {
			return false
		}
	}
	after := l.next.Block().Succs[1]
	sort, isCall := after.Instrs[0].(*ssa.Call)
	if !isCall {
		return false
	}
	name, _, _ := strings.Cut(calleeName(sort), "[")
	return slices.Contains([]string{"sort.Strings", "sort.Ints", "slices.Sort"}, name) &&
		sort.Call.Args[0] == list && isExact(targetOf(list.Type()))
}

func isNewSlice(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Const:
		return true
	case *ssa.MakeSlice:
		return onlyUser(v) != nil
	case *ssa.Slice:
		array, isNew := v.X.(*ssa.Alloc)
		return isNew && onlyUser(array) != nil && onlyUser(v) != nil
	}
	return false
}

// isApart reports whether some blocks write only to the memory of their round, and to tables.
func (l *loop) isApart(blocks []*ssa.BasicBlock) bool {
	for _, block := range blocks {
		if !isFatal(block) && slices.ContainsFunc(block.Instrs, func(i ssa.Instruction) bool { return !l.allows(i) }) {
			return false
		}
	}
	return true
}

func (l *loop) allows(instruction ssa.Instruction) bool {
	switch instruction := instruction.(type) {
	case *ssa.Store:
		element, isElement := instruction.Addr.(*ssa.IndexAddr)
		return l.isOwn(instruction.Addr) ||
			isElement && l.fillsElement(element) && l.addFill(instruction.Val.Type(), l.roleOf(element.Index))
	case *ssa.MapUpdate:
		by := l.roleOf(instruction.Key)
		if stored, isConstant := instruction.Value.(*ssa.Const); isConstant && by != "key" {
			by = "zero"
			if stored.Value != nil {
				by = stored.Value.ExactString()
			}
		}
		return l.isOwn(instruction.Map) || isExact(instruction.Key.Type()) && l.addFill(instruction.Map.Type(), by)
	case *ssa.UnOp:
		// To load a map from a variable is not to look into it.
		if instruction.Op == token.MUL && !isMap(instruction.Type()) {
			l.addRead(instruction.X, instruction.Type())
		}
		return instruction.Op != token.ARROW
	case *ssa.Lookup:
		l.addRead(instruction.X, instruction.X.Type())
	case *ssa.Range:
		l.addRead(instruction.X, instruction.X.Type())
	case *ssa.Convert:
		l.addElementsRead(instruction.X)
	case *ssa.Call:
		return l.allowsCall(instruction)
	case *ssa.Go, *ssa.Defer, *ssa.Send, *ssa.Select:
		return false
	}
	return true
}

// isOwn reports whether a reference is plainly to memory that this round has made.
func (l *loop) isOwn(reference ssa.Value) bool {
	switch v := reference.(type) {
	case *ssa.Alloc, *ssa.MakeMap, *ssa.MakeSlice:
		return l.blocks[v.(ssa.Instruction).Block()]
	case *ssa.FieldAddr:
		return l.isOwn(v.X)
	case *ssa.IndexAddr:
		return l.isOwn(v.X)
	case *ssa.Slice:
		return l.isOwn(v.X)
	}
	return false
}

// roleOf says whether a value is the round's "key" or its "element", and gives "" if it is neither.
func (l *loop) roleOf(v ssa.Value) string {
	if part, isPart := v.(*ssa.Extract); isPart && part.Tuple == l.next {
		return []string{"", "key", "element"}[part.Index]
	}
	return ""
}

// fillsElement reports whether an element is of the same slice or array in every round. Two slices could overlap, so
// it must also be the only such table of its type.
func (l *loop) fillsElement(element *ssa.IndexAddr) bool {
	stored := targetOf(element.Type())
	table := element.X
	if load, isLoad := table.(*ssa.UnOp); isLoad && load.Op == token.MUL {
		table = load.X // since the loop sets no slice and no pointer, other than in its own memory
	}
	made, isMade := table.(ssa.Instruction)
	return (!isMade || !l.blocks[made.Block()]) && !l.holdsReference(stored) &&
		!slices.ContainsFunc(l.fills, func(f fill) bool { return hasPart(f.typ, stored) })
}

func (l *loop) addFill(t types.Type, by string) bool {
	l.fills = append(l.fills, fill{t, by})
	return by != ""
}

func (l *loop) addRead(from ssa.Value, t types.Type) {
	if !l.isOwn(from) && from.Type().Underlying() != types.Typ[types.String] {
		l.reads = append(l.reads, t)
	}
}

func (l *loop) addElementsRead(from ssa.Value) {
	if elements := targetOf(from.Type()); elements != nil {
		l.addRead(from, elements)
	}
}

func (l *loop) allowsCall(call *ssa.Call) bool {
	args := call.Call.Args
	switch calleeName(call) {
	case "min", "max":
		return true
	case "len", "cap":
		if isMap(args[0].Type()) {
			l.addRead(args[0], args[0].Type())
		}
		_, isChannel := args[0].Type().Underlying().(*types.Chan)
		return !isChannel
	case "append":
		l.addElementsRead(args[1])
		return l.appends[call]
	}
	callee, isNamed := call.Call.Value.(*ssa.Function)
	switch {
	case !isNamed:
		return false
	case l.isStandard(packageOf(callee)):
		takesReference := slices.ContainsFunc(args, func(arg ssa.Value) bool { return l.holdsReference(arg.Type()) })
		return l.isDeterministic(packageOf(callee)) && !takesReference
	case !hasBody(callee) || callee == l.next.Parent():
		return false
	case l.blocks[callee.Blocks[0]]:
		return true
	}
	for _, block := range callee.Blocks {
		l.blocks[block] = true
	}
	return l.isApart(callee.Blocks)
}
