package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"io"

	"github.com/nauxflow/nauxflow/canon"
)

// An entry of a cache has, for each output, its length and its bytes, and then a hash of the key and of all that.

// lengthSize is the size of the length that goes before each output.
const lengthSize = 8

// maxEntrySize returns the size of an entry whose count outputs have limit bytes in all.
func maxEntrySize(count int, limit uint64) int64 {
	return int64(limit) + int64(lengthSize*count+sha256.Size)
}

// writeEntry writes the entry for some outputs under a key.
func writeEntry(to io.Writer, key canon.Hash, outputs [][]byte) error {
	hash := sha256.New()
	hash.Write(key[:])
	var parts []io.Reader
	for _, output := range outputs {
		length := binary.BigEndian.AppendUint64(nil, uint64(len(output)))
		parts = append(parts, bytes.NewReader(length), bytes.NewReader(output))
	}
	if _, err := io.Copy(io.MultiWriter(to, hash), io.MultiReader(parts...)); err != nil {
		return err
	}
	_, err := to.Write(hash.Sum(nil))
	return err
}

// readEntry returns the outputs in an entry, if it is whole, was written for this key, and has count of them.
func readEntry(entry []byte, key canon.Hash, count int) (outputs [][]byte, ok bool) {
	body, seal := canon.Unseal(entry)
	hash := sha256.New()
	hash.Write(key[:])
	hash.Write(body)
	if !bytes.Equal(hash.Sum(nil), seal[:]) {
		return nil, false
	}
	for len(body) >= lengthSize && binary.BigEndian.Uint64(body) <= uint64(len(body)-lengthSize) {
		end := lengthSize + binary.BigEndian.Uint64(body)
		outputs = append(outputs, body[lengthSize:end:end])
		body = body[end:]
	}
	return outputs, len(body) == 0 && len(outputs) == count
}
