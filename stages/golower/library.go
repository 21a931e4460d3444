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
)

// This file lowers the pure functions of the standard library that are better called than
// entered, or that are not written in plain Go. Core has many as operations, which the
// specializer can fold. The glue calls some more. All others are lowered from their source.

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

// calledInGo lists functions that depend only on their arguments, keep none of them, and
// give a number, a string or a new slice.
var calledInGo = []string{
	"math.Copysign", "math.Float32bits", "math.Float32frombits", "math.Float64bits", "math.Signbit",
	"math.J0", "math.J1", "math.Jn", "math.Y0", "math.Y1", "math.Yn", "math.Nextafter32",
	"strings.Clone", "strings.Fields", "strings.Repeat", "strings.Replace", "strings.ReplaceAll",
	"strings.SplitAfter", "strings.SplitAfterN", "strings.SplitN",
	"strings.Title", "strings.ToValidUTF8",
	"bytes.Repeat", "bytes.ToLower", "bytes.ToTitle", "bytes.ToUpper",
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

// showsNaN has, for each function that can tell one NaN from another, the argument that it looks at.
var showsNaN = map[string]int{"math.Copysign": 1, "math.Float32bits": 0, "math.Float64bits": 0, "math.Signbit": 0}

// callLibrary reports false, and writes nothing, for a function that is not one of these.
func (b *builder) callLibrary(function *ssa.Function, args []value) (results value, ok bool) {
	if function.Pkg == nil || !b.standard[function.Pkg.Pkg] || function.Signature.Recv() != nil {
		return value{}, false
	}
	name := function.Pkg.Pkg.Path() + "." + function.Name()
	if exported, ok := sameAs[name]; ok {
		name = exported
	}
	operation := core.OperationNamed(gopath.Base(name))
	switch {
	case name == "math.Abs":
		return record(b.plain(b.apply(core.F64Abs, b.look(args[0])))), true
	case name == "math.Sqrt":
		return record(b.plain(b.apply(core.F64Sqrt, b.look(args[0])))), true
	case name == "math.Pow":
		// A whole power is made by multiplying, which every machine does alike.
		operands := b.libraryArguments(args)
		isWhole := b.apply(core.F64CmpEq, operands[1], b.operate(core.OperationNamed("math.Trunc"), operands[1]))
		return record(b.ifElse(isWhole,
			func() value { return b.plain(b.operate(operation, operands...)) },
			func() value { return b.plain(b.callPure(name, operation, operands)) })), true
	case slices.Contains(variesByMachine, name) || slices.Contains(usesUnicode, name) && !b.hasOwnUnicode():
		return b.recordOf(b.callPure(name, operation, b.libraryArguments(args))), true
	case operation != nil && strings.HasPrefix(name, operation.Library().ImportPath+"."):
		return b.operateForResults(operation, b.libraryArguments(args)...), true
	case name == "strings.Join":
		list := b.copyToHost(args[0], types.Typ[types.String], b.length(args[0]))
		joined := b.step(core.Text, code("return %s(a, b)", b.glue.Object(function.Object())), list, b.look(args[1]))
		return record(b.plain(joined)), true
	case name == "strings.Split":
		operands := b.libraryArguments(args)
		inGo := func() value { return b.callInGo(name, function, operands) }
		return record(b.split(operands[0], operands[1], inGo)), true
	case slices.Contains(calledInGo, name):
		return record(b.callInGo(name, function, b.libraryArguments(args))), true
	}
	return value{}, false
}

// hasOwnUnicode reports whether the user's Go has the Unicode tables that nauxflow was built with.
func (s *source) hasOwnUnicode() bool {
	version, ok := s.Package("unicode").Types.Scope().Lookup("Version").(*types.Const)
	return ok && constant.StringVal(version.Val()) == unicode.Version
}

// callPure has the glue call a function that is an operation, so that the specializer leaves it to run time.
func (b *builder) callPure(name string, operation *core.Operation, args []core.Operand) core.Operand {
	var params, names, converted []string
	var results []*core.Type
	for i := range args {
		params = append(params, parameterName(i))
	}
	for i, goType := range operation.Library().Results {
		results = append(results, scalarType(types.Universe.Lookup(goType).Type()))
		names = append(names, code("r%d", i))
		converted = append(converted, conversion(b.glue.carrierName(results[i]), goType, names[i]))
	}
	importPath, own, _ := strings.Cut(name, ".")
	body := code("%s := %s.%s(%s)\nreturn %s", strings.Join(names, ", "), b.glue.Import(importPath), own,
		strings.Join(params, ", "), strings.Join(converted, ", "))
	return b.bundle(b.callGo(core.OpForeign, results, body, args))
}

// operateForResults gives a record of the results of a function that is an operation.
func (b *builder) operateForResults(operation *core.Operation, args ...core.Operand) value {
	return b.recordOf(b.operate(operation, args...))
}

// recordOf gives a record of one result, or of the several in a tuple.
func (b *builder) recordOf(result core.Operand) value {
	if t := b.draft.typeOf(result); t.Kind() == core.KindTuple {
		return record(b.plains(b.unbundle(result, t.Fields())...)...)
	}
	return record(b.plain(result))
}

func (b *builder) libraryArguments(args []value) []core.Operand {
	operands := make([]core.Operand, len(args))
	for i, arg := range args {
		if arg.form == referenceForm {
			operands[i] = b.bytesOf(arg)
		} else {
			operands[i] = b.look(arg)
		}
	}
	return operands
}

func (b *builder) callInGo(name string, function *ssa.Function, args []core.Operand) value {
	if i, ok := showsNaN[name]; ok {
		isNumber := b.apply(core.F64CmpEq, args[i], args[i])
		b.require(isNumber, func() { b.bail("a call to %s that may look at the bits of a NaN", name) })
	}
	var converted []string
	for i := range args {
		converted = append(converted, code("%s(%s)", function.Signature.Params().At(i).Type(), parameterName(i)))
	}
	importPath, own, _ := strings.Cut(name, ".")
	call := code("%s.%s(%s)", b.glue.Import(importPath), own, strings.Join(converted, ", "))
	return b.fromHost(function.Signature.Results().At(0).Type(), madeByGo, "", call, args...)
}
