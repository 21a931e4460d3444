package golowered

// Routes say how an instance's generated file can get at run time to the real thing for each row of its static
// columns. Package route makes them, and writes as Go just those that a residual needs.
type Routes struct {
	// Forms are numbered as the glue knows them.
	Forms []Form
	// Nodes are a forest whose roots are variables and static parameters. Node 0 is no node.
	Nodes []Node
	Steps []Step
	// Declarations has what the steps and the conversions call.
	Declarations string
}

// A Form is a Go type in which a static value may be needed.
type Form struct {
	// Foreigns are the numbers of the glue functions that give it.
	Foreigns []int64
	Type     string
	IsSlice  bool
	// Columns has those whose rows can be given in this form, by number.
	Columns map[int64]Column
}

// A Column has the routes to the rows of a static column, for one form.
type Column struct {
	// Segments ascend. A row that has no route is in none.
	Segments []Segment
	// Conversion makes the form out of what a row's last step gives.
	Conversion Code
}

// A Segment is some rows in a row. The first is at a node, and each of the others is as the one before, with an
// index that is one greater.
type Segment struct {
	Row, Count int64
	Node       int
}

// A Node is a place, one step from another.
type Node struct {
	From, Step int
	// Index and Key are operands of the step.
	Index int64
	Key   string
}

// A Step leads from one place to another.
type Step struct {
	// ToPlace gives the place, and ToSlice all the elements from there on.
	ToPlace, ToSlice Code
	// Parameter names the static parameter that it starts from, if it does.
	Parameter string
	// MustRepeat, if it is set, is a clause that says why a copy of that parameter will not do.
	MustRepeat string
	// InLibrary says that it depends on a part of the standard library that is not exported.
	InLibrary bool
}

// Code is a step or a conversion as Go, in two ways.
type Code struct {
	// Expression has @ for the place that it starts from and # for the index. It is empty unless that is
	// possible, and costs no more than a load.
	Expression string
	// Statements work on a variable of an empty interface type, which holds a pointer to the place.
	Statements string
}
