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

// A trace writes out the nodes executed, a run at a time. The machine fills batches
// of runs, and another goroutine writes them.
type trace struct {
	batch       [][]byte
	full, empty chan [][]byte
	// The run that is still growing.
	function   *function
	first, end int
}

func newTrace(to io.Writer) *trace {
	const batches, runs = 4, 4096
	t := &trace{full: make(chan [][]byte, batches), empty: make(chan [][]byte, batches)}
	for range batches {
		t.empty <- make([][]byte, 0, runs)
	}
	t.batch = <-t.empty
	go func() {
		defer close(t.empty)
		out := bufio.NewWriterSize(to, 16<<10) // small enough to stay in the processor's nearest cache
		for batch := range t.full {
			for _, run := range batch {
				_, _ = out.Write(run)
			}
			t.empty <- batch[:0]
		}
		_ = out.Flush()
	}()
	return t
}

func (t *trace) add(f *function, first, count int) {
	if f != t.function || first != t.end {
		t.endRun()
		t.function, t.first = f, first
	}
	t.end = first + count
}

func (t *trace) endRun() {
	f := t.function
	if f == nil {
		return
	}
	if f.paths.starts == nil {
		f.encodePaths()
	}
	if len(t.batch) == cap(t.batch) {
		t.full <- t.batch
		t.batch = <-t.empty
	}
	t.batch = append(t.batch, f.paths.bytes[f.paths.starts[t.first]:f.paths.starts[t.end]])
}

// close returns once all is written.
func (t *trace) close() {
	t.endRun()
	t.full <- t.batch
	close(t.full)
	for range t.empty { // the writer closes it last
	}
}
