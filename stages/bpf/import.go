// Package bpf imports a classic BPF filter, as `tcpdump -ddd` prints it, for the
// interpreter in examples/bpf.
package bpf

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/stages/internal/lines"
)

const invalid diag.Code = "InvalidFilter"

const (
	remake = "make the file with: tcpdump -ddd 'FILTER' > filter.txt"

	maxInstructions = 1 << 16
	scratchWords    = 16
)

type instruction struct {
	code, jt, jf, k int64
	line            lines.Line
}

// importFilter returns the four columns of a filter: code, jt, jf and k.
func importFilter(file []byte) (canon.Value, error) {
	program, err := parse(file)
	if err != nil {
		return nil, err
	}
	var code, jt, jf, k canon.ArrayI64
	for pc, in := range program {
		if err := in.check(int64(pc), int64(len(program))); err != nil {
			return nil, err
		}
		code, jt, jf, k = append(code, in.code), append(jt, in.jt), append(jf, in.jf), append(k, in.k)
	}
	return canon.Tuple{code, jt, jf, k}, nil
}

func parse(file []byte) (program []instruction, err error) {
	var (
		count  uint64
		header lines.Line
	)
	for line := range lines.Of("program", file) {
		if header.Text == "" {
			if count, err = strconv.ParseUint(line.Text, 10, 32); err != nil || count == 0 || count > maxInstructions {
				return nil, line.Place(diag.New(invalid, "the first line must be the number of instructions, from 1 to %d", maxInstructions).Try(remake))
			}
			header = line
			continue
		}
		var fields [4]int64
		words := strings.Fields(line.Text[:min(len(line.Text), 256)])
		for i, bits := range []int{16, 8, 8, 32} {
			if len(words) != len(fields) {
				return nil, line.Place(diag.New(invalid, "an instruction is four numbers: code, jt, jf and k").Try(remake))
			}
			n, err := strconv.ParseUint(words[i], 10, bits)
			if err != nil {
				return nil, line.Place(diag.New(invalid, "%.40q is not a decimal number of %d bits", words[i], bits).Try(remake))
			}
			fields[i] = int64(n)
		}
		if program = append(program, instruction{fields[0], fields[1], fields[2], fields[3], line}); uint64(len(program)) > count {
			return nil, line.Place(diag.New(invalid, "there are more than the %d instructions that the first line announces", count).Try(remake))
		}
	}
	switch {
	case header.Text == "":
		return nil, diag.New(invalid, "the file is empty").In("program").Try(remake)
	case uint64(len(program)) < count:
		return nil, header.Place(diag.New(invalid, "%d instructions are announced, but %d follow", count, len(program)).Try(remake))
	}
	return program, nil
}

// The opcodes, by what has to be checked of them.
var (
	plain = []int64{
		0x00, 0x20, 0x28, 0x30, 0x40, 0x48, 0x50, 0x80, // ld
		0x01, 0x81, 0xb1, // ldx
		0x04, 0x14, 0x24, 0x34, 0x44, 0x54, 0x64, 0x74, 0x84, 0x94, 0xa4, // arithmetic with k, and neg
		0x0c, 0x1c, 0x2c, 0x3c, 0x4c, 0x5c, 0x6c, 0x7c, 0x9c, 0xac, // arithmetic with x
		0x07, 0x87, // tax, txa
	}
	scratch  = []int64{0x60, 0x61, 0x02, 0x03}
	branches = []int64{0x15, 0x25, 0x35, 0x45, 0x1d, 0x2d, 0x3d, 0x4d}
	returns  = []int64{0x06, 0x16}
)

const jumpAlways = 0x05

// check makes sure that the interpreter will know the instruction, and stay within the program.
func (in instruction) check(pc, length int64) error {
	furthest := pc + 1
	switch {
	case slices.Contains(returns, in.code):
		return nil
	case slices.Contains(branches, in.code):
		furthest += max(in.jt, in.jf)
	case in.code == jumpAlways:
		furthest = int64(uint32(furthest + in.k)) // libpcap jumps backwards like this
	case slices.Contains(scratch, in.code):
		if in.k >= scratchWords {
			return in.line.Place(diag.New(invalid, "there is no scratch word %d", in.k).Try("the words are M[0] to M[15]"))
		}
	case !slices.Contains(plain, in.code):
		return in.line.Place(diag.New(invalid, "%d is not an opcode of classic BPF", in.code).Try(remake))
	}
	if furthest >= length {
		return in.line.Place(diag.New(invalid, "this instruction leads past the end of the filter").Try("end every path with a ret"))
	}
	return nil
}
