package prefixes

import (
	"math/rand/v2"
	"net/netip"
	"testing"

	"workloads/internal/harness"
)

var private = harness.Must(harness.Decode[[]netip.Prefix](
	`["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "fc00::/7", "fe80::/10"]`))

func original(addr netip.Addr) bool { return allowed(private, addr) }

// starting returns an address of size bytes that starts with the given ones.
func starting(r *rand.Rand, size int, first ...byte) netip.Addr {
	b := harness.Slice(r, size, harness.Byte)
	copy(b, first)
	addr, _ := netip.AddrFromSlice(b)
	return addr
}

// About two clients in five are private, and one in five has IPv6.
func client(r *rand.Rand) netip.Addr {
	switch n := r.IntN(100); {
	case n < 20:
		return starting(r, 4, 10)
	case n < 35:
		return starting(r, 4, harness.Pick(r, []byte{172, 17}, []byte{192, 168}, []byte{100, 96}, []byte{127, 0, 0, 1})...)
	case n < 40:
		return starting(r, 16, 0xfd)
	case n < 55:
		return starting(r, 16, 0x20, 0x01, 0x0d, 0xb8)
	}
	return starting(r, 4)
}

// edge returns an address that differs in one bit from the start of a prefix, or lies just before it.
func edge(r *rand.Rand) netip.Addr {
	p := harness.Pick(r, private...)
	b, bit := p.Addr().AsSlice(), r.IntN(p.Bits()+4)
	b[bit/8] ^= 0x80 >> (bit % 8)
	flipped, _ := netip.AddrFromSlice(b)
	return harness.Pick(r, flipped, flipped, p.Addr(), p.Addr().Prev())
}

func TestSame(t *testing.T) {
	harness.Same(t, 2, original, Allowed, func(r *rand.Rand) []any {
		addr := harness.Pick(r, client(r), edge(r))
		switch r.IntN(20) {
		case 0, 1:
			addr = netip.AddrFrom16(addr.As16()) // IPv4 becomes mapped
		case 2, 3:
			addr = addr.WithZone("eth0")
		case 4:
			addr = harness.Pick(r, netip.Addr{}, netip.IPv4Unspecified(), netip.IPv6Unspecified(), netip.IPv6Loopback())
		}
		return harness.Args(addr)
	})
}

func TestGain(t *testing.T) { harness.Gain("prefixes", harness.Many(50000, client), original, Allowed) }
