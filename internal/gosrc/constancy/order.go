package constancy

import (
	"cmp"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// This file decides when a step of initialization is the same in every process although it ranges over a map: if the
// loop does the same in any order (rounds.go), if what it gives is sorted at once, or if it only fills a field that
// nothing reads.

const inAnyOrder = "ranges over a map, in an order that differs from run to run"

// rangeOverMap reads a round of a loop over a map.
func (s *site) rangeOverMap(next *ssa.Next) {
	if s.context.varies != nil {
		return
	}
	// Which rounds come before one that panics depends on the order.
	s.context.mayPanic = cmp.Or(s.context.mayPanic, doubtAt(s.pos, inAnyOrder))
	switch s.orderOf(next) {
	case orderMatters:
		s.vary(inAnyOrder)
	case orderMattersUnlessDistinct:
		s.context.inverted = append(s.context.inverted, s)
	}
}

// checkInversions marks the steps which use the elements of a map as keys, unless those are distinct.
func (a *analysis) checkInversions(contexts []*context) {
	for _, c := range contexts {
		for _, loop := range c.inverted {
			for _, p := range loop.operand(loop.instruction.(*ssa.Next).Iter.(*ssa.Range).X).node.places {
				if !a.hasDistinctElements(p.object) {
					loop.vary(inAnyOrder)
				}
			}
		}
	}
}

// hasDistinctElements reports whether a map is only ever given constant elements, each under one constant key.
func (a *analysis) hasDistinctElements(o *object) bool {
	_, isMade := o.madeBy.(*ssa.MakeMap)
	setBy := map[string]ssa.Instruction{}
	for _, e := range a.effects {
		if e.into != o {
			continue
		}
		update, isUpdate := e.at.(*ssa.MapUpdate)
		if !isUpdate || exactValue(update.Key) == "" || exactValue(update.Value) == "" {
			return false
		}
		if other := setBy[exactValue(update.Value)]; other != nil && other != e.at {
			return false
		}
		setBy[exactValue(update.Value)] = e.at
	}
	return isMade
}

// exactValue returns the text of a constant bool, integer or string, and "" for any other value.
func exactValue(v ssa.Value) string {
	known, isConstant := v.(*ssa.Const)
	if !isConstant || known.Value == nil || !isExact(v.Type()) {
		return ""
	}
	if isOfKind(v.Type(), types.IsInteger) {
		return constant.ToInt(known.Value).ExactString()
	}
	return known.Value.ExactString()
}

// isExact reports whether equal values of a type cannot be told apart, as 0 and -0 can.
func isExact(t types.Type) bool { return isOfKind(t, types.IsBoolean|types.IsInteger|types.IsString) }

func isOfKind(t types.Type, kinds types.BasicInfo) bool {
	basic, isBasic := t.Underlying().(*types.Basic)
	return isBasic && basic.Info()&kinds != 0
}

// isSortedAtOnce reports whether this call of a function is the inner one of slices.Sorted(maps.Keys(m)) or its like.
func (s *site) isSortedAtOnce(function *ssa.Function) bool {
	inner, isCall := s.instruction.(*ssa.Call)
	if !isCall || inner.Call.StaticCallee() != function ||
		!startsWithAny(function.String(), "maps.Keys[ maps.Values[") {
		return false
	}
	outer, isCall := onlyUser(inner).(*ssa.Call)
	return isCall && strings.HasPrefix(calleeName(outer), "slices.Sorted[") && isExact(targetOf(outer.Type()))
}

// onlyUser returns the one instruction that uses a value, or nil.
func onlyUser(v ssa.Value) ssa.Instruction {
	if users := *v.Referrers(); len(users) == 1 {
		return users[0]
	}
	return nil
}

// calleeName returns the name of the function or the builtin that a call names, or "".
func calleeName(call *ssa.Call) string {
	switch callee := call.Call.Value.(type) {
	case *ssa.Builtin:
		return callee.Name()
	case *ssa.Function:
		return callee.String()
	}
	return ""
}

// An unorderedField may differ from one process to the next. That spoils its object only if some code reads it.
type unorderedField struct {
	*place
	pos token.Pos
}

// callAside reads the call in x.field = f(...), if the order of a map may show in what f gives. The call then runs in
// a context of its own, which varies, so that it spoils only that field and what it writes. It reports false, and
// does nothing, for any other call.
func (s *site) callAside(call *ssa.Call) bool {
	store, isStored := onlyUser(call).(*ssa.Store)
	callee := call.Call.StaticCallee()
	if s.context.varies != nil || s.context.isConstructor || !isStored || s.holdsReference(call.Type()) {
		return false
	}
	field, isField := store.Addr.(*ssa.FieldAddr)
	// The standard library's own variables may be handed out, and then their readers are not followed.
	if !isField || callee == nil || s.isStandard(packageOf(callee)) || s.isOfLibrary() || !s.showsOrder(callee) {
		return false
	}
	s.through(s.operand(field.X), func(p *place) {
		if p.object.region != nil {
			s.vary(inAnyOrder)
		}
		s.unordered = append(s.unordered, unorderedField{p.part(field.Field), s.pos})
	})
	if s.context.aside == nil {
		s.context.aside = &context{
			first: s.context.first, last: s.context.last, varies: doubtAt(s.pos, inAnyOrder), isAside: true,
		}
	}
	s.context.mayPanic = s.context.aside.varies
	aside := *s
	aside.context = s.context.aside
	aside.call(call.Common(), typed{})
	return true
}

// isOfLibrary reports whether the analysis is of a package of the standard library.
func (a *analysis) isOfLibrary() bool {
	for pkg := range a.home {
		if a.isStandard(pkg) {
			return true
		}
	}
	return false
}

// showsOrder reports whether a function has a loop over a map, whose order may matter.
func (p *Program) showsOrder(function *ssa.Function) bool {
	isSuchALoop := func(instruction ssa.Instruction) bool {
		next, isNext := instruction.(*ssa.Next)
		return isNext && !next.IsString && p.orderOf(next) == orderMatters
	}
	hasOne := func(block *ssa.BasicBlock) bool { return slices.ContainsFunc(block.Instrs, isSuchALoop) }
	return hasBody(function) && slices.ContainsFunc(function.Blocks, hasOne)
}

// readOfUnordered returns a doubt if any code may read a field of an object that depends on the order of a map.
func (a *analysis) readOfUnordered(o *object) *Doubt {
	for _, field := range a.unordered {
		if field.object == o && (a.wholeReads[o] || a.isLoaded(o.root, field.place)) {
			return doubtAt(field.pos, "its initialization "+inAnyOrder)
		}
	}
	return nil
}

// isLoaded reports whether any code loads some of a field, by a load of a place or of one of its parts.
func (a *analysis) isLoaded(from, field *place) bool {
	if a.loaded[from] && (from.contains(field) || field.contains(from)) {
		return true
	}
	for _, part := range from.parts {
		if a.isLoaded(part, field) {
			return true
		}
	}
	return false
}

// readAll notes that code which is not followed may read all that an object leads to.
func (a *analysis) readAll(o *object) {
	for _, reached := range reachedFrom(o) {
		a.wholeReads[reached] = true
	}
}
