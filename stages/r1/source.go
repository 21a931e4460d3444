package r1

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A function is a linked source function, with what the specializer learns of it.
type function struct {
	core.Linked
	original *core.Function
	params   []parameter
	marked   bool
	// firstNode has the number of each block's first node.
	firstNode map[*core.Block]int

	// fates has the fate of each term, by node number.
	fates    []canon.Fate
	variants []*variant
	// calls counts every call met, and unfolded those that were unfolded.
	calls, unfolded uint64
	// undone says that some call was undone.
	undone bool
}

// A parameter is one of a source function's.
type parameter struct {
	owner    *function
	position int
	marked   bool
	// widenedBy is set if variants do not keep the parameter: it is a call that
	// changes it. wasKnown says that this has cost something.
	widenedBy *site
	wasKnown  bool
	// changes counts the calls that passed another known value than the last did.
	changes uint64
	last    core.Value
}

func (p *parameter) place() string {
	f := p.owner.original
	return f.ID.LocalPlace(f.Params[p.position].Local)
}

// A site is a node of the source, by its number.
type site struct {
	function *function
	node     int
}

func (s site) place() string { return s.function.original.PathOf(s.node).String() }

// prepare links the source and decides what its variants keep.
func prepare(source *core.Program, marks []core.Mark) (functions []function, entry *function, err error) {
	linked, entryIndex := core.Link(source)
	functions = make([]function, len(linked))
	for i := range functions {
		f := &functions[i]
		f.Linked, f.original, f.firstNode = linked[i], source.Functions[i], map[*core.Block]int{}
		for j := range f.Params {
			f.params = append(f.params, parameter{owner: f, position: j})
		}
		nodes := 0
		for b := range f.Body.Blocks() {
			f.firstNode[b] = nodes
			nodes += (&core.Block{Lets: b.Lets, Exit: core.Exit{Args: b.Exit.Args}}).NodeCount()
		}
		f.fates = make([]canon.Fate, nodes)
	}
	for _, mark := range marks {
		i, ok := source.Index(mark.Function)
		if !ok || int64(mark.Position) >= int64(len(functions[i].params)) {
			return nil, nil, diag.New(invalidMark, "parameter %d of function %d is marked static, and does not exist", mark.Position, mark.Function).
				In("declaration").Try("make the declaration again from this source")
		}
		functions[i].marked, functions[i].params[mark.Position].marked = true, true
	}
	decideKept(functions)
	return functions, &functions[entryIndex], nil
}
