package config

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

// A few functions can multiply their arguments in one step, which the guard on memory
// cannot interrupt. Their results are therefore sized before they are made.

var errResultTooLarge = errors.New("its result would be too large")

// bounded refuses a call of f whose size, as a share of its limit, is over 1. Sizes are
// floats so that they cannot overflow.
func bounded(f function.Function, share func(args []cty.Value) float64) function.Function {
	return function.New(&function.Spec{
		Params: f.Params(), VarParam: f.VarParam(), Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if share(args) > 1 {
				return cty.NilVal, errResultTooLarge
			}
			return f.Call(args)
		},
	})
}

// textOf is empty for anything but a string.
func textOf(v cty.Value) string {
	if v.Type() != cty.String || v.IsNull() || !v.IsKnown() {
		return ""
	}
	return v.AsString()
}

// countOf is zero for anything but a collection.
func countOf(v cty.Value) float64 {
	if v.IsNull() || !v.IsKnown() || !v.CanIterateElements() {
		return 0
	}
	return float64(v.LengthInt())
}

// verbForm finds the width, the precision and the index in a verb of format.
var verbForm = regexp.MustCompile(`%%|%[-+# 0]*(\d*)\.?(\d*)(\[?)`)

func formatShare(args []cty.Value) float64 {
	format, longest := textOf(args[0]), 0
	size := float64(len(format))
	for _, arg := range args[1:] {
		size, longest = size+float64(len(textOf(arg))), max(longest, len(textOf(arg)))
	}
	for _, verb := range verbForm.FindAllStringSubmatch(format, -1) {
		width, _ := strconv.ParseFloat(verb[1], 64)
		precision, _ := strconv.ParseFloat(verb[2], 64)
		if size += width + precision; verb[3] != "" { // it may use an argument again
			size += float64(longest)
		}
	}
	return size / maxValueText
}

func formatListShare(args []cty.Value) float64 {
	rows := 1.0
	for _, arg := range args {
		rows = max(rows, countOf(arg))
	}
	return rows * formatShare(args)
}

func indentShare(args []cty.Value) float64 {
	spaces, _ := args[0].AsBigFloat().Float64()
	return spaces * float64(1+strings.Count(textOf(args[1]), "\n")) / maxValueText
}

func joinShare(args []cty.Value) (share float64) {
	for _, list := range args[1:] {
		share += countOf(list) * float64(len(textOf(args[0]))) / maxValueText
	}
	return share
}

func replaceShare(args []cty.Value) float64 {
	return float64(strings.Count(textOf(args[0]), textOf(args[1]))) * float64(len(textOf(args[2]))) / maxValueText
}

func productShare(args []cty.Value) float64 {
	parts := float64(len(args))
	for _, arg := range args {
		parts *= countOf(arg)
	}
	return parts / maxValueParts
}
