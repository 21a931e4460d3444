package bpf

import (
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
)

const (
	wordBits             = 32
	linuxMaxInstructions = 4096
	seccompAllow         = 0x7fff0000 // SECCOMP_RET_ALLOW
)

// A difference is a way in which Linux or libpcap treats an instruction otherwise than the interpreter does.
type difference struct {
	message, hint string
	appliesTo     func(pc int, in instruction) bool
}

// warningsOf gives one warning for each difference that a checked program meets, at its first instruction.
func warningsOf(program []instruction) diag.List {
	var warnings diag.List
	for _, d := range differencesFor(program) {
		var positions []int
		for pc, in := range program {
			if d.appliesTo(pc, in) {
				positions = append(positions, pc)
			}
		}
		if len(positions) == 0 {
			continue
		}
		warning := diag.New(notPortable, "%s", d.message).Try("%s", d.hint)
		if len(positions) > 1 {
			warning.Message += fmt.Sprintf(" (the first of %d such instructions)", len(positions))
		}
		warnings = append(warnings, program[positions[0]].place(positions[0], warning))
	}
	return warnings
}

func differencesFor(program []instruction) []difference {
	written := writtenWords(program)
	xMayBeLarge := slices.ContainsFunc(program, func(in instruction) bool {
		return in.isAmong(writesToX) && (in.code != loadXConstant || in.k >= wordBits)
	})
	return []difference{{
		"this is a division by zero: the Linux kernel and libpcap refuse the filter, and here it rejects the packet",
		"write `ret #0` if that is meant",
		func(_ int, in instruction) bool { return in.isAmong(divisionsByK) && in.k == 0 },
	}, {
		"this is a shift by 32 or more: the Linux kernel and libpcap refuse the filter, and here it gives 0",
		"shift by 0 to 31, or write `ld #0`",
		func(_ int, in instruction) bool { return in.isAmong(shiftsByK) && in.k >= wordBits },
	}, {
		"this is a shift by X: for 32 or more it gives 0, as in libpcap, while the Linux kernel shifts by X modulo 32",
		"the two agree if X stays below 32",
		func(_ int, in instruction) bool { return in.isAmong(shiftsByX) && xMayBeLarge },
	}, {
		"this reads a scratch word that may be unwritten: the Linux kernel refuses the filter, and here it reads 0",
		"store to the word first, on every path",
		func(pc int, in instruction) bool { return in.isAmong(scratchLoads) && written[pc]&(1<<in.k) == 0 },
	}, {
		"this adds a negative offset to X: the Linux kernel subtracts, and here, as in libpcap, it rejects the packet",
		"subtract from X first",
		func(_ int, in instruction) bool { return in.isAmong(indirectLoads) && int32(in.k) < 0 },
	}, {
		"this jumps backwards: the Linux kernel refuses the filter, libpcap may cut a long loop short, " +
			"and here nothing does",
		"make sure that the loop ends for every packet",
		func(pc int, in instruction) bool { return in.code == jumpAlways && in.successors(pc)[0] < int64(pc) },
	}, {
		"this returns SECCOMP_RET_ALLOW: seccomp loads words in the machine's byte order, and here they are big-endian",
		"only packet filters are supported",
		func(_ int, in instruction) bool { return in.code == returnConstant && in.k == seccompAllow },
	}, {
		"the Linux kernel refuses a filter of more than 4096 instructions, which runs here as in libpcap",
		"shorten it if the kernel is to run it too",
		func(pc int, _ instruction) bool { return pc == linuxMaxInstructions },
	}}
}

// writtenWords gives, for each instruction, a bit for each scratch word that Linux is sure has been written by then.
// Linux looks only forwards, and takes a ret to lead to the next instruction.
func writtenWords(program []instruction) []uint16 {
	const all = 1<<scratchWords - 1
	written := slices.Repeat([]uint16{all}, len(program)+1)
	written[0] = 0
	for pc, in := range program {
		after := written[pc]
		if in.isAmong(scratchStores) {
			after |= 1 << in.k
		}
		if in.isAmong(returns) {
			written[pc+1] &= after
		}
		for _, next := range in.successors(pc) {
			if next > int64(pc) {
				written[next] &= after
			}
		}
	}
	return written
}
