package golower

import (
	"go/constant"
	"go/types"
	gopath "path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file lowers the functions of the standard library that Core has as operations, which the specializer can fold.

// sameAs maps the library's internal functions, most of them in assembly, to exported
// ones that do the same.
var sameAs = map[string]string{
	"internal/bytealg.Compare":         "bytes.Compare",
	"internal/bytealg.CompareString":   "strings.Compare",
	"internal/bytealg.Index":           "bytes.Index",
	"internal/bytealg.IndexByte":       "bytes.IndexByte",
	"internal/bytealg.IndexByteString": "strings.IndexByte",
	"internal/bytealg.IndexString":     "strings.Index",
	"internal/stringslite.Clone":       "strings.Clone",
	"internal/stringslite.Index":       "strings.Index",
}

// variesByMachine lists the operations whose last bits depend on the processor, since they are written in
// assembly for the common ones or call what is. They are never worked out beforehand.
var variesByMachine = []string{
	"math.Exp", "math.Exp2", "math.Expm1", "math.Log", "math.Log2", "math.Log10", "math.Log1p", "math.Hypot",
	"math.Sinh", "math.Cosh", "math.Tanh", "math.Asinh", "math.Acosh", "math.Atanh",
	"math.Gamma", "math.Lgamma", "math.Erf", "math.Erfc", "math.Erfinv", "math.Erfcinv",
}

// usesUnicode lists the operations that the specializer and the checker work out with nauxflow's own tables.
var usesUnicode = []string{
	"strings.EqualFold", "strings.ToLower", "strings.ToTitle", "strings.ToUpper", "strings.TrimSpace",
	"bytes.EqualFold",
}

// callLibrary reports false, and writes nothing, for a function that is to be called like any other.
func (b *builder) callLibrary(function *ssa.Function, args value) (results value, ok bool) {
	if !b.IsStandard(function) {
		return nil, false
	}
	if results, ok := b.callReflect(function, args); ok {
		return results, true
	}
	name := function.String()
	if exported, ok := sameAs[name]; ok {
		name = exported
	}
	if i, ok := showsNaN[name]; ok {
		b.bailIfNaN(args[i], name)
	}
	operation := core.OperationNamed(gopath.Base(name))
	switch {
	case name == "math.Abs":
		return value{b.apply(core.F64Abs, args[0])}, true
	case name == "math.Sqrt":
		return value{b.apply(core.F64Sqrt, args[0])}, true
	case name == "math.Float64frombits":
		return value{b.floatOf(args[0])}, true
	case name == "math.Pow":
		return b.power(operation, args), true
	case operation == nil || !strings.HasPrefix(name, operation.Library().ImportPath+"."):
		return b.standIn(name, function, args)
	}
	args = slices.Clone(args)
	for i, t := range gotype.TypesIn(function.Signature.Params()) {
		if gotype.IsA[*types.Slice](t) {
			args[i] = b.bytesOf(args[i], byteType)
		}
	}
	if slices.Contains(usesUnicode, name) && !b.hasOwnUnicode() {
		return b.callInGo(name, operation, core.OpForeignStep, args), true
	}
	if slices.Contains(variesByMachine, name) {
		return b.callInGo(name, operation, core.OpForeign, args), true
	}
	return b.resultsOf(b.operate(operation, args...)), true
}

// power is math.Pow. A whole power is made by multiplying, which every machine does alike.
func (b *builder) power(operation *core.Operation, args value) value {
	return b.help(helper{name: "power", results: []*core.Type{core.F64}, body: func(b *builder, args value) value {
		isWhole := b.apply(core.F64CmpEq, args[1], b.operate(core.OperationNamed("math.Trunc"), args[1]))
		b.when(isWhole, func() value { return value{b.operate(operation, args...)} })
		return b.callInGo("math.Pow", operation, core.OpForeign, args)
	}}, args...)
}

// resultsOf gives one result, or the several in a tuple.
func (b *builder) resultsOf(result operand) value {
	if t := b.typeOf(result); t.Kind() == core.KindTuple {
		return b.fieldsOf(result, t.Fields())
	}
	return value{result}
}

// hasOwnUnicode reports whether the user's Go has the Unicode tables that nauxflow was built with.
func (j *job) hasOwnUnicode() bool {
	version, ok := j.Package("unicode").Types.Scope().Lookup("Version").(*types.Const)
	return ok && constant.StringVal(version.Val()) == unicode.Version
}

// callInGo has the glue call a function that is an operation, so that the specializer leaves it to run time.
func (b *builder) callInGo(name string, operation, as *core.Operation, args value) value {
	var params, names, converted []string
	var results []*core.Type
	for i := range args {
		params = append(params, glue.Parameter(i))
	}
	for i, goType := range operation.Library().Results {
		results = append(results, gotype.ScalarType(types.Universe.Lookup(goType).Type()))
		names = append(names, code("r%d", i))
		converted = append(converted, glue.Conversion(b.glue.CarrierName(results[i]), goType, names[i]))
	}
	importPath, own, _ := strings.Cut(name, ".")
	body := code("%s := %s.%s(%s)\nreturn %s", commas(names), b.glue.Import(importPath), own,
		commas(params), commas(converted))
	return b.callGo(as, results, body, args...)
}
