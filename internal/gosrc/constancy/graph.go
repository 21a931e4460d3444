package constancy

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// An object is all the memory that one instruction allocates in one context, or a package-level variable.
type object struct {
	root *place
	// holds has all that the object's references point to. Each of them may also point to what is in filling.
	holds, filling *node
	// immutable says that no code can write the object itself, though it may write what the object leads to.
	immutable bool

	// boxed is the type of the value in an interface, and function is the code of a closure. The parts of a
	// closure's root are its free variables.
	boxed    types.Type
	function *ssa.Function
	// region is set if the object is memory of many types, whose making was not followed.
	region *region

	// madeBy is the instruction that allocates it, if there is one.
	madeBy ssa.Instruction

	// escape says how the object first got to the outside, if it has.
	escape *Doubt
	// writes has the first write in each context. Allocating the object is one.
	writes []write
}

// A region is memory that is known only by its types. Its object's root stands for a reference to any of it.
type region struct {
	// byType has the place that stands for all its values of each type.
	byType typeutil.Map
	// contents, if set, lists what its interfaces and function values can be.
	contents *Contents
	// isOfLibrary says that the standard library made it, and given has the arguments that it may have kept.
	isOfLibrary bool
	given       []typed
}

type write struct {
	by *context
	at *site
}

// A place is an object or one of its fields, however deep.
type place struct {
	object *object
	parts  map[int]*place
	// content is what the place points to, if it is a reference. Use [graph.contentOf].
	content *node
}

// contains reports whether a place is another, or has it as a part.
func (p *place) contains(other *place) bool {
	for _, part := range p.parts {
		if part.contains(other) {
			return true
		}
	}
	return p == other
}

func (p *place) part(i int) *place {
	if p.parts == nil {
		p.parts = map[int]*place{}
	}
	if p.parts[i] == nil {
		p.parts[i] = &place{object: p.object}
	}
	return p.parts[i]
}

// as returns the place that a reference to memory of type t means.
func (p *place) as(t types.Type) *place {
	region := p.object.region
	if region == nil || p != p.object.root {
		return p
	}
	t = withoutArrays(t)
	known, isKnown := region.byType.At(t).(*place)
	if !isKnown {
		known = &place{object: p.object}
		region.byType.Set(t, known)
	}
	return known
}

// A node is the set of places that a reference may point to.
type node struct {
	// typ is the type of the reference, if the node is that of a value and not of memory.
	typ    types.Type
	places []*place
	has    map[*place]bool
	// Each of the first passed places has been given to every watcher.
	passed   int
	watchers []func(*place)
}

// A value has a node for each reference in a Go value. Either it is a reference, or it has the parts of a struct or
// a tuple, or it holds no reference and is empty.
type value struct {
	node  *node
	parts []value
}

// A typed is a value and its type.
type typed struct {
	value
	typ types.Type
}

func (v value) part(i int) value {
	if v.parts == nil {
		return value{}
	}
	return v.parts[i]
}

func (v value) nodes() []*node {
	if v.node != nil {
		return []*node{v.node}
	}
	var all []*node
	for _, part := range v.parts {
		all = append(all, part.nodes()...)
	}
	return all
}

// A graph holds objects, and passes places from node to node until none grows.
type graph struct {
	*Program
	objects []*object
	// grown has the nodes with places that their watchers have not seen.
	grown []*node
	// work counts the times that a watcher was given a place, and other steps by what they cost beside that.
	work int
	// standIn, if set, gives the place that a reference of some type points to in place of another.
	standIn func(types.Type, *place) *place
}

// mostWork bounds one analysis, whose time could be cubic in the size of the code. One that passes it shows nothing.
const mostWork = 20_000_000

const tooLarge = "there is too much code to follow"

func (g *graph) gaveUp() bool { return g.work > mostWork }

func (g *graph) newObject() *object {
	made := &object{holds: &node{}, filling: &node{}}
	made.root = &place{object: made}
	g.objects = append(g.objects, made)
	return made
}

// newRegion returns a region whose references all point back into it.
func (g *graph) newRegion() *object {
	made := g.newObject()
	made.region = &region{}
	g.add(made.filling, made.root)
	return made
}

// box returns what an interface that holds a value points to.
func (g *graph) box(held typed) *object {
	made := g.newObject()
	made.boxed, made.immutable = held.typ, true
	g.flow(held.value, g.valueAt(made.root, held.typ))
	return made
}

// pointerTo returns a reference to an object.
func (g *graph) pointerTo(o *object) value {
	pointer := value{node: &node{}}
	g.add(pointer.node, o.root)
	return pointer
}

func (g *graph) newValue(t types.Type) value {
	if !g.holdsReference(t) {
		return value{}
	}
	var made value
	for _, part := range partsOf(t) {
		made.parts = append(made.parts, g.newValue(part))
	}
	if made.parts == nil {
		made.node = &node{typ: innermost(t)}
	}
	return made
}

// valueWith returns a value each of whose references points to one place.
func (g *graph) valueWith(t types.Type, p *place) value {
	made := g.newValue(t)
	g.addToAll(made, p)
	return made
}

func (g *graph) add(n *node, p *place) {
	if g.standIn != nil && n.typ != nil {
		p = g.standIn(n.typ, p)
	}
	if n.has[p] {
		return
	}
	if n.has == nil {
		n.has = map[*place]bool{}
	}
	if n.passed == len(n.places) {
		g.grown = append(g.grown, n)
	}
	n.has[p], n.places = true, append(n.places, p)
}

func (g *graph) addToAll(v value, p *place) {
	for _, n := range v.nodes() {
		g.add(n, p)
	}
}

// each calls a function for every place that a node has or will have. The node may be nil.
func (g *graph) each(n *node, watcher func(*place)) {
	if n == nil {
		return
	}
	n.watchers = append(n.watchers, watcher)
	g.work += n.passed
	for _, p := range n.places[:n.passed] {
		watcher(p)
	}
}

// flow makes a value point to all that another of its type does. An empty one is a constant, such as nil.
func (g *graph) flow(from, to value) {
	if to.node != nil {
		g.each(from.node, func(p *place) { g.add(to.node, p) })
	}
	for i, part := range to.parts {
		g.flow(from.part(i), part)
	}
}

func (g *graph) contentOf(p *place) *node {
	if p.content == nil {
		p.content = &node{}
		g.flow(value{node: p.content}, value{node: p.object.holds})
		g.flow(value{node: p.object.filling}, value{node: p.content})
	}
	return p.content
}

// valueAt returns the value of type t that is stored in a place. What flows to it is stored there.
func (g *graph) valueAt(p *place, t types.Type) value {
	if !g.holdsReference(t) {
		return value{}
	}
	var stored value
	for i, part := range partsOf(t) {
		stored.parts = append(stored.parts, g.valueAt(p.part(i), part))
	}
	if stored.parts == nil {
		stored.node = g.contentOf(p)
	}
	return stored
}

// settle passes on every place that has been added.
func (g *graph) settle() {
	for len(g.grown) > 0 && !g.gaveUp() {
		n := g.grown[0]
		g.grown = g.grown[1:]
		for n.passed < len(n.places) {
			p := n.places[n.passed]
			n.passed++
			g.work += len(n.watchers)
			for _, watcher := range n.watchers {
				watcher(p)
			}
		}
	}
}

// reachedFrom lists some objects and all that they lead to, the nearest first.
func reachedFrom(roots ...*object) []*object {
	seen := map[*object]bool{}
	var reached []*object
	visit := func(o *object) {
		if !seen[o] {
			seen[o], reached = true, append(reached, o)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	for i := 0; i < len(reached); i++ {
		for _, p := range reached[i].holds.places {
			visit(p.object)
		}
	}
	return reached
}

// An objectSet is some objects.
type objectSet map[*object]bool

// leadingTo returns some objects, and all of the others that lead to them.
func leadingTo(targets, others []*object) objectSet {
	holders := map[*object][]*object{}
	for _, o := range others {
		for _, p := range o.holds.places {
			holders[p.object] = append(holders[p.object], o)
		}
	}
	leading := objectSet{}
	for i := 0; i < len(targets); i++ {
		if !leading[targets[i]] {
			leading[targets[i]] = true
			targets = append(targets, holders[targets[i]]...)
		}
	}
	return leading
}

// isPointedToBy reports whether a value may point to an object of the set.
func (set objectSet) isPointedToBy(v value) bool {
	for _, n := range v.nodes() {
		for _, p := range n.places {
			if set[p.object] {
				return true
			}
		}
	}
	return false
}
