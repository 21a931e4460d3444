package testgen

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

func (s *scope) addLetOfX2() {
	switch roll := s.IntN(60); {
	case roll < 12:
		t := s.bufferType()
		s.operate(t, core.OpSet, s.operand(t), s.index(), s.operand(t.ElementRead()))
	case roll < 22:
		t := s.bufferType()
		s.read(s.borrowed(t), t, s.index())
	case roll < 24:
		t := s.bufferType()
		s.length(s.borrowed(t), t)
	case roll < 31:
		s.addView()
	case roll < 39:
		s.addOperation(plainOperations)
	case roll < 45:
		s.addOperation(libraryOperations)
	case roll == 45 && s.oneIn(3):
		s.addDeepCall()
	case roll < 49:
		s.addMachine()
	case s.profile == Foreign && roll < 53:
		s.foreign(core.OpForeign, s.typeWithoutBuffer(), core.I64, handle)
	case s.profile == Foreign:
		canLend := func(t *core.Type) bool { return !t.HasBuffer() || t.Kind() == core.KindBuffer }
		s.foreign(core.OpForeignStep, s.typeWithoutBuffer(), s.typeWhere(canLend))
	}
}

// bufferType prefers that of a buffer in scope.
func (s *scope) bufferType() *core.Type {
	for _, l := range slices.Backward(s.locals) {
		if l.Type.Kind() == core.KindBuffer && !s.oneIn(4) {
			return l.Type
		}
	}
	return s.typeWhere(func(t *core.Type) bool { return t.Kind() == core.KindBuffer })
}

func (s *scope) typeWithoutBuffer() *core.Type {
	return s.typeWhere(func(t *core.Type) bool { return !t.HasBuffer() })
}

// makeBuffer gives most buffers a known length.
func (s *scope) makeBuffer(t *core.Type) core.Operand {
	length := literal(positions + s.IntN(3))
	switch s.IntN(20) {
	case 0, 1:
		length = s.apply(core.I64AddWrapping, s.apply(core.I64And, s.operand(core.I64), literal(7)), literal(3))
	case 2:
		length = literal(inputs.Pick(s.Source, []int{-1, 0, 1, 2000, core.MaxBufferLength + 1}))
	}
	return s.operate(t, core.OpMake, length, s.operand(t.ElementRead()))
}

func (s *scope) addView() {
	t := s.arrayType()
	array := s.operand(t)
	switch s.IntN(7) {
	case 0, 1:
		s.operate(t, core.OpTake, array, s.index())
	case 2, 3:
		s.operate(t, core.OpDrop, array, s.index())
	case 4: // reach past the length, as far as the capacity
		s.operate(t, core.OpTake, array, s.operate(core.I64, core.OpCap, array))
	case 5:
		s.operate(t, core.OpClip, array)
	default:
		s.length(array, t)
	}
}

// An overload is an operation with types that it takes and gives.
type overload struct {
	operation *core.Operation
	params    []*core.Type
	result    *core.Type
}

// These are found by trying the types on core's operations, so that a new one needs no entry here.
var plainOperations, libraryOperations = func() (plain, library []overload) {
	lists := [][]*core.Type{nil}
	for i := 0; len(lists[i]) < 3; i++ {
		for _, t := range []*core.Type{core.Bool, core.I64, core.F64, core.Text, octets} {
			lists = append(lists, append(slices.Clone(lists[i]), t))
		}
	}
	for _, o := range core.Operations() {
		if o.IsForeign() || o == core.OpPeek || o == core.OpMake {
			continue
		}
		for _, params := range lists {
			found := overload{o, params, o.Result(params, nil)}
			switch {
			case found.result == nil:
			case o.Library() == nil:
				plain = append(plain, found)
			default:
				library = append(library, found)
			}
		}
	}
	return plain, library
}()

func (s *scope) addOperation(among []overload) {
	o := inputs.Pick(s.Source, among)
	s.operate(o.result, o.operation, s.operands(o.params)...)
}

// foreign calls the host's function that has a signature. Only the last parameter may hold a buffer.
func (s *scope) foreign(o *core.Operation, result *core.Type, params ...*core.Type) core.Operand {
	signature := core.SumOf(o.String(), constructor("Takes", params...), constructor("Gives", result)).Key()
	if _, ok := s.foreignNumbers[signature]; !ok {
		s.foreignNumbers[signature] = int64(len(s.foreignNumbers))
	}
	args := []core.Operand{core.Literal(core.I64Value(s.foreignNumbers[signature]))}
	for _, t := range params {
		args = append(args, s.borrowed(t))
	}
	return s.operate(result, o, args...)
}

func (s *scope) raise() core.Block {
	faults := []core.Fault{core.Panic, core.Panic, core.Bail, core.Bail, core.Bounds, core.Overflow}
	exit := core.Exit{Kind: core.Raise, Fault: inputs.Pick(s.Source, faults), Args: []core.Operand{literal(s.IntN(3))}}
	return core.Block{Lets: s.lets, Exit: exit}
}
