package golower

import (
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
)

// standIn lowers a function of the library whose source cannot be lowered. It reports false, and writes nothing, for
// one that it does not know.
func (b *builder) standIn(name string, function *ssa.Function, args value) (results value, ok bool) {
	switch name {
	case "internal/abi.NoEscape":
		return args, true
	case "internal/bytealg.MakeNoZero":
		return b.roomyBytes(args[0]), true
	case "strings.Clone":
		return value{b.step(core.Text, code("return %s.Clone(a)", b.glue.Import("strings")), args...)}, true
	case "(*sync.Once).Do":
		return b.doOnce(function, args), true
	case "(time.Time).locabs":
		return b.zoneAndSeconds(function, args)
	}
	return nil, false
}

// roomyBytes makes a slice of some length, with the capacity that the allocator would give it anyway.
func (b *builder) roomyBytes(length operand) value {
	results := []*core.Type{b.sliceOf(byteType)}
	return b.help(helper{name: "roomy bytes", results: results, body: func(b *builder, args value) value {
		b.when(b.not(b.areKnown(args[0])), func() value {
			return value{b.step(results[0], "return append([]byte{}, make([]byte, a)...)", args[0])}
		})
		return value{b.makeSlice(byteType, args[0], b.grownCapacity(integer(0), args[0], byteType))}
	}}, length)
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
