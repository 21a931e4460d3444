// Package subject declares the names that generated code would like to use.
package subject

import (
	stdmath "math"
	text "strings"
)

type (
	a struct{ b, c int }
	v []a
	b float64
)

type problem struct{ text string }

func (p *problem) Error() string { return p.text }

var (
	c            error = &problem{"c"}
	v1                 = 3
	math               = 2.5
	strings            = []string{"a", "ab"}
	sync, unsafe       = 1, 2
)

func min(x, y int) int { return x + y }
func max(x, y int) int { return x - y }

func tryTypesNamedAsParameters(out v, in a, x b) (a, v, any, error) {
	out[0] = a{in.c, v1}
	if x > 3 {
		return in, append(out, in), x, c
	}
	return out[0], v{in}, in, nil
}

func tryVariablesNamedAsPackages(out, in []float64, s string) int {
	out[0] = stdmath.Floor(in[0] * math)
	return text.Index(s, strings[sync]) + unsafe
}

func tryOwnMinAndMax(x, y int, f float64) (int, float64) {
	return min(x, y) * max(x, y), stdmath.Max(f, 1)
}

func tryParametersNamedAsOthers(a a, len int, v []float64, b string, _ int, stdmath bool) (v1 float64) {
	if stdmath {
		return v[len]
	}
	return float64(a.b + text.Count(b, "a"))
}
