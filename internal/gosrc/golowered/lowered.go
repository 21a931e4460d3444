// Package golowered is what the stage that lowers Go gives the host: for each
// specialization of a goinput.Request, one Core program, the static values of each
// instance, and what the host needs to judge and to print a residual of it.
//
// Both ends of the encoding are one release of nauxflow, and it is never stored.
//
// It is trusted. It is right because it is plain data, but for one choice: a static value is copied only if nothing
// speaks against the copy, is else made again only if the lowering offered that, and is otherwise refused.
package golowered

import (
	"fmt"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
)

var format = canon.Message[Result]{Domain: "NAUXFLOW:go-lowered:v1"}

// A Result has one Specialization for each of the request's, in order.
type Result struct {
	Specializations []Specialization
}

// A Specialization is one entry in Core. All its instances share the program.
type Specialization struct {
	// Refusal, if it is not empty, says why there is nothing else.
	Refusal diag.List
	// Core is source.core, and Names its canonical names, which have no text and no spans.
	Core, Names []byte
	// Functions has one element for each function of Core, whose ids count from 0.
	Functions []Function
	// Sites is indexed by the operand of a Raise of Bail.
	Sites []Site
	// Writes lists the foreign steps that write memory which the caller can see.
	Writes []Write
	// Guard is lacking from the glue until the host adds what of it is needed.
	Guard Guard
	// Variables lists the package-level variables that are folded, as "import/path.Name", sorted.
	Variables []string
	// Unfolded lists those that are read at run time instead, by name.
	Unfolded []Unfolded
	// MayWrite says that the original may change a static value. A residual then falls back on every call, or on none.
	MayWrite bool
	// Instances are in the request's order.
	Instances []Instance
}

// An Unfolded is a package-level variable that is not shown constant.
type Unfolded struct {
	Name string
	// Foreign is the number of the glue function that gives its address.
	Foreign int64
	// Reason says why not, as a clause, and Position where that is seen.
	Reason   string
	Position Position
	// Differs says that this is more than a doubt: the value comes from the environment, the command line or the like.
	Differs bool
}

// An Instance is what belongs to one key.
type Instance struct {
	// Declaration is a canon.Declaration with the slots of Core's entry, and zero
	// budgets for the host to fill in.
	Declaration []byte
	// Glue is what package gofile describes. It calls the original as is right in the build that was loaded.
	Glue []byte
	// Original has the ways to call the original.
	Original Original
	// Routes lead to its static values at run time. The glue lacks them until the host adds those that are needed.
	Routes Routes
}

// A Position is a line of one of the request's files. It is zero for code that
// has no line, such as the glue.
type Position struct {
	File string
	Line int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// A Function says which Go one Core function came from.
type Function struct {
	// Name is that of the Go function, which may have become many Core functions.
	Name string
	// Terms has a position for each term (each Let and each exit), in node order.
	Terms []Position
}

// Unprofitable is the site at which a residual falls back by choice, since the original is as fast from there on.
const Unprofitable = 1

// A Site is a place that is outside the subset. If the residual raises it, the
// generated function has to call the original.
type Site struct {
	// Reason names the construct as a noun phrase, such as "a defer statement".
	Reason   string
	Position Position
	// Calls is a chain of calls that leads there, from the entry on.
	Calls []Call
	// WritesStatic says that the original writes a static value or a package-level
	// variable here, or may go on to. A residual that raises it must be refused.
	WritesStatic bool
	// IsWhole says that a residual which raises it does nothing else.
	IsWhole bool
	// IsOfValue says that the position is that of a static value, and not of the code that needs it.
	IsOfValue bool
}

// A Call is one link of a chain of calls.
type Call struct {
	Callee   string
	Position Position
}

// A Write is a foreign step, by its number, that writes the caller's memory. A
// residual in which a Bail can follow one must be refused.
type Write struct {
	Foreign  int64
	Position Position
}

// Encode returns the result's canonical bytes.
func (r *Result) Encode() []byte { return format.Encode(r) }

// Decode is the reverse of [Result.Encode].
func Decode(encoded []byte) (*Result, error) { return format.Decode(encoded) }
