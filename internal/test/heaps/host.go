package heaps

import (
	"fmt"
	"math/rand/v2"

	"github.com/nauxflow/nauxflow/core"
)

// This file is the glue, on Go's own memory. It has no notion of a virtual object, and shares nothing with the
// checker. Every function of it is total: nil stands for one node of the host's, and an index wraps round.

// A value is a core.Value if it is a scalar, and a []value if it is a tuple. A reference is a *node, a *box, a
// *row, a *value that points to a cell, or nil. An array is a *row too.
type value any

type node struct {
	cells [3]value
	row   row
}

type row [rowLength]value

type box struct {
	cell    int
	site    value
	content value
}

func integer(n int) value { return core.I64Value(int64(n)) }

func zeroOf(cell int) value {
	if cell == NumberCell {
		return integer(0)
	}
	return nil
}

func allocate() *node {
	zero := integer(0)
	return &node{cells: [3]value{NumberCell: zero}, row: row{zero, zero, zero}}
}

// A host is all that is outside a program.
type host struct {
	random  *rand.Rand
	nowhere *node
	// seen has every cell that it has been able to reach, in the order that it found them. Its name for a cell, and
	// for a node that starts with that cell, is the position.
	seen  []*value
	names map[*value]int
	// log has what it saw at each effect, and how the program ended.
	log    []string
	rounds int
}

func newHost(seed uint64) *host {
	h := &host{random: rand.New(rand.NewPCG(seed, 1)), nowhere: allocate(), names: map[*value]int{}}
	h.describe(h.nowhere)
	return h
}

// arguments makes those of an entry. They may share memory.
func (h *host) arguments(count int) []value {
	first, second := allocate(), allocate()
	if h.random.IntN(2) == 0 {
		second = first
	}
	first.cells[NextCell] = second
	second.cells[boxCell] = &box{NextCell, integer(-1), first}
	args := []value{integer(h.random.IntN(4)), first, &first.row, second}
	h.describe(first)
	h.scribble()
	return args[:count]
}

func (h *host) name(cell *value) int {
	if _, isSeen := h.names[cell]; !isSeen {
		h.names[cell], h.seen = len(h.seen), append(h.seen, cell)
	}
	return h.names[cell]
}

// describe words a value, and notes the cells that it leads to directly.
func (h *host) describe(v value) string {
	switch v := v.(type) {
	case *node:
		var names []int
		for i := range v.cells {
			names = append(names, h.name(&v.cells[i]), h.name(&v.row[i]))
		}
		return fmt.Sprint("node", names)
	case *value:
		return fmt.Sprint("pointer to ", h.name(v))
	case *box:
		return fmt.Sprintf("box %d at %v of %s", v.cell, v.site, h.describe(v.content))
	}
	return fmt.Sprint(v)
}

// look logs an event, with some values and all the memory that the host can now reach.
func (h *host) look(event string, values ...value) {
	for _, v := range values {
		event += ", " + h.describe(v)
	}
	for i := 0; i < len(h.seen); i++ {
		event += fmt.Sprintf("; %d: %s", i, h.describe(*h.seen[i]))
	}
	h.log = append(h.log, event)
}

// scribble changes the numbers that the host can reach.
func (h *host) scribble() {
	for _, cell := range h.seen {
		if _, isNumber := (*cell).(core.Value); isNumber {
			*cell = integer(h.random.IntN(4))
		}
	}
}

func (h *host) nodeAt(v value) *node {
	if v == nil {
		return h.nowhere
	}
	return v.(*node)
}

func (h *host) cellAt(v value, cell int) *value {
	if v == nil {
		return &h.nowhere.cells[cell]
	}
	return v.(*value)
}

// call runs a function of the glue, other than that of a require.
func (h *host) call(glue int, args []value) value {
	const mostRounds = 6
	switch glue {
	case newNode:
		return allocate()
	case rowField:
		return &h.nodeAt(args[0]).row
	case rowElement, findElement:
		elements, _ := args[0].(*row)
		if elements == nil {
			elements = &h.nowhere.row
		}
		return &elements[uint64(args[1].(core.Value).I64())%rowLength]
	case sameNode, samePointer:
		return core.BoolValue(args[0] == args[1])
	case ShowNode, showBox, showPointer:
		h.look("shown", args...)
		h.scribble()
		return core.Value{}
	case linkNodes:
		h.nodeAt(args[0]).cells[NextCell] = args[1]
		return core.Value{}
	case measureBox:
		if b, isBox := args[0].(*box); isBox {
			return integer(1 + b.cell)
		}
		return integer(0)
	case goesOn:
		h.rounds++
		return core.BoolValue(h.rounds <= mostRounds && h.random.IntN(3) > 0)
	}
	return h.callForCell(glue-glue%10, glue%10, args)
}

func (h *host) callForCell(first, cell int, args []value) value {
	switch first {
	case fieldOfNode:
		return &h.nodeAt(args[0]).cells[cell]
	case loadCell:
		return *h.cellAt(args[0], cell)
	case storeCell:
		*h.cellAt(args[0], cell) = args[1]
		return core.Value{}
	case boxOf:
		return &box{cell, args[0], args[1]}
	}
	if b, isBox := args[0].(*box); isBox && b.cell == cell {
		return b.content
	}
	return zeroOf(cell)
}
