// Package hclfunc has the functions and the arithmetic of pipeline files, but for those
// that read files. They behave as Terraform 1.11's do, except that they never round a
// whole number, and refuse a result that is too large before making it.
package hclfunc

import (
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Library returns the functions by name, in a map that the caller may add to.
func Library() map[string]function.Function {
	library := map[string]function.Function{
		"abs":      stdlib.AbsoluteFunc,
		"ceil":     stdlib.CeilFunc,
		"floor":    stdlib.FloorFunc,
		"log":      logFunc,
		"max":      stdlib.MaxFunc,
		"min":      stdlib.MinFunc,
		"parseint": stdlib.ParseIntFunc,
		"pow":      powFunc,
		"signum":   stdlib.SignumFunc,
		"sum":      OfValue(sum),

		"chomp":       stdlib.ChompFunc,
		"endswith":    OfStrings(2, endsWith),
		"format":      stdlib.FormatFunc,
		"formatlist":  stdlib.FormatListFunc,
		"indent":      stdlib.IndentFunc,
		"join":        stdlib.JoinFunc,
		"lower":       stdlib.LowerFunc,
		"regex":       stdlib.RegexFunc,
		"regexall":    stdlib.RegexAllFunc,
		"replace":     OfStrings(3, replace),
		"split":       stdlib.SplitFunc,
		"startswith":  OfStrings(2, startsWith),
		"strcontains": OfStrings(2, stringContains),
		"strrev":      stdlib.ReverseFunc,
		"substr":      stdlib.SubstrFunc,
		"title":       stdlib.TitleFunc,
		"trim":        stdlib.TrimFunc,
		"trimprefix":  stdlib.TrimPrefixFunc,
		"trimspace":   stdlib.TrimSpaceFunc,
		"trimsuffix":  stdlib.TrimSuffixFunc,
		"upper":       stdlib.UpperFunc,

		"alltrue":         allTrueFunc,
		"anytrue":         anyTrueFunc,
		"chunklist":       stdlib.ChunklistFunc,
		"coalesce":        coalesceFunc,
		"coalescelist":    stdlib.CoalesceListFunc,
		"compact":         stdlib.CompactFunc,
		"concat":          stdlib.ConcatFunc,
		"contains":        stdlib.ContainsFunc,
		"distinct":        stdlib.DistinctFunc,
		"element":         stdlib.ElementFunc,
		"flatten":         stdlib.FlattenFunc,
		"index":           indexFunc,
		"keys":            stdlib.KeysFunc,
		"length":          lengthFunc,
		"lookup":          lookupFunc,
		"merge":           stdlib.MergeFunc,
		"one":             OfValue(one),
		"range":           stdlib.RangeFunc,
		"reverse":         stdlib.ReverseListFunc,
		"setintersection": stdlib.SetIntersectionFunc,
		"setproduct":      stdlib.SetProductFunc,
		"setsubtract":     stdlib.SetSubtractFunc,
		"setunion":        stdlib.SetUnionFunc,
		"slice":           stdlib.SliceFunc,
		"sort":            stdlib.SortFunc,
		"values":          stdlib.ValuesFunc,
		"zipmap":          stdlib.ZipmapFunc,

		"can":        tryfunc.CanFunc,
		"try":        tryfunc.TryFunc,
		"tobool":     conversion(cty.Bool),
		"tolist":     conversion(cty.List(cty.DynamicPseudoType)),
		"tomap":      conversion(cty.Map(cty.DynamicPseudoType)),
		"tonumber":   conversion(cty.Number),
		"toset":      conversion(cty.Set(cty.DynamicPseudoType)),
		"tostring":   conversion(cty.String),
		"csvdecode":  stdlib.CSVDecodeFunc,
		"jsondecode": OfStrings(1, jsonDecode),
		"jsonencode": stdlib.JSONEncodeFunc,
	}
	for name, f := range library {
		if shares[name] != nil || takesNumberOrCollection(f) {
			library[name] = checked(f, shares[name])
		}
	}
	return library
}

var returnsAnything = function.StaticReturnType(cty.DynamicPseudoType)

// anything is a parameter that takes any value, null included.
func anything(name string) function.Parameter {
	return function.Parameter{Name: name, Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true}
}

// withMarks has a parameter get its value with the marks on, such as "sensitive". Otherwise
// cty takes off every mark in the value, and puts them all on the result.
func withMarks(p function.Parameter) function.Parameter {
	p.AllowMarked = true
	return p
}

// OfStrings makes a function that takes some number of strings.
func OfStrings(count int, f func(args []string) (cty.Value, error)) function.Function {
	params := make([]function.Parameter, count)
	for i := range params {
		params[i] = function.Parameter{Name: "text", Type: cty.String}
	}
	return function.New(&function.Spec{
		Params: params,
		Type:   returnsAnything,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			texts := make([]string, count)
			for i, arg := range args {
				texts[i] = arg.AsString()
			}
			return f(texts)
		},
	})
}

// OfValue makes a function that takes one value of any type.
func OfValue(f func(cty.Value) (cty.Value, error)) function.Function {
	return ofParameter(anything("value"), f)
}

// OfMarkedValue is like [OfValue], but f gets the value's marks and must pass them on itself.
func OfMarkedValue(f func(cty.Value) (cty.Value, error)) function.Function {
	return ofParameter(withMarks(anything("value")), f)
}

func ofParameter(p function.Parameter, f func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{p},
		Type:   returnsAnything,
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return f(args[0]) },
	})
}

func conversion(want cty.Type) function.Function {
	return OfMarkedValue(func(v cty.Value) (cty.Value, error) { return Convert(v, want) })
}
