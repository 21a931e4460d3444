package subject

import (
	"bytes"
	"unicode/utf8"
)

// The library sees each write to the bytes that it is given.
func tryLibraryOnBytesThatChange(buffer []byte, c byte) (count int, first rune, same bool) {
	local := []byte{'a', c, 'b'}
	for i := bytes.IndexByte(buffer, 'a'); i >= 0; i = bytes.IndexByte(buffer, 'a') {
		buffer[i] = 'b'
		count += i + bytes.Count(buffer, local[1:]) + bytes.LastIndexAny(local[:2], "ab")
		local[1]++
	}
	first, size := utf8.DecodeRune(buffer)
	return count + size, first, bytes.HasPrefix(local, buffer) || bytes.Equal(buffer, []byte("b"))
}
