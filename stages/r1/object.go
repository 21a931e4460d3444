package r1

import (
	"cmp"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// An object is one that the source has allocated. Unlike any other value it is changed in place, so
// each change is written on a trail, by which it can be taken back.
type object struct {
	// reference is the value that refers to the whole of it.
	reference value
	// cells has those that are set, in the order of their paths' numbers.
	cells []cell
	// published holds the object once the residual has built it. Its cells then mean nothing.
	published *local

	// What follows is scratch space for the walk whose mark is in visited.
	visited mark
	number  int
	copy    *object
	// escaped is the mark of the last merge in which the object could not stay virtual.
	escaped mark
}

type cell struct {
	path  *path
	value value
}

// A path leads from an object to a place in it. Equal paths are the same pointer.
type path struct {
	// The last step is the field or the element that glue gives of the parent.
	parent *path
	glue   *glue
	index  uint32

	number   int
	children map[pathStep]*path
	// inArray says that some step is to an element.
	inArray bool
	// store is the glue that sets the cell at the end of the path, once any has.
	store *glue
}

type pathStep struct {
	glue  *glue
	index uint32
}

func (p *path) cellType() *core.Type { return p.store.Params[1] }

func (s *specializer) pathTo(parent *path, g *glue, index uint32) *path {
	child := parent.children[pathStep{g, index}]
	if child == nil {
		if parent.children == nil {
			parent.children = map[pathStep]*path{}
		}
		s.paths++
		child = &path{
			parent: parent, glue: g, index: index, number: s.paths,
			inArray: parent.inArray || g.Operation == core.OpElement,
		}
		parent.children[pathStep{g, index}] = child
	}
	return child
}

func newObject(g *glue, count uint32) *object {
	o := &object{}
	o.reference.parts = &parts{outline: outline{glue: g, length: count, hasObject: true}, object: o, path: g.whole}
	return o
}

func (o *object) isVirtual() bool { return o.published == nil }

// find returns the position that a cell has among those that are set, or would have.
func (o *object) find(p *path) (position int, isSet bool) {
	return slices.BinarySearchFunc(o.cells, p.number, func(c cell, number int) int {
		return cmp.Compare(c.path.number, number)
	})
}

// load returns what a cell of type t holds.
func (o *object) load(p *path, t *core.Type) value {
	if i, isSet := o.find(p); isSet {
		return o.cells[i].value
	}
	return zeroOf(t)
}

// A change is an entry of the trail. With no path, it is the publishing of the object.
type change struct {
	object *object
	cell
	wasSet bool
}

// store sets a cell, unless that would be one too many.
func (s *specializer) store(o *object, p *path, v value) (isDone bool) {
	i, isSet := o.find(p)
	switch {
	case isSet:
		s.trail = append(s.trail, change{o, o.cells[i], true})
		o.cells[i].value = v
	case len(o.cells) >= core.MaxCells:
		return false
	default:
		s.trail = append(s.trail, change{object: o, cell: cell{path: p}})
		o.cells = slices.Insert(o.cells, i, cell{p, v})
	}
	return true
}

// rollBack takes back all changes but the first so many.
func (s *specializer) rollBack(changes int) {
	for _, c := range slices.Backward(s.trail[changes:]) {
		if c.path == nil {
			c.object.published = nil
			continue
		}
		i, _ := c.object.find(c.path)
		if c.wasSet {
			c.object.cells[i].value = c.value
		} else {
			c.object.cells = slices.Delete(c.object.cells, i, i+1)
		}
	}
	s.trail = s.trail[:changes]
}

// A mark tells one walk over objects from every other.
type mark uint64

func (s *specializer) newMark() mark {
	s.lastMark++
	return s.lastMark
}

// visit reports whether a walk comes to o for the first time.
func (o *object) visit(walk mark) bool {
	isFirst := o.visited != walk
	o.visited = walk
	return isFirst
}

// eachObject meets the virtual objects that v leads to. It goes on through the cells of those for
// which enter returns true.
func (s *specializer) eachObject(v value, enter func(*object) bool) {
	switch {
	case !v.hasObject():
	case !v.isObject():
		for _, field := range v.parts.fields {
			s.eachObject(field, enter)
		}
	case v.parts.object.isVirtual() && enter(v.parts.object):
		s.steps += uint64(len(v.parts.object.cells) / cellsPerStep)
		for _, c := range v.parts.object.cells {
			s.eachObject(c.value, enter)
		}
	}
}

// cellsPerStep is how many cells a walk passes for the cost of a step.
const cellsPerStep = 16
