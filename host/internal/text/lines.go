package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// ErrLineTooLong is for a line past the limit that [NewLines] was given.
var ErrLineTooLong = errors.New("a line is too long")

// Lines reads text line by line, as it arrives. Unlike a bufio.Scanner, it looks at each byte
// once, however long the line and however small the pieces that it comes in.
type Lines struct {
	from    *bufio.Reader
	longest int
	line    []byte
}

// NewLines returns the lines of text that [Decode] can read.
func NewLines(from io.Reader, longest int) *Lines {
	return &Lines{from: bufio.NewReaderSize(Decode(from), 64<<10), longest: longest}
}

// Next returns a line without its end, which is good until the next call, or else io.EOF.
func (l *Lines) Next() ([]byte, error) {
	l.line = l.line[:0]
	for {
		part, err := l.from.ReadSlice('\n')
		l.line = append(l.line, part...)
		line := bytes.TrimSuffix(bytes.TrimSuffix(l.line, []byte("\n")), []byte("\r"))
		switch {
		case len(line) > l.longest:
			return nil, ErrLineTooLong
		case err == nil, errors.Is(err, io.EOF) && len(l.line) > 0:
			return line, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
}
