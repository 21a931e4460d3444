package bpf_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
)

type program = [][4]int

// A trial is a program and what it returns for the packet 1 2 3 4 5 0x46, whose length on the wire is 100.
type trial struct {
	program program
	want    int
}

func ld(k int) [4]int  { return [4]int{0x00, 0, 0, k} }
func ldx(k int) [4]int { return [4]int{0x01, 0, 0, k} }

var ret = [4]int{0x16}

var loadsAndJumps = []trial{
	{program{{0x20, 0, 0, 1}, ret}, 0x02030405},
	{program{{0x28, 0, 0, 4}, ret}, 0x0546},
	{program{{0x30, 0, 0, 5}, ret}, 0x46},
	{program{ldx(1), {0x40, 0, 0, 1}, ret}, 0x03040546},
	{program{ldx(1), {0x48, 0, 0, 1}, ret}, 0x0304},
	{program{ldx(1), {0x50, 0, 0, 1}, ret}, 3},
	{program{{0x20, 0, 0, 3}, {0x06, 0, 0, 9}}, 0},
	{program{ldx(0xffffffff), {0x50, 0, 0, 1}, {0x06, 0, 0, 9}}, 0},
	{program{{0x80}, ret}, 100},
	{program{{0x81}, {0x87}, ret}, 100},
	{program{{0xb1, 0, 0, 5}, {0x87}, ret}, 24},
	{program{ld(7), {0x02, 0, 0, 15}, ld(0), {0x61, 0, 0, 15}, {0x87}, ret}, 7},
	{program{ldx(8), {0x03, 0, 0, 6}, {0x60, 0, 0, 6}, ret}, 8},
	{program{ld(5), {0x07}, ld(0), {0x87}, ret}, 5},
	{program{ld(1), {0x84}, ret}, 0xffffffff},
	{program{{0x05, 0, 0, 1}, {0x06, 0, 0, 1}, {0x06, 0, 0, 2}}, 2},
	{program{{0x30, 0, 0, 2}, {0x15, 2, 0, 9}, {0x04, 0, 0, 1}, {0x05, 0, 0, 0xfffffffd}, ret}, 9}, // a loop
}

// A binary instruction is tried with its operand in k, and again in X.
type binary struct{ opcode, a, operand, want int }

var arithmetic = []binary{
	{0x04, 0xffffffff, 2, 1}, {0x14, 1, 2, 0xffffffff}, {0x24, 0x80000001, 0x80000002, 0x80000002},
	{0x34, 0xfffffffe, 2, 0x7fffffff}, {0x34, 1, 0, 0}, {0x44, 5, 3, 7}, {0x54, 5, 3, 1},
	{0x64, 3, 31, 0x80000000}, {0x64, 3, 32, 0}, {0x74, 0x80000000, 31, 1}, {0x74, 9, 32, 0},
	{0x94, 0xffffffff, 10, 5}, {0x94, 1, 0, 0}, {0xa4, 5, 3, 6},
}

// comparisons want 1 if the test holds, and otherwise 2.
var comparisons = []binary{
	{0x15, 2, 2, 1}, {0x15, 2, 3, 2}, {0x25, 0xffffffff, 1, 1}, {0x25, 2, 2, 2},
	{0x35, 2, 2, 1}, {0x35, 1, 2, 2}, {0x45, 6, 2, 1}, {0x45, 6, 1, 2},
}

func TestEveryClassicBPFInstruction(t *testing.T) {
	const withX = 8
	trials := append([]trial{}, loadsAndJumps...)
	for _, c := range arithmetic {
		trials = append(trials,
			trial{program{ld(c.a), {c.opcode, 0, 0, c.operand}, ret}, c.want},
			trial{program{ld(c.a), ldx(c.operand), {c.opcode | withX}, ret}, c.want})
	}
	holds, fails := [4]int{0x06, 0, 0, 1}, [4]int{0x06, 0, 0, 2}
	for _, c := range comparisons {
		trials = append(trials,
			trial{program{ld(c.a), {c.opcode, 0, 1, c.operand}, holds, fails}, c.want},
			trial{program{ld(c.a), ldx(c.operand), {c.opcode | withX, 0, 1}, holds, fails}, c.want})
	}
	packet := &core.Array{Element: core.KindByte, Bytes: []byte{1, 2, 3, 4, 5, 0x46}}
	args := []core.Value{core.ArrayValue(packet), core.I64Value(100)}
	for _, c := range trials {
		j := inproc.Filter(t, c.program)
		if err := j.Run("r1.specialize", "equiv.check"); err != nil {
			t.Fatalf("%x: %v", c.program, err)
		}
		source, residual, ended := j.Pair(t).Run(args, 100_000)
		want := core.I64Value(int64(c.want))
		if !ended || source.Fault != core.NoFault || source.Value != want || residual.Value != want {
			t.Errorf("%x gives %+v and %+v, want %#x", c.program, source, residual, c.want)
		}
	}
}
