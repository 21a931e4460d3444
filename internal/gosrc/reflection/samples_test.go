package reflection_test

// The test reads this file with go/types too, so it imports nothing.

type samples struct {
	Bool      bool
	Byte      byte
	Rune      rune
	Address   uintptr
	Short     float32
	Complex   complex128
	Text      string
	Array     [2]int
	Slice     []int
	Map       map[int]int
	Channel   chan int
	Function  func()
	Interface interface {
		Shown()
		unshown()
	}
	Value   Base
	Pointer *Base
	Outer   Outer
	Endless Endless
}

type (
	Base struct{ Twice, hidden int }
	Left struct {
		Shared, Own int
		Base
	}
	Right struct {
		Shared, Deep int
		*Base
	}
	Outer struct {
		Left
		*Right
		Own int
	}
	Endless struct{ *Endless }
)

func (b Base) OfValue() int { return b.hidden }
func (*Base) OfPointer()    {}

// Deep hides a field from Go's selectors, but not from reflection.
func (Outer) Deep() {}
