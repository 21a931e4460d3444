package gogen

import "testing"

// Shrink makes Go functions tiny for the rest of a test, which must not be parallel, so that
// small programs have doors and split loops.
func Shrink(t *testing.T) {
	group, loop, batch := maxGroupNodes, maxLoopNodes, leastBatch
	maxGroupNodes, maxLoopNodes, leastBatch = 8, 16, 0
	t.Cleanup(func() { maxGroupNodes, maxLoopNodes, leastBatch = group, loop, batch })
}

// Check checks declarations as the printer checks its own, with some imports recorded.
func Check(source string, imports ...string) error {
	f := newFile("p", nil)
	for _, path := range imports {
		f.use(path)
	}
	return f.check([][]byte{[]byte(source)})
}
