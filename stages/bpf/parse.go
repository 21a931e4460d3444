package bpf

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/stages/internal/lines"
)

const maxInstructions = 1 << 16

// parse reads a filter in any of three forms:
//
//	2             { 0x0, 0, 0, 0x00000007 },     2,0 0 0 7,22 0 0 0
//	0 0 0 7       { 0x16, 0, 0, 0x00000000 },
//	22 0 0 0
//
// They are those of tcpdump -ddd, of tcpdump -dd, and of bpf_asm, iptables and tc.
func parse(file []byte) ([]instruction, error) {
	for first := range lines.Of("program", file) {
		if strings.HasPrefix(first.Text, "{") {
			return parseBraced(file)
		}
		return parseCounted(file)
	}
	return nil, diag.New(invalid, "the file is empty").In("program").Try(remake)
}

func refuse(line lines.Line, format string, args ...any) error {
	return line.Place(diag.New(invalid, format, args...).Try(remake))
}

// parseCounted reads a count and then that many instructions, with line ends or commas between them.
func parseCounted(file []byte) ([]instruction, error) {
	var (
		program []instruction
		count   int
		header  lines.Line
	)
	isSeparator := func(r rune) bool { return r == ',' || r == '\r' }
	for line := range lines.Of("program", file) {
		for item := range strings.FieldsFuncSeq(line.Text, isSeparator) {
			item = strings.TrimSpace(item)
			if item == "" {
				continue
			}
			if count == 0 {
				announced, err := strconv.ParseUint(item, 10, 32)
				if err != nil || announced == 0 || announced > maxInstructions {
					return nil, refuse(line, "the first line must be the number of instructions, from 1 to %d, "+
						"or an instruction in braces", maxInstructions)
				}
				count, header = int(announced), line
				continue
			}
			in, err := parseInstruction(line, firstWords(item), 10)
			if err != nil {
				return nil, err
			}
			if len(program) == count {
				return nil, refuse(line, "there are more than the %d instructions that the first line announces", count)
			}
			program = append(program, in)
		}
	}
	switch {
	case count == 0:
		return nil, diag.New(invalid, "the file has nothing but commas").In("program").Try(remake)
	case len(program) < count:
		return nil, refuse(header, "%d instructions are announced, but %d follow", count, len(program))
	}
	return program, nil
}

// firstWords returns enough words of a text to tell whether it has four.
func firstWords(text string) []string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		words = append(words, word)
		if len(words) > len(fieldBits) {
			break
		}
	}
	return words
}

// bracedInstruction matches one instruction as C writes it, and the comma after it.
var bracedInstruction = regexp.MustCompile(`^\{\s*(\w+)\s*,\s*(\w+)\s*,\s*(\w+)\s*,\s*(\w+)\s*\}\s*,?\s*`)

// parseBraced reads instructions in braces, any number of them to a line.
func parseBraced(file []byte) ([]instruction, error) {
	const baseAsInC = 0
	var program []instruction
	for line := range lines.Of("program", file) {
		for rest := line.Text; rest != ""; {
			match := bracedInstruction.FindStringSubmatch(rest)
			if match == nil {
				return nil, refuse(line, "an instruction in braces is four numbers, like { 0x28, 0, 0, 0x0000000c },")
			}
			in, err := parseInstruction(line, match[1:], baseAsInC)
			if err != nil {
				return nil, err
			}
			if len(program) == maxInstructions {
				return nil, refuse(line, "there are more than %d instructions", maxInstructions)
			}
			program = append(program, in)
			rest = rest[len(match[0]):]
		}
	}
	return program, nil
}

// fieldBits has the widths of code, jt, jf and k.
var fieldBits = [...]int{16, 8, 8, 32}

func parseInstruction(line lines.Line, words []string, base int) (instruction, error) {
	if len(words) != len(fieldBits) {
		return instruction{}, refuse(line, "an instruction is four numbers with spaces between: code, jt, jf and k")
	}
	var fields [len(fieldBits)]int64
	for i, bits := range fieldBits {
		n, err := strconv.ParseUint(words[i], base, bits)
		switch {
		case err == nil:
			fields[i] = int64(n)
		case base == 10:
			return instruction{}, refuse(line, "%.40q is not a decimal number of %d bits", words[i], bits)
		default:
			return instruction{}, refuse(line, "%.40q is not a number of %d bits", words[i], bits)
		}
	}
	return instruction{code: fields[0], jt: fields[1], jf: fields[2], k: fields[3], line: line}, nil
}
