package canon

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"

	"github.com/nauxflow/nauxflow/core"
)

const (
	nodeDomain = nauxPrefix + "binding-time-node:b0:v1\x00"
	// A Node is its length, the domain, the function, the count of steps and the steps.
	nodeFunctionAt = 4 + len(nodeDomain)
	nodeStepsAt    = nodeFunctionAt + 8
	stepSize       = 5
)

// A Node is the path of a node, encoded as the artifacts hold it, with its length
// in front. Paths make up most of a certificate and nearly all of an evaluation,
// so they are compared and copied in this form.
type Node []byte

// NodeSize returns the length of a [Node] whose path has this many steps.
func NodeSize(depth int) int { return nodeStepsAt + depth*stepSize }

// Nodes yields every node of f, in node order, with its encoded path, which is good
// until the next one.
func Nodes(f *core.Function) iter.Seq2[core.Node, Node] {
	return func(yield func(core.Node, Node) bool) {
		path := bodyNode(f.ID)
		for n := range f.Nodes() {
			if n.Depth > 0 {
				path = path.enter(n.Depth, n.Step)
			}
			if !yield(n, path) {
				return
			}
		}
	}
}

func bodyNode(id core.FunctionID) Node {
	w := &writer{}
	w.nested(func() {
		w.b = append(w.b, nodeDomain...)
		w.u32(uint32(id))
		w.count(0)
	})
	return w.b
}

// enter cuts n to depth-1 steps and adds one, in place.
func (n Node) enter(depth int, step core.Step) Node {
	n = binary.BigEndian.AppendUint32(append(n[:NodeSize(depth-1)], byte(step.Field)), step.Index)
	binary.BigEndian.PutUint32(n, uint32(len(n)-4))
	binary.BigEndian.PutUint32(n[nodeStepsAt-4:], uint32(depth))
	return n
}

func (n Node) function() core.FunctionID {
	return core.FunctionID(binary.BigEndian.Uint32(n[nodeFunctionAt:]))
}

// Path decodes n.
func (n Node) Path() core.Path {
	p := core.Path{Function: n.function()}
	for at := nodeStepsAt; at < len(n); at += stepSize {
		p.Steps = append(p.Steps, core.Step{Field: core.Field(n[at]), Index: binary.BigEndian.Uint32(n[at+1:])})
	}
	return p
}

func (n Node) String() string { return n.Path().String() }

// Compare orders nodes by function and then by path, which is node order.
func (n Node) Compare(m Node) int {
	return cmp.Or(cmp.Compare(n.function(), m.function()), bytes.Compare(n[nodeStepsAt:], m[nodeStepsAt:]))
}

// node reads a Node, which shares the reader's bytes.
func (r *reader) node() Node {
	start := r.at
	r.take(uint64(r.u32()))
	if r.err != nil {
		return nil
	}
	n := Node(r.b[start:r.at:r.at])
	if len(n) < nodeStepsAt || string(n[4:nodeFunctionAt]) != nodeDomain ||
		uint64(len(n)-nodeStepsAt) != stepSize*uint64(binary.BigEndian.Uint32(n[nodeStepsAt-4:])) {
		r.malformed("the path of a node has the wrong domain or length")
		return nil
	}
	for at := nodeStepsAt; at < len(n); at += stepSize {
		if core.Field(n[at]) > core.TailCallArgument {
			r.malformed("%d is no field of a node", n[at])
			return nil
		}
	}
	return n
}
