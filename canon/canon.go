// Package canon holds every canonical artifact: its type, its encoder, its
// strict decoder and its identity.
//
// Each artifact has exactly one encoding, so whatever decodes encodes back to the
// same bytes. A decoder's error is a diag.Diagnostic. A decoder allocates in
// proportion to the bytes that it has really read, and never trusts a length
// field. docs/formats.md has the layouts.
//
// It is trusted, since the host and the validators know an artifact only by its hash. It is right because each
// decoder refuses whatever its encoder would not write. So equal hashes mean one value, and no two readers see
// different values in the same bytes.
package canon

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"

	"github.com/nauxflow/nauxflow/diag"
)

// Malformed is the code for bytes that are no encoding of the artifact expected.
const Malformed diag.Code = "Malformed"

// A Hash is a SHA-256 digest. The identity of an artifact is the hash of its
// whole encoding.
type Hash [sha256.Size]byte

// HashOf returns the hash of b.
func HashOf(b []byte) Hash { return sha256.Sum256(b) }

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText writes h in hexadecimal.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// A Version is a major, a minor and a patch number.
type Version [3]uint16

// A Domain opens an encoding, followed by a zero byte, and says what it holds.
type Domain string

// The two families of domain: NAUX's formats, and nauxflow's own.
const (
	nauxPrefix = "NAUX:core-n0:"
	ownPrefix  = "NAUXFLOW:"
)

// DomainOf returns the domain that b claims, or "" if it opens with none.
func DomainOf(b []byte) Domain {
	const longest = 96
	name, _, ended := bytes.Cut(b[:min(len(b), longest)], []byte{0})
	hasPrefix := bytes.HasPrefix(name, []byte(nauxPrefix)) || bytes.HasPrefix(name, []byte(ownPrefix))
	if !ended || !hasPrefix {
		return ""
	}
	return Domain(name)
}
