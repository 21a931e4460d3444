package wire

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// ChunkSize is the most data that a chunk holds.
const ChunkSize = 1 << 20

// ErrTooLarge says that artifacts are, together, past a receiver's limit.
var ErrTooLarge = errors.New("the artifacts are too large")

// Send passes artifacts to send in chunks, in the order of their names.
func Send(artifacts map[string][]byte, send func(*Chunk) error) error {
	for _, name := range slices.Sorted(maps.Keys(artifacts)) {
		whole := artifacts[name]
		for at := 0; at == 0 || at < len(whole); at += ChunkSize {
			data := whole[at:min(at+ChunkSize, len(whole))]
			if err := send(&Chunk{Name: name, Size: uint64(len(whole)), Data: data}); err != nil {
				return err
			}
		}
	}
	return nil
}

// A Receiver puts chunks together again.
type Receiver struct {
	// Room is how many more bytes may arrive.
	Room uint64

	artifacts map[string][]byte
	// name is the artifact that is arriving, and missing what it still lacks.
	name    string
	missing uint64
}

// Add takes the next chunk.
func (r *Receiver) Add(c *Chunk) error {
	name, size := c.GetName(), uint64(len(c.GetData()))
	if r.missing == 0 {
		if _, seen := r.artifacts[name]; seen {
			return fmt.Errorf("%.80q goes on past its stated size", name)
		}
		if c.GetSize() > r.Room {
			return ErrTooLarge
		}
		if r.artifacts == nil {
			r.artifacts = map[string][]byte{}
		}
		// Pages that are never written cost nothing, so a false size does no harm.
		r.artifacts[name] = make([]byte, 0, c.GetSize())
		preferHugePages(r.artifacts[name])
		r.name, r.missing, r.Room = name, c.GetSize(), r.Room-c.GetSize()
	}
	switch {
	case name != r.name:
		return r.incomplete()
	case size > r.missing:
		return fmt.Errorf("%.80q goes on past its stated size", name)
	case size == 0 && r.missing > 0:
		return fmt.Errorf("%.80q has an empty chunk", name)
	}
	r.artifacts[name], r.missing = append(r.artifacts[name], c.GetData()...), r.missing-size
	return nil
}

// Artifacts returns what has arrived, if the last artifact is whole.
func (r *Receiver) Artifacts() (map[string][]byte, error) {
	if r.missing > 0 {
		return nil, r.incomplete()
	}
	return r.artifacts, nil
}

func (r *Receiver) incomplete() error {
	return fmt.Errorf("%.80q ends %d bytes short of its stated size", r.name, r.missing)
}
