package checker

// A trail can undo what has been changed or learnt on the path being followed, so that nothing
// of one arm is taken for true in the next. Each attempt starts a new generation.
type trail struct {
	undoings   []func()
	generation uint64
}

func (t *trail) onUndo(undo func()) { t.undoings = append(t.undoings, undo) }

// tentatively does something, and then undoes its changes.
func (t *trail) tentatively(do func()) {
	t.generation++
	before := len(t.undoings)
	do()
	for i := len(t.undoings) - 1; i >= before; i-- {
		t.undoings[i]()
	}
	t.undoings = t.undoings[:before]
}
