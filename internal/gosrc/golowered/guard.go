package golowered

// GuardMark is the line of the glue's entry that the host replaces with what must come before the residual.
const GuardMark = "// the guard\n"

// A Guard has the tests that a generated function may have to pass before it runs its residual. Package guard writes
// them, as Go expressions.
type Guard struct {
	Casts []Cast
	// SameRelease is the test for a route that goes through unexported parts of the standard library.
	SameRelease string
	// CallOriginal is the statements that call the original and return.
	CallOriginal string
	// StartDefers is the statements that a residual needs before it if it names one of the glue functions in Defers.
	StartDefers string
	Defers      []int64
}

// A Cast is a type whose hidden fields the glue uses.
type Cast struct {
	// Foreigns are the numbers of the glue functions that do so, and InEntry says that the entry does.
	Foreigns []int64
	InEntry  bool
	Tests    []string
}
