package golower

import (
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file has what else the lowering knows of the standard library. Most of that is lowered from its source.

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
func (j *job) packageOf(function *ssa.Function) string {
	if function.Object() == nil || !j.IsStandard(function) {
		return ""
	}
	return function.Object().Pkg().Path()
}

// isEntered reports whether the body of a function may be lowered. A wrapper always is, since it only leads to a
// method.
func (j *job) isEntered(function *ssa.Function) bool {
	path := j.packageOf(function)
	return path == "" || isWrapper(function) || !slices.ContainsFunc(neverEntered, func(name string) bool {
		return strings.HasPrefix(path+"/", name+"/") || name == path+"."+function.Name()
	})
}

func (j *job) hasNoEffect(function *ssa.Function) bool {
	isMore := func(t types.Type) bool { return gotype.ScalarType(t) == nil }
	return slices.Contains(withoutEffects, j.packageOf(function)) && function.Signature.Recv() == nil &&
		!slices.ContainsFunc(gotype.TypesIn(function.Signature.Params()), isMore)
}

// seesItsCallers reports whether a function looks at the stack, where it would find other functions than it expects.
func seesItsCallers(function *ssa.Function) bool {
	return slices.Contains([]string{"runtime.Caller", "runtime.Callers", "runtime.Stack"}, function.String())
}

// standIn lowers a function of the library whose source cannot be lowered. It reports false, and writes nothing, for
// one that it does not know.
func (b *builder) standIn(name string, function *ssa.Function, args value) (results value, ok bool) {
	switch name {
	case "internal/abi.NoEscape":
		return args, true
	case "internal/bytealg.MakeNoZero":
		return value{b.makeSlice(byteType, args[0], b.grownCapacity(integer(0), args[0], byteType))}, true
	case "strings.Clone":
		return value{b.step(core.Text, code("return %s.Clone(a)", b.glue.Import("strings")), args...)}, true
	case "(*sync.Once).Do":
		return b.doOnce(function, args), true
	case "(time.Time).locabs":
		return b.zoneAndSeconds(function, args)
	}
	return nil, false
}

// zoneAndSeconds gives the name and the offset of a time's zone, and its seconds there since the library's own epoch.
// The source finds the zone through variables that the generated file cannot name, and Zone finds the same.
func (b *builder) zoneAndSeconds(function *ssa.Function, args value) (results value, ok bool) {
	var epoch int64
	for _, name := range []string{"unixToInternal", "internalToAbsolute"} {
		declared, isThere := function.Pkg.Pkg.Scope().Lookup(name).(*types.Const)
		if !isThere {
			return nil, false
		}
		seconds, _ := constant.Int64Val(declared.Val())
		epoch += seconds
	}
	t := function.Signature.Recv().Type()
	inGo := func(expression string, results ...types.Type) value {
		return b.inGo(glue.Call{
			Operation: core.OpForeignStep, Params: list(t), Results: results, Expression: formatted(expression),
		}, args)
	}
	zone := inGo("%s.Zone()", stringType, intType)
	return append(zone, b.add(b.add(inGo("%s.Unix()", types.Typ[types.Int64])[0], zone[1]), integer(epoch))), true
}
