package hclfunc

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A few functions can multiply their arguments in one step, which the guard on memory
// cannot interrupt. Their results are therefore sized before they are made.

// The limits on one value.
const (
	MaxValueParts = 2_000_000
	MaxValueText  = 64 << 20
)

// ErrResultTooLarge is for a call that would pass one of them.
var ErrResultTooLarge = errors.New("its result would be too large")

// A sizing gives the size of a call's result, as a share of its limit. Sizes are floats so
// that they cannot overflow.
type sizing func(args []cty.Value) float64

var shares = map[string]sizing{
	"format": formatShare, "formatlist": formatListShare, "indent": indentShare,
	"join": joinShare, "replace": replaceShare, "setproduct": productShare,
}

// TextOf is empty for anything but a string.
func TextOf(v cty.Value) string {
	v, _ = v.Unmark()
	if v.Type() != cty.String || v.IsNull() || !v.IsKnown() {
		return ""
	}
	return v.AsString()
}

// countOf is zero for anything but a collection.
func countOf(v cty.Value) float64 {
	v, _ = v.Unmark()
	if v.IsNull() || !v.IsKnown() || !v.CanIterateElements() {
		return 0
	}
	return float64(v.LengthInt())
}

// verbForm finds the width, the precision and the index in a verb of format.
var verbForm = regexp.MustCompile(`%%|%[-+# 0]*(\d*)\.?(\d*)(\[?)`)

func formatShare(args []cty.Value) float64 {
	format, longest := TextOf(args[0]), 0
	size := float64(len(format))
	for _, arg := range args[1:] {
		size, longest = size+float64(len(TextOf(arg))), max(longest, len(TextOf(arg)))
	}
	for _, verb := range verbForm.FindAllStringSubmatch(format, -1) {
		width, _ := strconv.ParseFloat(verb[1], 64)
		precision, _ := strconv.ParseFloat(verb[2], 64)
		size += width + precision
		if verb[3] != "" { // it may use an argument again
			size += float64(longest)
		}
	}
	return size / MaxValueText
}

func formatListShare(args []cty.Value) float64 {
	rows := 1.0
	for _, arg := range args {
		rows = max(rows, countOf(arg))
	}
	return rows * formatShare(args)
}

func indentShare(args []cty.Value) float64 {
	count, _ := args[0].Unmark()
	if count.IsNull() {
		return 0
	}
	spaces, _ := count.AsBigFloat().Float64()
	return spaces * float64(1+strings.Count(TextOf(args[1]), "\n")) / MaxValueText
}

func joinShare(args []cty.Value) (share float64) {
	for _, list := range args[1:] {
		share += countOf(list) * float64(len(TextOf(args[0]))) / MaxValueText
	}
	return share
}

func replaceShare(args []cty.Value) float64 {
	matches := strings.Count(TextOf(args[0]), TextOf(args[1]))
	return float64(matches) * float64(len(TextOf(args[2]))) / MaxValueText
}

func productShare(args []cty.Value) float64 {
	parts := float64(len(args))
	for _, arg := range args {
		parts *= countOf(arg)
	}
	return parts / MaxValueParts
}
