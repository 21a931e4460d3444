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

// runErrand notes that this side has done an errand, on the path being followed.
func (s *side) runErrand(e errand) {
	if s.errands[e] {
		return
	}
	s.errands[e] = true
	s.onUndo(func() { delete(s.errands, e) })
	if s.isResidual {
		s.newErrands = append(s.newErrands, e)
	}
}

func bufferErrand(t *core.Type, length int64) errand {
	return errand{core.OpMake, integer(length), t.Key()}
}

// addedErrand returns the operation of an errand that the residual has done and the source has
// not, or nil. It is asked at each event.
func (c *checker) addedErrand() *core.Operation {
	for _, e := range c.residual.newErrands {
		if !c.source.errands[e] {
			return e.operation
		}
	}
	c.residual.newErrands = nil
	return nil
}
