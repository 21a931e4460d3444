package source

import (
	"go/types"
	"maps"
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
	"errors", "html/template", "iter", "math/big", "math/cmplx", "math/rand",
	"fmt.Errorf", "fmt.Print", "fmt.Printf", "fmt.Println", "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln",
	"fmt.Scan", "fmt.Scanf", "fmt.Scanln", "fmt.Fscan", "fmt.Fscanf", "fmt.Fscanln",
	"fmt.Sscan", "fmt.Sscanf", "fmt.Sscanln",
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

// ProbesRuntime reports whether a function looks at the stack or counts allocations, which specializing changes. One of
// the source package also does if it names such a function, or names one of its package that does.
func (s *Source) ProbesRuntime(function *ssa.Function) bool {
	if s.neverProbes[function] {
		return false
	}
	probes := []string{"runtime.Caller", "runtime.Callers", "runtime.Stack", "runtime.ReadMemStats"}
	seen := map[*ssa.Function]bool{function: true}
	for pending := []*ssa.Function{function}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		switch {
		case next.Pkg == nil:
		case next.Pkg.Pkg.Path() == "runtime" && slices.Contains(probes, next.String()):
			return true
		case next.Pkg.Pkg == s.Target().Types && HasBody(next):
			for _, named := range functionsNamedIn(next) {
				if !seen[named] && !s.neverProbes[named] {
					seen[named], pending = true, append(pending, named)
				}
			}
		}
	}
	maps.Copy(s.neverProbes, seen)
	return false
}

func functionsNamedIn(function *ssa.Function) (named []*ssa.Function) {
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			for _, operand := range instruction.Operands(nil) {
				if other, isFunction := (*operand).(*ssa.Function); isFunction {
					named = append(named, other)
				}
			}
		}
	}
	return named
}

// IsWrapper reports whether SSA has made a function only to call a method.
func IsWrapper(function *ssa.Function) bool {
	return strings.Contains(function.Synthetic, "wrapper for") || strings.HasPrefix(function.Synthetic, "thunk")
}
