package canon

import "github.com/nauxflow/nauxflow/core"

// A constantTable numbers a program's distinct array constants in order of first
// use. Only that use holds the elements, so a table that a thousand functions
// read is stored once.
type constantTable struct {
	arrays    []*core.Array
	byPointer map[*core.Array]int
	byContent map[Hash]int
}

func (t *constantTable) add(a *core.Array) (number int, isNew bool) {
	if number, ok := t.byPointer[a]; ok {
		return number, false
	}
	if t.byPointer == nil {
		t.byPointer, t.byContent = map[*core.Array]int{}, map[Hash]int{}
	}
	content := HashOf(EncodeValue(arrayOf(a)))
	number, seen := t.byContent[content]
	if !seen {
		number = len(t.arrays)
		t.byContent[content] = number
		t.arrays = append(t.arrays, a)
	}
	t.byPointer[a] = number
	return number, !seen
}

func (w *writer) constant(a *core.Array) {
	number, isNew := w.constants.add(a)
	w.count(number)
	if isNew {
		w.value(arrayOf(a))
	}
}

func (r *reader) constant() *core.Array {
	number, defined := uint64(r.u32()), uint64(len(r.constants.arrays))
	if number < defined {
		return r.constants.arrays[number]
	}
	if number > defined {
		r.malformed("array constant %d comes before constant %d", number, defined)
	}
	value := r.array(r.u8())
	if r.err != nil {
		return nil
	}
	a := ToCore(value).Array()
	if first, isNew := r.constants.add(a); !isNew {
		r.malformed("array constant %d repeats constant %d", number, first)
	}
	return a
}
