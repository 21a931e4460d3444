// Command bpf filters a packet with golang.org/x/net/bpf, specialized to one filter.
package main

import (
	"fmt"

	"golang.org/x/net/bpf"
)

//go:generate nauxflow generate nauxflow.hcl

// udpTo makes a filter for IPv4 UDP packets on Ethernet that go to a port.
func udpTo(port uint32) (*bpf.VM, error) {
	return bpf.NewVM([]bpf.Instruction{
		bpf.LoadAbsolute{Off: 12, Size: 2},
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: 0x0800, SkipTrue: 6},
		bpf.LoadAbsolute{Off: 23, Size: 1},
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: 17, SkipTrue: 4},
		bpf.LoadMemShift{Off: 14},
		bpf.LoadIndirect{Off: 16, Size: 2},
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: port, SkipTrue: 1},
		bpf.RetConstant{Val: 1500},
		bpf.RetConstant{Val: 0},
	})
}

func match(vm *bpf.VM, packet []byte) (int, error) {
	return vm.Run(packet)
}

func main() {
	packet := []byte{12: 0x08, 14: 0x45, 23: 17, 37: 53, 41: 0}
	fmt.Println(MatchDNS(packet))
}
