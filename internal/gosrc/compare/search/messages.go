package search

import (
	"time"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// A Request asks for one key of a function to be compared, or timed.
type Request struct {
	// Time, if set, is how long to time the functions for. Nothing is then compared.
	Time time.Duration
	// Sites is how many the program has.
	Sites int
	// Work bounds each round of the search. Its unit is about one step of a traced call.
	Work int
	// Patience is the last resort, for a function that is slow where it is not traced.
	Patience time.Duration
	// Samples is how many of the user's samples to use, and Keep how many bytes of inputs to keep.
	Samples, Keep int
	// StandAlone says that the generated function has errors of its own, so that only their texts count.
	StandAlone bool
	// Standard has the paths of the standard library's packages.
	Standard []string
	Hazards
}

// Hazards are what the host has learned from the deaths of earlier runs of the program.
type Hazards struct {
	// Careful asks for a Progress before each call, so that a death can be laid to one.
	Careful bool
	// Deaths are by the hash of the input.
	Deaths map[uint64]Death
	// Traps are arms after which both functions die.
	Traps []trace.Slot
	// NumberBits, if set, bounds the integers of the inputs.
	NumberBits int
	// NoSeries says that the original has died of what its own earlier call left in a variable.
	NoSeries bool
	// GiveUp ends the search at the first input that has killed the program on one side, and is not known on the other.
	GiveUp bool
}

// A Death is that of the program, during a call.
type Death struct {
	Side Side
	// Both says that the other side dies too.
	Both bool
	// How continues a sentence about the function.
	How string
	// Alone and NewArm are as in Progress.
	Alone  bool
	NewArm trace.Slot
}

// A Side is one of the two functions.
type Side int

// The sides.
const (
	Original Side = iota
	Generated
)

func (s Side) String() string { return [...]string{"the original", "the generated function"}[s] }

// A Progress shows that the program is alive, and says what it is about to do.
type Progress struct {
	// Task, if set, names the user's own code that is about to run, which may take long.
	Task string
	// Calling says that Side is about to be called on Input, which has no integer of more than NumberBits.
	Calling    bool
	Side       Side
	Input      uint64
	NumberBits int
	// Alone says that the call is one of the first round.
	Alone bool
	// InSeries says that the variables are as an earlier call has left them.
	InSeries bool
	// NewArm, if set, is the last arm that this call has taken and no finished call has.
	NewArm trace.Slot
}

// OracleTask is the Task of a check that a static value makes.
const OracleTask = "NauxflowCheck"

// A Report answers a Request.
type Report struct {
	// Mistake is one in the user's samples or hooks, and Difference says how the functions differ.
	Mistake, Difference string
	// Inputs were compared, and gave Distinct results. On Varied of them the original differs from itself.
	// Skipped are others, on which neither function finishes.
	Inputs, Distinct, Varied, Skipped int
	// Fallbacks are among Calls, which are the samples if there are any.
	Calls, Fallbacks int
	// Arms are those that were taken on compared inputs.
	Arms []trace.Slot
	// Kept are the inputs for a kept test.
	Kept []string
	// Untried, if set, says why the search left some of its work undone.
	Untried string
	// Costs are by side, if the request was to time them.
	Costs [2]Cost
}

// A Cost is that of one call, on average.
type Cost struct{ Nanoseconds, Allocations float64 }
