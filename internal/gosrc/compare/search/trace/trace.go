// Package trace records what one call does: the arms that it takes, the operands that it
// compares, and how many steps it makes. Package instrument adds the calls of its hooks.
//
// A hook never changes what the code computes, but it may end the call with a panic. The
// record holds no pointers, so a goroutine that races on it can spoil only the record.
package trace

import "runtime"

// A Slot is one outcome at one site: the site's number times SlotsPerSite, plus the outcome.
type Slot int32

// SlotsPerSite is how many outcomes a site can have.
const SlotsPerSite = 8

// LibrarySites is how many sites the comparisons in libraries are hashed to. They come before all others.
const LibrarySites = 1 << 13

// An Outcome is what happened at a site.
type Outcome uint8

// The outcomes of a branch, and those of a comparison, which say where its first operand lies.
const (
	Taken Outcome = iota
	NotTaken
	FarBelow
	JustBelow
	Equal
	JustAbove
	FarAbove
	Unordered
)

// SlotOf returns the slot of an outcome at a site.
func SlotOf(site int32, outcome Outcome) Slot { return Slot(site)*SlotsPerSite + Slot(outcome) }

// IsArm reports whether a slot is an arm of a branch.
func (s Slot) IsArm() bool { return Outcome(s%SlotsPerSite) <= NotTaken }

// IsInLibrary reports whether a slot is that of a comparison in a library.
func (s Slot) IsInLibrary() bool { return s < LibrarySites*SlotsPerSite }

// A Kind says what an event's operands are.
type Kind uint8

// The kinds of event.
const (
	// Integers are compared. They are extended to 64 bits, unless Width says otherwise.
	Integers Kind = iota
	// Floats are compared. They are given by their bits.
	Floats
	// Texts are compared.
	Texts
	// Search looks for the text Y in the text X.
	Search
	// TextKey and IntegerKey look up X in a map.
	TextKey
	IntegerKey
)

// An Event is one comparison or lookup. A text is given by its place, which [Record.Text] takes.
type Event struct {
	X, Y    uint64
	Site    int32
	Kind    Kind
	Outcome Outcome
	// Width is how many bytes of an integer are known.
	Width uint8
}

// A Touch is the first time that a call came to a slot.
type Touch struct {
	Slot Slot
	// Events is how many events there were before it.
	Events int32
}

// A Record is what calls did since [Reset]. It is valid until the next Reset.
type Record struct {
	Events  []Event
	Touches []Touch
	Texts   []byte
}

// Text returns an operand that is a text.
func (r *Record) Text(place uint64) []byte { return r.Texts[place>>32:][:uint32(place)] }

// An Ending says why a call was ended. It is the value of the panic that ends it.
type Ending uint8

// The endings.
const (
	// NotEnded is a call that returned, or panicked by itself.
	NotEnded Ending = iota
	// OutOfSteps is a call that made more steps than it was given.
	OutOfSteps
	// LeftFile is a confined call that was about to depend on something outside the generated file.
	LeftFile
	// Trapped is a call that came to an arm after which the program is known to die.
	Trapped
)

// A Call says how to trace one call, and then what became of it.
type Call struct {
	// Steps is how many it may make, and afterwards how many it made.
	Steps int
	// Confined ends it before it reads or calls anything outside the generated file.
	Confined bool
	// OnArm, if set, is told of each arm, and each outcome in a library, that
	// no call has come to since Reset. It ends the call by returning false.
	OnArm func(Slot) bool

	Ending   Ending
	FellBack bool
}

const (
	eventsPerCall = 1 << 13
	longestText   = 1 << 10
)

var (
	// call is nil unless a call is being traced.
	call      *Call
	stepsLeft int

	hits       []uint8
	touches    []Touch
	touchCount int
	events     [2 * eventsPerCall]Event
	eventCount int
	eventLimit int
	texts      [1 << 18]byte
	textCount  int
)

// Prepare makes room for a number of sites.
func Prepare(sites int) {
	if len(hits) != sites*SlotsPerSite {
		hits, touches, touchCount = make([]uint8, sites*SlotsPerSite), make([]Touch, sites*SlotsPerSite), 0
	}
}

// Reset empties the record, which has room for the events of two calls.
func Reset() {
	for _, touch := range touches[:touchCount] {
		hits[touch.Slot] = 0
	}
	touchCount, eventCount, textCount = 0, 0, 0
}

// Start traces a call, until [Stop].
func Start(c *Call) {
	eventLimit = min(eventCount+eventsPerCall, len(events))
	stepsLeft, call = c.Steps, c
}

// Stop ends the tracing of a call.
func Stop() {
	call.Steps -= stepsLeft
	call = nil
}

// Recorded returns the record.
func Recorded() Record {
	return Record{Events: events[:eventCount], Touches: touches[:touchCount], Texts: texts[:textCount]}
}

// Hits returns how often a slot was reached since Reset, up to 255.
func Hits(slot Slot) uint8 { return hits[slot] }

// end ends the call. If the code recovers, its next step ends it again. A library's finalizer may come to a hook
// at any time, and is no part of the call.
func (c *Call) end(ending Ending) {
	if isInside("runtime.runCleanups", "runtime.runFinalizers", "runtime.runfinq") {
		return
	}
	if c.Ending == NotEnded {
		c.Ending = ending
	}
	panic(c.Ending)
}

// step counts a step, and returns the call that is being traced, or nil.
func step() *Call {
	c := call
	if c != nil {
		stepsLeft--
		if stepsLeft < 0 || c.Ending != NotEnded {
			c.runOut()
		}
	}
	return c
}

// runOut ends a call that has no steps left, unless it is inside a sync.Once, which would never run again.
func (c *Call) runOut() {
	if c.Ending == NotEnded && isInside("sync.(*Once).doSlow") {
		stepsLeft = c.Steps
		return
	}
	c.end(OutOfSteps)
}

// isInside reports whether one of some functions is among the nearest callers.
func isInside(functions ...string) bool {
	var callers [128]uintptr
	for _, caller := range callers[:runtime.Callers(0, callers[:])] {
		for _, function := range functions { // package slices may be traced
			if runtime.FuncForPC(caller-1).Name() == function {
				return true
			}
		}
	}
	return false
}

func (c *Call) reach(slot Slot) {
	before := hits[slot]
	if before < 255 {
		hits[slot] = before + 1
	}
	if n := touchCount; before == 0 && n < len(touches) {
		touches[n], touchCount = Touch{slot, int32(eventCount)}, n+1
		if c.OnArm != nil && (slot.IsArm() || slot.IsInLibrary()) && !c.OnArm(slot) {
			c.end(Trapped)
		}
	}
}

func (c *Call) note(event Event) {
	c.reach(SlotOf(event.Site, event.Outcome))
	if n := eventCount; n < eventLimit {
		events[n], eventCount = event, n+1
	}
}

// noteTexts copies the texts, since one may lie on the stack, or share the bytes of a slice.
func (c *Call) noteTexts(site int32, kind Kind, outcome Outcome, x, y string) {
	at := textCount
	if len(x) > longestText || len(y) > longestText || at+len(x)+len(y) > len(texts) || eventCount >= eventLimit {
		c.reach(SlotOf(site, outcome))
		return
	}
	middle := at + copy(texts[at:], x)
	textCount = middle + copy(texts[middle:], y)
	placeOfX, placeOfY := uint64(at)<<32|uint64(len(x)), uint64(middle)<<32|uint64(len(y))
	c.note(Event{X: placeOfX, Y: placeOfY, Site: site, Kind: kind, Outcome: outcome})
}
