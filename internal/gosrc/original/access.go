package original

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file follows each static parameter through the original, to find the paths on which it is read, as in
// c.Users[0].Name. Where a value goes that is not followed, such as into an interface or the heap, all that is
// below it is left to readable.go, which goes by types. A part is read only if both files say so.

// An access says how the original uses the values on one path. It is nil if they are not used at all.
type access struct {
	above *access
	// step is the number of the field that leads here, or inside.
	step  int
	typ   types.Type
	below map[int]*access

	// isUsed is false if such a value is only made. isLeft says that the types decide from here on.
	isUsed, isLeft bool
	// isWritten says that the value, or a copy of it in a variable, may be changed.
	isWritten bool
	// keys has all the indexes or keys that are used, unless anyKey is set.
	keys   knownKeys
	anyKey bool
	// A string that is not left to the types is only measured, or compared with some constants.
	isMeasured   bool
	comparedWith []string
	showsSpare   bool
}

// inside is the step to what a pointer points to, and to the elements of an array, a slice or a map.
const inside = -1

// mostPaths is how many paths are followed before all further ones are left to the types.
const mostPaths = 2000

// byTypes is the access to all that is below one that is left to the types.
var byTypes = &access{isUsed: true, isLeft: true}

// at returns the access that is one step further.
func (a *access) at(step int) *access {
	if a == nil || a == byTypes {
		return a
	}
	return a.below[step].settled()
}

// settled returns nil or byTypes in place of an access that comes to the same. A number or a string whose
// address cannot be seen keeps its own.
func (a *access) settled() *access {
	switch {
	case a == nil || !a.isUsed:
		return nil
	case a.isLeft && (a.isWritten || !gotype.Is(a.typ, types.IsConstType)):
		return byTypes
	}
	return a
}

// standIn returns a text that the original cannot tell from a string on the path. That may be the string itself.
func (a *access) standIn(text string) string {
	if a == nil {
		return ""
	}
	filler := "?"
	if a.isMeasured {
		filler = strings.Repeat("?", len(text))
	}
	if a.isLeft || slices.Contains(a.comparedWith, text) || slices.Contains(a.comparedWith, filler) {
		return text
	}
	return filler
}

// A holding says that a value of the code may be the one on a path, or the address of that or of a copy.
type holding struct {
	value     ssa.Value
	path      *access
	isAddress bool
}

// An accessSearch finds the accesses to the static parameters of one instance.
type accessSearch struct {
	*readable
	// roots has the access to each, by its position among the entry's parameters.
	roots    map[int]*access
	holdings map[holding]bool
	paths    int
	// runs reports whether a block can be reached.
	runs func(*ssa.BasicBlock) bool
}

// findAccesses searches twice. The first search tells which branches the static values decide.
func (r *readable) findAccesses(heap *goinput.Heap) map[int]*access {
	first := r.searchAccesses(func(*ssa.BasicBlock) bool { return true })
	decided := &decidedBranches{accessSearch: first, heap: heap, live: map[*ssa.BasicBlock]bool{}}
	accesses := map[int]*access{}
	for position, root := range r.searchAccesses(decided.runs).roots {
		accesses[position] = root.settled()
	}
	return accesses
}

func (r *readable) searchAccesses(runs func(*ssa.BasicBlock) bool) *accessSearch {
	s := &accessSearch{readable: r, roots: map[int]*access{}, holdings: map[holding]bool{}, runs: runs}
	for position, param := range r.Entry.Params {
		if r.StaticPosition(r.params[position]) < 0 {
			continue
		}
		root := s.newAccess(nil, inside, param.Type())
		root.isLeft = root.isLeft || r.variantsOf(r.Entry) != nil
		s.follow(holding{param, root, false})
		s.roots[position], root.isUsed = root, root.isUsed || r.variantsOf(r.Entry) != nil
	}
	return s
}

func (s *accessSearch) newAccess(above *access, step int, t types.Type) *access {
	s.paths++
	a := &access{above: above, step: step, typ: s.key(t), below: map[int]*access{}}
	a.isLeft = s.paths > mostPaths || s.others.hasMethodOf(t)
	// A recursive type would make paths without end.
	for ; above != nil; above = above.above {
		a.isLeft = a.isLeft || above.typ == a.typ
	}
	return a
}

// onward returns the path that a step leads to.
func (s *accessSearch) onward(from *access, step int) *access {
	if from.below[step] == nil {
		parts := componentsOf(from.typ)
		t := parts[len(parts)-1]
		if step != inside {
			t = parts[step]
		}
		from.below[step] = s.newAccess(from, step, t)
	}
	return from.below[step]
}

// target returns the path of what a holding points to.
func (s *accessSearch) target(pointer holding) *access {
	if pointer.isAddress {
		return pointer.path
	}
	return s.onward(pointer.path, inside)
}

func (s *accessSearch) follow(h holding) {
	if s.holdings[h] {
		return
	}
	s.holdings[h] = true
	for _, user := range *h.value.Referrers() {
		if _, isNote := user.(*ssa.DebugRef); isNote || !s.runs(user.Block()) {
			continue
		}
		h.path.isUsed = true
		// Of a path that is left, it only remains to see whether a number or a string is written.
		isSettled := h.path.isLeft && !gotype.Is(h.path.typ, types.IsConstType)
		if isSettled || !s.use(h, user) {
			h.path.isLeft, h.path.isWritten = true, h.path.isWritten || h.isAddress
		}
	}
}

// use follows a holding through an instruction, and reports whether it could.
func (s *accessSearch) use(h holding, user ssa.Instruction) bool {
	switch in := user.(type) {
	case *ssa.Phi, *ssa.ChangeType:
		s.follow(holding{in.(ssa.Value), h.path, h.isAddress})
	case *ssa.Field:
		s.follow(holding{in, s.onward(h.path, in.Field), false})
	case *ssa.FieldAddr:
		record := s.target(h)
		record.isUsed = true
		s.follow(holding{in, s.onward(record, in.Field), true})
	case *ssa.UnOp:
		if in.Op != token.MUL {
			return false
		}
		s.follow(holding{in, s.target(h), false})
	case *ssa.Store:
		return s.useInStore(h, in)
	case *ssa.BinOp:
		return s.useInComparison(h, in)
	case *ssa.Return:
		return s.useAsResult(h, in)
	case *ssa.MakeClosure:
		s.handOver(h, in.Bindings, func(i int) ssa.Value { return in.Fn.(*ssa.Function).FreeVars[i] })
		return s.variantsOf(in.Fn.(*ssa.Function)) == nil
	case *ssa.Call:
		return s.useInCall(h, in.Common())
	default:
		return !gotype.Is(h.path.typ, types.IsConstType) && s.useElements(h, user)
	}
	return true
}

// handOver follows a holding to the value that receives it, wherever it stands in a list.
func (s *accessSearch) handOver(h holding, list []ssa.Value, receiver func(position int) ssa.Value) {
	for i, given := range list {
		if given == h.value {
			s.follow(holding{receiver(i), h.path, h.isAddress})
		}
	}
}

// followPart follows a holding, whose value is a tuple, to where one of its parts is taken out.
func (s *accessSearch) followPart(h holding, part int) {
	if _, isTuple := h.value.Type().(*types.Tuple); !isTuple {
		s.follow(h)
		return
	}
	for _, user := range *h.value.Referrers() {
		if taken, ok := user.(*ssa.Extract); ok && taken.Index == part {
			s.follow(holding{taken, h.path, h.isAddress})
		}
	}
}

func (s *accessSearch) useInStore(h holding, store *ssa.Store) bool {
	variable, isVariable := store.Addr.(*ssa.Alloc)
	if store.Val != h.value {
		s.target(h).isWritten = s.target(h).isWritten || !isVariable || initializerOf(variable) != store
		return true
	}
	if !isVariable || h.isAddress {
		return false
	}
	s.follow(holding{variable, h.path, true})
	return true
}

func (s *accessSearch) useInComparison(h holding, in *ssa.BinOp) bool {
	known := constantBeside(h.value, in)
	switch {
	case known == nil || in.Op != token.EQL && in.Op != token.NEQ:
		return false
	case gotype.Is(known.Type(), types.IsString) && !s.hasVaryingConstants(in.Parent()):
		h.path.comparedWith = append(h.path.comparedWith, constant.StringVal(known.Value))
		return true
	}
	return isReference(known.Type()) && known.IsNil()
}

// constantBeside returns the other operand, if that is a constant.
func constantBeside(operand ssa.Value, in *ssa.BinOp) *ssa.Const {
	other := in.X
	if other == operand {
		other = in.Y
	}
	known, _ := other.(*ssa.Const)
	return known
}

func (s *accessSearch) useAsResult(h holding, in *ssa.Return) bool {
	for _, site := range s.sites[in.Parent()] {
		for i, result := range in.Results {
			if result == h.value && site.Value() != nil {
				s.followPart(holding{site.Value(), h.path, h.isAddress}, i)
			}
		}
	}
	return in.Parent() != s.Entry && !s.isIndirect[in.Parent()]
}

func (s *accessSearch) useInCall(h holding, call *ssa.CallCommon) bool {
	switch callee := call.Value.(type) {
	case *ssa.Function:
		if isRead(callee) && s.variantsOf(callee) == nil {
			s.handOver(h, call.Args, func(i int) ssa.Value { return callee.Params[i] })
			return true
		}
	case *ssa.Builtin:
		if callee.Name() == "len" {
			_, isMap := h.path.typ.(*types.Map)
			h.path.isMeasured, h.path.anyKey = true, h.path.anyKey || isMap
			return true
		}
		isSource := (callee.Name() == "append" || callee.Name() == "copy") && call.Args[0] != h.value
		return isSource && s.leaveElements(h.path)
	}
	return false
}

// useElements is use, for the instructions that take an array, a slice or a map.
func (s *accessSearch) useElements(h holding, user ssa.Instruction) bool {
	_, isSlice := h.value.Type().Underlying().(*types.Slice)
	switch in := user.(type) {
	case *ssa.Index:
		s.follow(holding{in, s.element(h.path, in.Index, in.Parent()), false})
	case *ssa.IndexAddr:
		whole := h.path
		if !isSlice {
			whole = s.target(h)
		}
		s.follow(holding{in, s.element(whole, in.Index, in.Parent()), true})
	case *ssa.Lookup:
		if in.Index == h.value {
			return false
		}
		s.followPart(holding{in, s.element(h.path, in.Index, in.Parent()), false}, 0)
	case *ssa.Range:
		h.path.anyKey = true
		for _, user := range *in.Referrers() {
			if next, ok := user.(*ssa.Next); ok {
				s.followPart(holding{next, s.onward(h.path, inside), false}, 2)
			}
		}
	case *ssa.Slice:
		if isSlice {
			h.path.anyKey, h.path.showsSpare = true, h.path.showsSpare || in.High != nil || in.Max != nil
			s.follow(holding{in, h.path, false})
		}
		return isSlice
	case *ssa.Convert:
		return gotype.Is(in.Type(), types.IsString) && s.leaveElements(h.path)
	default:
		return false
	}
	return true
}

// element notes an index or a key that a function uses, and returns the path of the elements.
func (s *accessSearch) element(whole *access, key ssa.Value, function *ssa.Function) *access {
	whole.isUsed, whole.anyKey = true, whole.anyKey || !s.addKey(&whole.keys, key, function)
	return s.onward(whole, inside)
}

// leaveElements leaves all the elements of a slice to the types. It reports false for a string.
func (s *accessSearch) leaveElements(whole *access) bool {
	_, isSlice := whole.typ.(*types.Slice)
	if isSlice {
		elements := s.onward(whole, inside)
		whole.anyKey, elements.isUsed, elements.isLeft = true, true, true
	}
	return isSlice
}
