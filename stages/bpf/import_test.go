package bpf_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func importText(text string) ([]byte, error) {
	outputs, err := inproc.Job{"program": []byte(text)}.Call("bpf.import")
	return outputs["value"], err
}

func TestARefusalNamesItsCauseAndLine(t *testing.T) {
	text := testenv.Example(t, "bpf/ipv4-udp.txt")
	for _, c := range []struct {
		old, changed, want string
		line               int
	}{
		{"21 0 1 17", "21 0 9 17", "past the end", 5},
		{"48 0 0 23", "255 0 0 23", "not an opcode", 4},
		{"48 0 0 23", "2 0 0 16", "no scratch word 16", 4},
		{"6\n", "7\n", "7 instructions", 1},
	} {
		_, err := importText(strings.Replace(text, c.old, c.changed, 1))
		if list := diag.From(err); list == nil || !strings.Contains(list[0].Message, c.want) || list[0].Place.Line != c.line {
			t.Errorf("%s: got %+v, want %q on line %d", c.changed, list, c.want, c.line)
		}
	}
}

func TestCRLFABOMAndBlankLinesChangeNothing(t *testing.T) {
	text := testenv.Example(t, "bpf/ipv4-udp.txt")
	want := testenv.Must(importText(text))(t)
	got := testenv.Must(importText("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n\r\n")))(t)
	if !bytes.Equal(got, want) {
		t.Error("the value differs")
	}
}

// Each program runs on the packet 1 2 3 4 5 0x46, whose length on the wire is 100.
func TestEveryClassicBPFInstruction(t *testing.T) {
	type program = [][4]int
	ld, ldx, ret := func(k int) [4]int { return [4]int{0x00, 0, 0, k} }, func(k int) [4]int { return [4]int{0x01, 0, 0, k} }, [4]int{0x16}
	cases := []struct {
		program program
		want    int64
	}{
		{program{{0x20, 0, 0, 1}, ret}, 0x02030405}, {program{{0x28, 0, 0, 4}, ret}, 0x0546}, {program{{0x30, 0, 0, 5}, ret}, 0x46},
		{program{ldx(1), {0x40, 0, 0, 1}, ret}, 0x03040546}, {program{ldx(1), {0x48, 0, 0, 1}, ret}, 0x0304}, {program{ldx(1), {0x50, 0, 0, 1}, ret}, 3},
		{program{{0x20, 0, 0, 3}, {0x06, 0, 0, 9}}, 0}, {program{ldx(0xffffffff), {0x50, 0, 0, 1}, {0x06, 0, 0, 9}}, 0},
		{program{{0x80}, ret}, 100}, {program{{0x81}, {0x87}, ret}, 100}, {program{{0xb1, 0, 0, 5}, {0x87}, ret}, 24},
		{program{ld(7), {0x02, 0, 0, 15}, ld(0), {0x61, 0, 0, 15}, {0x87}, ret}, 7}, {program{ldx(8), {0x03, 0, 0, 6}, {0x60, 0, 0, 6}, ret}, 8},
		{program{ld(5), {0x07}, ld(0), {0x87}, ret}, 5}, {program{ld(1), {0x84}, ret}, 0xffffffff},
		{program{{0x05, 0, 0, 1}, {0x06, 0, 0, 1}, {0x06, 0, 0, 2}}, 2},
		{program{{0x30, 0, 0, 2}, {0x15, 2, 0, 9}, {0x04, 0, 0, 1}, {0x05, 0, 0, 0xfffffffd}, ret}, 9}, // a loop
	}
	add := func(p program, want int) {
		cases = append(cases, cases[0])
		cases[len(cases)-1].program, cases[len(cases)-1].want = p, int64(want)
	}
	for _, c := range [][4]int{ // opcode, A, operand, result
		{0x04, 0xffffffff, 2, 1}, {0x14, 1, 2, 0xffffffff}, {0x24, 0x80000001, 0x80000002, 0x80000002}, {0x34, 0xfffffffe, 2, 0x7fffffff}, {0x34, 1, 0, 0},
		{0x44, 5, 3, 7}, {0x54, 5, 3, 1}, {0x64, 3, 31, 0x80000000}, {0x64, 3, 32, 0}, {0x74, 0x80000000, 31, 1}, {0x74, 9, 32, 0},
		{0x94, 0xffffffff, 10, 5}, {0x94, 1, 0, 0}, {0xa4, 5, 3, 6},
	} {
		add(program{ld(c[1]), {c[0], 0, 0, c[2]}, ret}, c[3])
		add(program{ld(c[1]), ldx(c[2]), {c[0] | 8}, ret}, c[3])
	}
	for _, c := range [][4]int{{0x15, 2, 2, 1}, {0x15, 2, 3, 2}, {0x25, 0xffffffff, 1, 1}, {0x25, 2, 2, 2}, {0x35, 2, 2, 1}, {0x35, 1, 2, 2}, {0x45, 6, 2, 1}, {0x45, 6, 1, 2}} {
		add(program{ld(c[1]), {c[0], 0, 1, c[2]}, {0x06, 0, 0, 1}, {0x06, 0, 0, 2}}, c[3])
		add(program{ld(c[1]), ldx(c[2]), {c[0] | 8, 0, 1}, {0x06, 0, 0, 1}, {0x06, 0, 0, 2}}, c[3])
	}
	args := []core.Value{core.ArrayValue(&core.Array{Element: core.KindByte, Bytes: []byte{1, 2, 3, 4, 5, 0x46}}), core.I64Value(100)}
	for _, c := range cases {
		j := inproc.Filter(t, c.program)
		if err := j.Run("r1.specialize", "equiv.check"); err != nil {
			t.Fatalf("%x: %v", c.program, err)
		}
		source, residual, ended := j.Pair(t).Run(args, 100_000)
		if !ended || source.Fault != core.NoFault || source.Value.I64() != c.want || residual.Value != source.Value {
			t.Errorf("%x gives %+v and %+v, want %#x", c.program, source, residual, c.want)
		}
	}
}

func FuzzBPF(f *testing.F) {
	f.Add(testenv.Example(f, "bpf/ipv4-udp.txt"))
	f.Fuzz(func(t *testing.T, text string) {
		if value, err := importText(text); err == nil {
			testenv.Must(canon.DecodeValue(value))(t)
		} else if diag.From(err) == nil {
			t.Fatal(err)
		}
	})
}
