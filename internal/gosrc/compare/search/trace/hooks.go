package trace

import (
	"math"
	"unsafe"
)

// These name the basic types for instrumented code, whose package may have declared the usual names itself.
//
//nolint:revive // one comment does for all
type (
	Int8    = int8
	Int16   = int16
	Int32   = int32
	Int64   = int64
	Uint8   = uint8
	Uint16  = uint16
	Uint32  = uint32
	Uint64  = uint64
	Float32 = float32
	Float64 = float64
	String  = string
	Bool    = bool
)

// A Test is a set of outcomes: those for which a comparison is true.
type Test uint8

// The tests of Go's comparison operators.
const (
	IsEqual    Test = 1 << Equal
	IsBelow    Test = 1<<FarBelow | 1<<JustBelow
	IsAbove    Test = 1<<FarAbove | 1<<JustAbove
	IsNotEqual      = IsBelow | IsAbove | 1<<Unordered
	IsAtMost        = IsBelow | IsEqual
	IsAtLeast       = IsAbove | IsEqual
)

func (t Test) holds(outcome Outcome) bool { return t>>outcome&1 == 1 }

// Step counts a turn of a loop, or a call.
func Step() { step() }

// Pause stops the tracing until the function that it returns is called.
func Pause() (resume func()) {
	paused := call
	call = nil
	return func() { call = paused }
}

// If notes which way a branch goes, and returns its condition.
func If(site int32, condition bool) bool {
	if c := step(); c != nil {
		outcome := NotTaken
		if condition {
			outcome = Taken
		}
		c.reach(SlotOf(site, outcome))
	}
	return condition
}

// Arm notes that a clause of a switch or the body of a range is entered.
func Arm(site int32) { If(site, true) }

// Outside notes that generated code is about to read or call something that is not in its file.
func Outside() {
	if c := step(); c != nil && c.Confined {
		c.end(LeftFile)
	}
}

// FallBack notes that generated code is about to call the original.
func FallBack() {
	if c := call; c != nil {
		c.FellBack = true
	}
	Outside()
}

// Signed compares signed integers.
func Signed(site int32, test Test, x, y int64) bool {
	return test.holds(integers(site, x < y, uint64(x), uint64(y), 8))
}

// Unsigned compares unsigned integers.
func Unsigned(site int32, test Test, x, y uint64) bool {
	return test.holds(integers(site, x < y, x, y, 8))
}

func integers(site int32, below bool, x, y uint64, width uint8) Outcome {
	outcome := placeOf(x == y, below, x+1 == y, x-1 == y)
	if c := step(); c != nil {
		c.note(Event{X: x, Y: y, Site: site, Kind: Integers, Outcome: outcome, Width: width})
	}
	return outcome
}

func placeOf(equal, below, isPrevious, isNext bool) Outcome {
	switch {
	case equal:
		return Equal
	case below && isPrevious:
		return JustBelow
	case below:
		return FarBelow
	case isNext:
		return JustAbove
	}
	return FarAbove
}

// Float compares floats.
func Float(site int32, test Test, x, y float64) bool {
	xBits, yBits := math.Float64bits(x), math.Float64bits(y)
	// Zero counts as its neighbours' neighbour, whatever its sign.
	const magnitude = 1<<63 - 1
	adjacent := xBits+1 == yBits || xBits-1 == yBits || xBits&magnitude+yBits&magnitude == 1
	outcome := placeOf(x == y, x < y, adjacent, adjacent)
	if math.IsNaN(x) || math.IsNaN(y) {
		outcome = Unordered
	}
	if c := step(); c != nil {
		c.note(Event{X: xBits, Y: yBits, Site: site, Kind: Floats, Outcome: outcome})
	}
	return test.holds(outcome)
}

// Text compares strings.
func Text(site int32, test Test, x, y string) bool {
	outcome := placeOf(x == y, x < y, false, false)
	if c := step(); c != nil {
		c.noteTexts(site, Texts, outcome, x, y)
	}
	return test.holds(outcome)
}

// Some operations stay as they are, and each of their operands passes through a hook. These hold the first.
var (
	firstInteger uint64
	firstText    [longestText]byte
	firstLength  int
)

func first() string { return unsafe.String(&firstText[0], firstLength) }

// A text is a string or a slice of bytes.
type text interface{ ~string | ~[]byte }

// An integer is of any size, signed or not.
type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// FirstInteger passes on the tag of a switch.
func FirstInteger[T integer](x T) T {
	firstInteger = uint64(x)
	return x
}

// IntegerCase passes on a case of a switch.
func IntegerCase[T integer](site int32, y T) T {
	Signed(site, IsEqual, int64(firstInteger), int64(y))
	return y
}

// FirstText passes on the tag of a switch, or a text that is about to be searched.
func FirstText[T text](x T) T {
	firstLength = copy(firstText[:], x)
	return x
}

// TextCase passes on a case of a switch.
func TextCase[T ~string](site int32, y T) T {
	Text(site, IsEqual, first(), string(y))
	return y
}

// Sought passes on what a function such as strings.HasPrefix looks for.
func Sought[T text](site int32, y T) T {
	if c := step(); c != nil {
		c.noteTexts(site, Search, foundAt(first(), string(y)), first(), string(y))
	}
	return y
}

// SoughtRune passes on what a function such as strings.IndexByte looks for.
func SoughtRune[T ~byte | ~rune](site int32, y T) T {
	if unsafe.Sizeof(y) == 1 {
		Sought(site, []byte{byte(y)})
	} else {
		Sought(site, string(rune(y)))
	}
	return y
}

// foundAt gives an outcome to each way in which one text can hold another.
func foundAt(x, y string) Outcome {
	spare := len(x) - len(y)
	switch {
	case spare < 0:
		return Unordered
	case x == y:
		return Equal
	case x[:len(y)] == y:
		return JustBelow
	case x[spare:] == y:
		return JustAbove
	}
	for i := range spare {
		if x[i:i+len(y)] == y {
			return FarAbove
		}
	}
	return Unordered
}

// Among passes on what a function such as slices.Contains looks for in a list.
func Among[List ~[]T, T ~string](site int32, list List, x T) T {
	const most = 32
	for _, y := range list[:min(len(list), most)] {
		Text(site, IsEqual, string(x), string(y))
	}
	return x
}

// LookUpText passes on the key of a map.
func LookUpText[T ~string](site int32, key T) T {
	if c := step(); c != nil {
		c.noteTexts(site, TextKey, Unordered, string(key), "")
	}
	return key
}

// LookUpInteger passes on the key of a map.
func LookUpInteger[T integer](site int32, key T) T {
	if c := step(); c != nil {
		c.note(Event{X: uint64(key), Site: site, Kind: IntegerKey, Outcome: Unordered, Width: 8})
	}
	return key
}

// LibraryIntegers notes a comparison in a library, whose place the compiler has hashed.
func LibraryIntegers(place uint, x, y uint64, width uint8) {
	if call != nil {
		integers(int32(place%LibrarySites), int64(x) < int64(y), x, y, width)
	}
}

// LibraryTexts notes a comparison in a library, whose place the compiler has hashed.
func LibraryTexts(place uint, x, y string) {
	if call != nil {
		Text(int32(place%LibrarySites), IsEqual, x, y)
	}
}
