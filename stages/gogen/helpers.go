package gogen

// faults is in every file. Within it a fault is a small number, which is cheaper to
// return than an error.
const faults = `
// The errors that Run may return.
var (
	ErrOverflow       = errors.New("Overflow")
	ErrBounds         = errors.New("Bounds")
	ErrDivisionByZero = errors.New("DivisionByZero")
	ErrTooDeep        = errors.New("calls nest more than 256 deep")
)

const (
	overflow = 1 + iota
	bounds
	divisionByZero
	tooDeep
)

var faults = [...]error{overflow: ErrOverflow, bounds: ErrBounds, divisionByZero: ErrDivisionByZero, tooDeep: ErrTooDeep}
`

// helpers are written into a file that calls them. None calls another.
var helpers = map[string]string{
	"addChecked": `
func addChecked(a, b int64) (int64, uint8) {
	if sum := a + b; (sum < a) == (b < 0) {
		return sum, 0
	}
	return 0, overflow
}
`,
	"subChecked": `
func subChecked(a, b int64) (int64, uint8) {
	if difference := a - b; (difference > a) == (b < 0) {
		return difference, 0
	}
	return 0, overflow
}
`,
	"mulChecked": `
func mulChecked(a, b int64) (int64, uint8) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	if int64(high)-a>>63&b-b>>63&a == int64(low)>>63 {
		return int64(low), 0
	}
	return 0, overflow
}
`,
	"addSaturating": `
func addSaturating(a, b int64) int64 {
	if sum := a + b; (sum < a) == (b < 0) {
		return sum
	}
	return a>>63 ^ math.MaxInt64
}
`,
	"subSaturating": `
func subSaturating(a, b int64) int64 {
	if difference := a - b; (difference > a) == (b < 0) {
		return difference
	}
	return a>>63 ^ math.MaxInt64
}
`,
	"mulSaturating": `
func mulSaturating(a, b int64) int64 {
	high, low := bits.Mul64(uint64(a), uint64(b))
	if int64(high)-a>>63&b-b>>63&a == int64(low)>>63 {
		return int64(low)
	}
	return (a^b)>>63 ^ math.MaxInt64
}
`,
	"divide": `
func divide(a, b int64) (int64, uint8) {
	if b == 0 {
		return 0, divisionByZero
	}
	if b == -1 && a == math.MinInt64 {
		return 0, overflow
	}
	return a / b, 0
}
`,
	"remainder": `
func remainder(a, b int64) (int64, uint8) {
	if b == 0 {
		return 0, divisionByZero
	}
	if b == -1 && a == math.MinInt64 {
		return 0, overflow
	}
	return a % b, 0
}
`,
	"shiftLeft": `
func shiftLeft(a, count int64) int64 { return a << uint64(count) }
`,
	"shiftRight": `
func shiftRight(a, count int64) int64 { return a >> uint64(count) }
`,
	"shiftRightZero": `
func shiftRightZero(a, count int64) int64 { return int64(uint64(a) >> uint64(count)) }
`,
	"truncate": `
func truncate(x float64) int64 {
	switch {
	case math.Abs(x) < 1<<63:
		return int64(x)
	case x > 0:
		return math.MaxInt64
	case x < 0:
		return math.MinInt64
	}
	return 0
}
`,
	"pick": `
// pick compiles to a conditional move, which Go makes only of integers.
func pick(condition bool, then, otherwise uint64) uint64 {
	if condition {
		otherwise = then
	}
	return otherwise
}
`,
}
