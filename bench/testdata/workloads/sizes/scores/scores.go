// Package scores adds up the points of all the rules that an order meets.
package scores

import (
	"strings"

	"workloads/internal/made"
)

type order struct {
	country, email string
	total, items   int
}

type condition struct {
	field, op, text string
	number          int
}

type rule struct {
	all    []condition
	points int
}

func build(n int) (table []rule) {
	r, words := made.Rand(), made.Words(40)
	for range n {
		word := words[r.IntN(len(words))]
		choices := []condition{
			{field: "country", op: "is", text: word[:2]},
			{field: "email", op: "ends", text: word},
			{field: "total", op: "over", number: r.IntN(1000)},
			{field: "items", op: "under", number: r.IntN(20)},
		}
		table = append(table, rule{[]condition{choices[r.IntN(4)], choices[r.IntN(4)]}, 1 + r.IntN(9)})
	}
	return table
}

func (c condition) holds(o order) bool {
	text, number := o.country, o.total
	switch c.field {
	case "email":
		text = o.email
	case "items":
		number = o.items
	}
	switch c.op {
	case "is":
		return text == c.text
	case "ends":
		return strings.HasSuffix(text, c.text)
	case "over":
		return number > c.number
	}
	return number < c.number
}

func find(table []rule, o order) (points int) {
rules:
	for _, r := range table {
		for _, c := range r.all {
			if !c.holds(o) {
				continue rules
			}
		}
		points += r.points
	}
	return points
}
