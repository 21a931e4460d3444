package golower

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// A private map is one that its function makes, and then only sets, looks in and counts. No other code can see it, so
// it need not be one of Go's maps. Its first few entries are a list, which takes no hashing, and the rest are a real
// map. A key is in at most one of the two, since the list is searched first and never shrinks.

// privateType returns the type that holds a private map.
func privateType(t *types.Map) types.Type {
	field := func(name string, t types.Type) *types.Var { return types.NewField(token.NoPos, nil, name, t, false) }
	key, element := t.Key().Underlying(), t.Elem().Underlying()
	return types.NewPointer(types.NewStruct([]*types.Var{
		field("Count", intType), field("Rest", types.NewMap(key, element)),
		field("Keys", types.NewArray(key, idiom.SmallMap)), field("Values", types.NewArray(element, idiom.SmallMap)),
	}, nil))
}

// In these, a is the map, b a key and c a value. Each takes the type of a key, and then one for a value.
const (
	setPrivate = `for i := 0; i < a.Count; i++ {
	if a.Keys[i] == %[1]s(b) {
		a.Values[i] = %[2]s(c)
		return
	}
}
if a.Count < len(a.Keys) {
	a.Keys[a.Count], a.Values[a.Count] = %[1]s(b), %[2]s(c)
	a.Count++
	return
}
if a.Rest == nil {
	a.Rest = map[%[1]s]%[2]s{}
}
a.Rest[%[1]s(b)] = %[2]s(c)`

	lookUpPrivate = `for i := 0; i < a.Count; i++ {
	if a.Keys[i] == %[1]s(b) {
		return %[2]s(a.Values[i]), true
	}
}
if a.Rest == nil {
	var zero %[2]s
	return zero, false
}
v, ok := a.Rest[%[1]s(b)]
return %[2]s(v), ok`
)

func (b *builder) makePrivate(made *ssa.MakeMap) operand {
	t := b.glue.CarriedAs(privateType(mapTypeOf(made)))
	return b.step(b.glue.Carrier(t), code("return new(%s)", b.glue.Name(gotype.Pointee(t))))
}

func (b *builder) setPrivate(update *ssa.MapUpdate) {
	t := mapTypeOf(update.Map)
	body := code(setPrivate, b.glue.Name(t.Key().Underlying()), b.glue.Name(t.Elem().Underlying()))
	b.effect(body, b.leafOf(update.Map), b.leafOf(update.Key), b.leafOf(update.Value))
}

func (b *builder) lookUpPrivate(v *ssa.Lookup) value {
	t := mapTypeOf(v.X)
	results := b.glue.CoreTypes(t.Elem(), boolType)
	body := code(lookUpPrivate, b.glue.Name(t.Key().Underlying()), b.glue.CarrierName(results[0]))
	return b.callGo(core.OpForeignStep, results, body, b.leafOf(v.X), b.leafOf(v.Index))
}

func (b *builder) sizeOfPrivate(m operand) operand {
	return b.step(core.I64, "return int64(a.Count + len(a.Rest))", m)
}
