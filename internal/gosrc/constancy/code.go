package constancy

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// This file says, for each kind of instruction, how references flow and what is read and written.

// operand returns any SSA value, as this site sees it.
func (s *site) operand(v ssa.Value) typed {
	switch v := v.(type) {
	case *ssa.Const:
		return typed{value{}, v.Type()}
	case *ssa.Global:
		return typed{s.valueWith(v.Type(), s.variable(s, v)), v.Type()}
	case *ssa.Function:
		if s.literals[v] == nil {
			s.literals[v] = s.newObject()
			s.literals[v].function, s.literals[v].immutable = v, true
		}
		return typed{s.valueWith(v.Type(), s.literals[v].root), v.Type()}
	}
	return typed{s.frame.valueOf(s.analysis, v), v.Type()}
}

func (s *site) read() {
	switch instruction := s.instruction.(type) {
	case *ssa.Call:
		s.dropsResults = len(*instruction.Referrers()) == 0
		if !s.callAside(instruction) {
			s.call(instruction.Common(), s.operand(instruction))
		}
	case *ssa.Defer:
		s.dropsResults = true
		s.call(instruction.Common(), typed{})
	case *ssa.Go:
		s.vary("starts a goroutine")
		s.call(instruction.Common(), typed{})
	case *ssa.Store:
		stored := s.operand(instruction.Val)
		s.through(s.operand(instruction.Addr), func(p *place) { s.store(stored, p) })
	case *ssa.Send:
		s.send(instruction.Chan, instruction.X)
	case *ssa.MapUpdate:
		key, element := s.operand(instruction.Key), s.operand(instruction.Value)
		s.through(s.operand(instruction.Map), func(p *place) {
			s.store(key, p.part(0))
			s.store(element, p.part(1))
		})
	case *ssa.Return:
		for i, result := range instruction.Results {
			s.flow(s.operand(result).value, s.frame.results.part(i))
		}
	case *ssa.Panic:
		// A panic that leaves a step of initialization ends the process. A later one may be recovered anywhere.
		thrown := s.operand(instruction.X).value
		s.flow(thrown, s.panics)
		if s.context == s.later {
			s.escape(thrown, "it is thrown by a panic")
		}
	case *ssa.If, *ssa.Jump, *ssa.RunDefers, *ssa.DebugRef, *ssa.Range:
	case ssa.Value:
		s.compute(instruction, s.operand(instruction))
	default:
		panic("constancy: no rule for the instruction " + instruction.String())
	}
}

// compute reads an instruction that gives a result.
func (s *site) compute(v ssa.Value, result typed) {
	copyOf := func(x ssa.Value) { s.flow(s.operand(x).value, result.value) }
	switch v := v.(type) {
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeChan:
		s.add(result.node, s.allocate().root)
	case *ssa.MakeInterface:
		s.add(result.node, s.box(s.operand(v.X)).root)
	case *ssa.MakeClosure:
		closure := s.newObject()
		closure.function, closure.immutable = v.Fn.(*ssa.Function), true
		for i, binding := range v.Bindings {
			s.flow(s.operand(binding).value, s.valueAt(closure.root.part(i), binding.Type()))
		}
		s.add(result.node, closure.root)

	case *ssa.Phi:
		for _, edge := range v.Edges {
			copyOf(edge)
		}
	case *ssa.ChangeType:
		copyOf(v.X)
	case *ssa.ChangeInterface:
		copyOf(v.X)
	case *ssa.Index:
		copyOf(v.X)
	case *ssa.IndexAddr:
		copyOf(v.X)
	case *ssa.Slice:
		copyOf(v.X)
	case *ssa.SliceToArrayPointer:
		copyOf(v.X)
	case *ssa.Field:
		s.flow(s.operand(v.X).part(v.Field), result.value)
	case *ssa.Extract:
		s.flow(s.operand(v.Tuple).part(v.Index), result.value)
	case *ssa.FieldAddr:
		s.through(s.operand(v.X), func(p *place) { s.add(result.node, p.part(v.Field)) })

	case *ssa.UnOp:
		s.unary(v, result)
	case *ssa.Lookup:
		found := firstResult(result, v.CommaOk)
		s.through(s.operand(v.X), func(p *place) { s.load(p.part(1), found) })
	case *ssa.Next:
		s.next(v, result)
	case *ssa.Select:
		s.choose(v, result)
	case *ssa.TypeAssert:
		s.assert(s.operand(v.X), firstResult(result, v.CommaOk))
	case *ssa.Convert:
		s.convert(s.operand(v.X), result)
	case *ssa.BinOp:
	default:
		panic("constancy: no rule for the expression " + v.String())
	}
}

// firstResult returns the value that an instruction gives, without the bool that may follow it.
func firstResult(result typed, commaOk bool) typed {
	if commaOk {
		return result.member(0)
	}
	return result
}

func (tuple typed) member(i int) typed { return typed{tuple.part(i), partsOf(tuple.typ)[i]} }

func (s *site) unary(v *ssa.UnOp, result typed) {
	switch v.Op {
	case token.MUL:
		s.through(s.operand(v.X), func(p *place) { s.load(p, result) })
	case token.ARROW:
		s.receive(v.X, firstResult(result, v.CommaOk))
	}
}

func (s *site) send(channel, sent ssa.Value) {
	stored := s.operand(sent)
	s.through(s.operand(channel), func(p *place) { s.store(stored, p) })
}

func (s *site) receive(channel ssa.Value, into typed) {
	s.through(s.operand(channel), func(p *place) {
		s.load(p, into)
		s.noteWrite(p.object, value{})
	})
}

// choose reads a select statement. Its result is the case that was chosen, a bool, and all that may be received.
func (s *site) choose(v *ssa.Select, result typed) {
	s.vary("selects among channels")
	received := 2
	for _, state := range v.States {
		if state.Dir == types.SendOnly {
			s.send(state.Chan, state.Send)
		} else {
			s.receive(state.Chan, result.member(received))
			received++
		}
	}
}

// next reads a round of a range statement. Its result is a bool, the key and the element.
func (s *site) next(v *ssa.Next, result typed) {
	if v.IsString {
		return
	}
	s.through(s.operand(v.Iter.(*ssa.Range).X), func(p *place) {
		if !s.isTrusted && !s.isInOrderlyCode() && !s.context.isConstructor {
			s.rangeOverMap(v)
		}
		s.load(p.part(0), result.member(1))
		s.load(p.part(1), result.member(2))
	})
}

func (s *site) assert(asserted, result typed) {
	s.each(asserted.node, func(p *place) {
		held := p.object.boxed
		switch {
		case types.IsInterface(result.typ):
			s.add(result.node, p)
		case held == nil:
			s.noteRead(p.object)
			s.addToAll(result.value, p)
		case types.Identical(held, result.typ):
			s.load(p, result)
		}
	})
}

func (s *site) convert(from, result typed) {
	switch {
	case !isUnsafePointer(from.typ) && !isUnsafePointer(result.typ):
		// Between a string and a slice, which is copied.
		s.through(from, func(p *place) { s.noteRead(p.object) })
		if result.node != nil {
			s.add(result.node, s.allocate().root)
		}
	default:
		s.useUnsafe([]typed{from}, result)
	}
}

// useUnsafe reads an operation of package unsafe. The deterministic packages use it only to avoid a copy.
func (s *site) useUnsafe(operands []typed, result typed) {
	for _, operand := range operands {
		s.through(operand, func(p *place) { s.noteRead(p.object) })
	}
	if s.isTrusted {
		s.addToAll(result.value, s.ownRegion().root)
		return
	}
	s.vary("uses package unsafe")
	for _, operand := range operands {
		s.escape(operand.value, "it is given to package unsafe")
	}
	s.addToAll(result.value, s.outside.root)
}

func isUnsafePointer(t types.Type) bool {
	basic, isBasic := t.Underlying().(*types.Basic)
	return isBasic && basic.Kind() == types.UnsafePointer
}

func (s *site) callBuiltin(name string, call *ssa.CallCommon, args []typed, result typed) {
	switch name {
	case "append":
		s.append(call.Args[0], args, result)
	case "copy":
		s.copyElements(args[1], args[0])
	case "clear", "delete", "close":
		s.through(args[0], func(p *place) { s.noteWrite(p.object, value{}) })
	case "len", "cap":
		if _, isSlice := args[0].typ.Underlying().(*types.Slice); !isSlice {
			s.through(args[0], func(p *place) { s.noteRead(p.object) })
		}
	case "recover":
		s.context.recovers = true
		s.flow(s.panics, result.value)
		if s.context.varies != nil {
			s.addToAll(result.value, s.outside.root)
		}
	case "ssa:wrapnilchk":
		s.flow(args[0].value, result.value)
	case "panic": // only where it is deferred
		s.flow(args[0].value, s.panics)
		s.escape(args[0].value, "it is thrown by a panic")
	case "min", "max", "real", "imag", "complex", "print", "println", "ssa:deferstack":
	default:
		s.useUnsafe(args, result)
	}
}

// append may write to the spare capacity of its first operand, or else makes a new array.
func (s *site) append(first ssa.Value, args []typed, result typed) {
	grown := typed{s.valueWith(result.typ, s.allocate().root), result.typ}
	s.copyElements(args[0], grown)
	s.copyElements(args[1], grown)
	s.flow(grown.value, result.value)
	// With nothing to add, even a slice that is full is returned as it is. But one with no capacity leads nowhere.
	if !hasNoCapacity(first) {
		s.flow(args[0].value, result.value)
	}
	if !isFull(first) {
		s.copyElements(args[1], args[0])
	}
}

// isFull reports whether a slice is written as s[low:n:n], and so has no spare capacity.
func isFull(slice ssa.Value) bool {
	cut, isCut := slice.(*ssa.Slice)
	if !isCut || cut.Max == nil {
		return false
	}
	high, highIsConstant := cut.High.(*ssa.Const)
	limit, limitIsConstant := cut.Max.(*ssa.Const)
	return cut.High == cut.Max || highIsConstant && limitIsConstant && high.Int64() == limit.Int64()
}

// hasNoCapacity reports whether a slice is written as s[:0:0].
func hasNoCapacity(slice ssa.Value) bool {
	if !isFull(slice) {
		return false
	}
	limit, isConstant := slice.(*ssa.Slice).Max.(*ssa.Const)
	return isConstant && limit.Int64() == 0
}

// copyElements copies from a slice or a string to a slice.
func (s *site) copyElements(from, to typed) {
	element := typed{s.newValue(targetOf(to.typ)), targetOf(to.typ)}
	s.through(from, func(p *place) { s.load(p, element) })
	s.through(to, func(p *place) { s.store(element, p) })
}
