package r0b

import (
	"bufio"
	"io"

	"github.com/nauxflow/nauxflow/canon"
)

// paths has the encoded path of each of a function's nodes, end to end in node
// order. Straight-line code executes consecutive nodes, so its trace is one slice.
type paths struct {
	bytes []byte
	// starts has the offset of each node, and then the length of bytes.
	starts []int
}

func (f *function) encodePaths() {
	starts := make([]int, 1, f.original.Body.NodeCount()+1)
	for n := range f.original.Nodes() {
		starts = append(starts, starts[len(starts)-1]+canon.NodeSize(n.Depth))
	}
	f.paths = paths{make([]byte, 0, starts[len(starts)-1]), starts}
	for _, path := range canon.Nodes(f.original) {
		f.paths.bytes = append(f.paths.bytes, path...)
	}
}

// A trace writes out the nodes executed, a run at a time.
type trace struct {
	out *bufio.Writer
	// The run that is still growing.
	function   *function
	first, end int
}

// newTrace's buffer is small enough to stay in the processor's nearest cache.
func newTrace(to io.Writer) *trace { return &trace{out: bufio.NewWriterSize(to, 16<<10)} }

func (t *trace) add(f *function, first, count int) {
	if f != t.function || first != t.end {
		t.writeRun()
		t.function, t.first = f, first
	}
	t.end = first + count
}

func (t *trace) writeRun() {
	if f := t.function; f != nil {
		if f.paths.starts == nil {
			f.encodePaths()
		}
		_, _ = t.out.Write(f.paths.bytes[f.paths.starts[t.first]:f.paths.starts[t.end]])
	}
}

func (t *trace) close() {
	t.writeRun()
	_ = t.out.Flush()
}
