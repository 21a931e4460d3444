package swap

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gofile"
)

// An edit puts some text in the place of length bytes, which start at an offset.
type edit struct {
	at, length int
	text       string
}

// apply makes edits that do not overlap. Those at one offset keep their order.
func apply(source []byte, edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.at, b.at) })
	var edited bytes.Buffer
	done := 0
	for _, e := range edits {
		edited.Write(source[done:e.at])
		edited.WriteString(e.text)
		done = e.at + e.length
	}
	edited.Write(source[done:])
	return edited.Bytes()
}

// placeTheRest gives one directive to each line of a generated file, up to the first that has one from the printer.
func placeTheRest(source []byte, directive string) []byte {
	end := bytes.Index(source, []byte("\n"+gofile.DirectivePrefix))
	if end < 0 {
		end = len(source)
	}
	return append(gofile.AtOneLine(source[:end], directive), source[end:]...)
}
