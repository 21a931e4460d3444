package gogen

import "testing"

// Shrink makes Go functions tiny for the rest of a test, which must not be parallel, so that
// small programs have doors and split loops.
func Shrink(t *testing.T) {
	group, loop := maxGroupNodes, maxLoopNodes
	maxGroupNodes, maxLoopNodes = 8, 16
	t.Cleanup(func() { maxGroupNodes, maxLoopNodes = group, loop })
}

// Check checks Go as the printer checks its own.
func Check(source string) error { return newFile(nil).check("p", []byte(source)) }
