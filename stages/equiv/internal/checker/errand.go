package checker

import "github.com/nauxflow/nauxflow/core"

// An errand is a silent operation that the generated Go carries out even if nothing uses its
// result, and that could harm there. A pure foreign call is the host's code, which is only
// known to be right for what the source gives it. Joining text, and making a buffer, can use
// up memory. So the residual may drop an errand, share it or put it off, but may not add one.
type errand struct {
	operation *core.Operation
	// operands is the term for the list of them, or the length of a buffer.
	operands term
	// buffer is the type of a buffer that is made.
	buffer core.TypeKey
}

// errands has those that one side has done on the path being followed.
type errands struct {
	done map[errand]bool
	// order lists the keys of done, so that an arm's can be forgotten.
	order []errand
}

func (es *errands) add(e errand) {
	if !es.done[e] {
		es.done[e] = true
		es.order = append(es.order, e)
	}
}

// keepFirst forgets all but the first count.
func (es *errands) keepFirst(count int) {
	for _, e := range es.order[count:] {
		delete(es.done, e)
	}
	es.order = es.order[:count]
}

func bufferErrand(t *core.Type, length int64) errand {
	return errand{core.OpMake, integer(length), t.Key()}
}

// addedErrand returns the operation of an errand that the residual has done and the source has
// not, or nil. It is asked at each event.
func (c *checker) addedErrand() *core.Operation {
	for _, e := range c.residual.errands.order {
		if !c.source.errands.done[e] {
			return e.operation
		}
	}
	c.residual.errands.keepFirst(0)
	return nil
}
