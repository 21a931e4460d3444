package graph

import "testing"

// Each bit of a number says whether a graph of four nodes has one of its sixteen edges.
func TestEveryGraphOfFourNodes(t *testing.T) {
	const nodes = 4
	for bits := range 1 << (nodes * nodes) {
		edges := make([][]int, nodes)
		var leadsTo [nodes][nodes]bool
		for edge := range nodes * nodes {
			from, to := edge/nodes, edge%nodes
			if bits>>edge&1 == 1 {
				edges[from], leadsTo[from][to] = append(edges[from], to), true
			}
		}
		for through := range nodes {
			for pair := range nodes * nodes {
				from, to := pair/nodes, pair%nodes
				leadsTo[from][to] = leadsTo[from][to] || from == to || leadsTo[from][through] && leadsTo[through][to]
			}
		}
		components := Components(edges)
		for pair := range nodes * nodes {
			from, to := pair/nodes, pair%nodes
			isTogether := leadsTo[from][to] && leadsTo[to][from]
			goesDown := leadsTo[from][to] && components[to] < components[from]
			if goesDown || isTogether != (components[from] == components[to]) {
				t.Fatalf("%v has the components %v", edges, components)
			}
		}
	}
}
