package bpf

import (
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
)

const scratchWords = 16

// Linux gives meanings of its own to these negative offsets, and to those after them.
const (
	linkHeaderOffset = 1<<32 - 0x200000 // SKF_LL_OFF, which SKF_NET_OFF follows
	ancillaryOffset  = 1<<32 - 0x1000   // SKF_AD_OFF
)

const remakeFromCapture = "compile the filter for a capture file and not for a live interface: " +
	"tcpdump -r FILE.pcap -ddd 'FILTER'"

// check makes sure that the interpreter knows each instruction, has the data for it, and stays within the program.
func check(program []instruction) error {
	const mostReported = 20
	var faults diag.List
	for pc, in := range program {
		if fault, found := faultOf(in, pc, len(program)); found {
			faults = append(faults, in.place(pc, fault))
		}
		if len(faults) == mostReported {
			break
		}
	}
	return faults.Err()
}

// place puts d at the instruction's line, and numbers it as tcpdump -d does, since a line may hold many.
func (in instruction) place(pc int, d diag.Diagnostic) diag.Diagnostic {
	d.Message = fmt.Sprintf("instruction %d: %s", pc, d.Message)
	return in.line.Place(d)
}

func faultOf(in instruction, pc, length int) (fault diag.Diagnostic, found bool) {
	usesScratch := in.isAmong(scratchLoads) || in.isAmong(scratchStores)
	readsPacket := in.isAmong(absoluteLoads) || in.isAmong(indirectLoads)
	successors := in.successors(pc)
	switch {
	case !in.isAmong(opcodes):
		fault = diag.New(invalid, "%d is not an opcode of classic BPF", in.code).Try(remake)
	case usesScratch && in.k >= scratchWords:
		fault = diag.New(invalid, "there is no scratch word %d", in.k).Try("the words are M[0] to M[15]")
	case in.isAmong(absoluteLoads) && in.k >= ancillaryOffset:
		fault = diag.New(invalid, "this is one of Linux's ancillary loads (SKF_AD_OFF + %d), which read what the "+
			"kernel knows of a packet, such as its VLAN tag, and not its bytes", in.k-ancillaryOffset).
			Try(remakeFromCapture)
	case readsPacket && in.k >= linkHeaderOffset && in.k < ancillaryOffset:
		fault = diag.New(invalid, "like Linux's ancillary loads, this needs what only the kernel knows: it counts "+
			"from the start of a header (SKF_LL_OFF or SKF_NET_OFF)").
			Try("count from the packet's first byte, or %s", remakeFromCapture)
	case len(successors) > 0 && slices.Max(successors) >= int64(length):
		fault = diag.New(invalid, "this leads past the end of the filter").Try("end every path with a ret")
	case slices.Contains(successors, int64(pc)):
		fault = diag.New(invalid, "this jumps to itself, and so never ends").Try("end every path with a ret")
	default:
		return diag.Diagnostic{}, false
	}
	return fault, true
}
