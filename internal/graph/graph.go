// Package graph finds the cycles of a call graph.
//
// The printer trusts it. It is right because the node that the first search finishes last is in a component that no
// edge enters. The second search follows edges backward from there, so it finds just that component, and then the
// same holds of the rest.
package graph

import "slices"

// Components numbers the strongly connected components of a graph, so that no edge
// leads to a lower number. It is Kosaraju's two searches. Neither uses the Go stack,
// since a chain of calls can be long.
func Components(edges [][]int) []int {
	reverse := make([][]int, len(edges))
	for from, targets := range edges {
		for _, to := range targets {
			reverse[to] = append(reverse[to], from)
		}
	}
	var order []int
	seen, rest := make([]bool, len(edges)), slices.Clone(edges)
	for i := range edges {
		search(i, rest, seen, func(node int) { order = append(order, node) })
	}
	clear(seen)
	components := make([]int, len(edges))
	for i := range order {
		search(order[len(order)-1-i], reverse, seen, func(node int) { components[node] = i })
	}
	return components
}

// search calls finish on each node newly reached from root, children first. It uses
// up the edges that it follows.
func search(root int, edges [][]int, seen []bool, finish func(int)) {
	if seen[root] {
		return
	}
	seen[root] = true
	for stack := []int{root}; len(stack) > 0; {
		top := stack[len(stack)-1]
		if len(edges[top]) == 0 {
			finish(top)
			stack = stack[:len(stack)-1]
			continue
		}
		next := edges[top][0]
		edges[top] = edges[top][1:]
		if !seen[next] {
			seen[next] = true
			stack = append(stack, next)
		}
	}
}
