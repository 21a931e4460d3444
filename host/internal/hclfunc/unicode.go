package hclfunc

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"golang.org/x/text/unicode/norm"
)

// cty puts every string into Unicode's form NFC, and cannot be told not to. This file finds
// out when that has changed the result of a function.

// KeepsText reports whether a string of HCL can hold this text as it is.
func KeepsText(text string) bool { return cty.NormalizeString(strings.ToValidUTF8(text, "")) == text }

// ChangedInJSON returns the offset of the last byte of each string or key that HCL cannot hold as it is.
func ChangedInJSON(text string) (offsets []int) {
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
		if token.Kind() == '"' && !KeepsText(token.String()) {
			offsets = append(offsets, int(decoder.InputOffset())-1)
		}
	}
	return offsets
}

// A changeTest reports whether a function's result is not the text that the function made. It is given
// only calls that succeeded, with no marks.
type changeTest func(f function.Function, args []cty.Value, result cty.Value) bool

// changeTests has the functions that can make text which is not NFC out of text which is. Any
// other only cuts text or hands it on, and a part of an NFC string is NFC.
var changeTests = map[string]changeTest{
	"format": joinsMarks, "formatlist": joinsMarks, "join": joinsMarks, "strrev": joinsMarks,
	"lower": joinsMarks, "title": joinsMarks, "upper": joinsMarks,
	"jsondecode": decodingChanges, "jsonencode": encodingChanges, "replace": replacingChanges,
}

// WatchText has each function of a library call changed, with its name, if its result was changed.
func WatchText(library map[string]function.Function, changed func(name string)) {
	for name, test := range changeTests {
		f := library[name]
		spec := &function.Spec{Type: returnsAnything}
		for _, p := range f.Params() {
			spec.Params = append(spec.Params, withMarks(p))
		}
		if f.VarParam() != nil {
			spec.VarParam = new(withMarks(*f.VarParam()))
		}
		spec.Impl = func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			result, err := f.Call(args)
			succeeded := err == nil && result.IsKnown()
			if succeeded && test(f, unmarked(cty.TupleVal(args)).AsValueSlice(), unmarked(result)) {
				changed(name)
			}
			return result, err
		}
		library[name] = function.New(spec)
	}
}

func unmarked(v cty.Value) cty.Value {
	v, _ = v.UnmarkDeep()
	return v
}

// fence is the combining grapheme joiner, across which NFC neither composes nor reorders.
// It does not count as a character of its own.
const fence = "\u034f"

// joinsMarks calls the function again, with a fence before each character that could join the one
// before it. Less the fences, that result is what the function made.
func joinsMarks(f function.Function, args []cty.Value, result cty.Value) bool {
	isFenced := func(v cty.Value) bool { return withFences(TextOf(v)) != TextOf(v) }
	all := cty.TupleVal(args)
	hasMarks := false
	for _, part := range cty.DeepValues(all) {
		hasMarks = hasMarks || isFenced(part)
	}
	if !hasMarks {
		return false
	}
	fenced, err := f.Call(fenceAll(all).AsValueSlice())
	return err != nil || !slices.Equal(withoutFences(fenced), withoutFences(result))
}

// fenceAll turns a set into a tuple, so that the fences cannot change its order.
func fenceAll(v cty.Value) cty.Value {
	switch {
	case v.IsNull() || !v.IsKnown():
		return v
	case v.Type() == cty.String:
		return cty.StringVal(withFences(v.AsString()))
	case isSequence(v.Type()):
		elements := v.AsValueSlice()
		for i, element := range elements {
			elements[i] = fenceAll(element)
		}
		return cty.TupleVal(elements)
	case isKeyed(v.Type()):
		members := v.AsValueMap()
		for key, member := range members {
			members[key] = fenceAll(member)
		}
		return cty.ObjectVal(members)
	}
	return v
}

func withFences(text string) string {
	var fenced strings.Builder
	for i, r := range text {
		if !norm.NFC.PropertiesString(text[i:]).BoundaryBefore() {
			fenced.WriteString(fence)
		}
		fenced.WriteRune(r)
	}
	return fenced.String()
}

// withoutFences takes a string, or a list of them.
func withoutFences(v cty.Value) (texts []string) {
	for _, part := range cty.DeepValues(v) {
		texts = append(texts, strings.ReplaceAll(TextOf(part), fence, ""))
	}
	return texts
}

func decodingChanges(_ function.Function, args []cty.Value, _ cty.Value) bool {
	return ChangedInJSON(args[0].AsString()) != nil
}

// encodingChanges finds an escape, such as \n, whose letter would take the accent that follows it.
func encodingChanges(_ function.Function, args []cty.Value, _ cty.Value) bool {
	encoded, _ := ctyjson.Marshal(args[0], args[0].Type())
	return !KeepsText(string(encoded))
}

func replacingChanges(_ function.Function, args []cty.Value, _ cty.Value) bool {
	text, pattern, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
	if expression, ok := betweenSlashes(pattern); ok {
		return !KeepsText(regexp.MustCompile(expression).ReplaceAllString(text, replacement))
	}
	return !KeepsText(strings.ReplaceAll(text, pattern, replacement))
}
