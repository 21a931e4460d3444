package r0b

import (
	"bytes"

	"github.com/nauxflow/nauxflow/stages/r0a"
)

// Trace returns the part of B2's evaluation that lists the nodes executed.
func Trace(a *r0a.Admitted) ([]byte, error) {
	var b bytes.Buffer
	m := newMachine(a)
	m.trace = newTrace(&b)
	_, err := newWalk(m, a).run()
	m.trace.close()
	return b.Bytes(), err
}
