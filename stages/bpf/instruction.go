package bpf

import (
	"slices"

	"github.com/nauxflow/nauxflow/stages/internal/lines"
)

// An instruction has an opcode, the distances to jump if its test is true and if it is false, and a constant.
type instruction struct {
	code, jt, jf, k int64
	line            lines.Line
}

const (
	jumpAlways     = 0x05
	loadXConstant  = 0x01
	returnConstant = 0x06
)

// The opcodes, in the groups that the checks tell apart.
var (
	absoluteLoads  = []int64{0x20, 0x28, 0x30, 0xb1} // the last is the length of an IP header
	indirectLoads  = []int64{0x40, 0x48, 0x50}
	scratchLoads   = []int64{0x60, 0x61}
	scratchStores  = []int64{0x02, 0x03}
	divisionsByK   = []int64{0x34, 0x94}
	shiftsByK      = []int64{0x64, 0x74}
	shiftsByX      = []int64{0x6c, 0x7c}
	branches       = []int64{0x15, 0x25, 0x35, 0x45, 0x1d, 0x2d, 0x3d, 0x4d}
	returns        = []int64{returnConstant, 0x16}
	otherOperators = []int64{
		0x00, 0x80, loadXConstant, 0x81, // load a constant or the length
		0x04, 0x14, 0x24, 0x44, 0x54, 0x84, 0xa4, // arithmetic with k, and neg
		0x0c, 0x1c, 0x2c, 0x3c, 0x4c, 0x5c, 0x9c, 0xac, // arithmetic with X
		0x07, 0x87, // tax, txa
		jumpAlways,
	}
	opcodes = slices.Concat(absoluteLoads, indirectLoads, scratchLoads, scratchStores, divisionsByK, shiftsByK,
		shiftsByX, branches, returns, otherOperators)

	// writesToX cuts across the groups above.
	writesToX = []int64{loadXConstant, 0x61, 0x81, 0xb1, 0x07}
)

func (in instruction) isAmong(codes []int64) bool { return slices.Contains(codes, in.code) }

// successors returns the positions that may run after the instruction, which stands at pc.
func (in instruction) successors(pc int) []int64 {
	next := int64(pc) + 1
	switch {
	case in.isAmong(returns):
		return nil
	case in.isAmong(branches):
		return []int64{next + in.jt, next + in.jf}
	case in.code == jumpAlways:
		return []int64{int64(uint32(next + in.k))} // libpcap jumps backwards by wrapping around
	default:
		return []int64{next}
	}
}
