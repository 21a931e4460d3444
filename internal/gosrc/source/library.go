package source

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file says which functions may be lowered from their source, and what a real call of one can do.

// neverEntered lists the packages, each with those below it, and the functions that are only ever called for real,
// besides those whose source the request lacks. They rest on the runtime or on a machine's own arithmetic, or entering
// them has nothing to gain.
var neverEntered = []string{
	"errors", "html/template", "iter", "math/big", "math/cmplx", "math/rand", "text/template",
	"math.Copysign", "math.Float32bits", "math.Float32frombits", "math.Float64bits", "math.Signbit",
	"math.J0", "math.J1", "math.Jn", "math.Y0", "math.Y1", "math.Yn", "math.Nextafter32",
	"strings.Clone", "strings.Repeat", "strings.Title", "strings.ToValidUTF8", "bytes.Repeat",
	"time.Now", "time.Since", "time.Until", "time.Sleep",
}

// withoutEffects lists the packages whose functions do nothing but give their results, if they take only numbers,
// bools and strings.
var withoutEffects = []string{
	"errors", "math", "math/bits", "path", "strconv", "strings", "unicode", "unicode/utf16", "unicode/utf8",
}

// packageOf returns the path of the package that a function of the library is in, and "" for any other.
func (s *Source) packageOf(function *ssa.Function) string {
	if function.Object() == nil || !s.IsStandard(function) {
		return ""
	}
	return function.Object().Pkg().Path()
}

// IsEntered reports whether the body of a function may be lowered. A wrapper always is, since it only leads to a
// method.
func (s *Source) IsEntered(function *ssa.Function) bool {
	path := s.packageOf(function)
	return path == "" || IsWrapper(function) || !slices.ContainsFunc(neverEntered, func(name string) bool {
		return strings.HasPrefix(path+"/", name+"/") || name == path+"."+function.Name()
	})
}

// HasNoEffect reports whether a call of a function does nothing that can be seen, but for its results or a panic.
func (s *Source) HasNoEffect(function *ssa.Function) bool {
	isMore := func(t types.Type) bool { return gotype.ScalarType(t) == nil }
	return slices.Contains(withoutEffects, s.packageOf(function)) && function.Signature.Recv() == nil &&
		!slices.ContainsFunc(gotype.TypesIn(function.Signature.Params()), isMore)
}

// SeesItsCallers reports whether a function looks at the stack, where it would find other functions than it expects.
func SeesItsCallers(function *ssa.Function) bool {
	return slices.Contains([]string{"runtime.Caller", "runtime.Callers", "runtime.Stack"}, function.String())
}

// IsWrapper reports whether SSA has made a function only to call a method.
func IsWrapper(function *ssa.Function) bool {
	return strings.Contains(function.Synthetic, "wrapper for") || strings.HasPrefix(function.Synthetic, "thunk")
}
